"""Grade a board from anywhere. The solver loads at the first call."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Layout, Square, Technique
from minebank.engine.difficulty.facts import difficulty_of
from minebank.engine.drawing import Drawing
from minebank.engine.errors import BadInputError
from minebank.engine.grades import SOLVING, Grades, plain_facts
from minebank.engine.native.ahead import PLAYER, SCORES, compiling_ahead
from minebank.engine.packing import layout_ids, pack
from minebank.pipeline.pace.file import Pace


@dataclass(frozen=True, kw_only=True)
class Grade(Grades[str | None, int | None]):
    """How hard a board is.

    With a start, `technique` is the hardest that it needs, or "guess", and the rounds go as far as
    logic does. With none, those are None, and `solvable_from` holds a zero of each opening from
    which no guess is needed, with the technique from there.

    `tier`, `stalls`, `patterns`, `par_seconds` and `rating` are None with no start, or a guess.
    """

    islands: int
    zini: int
    solvable_from: tuple[tuple[Square, str], ...] | None = None
    # Left out of comparisons, so that a grade still equals one that a program built without them.
    tier: int | None = field(default=None, compare=False)
    stalls: int | None = field(default=None, compare=False)
    patterns: Mapping[str, int] | None = field(default=None, compare=False)
    par_seconds: float | None = field(default=None, compare=False)
    rating: float | None = field(default=None, compare=False)


class Graded(NamedTuple):
    grade: Grade
    id: str
    stuck: Drawing | None = None  # where logic ends, if the board needs a guess


def grade(board: Board) -> Grade:
    """Return a board's scores, and what it takes to solve from its start, which may be any safe
    square."""
    if not isinstance(board, Board):
        raise BadInputError("grade takes a Board, such as Board.from_mines(4, 3, [(3, 2)], (0, 0))")
    return grade_many([board], Pace())[0].grade


def grade_many(boards: Sequence[Board], pace: Pace) -> list[Graded]:
    """Grade boards of any sizes. Those of one size go through the kernels together."""
    groups = defaultdict(list)
    for place, board in enumerate(boards):
        groups[board.layout.shape, board.start is None].append(place)
    graded: dict[int, Graded] = {}
    for places in groups.values():
        alike = [boards[place] for place in places]
        graded.update(zip(places, _grade_alike(alike, pace), strict=True))
    return [graded[place] for place in range(len(boards))]


def _grade_alike(boards: Sequence[Board], pace: Pace) -> Iterator[Graded]:
    """Grade boards of one size, of which all have a start or none has."""
    from minebank.engine.difficulty.rater import rate_many
    from minebank.engine.player import solve_many
    from minebank.engine.scores import score_packed

    layouts = np.stack([board.layout for board in boards])
    packed, size = pack(layouts), (boards[0].width, boards[0].height)
    ids = layout_ids(packed, *size).astype(str).tolist()
    if boards[0].start is None:
        yield from map(Graded, map(_grade_without_start, layouts), ids)
        return
    x, y = np.array([board.start for board in boards]).T
    with compiling_ahead(PLAYER, SCORES):
        ratings = _dicts(pace.applied(rate_many(packed, *size, x, y), size))
        outcomes = _dicts(solve_many(layouts, x, y))
        islands = score_packed(packed, *size, islands=True)["islands"].tolist()
    for at, rating in enumerate(ratings):
        facts = plain_facts(SOLVING, outcomes[at]) | {"islands": islands[at]}
        facts |= {name: rating[name] for name in ("bbbv", "openings", "zini")}
        if outcomes[at]["technique"] == Technique.GUESS:
            yield Graded(Grade(**facts), ids[at], _where_logic_ends(boards[at]))
        else:
            yield Graded(Grade(**facts, **vars(difficulty_of(rating))), ids[at])


def _dicts(records: NDArray[np.void]) -> list[dict[str, Any]]:
    return [dict(zip(records.dtype.names or (), each, strict=True)) for each in records.tolist()]


def _grade_without_start(layout: Layout) -> Grade:
    from minebank.engine.difficulty.zini import zini
    from minebank.engine.player.openings import solvable_openings
    from minebank.engine.scores import score

    ways = tuple((at, str(way.technique)) for at, way in solvable_openings(layout))
    return Grade(**vars(score(layout)), zini=zini(layout), solvable_from=ways)


def _where_logic_ends(board: Board) -> Drawing:
    from minebank.engine.player import solve

    solution = solve(board)
    return Drawing.of_position(solution.shown, solution.known_mines)

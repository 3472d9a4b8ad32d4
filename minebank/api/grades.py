"""Grade a board from anywhere. The solver loads at the first call."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from minebank.engine.board import Board, Technique
from minebank.engine.difficulty.facts import difficulty_columns
from minebank.engine.drawing import Drawing
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.grades import GRADES, Grades
from minebank.engine.grids.squares import Square
from minebank.pipeline.bank.rows import graded_rows
from minebank.pipeline.pace.file import Pace

_PLAIN = [*(fact.name for fact in GRADES), "islands", "zini"]
_WORDS = {int(technique): str(technique) for technique in Technique}


@dataclass(frozen=True, kw_only=True)
class Grade(Grades[str | None, int | None]):
    """How hard a board is.

    With a start, `technique` is the hardest that it needs, or "guess", and the rounds go as far as
    logic does. With none, those are None, and `solvable_from` holds a zero of each opening from
    which no guess is needed, with the technique from there.

    `tier` and the fields after it are None with no start, or a guess.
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
    opened: float | None = field(default=None, compare=False)


class Graded(NamedTuple):
    grade: Grade
    id: str
    stuck: Drawing | None = None  # where logic ends, if the board needs a guess


def grade(board: Board) -> Grade:
    """Return a board's scores, and what it takes to solve from its start, which may be any safe
    square."""
    if not isinstance(board, Board):
        raise BadInputError("grade takes a Board, such as Board.from_mines(4, 3, [(3, 2)], (0, 0))")
    return next(grade_many([board], Pace())).grade


def grade_many(boards: Sequence[Board], pace: Pace) -> Iterator[Graded]:
    """Grade boards in order, as far as one that is too hard. Those of one grid go together."""
    by_grid = defaultdict(list)
    for board in boards:
        if board.start:
            by_grid[board.grid].append(board)
    graded = {grid: _grade_alike(alike, pace) for grid, alike in by_grid.items()}
    for board in boards:
        if board.start:
            yield next(graded[board.grid])
        else:
            yield Graded(_grade_without_start(board), board.id)


def _grade_alike(boards: Sequence[Board], pace: Pace) -> Iterator[Graded]:
    """Grade boards of one grid that have starts."""
    rows, (records, unplayed) = graded_rows(boards, rated=True, islands=True)
    ids, records = rows["id"].astype(str).tolist(), pace.applied(records, boards[0].grid.size)
    # By columns, since a look into one record costs as much as a look at hundreds.
    plain = {name: records[name].tolist() for name in _PLAIN}
    plain["technique"] = [_WORDS[number] for number in plain["technique"]]
    columns = plain | difficulty_columns(records)
    for at, values in enumerate(zip(*columns.values(), strict=True)):
        if at in unplayed:
            raise TooHardError(unplayed[at])
        if plain["technique"][at] == "guess":
            facts = dict(zip(plain, values, strict=False))
            yield Graded(Grade(**facts), ids[at], _where_logic_ends(boards[at]))
        else:
            yield Graded(Grade(**dict(zip(columns, values, strict=True))), ids[at])


def _grade_without_start(board: Board) -> Grade:
    from minebank.engine.difficulty.zini import zini
    from minebank.engine.player.openings import solvable_openings
    from minebank.engine.scores import score

    layout, grid = board.layout, board.grid
    ways = tuple((at, str(way.technique)) for at, way in solvable_openings(layout, grid))
    return Grade(**vars(score(layout, grid)), zini=zini(layout, grid), solvable_from=ways)


def _where_logic_ends(board: Board) -> Drawing:
    from minebank.engine.player import solve

    solution = solve(board)
    return Drawing.of_position(solution.shown, solution.known_mines, board.grid)

"""Grade boards that were made elsewhere. The solver loads at the first board."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from operator import add
from typing import Any

import numpy as np

from minebank.api.arguments import PathLike, Progress, ReadAs, Sources, listed
from minebank.api.grades import Grade, grade_many
from minebank.api.puzzle_audit import PuzzleAudit, audit_puzzle
from minebank.engine.board import Board
from minebank.engine.drawing import Drawing
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.grids.grid import grid_field
from minebank.engine.grids.squares import MAX_SIDE, Square
from minebank.engine.options import option
from minebank.formats.choices import Choices, parse_choices
from minebank.formats.labels import parse_start
from minebank.formats.parsed_board import ParsedBoard, located
from minebank.formats.programs.puzz_link import ParsedPuzzle
from minebank.formats.puzzle_reading import read_puzzles_or_boards
from minebank.formats.reading import on_given_grid
from minebank.formats.stated_grid import GridKind, Shape
from minebank.formats.tables.records import pairs_texts
from minebank.pipeline.number_text import counted
from minebank.pipeline.pace.file import Pace, load_pace
from minebank.pipeline.settings.parse import parse_whole

_SQUARES_AT_ONCE = 250_000  # enough to share the cost of a call, and few enough to show progress


@dataclass(frozen=True, kw_only=True)
class Audit:
    """A board, where it was read, and its grade."""

    origin: str
    board: Board
    grade: Grade
    _id: str = field(repr=False, compare=False)
    _stuck: Drawing | None = field(repr=False, compare=False)

    @property
    def stuck(self) -> list[str] | None:
        """For a board that needs a guess, the rows of the position where logic ends."""
        return None if self._stuck is None else self._stuck.rows()

    def as_json(self) -> dict[str, Any]:
        """Return one object of the list that `minebank audit --json` prints."""
        return self._json(list(map(list, self.board.mines)))

    def _json(self, mines: object) -> dict[str, Any]:
        board, ways = self.board, self.grade.solvable_from
        return {
            "origin": self.origin,
            "id": self._id,
            "width": board.width,
            "height": board.height,
            "mine_count": board.mine_count,
            "mines": mines,
            "start": None if board.start is None else list(board.start),
            **grid_field(board.grid),
            **vars(self.grade),
            "patterns": None if self.grade.patterns is None else dict(self.grade.patterns),
            "solvable_from": None
            if ways is None
            else [{"start": list(at), "technique": needs} for at, needs in ways],
            "stuck": self.stuck,
        }


def json_texts(results: Iterable[Audit | PuzzleAudit]) -> Iterator[str]:
    """Yield the results' `as_json` as text, many at a time, with commas between them."""
    for shape, alike in groupby(
        results, lambda one: isinstance(one, Audit) and one.board.layout.shape
    ):
        if not shape:
            yield from (json.dumps(one.as_json()) for one in alike)
            continue
        audits = (one for one in alike if isinstance(one, Audit))
        while some := list(islice(audits, _SQUARES_AT_ONCE // math.prod(shape))):
            # The mines are most of it, and go in afterwards.
            mines = pairs_texts(np.array([one.board.layout for one in some]), ", ")
            text = json.dumps([one._json(None) for one in some], check_circular=False)
            first, *rests = text[1:-1].split('"mines": null')
            yield '"mines": '.join([first, *map(add, mines, rests)])


def stuck_drawing(audit: Audit) -> Drawing | None:
    return audit._stuck


def audit(
    sources: Sources,
    *,
    start: Square | str | None = None,
    mines: int | None = None,
    grid: GridKind = None,
    wrap: bool | None = None,
    shape: Shape = None,
    pace: PathLike | None = None,
    read_as: ReadAs = None,
    bank: PathLike | None = None,
    progress: Progress | None = None,
) -> list[Audit | PuzzleAudit]:
    """Grade every board and puzzle of the sources, as `minebank audit` does.

    `start` is a square or a label such as "A1", and takes the place of each board's own start.
    `mines` is the total that a puzzle is solved with. `pace` is a file from `calibrate`, at whose
    pace par is given. `grid`, `wrap` and `shape` are for files that do not state their grid.
    """
    choices = parse_choices(read_as, bank, grid=grid, wrap=wrap, shape=shape)
    found = read_for_audit(listed(sources), choices, mines)
    return list(audit_in_order(found, start, load_pace(pace), progress))


def read_for_audit(
    sources: Sequence[PathLike | Board], choices: Choices, mines: object
) -> list[ParsedBoard | ParsedPuzzle]:
    total = None if mines is None else parse_whole("mines", mines, 0, MAX_SIDE**2)
    found: list[ParsedBoard | ParsedPuzzle] = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, Board):
            found += on_given_grid([ParsedBoard(source, f"board {number}")], choices)
        else:
            found += read_puzzles_or_boards(source, choices, total is not None)
    return found if total is None else [_with_total(one, total) for one in found]


def _with_total(found: ParsedBoard | ParsedPuzzle, total: int) -> ParsedBoard | ParsedPuzzle:
    own = found.board.mine_count if isinstance(found, ParsedBoard) else found.mine_count
    if own not in (None, total):
        raise BadInputError(
            f"{found.origin}: this has {counted(own or 0, 'mine')}, which {option('mines', total)} "
            "contradicts"
        )
    return found if isinstance(found, ParsedBoard) else replace(found, mine_count=total)


def audit_in_order(
    found: Sequence[ParsedBoard | ParsedPuzzle],
    start: Square | str | None,
    pace: Pace,
    progress: Progress | None = None,
) -> Iterator[Audit | PuzzleAudit]:
    """Yield the result for each board or puzzle as soon as it is known."""
    puzzle = next((one for one in found if isinstance(one, ParsedPuzzle)), None)
    if puzzle and start is not None:
        raise BadInputError(f"{puzzle.origin}: a puzzle has no start; leave out {option('start')}")
    if start is None:
        from minebank.engine.player.openings import check_openings  # loads LLVM

        check_openings((one.origin, one.board) for one in found if isinstance(one, ParsedBoard))

    def results() -> Iterator[Audit | PuzzleAudit]:
        for _, group in groupby(found, type):
            run = list(group)
            yield from audit_each([b for b in run if isinstance(b, ParsedBoard)], start, pace)
            yield from (audit_puzzle(one) for one in run if isinstance(one, ParsedPuzzle))

    for done, result in enumerate(results(), 1):
        yield result
        if progress:
            progress(done, len(found))


def audit_each(
    boards: Sequence[ParsedBoard], start: Square | str | None, pace: Pace
) -> Iterator[Audit]:
    """Yield each result as soon as it is known. A bad start is refused before the first."""
    if start is not None:
        boards = [_with_start(found, start) for found in boards]
    for batch in _batches(boards):
        graded = grade_many([found.board for found in batch], pace)
        for found in batch:
            try:
                grade, name, stuck = next(graded)
            except TooHardError as error:
                raise TooHardError(f"{found.origin}: {error}") from error
            yield Audit(origin=found.origin, board=found.board, grade=grade, _id=name, _stuck=stuck)


def _batches(boards: Sequence[ParsedBoard]) -> Iterator[Sequence[ParsedBoard]]:
    first = squares = 0
    for end, found in enumerate(boards, 1):
        squares += found.board.layout.size
        if squares >= _SQUARES_AT_ONCE or end == len(boards):
            yield boards[first:end]
            first, squares = end, 0


def _with_start(found: ParsedBoard, start: Square | str) -> ParsedBoard:
    with located(found.origin):
        square = parse_start(start, found.board.width, found.board.height)
        return ParsedBoard(Board(found.board.layout, square, grid=found.board.grid), found.origin)

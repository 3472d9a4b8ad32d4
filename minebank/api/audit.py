"""Grade boards that were made elsewhere. The solver loads at the first board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from minebank.api.arguments import PathLike, Progress, ReadAs, Sources, listed, parsed_boards
from minebank.api.grades import Grade, Graded, grade_many
from minebank.engine.board import Board, Square
from minebank.engine.drawing import Drawing
from minebank.engine.errors import TooHardError
from minebank.formats.labels import parse_start
from minebank.formats.parsed_board import ParsedBoard, located
from minebank.pipeline.pace.file import Pace, load_pace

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
        board, ways = self.board, self.grade.solvable_from
        mines = np.argwhere(board.layout)[:, ::-1].tolist()
        return {
            "origin": self.origin,
            "id": self._id,
            "width": board.width,
            "height": board.height,
            "mine_count": len(mines),
            "mines": mines,
            "start": None if board.start is None else list(board.start),
            **vars(self.grade),
            "patterns": None if self.grade.patterns is None else dict(self.grade.patterns),
            "solvable_from": None
            if ways is None
            else [{"start": list(at), "technique": needs} for at, needs in ways],
            "stuck": self.stuck,
        }


def audit(
    sources: Sources,
    *,
    start: Square | str | None = None,
    pace: PathLike | None = None,
    read_as: ReadAs = None,
    bank: PathLike | None = None,
    progress: Progress | None = None,
) -> list[Audit]:
    """Grade every board of the sources, as `minebank audit` does.

    `start` is a square or a label such as "A1", and takes the place of each board's own start.
    `pace` is a file from `calibrate`, at whose pace par is given.
    """
    boards = list(parsed_boards(listed(sources), read_as, bank))
    return list(audit_each(boards, start, load_pace(pace), progress))


def audit_each(
    boards: Sequence[ParsedBoard],
    start: Square | str | None,
    pace: Pace,
    progress: Progress | None = None,
) -> Iterator[Audit]:
    """Yield each result as soon as it is known. A bad start is refused before the first."""
    if start is not None:
        boards = [_with_start(found, start) for found in boards]
    graded = (one for batch in _batches(boards) for one in _graded(batch, pace))
    for done, (found, (grade, name, stuck)) in enumerate(zip(boards, graded, strict=True), 1):
        yield Audit(origin=found.origin, board=found.board, grade=grade, _id=name, _stuck=stuck)
        if progress:
            progress(done, len(boards))


def _batches(boards: Sequence[ParsedBoard]) -> Iterator[Sequence[ParsedBoard]]:
    first = squares = 0
    for end, found in enumerate(boards, 1):
        squares += found.board.layout.size
        # A board with no start is played from each opening, which takes long.
        if squares >= _SQUARES_AT_ONCE or found.board.start is None or end == len(boards):
            yield boards[first:end]
            first, squares = end, 0


def _graded(batch: Sequence[ParsedBoard], pace: Pace) -> Iterator[Graded]:
    try:
        yield from grade_many([found.board for found in batch], pace)
    except TooHardError as error:
        if len(batch) == 1:
            raise TooHardError(f"{batch[0].origin}: {error}") from error
        for found in batch:  # to name the board, and give the results before it
            yield from _graded([found], pace)


def _with_start(found: ParsedBoard, start: Square | str) -> ParsedBoard:
    with located(found.origin):
        square = parse_start(start, found.board.width, found.board.height)
        return ParsedBoard(Board(found.board.layout, square), found.origin)

"""Grade boards that were made elsewhere. The solver loads at the first board."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from minebank.api.arguments import Progress, Sources, listed, parsed_boards
from minebank.api.grades import Grade, grade_and_position
from minebank.engine.board import Board, Square
from minebank.engine.drawing import Drawing
from minebank.engine.errors import TooHardError
from minebank.formats.labels import parse_start
from minebank.formats.parsed_board import ParsedBoard, located


@dataclass(frozen=True, kw_only=True)
class Audit:
    """A board, where it was read, and its grade."""

    origin: str
    board: Board
    grade: Grade
    _stuck: Drawing | None = field(repr=False, compare=False)

    @property
    def stuck(self) -> list[str] | None:
        """For a board that needs a guess, the rows of the position where logic ends."""
        return None if self._stuck is None else self._stuck.rows()

    def as_json(self) -> dict[str, Any]:
        """Return one object of the list that `minebank audit --json` prints."""
        board, ways = self.board, self.grade.solvable_from
        return {
            "origin": self.origin,
            "id": board.id,
            "width": board.width,
            "height": board.height,
            "mine_count": board.mine_count,
            "mines": [list(mine) for mine in board.mines],
            "start": None if board.start is None else list(board.start),
            **asdict(self.grade),
            "solvable_from": None
            if ways is None
            else [{"start": list(at), "technique": needs} for at, needs in ways],
            "stuck": self.stuck,
        }


def audit(
    sources: Sources, *, start: Square | str | None = None, progress: Progress | None = None
) -> list[Audit]:
    """Grade every board of the sources, as `minebank audit` does.

    `start` is a square or a label such as "A1", and takes the place of each board's own start.
    """
    return list(audit_each(list(parsed_boards(listed(sources))), start, progress))


def audit_each(
    boards: Sequence[ParsedBoard], start: Square | str | None, progress: Progress | None = None
) -> Iterator[Audit]:
    """Yield each result as soon as it is known. A bad start is refused before the first."""
    if start is not None:
        boards = [_with_start(found, start) for found in boards]
    for done, found in enumerate(boards, 1):
        try:
            grade, stuck = grade_and_position(found.board)
        except TooHardError as error:
            raise TooHardError(f"{found.origin}: {error}") from error
        yield Audit(origin=found.origin, board=found.board, grade=grade, _stuck=stuck)
        if progress:
            progress(done, len(boards))


def _with_start(found: ParsedBoard, start: Square | str) -> ParsedBoard:
    with located(found.origin):
        square = parse_start(start, found.board.width, found.board.height)
        return ParsedBoard(Board(found.board.layout, square), found.origin)

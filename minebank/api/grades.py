"""Grade a board from anywhere. The solver loads at the first call."""

from dataclasses import dataclass
from typing import Any

from minebank.engine.board import Board, Square, Technique
from minebank.engine.drawing import Drawing
from minebank.engine.errors import BadInputError
from minebank.engine.grades import SOLVING, Grades, plain_facts


@dataclass(frozen=True, kw_only=True)
class Grade(Grades[str | None, int | None]):
    """How hard a board is.

    With a start, `technique` is the hardest that it needs, or "guess", and the rounds go as far as
    logic does. With none, those are None, and `solvable_from` holds a zero of each opening from
    which no guess is needed, with the technique from there.
    """

    islands: int
    zini: int
    solvable_from: tuple[tuple[Square, str], ...] | None = None


def grade(board: Board) -> Grade:
    """Return a board's scores, and what it takes to solve from its start, which may be any safe
    square."""
    if not isinstance(board, Board):
        raise BadInputError("grade takes a Board, such as Board.from_mines(4, 3, [(3, 2)], (0, 0))")
    return grade_and_position(board)[0]


def grade_and_position(board: Board) -> tuple[Grade, Drawing | None]:
    """Return the grade and, if the board needs a guess, the position where logic ends."""
    from minebank.engine.difficulty.zini import zini
    from minebank.engine.player import solve
    from minebank.engine.player.openings import solvable_openings
    from minebank.engine.scores import score

    scores: dict[str, Any] = vars(score(board.layout)) | {"zini": zini(board.layout)}
    if board.start is None:
        ways = tuple((at, str(way.technique)) for at, way in solvable_openings(board.layout))
        return Grade(**scores, solvable_from=ways), None
    solution, stuck = solve(board), None
    if solution.technique == Technique.GUESS:
        stuck = Drawing.of_position(solution.shown, solution.known_mines)
    return Grade(**scores, **plain_facts(SOLVING, vars(solution))), stuck

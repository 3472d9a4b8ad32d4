"""A board as the parts of an SVG picture, with each square coloured by what settled it."""

from dataclasses import dataclass

import numpy as np

from minebank.engine.board import Square, Technique, squares_of
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.player import solve
from minebank.pipeline.bank.rows import board_of

_MOST_NUMBERED = 64  # squares along a side; beyond it the numbers are too small to read


@dataclass(frozen=True)
class Drawing:
    """A square is 10 units wide."""

    width: int
    height: int
    start: Square
    patches: dict[str, str]  # a path for each technique
    mines: str  # a path of dots
    lines: list[tuple[int, str, str]]  # a row's y, its numbers' x, and the numbers


def draw(row: np.void) -> Drawing | None:
    """Return None for a row that cannot be played, which the checks report."""
    try:
        board = board_of(row)
        settled_by = solve(board).settled_by
    except (BadInputError, TooHardError):
        return None
    assert board.start
    patches = {
        str(technique): "".join(f"M{10 * x} {10 * y}h10v10h-10z" for x, y in squares)
        for technique in Technique
        if (squares := squares_of(settled_by == technique))
    }
    mines = "".join(f"M{10 * x + 5} {10 * y + 5}h0" for x, y in board.mines)
    numbered = board.numbers if max(board.layout.shape) <= _MOST_NUMBERED else board.numbers[:0]
    lines = [
        (10 * y + 5, " ".join(str(10 * x + 5) for x in shown), "".join(map(str, numbers[shown])))
        for y, numbers in enumerate(numbered)
        if len(shown := np.flatnonzero(numbers > 0))
    ]
    return Drawing(board.width, board.height, board.start, patches, mines, lines)

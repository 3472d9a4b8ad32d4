"""How a square is named, on any grid, and what it can show."""

import operator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.errors import BadInputError, shown, text_of

Square: TypeAlias = tuple[int, int]

MAX_SIDE = 255  # a bank stores a side in one byte
MOST_NEIGHBOURS = 12
DIGITS = "0123456789abc"  # each number as one letter

# In a position, in place of a number.
HIDDEN = -1
BLANK = MOST_NEIGHBOURS + 1  # holds no mine, and shows nothing. To a solver, a gap is just that


def squares_of(marked: NDArray[np.bool_]) -> list[Square]:
    """List the marked squares, row by row."""
    ys, xs = np.nonzero(marked)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def check_size(width: int, height: int) -> None:
    """Refuse a size that no bank or solver can hold."""
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        size = f"{text_of(width)}x{text_of(height)}"
        raise BadInputError(f"the size is {size}, but sides go from 1 to {MAX_SIDE}")


def check_within(what: str, square: Square, width: int, height: int) -> Square:
    """Return a place within a size as plain numbers. `what` names it, such as "the start"."""
    try:
        x, y = square
        x, y = operator.index(x), operator.index(y)
    except (TypeError, ValueError):
        raise BadInputError(
            f"{what} must be two whole numbers (x, y), not {shown(square)}"
        ) from None
    if not (0 <= x < width and 0 <= y < height):
        raise BadInputError(
            f"{what} {shown(x)},{shown(y)} is off the {width}x{height} board, "
            f"whose squares go from 0,0 to {width - 1},{height - 1}"
        )
    return x, y

"""The game's words.

square     (x, y), zero-based from the top-left
layout     where the mines are
board      a layout and its start square
clue       a revealed square, which shows how many of its neighbours are mines
technique  a way to settle a square; a board's technique is the hardest one that it needs
round      every deduction of the weakest technique that has any, applied at once
logic      the hardest technique that a board may need
"""

import operator
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

# Kernels are cached by what they import with `from`. This way, an edit to it recompiles nothing.
import minebank.engine.drawing as drawing
from minebank.engine.errors import BadInputError, shown, text_of
from minebank.engine.packing import layout_id

Square: TypeAlias = tuple[int, int]
Layout: TypeAlias = NDArray[np.bool_]  # layout[y, x] is True where a mine lies

MAX_SIDE = 255  # a bank stores a side in one byte


class Technique(IntEnum):
    """Weakest first. `str()` gives the name that banks and flags use."""

    SINGLE = 0  # one clue
    PAIR = 1  # two overlapping clues
    SEARCH = 2  # every arrangement that fits all the clues
    COUNT = 3  # the same, and the number of mines left
    GUESS = 4  # nothing settles a safe square

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


class Logic(StrEnum):
    """What a board may need."""

    SIMPLE = "simple"
    PAIR = "pair"
    BOTH = "both"
    COUNT = "count"

    @property
    def hardest(self) -> Technique:
        """The hardest technique that this logic allows."""
        return _HARDEST[self]

    @classmethod
    def allowing(cls, technique: Technique) -> "Logic":
        """Return the weakest logic that allows a technique."""
        return next(logic for logic, hardest in _HARDEST.items() if hardest == technique)


_HARDEST = {
    Logic.SIMPLE: Technique.SINGLE,
    Logic.PAIR: Technique.PAIR,
    Logic.BOTH: Technique.SEARCH,
    Logic.COUNT: Technique.COUNT,
}


def neighbours(square: Square, width: int, height: int) -> Iterator[Square]:
    """Yield the up to eight squares around one, row by row."""
    x, y = square
    for ny in range(max(y - 1, 0), min(y + 2, height)):
        for nx in range(max(x - 1, 0), min(x + 2, width)):
            if (nx, ny) != square:
                yield nx, ny


def count_around(marked: NDArray[np.bool_]) -> NDArray[np.int8]:
    """Count each square's marked neighbours. The last two axes are y and x."""
    padded = np.pad(marked.astype(np.int8), [(0, 0)] * (marked.ndim - 2) + [(1, 1), (1, 1)])
    rows = padded[..., :-2] + padded[..., 1:-1] + padded[..., 2:]
    counts: NDArray[np.int8] = rows[..., :-2, :] + rows[..., 1:-1, :] + rows[..., 2:, :] - marked
    return counts


def squares_of(marked: NDArray[np.bool_]) -> list[Square]:
    """List the marked squares, row by row."""
    ys, xs = np.nonzero(marked)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def check_size(width: int, height: int) -> None:
    """Refuse a size that no bank or solver can hold."""
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        size = f"{text_of(width)}x{text_of(height)}"
        raise BadInputError(f"the size is {size}, but sides go from 1 to {MAX_SIDE}")


def check_square(what: str, square: Square, width: int, height: int) -> Square:
    """Return a square of the board as plain numbers. `what` names it, such as "the start"."""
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


def _as_layout(rows: object) -> Layout:
    """Return a copy as bools. Other values are refused: a grid of numbers would be all mines."""
    if type(rows) is np.ndarray and rows.ndim == 2 and rows.dtype.kind == "b":
        return rows.copy()
    with suppress(ValueError):
        grid = np.asarray(rows)
        if grid.ndim == 2 and grid.dtype.kind in "biuf":
            layout = np.array(grid, dtype=np.bool_, order="C")
            if np.array_equal(layout, grid):
                return layout
    raise BadInputError(
        "a layout is rows of equal length, with True or 1 for a mine and False or 0 elsewhere"
    )


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """A layout and its start square. A board made elsewhere may have no start."""

    layout: Layout
    start: Square | None = None

    def __post_init__(self) -> None:
        layout = _as_layout(self.layout)
        layout.setflags(write=False)
        object.__setattr__(self, "layout", layout)
        height, width = layout.shape
        check_size(width, height)
        if self.start is not None:
            x, y = check_square("the start", self.start, width, height)
            object.__setattr__(self, "start", (x, y))
            if layout[y, x]:
                raise BadInputError(f"the start {x},{y} is on a mine")

    @classmethod
    def from_mines(
        cls, width: int, height: int, mines: Iterable[Square], start: Square | None = None
    ) -> Self:
        """Make a board from a list of its mines."""
        check_size(width, height)
        squares = bytearray(width * height)
        for mine in mines:
            x, y = check_square("the mine", mine, width, height)
            if squares[y * width + x]:
                raise BadInputError(f"the mine {x},{y} is listed twice")
            squares[y * width + x] = True
        return cls(np.frombuffer(squares, np.bool_).reshape(height, width), start)

    @property
    def width(self) -> int:
        return int(self.layout.shape[1])

    @property
    def height(self) -> int:
        return int(self.layout.shape[0])

    @property
    def mine_count(self) -> int:
        return int(np.count_nonzero(self.layout))

    @property
    def mines(self) -> list[Square]:
        """The mines' squares, row by row."""
        return squares_of(self.layout)

    @property
    def numbers(self) -> NDArray[np.int8]:
        """What each square shows, indexed [y, x], with -1 for a mine."""
        return np.where(self.layout, np.int8(-1), count_around(self.layout))

    @property
    def id(self) -> str:
        """A stable hash of the size and layout, as 16 hex digits."""
        return layout_id(np.packbits(self.layout).tobytes(), self.width, self.height)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Board)
            and self.start == other.start
            and np.array_equal(self.layout, other.layout)
        )

    def __hash__(self) -> int:
        return hash((self.layout.tobytes(), self.start))

    def __repr__(self) -> str:
        size = f"{self.width}x{self.height}"
        return f"<Board {self.id}: {size}, {self.mine_count} mines, start {self.start}>"

    def __str__(self) -> str:
        return drawing.Drawing(self.numbers, self.start).text()

    def _repr_svg_(self) -> str:
        """Draw the board in a notebook."""
        return drawing.Drawing(self.numbers, self.start).svg(repr(self).strip("<>"))

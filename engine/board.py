"""The game's words.

square     (x, y), zero-based from the top-left: a cell of the grid, whatever its outline
layout     where the mines are
board      a layout on a grid, and its start square
clue       a revealed square, which shows how many of its neighbours are mines
technique  a way to settle a square; a board's technique is the hardest one that it needs
round      every deduction of the weakest technique that has any, applied at once
logic      the hardest technique that a board may need
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Self, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

# Kernels are cached by what they import with `from`. This way, an edit to it recompiles nothing.
import minebank.engine.drawing as drawing
from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.grid import Grid, check_square, plain_grid
from minebank.engine.grids.neighbours import count_around
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.packing import layout_id

Layout: TypeAlias = NDArray[np.bool_]  # layout[y, x] is True where a mine lies

GAP = -2  # in place of a number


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


def _grid_of(width: int, height: int, grid: Grid | None) -> Grid:
    if grid is None:
        return plain_grid(width, height)
    if not isinstance(grid, Grid) or grid.size != (width, height):
        raise BadInputError(f"the board needs a Grid of {width}x{height}, not {shown(grid)}")
    return grid


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """A layout and its start square. A board made elsewhere may have no start.

    With no `grid`, it lies on a plain rectangle of squares.
    """

    layout: Layout
    start: Square | None = None
    grid: Grid = field(default=cast(Grid, None), kw_only=True)

    def __post_init__(self) -> None:
        layout = _as_layout(self.layout)
        layout.setflags(write=False)
        object.__setattr__(self, "layout", layout)
        height, width = layout.shape
        object.__setattr__(self, "grid", grid := _grid_of(width, height, self.grid))
        if grid.gaps:
            for mine in squares_of(layout & ~grid.cells):
                check_square("the mine", mine, grid)
        if self.start is not None:
            x, y = check_square("the start", self.start, grid)
            object.__setattr__(self, "start", (x, y))
            if layout[y, x]:
                raise BadInputError(f"the start {x},{y} is on a mine")

    @classmethod
    def from_mines(
        cls,
        width: int,
        height: int,
        mines: Iterable[Square],
        start: Square | None = None,
        *,
        grid: Grid | None = None,
    ) -> Self:
        """Make a board from a list of its mines."""
        grid = _grid_of(width, height, grid)
        squares = bytearray(width * height)
        for mine in mines:
            x, y = check_square("the mine", mine, grid)
            if squares[y * width + x]:
                raise BadInputError(f"the mine {x},{y} is listed twice")
            squares[y * width + x] = True
        return cls(np.frombuffer(squares, np.bool_).reshape(height, width), start, grid=grid)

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
        """What each square shows, indexed [y, x], with -1 for a mine and -2 for a gap."""
        numbers = np.where(self.layout, np.int8(-1), count_around(self.layout, self.grid))
        return np.where(self.grid.cells, numbers, np.int8(GAP)) if self.grid.gaps else numbers

    @property
    def id(self) -> str:
        """A stable hash of the grid and layout, as 16 hex digits."""
        return layout_id(np.packbits(self.layout).tobytes(), self.grid)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Board)
            and self.start == other.start
            and self.grid == other.grid
            and np.array_equal(self.layout, other.layout)
        )

    def __hash__(self) -> int:
        return hash((self.layout.tobytes(), self.start))

    def __repr__(self) -> str:
        return f"<Board {self.id}: {self.grid}, {self.mine_count} mines, start {self.start}>"

    def __str__(self) -> str:
        return drawing.Drawing.of_board(self).text()

    def _repr_svg_(self) -> str:
        """Draw the board in a notebook."""
        return drawing.Drawing.of_board(self).svg(repr(self).strip("<>"))

"""A layout's numbers in flat scratch memory, for the kernels that go square by square at any size.

A cell is a square's index once a margin of one is put around the board, so no step checks an edge.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import MAX_SIDE
from minebank.engine.native.intrinsics import wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.scratch import Scratch, array, number
from minebank.engine.packing import packed_size

CELLS = (MAX_SIDE + 2) * (MAX_SIDE + 4)  # with rows to spare, for looks past the margin
MINE, MARGIN = -1, -2  # in place of a number

# The eight directions, row by row. Direction 7 - d is the opposite of d.
AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y])

_CELLS_A_CALL = 500_000  # keeps a kernel call short, since Ctrl-C waits for it


class Grid(Scratch):
    width = number()
    height = number()
    mines = number()
    packed = array(np.uint8, packed_size(MAX_SIDE, MAX_SIDE))
    marks = array(np.int8, CELLS)
    numbers = array(np.int8, CELLS)


@inlined
def step(stride: int, direction: int) -> int:
    """Return how many cells away the neighbour in a direction is. A row has `stride` cells."""
    return wide(AROUND[direction, 1] * stride + AROUND[direction, 0])


@inlined
def cell_at(width: int, x: int, y: int) -> int:
    return (y + 1) * (width + 2) + x + 1


@inlined
def cells_of(width: int, height: int) -> int:
    return (width + 2) * (height + 2)


@inlined
def load_layout(grid: Grid, packed: Any, width: int, height: int) -> None:
    """Take a packed layout from an array or from scratch memory, and work out its numbers."""
    for byte in range((width * height + 7) >> 3):
        grid.packed[byte] = packed[byte]
    grid.width, grid.height = width, height
    _count_mines(grid)


@subkernel
def _count_mines(grid: Grid) -> None:
    width, height, marks, numbers = grid.width, grid.height, grid.marks, grid.numbers
    stride, cells, mines = width + 2, cells_of(width, height), 0
    for cell in range(cells):
        marks[cell] = 0
    for y in range(height):
        for x in range(width):
            square = y * width + x
            mine = wide(grid.packed[square >> 3]) >> (~square & 7) & 1
            marks[cell_at(width, x, y)] = mine
            mines += mine
    grid.mines = mines
    for cell in range(stride + 1, cells - stride - 1):
        numbers[cell] = count_marks(marks, cell, stride) | -marks[cell]
    for x in range(stride):
        numbers[x] = numbers[cells - stride + x] = MARGIN
    for y in range(1, height + 1):
        numbers[y * stride] = numbers[y * stride + width + 1] = MARGIN


@inlined
def count_marks(marks: Any, cell: int, stride: int) -> int:
    """Add up the marks of a cell's neighbours, in a form that a loop over cells can vectorize."""
    above = marks[cell - stride - 1] + marks[cell - stride] + marks[cell - stride + 1]
    below = marks[cell + stride - 1] + marks[cell + stride] + marks[cell + stride + 1]
    return wide(above + marks[cell - 1] + marks[cell + 1] + below)


def by_square(cells: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    """Return a copy of an array of cells, indexed [y, x]."""
    return cells[: (width + 2) * (height + 2)].reshape(-1, width + 2)[1:-1, 1:-1].copy()


def batches(count: int, width: int, height: int) -> list[slice]:
    """Cut a number of boards into runs for one kernel call each."""
    most = max(_CELLS_A_CALL // (width * height), 1)
    return [slice(first, first + most) for first in range(0, count, most)]

"""A grid's neighbours as kernels read them. It is data alone, so both solvers may use it.

A cell is a square's index once a margin of one is put around the board. A neighbour is a step away.
On a plain grid all cells share one row of steps, and the margin spares them a check of the edge.
On any other each cell has its own row, and a step of 0 where it lacks a neighbour.
"""

from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.grids.grid import MAX_GRID_SIDE, Grid
from minebank.engine.grids.neighbours import table_of
from minebank.engine.grids.squares import MAX_SIDE, MOST_NEIGHBOURS, Square
from minebank.engine.native.intrinsics import from_index, wide
from minebank.engine.native.jit import inlined
from minebank.engine.native.scratch import Scratch, array, number

CELLS = (MAX_SIDE + 2) * (MAX_SIDE + 4)  # with rows to spare, for looks past the margin
NO_CELL = -1  # in place of a set of directions

# The eight directions among squares, row by row. Direction 7 - d is the opposite of d.
AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y])
SIDES = 0b01011010  # those of them that cross an edge

_GRID_CELLS = (MAX_GRID_SIDE + 2) ** 2
_serials = count(1)


class Links(Scratch):
    width = number()
    height = number()
    cell_count = number()
    serial = number()  # tells this grid from every other that a scratch may have seen
    of_squares = number()  # whether its directions are AROUND
    degree = number()  # the most neighbours that a cell has
    spacing = number()  # between rows of steps: `degree`, or 0 if the grid is plain
    gaps = array(np.int64, MAX_GRID_SIDE)  # a word for each row

    steps = array(np.int16, _GRID_CELLS * MOST_NEIGHBOURS)
    backs = array(np.int16, _GRID_CELLS * MOST_NEIGHBOURS)  # a bit for the neighbour's way back
    sides = array(np.int16, _GRID_CELLS)  # the directions of the neighbours that are side by side
    around = array(np.int16, _GRID_CELLS)  # the directions that have a neighbour; unset if plain


@lru_cache(maxsize=64)
def links_of(grid: Grid) -> Links:
    """Kernels only read the result, so threads share it."""
    links, (width, height) = Links(), grid.size
    links.width, links.height, links.cell_count = width, height, grid.cell_count
    links.serial, links.of_squares = next(_serials), grid.kind == "square"
    if grid.plain:
        links.degree, links.sides[0] = len(AROUND), SIDES
        links.steps[:8], links.backs[:8] = AROUND @ (1, width + 2), 0x80 >> np.arange(8)
        return links
    beside, side_by_side = table_of(grid)
    links.degree = links.spacing = degree = beside.shape[1]
    own, bits = np.arange(len(beside))[:, None], 1 << np.arange(degree)
    cells = own + 2 * (own // width) + width + 3
    places = cells * degree + np.arange(degree)
    links.steps[places] = cells[beside, 0] - cells
    links.backs[places] = (beside[beside] == own[..., None]) @ bits * (beside != own)
    links.sides[cells[:, 0]] = side_by_side @ bits
    links.around[:] = NO_CELL
    links.around[cells[grid.cells.ravel(), 0]] = ((beside != own) @ bits)[grid.cells.ravel()]
    links.gaps[:height] = ~grid.cells @ (1 << np.arange(width))
    return links


@inlined
def steps_of(links: Links, cell: int) -> Any:
    """Return how many cells away a cell's neighbour is, by direction."""
    return from_index(links.steps, cell * links.spacing)


@inlined
def plain_step(stride: int, direction: int) -> int:
    """Return a plain grid's step, which in an unrolled loop costs less than reading it."""
    return wide(AROUND[direction, 1] * stride + AROUND[direction, 0])


@inlined
def backs_of(links: Links, cell: int) -> Any:
    return from_index(links.backs, cell * links.spacing)


@inlined
def direction_to(links: Links, cell: int, other: int) -> int:
    """Return a bit for the direction from a cell to another, or 0 if they are no neighbours."""
    steps, bit = steps_of(links, cell), 0
    for direction in range(links.degree):
        bit |= (cell + steps[direction] == other) << direction
    return wide(bit * (cell != other))


@inlined
def are_side_by_side(links: Links, cell: int, other: int) -> bool:
    return bool(links.sides[cell * (links.spacing != 0)] & direction_to(links, cell, other))


@inlined
def cell_at(width: int, x: int, y: int) -> int:
    return (y + 1) * (width + 2) + x + 1


@inlined
def cells_of(width: int, height: int) -> int:
    return (width + 2) * (height + 2)


def cell_of(square: Square, width: int) -> int:
    """Do in Python what `cell_at` does in a kernel."""
    return (square[1] + 1) * (width + 2) + square[0] + 1


def by_square(cells: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    """Return a copy of an array of cells, indexed [y, x]."""
    return cells[: (width + 2) * (height + 2)].reshape(-1, width + 2)[1:-1, 1:-1].copy()

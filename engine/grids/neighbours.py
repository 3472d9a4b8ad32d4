"""All of a grid's neighbours at once. Here a square is one number: y * width + x."""

from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.grids.grid import Grid, tiling_of
from minebank.engine.grids.squares import Square, squares_of


class Table(NamedTuple):
    """Both are indexed [square, direction]. A cell's directions are its tiling's, row by row."""

    beside: NDArray[np.int64]  # the neighbour, or the square itself where there is none
    side_by_side: NDArray[np.bool_]


@lru_cache(maxsize=16)
def table_of(grid: Grid) -> Table:
    tiling, (width, height) = tiling_of(grid), grid.size
    (across, down), most = tiling.block, max(1, *map(len, tiling.touches.values()))
    block = np.zeros((down, across, most, 3), np.int64)
    for (x, y), touches in tiling.touches.items():
        block[y, x, : len(touches)] = np.reshape(touches, (-1, 3))
    own = np.arange(width * height)[:, None]
    ys, xs = np.divmod(own, width)
    dy, dx, shares_edge = np.moveaxis(block[ys[:, 0] % down, xs[:, 0] % across], -1, 0)
    y, x = ys + dy, xs + dx
    beside, cells = y % height * width + x % width, grid.cells.ravel()
    there = cells[own] & cells[beside] & (grid.wrap | (y % height == y) & (x % width == x))
    return Table(np.where(there, beside, own), there & (shares_edge == 1))


def count_around(marked: NDArray[np.bool_], grid: Grid) -> NDArray[np.int8]:
    """Count each cell's marked neighbours. The last two axes are y and x."""
    if grid.plain:
        padded = np.pad(marked.astype(np.int8), [(0, 0)] * (marked.ndim - 2) + [(1, 1), (1, 1)])
        rows = padded[..., :-2] + padded[..., 1:-1] + padded[..., 2:]
        return np.asarray(rows[..., :-2, :] + rows[..., 1:-1, :] + rows[..., 2:, :] - marked)
    flat = marked.reshape(*marked.shape[:-2], grid.width * grid.height)
    counts, own = np.zeros(flat.shape, np.int8), np.arange(flat.shape[-1])
    for beside in table_of(grid).beside.T:
        counts += flat[..., beside] & (beside != own)
    return counts.reshape(marked.shape)


def with_neighbours(marked: NDArray[Any], grid: Grid) -> NDArray[Any]:
    """Mark the neighbours of the marked cells too. The first axis is the squares."""
    wider = marked.copy()
    for beside in table_of(grid).beside.T:
        wider |= marked[beside]
    return wider


@lru_cache(maxsize=16)
def parts_of(grid: Grid) -> list[Square]:
    """Return the first cell of each part of a grid. No cell has a neighbour in another part."""
    beside = table_of(grid).beside
    first = np.arange(len(beside))
    while ((least := np.minimum(first, first[first[beside].min(axis=1)])) != first).any():
        first = least
    return squares_of((first == np.arange(len(first))).reshape(grid.cells.shape) & grid.cells)


@lru_cache(maxsize=16)
def all_are_twins(grid: Grid) -> bool:
    """Whether each cell, with its neighbours, makes the same set as another cell does."""
    beside = table_of(grid).beside.tolist()
    blocks = Counter(frozenset([at, *beside[at]]) for at in np.flatnonzero(grid.cells).tolist())
    return min(blocks.values()) > 1

"""The mirrors and turns that lay a grid's whole drawing on itself."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from minebank.engine.grids.grid import Grid, tiling_of
from minebank.engine.grids.neighbours import table_of
from minebank.engine.grids.squares import squares_of

_NEAR = 0.25  # of a unit. A file gives its units to a few decimals, so a turn is never exact


@lru_cache(maxsize=16)
def symmetries(grid: Grid) -> NDArray[np.int64]:
    """Return where each takes each square, as y * width + x. The first moves nothing."""
    tiling, cells = tiling_of(grid), np.flatnonzero(grid.cells)
    outlines = list(map(tiling.corners, squares_of(grid.cells)))
    firsts = np.cumsum([0, *map(len, outlines)])[:-1]
    corners, unit = np.concatenate(outlines), np.array(tiling.unit)
    points = (corners * unit) @ (1, 1j)
    middle = points.mean()
    points -= middle
    # A cell is told by the sum of its corners' names, which are random so that no two sums agree.
    names = np.add.reduceat(_names(corners), firsts)
    by_name, farthest = np.argsort(names), np.abs(points).argmax()
    radius, same = abs(points[farthest]), np.arange(grid.cells.size)
    found = {same.tobytes(): same}
    for image in np.unique(points[np.abs(points) > radius - _NEAR * unit.min()]):
        for before in points, points.conj():
            after = before * (image / before[farthest]) + middle
            moved = np.stack([after.real, after.imag], axis=1) / unit
            if np.abs(moved - moved.round()).max() > _NEAR:
                continue
            new = np.add.reduceat(_names(moved.round().astype(np.int64)), firsts)
            if np.array_equal(np.sort(new), names[by_name]):
                to = same.copy()
                to[cells[np.argsort(new)]] = cells[by_name]
                if _keeps_neighbours(grid, to):
                    found[to.tobytes()] = to
    return np.array(list(found.values()))


def _names(corners: NDArray[np.int64]) -> NDArray[np.uint64]:
    names: NDArray[np.uint64] = (corners @ (1, 1 << 32)).astype(np.uint64)
    for _ in range(2):
        names = (names ^ names >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(1)
    return names


def _keeps_neighbours(grid: Grid, to: NDArray[np.int64]) -> bool:
    """A turn of a wrapped shape may fit its drawing, and not what meets across the edges."""
    beside = table_of(grid).beside
    return np.array_equal(np.sort(to[beside]), np.sort(beside[to]))

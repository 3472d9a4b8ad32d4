"""Where a grid's cells lie, as the measures need it. A square is one number: y * width + x."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from minebank.engine.grids.grid import Grid, tiling_of
from minebank.engine.grids.neighbours import table_of
from minebank.engine.grids.symmetries import symmetries


@lru_cache(maxsize=4)
def offsets(grid: Grid) -> NDArray[np.float64]:
    """Return how far each cell is drawn past the middle, in columns and rows: [axis, square]."""
    tiling, cells = tiling_of(grid), grid.cells.ravel()
    centres = np.array([[np.mean(cell, axis=0) for cell in row] for row in tiling.rows])
    y, x = np.divmod(np.arange(cells.size), grid.width)
    blocks, within = np.divmod(np.stack([x, y], axis=1), tiling.block)
    drawn = (blocks + centres[within[:, 1], within[:, 0]] / tiling.repeat) * tiling.block
    # Rounding makes a cell on the middle line exactly 0, or a lean of 1e-16 could fail a check.
    return np.where(cells, (drawn - drawn[cells].mean(axis=0)).T.round(9), 0)


def reversal(grid: Grid, axis: int) -> NDArray[np.int64] | None:
    """Return the grid's mirror, or else half turn, that swaps the two sides of an axis."""
    along, other = offsets(grid)[[axis, 1 - axis]]
    swaps = [to for to in symmetries(grid) if np.allclose(along[to], -along)]
    return min(swaps, key=lambda to: abs(other[to] - other).sum(), default=None)


def rim(grid: Grid) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the edge, whose cells lack a neighbour, and the corners, which have the fewest there."""
    tiling, beside = tiling_of(grid), table_of(grid).beside
    (across, down), own = tiling.block, np.arange(len(beside))
    full = np.array([[len(tiling.touches[x, y]) for x in range(across)] for y in range(down)])
    counts = (beside != own[:, None]).sum(axis=1)
    y, x = np.divmod(own, grid.width)
    edge = grid.cells.ravel() & (counts < full[y % down, x % across])
    return edge, edge & (counts == counts[edge].min(initial=beside.shape[1]))


def touching(grid: Grid) -> list[NDArray[np.int64]]:
    """Return the pairs of neighbours, as [member, pair] with the lower square first.

    First come those that share an edge within a row, then across rows, then only a corner.
    """
    beside, shares_edge = table_of(grid)
    pairs = np.stack(np.broadcast_arrays(np.arange(len(beside))[:, None], beside))
    in_row = np.equal(*pairs // grid.width)
    kinds = shares_edge & in_row, shares_edge & ~in_row, ~shares_edge
    return [pairs[:, kind & np.less(*pairs)] for kind in kinds]

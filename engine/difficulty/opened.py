"""How much of a board its first click reveals. Nothing here imports LLVM."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.grids.grid import Grid
from minebank.engine.grids.neighbours import with_neighbours
from minebank.engine.packing import Packed, unpack


def opened_tenths(revealed: Any, safe: Any) -> Any:
    """Return a share of the safe squares in tenths of a percent. A half rounds up."""
    return (2000 * revealed + safe) // (2 * safe)


def opened_of(packed: Packed, grid: Grid, x: Any, y: Any) -> NDArray[np.float64]:
    """Return the rater's `opened` without the rater, for a bank that was written before it."""
    (width, height), count = grid.size, len(packed)
    layouts = unpack(packed, width, height).reshape(count, width * height)
    mines = np.packbits(layouts.T, axis=1)  # by square, with a bit for each board
    starts = np.zeros(layouts.T.shape, np.bool_)
    starts[y % height * np.int64(width) + x % width, np.arange(count)] = (
        True  # verify names one off
    )
    zeros, revealed = ~with_neighbours(mines, grid), np.packbits(starts, axis=1)
    while ((wider := revealed | with_neighbours(revealed & zeros, grid)) != revealed).any():
        revealed = wider
    counts = np.unpackbits(revealed, axis=1, count=count).sum(axis=0, dtype=np.int32)
    safe = grid.cell_count - np.bitwise_count(packed).sum(axis=1, dtype=np.int32)
    return np.asarray(opened_tenths(counts, np.maximum(safe, 1)) / 10)

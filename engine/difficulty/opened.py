"""How much of a board its first click reveals. Nothing here imports numba."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.packing import Packed, unpack


def opened_tenths(revealed: Any, safe: Any) -> Any:
    """Return a share of the safe squares in tenths of a percent. A half rounds up."""
    return (2000 * revealed + safe) // (2 * safe)


def opened_of(packed: Packed, width: int, height: int, x: Any, y: Any) -> NDArray[np.float64]:
    """Return the rater's `opened` without the rater, for a bank that was written before it."""
    layouts = unpack(packed, width, height)
    mines = np.packbits(layouts.transpose(1, 2, 0), axis=2)  # [y, x], and a bit for each board
    starts = np.zeros((height, width, len(packed)), np.bool_)
    starts[y % height, x % width, np.arange(len(packed))] = True  # verify names one that is off
    zeros, revealed = ~_with_neighbours(mines), np.packbits(starts, axis=2)
    while ((wider := revealed | _with_neighbours(revealed & zeros)) != revealed).any():
        revealed = wider
    counts = np.unpackbits(revealed, axis=2, count=len(packed)).sum(axis=(0, 1), dtype=np.int32)
    safe = width * height - np.bitwise_count(packed).sum(axis=1, dtype=np.int32)
    return np.asarray(opened_tenths(counts, np.maximum(safe, 1)) / 10)


def _with_neighbours(marked: NDArray[np.uint8]) -> NDArray[np.uint8]:
    rows = marked.copy()
    rows[:, 1:] |= marked[:, :-1]
    rows[:, :-1] |= marked[:, 1:]
    blocks = rows.copy()
    blocks[1:] |= rows[:-1]
    blocks[:-1] |= rows[1:]
    return blocks

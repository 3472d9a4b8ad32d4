"""The metadata of a bank that was not generated."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Logic, Technique
from minebank.engine.grids.grid import Grid
from minebank.pipeline.bank.metadata import IMPORTED, Metadata, StartRecord


def imported_metadata(grid: Grid, start_keys: NDArray[Any], techniques: NDArray[Any]) -> Metadata:
    """Describe some boards as a bank, whose logic is the weakest that solves them all."""
    keys, counts = (each.tolist() for each in np.unique(start_keys, return_counts=True))
    starts = (StartRecord((key & 255, key >> 8), n) for key, n in zip(keys, counts, strict=True))
    return Metadata(grid, Logic.allowing(Technique(techniques.max())), IMPORTED, tuple(starts))

"""A bank that is held in memory, so that what reads banks can read a pack's boards too."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.bank.file import GROUP_ROWS
from minebank.pipeline.bank.origin import imported_metadata
from minebank.pipeline.bank.query import start_keys
from minebank.pipeline.bank.rows import Rows, grid_of


class HeldBank:
    """A pack's boards of one grid, sorted by start. `places` gives each row's place in the pack."""

    def __init__(self, path: Path, rows: Rows, places: NDArray[np.int64]) -> None:
        order = np.argsort(start_keys(rows), kind="stable")
        self.path, self.places, self._rows = path, places[order], rows[order]
        self.metadata = imported_metadata(grid_of(rows), start_keys(rows), rows["technique"])

    def __len__(self) -> int:
        return len(self._rows)

    def batches(self) -> Iterator[Rows]:
        return (self.read(first, GROUP_ROWS) for first in range(0, len(self), GROUP_ROWS))

    def read(self, first: int, count: int) -> Rows:
        return self._rows[first : first + count].copy()

"""A bank that is held in memory, so that what reads banks can read a pack's boards too."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.bank.file import GROUP_ROWS, BankFile
from minebank.pipeline.bank.origin import imported_metadata
from minebank.pipeline.bank.query import start_keys
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.bank.schema import format_of


class HeldBank(BankFile):
    """A pack's boards of one size, sorted by start. `places` gives each row's place in the pack."""

    def __init__(self, path: Path, rows: Rows, places: NDArray[np.int64]) -> None:
        order = np.argsort(start_keys(rows), kind="stable")
        self.path, self.places, self._rows = path, places[order], rows[order]
        self.format, self.rewritten = format_of(rows), False
        size = int(rows["width"][0]), int(rows["height"][0])
        self.metadata = imported_metadata(size, start_keys(rows), rows["technique"])
        self._row_type = rows.dtype
        self._group_starts = np.r_[0 : len(rows) : GROUP_ROWS, len(rows)]
        firsts = self.metadata.first_rows()
        self._spans = {s.square: (firsts[s.square], s.count) for s in self.metadata.starts}

    def close(self) -> None:
        """There is no file to close."""

    def check_digest(self) -> None:
        """There is no digest: the boards were proved as they were read."""

    def read(self, first: int, count: int) -> Rows:
        return self._rows[first : first + count].copy()

    def _group(self, number: int) -> Rows:
        return self.read(number * GROUP_ROWS, GROUP_ROWS)

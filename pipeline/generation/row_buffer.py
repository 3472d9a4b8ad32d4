"""Kept rows wait on disk, so that memory stays flat as a bank grows."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.bank.rows import Rows


class RowBuffer:
    """Takes the rows wave by wave, and gives them back start by start. It has no name on disk."""

    def __init__(self, record: np.dtype[np.void], folder: Path | None) -> None:
        self._record = record
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        self._bounds: list[NDArray[np.int64]] = []  # for each wave, where each start's rows begin
        self._rows = 0

    def __len__(self) -> int:
        return len(self._bounds)

    def add(self, rows: Rows, counts: NDArray[np.int64]) -> None:
        """Add a wave's rows, which are sorted by start, and say how many each start has."""
        self._file.seek(0, os.SEEK_END)
        unwritten = rows.view(np.uint8).data
        while unwritten:
            unwritten = unwritten[self._file.write(unwritten) :]
        self._bounds.append(self._rows + np.concatenate([[0], np.cumsum(counts)]))
        self._rows += len(rows)

    def wave(self, number: int) -> tuple[Rows, NDArray[np.int64]]:
        """Return what `add` was given."""
        bounds = self._bounds[number]
        return self._read(bounds[0], bounds[-1]), np.diff(bounds)

    def by_start(self) -> Iterator[Rows]:
        for start in range(len(self._bounds[0]) - 1 if self._bounds else 0):
            for bounds in self._bounds:
                if bounds[start] < bounds[start + 1]:
                    yield self._read(bounds[start], bounds[start + 1])

    def close(self) -> None:
        self._file.close()

    def _read(self, first: int, end: int) -> Rows:
        self._file.seek(first * self._record.itemsize)
        data = self._file.read((end - first) * self._record.itemsize)
        return np.frombuffer(data, self._record, end - first)

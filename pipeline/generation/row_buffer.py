"""Kept rows wait on disk, so that memory stays flat as a bank grows."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.bank.rows import Rows

_BATCH_BYTES = 1 << 17


class RowBuffer:
    """Takes the rows wave by wave, and gives them back start by start. It has no name on disk."""

    def __init__(self, record: np.dtype[np.void], folder: Path | None) -> None:
        self._record = record
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        self._bounds: list[NDArray[np.int64]] = []  # for each wave, where each start's rows begin

    def __len__(self) -> int:
        return len(self._bounds)

    def add(self, parts: Iterable[Rows], counts: NDArray[np.int64]) -> None:
        """Add a wave's rows, which are sorted by start, and say how many each start has."""
        self._file.seek(0, os.SEEK_END)
        for rows in parts:
            unwritten = rows.view(np.uint8).data
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
        first = self._bounds[-1][-1] if self._bounds else 0
        self._bounds.append(first + np.concatenate([[0], np.cumsum(counts)]))

    def wave(self, number: int) -> tuple[Rows, NDArray[np.int64]]:
        """Return what `add` was given."""
        bounds = self._bounds[number]
        return self._read([(bounds[0], bounds[-1])], bounds[-1] - bounds[0]), np.diff(bounds)

    def by_start(self) -> Iterator[Rows]:
        """Yield the rows in batches, since a wave may have only a few of each start."""
        runs, count = [], 0
        for firsts, ends in pairwise(np.array(self._bounds, ndmin=2).T):
            for first, end in np.stack([firsts, ends], axis=1)[firsts < ends].tolist():
                runs.append((first, end))
                count += end - first
                if count * self._record.itemsize >= _BATCH_BYTES:
                    yield self._read(runs, count)
                    runs, count = [], 0
        if runs:
            yield self._read(runs, count)

    def close(self) -> None:
        self._file.close()

    def _read(self, runs: list[tuple[int, int]], count: int) -> Rows:
        rows, size = np.empty(count, self._record), self._record.itemsize
        room = rows.view(np.uint8).data
        for first, end in runs:
            self._file.seek(first * size)
            room = room[self._file.readinto(room[: (end - first) * size]) :]
        assert not room, "rows were lost on disk"
        return rows

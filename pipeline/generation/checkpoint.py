"""Checkpoints, from which a long run carries on after a kill.

The file is a run of entries. An entry holds the waves since the last one, and where the
builder then stood. Its checksum covers all before it and the run's identity, so a torn or damaged
entry, or one of another run, ends the reading. What came before it is still good.
"""

import hashlib
import io
import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from filelock import FileLock, Timeout
from numpy.lib import format as npy

from minebank.engine.packing import mirror_keys
from minebank.pipeline.files import reason
from minebank.pipeline.generation.builder import BankBuilder
from minebank.pipeline.generation.fingerprint import checkpoint_fingerprint
from minebank.pipeline.settings.environment import seconds_from

SUFFIX = ".checkpoint"

_SECONDS = 15.0  # of work before the first checkpoint, and between later ones
_HEADER = 8 + 32  # an entry's length and checksum
_PART = 1 << 20

_log = logging.getLogger("minebank")


class Checkpoint:
    """The checkpoint of one run, which `identity` tells from all others."""

    def __init__(self, folder: Path, identity: object) -> None:
        # The name leaves the code out, so that a later version clears an earlier one's file away.
        name = hashlib.sha256(json.dumps(identity).encode()).digest()
        self._identity = hashlib.sha256(name + checkpoint_fingerprint().encode()).digest()
        self.path = folder / f".minebank-{name.hex()[:16]}{SUFFIX}"
        self._lock = FileLock(self.path.with_suffix(".lock"), timeout=0)
        self._interval = seconds_from("MINEBANK_CHECKPOINT_SECONDS", _SECONDS)
        self._checksum, self._bytes, self._waves = self._identity, 0, 0
        self._saved_at: float | None = None
        self._usable = True
        if self.path.exists() or Path(self._lock.lock_file).exists():
            with self._or_go_without():
                self._claim()

    def seed(self) -> int | None:
        """Return the seed of the run that was killed, if there was one."""
        for arrays in self._entries():
            return int(next(arrays)[0])
        return None

    def restore(self, builder: BankBuilder) -> None:
        for arrays in self._entries():
            numbers, counters, skipped = islice(arrays, 3)
            if numbers[2:].tolist() != _plan_numbers(builder):
                self._checksum, self._bytes = self._identity, 0
                break
            for rows, counts in zip(arrays, arrays, strict=True):
                builder.row_buffer.add([rows], counts)
                builder.loop.deduplicator.take(
                    mirror_keys(rows["mines"], builder.plan.settings.grid)
                )
            builder.loop.counters[:], builder.loop.skipped = counters, skipped
            builder.loop.milestone = int(numbers[1])
        builder.loop.deduplicator.take(builder.loop.skipped["key"].copy())
        self._waves = len(builder.row_buffer)
        if self._bytes:
            _log.info(f"Carrying on from a checkpoint with {builder.loop.boards:,} boards.")
        elif self._lock.is_locked and self.path.exists():
            _log.info("Starting afresh: the checkpoint is damaged, or from another version.")

    def save_if_due(self, builder: BankBuilder) -> None:
        # The clock starts after the first wave, so that compiling does not count.
        self._saved_at = self._saved_at or time.monotonic()
        if time.monotonic() - self._saved_at < self._interval or not self._usable:
            return
        with self._or_go_without():
            if self._claim():
                self._append(builder)
        self._saved_at = time.monotonic()

    def discard(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self.path.unlink()
        self.close()

    def close(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()
            self._lock.release()
        self._usable = False

    @contextmanager
    def _or_go_without(self) -> Iterator[None]:
        """Never fail a run for its checkpoint. On a full disk, the bank needs the room more."""
        try:
            yield
        except OSError as error:
            _log.info(f"Going on without checkpoints: {self.path}: {reason(error)}.")
            self.discard()

    def _claim(self) -> bool:
        """Lock the file. A living run with the same settings keeps its checkpoint to itself."""
        with suppress(Timeout):
            if not self._lock.is_locked:
                self._lock.acquire()
        self._usable = self._lock.is_locked
        return self._usable

    def _append(self, builder: BankBuilder) -> None:
        """Write an entry a wave at a time, and its length and checksum last."""
        numbers = np.array(
            [builder.plan.recipe.seed, builder.loop.milestone, *_plan_numbers(builder)]
        )
        waves = map(builder.row_buffer.wave, range(self._waves, len(builder.row_buffer)))
        checksum = hashlib.sha256(self._checksum)
        self.path.touch()
        with self.path.open("r+b") as file:
            file.truncate(self._bytes)
            file.seek(self._bytes + _HEADER)
            for array in chain(
                [numbers, builder.loop.counters, builder.loop.skipped], chain.from_iterable(waves)
            ):
                header = io.BytesIO()
                # The file has no room for the grid in the rows' type. The plan has it.
                bare = array.view(array.dtype.descr) if array.dtype.metadata else array
                npy.write_array_header_1_0(header, npy.header_data_from_array_1_0(bare))
                for part in header.getbuffer(), array.view(np.uint8).data:
                    checksum.update(part)
                    file.write(part)
            end = file.tell()
            file.seek(self._bytes)
            file.write((end - self._bytes - _HEADER).to_bytes(8, "little") + checksum.digest())
            file.flush()
            os.fsync(file.fileno())
        self._checksum, self._waves, self._bytes = checksum.digest(), len(builder.row_buffer), end

    def _entries(self) -> Iterator[Iterator[Any]]:
        """Yield the arrays of each sound entry, and note where the last one ends."""
        self._checksum, self._bytes = self._identity, 0
        # A file that came after this run began is a living run's, perhaps with another seed.
        if not (self._lock.is_locked and self.path.exists()):
            return
        with self._or_go_without(), self.path.open("rb") as file:
            while header := file.read(_HEADER):
                begin, left = file.tell(), int.from_bytes(header[:8], "little")
                checksum = hashlib.sha256(self._checksum)
                while part := file.read(min(left, _PART)):
                    checksum.update(part)
                    left -= len(part)
                if left or checksum.digest() != header[8:]:
                    return
                self._checksum, self._bytes = checksum.digest(), file.tell()
                file.seek(begin)
                yield _arrays(file, self._bytes)
                file.seek(self._bytes)


def _plan_numbers(builder: BankBuilder) -> list[int]:
    """Return what planning decided. Comparing this keeps its sources out of the fingerprint."""
    return [*builder.plan.recipe.numbers, *builder.budget]


def _arrays(file: BinaryIO, end: int) -> Iterator[Any]:
    while file.tell() < end:
        yield np.load(file)

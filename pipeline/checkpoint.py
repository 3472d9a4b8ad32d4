"""Checkpoints, from which a long run carries on after a kill.

The file is a run of entries. An entry holds the waves since the last one, and where the
harvest then stood. Its checksum covers all before it and the run's identity, so a torn or damaged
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
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from filelock import FileLock, Timeout

from minebank.engine.packing import mirror_keys
from minebank.pipeline.environment import seconds_from
from minebank.pipeline.files import reason
from minebank.pipeline.fingerprint import fingerprint

if TYPE_CHECKING:
    from minebank.pipeline.harvest import Harvest

SUFFIX = ".checkpoint"

_SECONDS = 15.0  # of work before the first checkpoint, and between later ones

_log = logging.getLogger("minebank")


class Checkpoint:
    """The checkpoint of one run, which `identity` tells from all others."""

    def __init__(self, folder: Path, identity: object) -> None:
        # The name leaves the code out, so that a later version clears an earlier one's file away.
        name = hashlib.sha256(json.dumps(identity).encode()).digest()
        self._identity = _chained(name, fingerprint().encode())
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
        first = next(self._entries(), None)
        return None if first is None else int(first[0][0])

    def restore(self, harvest: "Harvest") -> None:
        for numbers, accounts, skipped, *waves in self._entries():
            for rows, counts in zip(waves[::2], waves[1::2], strict=True):
                harvest.spool.add(rows, counts)
                harvest.ledger.take(mirror_keys(rows["mines"], *harvest.plan.settings.size))
            harvest.accounts[:], harvest.skipped = accounts, skipped
            harvest.milestone = int(numbers[1])
        harvest.ledger.take(harvest.skipped["key"].copy())
        self._waves = len(harvest.spool)
        if self._bytes:
            _log.info(f"Carrying on from a checkpoint with {harvest.boards:,} boards.")
        elif self._lock.is_locked and self.path.exists():
            _log.info("Starting afresh: the checkpoint is damaged, or from another version.")

    def save_if_due(self, harvest: "Harvest") -> None:
        # The clock starts after the first wave, so that compiling does not count.
        self._saved_at = self._saved_at or time.monotonic()
        if time.monotonic() - self._saved_at < self._interval or not self._usable:
            return
        with self._or_go_without():
            if self._claim():
                self._append(harvest)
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

    def _append(self, harvest: "Harvest") -> None:
        numbers = np.array([harvest.plan.recipe.seed, harvest.milestone])
        waves = map(harvest.spool.wave, range(self._waves, len(harvest.spool)))
        entry = io.BytesIO()
        for array in numbers, harvest.accounts, harvest.skipped, *(a for w in waves for a in w):
            np.save(entry, array)
        body = entry.getbuffer()
        checksum = _chained(self._checksum, body)
        with self.path.open("ab") as file:
            file.truncate(self._bytes)
            file.write(len(body).to_bytes(8, "little") + checksum)
            file.write(body)
            file.flush()
            os.fsync(file.fileno())
        self._checksum, self._waves = checksum, len(harvest.spool)
        self._bytes += 8 + len(checksum) + len(body)

    def _entries(self) -> Iterator[list[Any]]:
        """Yield the arrays of each sound entry, and note where the last one ends."""
        self._checksum, self._bytes = self._identity, 0
        # A file that came after this run began is a living run's, perhaps with another seed.
        if not (self._lock.is_locked and self.path.exists()):
            return
        with self._or_go_without(), self.path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            while self._bytes < size:
                length, checksum = int.from_bytes(file.read(8), "little"), file.read(32)
                body = file.read(length if length <= size else 0)
                if checksum != _chained(self._checksum, body):
                    return
                self._checksum, self._bytes = checksum, file.tell()
                entry, arrays = io.BytesIO(body), []
                while entry.tell() < len(body):
                    arrays.append(np.load(entry))
                yield arrays


def _chained(previous: bytes, body: bytes | memoryview) -> bytes:
    checksum = hashlib.sha256(previous)
    checksum.update(body)
    return checksum.digest()

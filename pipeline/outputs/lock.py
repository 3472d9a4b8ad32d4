"""A lock that the system frees when a run dies, and whose file goes when a run ends."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from minebank.engine.errors import JobFailedError

PATIENCE = 60.0  # seconds

_log = logging.getLogger(__name__)


class BusyError(JobFailedError):
    """Another run holds the lock."""


@contextmanager
def holding(path: Path, guarded: Path, patience: float = PATIENCE) -> Iterator[None]:
    """Hold the lock whose file is `path`. Messages name what is `guarded`."""
    deadline, is_first_try = time.monotonic() + patience, True
    while not (held := _take(path)):
        if time.monotonic() >= deadline:
            raise BusyError(
                f"another run is already writing {guarded}, so this one leaves it alone"
            )
        if is_first_try:
            _log.info(f"Waiting for another run, which is writing {guarded}.")
        is_first_try = False
        time.sleep(0.02)
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # on Windows it goes with the release
                path.unlink()


def _take(path: Path) -> ExitStack | None:
    from filelock import FileLock, Timeout  # which a command that only reads need not load

    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(Timeout, FileNotFoundError), ExitStack() as stack, path.open("ab") as file:
        stack.enter_context(FileLock(path, timeout=0))
        # If the run before deleted the file meanwhile, this lock would keep nobody out.
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return stack.pop_all()
    return None

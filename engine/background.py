"""Work on another thread, which the caller can stop waiting for."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TypeVar

Result = TypeVar("Result")


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Start the work on a daemon thread. An executor's threads would hold up the process's end."""
    result: Future[Result] = Future()
    threading.Thread(target=settle, args=(result, work), name="minebank", daemon=True).start()
    return result


def settle(result: Future[Result], work: Callable[[], Result]) -> None:
    """Do the work, unless its future has been cancelled."""
    if result.set_running_or_notify_cancel():
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)


def cores() -> int:
    """Return how many cores this process may use, within any limit of its container."""
    with suppress(RuntimeError):  # joblib cannot be imported once the main thread has ended
        import joblib  # slow to import, and a deal does without it

        return int(joblib.cpu_count())
    return os.cpu_count() or 1


class _ForkGuard:
    """Makes a fork wait for work that holds the locks of an import, of numba or of LLVM.

    A child has none of its parent's other threads, so it would wait for those locks for ever.
    """

    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._wait, after_in_parent=self._resume, after_in_child=self._reset
            )

    @contextmanager
    def __call__(self) -> Iterator[None]:
        # New work may begin while a fork waits, since the work under way may depend on it.
        with self._changed:
            self._busy += 1
        try:
            yield
        finally:
            with self._changed:
                self._busy -= 1
                self._changed.notify_all()

    def _wait(self) -> None:
        self._changed.acquire()
        self._changed.wait_for(lambda: not self._busy)

    def _resume(self) -> None:
        self._changed.release()

    def _reset(self) -> None:
        self._changed, self._busy = threading.Condition(), 0


delaying_forks = _ForkGuard()

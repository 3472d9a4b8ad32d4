"""The pool of workers. Threads will do, since the kernels release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import Any, Protocol, TypeVar

from minebank.engine.background import in_background

Result = TypeVar("Result")


class Workers(Protocol):
    @property
    def count(self) -> int:
        """How many tasks can run at once."""

    @property
    def task_scale(self) -> int:
        """How many times longer than a thread's its tasks should be."""

    def map(
        self, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        """Yield the result of each call in order. `calls` is read only as workers come free."""


@dataclass(frozen=True)
class _Threads:
    count: int
    run: Callable[..., Iterator[Any]]
    task_scale = 1  # Ctrl-C waits for a thread's task

    def map(
        self, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        return self.run(task, calls)


THIS_THREAD: Workers = _Threads(1, starmap)


@contextmanager
def thread_pool(count: int | None) -> Iterator[Workers]:
    """Yield a pool of so many threads, or of one for each core."""
    if count == 1:
        yield THIS_THREAD
        return
    try:
        import joblib  # slow to import, and a deal does without it
    except RuntimeError:  # it cannot be imported once the main thread has ended
        joblib = None
    if joblib is None:
        count = count or os.cpu_count() or 1
        yield _Threads(count, partial(_thread_for_each, count))
        return

    count = count or joblib.cpu_count()
    with joblib.Parallel(count, "threading", return_as="generator", batch_size=1) as parallel:
        yield _Threads(count, lambda task, calls: parallel(starmap(joblib.delayed(task), calls)))


def _thread_for_each(
    most: int, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    for call in calls:
        running.append(in_background(partial(task, *call)))
        if len(running) == most:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()

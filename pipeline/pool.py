"""The pool of workers. Threads will do, since the kernels release the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from minebank.engine.background import cores, in_background, settle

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
    map: Callable[..., Iterator[Any]]
    task_scale = 1  # Ctrl-C waits for a thread's task


THIS_THREAD: Workers = _Threads(1, starmap)


@contextmanager
def thread_pool(count: int | None) -> Iterator[Workers]:
    """Yield a pool of so many threads, or of one for each core.

    It is not an executor, which would refuse work once the main thread has ended.
    """
    count = count or cores()
    if count == 1:
        yield THIS_THREAD
        return
    waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
    room = threading.Semaphore(3 * count)  # for unfinished tasks, to last while the caller is busy

    def work() -> None:
        while job := waiting.get():
            settle(*job)
            room.release()

    def run(task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        results: deque[Future[Result]] = deque()
        try:
            for call in calls:
                room.acquire()
                results.append(Future())
                waiting.put((results[-1], partial(task, *call)))
                while results and results[0].done():
                    yield results.popleft().result()
            while results:
                yield results.popleft().result()
        finally:
            for result in results:
                result.cancel()

    try:
        for _ in range(count):
            in_background(work)
        yield _Threads(count, run)
    finally:
        for _ in range(count):
            waiting.put(None)

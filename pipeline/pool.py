"""The pool of workers. Threads will do, since the kernels release the GIL."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import starmap
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")


class Workers(Protocol):
    @property
    def count(self) -> int:
        """How many tasks can run at once."""

    def map(
        self, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        """Yield the result of each call in order. `calls` is read only as workers come free."""


@dataclass(frozen=True)
class _Threads:
    count: int
    run: Callable[..., Iterator[Any]]

    def map(
        self, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        return self.run(task, calls)


THIS_THREAD: Workers = _Threads(1, starmap)


@contextmanager
def thread_pool(count: int | None) -> Iterator[Workers]:
    """Yield a pool of so many threads, or of one for each core."""
    import joblib  # slow to import, and a deal does without it

    count = count or joblib.cpu_count()
    with joblib.Parallel(count, "threading", return_as="generator", batch_size=1) as parallel:
        yield _Threads(count, lambda task, calls: parallel(starmap(joblib.delayed(task), calls)))

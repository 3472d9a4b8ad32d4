"""Where tasks run: on this machine's threads, since kernels release the GIL, or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import joblib

from minebank.pipeline.generation.cluster import connect
from minebank.pipeline.settings.model import Settings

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
    parallel: Any

    def map(
        self, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        results: Iterator[Result] = self.parallel(joblib.delayed(task)(*call) for call in calls)
        return results


@contextmanager
def workers_for(settings: Settings) -> Iterator[Workers]:
    if settings.scheduler:
        with connect(settings.scheduler, settings.workers) as cluster:
            yield cluster
        return
    count = settings.workers or joblib.cpu_count()
    with joblib.Parallel(count, "threading", return_as="generator", batch_size=1) as parallel:
        yield _Threads(count, parallel)

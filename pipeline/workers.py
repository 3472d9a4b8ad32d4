"""Where tasks run: on this machine's threads, since kernels release the GIL."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import joblib

from minebank.pipeline.settings import Settings

Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    count: int
    parallel: Any

    def map(
        self, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        """Yield the result of each call in order. `calls` is read only as workers come free."""
        results: Iterator[Result] = self.parallel(joblib.delayed(task)(*call) for call in calls)
        return results


@contextmanager
def workers_for(settings: Settings) -> Iterator[Workers]:
    count = settings.workers or joblib.cpu_count()
    with joblib.Parallel(count, "threading", return_as="generator", batch_size=1) as parallel:
        yield Workers(count, parallel)

"""Where tasks run: on this machine's threads, since kernels release the GIL, or on a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from minebank.pipeline.generation.cluster import connect
from minebank.pipeline.pool import Workers, thread_pool
from minebank.pipeline.settings.model import Settings

__all__ = ["Workers", "workers_for"]


@contextmanager
def workers_for(settings: Settings) -> Iterator[Workers]:
    if settings.scheduler:
        with connect(settings.scheduler, settings.workers) as cluster:
            yield cluster
    else:
        with thread_pool(settings.workers) as pool:
            yield pool

"""Running tasks on a Dask cluster.

This uses Dask's own client, not joblib's back end for it. That one waits for ever once the last
worker is lost, fails the run when the only holder of a large argument dies, and runs everything
on this machine if the cluster has one thread.
"""

import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from minebank.engine.background import in_background
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.options import option
from minebank.pipeline.generation.fingerprint import fingerprint
from minebank.pipeline.settings.environment import seconds_from

Result = TypeVar("Result")

_TIMEOUT_SECONDS = 30.0  # seconds with no worker, or no answer from the scheduler
_CONNECT_SECONDS = 10.0
_POLL_SECONDS = 1.0
_BATCHES = 3  # under way at once, so that workers stay busy while one is fetched

_log = logging.getLogger("minebank")


class ClusterLostError(JobFailedError):
    """The cluster failed, and not the settings, so the work so far is worth keeping."""


@contextmanager
def connect(address: str, most_tasks: int | None = None) -> Iterator["Cluster"]:
    """Yield the cluster of the scheduler at `address`, if its workers run this very minebank."""
    distributed = _import_distributed()
    timeout = seconds_from("MINEBANK_CLUSTER_SECONDS", _TIMEOUT_SECONDS)
    with _silenced("distributed"), _silenced("tornado"):
        try:
            connecting = min(timeout, _CONNECT_SECONDS)
            client = distributed.Client(address, timeout=connecting, set_as_default=False)
        except Exception as error:  # each of Dask's transports has its own kinds
            why = "" if isinstance(error, OSError) else f" ({str(error)[:120]})"
            raise BadInputError(
                f"cannot reach a Dask scheduler at {address}{why}; give the address that "
                f"`dask scheduler` prints, or leave out {option('scheduler')}"
            ) from error
        try:
            cluster = Cluster(client, address, most_tasks, timeout)
            cluster.check_versions()
            yield cluster
        finally:
            with suppress(OSError):
                client.close(timeout=connecting)


class Cluster:
    """Workers behind a scheduler. They may come and go, and Dask redoes a lost one's tasks."""

    def __init__(self, client: Any, address: str, most_tasks: int | None, timeout: float) -> None:
        self._client, self._address = client, address
        self._most_tasks, self._timeout = most_tasks, timeout
        self._identify, self._run = _remote_functions(fingerprint())

    @property
    def count(self) -> int:
        threads = max(self._threads(), 1)
        return min(threads, self._most_tasks or threads)

    def check_versions(self) -> None:
        """Refuse odd workers before any work. Each task checks again, for those that join later."""
        found = self._await(lambda: self._client.run(self._identify, on_error="ignore"))
        for worker, version in sorted(found.items()):
            if version != fingerprint():
                raise _other_version(f"the Dask worker at {worker}", version)
        if not found:
            _log.info(f"Waiting for a worker to join the scheduler at {self._address}.")

    def map(
        self, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        # As bytes, so that only the workers need minebank, and only after their check.
        payloads = (pickle.dumps((task, call)) for call in calls)
        most = self._most_tasks or _BATCHES * self.count
        size = max(most // _BATCHES, 1)
        batches: deque[list[Any]] = deque()
        while batch := list(islice(payloads, size)):
            with self._watching():
                batches.append(self._client.map(self._run, batch, key="minebank", pure=False))
            if len(batches) == most // size:
                yield from self._results(batches.popleft())
        while batches:
            yield from self._results(batches.popleft())

    def _results(self, futures: list[Any]) -> Iterator[Any]:
        for version, result in self._await(lambda: self._client.gather(futures)):
            if version != fingerprint():
                raise _other_version("a Dask worker that joined during the run", version)
            yield result

    def _await(self, work: Callable[[], Result]) -> Result:
        """Wait for as long as the cluster has a worker. Dask alone would wait for ever."""
        outcome, staffed_at = in_background(work), time.monotonic()
        while not wait([outcome], _POLL_SECONDS).done:
            if self._threads():
                staffed_at = time.monotonic()
            elif time.monotonic() - staffed_at > self._timeout:
                raise ClusterLostError(
                    f"the Dask scheduler at {self._address} has had no worker for "
                    f"{self._timeout:g} s; start one with `dask worker`, and run this again"
                )
        with self._watching():
            return outcome.result()

    def _threads(self) -> int:
        with self._watching():
            threads: dict[str, int] = in_background(self._client.nthreads).result(self._timeout)
            return sum(threads.values())

    @contextmanager
    def _watching(self) -> Iterator[None]:
        """Put Dask's ways of saying that the cluster broke into words."""
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise ClusterLostError(
                "one Dask worker after another died on the same task; see their logs, and run "
                "this again"
            ) from error
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise ClusterLostError(
                    f"lost the Dask scheduler at {self._address} during the run; start it, and "
                    "run this again"
                ) from error
            raise


def _remote_functions(expected: str) -> tuple[Callable[[], str], Callable[[bytes], Any]]:
    """Return what workers run. Nested functions travel whole, so any worker can load them."""

    def identify() -> str:
        try:
            from minebank.pipeline.generation.fingerprint import fingerprint
        except ImportError:
            return "no minebank that it can import"
        return fingerprint()

    def run(payload: bytes) -> tuple[str, Any]:
        if (version := identify()) != expected:
            return version, None
        task, call = pickle.loads(payload)
        return version, task(*call)

    return identify, run


def _other_version(worker: str, version: str) -> BadInputError:
    return BadInputError(
        f"{worker} has {version}, but this is {fingerprint()}; install the same version on "
        "every worker, and restart them"
    )


def _import_distributed() -> Any:
    try:
        import distributed
    except ImportError as error:
        checkout = Path(__file__).resolve().parents[2]
        folder = checkout if (checkout / "pyproject.toml").is_file() else "/path/to/minebank"
        raise BadInputError(
            f"{option('scheduler')} needs Dask, which is not installed; add it from minebank's "
            f'source folder with: python -m pip install "{folder}[cluster]"'
        ) from error
    return distributed


@contextmanager
def _silenced(name: str) -> Iterator[None]:
    """Keep a library's tracebacks out of the log. Whatever ends the run is reported in words."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)

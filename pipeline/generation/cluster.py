"""Running tasks on a Dask cluster.

This uses Dask's own client, not joblib's back end for it. That one waits for ever once the last
worker is lost, fails the run when the only holder of a large argument dies, and runs everything
on this machine if the cluster has one thread.
"""

import logging
import pickle
import platform
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from minebank.engine.background import in_background
from minebank.engine.errors import BadInputError, JobFailedError, MinebankError
from minebank.engine.options import option
from minebank.pipeline.extras import how_to_add
from minebank.pipeline.generation.fingerprint import fingerprint
from minebank.pipeline.settings.environment import seconds_from

Result = TypeVar("Result")

_TIMEOUT_SECONDS = 30.0  # seconds with no worker, or no answer from the scheduler
_CONNECT_SECONDS = 10.0
_POLL_SECONDS = 1.0
_BATCHES = 3  # under way at once, so that workers stay busy while one is fetched

# What workers run. It travels as text, since one Python's bytecode crashes another.
_ON_WORKER = """
import pickle, platform
try:
    from minebank.pipeline.generation.fingerprint import fingerprint
    version = fingerprint()
except (ImportError, SyntaxError):
    version = "no minebank that it can import"
identity, result = ("Python " + platform.python_version().rpartition(".")[0], version), None
if payload and identity == expected:
    task, call = pickle.loads(payload)
    result = task(*call)
"""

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

    task_scale = 8  # each task costs the scheduler some milliseconds, whatever its length

    def __init__(self, client: Any, address: str, most_tasks: int | None, timeout: float) -> None:
        self._client, self._address = client, address
        self._most_tasks, self._timeout = most_tasks, timeout
        source = f"expected = {_identity()!r}{_ON_WORKER}"
        self._run = partial(eval, f"exec({source!r}) or (identity, result)")
        self._other_dask = ""

    @property
    def count(self) -> int:
        threads = max(self._threads(), 1)
        return min(threads, self._most_tasks or threads)

    def check_versions(self) -> None:
        """Refuse odd workers before any work. Each task checks again, for those that join later."""
        with self._watching():
            self._compare_dask()
        no_task = {"payload": None}
        found = self._await(lambda: self._client.run(self._run, no_task, on_error="ignore"))
        for worker, (identity, _) in sorted(found.items()):
            _check_identity(f"the Dask worker at {worker}", identity)
        if not found:
            _log.info(f"Waiting for a worker to join the scheduler at {self._address}.")

    def map(
        self, task: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        # As bytes, so that only the workers need minebank, and only after their check.
        payloads = ({"payload": pickle.dumps((task, call))} for call in calls)
        batches: deque[list[Any]] = deque()
        while True:
            most = self._most_tasks or _BATCHES * self.count  # anew, since workers come and go
            size = max(most // _BATCHES, 1)
            if not (batch := list(islice(payloads, size))):
                break
            with self._watching():
                batches.append(self._client.map(self._run, batch, key="minebank", pure=False))
            if len(batches) == most // size:
                yield from self._results(batches.popleft())
        while batches:
            yield from self._results(batches.popleft())

    def _compare_dask(self) -> None:
        """Name another Dask now, and again if the run fails. Close versions often work together."""
        versions = in_background(self._client.get_versions).result(self._timeout)
        ours = versions["client"]["packages"]
        others = {"the scheduler": versions["scheduler"]}
        others |= {f"the worker at {name}": found for name, found in versions["workers"].items()}
        for name, found in others.items():
            for package in "dask", "distributed":
                if (theirs := found.get("packages", ours).get(package)) != ours[package]:
                    self._other_dask = (
                        f"Dask's versions differ: {name} has {package} {theirs}, but this is "
                        f"{ours[package]}. Install the same one everywhere."
                    )
                    _log.warning(self._other_dask)
                    return

    def _has_other_dask(self) -> bool:
        if not self._other_dask:
            with suppress(Exception):  # the failure that led here matters more
                self._compare_dask()  # a worker may have joined since the start
        return bool(self._other_dask)

    def _lost(self, how: str) -> ClusterLostError:
        return ClusterLostError(f"{how}. {self._other_dask}" if self._other_dask else how)

    def _results(self, futures: list[Any]) -> Iterator[Any]:
        for identity, result in self._await(lambda: self._client.gather(futures)):
            _check_identity("a Dask worker that joined during the run", identity)
            yield result

    def _await(self, work: Callable[[], Result]) -> Result:
        """Wait for as long as the cluster has a worker. Dask alone would wait for ever."""
        outcome, staffed_at = in_background(work), time.monotonic()
        while not wait([outcome], _POLL_SECONDS).done:
            if self._threads():
                staffed_at = time.monotonic()
            elif time.monotonic() - staffed_at > self._timeout:
                raise self._lost(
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
            raise self._lost(
                "one Dask worker after another died on the same task; see their logs, and run "
                "this again"
            ) from error
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise self._lost(
                    f"lost the Dask scheduler at {self._address} during the run; start it, and "
                    "run this again"
                ) from error
            if not isinstance(error, MinebankError) and self._has_other_dask():
                raise self._lost(f"the cluster failed ({str(error)[:120]})") from error
            raise


def _identity() -> tuple[str, str]:
    """Return what `_ON_WORKER` must find."""
    return f"Python {platform.python_version().rpartition('.')[0]}", fingerprint()


def _check_identity(worker: str, identity: tuple[str, str]) -> None:
    for theirs, ours in zip(identity, _identity(), strict=True):
        if theirs != ours:
            raise BadInputError(
                f"{worker} has {theirs}, but this is {ours}; install the same version on "
                "every worker, and restart them"
            )


def _import_distributed() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise BadInputError(
            f"{option('scheduler')} needs Dask, which is not installed; {how_to_add('cluster')}"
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

"""Real `dask scheduler` and `dask worker` processes, on loopback only."""

import json
import os
import pickle
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from operator import truediv
from pathlib import Path

import cloudpickle
import pytest
from distributed import Client
from processes import PATIENCE, contents, wait_until

import minebank
from minebank import engine, pipeline
from minebank.engine.errors import BadInputError
from minebank.pipeline.bank.file import BankFile, builtin_path, write_bank
from minebank.pipeline.generation.cluster import ClusterLostError, connect
from minebank.pipeline.generation.generate import generate
from minebank.pipeline.settings.flags import settings_flags
from minebank.pipeline.settings.loading import load_settings

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# One rare start, which takes some dozens of tasks.
RARE = load_settings(start="0,0", bbbv="200-999", per_start=1500, method="uniform", seed=3)


class Dask:
    """A scheduler, and the workers that a test adds."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(
            Client(self.address, timeout=PATIENCE, set_as_default=False)
        )

    @contextmanager
    def workers(self, count, **env):
        before = set(self.client.nthreads())
        flags = self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder
        started = [self._start("worker", *flags, **env) for _ in range(count)]
        wait_until(lambda: len(set(self.client.nthreads()) - before) == count, started[0])
        try:
            yield started
        finally:
            for worker in started:
                worker.kill()
            if self.scheduler.poll() is None:
                wait_until(lambda: set(self.client.nthreads()) <= before)

    def _start(self, *words, **env):
        command = [Path(sys.executable).with_name("dask"), *words, *LOOPBACK]
        process = subprocess.Popen(
            command, cwd=self.folder, env=os.environ | env, stderr=subprocess.DEVNULL
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Dask(tmp_path_factory.mktemp("dask"), stack)


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    out = tmp_path_factory.mktemp("local") / "bank.parquet"
    generate(RARE, out)
    return contents(out)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setenv("MINEBANK_CLUSTER_SECONDS", str(PATIENCE))


@pytest.mark.thorough
def test_rated_rows_come_back_from_a_worker(dask, tmp_path):
    settings = load_settings("easy", per_start=3, teaches="1-2", seed=3)
    generate(settings, tmp_path / "local.parquet")
    with dask.workers(1):
        generate(replace(settings, scheduler=dask.address), tmp_path / "bank.parquet")
    assert contents(tmp_path / "bank.parquet") == contents(tmp_path / "local.parquet")


@pytest.mark.thorough
def test_a_worker_draws_and_checks_on_the_grid(dask, tmp_path):
    settings = load_settings("easy", grid="hex", wrap=True, per_start=3, rated=True, seed=3)
    generate(settings, tmp_path / "local.parquet")
    with dask.workers(1):
        generate(replace(settings, scheduler=dask.address), tmp_path / "bank.parquet")
        assert minebank.verify(tmp_path / "bank.parquet", scheduler=dask.address).ok
    assert contents(tmp_path / "bank.parquet") == contents(tmp_path / "local.parquet")


def test_the_rows_are_a_local_runs_though_a_worker_is_killed(dask, local, tmp_path, run_apart):
    def kill_a_busy_worker(done, goal):
        if done > goal // 4 and len(tasks) < 2:
            tasks.update(dask.client.run(lambda dask_worker: dask_worker.state.executed_count))
            workers[0].kill()
            assert done < goal

    tasks = {}
    with dask.workers(2) as workers:
        settings = replace(RARE, scheduler=dask.address)
        generate(settings, tmp_path / "bank.parquet", kill_a_busy_worker)
        assert workers[0].wait(PATIENCE) == -9
        assert len(tasks) == 2
        assert min(tasks.values()) > 0, "one start should spread over both workers"
        assert contents(tmp_path / "bank.parquet") == local

        flags = *settings_flags(RARE), "--scheduler", dask.address, "--out", "again.parquet"
        assert run_apart("generate", *flags).stderr == ""
        assert contents(tmp_path / "again.parquet") == local


def test_workers_find_the_problems_that_this_machine_does(dask, tmp_path, run):
    path = tmp_path / "bad.parquet"
    with BankFile(builtin_path()) as bank:
        rows = bank.read(0, len(bank)).copy()
        rows["bbbv"][3] += 1
        rows["pair_rounds"][-1] += 1
        rows[20_001] = rows[20_000]
        write_bank(path, bank.metadata, [rows])
    with dask.workers(1):
        found = minebank.verify(path, scheduler=dask.address)
        tasks = dask.client.run(lambda dask_worker: dask_worker.state.executed_count)
        printed = run("verify", path, "--scheduler", dask.address, "--json", code=1).stdout
    assert sum(tasks.values()) > 1
    assert {problem.row for problem in found.problems} == {3, 20_001, len(rows) - 1}
    assert found == minebank.verify(path)
    assert json.loads(printed) == found.as_json()


def test_a_pack_is_not_sent_to_a_cluster(dask, tmp_path):
    minebank.export("builtin", out=tmp_path / "pack.json", format="json", limit=1)
    with pytest.raises(BadInputError, match=r"pack .* this machine"):
        minebank.verify(tmp_path / "pack.json", scheduler=dask.address)


def test_map_is_ordered_and_lazy_and_passes_errors_on(dask):
    calls = iter([(n, 2) for n in range(20)])
    with dask.workers(1), connect(dask.address, most_tasks=4) as cluster:
        results = cluster.map(truediv, calls)
        assert next(results) == 0
        assert next(calls) == (4, 2)
        assert list(results) == [n / 2 for n in range(1, 20) if n != 4]
        with pytest.raises(ZeroDivisionError):
            list(cluster.map(truediv, [(1, 0)]))


def test_with_no_worker_the_run_ends(dask, monkeypatch):
    with connect(dask.address) as cluster:
        threads = cluster.count
        monkeypatch.setattr(cluster, "_timeout", 0)
        monkeypatch.setattr(cluster, "_threads", lambda: sum(dask.client.nthreads().values()))
        with pytest.raises(ClusterLostError, match=r"has had no worker .* `dask worker`"):
            list(cluster.map(truediv, [(1, 1)] * threads))


def test_losing_the_scheduler_keeps_the_checkpoint(local, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("MINEBANK_CHECKPOINT_SECONDS", "0")
    caplog.set_level("INFO", "minebank")
    out = tmp_path / "bank.parquet"

    def kill_after_a_checkpoint(done, goal):
        if any(tmp_path.glob("*.checkpoint")):
            own.scheduler.kill()

    with ExitStack() as stack:
        own = Dask(tmp_path, stack)
        stack.enter_context(own.workers(1))
        own.client.close()
        with pytest.raises(ClusterLostError, match="lost the Dask scheduler"):
            generate(replace(RARE, scheduler=own.address), out, kill_after_a_checkpoint)
        own.scheduler.wait()
    generate(RARE, out)
    assert "Carrying on from a checkpoint" in caplog.text
    assert contents(out) == local


def other_minebank(folder, file, line):
    """Copy the package, and add a line to one file. Return the environment that imports it."""
    for package in engine, pipeline:
        shutil.copytree(package.__path__[0], folder.joinpath(*package.__name__.split(".")))
    (folder / "minebank" / "__init__.py").touch()
    with (folder / "minebank" / file).open("a") as source:
        source.write(line)
    return {"PYTHONPATH": str(folder)}


@pytest.mark.parametrize(
    ("file", "line", "named"),
    [
        ("pipeline/version.py", 'VERSION = "0.9.0"', r"has minebank 0\.9\.0"),
        ("engine/sampling/layouts.py", "# changed", r"has minebank \S+ \(sources"),
        pytest.param(
            "pipeline/bank/checks.py",
            "# changed",
            r"has minebank \S+ \(sources",
            marks=pytest.mark.thorough,
        ),
        ("__init__.py", "raise ImportError", "has no minebank"),
    ],
)
def test_a_worker_with_other_code_is_refused(file, line, named, dask, tmp_path):
    env = other_minebank(tmp_path, file, line)
    with connect(dask.address) as earlier, dask.workers(1, **env):
        with pytest.raises(BadInputError, match=rf"worker at tcp://127\S+ {named}.*same version"):
            generate(replace(RARE, scheduler=dask.address), tmp_path / "bank.parquet")
        with pytest.raises(BadInputError, match=f"joined during the run {named}"):
            list(earlier.map(truediv, [(1, 1)]))


def pretending(folder, line):
    """Return the environment of a worker that runs this line first."""
    (folder / "sitecustomize.py").write_text(line)
    return {"PYTHONPATH": str(folder)}


@pytest.mark.thorough
def test_another_python_is_named(dask, tmp_path):
    env = pretending(tmp_path, "import platform; platform.python_version = lambda: '3.99.1'")
    named = r"has Python 3\.99, but this is Python 3\.\d+;"
    with connect(dask.address) as earlier, dask.workers(1, **env):
        with pytest.raises(BadInputError, match=rf"worker at tcp://127\S+ {named}"):
            generate(replace(RARE, scheduler=dask.address), tmp_path / "bank.parquet")
        with pytest.raises(BadInputError, match=f"joined during the run {named}"):
            list(earlier.map(truediv, [(1, 0)]))


def test_a_worker_that_joins_is_given_work(dask):
    numbers = iter(range(1000))
    with dask.workers(1), connect(dask.address) as cluster:
        results = cluster.map(abs, zip(numbers))
        assert next(results) == 0
        with dask.workers(1):
            assert list(islice(results, 11)) == list(range(1, 12))
    assert next(numbers) - 12 > 2  # the tasks that are under way, which were 2 for one worker


def test_no_bytecode_travels(dask):
    with connect(dask.address) as cluster:
        sent = cloudpickle.dumps(cluster._run)
    assert sent == pickle.dumps(cluster._run, cloudpickle.DEFAULT_PROTOCOL)  # which has no code


@pytest.mark.thorough
@pytest.mark.filterwarnings("ignore::distributed.versions.VersionMismatchWarning")
def test_another_dask_is_named_at_the_start_and_in_a_failure(dask, tmp_path, caplog):
    env = pretending(tmp_path, "import distributed.versions as v; v.version = lambda _: '2099.1.0'")
    with dask.workers(1, **env), connect(dask.address) as cluster:
        assert "has dask 2099.1.0" in caplog.text
        assert list(cluster.map(truediv, [(6, 3)])) == [2]
        with pytest.raises(ClusterLostError, match=r"by zero.*has dask 2099\.1\.0"):
            list(cluster.map(truediv, [(1, 0)]))


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "pigeon://127.0.0.1:{}", "127.0.0.1:x"])
def test_an_unreachable_scheduler_is_named(address, tmp_path, monkeypatch):
    monkeypatch.setenv("MINEBANK_CLUSTER_SECONDS", "0.2")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = address.format(closed.getsockname()[1])
        with pytest.raises(BadInputError, match=f"cannot reach .*{address}"):
            generate(replace(RARE, scheduler=address), tmp_path / "bank.parquet")
    assert not any(tmp_path.iterdir())


def test_without_dask_the_error_says_how_to_install_it(dask, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BadInputError, match=r'pip install "/.*\[cluster\]"'):
        generate(replace(RARE, scheduler=dask.address), tmp_path / "bank.parquet")

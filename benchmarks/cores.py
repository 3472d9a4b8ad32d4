"""What a second core gives, which part of a run is serial, and so what more cores would give."""

import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import permutations
from pathlib import Path
from statistics import median

from distributed import LocalCluster
from measure import generate, print_table, run

FLAGS = "expert --per-start 4000"
CORES = 16

# The tasks add up their own time. While they run, the main thread only plans and enters waves.
_PARTS = """
import json, sys, time
from minebank.pipeline.generation import builder, generate
from minebank.pipeline.settings.loading import load_settings
from pathlib import Path
parts, fill, write = {}, builder.BankBuilder.fill, generate.write_bank
def timed_fill(self, *args):
    began = time.thread_time()
    end = fill(self, *args)
    parts.update(entering=time.thread_time() - began, tasks=self.loop.seconds)
    return end
def timed_write(*args):
    began = time.perf_counter()
    write(*args)
    parts.update(writing=time.perf_counter() - began)
builder.BankBuilder.fill, generate.write_bank = timed_fill, timed_write
generate.generate(load_settings(per_start=4000, seed=1, workers=2), Path(sys.argv[1]))
print(json.dumps(parts))
"""


def _two_halves(folder: Path) -> float:
    began = time.perf_counter()
    with ThreadPoolExecutor() as threads:
        outs = folder / "a.parquet", folder / "b.parquet"
        list(threads.map(generate, ["expert --per-start 2000 --workers 1"] * 2, outs))
    return time.perf_counter() - began


def _whole(count: int, folder: Path) -> float:
    return generate(f"{FLAGS} --workers {count}", folder / f"{count}.parquet").seconds


def _turns(folder: Path) -> Iterator[list[float]]:
    """Time the three ways in every order, since a run may gain from the one before it."""
    ways = partial(_whole, 1), partial(_whole, 2), _two_halves
    for order in [*permutations(ways)] * 2:  # with fewer, noise hides a gap of a few percent
        seconds = {way: way(folder) for way in order}
        if (folder / "1.parquet").read_bytes() != (folder / "2.parquet").read_bytes():
            sys.exit("One and two workers wrote different banks.")
        yield [seconds[way] for way in ways]


def workers(folder: Path) -> None:
    bank = folder / "bank.parquet"
    generate(small := "expert --start 0,0 --per-start 1", bank)  # fills the kernel cache
    turns = list(_turns(folder))
    one, two, halves = map(median, zip(*turns, strict=True))
    ways = {"one worker": one, "two workers": two, "two processes, each making half": halves}
    rows = ([name, f"{took:.2f}", f"{one / took:.2f}"] for name, took in ways.items())
    print_table("1,920,000 expert boards, by the clock", ["way", "seconds", "speed-up"], rows)
    ratio = median(workers / processes for _, workers, processes in turns)
    print(f"\nIn the median turn, two workers take {ratio:.3f} times as long as two processes.")

    parts = run(sys.executable, "-c", _PARTS, bank).json
    parts["start-up"] = generate(small, bank).seconds
    rows = ([name, f"{took:.2f}"] for name, took in parts.items())
    print_table("The parts of a run on two workers", ["part", "seconds"], rows)
    serial = parts["start-up"] + parts["writing"]
    many = serial + max((parts["tasks"] + parts["entering"]) / CORES, parts["entering"])
    print(f"\nOn paper, {CORES} cores take {many:.1f} s: {one / many:.1f} times as fast as one.")

    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster:
        own = generate(f"{FLAGS} --scheduler {cluster.scheduler_address}", bank).cpu_seconds
    print(
        f"With a Dask cluster, this machine spends {own:.1f} CPU s. So on paper, a cluster of any "
        f"size is up to {one / own:.1f} times as fast as one core, if this machine lends it one."
    )

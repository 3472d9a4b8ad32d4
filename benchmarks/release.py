"""Time today's code in turns with the release: python benchmarks/release.py [JOB]... [--repeats N]

The release is taken from git's history into a cache folder. Both sides run as whole processes, on
this interpreter and its packages, each with a kernel cache of its own. A first run of each job is
not timed: it warms the caches, and its rows must be equal.
"""

import argparse
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import pyarrow.parquet as pq
from measure import Run, print_table, run
from platformdirs import user_cache_path

RELEASE = "327fcc5"
CHECKOUT = Path(__file__).resolve().parents[1]
CACHE = user_cache_path("minebank-benchmarks") / RELEASE

# An editable install's finder comes after the path, so the folder that is put first here wins.
_MAIN = """
import runpy, sys
sys.path[:0] = filter(None, [sys.argv.pop(1)])
runpy.run_module("minebank", run_name="__main__")
"""


@dataclass(frozen=True)
class Side:
    """One version of the code, and the folder that it writes in."""

    code: Path | None  # None for the installed minebank
    kernels: Path | None  # None for the usual cache
    folder: Path

    def run(self, *words: object, kernels: Path | None = None) -> Run:
        kernels = kernels or self.kernels
        env = {"MINEBANK_CACHE_DIR": str(kernels)} if kernels else {}
        return run(sys.executable, "-P", "-c", _MAIN, self.code or "", *words, "--json", env=env)


@dataclass(frozen=True)
class Job:
    work: Callable[[Side], tuple[Run, object]]  # gives the run, and what both sides must agree on
    target: float
    by_clock: bool = False

    def seconds(self, side: Side) -> float:
        done, _ = self.work(side)
        return done.seconds if self.by_clock else done.cpu_seconds


def generate(flags: str, side: Side) -> tuple[Run, object]:
    out = side.folder / "bank.parquet"
    done = side.run("generate", *flags.split(), "--workers", 1, "--seed", 1, "--out", out)
    return done, pq.read_table(out)


def verify(side: Side) -> tuple[Run, object]:
    bank = side.folder.parent / "verified.parquet"  # the release goes first, and so makes it
    if not bank.exists():
        side.run("generate", "expert", "--per-start", 800, "--seed", 1, "--out", bank)
    done = side.run("verify", bank)
    return done, (done.json["ok"], done.json["checked"])


def nightly(side: Side) -> tuple[Run, object]:
    with tempfile.TemporaryDirectory(dir=side.folder) as folder:
        site, empty = Path(folder, "site"), Path(folder, "kernels")
        flags = "--dir", site, "--date", "2031-03-01", "--seed", 2**100, "--workers", 2
        done = side.run("nightly", "expert", *flags, kernels=empty)
        return done, pq.read_table(site / "current.parquet")


JOBS = {
    "expert": Job(partial(generate, "expert --per-start 1000"), 1.5),
    "easy": Job(partial(generate, "easy --per-start 15000"), 2),
    "evil": Job(partial(generate, "evil --per-start 200"), 1.8),
    "dense": Job(partial(generate, "--mines 170 --start 15,8 --per-start 2000"), 1.5),
    "verify": Job(verify, 3),
    "nightly": Job(nightly, 1.5, by_clock=True),
}


def released_code() -> Path:
    """Return a folder that holds the release's package, laid out as it installs."""
    code = CACHE / "code"
    if code.exists():
        return code
    archive = subprocess.run(["git", "-C", CHECKOUT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        sys.exit(f"Cannot read commit {RELEASE}. In a shallow clone, run git fetch --unshallow.")
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        tree = Path(folder, "tree")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(tree, filter="data")
        for part in ("engine", "pipeline", "configs", "datasets"):
            shutil.move(tree / part, tree / "minebank")
        tree.rename(code)
    return code


def compare(name: str, old: Side, new: Side, repeats: int) -> list[object]:
    job = JOBS[name]
    if job.work(old)[1] != job.work(new)[1]:
        sys.exit(f"{name}: today's result differs from that of {RELEASE}.")
    times: dict[Side, list[float]] = {old: [], new: []}
    for turn in range(repeats):
        for side in (new, old) if turn % 2 else (old, new):  # so that a drift favours neither
            times[side].append(job.seconds(side))
    ratios = [before / now for before, now in zip(times[old], times[new], strict=True)]
    return [
        name,
        "clock" if job.by_clock else "CPU",
        *(f"{median(seconds):.2f}" for seconds in times.values()),
        f"{median(ratios):.2f}",
        f"{min(ratios):.2f} to {max(ratios):.2f}",
        job.target,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"{', '.join(JOBS)}; all by default")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="3 by default")
    asked = parser.parse_args()
    if unknown := set(asked.jobs) - JOBS.keys():
        parser.error(f"unknown job {min(unknown)}; choose from {', '.join(JOBS)}")
    if asked.repeats < 1:
        parser.error("--repeats must be 1 or more")
    with tempfile.TemporaryDirectory() as folder:
        old = Side(released_code(), CACHE / "kernels", Path(folder, "release"))
        new = Side(None, None, Path(folder, "today"))
        for side in (old, new):
            side.folder.mkdir()
        print_table(
            f"Today's code beside {RELEASE}, medians of {asked.repeats}",
            ["Job", "Time by", f"{RELEASE}, s", "Today, s", "Times as fast", "Range", "Target"],
            (compare(name, old, new, asked.repeats) for name in asked.jobs or JOBS),
        )


if __name__ == "__main__":
    main()

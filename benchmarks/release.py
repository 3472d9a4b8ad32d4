"""Time today's code in turns with a release: python benchmarks/release.py [JOB]...

A commit is taken from git's history into a cache folder, and runs on this interpreter and its
packages. Commands are timed as whole processes, and calls alone and warm. A first run of each job
is not timed: it warms the caches. Every run must give the same rows.
"""

import argparse
import io
import json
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

RELEASE = "867dda9"  # 1.1.0
CHECKOUT = Path(__file__).resolve().parents[1]
_ADDED = "opened"  # the one fact that the release did not have

# An editable install's finder comes after the path, so the folder that is put first here wins.
_FIRST = "import sys; sys.path[:0] = filter(None, [sys.argv.pop(1)])\n"
_COMMAND = "import runpy; runpy.run_module('minebank', run_name='__main__')"
_CALLS = """
import json, time, minebank
bank = minebank.open_bank()
def boards(count):
    return {}
list(boards(min(int(sys.argv[1]), 500)))
began = time.process_time()
found = list(boards(int(sys.argv[1])))
print(json.dumps([time.process_time() - began, [(one.id, one.start) for one in found]]))
"""
_DEALS = "(minebank.deal((n % {1}, n * 7 % {2}), '{0}', seed=n).board for n in range(count))"
_PICKS = "(bank.pick((n * 7 % 30, n * 11 % 479 % 16), seed=n) for n in range(count))"
_IN_NODE = """
const [address, options, count] = JSON.parse(process.argv[1]);
const { deal } = await (await import(address)).load(), [width, height] = options.size;
const ids = () => Array.from({ length: count }, (_, seed) =>
  deal([seed % width, (seed * 7) % height], { ...options, seed }).id);
ids();
const began = process.cpuUsage(), found = ids(), { user, system } = process.cpuUsage(began);
console.log(JSON.stringify([(user + system) / 1e6, found]));
"""

Timed = tuple[float, object]  # seconds, and what both sides must agree on


@dataclass(frozen=True)
class Side:
    """One version of the code. By default, today's."""

    python: str = sys.executable
    code: Path | None = None
    kernels: Path | None = None

    def script(self, text: str, *words: object, kernels: Path | None = None) -> Run:
        kernels = kernels or self.kernels
        env = {"MINEBANK_CACHE_DIR": str(kernels)} if kernels else {}
        return run(self.python, "-P", "-c", _FIRST + text, self.code or "", *words, env=env)

    def run(self, *words: object, kernels: Path | None = None) -> Run:
        return self.script(_COMMAND, *words, "--json", kernels=kernels)


@dataclass(frozen=True)
class Turn:
    """One run of a job by one side."""

    side: Side
    folder: Path  # empty
    inputs: Path  # shared; the release goes first, and so writes them
    scale: float

    def scaled(self, count: int) -> int:
        return max(round(count * self.scale), 1)

    def input(self, name: str, *words: object) -> Path:
        if not (self.inputs / name).exists():
            self.side.run(*words, "--seed", 1, "--out", self.inputs / name)
        return self.inputs / name

    def pack(self, format: str, count: int) -> Path:
        flags = "--format", format, "--limit", self.scaled(count)
        return self.input(f"{count}.{format}", "export", "builtin", *flags)


def generate(flags: str, per_start: int, turn: Turn) -> Timed:
    out = turn.folder / "bank.parquet"
    words = *flags.split(), "--per-start", turn.scaled(per_start), "--workers", 1, "--seed", 1
    seconds = turn.side.run("generate", *words, "--out", out).cpu_seconds
    table = pq.read_table(out)
    return seconds, table.select([name for name in table.column_names if name != _ADDED])


def verify(turn: Turn) -> Timed:
    bank = turn.input("bank.parquet", "generate", "expert", "--per-start", turn.scaled(400))
    done = turn.side.run("verify", bank, "--workers", 1)
    return done.cpu_seconds, (done.json["ok"], done.json["checked"])


def import_json(turn: Turn) -> Timed:
    out = turn.folder / "bank.parquet"
    done = turn.side.run("import", turn.pack("json", 20_000), "--out", out)
    return done.cpu_seconds, pq.read_table(out)


def audit(turn: Turn) -> Timed:
    done = turn.side.run("audit", turn.pack("json", 20_000))
    return done.cpu_seconds, [one | {_ADDED: None} for one in done.json]


def export(turn: Turn) -> Timed:
    out = turn.folder / "pack.json"
    flags = "--limit", turn.scaled(38_400), "--seed", 1, "--out", out
    return turn.side.run("export", "builtin", *flags).cpu_seconds, json.loads(out.read_text())


def campaign(turn: Turn) -> Timed:
    done = turn.side.run("campaign", "--seed", 2**50, "--out", turn.folder)
    levels = json.loads((turn.folder / "levels.json").read_text())
    return done.cpu_seconds, [one | {_ADDED: None} for one in levels]


def calls(boards: str, count: int, turn: Turn, *words: object) -> Timed:
    seconds, found = turn.side.script(_CALLS.format(boards), turn.scaled(count), *words).json
    return seconds, found


def node_deals(size: tuple[int, int], mines: int, turn: Turn) -> Timed:
    package = turn.side.script("import minebank; print(minebank.__path__[0])").output.strip()
    address = Path(package, "web", "package", "index.js").as_uri()
    given = json.dumps([address, {"size": size, "mines": mines}, turn.scaled(3000)])
    seconds, found = run("node", "--input-type=module", "-e", _IN_NODE, given).json
    return seconds, found


def read_text(turn: Turn) -> Timed:
    return calls("minebank.read_boards(sys.argv[2])", 1, turn, turn.pack("text", 5000))


def nightly(turn: Turn) -> Timed:
    """Time a first night by the clock, with its compiling."""
    site, empty = turn.folder / "site", turn.folder / "kernels"
    flags = "--date", "2031-03-01", "--per-start", turn.scaled(80), "--seed", 2**100, "--workers", 2
    done = turn.side.run("nightly", "expert", "--dir", site, *flags, kernels=empty)
    return done.seconds, pq.read_table(site / "current.parquet")


JOBS: dict[str, Callable[[Turn], Timed]] = {
    "expert": partial(generate, "expert", 1000),
    "easy": partial(generate, "easy", 15_000),
    "rated": partial(generate, "expert --tier 3", 40),
    "dense": partial(generate, "--mines 170 --start 15,8", 500),
    "verify": verify,
    "import": import_json,
    "audit": audit,
    "text": read_text,
    "export": export,
    "campaign": campaign,
    "deal-easy": partial(calls, _DEALS.format("easy", 8, 8), 3000),
    "deal-expert": partial(calls, _DEALS.format("expert", 30, 16), 3000),
    "pick": partial(calls, _PICKS, 3000),
    "js-upright": partial(node_deals, (16, 30), 99),
    "js-evil": partial(node_deals, (30, 20), 130),
    "nightly": nightly,
}


def _git(*words: str) -> bytes:
    done = subprocess.run(["git", "-C", CHECKOUT, *words], capture_output=True)
    if done.returncode:
        sys.exit(f"Cannot read {words[-1]}. In a shallow clone, run git fetch --unshallow.")
    return done.stdout


def side_of(against: str) -> Side:
    """Return the minebank of a Python, or that of a commit, laid out as it installs."""
    if Path(against).is_file():
        return Side(python=against)
    commit = _git("rev-parse", "--verify", against).decode().strip()
    cache = user_cache_path("minebank-benchmarks") / commit
    if not (cache / "code").exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            tree = Path(folder, "tree")
            with tarfile.open(fileobj=io.BytesIO(_git("archive", commit))) as files:
                files.extractall(tree, filter="data")
            for part in ("engine", "pipeline", "configs", "datasets"):
                (tree / "minebank" / part).unlink(missing_ok=True)  # a link, for editors
                shutil.move(tree / part, tree / "minebank")
            tree.rename(cache / "code")
    return Side(code=cache / "code", kernels=cache / "kernels")


def compare(name: str, old: Side, inputs: Path, scale: float, repeats: int) -> list[object]:
    def work(side: Side) -> Timed:
        with tempfile.TemporaryDirectory() as folder:
            return JOBS[name](Turn(side, Path(folder), inputs, scale))

    def seconds(side: Side) -> float:
        took, rows = work(side)
        if not rows or rows != expected:
            sys.exit(f"{name}: the two sides do not give the same rows.")
        return took

    _, expected = work(old)
    seconds(today := Side())
    before: list[float] = []
    now: list[float] = []
    for turn in range(repeats):  # each side goes first in turn, so that a drift favours neither
        for side, times in [(old, before), (today, now)][:: -1 if turn % 2 else 1]:
            times.append(seconds(side))
    ratios = [was / has for was, has in zip(before, now, strict=True)]
    medians = (f"{median(figures):.3g}" for figures in (before, now, ratios))
    return [name, *medians, f"{min(ratios):.2f} to {max(ratios):.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("jobs", nargs="*", metavar="JOB", help=f"{', '.join(JOBS)}; all by default")
    add("--against", default=RELEASE, metavar="COMMIT|PYTHON", help=f"{RELEASE} by default")
    add("--repeats", type=int, default=3, metavar="N", help="3 by default")
    add("--scale", type=float, default=1, metavar="X", help="of each job but the campaign")
    asked = parser.parse_args()
    if unknown := set(asked.jobs) - JOBS.keys():
        parser.error(f"unknown job {min(unknown)}; choose from {', '.join(JOBS)}")
    if asked.repeats < 1:
        parser.error("--repeats must be 1 or more")
    old = side_of(asked.against)
    with tempfile.TemporaryDirectory() as inputs:
        print_table(
            f"Beside {asked.against}: medians of {asked.repeats}, by CPU (nightly by the clock)",
            ["Job", "Before, s", "Today, s", "Times as fast", "Range"],
            (
                compare(name, old, Path(inputs), asked.scale, asked.repeats)
                for name in asked.jobs or JOBS
            ),
        )


if __name__ == "__main__":
    main()

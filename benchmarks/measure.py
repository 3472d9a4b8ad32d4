"""Running whole processes, and printing what they cost."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MINEBANK = str(Path(sys.executable).with_name("minebank"))
# An installed package has its bytecode, so a checkout may keep its own.
_ENV = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}

# A child's peak memory starts at its parent's, so a small go-between starts each command.
_GO_BETWEEN = """
import os, sys
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(used.ru_utime + used.ru_stime, used.ru_maxrss, file=file)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Run:
    output: str
    cpu_seconds: float
    seconds: float
    peak_mb: float

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def run(*command: object, env: dict[str, str] | None = None) -> Run:
    """Run a command, and measure all of its process, start-up included."""
    with tempfile.NamedTemporaryFile("r") as usage:
        words = [sys.executable, "-S", "-c", _GO_BETWEEN, usage.name, *map(str, command)]
        began = time.perf_counter()
        done = subprocess.run(words, capture_output=True, text=True, env=_ENV | (env or {}))
        seconds = time.perf_counter() - began
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
        cpu_seconds, peak = map(float, usage.read().split())
    peak_bytes = peak if sys.platform == "darwin" else peak * 1024
    return Run(done.stdout, cpu_seconds, seconds, peak_bytes / 1e6)


def generate(flags: str, out: Path, env: dict[str, str] | None = None) -> Run:
    return run(MINEBANK, "generate", *flags.split(), "--seed", 1, "--out", out, "--json", env=env)


def median_run(runs: Iterable[Run]) -> Run:
    ordered = sorted(runs, key=lambda run: run.cpu_seconds)
    return ordered[len(ordered) // 2]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)

"""How a run's cost changes with workers, bank size and CPU, and what one deal takes."""

import platform
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measure import MINEBANK, generate, print_table, run

import minebank

CPUS = {
    "this machine": {},
    "AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+popcnt"},
    "generic": {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
}


def workers(folder: Path) -> None:
    flags = "expert --per-start 4000 --workers"
    one, two = (generate(f"{flags} {count}", folder / f"{count}.parquet") for count in (1, 2))
    if (folder / "1.parquet").read_bytes() != (folder / "2.parquet").read_bytes():
        sys.exit("One and two workers wrote different banks.")
    rows = [
        [1, f"{one.seconds:.1f}", 1],
        [2, f"{two.seconds:.1f}", f"{one.seconds / two.seconds:.2f}"],
    ]
    print_table("Workers, on 1,920,000 expert boards", ["workers", "seconds", "speed-up"], rows)


def _sizes(bank: Path) -> Iterator[list[str]]:
    for times in 1, 10, 100:
        made = generate(f"expert --per-start {80 * times}", bank)
        boards = made.json["boards"]
        yield [
            f"{boards:,}",
            f"{made.seconds:.1f}",
            f"{made.cpu_seconds / boards * 1e6:.1f}",
            f"{made.peak_mb:.0f}",
            f"{bank.stat().st_size / 1e6:.1f}",
            f"{run(MINEBANK, 'pick', bank, '--start', '15,8').seconds:.2f}",
        ]


def sizes(folder: Path) -> None:
    header = ["boards", "seconds", "CPU µs a board", "peak MB", "file MB", "cold pick, s"]
    print_table("Bank size, on every core", header, _sizes(folder / "bank.parquet"))


def _cpus(folder: Path) -> Iterator[list[str]]:
    bank, banks = folder / "bank.parquet", set()
    for name, env in CPUS.items():
        if name == "AVX2" and platform.machine() != "x86_64":
            continue
        env = env | {"MINEBANK_CACHE_DIR": str(folder / f"cache of {name}")}
        cold, warm = (generate("expert --per-start 1 --workers 1", bank, env) for _ in range(2))
        made = generate("expert --per-start 400 --workers 1", bank, env)
        banks.add(bank.read_bytes())
        if len(banks) > 1:
            sys.exit(f"The code for {name} wrote a different bank.")
        rate = made.json["boards"] / made.cpu_seconds
        yield [name, f"{rate:,.0f}", f"{cold.seconds - warm.seconds:.1f}", "yes"]


def cpus(folder: Path) -> None:
    header = ["code built for", "boards per CPU s", "cold compile, s", "same file"]
    print_table("CPUs, on 192,000 expert boards", header, _cpus(folder))


def _deals() -> Iterator[list[str]]:
    clicks = np.random.default_rng(1)
    for size, mines, count in ((8, 8), 10, 1000), ((30, 16), 99, 1000), ((30, 16), 170, 200):
        times = []
        for _ in range(count + 1):
            x, y = clicks.integers(size).tolist()
            began = time.perf_counter()
            minebank.deal((x, y), size=size, mines=mines, bank=None)
            times.append(1000 * (time.perf_counter() - began))
        board = f"{size[0]}x{size[1]}, {mines}"
        yield [board, *(f"{took:.1f}" for took in np.percentile(times[1:], [50, 99]))]


def dealing(_: Path) -> None:
    print_table("Dealing one board", ["board", "median, ms", "99th percentile, ms"], _deals())

"""How a run's cost changes with bank size and CPU."""

import platform
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import MINEBANK, generate, print_table, run

CPUS = {
    "this machine": {},
    "AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+popcnt"},
    "generic": {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
}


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

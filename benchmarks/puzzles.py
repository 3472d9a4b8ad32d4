"""What puzzles cost, beside expert banks: python benchmarks/puzzles.py [--repeats N]

Each figure is the CPU time of a whole command with warm kernels, its files included.
"""

import argparse
import tempfile
from pathlib import Path

from measure import MINEBANK, Run, generate, median_run, print_table, run

_COUNT, _TARGET_TIER, _TARGET_BANKS = 100, 3, 5


def booklet(tier: int, out: Path) -> Run:
    flags = ["--count", _COUNT, "--tier", tier, "--seed", 1, "--out", out]
    made = run(MINEBANK, "puzzles", *flags, "--json")
    audits = run(MINEBANK, "audit", out, "--json").json
    found = [(one["solutions"], one["tier"], one["misstated"]) for one in audits]
    assert found == [("one", tier, [])] * _COUNT, "a puzzle is not what it says"
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, metavar="N")
    repeats = range(parser.parse_args().repeats)
    with tempfile.TemporaryDirectory() as name:
        bank_path, out = Path(name) / "expert.parquet", Path(name) / "puzzles"
        generate("expert", bank_path), booklet(1, out)  # these warm the caches
        bank = median_run(generate("expert", bank_path) for _ in repeats).cpu_seconds
        rows = []
        for tier in range(1, 6):
            made = median_run(booklet(tier, out) for _ in repeats)
            numbers = sum(len(one["clues"]) for one in made.json["puzzles"]) / _COUNT
            target = f"under {_TARGET_BANKS}" if tier == _TARGET_TIER else ""
            seconds = made.cpu_seconds
            rows.append([tier, f"{numbers:.1f}", f"{seconds:.2f}", f"{seconds / bank:.2f}", target])
    print_table(
        f"{_COUNT} puzzles of 7x7, beside an expert bank of {bank:.2f} CPU s",
        ["Tier", "Numbers given", "CPU s", "Expert banks", "Target"],
        rows,
    )


if __name__ == "__main__":
    main()

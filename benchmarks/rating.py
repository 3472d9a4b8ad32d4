"""What rating and auditing cost: python benchmarks/rating.py [--boards N]

Each figure is CPU time for one expert board, on one core. A command is run on many boards and on
one, and the difference is taken, so that starting up is left out.
"""

import argparse
import tempfile
import time
from pathlib import Path

from measure import MINEBANK, print_table, run

import minebank
from minebank.pipeline.bank.file import BankFile, builtin_path
from minebank.pipeline.bank.rows import ratings_of


def audit_cost(count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        many, one = Path(folder, "many.parquet"), Path(folder, "one.parquet")
        minebank.export("builtin", out=many, limit=count, seed=1)
        minebank.export("builtin", out=one, limit=1, seed=1)
        _, least, whole = (run(MINEBANK, "audit", bank, "--json") for bank in (one, one, many))
    return 1e6 * (whole.cpu_seconds - least.cpu_seconds) / (len(whole.json) - 1)


def rating_cost() -> float:
    with BankFile(builtin_path()) as bank:
        rows = bank.read(0, len(bank))
    ratings_of(rows[:1])
    began = time.process_time()
    tiers = ratings_of(rows)["tier"]
    seconds = time.process_time() - began
    assert tiers.all(), "a board of the built-in bank was not solved"
    return 1e6 * seconds / len(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=10_000, metavar="N", help="to audit")
    count = parser.parse_args().boards
    rows = [["rating", f"{rating_cost():.1f}"], ["`audit --json`", f"{audit_cost(count):.1f}"]]
    print_table("Rating and auditing expert boards", ["job", "CPU µs a board"], rows)


if __name__ == "__main__":
    main()

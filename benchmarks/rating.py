"""What rating and auditing cost, beside the release: python benchmarks/rating.py [--boards N]

Each figure is CPU time for one expert board, on one core. A command is run on many boards and on
one, and the difference is taken, so that starting up is left out. Whole runs are shown as well.
"""

import argparse
import tempfile
import time
from pathlib import Path

from measure import Run, print_table
from release import CACHE, RELEASE, Side, released_code

import minebank
from minebank.pipeline.bank.file import BankFile, builtin_path
from minebank.pipeline.bank.rows import ratings_of


def each(side: Side, command: str, many: Path, one: Path, *flags: object) -> tuple[float, Run]:
    """Return the microseconds that each further board costs, and the run on many."""
    side.run(command, one, *flags)  # this warms the caches
    least, whole = (side.run(command, bank, *flags) for bank in (one, many))
    with BankFile(many) as bank:
        return 1e6 * (whole.cpu_seconds - least.cpu_seconds) / (len(bank) - 1), whole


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
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        old, new = Side(released_code(), CACHE / "kernels", folder), Side(None, None, folder)
        many, one = folder / "many.parquet", folder / "one.parquet"
        minebank.export("builtin", out=many, limit=count, seed=1)
        minebank.export("builtin", out=one, limit=1, seed=1)
        verifying, _ = each(old, "verify", builtin_path(), one, "--workers", 1)
        rating = rating_cost()
        (before, old_run), (now, new_run) = (each(side, "audit", many, one) for side in (old, new))
    for was, has in zip(old_run.json, new_run.json, strict=True):
        assert was.items() <= has.items(), f"{was['origin']} is graded otherwise than by {RELEASE}"
    rows = [
        ("rating, beside the release's `verify`, µs a board", verifying, rating, 0.5),
        ("`audit --json`, µs a board", before, now, 8),
        (f"`audit --json`, {count:,} boards, s", old_run.cpu_seconds, new_run.cpu_seconds, ""),
    ]
    print_table(
        f"Rating and auditing expert boards, beside {RELEASE}",
        ["Job", RELEASE, "Today", "Times as fast", "Target"],
        ([job, f"{a:.1f}", f"{b:.1f}", f"{a / b:.2f}", target] for job, a, b, target in rows),
    )


if __name__ == "__main__":
    main()

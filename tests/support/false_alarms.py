"""How often sound banks fail the fairness checks: python tests/support/false_alarms.py [BANKS]"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from minebank.engine.packing import mirror_keys
from minebank.pipeline.bank.file import BankFile, write_bank
from minebank.pipeline.generation.generate import generate, generate_rows
from minebank.pipeline.report.checks import Check
from minebank.pipeline.report.fairness import fairness_checks
from minebank.pipeline.report.tally import Tally
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.parse import Span

CORNERS = ["0,0", "7,0", "0,7", "7,7"]
KINDS = {
    "small": {"per_start": 1},
    "one start": {"per_start": 200, "start": ["1,0"]},
    "few layouts": {"size": "5x5", "mines": 5, "per_start": 12},
    "used before": {"size": "5x5", "mines": 5, "per_start": 6},
    "filtered": {"per_start": 50, "start": CORNERS, "bbbv": "20-30", "needs": "pair"},
    "walk": {"per_start": 15, "start": CORNERS, "mines": 16, "method": "walk"},
    "unequal": {"per_start": 12},
}


def rewrite(path, metadata, by_start):
    """Write a bank that keeps every promise, with these rows for each of the metadata's starts."""
    counts = [len(rows) for rows in by_start]
    starts = tuple(
        replace(start, count=count, candidates=start.candidates - start.count + count)
        for start, count in zip(metadata.starts, counts, strict=True)
    )
    settings = replace(metadata.settings, per_start=Span(min(counts), max(counts)))
    write_bank(path, replace(metadata, starts=starts, settings=settings), by_start)
    return path


def rows_by_start(path):
    with BankFile(path) as bank:
        spans = (bank.metadata.span_of(start.square) for start in bank.metadata.starts)
        return bank.metadata, [bank.read(*span) for span in spans]


def sound_bank(path, kind, seed):
    settings = load_settings("easy", **KINDS[kind], seed=seed, workers=1)
    avoid = None
    if kind == "used before":
        earlier = generate_rows(replace(settings, seed=seed + 10**6))
        avoid = mirror_keys(earlier["mines"], settings.grid)
    generate(settings, path, avoid=avoid)
    if kind == "unequal":  # as if time had run out for the starts on the left
        metadata, by_start = rows_by_start(path)
        rewrite(path, metadata, [rows[: 1 + rows["start_x"][0] ** 2 // 4] for rows in by_start])
    return path


def fairness(path):
    """Return the fairness checks that apply to a bank."""
    with BankFile(path) as bank:
        checks, _ = fairness_checks(Tally(bank), workers=1)
    return [check for check in checks if isinstance(check, Check)]


def main(banks):
    print("kind          banks  checks  failed  nearest to a limit")
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            path = Path(folder) / "bank.parquet"
            checks = [c for seed in range(banks) for c in fairness(sound_bank(path, kind, seed))]
            shares = np.array([check.figure / check.threshold for check in checks])
            figures = f"{banks:7}{len(checks):8}{np.sum(shares > 1):8}{shares.max():20.0%}"
            print(f"{kind:12}{figures}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)

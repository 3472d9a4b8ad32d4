"""How often feedback finds planted levels among simulated players, and its time on a million rows.

python benchmarks/feedback.py [RUNS]

The levels are the first 120 of the default campaign. The method was tuned on seeds below 2,000.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from measure import MINEBANK, print_table, run

import minebank

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from players import CROWDS, idlers, racers, season, write_results

LEVELS, PLANTED, FIRST_SEED, ROWS = 120, 5, 10_000, 10**6


def accuracy(
    folder: Path, levels: list[Any], crowd: Any, attempts: int, scatter: int, runs: int
) -> list[str]:
    def judged(seed: int, planted: int) -> tuple[minebank.Feedback, set[int]]:
        rows, _, truth = season(crowd, levels, seed, planted, attempts, scatter)
        results = write_results(folder / "results.csv", rows)
        return minebank.feedback(results, bank=folder / "levels.json"), truth

    hits, alarms, points, quiet = [], [], [], 0
    for seed in range(FIRST_SEED, FIRST_SEED + runs):
        found, truth = judged(seed, PLANTED)
        caught = [one for one in found.named if one.verdict == "harder" and one.level in truth]
        hits.append(len(caught))
        alarms.append(len(found.named) - len(caught))
        points += [one.excess for one in caught]
        quiet += not judged(seed + runs, 0)[0].named
    good = sum(hit >= PLANTED - 1 and alarm <= 2 for hit, alarm in zip(hits, alarms, strict=True))
    means = (f"{mean(each):.1f}" for each in (hits, alarms, points))
    return [crowd.__name__, str(attempts), str(scatter), str(good), *means, str(quiet)]


def timings(folder: Path, levels: list[Any]) -> Iterator[list[str]]:
    def timed(name: str, results: Path, bank: object) -> list[str]:
        done = run(MINEBANK, "feedback", results, "--bank", bank, "--out", folder / "out")
        return [name, f"{done.seconds:.0f}", f"{done.cpu_seconds:.0f}", f"{done.peak_mb:,.0f}"]

    rows, *_ = season(racers, levels, FIRST_SEED, PLANTED, ROWS // LEVELS + 1)
    results = write_results(folder / "results.csv", rows[:ROWS])
    yield timed(f"{LEVELS} levels", results, folder / "levels.json")

    # The same attempts, dealt at random over a bank, with hints.
    with minebank.open_bank() as bank:
        ids = bank.to_arrow()["id"].to_pylist()
    rng = np.random.default_rng(FIRST_SEED)
    drawn = zip(rng.integers(len(ids), size=ROWS), rng.poisson(0.3, ROWS), rows, strict=False)
    write_results(results, [(ids[at], *row[1:4], hints) for at, hints, row in drawn], "id")
    yield timed(f"the built-in bank's {len(ids):,} boards", results, "builtin")


def main(runs: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        minebank.campaign(seed=2, out=folder / "campaign")
        levels = json.loads((folder / "campaign" / "levels.json").read_text())[:LEVELS]
        (folder / "levels.json").write_text(json.dumps(levels))
        cases = [(crowd, 100, 2) for crowd in CROWDS]
        cases += [(idlers, 500, 2), (racers, 100, 3), (racers, 100, 4)]
        print_table(
            f"Feedback on {runs} seasons with {PLANTED} planted levels, and {runs} with none",
            ["Players", "Attempts", "Scatter", "Pass", "Found", "False", "Points", "Quiet"],
            (accuracy(folder, levels, *case, runs) for case in cases),
        )
        header = ["Boards", "Seconds", "CPU s", "Peak MB"]
        print_table(f"Feedback on {ROWS:,} rows", header, timings(folder, levels))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)

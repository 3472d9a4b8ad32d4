"""How long the proofs of hints are, on the stalls of tier 5 boards, and what they cost."""

import time
from collections import defaultdict

import numpy as np

import minebank
from minebank.engine.player.deductions import solution_rounds
from minebank.engine.player.proofs import compile_prover, proof_of

LEVELS = {(9, 9): 16, (16, 16): 55, (30, 16): 99}
BOARDS = 400  # for each level and lesson


def main() -> None:
    compile_prover()
    rows = defaultdict(list)
    for size, mines in LEVELS.items():
        for seed in range(2 * BOARDS):
            lesson = ("chain", "count")[seed % 2]
            dealt = minebank.deal((4, 4), size=size, mines=mines, teaches=lesson, seed=seed)
            for *_, found in solution_rounds(dealt.board):
                easiest = min(found, key=lambda each: len(each.clues))
                if easiest.technique.name in ("SEARCH", "COUNT") and easiest.clues:
                    began = time.thread_time()
                    steps = proof_of(easiest)
                    took = 1000 * (time.thread_time() - began)
                    rows[easiest.pattern].append((len(steps), any(s.depth for s in steps), took))
    print("pattern  stalls  no proof  with cases  steps: median   99%  most  most CPU ms")
    for pattern, each in sorted(rows.items()):
        steps, cases, took = np.array(each).T
        median, nearly, most = np.percentile(steps, [50, 99, 100])
        counts = f"{len(each):6} {(steps == 0).sum():9} {cases.sum():11.0f}"
        print(f"{pattern:8} {counts} {median:14.0f} {nearly:5.0f} {most:5.0f} {took.max():12.1f}")


if __name__ == "__main__":
    main()

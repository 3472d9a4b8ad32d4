"""Trying a setting's candidates. How many is counted, never timed, so a seed fixes the figures."""

import math
import time
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from minebank.engine.packing import mirror_keys
from minebank.engine.sampling.recipe import Recipe
from minebank.pipeline.bank.rows import Rows, join
from minebank.pipeline.generation.plan import Plan, spread_starts
from minebank.pipeline.generation.tasks import into_tasks, run_task
from minebank.pipeline.generation.workers import Workers

_CONFIDENCE = 0.95
_FIRST_SHARE = 16  # the first wave is this much smaller than a task
_MOST_STARTS = 1024


@dataclass(frozen=True)
class Trial:
    rows: Rows  # the candidates that passed, with any repeats
    candidates: int
    seconds: float  # by the wall clock, had all the workers been busy

    def interval(self) -> tuple[float, float]:
        """Return Wilson's 95% interval for the acceptance."""
        z, tried, hits = (
            NormalDist().inv_cdf((1 + _CONFIDENCE) / 2),
            self.candidates,
            len(self.rows),
        )
        middle, reach = hits + z * z / 2, z * math.sqrt(hits * (tried - hits) / tried + z * z / 4)
        low, high = ((middle + side * reach) / (tried + z * z) for side in (-1, 1))
        return low if hits else 0.0, high if hits < tried else 1.0

    def distinct_layouts(self, width: int, height: int) -> float:
        """Estimate how many layouts there are, mirrored or not, from how often two boards match."""
        _, counts = np.unique(mirror_keys(self.rows["mines"], width, height), return_counts=True)
        matches = int((counts * (counts - 1)).sum())
        return len(self.rows) * (len(self.rows) - 1) / matches if matches else math.inf


def run_trial(plan: Plan, pool: Workers, boards: int, most: int) -> Trial:
    """Try candidates evenly over the starts, until `boards` pass or `most` are tried."""
    starts = spread_starts(plan.settings, _MOST_STARTS)
    parts: list[Rows] = []
    tried = hits = 0
    seconds, wave = 0.0, max(plan.task_candidates // _FIRST_SHARE, 4)
    while hits < boards and tried < most:
        # Candidate n is index n // len(starts) of start n % len(starts).
        firsts, ends = (
            (n - np.arange(len(starts)) + len(starts) - 1) // len(starts)
            for n in (tried, min(tried + wave, most))
        )
        tried = int(ends.sum())
        runs = zip(starts, firsts.tolist(), ends.tolist(), strict=True)
        chunks = [(i, *xy, first, end, end - first) for i, (xy, first, end) in enumerate(runs)]
        size = min(plan.task_candidates, -(-int((ends - firsts).sum()) // (2 * pool.count)))
        calls = [(plan.recipe, task) for task in into_tasks(chunks, size)]
        for result, spent in pool.map(_timed, calls):
            parts.append(result)
            seconds += spent / pool.count
        hits = sum(map(len, parts))
        wave = min(math.ceil(1.1 * (boards - hits) * tried / max(hits, 1)), 8 * tried)
    return Trial(join(parts), tried, seconds)


def _timed(recipe: Recipe, chunks: NDArray[np.void]) -> tuple[Rows, float]:
    began = time.perf_counter()
    return run_task(recipe, chunks).passed, time.perf_counter() - began

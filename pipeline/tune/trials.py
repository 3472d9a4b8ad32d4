"""Trying a setting's candidates. How many is counted, never timed, so a seed fixes the figures."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys
from minebank.pipeline.bank.rows import Rows, join, row_type_on
from minebank.pipeline.generation.loop import Loop
from minebank.pipeline.generation.plan import Plan, spread_starts
from minebank.pipeline.generation.repeats import Repeats
from minebank.pipeline.generation.workers import Workers

_CONFIDENCE = 0.95
_FIRST_SHARE = 16  # the first step is this much smaller than a unit of work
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

    def distinct_layouts(self, grid: Grid) -> float:
        """Estimate how many layouts there are, mirrored or not, from how often two boards match."""
        _, counts = np.unique(mirror_keys(self.rows["mines"], grid), return_counts=True)
        matches = int((counts * (counts - 1)).sum())
        return len(self.rows) * (len(self.rows) - 1) / matches if matches else math.inf


def run_trial(plan: Plan, pool: Workers, boards: int, most: int) -> Trial:
    """Try candidates evenly over the starts, until `boards` pass or `most` are tried."""
    starts = spread_starts(plan.settings, _MOST_STARTS)
    parts = [np.empty(0, row_type_on(plan.settings.grid, plan.settings.rated))]
    loop = Loop(plan.recipe, starts, 0, lambda rows, _: parts.extend(rows))
    tried, step = 0, max(plan.work_unit // _FIRST_SHARE, 4)
    # Each step is run to its end, so that a seed gives the figures that it always has.
    while loop.boards < boards and tried < most:
        tried = min(tried + step, most)
        # Candidate n is index n // len(starts) of start n % len(starts).
        loop.limits[:] = (tried - np.arange(len(starts)) + len(starts) - 1) // len(starts)
        loop.run(pool, loop.limits, Repeats.KEEP)
        step = min(math.ceil(1.1 * (boards - loop.boards) * tried / max(loop.boards, 1)), 8 * tried)
    return Trial(join(parts), tried, loop.seconds / pool.count)

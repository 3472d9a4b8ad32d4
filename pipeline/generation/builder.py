"""Building a bank with the loop: its rows wait on disk, and hopeless settings end early."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.generation.loop import End, Exclusions, Loop
from minebank.pipeline.generation.plan import Plan
from minebank.pipeline.generation.repeats import Repeats
from minebank.pipeline.generation.row_buffer import RowBuffer
from minebank.pipeline.generation.tasks import record_for
from minebank.pipeline.pool import Workers


class BankBuilder:
    """The boards kept so far for a plan."""

    def __init__(
        self,
        plan: Plan,
        exclusions: Exclusions,
        folder: Path | None,
        cutoffs: list[int | None] | None = None,
    ) -> None:
        self.plan, self.budget = plan, plan.budget
        starts = plan.settings.start_squares
        limits = [self.budget.per_start if n is None else n for n in cutoffs or [None]]
        self.row_buffer = RowBuffer(record_for(plan.recipe), folder)
        self.loop = Loop(plan.recipe, starts, limits, self.row_buffer.add, exclusions)
        self.loop.milestone = max(-(-self.budget.give_up_after // len(starts)) // 2, 1)
        self._has_cutoffs = cutoffs is not None

    @property
    def short(self) -> NDArray[np.bool_]:
        """Which starts have less than their minimum."""
        short: NDArray[np.bool_] = self.loop.counters["count"] < self.plan.settings.per_start.low
        return short

    def fill(
        self,
        workers: Workers,
        quota: int,
        deadline: float = np.inf,
        on_progress: Callable[[int], None] | None = None,
        on_wave: Callable[[], None] = lambda: None,
        repeats: Repeats = Repeats.REJECT,
    ) -> End:
        """Draw until every start has `quota` boards, or something else ends the run."""
        return self.loop.run(
            workers,
            quota,
            repeats,
            is_hopeless=self._is_hopeless,
            stop=lambda: time.monotonic() >= deadline,
            on_progress=on_progress,
            on_wave=on_wave,
        )

    def _is_hopeless(self, active: NDArray[np.bool_]) -> bool:
        """Decide by the candidates since the last milestone, for the neediest starts."""
        low, short = self.plan.settings.per_start.low, active & self.short
        counters = self.loop.counters[short if short.any() else active]
        tried = len(counters) * (self.loop.milestone // 2)
        if self._has_cutoffs or tried < self.budget.give_up_after // 2 - len(counters):
            return False
        now, before = self.loop.counters["count"], self.loop.counters["count_at_milestone"]
        if short.any():
            # Starts that have just reached their minimum count too. The rest are the unlucky ones.
            kept = int((np.minimum(now, low) - np.minimum(before, low)).sum())
        else:
            kept = int((now - before)[active].sum())
        best_rate = (kept + 3 * kept**0.5 + 7) / max(tried, 1)  # wrong once in 1,000
        missing = int((low - counters["count"]).sum())
        left = len(counters) * (self.budget.per_start - self.loop.milestone)
        return not kept or best_rate * left < missing

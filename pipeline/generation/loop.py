"""The one loop that draws candidates: for banks, pilots, deals, tuning and reports.

It takes the results of each wave of tasks in the order (index, start). So what is kept does not
depend on how the work was cut up. Workers go on with the next wave while one is entered.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minebank.engine.grids.squares import Square
from minebank.engine.packing import MirrorKeys
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED, Rejection
from minebank.pipeline.bank.rows import Rows, join, ratings_of, select
from minebank.pipeline.generation.repeats import Deduplicator, Repeats
from minebank.pipeline.generation.tasks import TaskOutput, record_for
from minebank.pipeline.generation.waves import Waves
from minebank.pipeline.pool import THIS_THREAD, Workers

SKIP = np.dtype([("start", "i8"), ("index", "i8"), ("key", "u8")])

# Takes the rows that a wave kept, in parts and sorted by start, and how many each start has.
Keep: TypeAlias = Callable[[Iterator[Rows], NDArray[np.int64]], None]

_NO_LIMIT = sys.maxsize


class End(Enum):
    """Why drawing stopped."""

    FULL = auto()
    BUDGET = auto()
    STOPPED = auto()
    REPEAT = auto()
    HOPELESS = auto()


@dataclass(frozen=True)
class Exclusions:
    """Candidates not to keep: by their layouts, or by (start number, index) when remaking."""

    keys: MirrorKeys = field(default_factory=lambda: np.empty(0, np.uint64))  # sorted
    candidates: tuple[tuple[int, int], ...] = ()

    def mark(self, results: NDArray[np.void], keys: MirrorKeys, starts: int) -> None:
        excluded = np.zeros(len(keys), np.bool_)
        if len(self.keys):
            excluded |= self.keys.take(self.keys.searchsorted(keys), mode="clip") == keys
        if self.candidates:
            places = [index * starts + start for start, index in self.candidates]
            excluded |= np.isin(results["index"] * starts + results["start"], places)
        results["verdict"][excluded & (results["verdict"] == PASSED)] = Rejection.EXCLUDED


class Loop:
    """Where each start stands in its candidates, of which it may try as many as its limit."""

    def __init__(
        self,
        recipe: Recipe,
        starts: Sequence[Square],
        limits: ArrayLike,
        keep: Keep,
        exclusions: Exclusions | None = None,
    ) -> None:
        self.recipe, self.starts = recipe, starts
        self.limits = np.full(len(starts), limits, np.int64)
        self.deduplicator = Deduplicator(len(starts))
        self.counters = self.deduplicator.counters
        self.skipped = np.empty(0, SKIP)
        self.milestone = _NO_LIMIT  # the index at which to ask next whether a run is hopeless
        self.seconds = 0.0  # that all the tasks took
        self._keep, self._exclusions = keep, exclusions

    @property
    def boards(self) -> int:
        return int(self.counters["count"].sum())

    @property
    def repeats(self) -> NDArray[np.int64]:
        """How many layouts each start has found that were taken already, or excluded."""
        counts = self.counters["rejected"] + self.counters["since"]
        repeats: NDArray[np.int64] = counts[:, Rejection.REPEAT] + counts[:, Rejection.EXCLUDED]
        return repeats

    def active(self, quotas: ArrayLike) -> NDArray[np.bool_]:
        """Return which starts lack boards and have candidates left."""
        active: NDArray[np.bool_] = np.less(self.counters["count"], quotas)
        active &= self.counters["scanned"] < self.limits
        return active

    def milestone_after(self, index: int) -> int:
        """Return the first milestone to come that lies past an index. Each is twice the last."""
        return self.milestone << (index // self.milestone).bit_length()

    def rejections(self, starts: NDArray[np.bool_] | slice = slice(None)) -> dict[Rejection, int]:
        """Count all the candidates that some starts have rejected, by reason."""
        counters = self.counters[starts]
        totals = (counters["rejected"] + counters["since"]).sum(axis=0)
        return dict(zip(Rejection, totals.tolist(), strict=True))

    def run(
        self,
        workers: Workers,
        quotas: ArrayLike,
        repeats: Repeats,
        *,
        total: int = _NO_LIMIT,
        is_hopeless: Callable[[NDArray[np.bool_]], bool] = lambda _: False,
        stop: Callable[[], bool] = lambda: False,
        on_progress: Callable[[int], None] | None = None,
        on_wave: Callable[[], None] = lambda: None,
    ) -> End:
        """Draw until each start has its quota, or all together have `total`.

        `is_hopeless` is given the active starts once all have come to a milestone. `stop` is asked
        before each task. Another call carries on.
        """
        wanted = np.full(len(self.starts), quotas, np.int64)
        goal = min(int(wanted.sum()), total)
        if repeats != Repeats.KEEP:
            self.deduplicator.expect(goal - self.boards)
        waves = iter(Waves(self, workers, wanted, total, stop))
        while self.boards < total and (self.counters["count"] < wanted).any():
            active = self.active(wanted)
            if not active.any():
                return End.BUDGET
            if self.counters["scanned"][active].min() >= self.milestone:
                if is_hopeless(active):
                    return End.HOPELESS
                self.counters["count_at_milestone"] = self.counters["count"]
                self.milestone = self.milestone_after(self.milestone)
                continue
            outputs = self._gather(next(waves), goal, on_progress)
            if not outputs:
                return End.STOPPED
            halted = self._enter(outputs, wanted, total - self.boards, repeats)
            on_wave()
            if halted:
                return End.REPEAT
        return End.FULL

    def _gather(
        self, coming: Iterator[TaskOutput], goal: int, on_progress: Callable[[int], None] | None
    ) -> list[TaskOutput]:
        outputs, boards, passed = [], self.boards, 0
        new_share = (boards + 1) / (boards + int(self.repeats.sum()) + 1)
        for output in coming:
            outputs.append(output)
            if on_progress:
                passed += int(np.count_nonzero(output.results["verdict"] == PASSED))
                on_progress(min(int(boards + new_share * passed), goal))
        return outputs

    def _enter(
        self, outputs: list[TaskOutput], quotas: NDArray[np.int64], room: int, repeats: Repeats
    ) -> bool:
        self.seconds += sum(each.seconds for each in outputs)
        results = join([each.results for each in outputs])
        keys = join([each.keys for each in outputs])
        if self._exclusions:
            self._exclusions.mark(results, keys, len(self.starts))
        before = self.counters["count"].copy()
        outcomes, halted = self.deduplicator.enter(results, keys, quotas, room, repeats)
        if (kept := outcomes == PASSED).any():
            counts = self.counters["count"] - before
            # Task by task, so that what is copied stays in the CPU's cache.
            rows = [each.rows for each in outputs]
            self._keep(map(select, rows, np.split(kept, list(accumulate(map(len, rows))))), counts)
        if self._exclusions and (excluded := outcomes == Rejection.EXCLUDED).any():
            skipped = np.empty(np.count_nonzero(excluded), SKIP)
            skipped[["start", "index"]] = results[["start", "index"]][excluded]
            skipped["key"] = keys[excluded]
            self.skipped = np.concatenate([self.skipped, skipped])
        return halted


def draw(
    recipe: Recipe,
    starts: Sequence[Square],
    quotas: ArrayLike,
    limits: ArrayLike,
    workers: Workers = THIS_THREAD,
    *,
    total: int = _NO_LIMIT,
    stop: Callable[[], bool] = lambda: False,
) -> tuple[Rows, Loop]:
    """Return independent boards, by start and with any repeats, and the loop that drew them."""
    waves: list[tuple[Rows, NDArray[np.int64]]] = []

    def keep(parts: Iterator[Rows], counts: NDArray[np.int64]) -> None:
        waves.append((join(list(parts)), counts))

    loop = Loop(recipe, starts, limits, keep)
    loop.run(workers, quotas, Repeats.KEEP, total=total, stop=stop)
    if len(waves) < 2:
        return waves[0][0] if waves else np.empty(0, record_for(recipe)), loop
    owners = np.concatenate([np.repeat(np.arange(len(starts)), counts) for _, counts in waves])
    return join([rows for rows, _ in waves])[np.argsort(owners, kind="stable")], loop


def load_kernels(recipe: Recipe, start: Square) -> None:
    """Load or compile a recipe's kernels, so that this is no part of what is timed."""
    draw(recipe, [start], quotas=1, limits=1)
    if recipe.rated and not recipe.difficulty:  # that candidate was rated only if it passed
        blank = np.zeros(1, record_for(recipe))
        blank["width"], blank["height"] = recipe.grid.size
        blank["start_x"], blank["start_y"] = start
        ratings_of(blank)

"""Gathering a bank's boards, in waves of tasks.

A wave tries the same run of indexes for every start that needs boards. Then come its
results in the order (index, start), so the rows do not depend on how the work was cut up.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.packing import MirrorKeys
from minebank.engine.sampling.verdict import PASSED, Rejection
from minebank.pipeline.bank.rows import join, row_type, select
from minebank.pipeline.generation.plan import Plan
from minebank.pipeline.generation.repeats import Deduplicator
from minebank.pipeline.generation.row_buffer import RowBuffer
from minebank.pipeline.generation.tasks import TaskOutput, into_tasks, make_task, run_task
from minebank.pipeline.generation.workers import Workers

SKIP = np.dtype([("start", "i8"), ("index", "i8"), ("key", "u8")])

_TASK_BYTES = 300_000  # of rows, which bounds a wave's memory where most candidates pass
_WAVE_TASKS = 32
_TASKS_PER_WORKER = 4


class End(Enum):
    """Why a builder stopped."""

    FULL = auto()
    BUDGET = auto()
    HOPELESS = auto()
    TIME = auto()
    REPEAT = auto()


@dataclass(frozen=True)
class Exclusions:
    """Candidates not to keep: by their layouts, or by (start number, index) when remaking."""

    keys: MirrorKeys = field(default_factory=lambda: np.empty(0, np.uint64))  # sorted
    candidates: tuple[tuple[int, int], ...] = ()

    def mark(self, tried: TaskOutput, starts: int) -> None:
        results, excluded = tried.results, np.zeros(len(tried.keys), np.bool_)
        if len(self.keys):
            excluded |= (
                self.keys.take(self.keys.searchsorted(tried.keys), mode="clip") == tried.keys
            )
        if self.candidates:
            places = [index * starts + start for start, index in self.candidates]
            excluded |= np.isin(results["index"] * starts + results["start"], places)
        results["verdict"][excluded & (results["verdict"] == PASSED)] = Rejection.EXCLUDED


class BankBuilder:
    """The boards kept so far for a plan, and the way to more."""

    def __init__(
        self,
        plan: Plan,
        exclusions: Exclusions,
        folder: Path | None,
        cutoffs: list[int | None] | None = None,
    ) -> None:
        self.plan, self.exclusions = plan, exclusions
        self.starts = plan.settings.start_squares
        self.deduplicator = Deduplicator(len(self.starts))
        self.counters = self.deduplicator.counters
        self.row_buffer = RowBuffer(row_type(*plan.settings.size), folder)
        self.skipped = np.empty(0, SKIP)
        self.milestone = max(-(-plan.patience // len(self.starts)) // 2, 1)
        self._remaking = cutoffs is not None
        limits = cutoffs or [None] * len(self.starts)
        self._limits = np.array([plan.budget if limit is None else limit for limit in limits])

    @property
    def boards(self) -> int:
        return int(self.counters["count"].sum())

    @property
    def short(self) -> NDArray[np.bool_]:
        """Which starts have less than their minimum."""
        short: NDArray[np.bool_] = self.counters["count"] < self.plan.settings.per_start.low
        return short

    def warm_up(self) -> None:
        """Compile the kernels, which is no part of a time limit. This leaves no trace."""
        tried = run_task(self.plan.recipe, make_task([(0, *self.starts[0], 0, 1, 1)]))
        Deduplicator(1).enter(tried.results, tried.keys, quota=1, halt_at_repeat=False)

    def gather(
        self,
        workers: Workers,
        quota: int,
        deadline: float = np.inf,
        on_progress: Callable[[int], None] = lambda boards: None,
        on_wave: Callable[[], None] = lambda: None,
        halt_at_repeat: bool = False,
    ) -> End:
        """Gather until every start has `quota` boards, or something else ends the builder."""
        while (hungry := self.counters["count"] < quota).any():
            active = hungry & (self.counters["scanned"] < self._limits)
            if not active.any():
                return End.BUDGET
            if self.counters["scanned"][active].min() >= self.milestone:
                if self._is_hopeless(active):
                    return End.HOPELESS
                self.counters["count_at_milestone"] = self.counters["count"]
                self.milestone *= 2
                continue
            tasks = self._next_wave(active, quota, workers.count)
            tasks = takewhile(lambda _: time.monotonic() < deadline, tasks)
            outputs, hoped = [], float(self.boards)
            for tried in workers.map(run_task, ((self.plan.recipe, task) for task in tasks)):
                outputs.append(tried)
                hoped += self._fresh_share * np.count_nonzero(tried.results["verdict"] == PASSED)
                on_progress(min(int(hoped), quota * len(self.starts)))
            if not outputs:
                return End.TIME
            halted = self._enter(
                TaskOutput(*map(join, zip(*outputs, strict=True))), quota, halt_at_repeat
            )
            on_wave()
            if halted:
                return End.REPEAT
        return End.FULL

    def rejections(self, starts: NDArray[np.bool_]) -> dict[Rejection, int]:
        """Count all the candidates that some starts have rejected, by reason."""
        counters = self.counters[starts]
        totals = (counters["rejected"] + counters["since"]).sum(axis=0)
        return dict(zip(Rejection, totals.tolist(), strict=True))

    @property
    def _repeats(self) -> NDArray[np.int64]:
        counts = self.counters["rejected"] + self.counters["since"]
        repeats: NDArray[np.int64] = counts[:, Rejection.REPEAT :].sum(axis=1)
        return repeats

    @property
    def _fresh_share(self) -> float:
        return (self.boards + 1) / (self.boards + int(self._repeats.sum()) + 1)

    def _is_hopeless(self, active: NDArray[np.bool_]) -> bool:
        """Acceptor by the candidates since the last milestone, for the neediest starts."""
        low, short = self.plan.settings.per_start.low, active & self.short
        counters = self.counters[short if short.any() else active]
        tried = len(counters) * (self.milestone // 2)
        if self._remaking or tried < self.plan.patience // 2 - len(counters):
            return False
        now, before = self.counters["count"], self.counters["count_at_milestone"]
        if short.any():
            # Starts that have just reached their minimum count too. The rest are the unlucky ones.
            kept = int((np.minimum(now, low) - np.minimum(before, low)).sum())
        else:
            kept = int((now - before)[active].sum())
        best_rate = (kept + 3 * kept**0.5 + 7) / max(tried, 1)  # wrong once in 1,000
        missing = int((low - counters["count"]).sum())
        left = len(counters) * (self.plan.budget - self.milestone)
        return not kept or best_rate * left < missing

    def _next_wave(self, active: NDArray[np.bool_], quota: int, workers: int) -> Iterator[Any]:
        """Return the tasks of a wave. Only their sizes rest on estimates, never the rows."""
        counters, repeats = self.counters[active], self._repeats[active]
        tried, kept = int(counters["scanned"].sum()) + 1, int(counters["count"].sum()) + 1
        rows_per_candidate = (kept + int(repeats.sum())) / tried
        most_rows = _TASK_BYTES // row_type(*self.plan.settings.size).itemsize
        size = min(self.plan.task_candidates, int(most_rows / rows_per_candidate))
        most = size * max(_WAVE_TASKS, 2 * _TASKS_PER_WORKER * workers)

        lacking = quota - counters["count"]
        enough = int(lacking.max() * tried / kept * 1.2)
        begin = int(counters["scanned"].min())
        end = min(begin + max(min(enough, most // len(counters)), 1), self.milestone)
        ends = np.minimum(end, self._limits[active])
        # A start that has met repeats will meet more, and asks for that many spare results.
        runs = np.stack([np.flatnonzero(active), counters["scanned"], ends, lacking + repeats], 1)
        runs = runs[counters["scanned"] < ends][:most]
        total = int((runs[:, 2] - runs[:, 1]).sum())
        even = -(-total // (_TASKS_PER_WORKER * workers))
        chunks = [(start, *self.starts[start], *run) for start, *run in runs.tolist()]
        return into_tasks(chunks, min(size, max(even, size // 8)))

    def _enter(self, tried: TaskOutput, quota: int, halt_at_repeat: bool) -> bool:
        self.exclusions.mark(tried, len(self.starts))
        outcomes, halted = self.deduplicator.enter(tried.results, tried.keys, quota, halt_at_repeat)
        kept, excluded = outcomes == PASSED, outcomes == Rejection.EXCLUDED
        if kept.any():
            counts = np.bincount(tried.results["start"][kept], minlength=len(self.starts))
            self.row_buffer.add(select(tried.rows, kept), counts)
        skipped = np.empty(np.count_nonzero(excluded), SKIP)
        skipped[["start", "index"]] = tried.results[["start", "index"]][excluded]
        skipped["key"] = tried.keys[excluded]
        self.skipped = np.concatenate([self.skipped, skipped])
        return halted

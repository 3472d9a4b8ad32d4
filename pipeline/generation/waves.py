"""Cutting candidates into waves of tasks, by estimates. No row rests on them.

A wave tries the same run of indexes for every start that needs boards.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.sampling.recipe import Recipe
from minebank.pipeline.generation.tasks import (
    TaskOutput,
    make_task,
    record_for,
    run_task,
    task_size,
)
from minebank.pipeline.pool import Workers

if TYPE_CHECKING:
    from minebank.pipeline.generation.loop import Loop

_TASK_BYTES = 300_000  # of rows, which bounds a wave's memory where most candidates pass
_WAVE_TASKS = 8
# More than a pool has under way, so that a start's task is done before its next one is handed out.
_TASKS_PER_WORKER = 4
_LEAST_WAVE_SHARE = 256  # a wave below this part of a task costs more to set up than to run
_MOST_WAVES = 4  # under way at once, which bounds what piles up behind one slow task


class _Wave(NamedTuple):
    tasks: list[NDArray[np.void]]
    ends: NDArray[np.int64]  # the index that it takes each start to, at the most


class Waves:
    """The waves of one run. Each is planned as the workers come to it, so that none waits."""

    def __init__(
        self,
        loop: "Loop",
        workers: Workers,
        quotas: NDArray[np.int64],
        total: int,
        stop: Callable[[], bool],
    ) -> None:
        self._loop, self._workers, self._stop = loop, workers, stop
        self._quotas, self._total = quotas, total
        self._under_way: deque[_Wave] = deque()
        self._wanted = np.zeros_like(quotas)  # how many boards a task may look for, by start

    def __iter__(self) -> Iterator[Iterator[TaskOutput]]:
        """Yield each wave's outputs, which the loop must enter before it asks for the next."""
        loop = self._loop
        while True:
            if not self._under_way:
                coming = self._workers.map(run_task, self._calls())
            # A start that has met repeats will meet more, and asks for that many spare results.
            self._wanted = self._quotas - loop.counters["count"] + loop.repeats
            yield self._gather(coming)
            # Later waves hold only if they begin where every start that goes on now stands.
            ends = self._under_way.popleft().ends
            if (loop.counters["scanned"] != ends)[loop.active(self._quotas)].any():
                self._under_way.clear()

    def _calls(self) -> Iterator[tuple[Recipe, NDArray[np.void]]]:
        while len(self._under_way) < _MOST_WAVES and (wave := self._plan()):
            self._under_way.append(wave)
            for task in wave.tasks:
                if self._stop():
                    return
                task["wanted"] = np.maximum(self._wanted[task["start"]], 1)
                yield self._loop.recipe, task

    def _gather(self, coming: Iterator[TaskOutput]) -> Iterator[TaskOutput]:
        """Yield the oldest wave's outputs. What they found, later tasks need not look for."""
        for done, output in enumerate(coming, 1):
            tasks, found = self._under_way[0].tasks, output.results["start"]
            starts = tasks[done - 1]["start"].astype(found.dtype)
            results = found.searchsorted(starts, "right") - found.searchsorted(starts)
            self._wanted[starts] -= results - 1  # a chunk's last result may not have passed
            yield output
            if done == len(tasks):
                return

    def _plan(self) -> _Wave | None:
        """Plan the wave that follows those under way, unless they may well be enough."""
        loop, workers = self._loop, self._workers
        stands = self._under_way[-1].ends if self._under_way else loop.counters["scanned"]
        numbers = np.flatnonzero(loop.active(self._quotas) & (stands < loop.limits))
        if not len(numbers):
            return None
        scanned, counts = loop.counters["scanned"][numbers], loop.counters["count"][numbers]
        tried, kept = int(scanned.sum()) + 1, int(counts.sum()) + 1
        rows_per_candidate = (kept + int(loop.repeats[numbers].sum())) / tried
        whole, task_rows = task_size(loop.recipe), _TASK_BYTES // record_for(loop.recipe).itemsize
        short = min(whole, int(task_rows / rows_per_candidate))
        size, tasks = short * workers.task_scale, _TASKS_PER_WORKER * workers.count
        most = max(short * _WAVE_TASKS, size * tasks)

        lacking = int((self._quotas[numbers] - counts).max())
        enough = int(min(lacking, (self._total - loop.boards) / len(numbers)) * tried / kept * 1.2)
        enough = max(enough, min(whole // _LEAST_WAVE_SHARE, short) // len(numbers))
        firsts = stands[numbers]
        begin = int(firsts.min())
        if enough < 2 * (begin - int(scanned.min())):  # over half of it is under way
            return None
        end = min(begin + max(min(enough, most // len(numbers)), 1), loop.milestone_after(begin))
        lasts = np.minimum(end, loop.limits[numbers])
        runs = np.array([numbers, firsts, lasts]).T[firsts < lasts][:most]
        even = -(-int((runs[:, 2] - runs[:, 1]).sum()) // tasks)
        ends = stands.copy()
        ends[runs[:, 0]] = runs[:, 2]
        return _Wave(list(self._into_tasks(runs, min(size, max(even, short // 8)))), ends)

    def _into_tasks(self, runs: NDArray[np.int64], size: int) -> Iterator[NDArray[np.void]]:
        """Cut and gather runs (start, first, end) into tasks of `size` candidates.

        How many boards a task wants is left open until it is handed out.
        """
        task, room = [], size
        for start, first, end in runs.tolist():
            x, y = self._loop.starts[start]
            while first < end:
                cut = min(end, first + room)
                task.append((start, x, y, first, cut, 0))
                room, first = room - (cut - first), cut
                if not room:
                    yield make_task(task)
                    task, room = [], size
        if task:
            yield make_task(task)

"""Choosing a campaign's levels: chapter by chapter, each on an even ramp of ratings.

A chapter looks only at those before it. Ratings are in whole hundredths here, and the numbers
below cannot change, since a plan and a seed give the same levels for ever.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from minebank.engine.board import Layout
from minebank.engine.difficulty.patterns import OFFERED, Pattern
from minebank.engine.errors import JobFailedError
from minebank.engine.packing import unpack
from minebank.pipeline.bank.rows import Rows, join
from minebank.pipeline.generation.advice import crowded_advice
from minebank.pipeline.number_text import counted
from minebank.pipeline.packs.candidates import Source, keyed
from minebank.pipeline.packs.likeness import Taken
from minebank.pipeline.packs.plans import Chapter
from minebank.pipeline.packs.rules import naming
from minebank.pipeline.pool import Workers
from minebank.pipeline.settings.parse import Interval, Span

_BATCH, _WALKED_BATCH = 128, 8
_FOR_A_LEVEL, _WALKED_FOR_A_LEVEL = 16, 6  # boards to choose from
_LEVELS_A_BUDGET = 4  # where boards are rare, a pool stays smaller
_CHEAP_LEVELS_A_BUDGET = 40
_DOUBLINGS = 3  # of a pool that has no board near enough to a level's target
# The ends of a ramp, as percentiles of its pools: by default, and where the plan gives ratings.
_USUAL, _ASKED = Span(10, 90), Span(2, 98)
_NEAR, _REACH = 30, 200  # of a level to a climb; of a climb beyond the boards that have turned up
_OVERSHOOT = 100  # if rising at every level would end further above the ramp, levels may tie
_HIGHEST_JOIN = 75  # the percentile up to which a ramp begins where the last one ended


class Level(NamedTuple):
    row: Rows  # one, rated
    labels: dict[str, Any]


def fill_chapters(
    chapters: Sequence[Chapter],
    seed: int,
    taken: Taken,
    workers: Workers,
    progress: Callable[[int], None],
) -> tuple[list[Level], Taken]:
    """Choose every level, unlike each other and unlike what is `taken`. Return that with them."""
    levels: list[Level] = []
    done, reached = 0, None
    for number, (chapter, taught) in enumerate(zip(chapters, taught_by(chapters), strict=True), 1):
        allowed = taught if chapter.taught_only else OFFERED
        with naming(f"{chapter.rules.title} cannot be filled"):
            pools = _pools(chapter, keyed(seed, "chapter", number), workers, allowed)
            for pool in dict.fromkeys(pools):
                for ready in pool.grow():
                    progress(done + ready)
                done += pool.levels
            targets = _targets(chapter, pools, None if chapter.is_aside else reached)
            rows, taken = (_climb if chapter.climb else _choose)(pools, targets, taken)
        labels = {"chapter": chapter.name, "teaches": chapter.rules.lesson}
        for row in np.split(rows, len(rows)):
            levels.append(Level(row, {"level": len(levels) + 1} | labels))
        reached = reached if chapter.is_aside else hundredths(rows)[-1]
        progress(done)
    return levels, taken


def taught_by(chapters: Sequence[Chapter]) -> Iterator[Sequence[Pattern]]:
    """Yield for each chapter the patterns that it, or an earlier one, teaches."""
    taught: set[Pattern | None] = set()
    for chapter in chapters:
        taught.add(chapter.teaches)
        if chapter.teaches in (Pattern.ONE_TWO_ONE, Pattern.ONE_TWO_TWO_ONE):
            taught.add(Pattern.ONE_TWO)  # their stalls offer it as well
        yield [pattern for pattern in OFFERED if pattern in taught]


def hundredths(rows: Rows) -> list[int]:
    return [round(100 * rating) for rating in rows["rating"].tolist()]


class _Pool:
    """The boards for those levels of a chapter that have one number of mines, by rating."""

    def __init__(self, source: Source, levels: int) -> None:
        self.source, self.levels, self.grid = source, levels, source.rules.settings.grid
        self.ratings: list[int] = []
        self._batches: list[Rows] = []
        self._scale = 1

    def grow(self) -> Iterator[int]:
        """Fill the pool, or else double it. Yield how many levels it has boards for so far."""
        source, walks = self.source, self.source.walks
        each = self._scale * (_WALKED_FOR_A_LEVEL if walks else _FOR_A_LEVEL)
        wanted, count = each * (self.levels + 2), len(self.ratings)
        budgets = self._scale * (1 + self.levels / _LEVELS_A_BUDGET)
        while count < wanted and not source.exhausted:
            if source.spent >= budgets and count >= self._scale * self.levels:
                break
            self._batches.append(source.batch(_WALKED_BATCH if walks else _BATCH))
            count += len(self._batches[-1])
            yield min(count // each, self.levels)
        if count < self.levels:
            raise JobFailedError(
                f"it needs {counted(self.levels, 'board')} with "
                f"{counted(source.rules.mines.low, 'mine')}, and {count:,} turned up. "
                f"{source.advice()}"
            )
        rows = join(self._batches)
        self.rows = rows[np.argsort(rows["rating"], kind="stable")]
        self.ratings, self._batches = hundredths(self.rows), [self.rows]
        self._scale *= 2

    def tolerance(self, step: int) -> int:
        """Return how far from its target a level may be. Rare boards are let off more lightly."""
        rare = self.source.spent * _CHEAP_LEVELS_A_BUDGET > self.levels
        return max(step * 2 // 5 if rare else step // 6, 2)

    def narrowed(self, low: int, high: int) -> "_Pool":
        """Return a full pool like this one, but of boards within these ratings."""
        pool = _Pool(self.source.within(Interval(low / 100, high / 100)), self.levels)
        list(pool.grow())
        return pool

    def percentile(self, percent: int) -> int:
        return self.ratings[((len(self.ratings) - 1) * percent + 50) // 100]

    def pop_nearest(self, left: MutableSequence[int], target: int, floor: int) -> int:
        """Take from sorted places the one above `floor` nearest to `target`, or else the last."""
        rating = self.ratings.__getitem__
        first = bisect_right(left, floor, key=rating)
        middle = bisect_left(left, target, first, key=rating)
        near = range(max(middle - 1, first), min(middle + 1, len(left)))
        return left.pop(min(near, key=lambda at: abs(rating(left[at]) - target), default=-1))

    def layout(self, place: int) -> Layout:
        layout: Layout = unpack(self.rows["mines"][place][None], *self.grid.size)[0]
        return layout


def _pools(
    chapter: Chapter, seed: int, workers: Workers, allowed: Sequence[Pattern]
) -> list[_Pool]:
    """Return each level's pool, still empty."""
    mines = [chapter.mines_at(place) for place in range(chapter.levels)]
    pools = {}
    for count, levels in Counter(mines).items():
        rules = replace(chapter.rules, mines=Span(count, count))
        pools[count] = _Pool(Source(rules, keyed(seed, count), workers, allowed), levels)
    return [pools[count] for count in mines]


def _targets(chapter: Chapter, pools: list[_Pool], reached: int | None) -> list[int]:
    """Return a rating for each level. `reached` is where the curve stood before this chapter."""
    if chapter.climb:
        return list(chapter.climb)
    asked = chapter.rules.settings.filters.rating
    ends = _ASKED if asked else _USUAL
    low, high = pools[0].percentile(ends.low), pools[-1].percentile(ends.high)
    low, steps = min(low, high), max(chapter.levels - 1, 1)
    if not asked and reached and low <= reached < min(pools[0].percentile(_HIGHEST_JOIN), high):
        low = reached + (high - reached) // (steps + 1)
    return [low + (high - low) * place // steps for place in range(chapter.levels)]


def _climb(pools: list[_Pool], targets: list[int], taken: Taken) -> tuple[Rows, Taken]:
    """Choose as usual, and if a level misses the climb, again from boards that are drawn for it."""

    def miss(chosen: tuple[Rows, Taken]) -> int:
        return max(abs(a - b) for a, b in zip(hundredths(chosen[0]), targets, strict=True))

    usual = _choose(pools, targets, taken)
    firsts = {pool: pools.index(pool) for pool in dict.fromkeys(pools)}
    ends = {pool: (targets[at], targets[at + pool.levels - 1]) for pool, at in firsts.items()}
    if miss(usual) > _NEAR and all(
        pool.ratings[0] - _REACH <= low and high <= pool.ratings[-1] + _REACH
        for pool, (low, high) in ends.items()
    ):
        with suppress(JobFailedError):  # then the nearest boards will do, with a warning
            narrow = {p: p.narrowed(low - _NEAR, high + _NEAR) for p, (low, high) in ends.items()}
            return min(usual, _choose([narrow[pool] for pool in pools], targets, taken), key=miss)
    return usual


def _choose(pools: list[_Pool], targets: list[int], taken: Taken) -> tuple[Rows, Taken]:
    """Return the levels in order of rating, and what is taken once they are."""
    step = (targets[-1] - targets[0]) // max(len(targets) - 1, 1)
    for doublings in range(_DOUBLINGS + 1):
        places = _match(pools, targets, now_taken := taken.copy())
        lacking = dict.fromkeys(
            pool
            for pool, place, target in zip(pools, places, targets, strict=True)
            if place is None or abs(pool.ratings[place] - target) > pool.tolerance(step)
            if not pool.source.exhausted
        )
        if not lacking or doublings == _DOUBLINGS:
            break
        for pool in lacking:
            list(pool.grow())
    chosen = [p.rows[at : at + 1] for p, at in zip(pools, places, strict=True) if at is not None]
    if len(chosen) < len(pools):
        cure = crowded_advice(pools[0].source.rules.settings) or (
            "Lower levels, or use a larger size, more mines or wider filters."
        )
        raise JobFailedError(
            f"only {len(chosen):,} of its {counted(len(pools), 'level')} could be found that are "
            f"unlike each other, the earlier levels and the excluded boards. {cure}"
        )
    rows = join(chosen)
    return rows[np.argsort(rows["rating"], kind="stable")], now_taken


def _match(pools: list[_Pool], targets: list[int], taken: Taken) -> list[int | None]:
    """Take the best board for each level in turn, and return their places in their pools."""
    places: list[int | None] = []
    may_tie = len(targets) - 1 > targets[-1] - targets[0] + _OVERSHOOT
    floor, untried = -1, {pool: array("i", range(len(pool.ratings))) for pool in set(pools)}
    for pool, target in zip(pools, targets, strict=True):
        places.append(None)
        while untried[pool]:
            place = pool.pop_nearest(untried[pool], target, floor)
            if not taken.has_like(layout := pool.layout(place), pool.grid):
                taken.add(layout, pool.grid)
                places[-1], floor = place, pool.ratings[place] - may_tie
                break
    return places

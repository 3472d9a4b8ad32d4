"""Judging a campaign's curve: its cliffs and dips, and patterns that come before their lessons.

It takes only what levels.json states, so `campaign` and `report` say the same.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from statistics import fmean, median_low
from typing import Any, NamedTuple, Self

import numpy as np

from minebank.pipeline.packs.plans import SHORT_LESSON, Chapter
from minebank.pipeline.pages.charts import Picture
from minebank.pipeline.pages.plot import Axis
from minebank.pipeline.pages.rated_pictures import curves
from minebank.pipeline.pages.summary import (
    Levels,
    chapters_of,
    first_offered,
    first_taught,
    levels_of,
)

# In points of rating, of which 10 double the effort.
CLIFF, DIP, UNEVEN, OFF_CLIMB = 6, 2, 1, 1


class Step(NamedTuple):
    """From one level of the curve to the next."""

    before: int
    level: int
    rise: float


class Curve:
    """Levels whose numbers follow each other, by chapter."""

    def __init__(self, chapters: Sequence[Levels]) -> None:
        self.chapters, self.levels = chapters, np.concatenate(chapters)
        lengths = [len(one) for one in chapters]
        self._chapter = np.repeat(np.arange(len(chapters)), lengths)
        short = [len(one) <= SHORT_LESSON and all(one["teaches"]) for one in chapters]
        self._aside = np.repeat(short, lengths)

    @classmethod
    def of(
        cls, boards: Iterable[tuple[np.void, Mapping[str, Any]]], chapters: Sequence[Chapter]
    ) -> Self:
        return cls(np.split(levels_of(boards), np.cumsum([one.levels for one in chapters])[:-1]))

    @classmethod
    def stated(cls, boards: Sequence[tuple[np.void, Mapping[str, Any]]]) -> Self | None:
        """Return the curve of a pack, if it is a campaign or an unbroken part of one."""
        numbers = [labels.get("level") for _, labels in boards]
        first = numbers[0] if numbers else None
        if not isinstance(first, int) or numbers != list(range(first, first + len(numbers))):
            return None
        levels = levels_of(boards)
        levels["number"] = numbers
        return cls(chapters_of(levels))

    @cached_property
    def rank_correlation(self) -> float | None:
        """Spearman's correlation of order and rating, over the levels that are no lessons."""
        ratings = self.levels["rating"][self.levels["teaches"] == ""]
        _, groups, counts = np.unique(ratings, return_inverse=True, return_counts=True)
        if len(counts) < 2:
            return None
        ranks = (np.cumsum(counts) - counts / 2)[groups]
        return round(float(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]), 4)

    @cached_property
    def steepest(self) -> Step | None:
        on_curve = self.levels[["number", "rating"]][~self._aside].tolist()
        steps = (Step(a, b, round(high - low, 2)) for (a, low), (b, high) in pairwise(on_curve))
        return max((step for step in steps if step.rise > 0), key=lambda s: s.rise, default=None)

    def pictures(self) -> list[Picture]:
        note = "Short lessons stand apart from the curve." * bool(self._aside.any())
        across, step = Axis("level", whole=True), self.steepest[:2] if self.steepest else ()
        levels = self.levels
        return curves(levels, levels["number"], across, note, aside=self._aside, steepest=step)

    def warnings(self) -> Iterator[str]:
        steps = self._planned_steps()
        # Not a chapter's own steps, by which a short and steep one would excuse itself.
        most = max(CLIFF, 2 * median_low([step.rise for step in steps] or [0]))
        for is_cliff, group in groupby(steps, lambda step: step.rise > most):
            run = list(group)
            if is_cliff:
                yield (
                    f"A cliff {self._stretch(run[0].before, run[-1].level)} Put more levels "
                    "there, or bring their boards closer."
                )
            for dip in (step for step in run if step.rise < -DIP):
                yield (
                    f"A dip {self._stretch(dip.before, dip.level)} Make the later one harder, or "
                    "set their ratings with the key rating or climb."
                )
        within = (step for step in steps if self._title(step.before) == self._title(step.level))
        for title, group in groupby(within, lambda step: self._title(step.level)):
            jump = max(own := list(group), key=lambda step: step.rise)
            if 2 * max(fmean(step.rise for step in own), 0) + UNEVEN < jump.rise <= most:
                yield (
                    f"Uneven steps in {title}: the rating jumps by {jump.rise:.1f} at level "
                    f"{jump.level}, for want of boards in between. Give it one tier, or a "
                    "narrower range of rating."
                )
        lessons = first_taught(self.levels)
        for pattern, offered in first_offered(self.levels).items():
            if offered < (lesson := lessons.get(pattern, 0)):
                yield (
                    f"Level {offered}, in {self._title(offered)}, offers {pattern} before its "
                    f"lesson at level {lesson}. Move the lesson, or write taught_only = true."
                )

    def climb_warnings(self, chapters: Sequence[Chapter]) -> Iterator[str]:
        """Name the chapters whose boards cannot keep to the climb, which only the plan knows."""
        for chapter, own in zip(chapters, self.chapters, strict=True):
            if not chapter.climb:
                continue
            asked = np.array(chapter.climb) / 100
            misses = np.where(own["replaced"], 0, own["rating"] - asked)
            if abs(misses[worst := abs(misses).argmax()]) > OFF_CLIMB:
                cure = "fewer mines, a smaller" if misses[worst] > 0 else "more mines, a larger"
                yield (
                    f"The climb asks {chapter.rules.title} for ratings from {asked[0]:.1f} to "
                    f"{asked[-1]:.1f}, but level {own['number'][worst]} has "
                    f"{own['rating'][worst]:.1f}, not {asked[worst]:.1f}. Give it {cure} size or "
                    "other tiers."
                )

    def _planned_steps(self) -> list[Step]:
        """A replaced level is off the curve on purpose, so the rise across it is shared out."""
        on_curve = self.levels[~self._aside]
        places = np.flatnonzero(~on_curve["replaced"])
        numbers = on_curve["number"][places].tolist()
        rises = (np.diff(on_curve["rating"][places]) / np.diff(places)).tolist()
        return [Step(*ends, rise) for ends, rise in zip(pairwise(numbers), rises, strict=True)]

    def _place(self, level: int) -> int:
        return level - int(self.levels["number"][0])

    def _title(self, level: int) -> str:
        place = self._place(level)
        title, name = f"chapter {self._chapter[place] + 1}", self.levels["chapter"][place]
        return title if name.lower() in ("", title) else f'{title} ("{name}")'

    def _stretch(self, first: int, last: int) -> str:
        one, other = self._title(first), self._title(last)
        low, high = (self.levels["rating"][self._place(level)] for level in (first, last))
        where = f"in {one}" if one == other else f"between {one} and {other}"
        rise = f"the rating goes from {low:.1f} to {high:.1f}"
        return f"at levels {first} to {last}, {where}: {rise}."

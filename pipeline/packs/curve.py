"""Judging a campaign's curve: its cliffs and dips, and patterns that come before their lessons."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from minebank.pipeline.packs.campaign import Filled
from minebank.pipeline.pages.summary import Levels, first_offered, first_taught, levels_of

# In points of rating, of which 10 double the effort.
CLIFF, DIP, UNEVEN = 6, 2, 1


def campaign_levels(chapters: Sequence[Filled]) -> Levels:
    return levels_of((row, one.labels) for one in chapters for row in one.rows)


def rank_correlation(chapters: Sequence[Filled]) -> float | None:
    """Return Spearman's correlation of order and rating, over the levels that are no lessons."""
    ratings = [r for one in chapters if one.chapter.teaches is None for r in one.rows["rating"]]
    _, groups, counts = np.unique(ratings, return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return None
    ranks = (np.cumsum(counts) - counts / 2)[groups]
    return round(float(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]), 4)


def curve_warnings(chapters: Sequence[Filled]) -> Iterator[str]:
    for before, after in pairwise(one for one in chapters if not one.chapter.is_aside):
        end, start = before.rows["rating"][-1], after.rows["rating"][0]
        between = (
            f"between {before.chapter.rules.title} and {after.chapter.rules.title}: "
            f"the rating goes from {end:.1f} to {start:.1f}."
        )
        if start - end > max(CLIFF, 2 * _step(before), 2 * _step(after)):
            yield f"A cliff {between} Put a chapter between them, or bring their boards closer."
        elif end - start > DIP:
            yield f"A dip {between} Make the later one harder, or give each a range of rating."
    for one in chapters:
        steps = np.diff(one.rows["rating"])
        if len(steps) > 1 and steps.max() > 2 * _step(one) + UNEVEN:
            yield (
                f"Uneven steps in {one.chapter.rules.title}: the rating jumps by {steps.max():.1f} "
                f"at level {one.first + steps.argmax() + 1}, for want of boards in between. "
                "Give it one tier, or a narrower range of rating."
            )
    levels = campaign_levels(chapters)
    lessons = first_taught(levels)
    for pattern, offered in first_offered(levels).items():
        if offered < (lesson := lessons.get(pattern, 0)):
            early = next(one for one in reversed(chapters) if one.first <= offered)
            yield (
                f"Level {offered}, in {early.chapter.rules.title}, offers {pattern} before its "
                f"lesson at level {lesson}. Move the lesson, or write taught_only = true."
            )


def _step(one: Filled) -> float:
    return float(np.ptp(one.rows["rating"])) / max(len(one.rows) - 1, 1)

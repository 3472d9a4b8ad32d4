"""The filters that need the rater: tier, stalls, rating, par, opened and the pattern to teach."""

from typing import Any

from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.difficulty.rater import Rater, add_scores, play_stalls, write_rating
from minebank.engine.difficulty.stalls import TIER_OF
from minebank.engine.links import Links
from minebank.engine.minefield import load_layout
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.per_thread import own_scratch
from minebank.engine.native.scratch import Scratch, number, part
from minebank.engine.player.diagram import BYTES_A_NODE, MOST_ROOM
from minebank.engine.sampling.recipe import A_STALL, ANY, DifficultyLimits

_FAR = 1 << 24
_PATTERNS = len(Pattern)


class DifficultyFilter(Scratch):
    """The fields of `DifficultyLimits`, and a rater whose diagram has its room in the tail."""

    least_tier = number()
    most_tier = number()
    least_stalls = number()
    most_stalls = number()
    least_rating = number()
    most_rating = number()
    lesson = number()
    least_par = number()
    most_par = number()
    least_opened = number()
    most_opened = number()
    rated = number()  # whether a board that passes has its RATING written
    rater = part(Rater)


def difficulty_filter(limits: DifficultyLimits, rated: bool) -> DifficultyFilter:
    """Return this thread's filter, set to these limits."""
    # A chain cannot stop for more room, so it has all from the first. Unused pages cost nothing.
    difficulty = own_scratch(DifficultyFilter, MOST_ROOM * BYTES_A_NODE)
    difficulty.rater.play.diagram.room, difficulty.rated = MOST_ROOM, rated
    for name, limit in limits._asdict().items():
        setattr(difficulty, name, limit)
    return difficulty


@subkernel
def distance_from_limits(
    difficulty: DifficultyFilter,
    links: Links,
    packed: Any,
    x: int,
    y: int,
    measured: bool,
) -> int:
    """Return 0 if a board passes, -1 if it is too hard, or else more: if `measured`, how far off.

    A board of too high a tier is as far off as it has such stalls, so a walk can shed them singly.
    """
    if not difficulty.most_tier:
        return 0  # the WebAssembly module has one copy of each kernel, and this means no limits
    rater, tally = difficulty.rater, difficulty.rater.tally
    load_layout(rater.play.field, links, packed)
    if play_stalls(rater, x, y, TOP_TIER if measured else difficulty.most_tier):
        return -1
    if not tally.tier:
        return _FAR
    stalls = _outside(tally.stalls, difficulty.least_stalls, difficulty.most_stalls)
    stalls += max(difficulty.least_tier - tally.tier, 0)
    for pattern in range(_PATTERNS):
        stalls += tally.offers[pattern] if TIER_OF[pattern] > difficulty.most_tier else 0
    if difficulty.lesson >= 0 and not tally.lessons >> difficulty.lesson & 1:
        stalls += 1 if tally.offers[difficulty.lesson] else 2
    if _any_scores(difficulty) or (stalls and not measured):
        return A_STALL * stalls
    add_scores(rater, x, y)
    hundredths = _outside(rater.rating, difficulty.least_rating, difficulty.most_rating)
    hundredths += _outside(rater.par, difficulty.least_par, difficulty.most_par)
    tenths = _outside(rater.opened, difficulty.least_opened, difficulty.most_opened)
    return A_STALL * stalls + (hundredths + 9) // 10 + tenths


@inlined
def write_passed(difficulty: DifficultyFilter, x: int, y: int, record: Any) -> None:
    """Write the RATING of the board that has just passed. Judging it did most of the work."""
    if difficulty.rated:
        if _any_scores(difficulty):
            add_scores(difficulty.rater, x, y)
        write_rating(difficulty.rater, record)


@inlined
def _any_scores(difficulty: DifficultyFilter) -> bool:
    """Whether no limit looks at what `add_scores` finds."""
    least = max(difficulty.least_rating, difficulty.least_par, difficulty.least_opened)
    most = min(difficulty.most_rating, difficulty.most_par, difficulty.most_opened)
    return not least and most == ANY


@inlined
def _outside(value: int, least: int, most: int) -> int:
    return max(least - value, value - most, 0)

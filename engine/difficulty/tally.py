"""What the stalls of a board, or of a puzzle, add up to."""

import numpy as np

from minebank.engine.difficulty.patterns import RUN_BITS, Pattern
from minebank.engine.difficulty.rating import thought_of
from minebank.engine.difficulty.stalls import TIER_OF, UP_TO_TIER
from minebank.engine.native.intrinsics import lowest_bit, ones
from minebank.engine.native.jit import inlined
from minebank.engine.native.scratch import Scratch, array, number
from minebank.engine.player.position import Position

_PATTERNS = len(Pattern)
_SINGLE, _ONE_TWO = 1 << Pattern.SINGLE, 1 << Pattern.ONE_TWO


class Tally(Scratch):
    tier = number()
    stalls = number()
    offers = array(np.int64, _PATTERNS)  # the stalls that offer each pattern
    lessons = number()  # a bit for each pattern of the top tier that some stall offers alone
    thought = number()


@inlined
def clear_tally(tally: Tally) -> None:
    tally.tier, tally.stalls, tally.lessons, tally.thought = 1, 0, _SINGLE, 0
    for pattern in range(_PATTERNS):
        tally.offers[pattern] = 0


@inlined
def add_stall(tally: Tally, position: Position, offered: int) -> None:
    """Count a stall, given the patterns that `find_stall` has just found in the position."""
    tier = TIER_OF[lowest_bit(offered)]
    tally.tier = max(tally.tier, tier)
    tally.stalls += 1
    tally.thought += thought_of(tier, position.live_count, position.found_count)
    for pattern in range(_PATTERNS):
        tally.offers[pattern] += offered >> pattern & 1
    lesson = offered & ~_ONE_TWO if offered & RUN_BITS else offered  # every run holds a 1-2
    tally.lessons |= lesson if ones(lesson) == 1 else 0
    tally.lessons &= ~UP_TO_TIER[tally.tier - 1]

"""What three clues settle together.

Their squares are bits of one word: a window of 7 rows of 8 around the clue that links the others.
"""

import numpy as np

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.grid import AROUND
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, lowest_bit, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.position import (
    CLUE,
    Position,
    give_reasons,
    need_of,
    note,
    squares_of,
)
from minebank.engine.player.rounds import NEARBY, SHARED, nearby

_THREE = int(Pattern.THREE)
# The window's bits for each set of directions, of a clue in its top-left corner.
_BITS = (np.arange(256)[:, None] >> np.arange(8) & 1) @ (1 << (AROUND + 1) @ (1, 8))
_MIDDLE = 2 * 8 + 2
_SHIFTS = NEARBY @ (1, 8) + _MIDDLE


@subkernel
def by_three(position: Position) -> bool:
    """Note what three clues settle, among the squares not yet found. Return whether any is."""
    keep_apart()
    keep_loops_plain()
    before = position.found_count
    for index in range(position.live_count):
        clue, places = wide(position.live[index]), 0
        for place in range(len(NEARBY)):
            if squares_of(position, clue) & SHARED[place]:
                places |= (position.state[nearby(position, clue, place)] == CLUE) << place
        while places:
            first = lowest_bit(places)
            later = places = places & places - 1
            while later:
                _try_three(position, clue, first, lowest_bit(later))
                later &= later - 1
    return position.found_count > before


@inlined
def _try_three(position: Position, a: int, first: int, second: int) -> None:
    b, c = nearby(position, a, first), nearby(position, a, second)
    can_be_mine, can_be_safe = _arrangements(
        _BITS[squares_of(position, a)] << _MIDDLE,
        _BITS[squares_of(position, b)] << _SHIFTS[first],
        _BITS[squares_of(position, c)] << _SHIFTS[second],
        (need_of(position, a), need_of(position, b), need_of(position, c)),
    )
    position.clash |= not can_be_mine | can_be_safe
    settled = can_be_mine ^ can_be_safe
    while settled:
        bit = lowest_bit(settled)
        settled &= settled - 1
        cell = a + ((bit >> 3) - 3) * position.stride + (bit & 7) - 3
        if note(position, cell, can_be_mine >> bit & 1 != 0, wide(_THREE)):
            give_reasons(position, cell, (a, b, c, wide(0)))


@inlined
def _arrangements(a: int, b: int, c: int, needs: tuple[int, int, int]) -> tuple[int, int]:
    """Return the squares that are mines in some arrangement, and those that are safe in some.

    Squares that touch the same clues are alike, so only the mines in each such part are counted.
    """
    keep_loops_plain()
    parts = a & b & c, a & b & ~c, a & c & ~b, b & c & ~a, a & ~b & ~c, b & ~a & ~c, c & ~a & ~b
    can_be_mine = can_be_safe = 0
    for abc in range(ones(parts[0]) + 1):
        for ab in range(ones(parts[1]) + 1):
            for ac in range(ones(parts[2]) + 1):
                for bc in range(ones(parts[3]) + 1):
                    own_a, own_b = needs[0] - abc - ab - ac, needs[1] - abc - ab - bc
                    mines = abc, ab, ac, bc, own_a, own_b, needs[2] - abc - ac - bc
                    fits, as_mine, as_safe = True, 0, 0
                    for part in range(len(parts)):
                        fits &= 0 <= mines[part] <= ones(parts[part])
                        as_mine |= parts[part] * (mines[part] > 0)
                        as_safe |= parts[part] * (mines[part] < ones(parts[part]))
                    can_be_mine |= as_mine * fits
                    can_be_safe |= as_safe * fits
    return can_be_mine, can_be_safe

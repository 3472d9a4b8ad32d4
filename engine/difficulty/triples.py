"""What three clues settle together.

Their squares are bits of one word: the first clue's by direction, then those that the second adds,
and then those that the third adds.
"""

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.links import direction_to
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, lowest_bit, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.pairs import list_partners
from minebank.engine.player.position import (
    Position,
    first_square,
    give_reasons,
    need_of,
    note,
    squares_of,
)

_THREE = int(Pattern.THREE)
_PART = 16  # bits for each clue


@subkernel
def by_three(position: Position) -> bool:
    """Note what three clues settle, among the squares not yet found. Return whether any is."""
    keep_apart()
    keep_loops_plain()
    before = position.found_count
    for index in range(position.live_count):
        clue = wide(position.live[index])
        count = list_partners(position, clue)
        for first in range(count):
            for second in range(first + 1, count):
                _try_three(position, clue, first, second)
    return position.found_count > before


@inlined
def _try_three(position: Position, a: int, first: int, second: int) -> None:
    b, c = wide(position.partners[first]), wide(position.partners[second])
    own_b = squares_of(position, b) & ~position.others_shared[first]
    own_c = squares_of(position, c) & ~position.others_shared[second]
    of_c, left = wide(position.shared[second]), own_b
    while left:
        way = direction_to(position.links, c, first_square(position, b, left))
        own_c, of_c = own_c & ~way, of_c | (left & -left) * (way != 0) << _PART
        left &= left - 1
    can_be_mine, can_be_safe = _arrangements(
        squares_of(position, a),
        position.shared[first] | own_b << _PART,
        of_c | own_c << 2 * _PART,
        (need_of(position, a), need_of(position, b), need_of(position, c)),
    )
    position.clash |= not can_be_mine | can_be_safe
    settled = can_be_mine ^ can_be_safe
    while settled:
        bit = lowest_bit(settled)
        settled &= settled - 1
        cell = first_square(position, (a, b, c)[bit // _PART], 1 << bit % _PART)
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
    for abc in range(min(ones(parts[0]), min(needs)) + 1):
        for ab in range(min(ones(parts[1]), needs[0] - abc, needs[1] - abc) + 1):
            for_a, for_b = needs[0] - abc - ab, needs[1] - abc - ab
            for ac in range(max(for_a - ones(parts[4]), 0), min(ones(parts[2]), for_a) + 1):
                for_c = needs[2] - abc - ac
                fewest = max(for_b - ones(parts[5]), for_c - ones(parts[6]), 0)
                for bc in range(fewest, min(ones(parts[3]), for_b, for_c) + 1):
                    mines = abc, ab, ac, bc, for_a - ac, for_b - bc, for_c - bc
                    for part in range(len(parts)):
                        can_be_mine |= parts[part] * (mines[part] > 0)
                        can_be_safe |= parts[part] * (mines[part] < ones(parts[part]))
                    if can_be_mine & can_be_safe == a | b | c:
                        return can_be_mine, can_be_safe
    return can_be_mine, can_be_safe

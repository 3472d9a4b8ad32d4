"""A small number for each of 64 clues, as one word for each binary digit, the lowest first.

So a few plain operations count up or down for a whole set of clues, with no loop over them.
"""

from typing import Any, TypeAlias

from minebank.engine.native.intrinsics import wide
from minebank.engine.native.jit import inlined
from minebank.engine.native.lanes import Lanes, less, negatives

Tally: TypeAlias = Any

DIGITS = 5  # with the sign, enough for -8 to 8
SIGN = DIGITS - 1


@inlined
def fill(tally: Tally, counts: Lanes) -> None:
    for digit in range(DIGITS):
        tally[digit] = ~negatives(less(counts & 1 << digit, 1))


@inlined
def count(tally: Tally, clues: int, down: int) -> None:
    """Add one for each of a set of clues, or take one away if `down` is -1 and not 0."""
    carry = _carry(tally, wide(0), clues, down)
    carry = _carry(tally, wide(1), carry, down)
    carry = _carry(tally, wide(2), carry, down)
    tally[SIGN] ^= _carry(tally, wide(3), carry, down)


@inlined
def _carry(tally: Tally, digit: int, carry: int, down: int) -> int:
    before: int = tally[digit]
    tally[digit] = before ^ carry
    return carry & (before ^ down)


@inlined
def zero_or_one(tally: Tally) -> int:
    return ~int(tally[1] | tally[2] | tally[3])


@inlined
def zero(tally: Tally) -> int:
    return zero_or_one(tally) & ~int(tally[0])

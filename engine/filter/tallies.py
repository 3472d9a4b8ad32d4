"""A number from -15 to 15 for each of 64 clues, as one word for each binary digit, lowest first.

So a few plain operations count up or down for a whole set of clues, with no loop over them.
"""

from typing import Any, TypeAlias

from minebank.engine.native.jit import inlined

Tally: TypeAlias = Any

DIGITS = 5
SIGN = DIGITS - 1


@inlined
def count(tally: Tally, clues: int, down: int) -> None:
    """Add one for each of a set of clues, or take one away if `down` is -1 and not 0."""
    twos = clues & (tally[0] ^ down)
    fours = twos & (tally[1] ^ down)
    eights = fours & (tally[2] ^ down)
    tally[SIGN] ^= eights & (tally[3] ^ down)
    tally[3] ^= eights
    tally[2] ^= fours
    tally[1] ^= twos
    tally[0] ^= clues


@inlined
def not_zero(tally: Tally) -> int:
    return int(tally[0] | tally[1] | tally[2] | tally[3])


@inlined
def past_one(tally: Tally) -> int:
    """Return the clues whose number is not -1, 0 or 1."""
    sign = tally[SIGN]
    return int(tally[1] ^ sign | tally[2] ^ sign | tally[3] ^ sign | sign & ~tally[0])

"""Par and the rating, in hundredths. Campaigns rest on them, so they never change.

    rating  = 10 * log2(1 + par in seconds + the thought of each stall)
    thought = the tier's weight * (1 + sqrt(live clues / squares that the stall settles) / 2)

Par is fitted to real games. The weights of thought are chosen. Every step is exact or correctly
rounded, so that all machines, and WebAssembly, agree.
"""

import math

import numpy as np

from minebank.engine.difficulty.par import PAR_MILLISECONDS, par_hundredths
from minebank.engine.native.intrinsics import wide
from minebank.engine.native.jit import inlined

_WEIGHTS = np.array([0, 0, 200, 400, 1000, 2500])  # by tier, in hundredths of a second
_BITS = 20  # of a logarithm's fraction


_par_hundredths = inlined(par_hundredths)


@inlined
def par_of(width: int, height: int, bbbv: int, zini: int, openings: int) -> int:
    return _par_hundredths(PAR_MILLISECONDS, width, height, bbbv, zini, openings)


@inlined
def thought_of(tier: int, clues: int, settled: int) -> int:
    """A deduction is harder to find among many clues, and easier where there are several."""
    return wide(int(_WEIGHTS[tier] * (2 + math.sqrt(clues / settled))) >> 1)


@inlined
def rating_of(par: int, thought: int) -> int:
    # WebAssembly has no logarithm, and libraries differ in its last bit. Squaring doubles it.
    effort, logarithm = (100 + par + thought) / 100, 0
    while effort >= 2:
        effort, logarithm = effort / 2, logarithm + 1
    for _ in range(_BITS):
        effort, logarithm = effort * effort, 2 * logarithm
        if effort >= 2:
            effort, logarithm = effort / 2, logarithm + 1
    return (1000 * logarithm + (1 << _BITS - 1)) >> _BITS

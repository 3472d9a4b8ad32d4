"""Par: how long a skilled player takes. docs/difficulty.md has the method and its limits.

It is worked out in integers, so that every machine agrees. Nothing here imports LLVM.
"""

from typing import NamedTuple

# The width plus the height of the largest board in the fit. Larger boards are played at its speed.
LONGEST_SPAN = 46


class Weights(NamedTuple):
    """Milliseconds for a game, a point of 3BV, a click of ZiNi and an opening.

    Each click is slower on a larger board: the sum grows by `span` thousandths for each square of
    the width plus the height.
    """

    base: int
    bbbv: int
    zini: int
    openings: int
    span: int


# Fitted by benchmarks/par_fit.py. Ratings and campaigns rest on these, so they never change.
PAR_MILLISECONDS = Weights(base=210, bbbv=92, zini=88, openings=307, span=29)


def par_hundredths(
    weights: Weights, width: int, height: int, bbbv: int, zini: int, openings: int
) -> int:
    """Return par in hundredths of a second. Kernels compile this as it is, and need int64."""
    work = weights.base + weights.bbbv * bbbv + weights.zini * zini + weights.openings * openings
    slowing = 1000 + weights.span * min(width + height, LONGEST_SPAN)
    return (work * slowing + 5000) // 10000

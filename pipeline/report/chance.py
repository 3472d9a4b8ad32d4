"""Whether a difference is more than chance, at any sample size and for any distribution.

If the boards in a group are interchangeable, the first is as likely to be any one of them. So
Chernoff's bound holds for the sum over all the groups' first boards: a gap of z or more, in a given
direction, has a chance of at most exp(-z * z / 2). For many boards, z is the usual z-score.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NEWTON_STEPS = 12
_LONGEST_STEP = 4.0  # in units of the values' range; keeps exp() finite


def limit_for(measures: int, false_alarms: float) -> float:
    """Return the gap that any of some measures passes by chance at most this often."""
    return math.sqrt(2 * math.log(2 * measures / false_alarms))


def widest_possible(groups: int, members: int) -> float:
    """Return the gap if the first board is the greatest in every group."""
    return math.sqrt(2 * groups * math.log(members))


def gap(values: NDArray[Any], replaced: float = 0) -> float:
    """Return how far the first members lie above the rest, for values indexed [member, group].

    `replaced` boards may have any value at all, so as much as they could explain is forgiven.
    """
    extent = float(values.max()) - float(values.min())
    if not extent:
        return 0.0
    centred = (values - values.mean(axis=0)) / extent
    total = float(centred[0].sum())
    excess = abs(total) - replaced
    if excess <= 0:
        return 0.0
    return math.copysign(math.sqrt(2 * _exponent(centred * np.sign(total), excess)), total)


def _exponent(centred: NDArray[np.float64], excess: float) -> float:
    """Return Chernoff's exponent. Any tilt gives a true bound; Newton's method finds the best."""
    tilt = best = 0.0
    for _ in range(_NEWTON_STEPS):
        weights = np.exp(tilt * centred)
        totals = weights.sum(axis=0)
        best = max(best, tilt * excess - float(np.log(totals / len(centred)).sum()))
        means = (weights * centred).sum(axis=0) / totals
        variance = float(((weights * centred**2).sum(axis=0) / totals - means**2).sum())
        step = (excess - float(means.sum())) / max(variance, 1e-12)
        if step * step * variance < 1e-5:
            break
        tilt = max(tilt + min(step, _LONGEST_STEP), tilt / 2)
    return best


def rough_gaps(values: NDArray[Any]) -> NDArray[np.float64]:
    """Return plain z-scores for small counts indexed [member, group, measure]: a quick ranking."""
    members, groups, measures = values.shape
    total, variance = np.zeros(measures), np.zeros(measures)
    for first in range(0, groups, run := 1_000_000 // (members * measures) + 1):
        part = values[:, first : first + run].astype(np.float32)
        part -= part.mean(axis=0)
        total += part[0].sum(axis=0)
        variance += np.einsum("ijk,ijk->k", part, part) / members
    return total / np.sqrt(np.maximum(variance, 1e-12))

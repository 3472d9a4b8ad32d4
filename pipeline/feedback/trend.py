"""A regression over boards, which allows for their scatter and is not bent by the few far off."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minebank.pipeline.pace.fit import Reals

_FAR_SHARE, _FAR_WIDTH = 0.03, 4  # this share of boards is expected to stray so many times as far
_GUESS_BOARDS = 3  # the guess at the scatter counts as so many boards
_STEPS = 30


class Trend(NamedTuple):
    """Each board's `excess` is over what the other boards predict, with the `variance` of that.

    `scatter` is the deviation of ordinary boards, which no number of attempts would remove.
    """

    weights: Reals
    errors: Reals
    excess: Reals
    variance: Reals
    scatter: float


def fit_trend(
    values: Reals, variance: Reals, columns: Reals, doubts: ArrayLike, scatter: float
) -> Trend:
    """Fit each column's weight, expected to be 0 give or take its doubt. `scatter` is a guess."""
    pull, guess = np.diag(np.asarray(doubts, np.float64) ** -2), scatter
    ordinary = np.ones(len(values))
    for _ in range(_STEPS):
        trust = ordinary / (variance + scatter**2)
        covariance = np.linalg.inv(columns.T * trust @ columns + pull)
        weights = covariance @ (columns.T @ (trust * values))
        unsure = (columns @ covariance * columns).sum(axis=1)
        others = np.maximum(1 - trust * unsure, 1e-9)  # their part in a board's own prediction
        excess, error = (values - columns @ weights) / others, variance + unsure / others

        squares = np.minimum(excess**2 / (error + scatter**2), 100)
        far = _FAR_SHARE / _FAR_WIDTH * np.exp(squares * (1 - _FAR_WIDTH**-2) / 2)
        ordinary = 1 / (1 + far)
        telling = ordinary * (scatter**2 / (error + scatter**2)) ** 2
        seen = telling[telling > 0] @ (excess**2 - error)[telling > 0]
        scatter = np.sqrt(
            (max(seen, 0) + _GUESS_BOARDS * guess**2) / (telling.sum() + _GUESS_BOARDS)
        )
    return Trend(weights, np.sqrt(covariance.diagonal()), excess, error, float(scatter))

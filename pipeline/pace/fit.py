"""Fit par's weights to times, by least squares on their logarithm, and judge the fit.

Each player has a factor of their own, so a slow player who only met large boards does not make
those boards look slow.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.par import LONGEST_SPAN, Weights

Reals: TypeAlias = NDArray[np.float64]
Games: TypeAlias = NDArray[Any]  # of GAME

FEATURES = ("width", "height", "bbbv", "zini", "openings")
GAME = np.dtype([*((name, "i8") for name in (*FEATURES, "player")), ("seconds", "f8")])
FOLDS = 5

# How firmly the logarithm of each weight is held to where it began. Where games say nothing, such
# as of `span` when all are of one size, that decides. A few hundred games outweigh it.
_PULL = 0.05
_MOST_STEPS = 200


def log_par(weights: Weights, games: Games) -> Reals:
    """Return the logarithm of each game's par, in seconds."""
    return _model(np.array(weights, np.float64), games)[0]


def fit(games: Games, guess: Weights) -> Weights:
    """Return the weights that fit best, scaled to the median player. `guess` must be positive."""
    players, times = _numbered(games["player"]), np.log(games["seconds"])
    first = np.log(np.array(guess, np.float64))

    def errors(logs: Reals) -> tuple[Reals, Reals]:
        predicted, slopes = _model(np.exp(logs), games)
        return _centred(times - predicted, players), slopes

    def cost(logs: Reals) -> float:
        return float((errors(logs)[0] ** 2).sum() + _PULL * ((logs - first) ** 2).sum())

    logs = first
    for _ in range(_MOST_STEPS):  # Gauss-Newton
        error, slopes = errors(logs)
        slopes = np.column_stack([_centred(column, players) for column in slopes.T])
        curvature = slopes.T @ slopes + _PULL * np.eye(len(logs))
        step = np.linalg.solve(curvature, slopes.T @ error - _PULL * (logs - first))
        step /= max(1, np.abs(step).max())
        before = cost(logs)
        while cost(logs + step) > before and np.abs(step).max() > 1e-9:
            step /= 2
        logs = logs + step
        if np.abs(step).max() < 1e-6:
            break
    weights = np.exp(logs)
    weights[:-1] *= np.exp(np.median(_means(times - _model(weights, games)[0], players)))
    base, *rest = (round(weight) for weight in weights.tolist())
    return Weights(max(base, 10), *rest)  # so that no par is rounded to zero


def left_out(games: Games, train: Callable[[Games], Weights]) -> Reals:
    """Return each game's `log_par` under weights that were fitted without it."""
    folds = np.arange(len(games)) % FOLDS
    predicted = np.empty(len(games))
    for fold in range(FOLDS):
        out = folds == fold
        predicted[out] = log_par(train(games[~out]), games[out])
    return predicted


def correlation(predicted: Reals, games: Games) -> float | None:
    """Correlate with the logarithm of time, within each player. None if either never varies."""
    players = _numbered(games["player"])
    x, y = _centred(predicted, players), _centred(np.log(games["seconds"]), players)
    if min(x @ x, y @ y) < 1e-12:
        return None
    return float(x @ y / np.sqrt((x @ x) * (y @ y)))


def _model(weights: Reals, games: Games) -> tuple[Reals, Reals]:
    """Return the logarithm of par, and its slope along the logarithm of each weight."""
    counts = [np.ones(len(games)), games["bbbv"], games["zini"], games["openings"]]
    parts = np.column_stack(counts) * weights[:-1] / 1000
    work = parts.sum(axis=1)
    extra = weights[-1] * np.minimum(games["width"] + games["height"], LONGEST_SPAN) / 1000
    slopes = np.column_stack([parts / work[:, None], extra / (1 + extra)])
    return np.log(work * (1 + extra)), slopes


def _numbered(players: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.unique(players, return_inverse=True)[1]


def _means(values: Reals, players: NDArray[np.intp]) -> Reals:
    means: Reals = np.bincount(players, values) / np.bincount(players)
    return means


def _centred(values: Reals, players: NDArray[np.intp]) -> Reals:
    return values - _means(values, players)[players]

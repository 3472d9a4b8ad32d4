"""Fit par's weights to times, by least squares on their logarithm, and judge the fit.

Each player has a factor of their own, so a slow player who only met large boards does not make
those boards look slow.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.difficulty.par import LONGEST_SPAN, Weights
from minebank.pipeline.pace.file import LEAST, MOST

Reals: TypeAlias = NDArray[np.float64]
Games: TypeAlias = NDArray[Any]  # of GAME

_COUNTS = ("player", "width", "height", "bbbv", "zini", "openings")
GAME = np.dtype([*((name, "i8") for name in _COUNTS), ("seconds", "f8")])
FOLDS = 5

_MOST_STEPS = 200


def features(board: Board) -> tuple[int, ...]:
    """Return the fields of a GAME between its player and its seconds. This loads LLVM."""
    from minebank.engine.difficulty.zini import zini
    from minebank.engine.scores import score

    layout, grid = board.layout, board.grid
    scores = score(layout, grid)
    return *layout.shape[::-1], scores.bbbv, zini(layout, grid), scores.openings


def log_par(weights: Weights, games: Games) -> Reals:
    """Return the logarithm of each game's par, in seconds."""
    return _model(np.array(weights, np.float64), games)[0]


def fit(games: Games, guess: Weights) -> Weights:
    """Return the weights that fit best, scaled to the median player. `guess` must be positive."""
    players, times = numbered(games["player"]), np.log(games["seconds"])
    first = np.log(np.array(guess, np.float64))

    def errors(logs: Reals) -> tuple[Reals, Reals]:
        predicted, slopes = _model(np.exp(logs), games)
        return centred(times - predicted, players), slopes

    # The guess is taken to be good to a factor of 2. Where games say nothing, as of `span` when
    # all are of one size, it decides. The noisier they are, the more it takes to outweigh it.
    logs, pull = first, max(float(errors(first)[0].var()), 1e-6) / np.log(2) ** 2

    def cost(logs: Reals) -> float:
        return float((errors(logs)[0] ** 2).sum() + pull * ((logs - first) ** 2).sum())

    for _ in range(_MOST_STEPS):  # Gauss-Newton
        error, slopes = errors(logs)
        slopes = np.column_stack([centred(column, players) for column in slopes.T])
        curvature = slopes.T @ slopes + pull * np.eye(len(logs))
        step = np.linalg.solve(curvature, slopes.T @ error - pull * (logs - first))
        step /= max(1, np.abs(step).max())
        before = cost(logs)
        while cost(logs + step) > before and np.abs(step).max() > 1e-9:
            step /= 2
        logs = logs + step
        if np.abs(step).max() < 1e-6:
            break
    return scaled(games, np.exp(logs))


def scaled(games: Games, shape: Weights | Reals) -> Weights:
    """Return weights of the same proportions, at the pace of the median player."""
    weights = np.array(shape, np.float64)
    slower = np.log(games["seconds"]) - _model(weights, games)[0]
    weights[:-1] *= np.exp(np.median(_means(slower, numbered(games["player"]))))
    return Weights(*np.clip(weights.round(), LEAST, MOST).astype(int).tolist())


def left_out(games: Games, guess: Weights) -> Reals:
    """Return each game's `log_par` under weights that were fitted without it."""
    folds = np.arange(len(games)) % FOLDS
    each = np.array([log_par(fit(games[folds != k], guess), games) for k in range(FOLDS)])
    # Folds may differ in their median player, which says nothing of the boards.
    each += each.mean() - each.mean(axis=1, keepdims=True)
    predicted: Reals = each[folds, np.arange(len(games))]
    return predicted


def correlation(predicted: Reals, games: Games) -> float | None:
    """Correlate with the logarithm of time, within each player. None if either never varies."""
    x, y = _standard(predicted, games), _standard(np.log(games["seconds"]), games)
    return float((x * y).mean()) if x.any() and y.any() else None


def margin(one: Reals, other: Reals, games: Games) -> float:
    """Return two standard errors of the difference between two predictions' `correlation`."""
    y = _standard(np.log(games["seconds"]), games)
    # What each game adds to a correlation, to first order.
    first, second = (
        x * y - (x * y).mean() * (x**2 + y**2) / 2
        for x in (_standard(one, games), _standard(other, games))
    )
    return float(2 * (first - second).std() / np.sqrt(comparisons(games)))


def comparisons(games: Games) -> int:
    """Count the games that tell boards apart. A player's first only tells that player's pace."""
    return len(games) - len(np.unique(games["player"]))


def _standard(values: Reals, games: Games) -> Reals:
    """Take away each player's mean, and scale to a deviation of 1, unless nothing is left."""
    within = centred(values, numbered(games["player"]))
    deviation = float(within.std())
    return within / deviation if deviation > 1e-9 else np.zeros_like(within)


def _model(weights: Reals, games: Games) -> tuple[Reals, Reals]:
    """Return the logarithm of par, and its slope along the logarithm of each weight."""
    counts = [np.ones(len(games)), games["bbbv"], games["zini"], games["openings"]]
    parts = np.column_stack(counts) * weights[:-1] / 1000
    work = parts.sum(axis=1)
    extra = weights[-1] * np.minimum(games["width"] + games["height"], LONGEST_SPAN) / 1000
    slopes = np.column_stack([parts / work[:, None], extra / (1 + extra)])
    return np.log(work * (1 + extra)), slopes


def numbered(players: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.unique(players, return_inverse=True)[1]


def _means(values: Reals, players: NDArray[np.intp]) -> Reals:
    means: Reals = np.bincount(players, values) / np.bincount(players)
    return means


def centred(values: Reals, players: NDArray[np.intp]) -> Reals:
    return values - _means(values, players)[players]

"""Measure each board by one signal at a time: how long wins take, losses, quits or hints.

An attempt's outcome is put down to the sum of its board, its player, and which try it was. So a
late board does not look easy because only strong players reached it. Times are log-logistic, whose
long tails let a break for lunch count for little. The other signals are log-odds.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.feedback.attempts import LOST, QUIT, WON, Attempts
from minebank.pipeline.pace.fit import Reals

# From the sum for each attempt, the slope of its log-likelihood, and the information in it.
Scoring: TypeAlias = Callable[[Reals], tuple[Reals, Reals]]

SLOPE = float(np.log(2)) / 10  # ten points are twice the effort, and so about twice the odds

_FEWEST_EVENTS = 10
_BOARD_PULL = 1 / 1.5**2  # only keeps a board finite that nobody won, or nobody lost
_LEAST_SCALE = 0.05
_MOST_STEPS = 40


class Signal(NamedTuple):
    """A measure of each board, and its variance, which is infinite where nothing is known.

    Before any results, a point of rating is expected to add SLOPE to it, give or take `doubt`.
    """

    name: str
    measure: Reals
    variance: Reals
    doubt: float


def signals(attempts: Attempts, tries: NDArray[np.int64], ratings: Reals) -> Iterator[Signal]:
    """Yield the signals that these attempts have enough of."""
    result, hints = attempts["result"], attempts["hints"]

    def measured(rows: NDArray[np.bool_], scoring: Scoring, first: Reals) -> tuple[Reals, Reals]:
        return _fit(attempts[rows], tries[rows], scoring, first)

    timed = attempts["seconds"] > 0
    times, won = np.log(attempts["seconds"][timed]), result[timed] == WON
    if won.sum() >= _FEWEST_EVENTS and (times[won] == np.median(times[won])).mean() > 0.5:
        yield Signal("times", 0 * ratings, 0 * ratings + np.inf, 0)  # the one time is a filler
    elif won.sum() >= _FEWEST_EVENTS:
        first = SLOPE * ratings
        first += np.median((times - first[attempts["board"][timed]])[won])
        yield Signal("times", *measured(timed, _timing(times, won), first), SLOPE / 4)
    shares = {
        "losses": np.where(result == QUIT, np.nan, result == LOST),
        "quits": (result == QUIT).astype(np.float64),
        "hints": hints / (1 + hints),  # so that one player's fifty are not fifty players' one
    }
    for name, share in shares.items():
        known = ~np.isnan(share)
        if min((share[known] > 0).sum(), (share[known] < 1).sum()) >= _FEWEST_EVENTS:
            mean = share[known].mean()
            first = np.log(mean / (1 - mean)) + SLOPE * (ratings - ratings.mean())
            yield Signal(name, *measured(known, _odds(share[known]), first), SLOPE / 3)


def _timing(times: Reals, won: NDArray[np.bool_]) -> Scoring:
    """A game that was lost or quit says only that a win would have taken longer."""

    def scoring(sums: Reals) -> tuple[Reals, Reals]:
        scale = max(np.median(np.abs(times - sums)[won]) / np.log(3), _LEAST_SCALE)
        slower = _logistic((times - sums) / scale)
        score = np.where(won, 2 * slower - 1, slower)
        return score / scale, np.where(won, 1 / 3, slower * (1 - slower / 2) / 2) / scale**2

    return scoring


def _odds(shares: Reals) -> Scoring:
    def scoring(sums: Reals) -> tuple[Reals, Reals]:
        expected = _logistic(sums)
        return shares - expected, expected * (1 - expected)

    return scoring


def _logistic(values: Reals) -> Reals:
    chances: Reals = (1 + np.tanh(values / 2)) / 2
    return chances


def _fit(
    attempts: Attempts, tries: NDArray[np.int64], scoring: Scoring, first: Reals
) -> tuple[Reals, Reals]:
    """Fit players, tries and boards in turn, from a `first` guess at each board."""
    player, board = (np.ascontiguousarray(attempts[name]) for name in ("player", "board"))
    sums = first[board]
    skills, retries, boards = np.zeros(player.max() + 1), np.zeros(tries.max() + 1), 0 * first

    def improve(effects: Reals, of: NDArray[np.int64], pull: float) -> float:
        score, information = (np.bincount(of, each, len(effects)) for each in scoring(sums))
        step = np.clip((score - pull * effects) / (information + pull), -1, 1)
        effects += step
        sums[:] += step[of]
        return float(np.abs(step).max())

    for _ in range(_MOST_STEPS):
        # A player is taken for average until their games say otherwise. For times, one game does.
        pull = max(1, float(scoring(sums)[1].max()) / 2)
        improve(retries, tries, _BOARD_PULL)
        improve(skills, player, pull)
        if improve(boards, board, _BOARD_PULL) < 0.002:
            break
    score, information = scoring(sums)
    # The part of an attempt that goes to learn the player's skill tells nothing of the board.
    information *= 1 - information / (np.bincount(player, information) + pull)[player]
    noise = max((score**2).sum() / information.sum(), 0.25)  # 1, if players follow the model
    total = np.bincount(board, information, len(first))
    with np.errstate(divide="ignore", invalid="ignore"):
        # Undo the pull, since the variance says how little a board with few attempts is known.
        unpulled = np.where(total > 0, boards + np.bincount(board, score, len(first)) / total, 0)
        return first + unpulled, noise / total

"""Attempts at boards, in the order of play, and what that order tells."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.pace.fit import Reals, centred, numbered

Attempts: TypeAlias = NDArray[Any]  # of ATTEMPT

RESULTS = ("won", "lost", "quit")
WON, LOST, QUIT = range(len(RESULTS))
# Players and boards are numbers from 0. Seconds are 0 where none were logged.
ATTEMPT = np.dtype(
    [("player", "i8"), ("board", "i8"), ("result", "i1"), ("seconds", "f8"), ("hints", "f8")]
)
MOST_TRIES = 4

_SLOW_LEARNING = 50  # boards


def before_known(attempts: Attempts) -> tuple[Attempts, NDArray[np.int64]]:
    """Return those made before the player knew the board, and which try each was, from 0.

    A player knows a board after winning it, or after MOST_TRIES tries.
    """
    pairs = _pairs(attempts)
    tries = _earlier(pairs, np.ones(len(pairs), np.int64))
    fresh = (tries < MOST_TRIES) & (_earlier(pairs, attempts["result"] == WON) == 0)
    return attempts[fresh], tries[fresh]


def seem_reversed(attempts: Attempts) -> bool:
    """Whether players mostly lost a board after winning it, as in a file with the newest first."""
    pairs, won = _pairs(attempts), attempts["result"] == WON
    after = (_earlier(pairs, won) > 0)[~won].sum()
    before = (_earlier(pairs[::-1], won[::-1])[::-1] > 0)[~won].sum()
    return bool(after > 2 * before + 10)


def practice(attempts: Attempts, tries: NDArray[np.int64], boards: int) -> Reals:
    """Return how practised each board's players were, beside the same players on other boards.

    There is a column for quick learning and one for slow. Each is a logarithm of the number of
    boards that they had met, since learning slows down.
    """
    firsts = attempts[tries == 0]
    met = _earlier(firsts["player"], np.ones(len(firsts), np.int64))
    players, board = numbered(firsts["player"]), firsts["board"]
    counts, found = np.bincount(board, minlength=boards), np.zeros((2, boards))
    for each, learnt in zip(found, (np.log1p(met), np.log1p(met / _SLOW_LEARNING)), strict=True):
        for _ in range(20):
            rest = centred(learnt - each[board], players)
            each += np.bincount(board, rest, boards) / (counts + 1)
    return found.T


def last_boards(attempts: Attempts, tries: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the last new board that each player met. Going back to an old one does not count."""
    firsts = attempts[tries == 0][::-1]
    boards: NDArray[np.int64] = firsts["board"][np.unique(firsts["player"], return_index=True)[1]]
    return boards


def _pairs(attempts: Attempts) -> NDArray[np.int64]:
    """Return a number for each attempt, which those of one player at one board share."""
    pairs: NDArray[np.int64] = attempts["board"] + attempts["player"] * 2**32
    return pairs


def _earlier(groups: NDArray[np.int64], values: NDArray[Any]) -> NDArray[np.int64]:
    """For each row, add up the values of the rows above it in its group."""
    order = np.argsort(groups, kind="stable")
    before = np.cumsum(values[order]) - values[order]
    sums = np.empty(len(groups), np.int64)
    sums[order] = before - before[np.searchsorted(groups[order], groups[order])]
    return sums

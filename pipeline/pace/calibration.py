"""Fit a pace to a game's own times, and say how far it can be trusted."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.par import PAR_MILLISECONDS
from minebank.pipeline.pace import fit
from minebank.pipeline.pace.file import Pace

FEWEST_COMPARISONS = 30
FAR_OFF = 10  # times a player's usual pace, or that part of it


@dataclass(frozen=True)
class Fitted:
    """A pace, and correlations on games left out of its fit. They are None with too few games."""

    pace: Pace
    correlation: float | None = None
    correlation_3bv: float | None = None
    correlation_default: float | None = None
    margin: float | None = None


def far_off(games: fit.Games) -> NDArray[np.bool_]:
    """Mark the times that say nothing of a board, such as that of a game left open overnight."""
    slower = np.log(games["seconds"]) - fit.log_par(PAR_MILLISECONDS, games)
    order = np.lexsort((slower, games["player"]))
    _, firsts, counts = np.unique(games["player"][order], return_index=True, return_counts=True)
    usual = np.empty(len(games))
    usual[order] = np.repeat(slower[order][firsts + (counts - 1) // 2], counts)  # the lower median
    marked: NDArray[np.bool_] = np.abs(slower - usual) > np.log(FAR_OFF)
    return marked


def fit_pace(games: fit.Games) -> Fitted:
    """Fit every weight if the games allow that. If not, only scale the default pace to them."""
    games = np.sort(games)  # so that the order of the rows does not matter
    default = fit.log_par(PAR_MILLISECONDS, games)
    bbbv = np.log(np.maximum(games["bbbv"], 1))
    before = fit.correlation(default, games)
    if before is None or fit.comparisons(games) < FEWEST_COMPARISONS:
        return Fitted(Pace(fit.scaled(games, PAR_MILLISECONDS)))
    predicted = fit.left_out(games, PAR_MILLISECONDS)
    figures = (
        fit.correlation(predicted, games) or 0.0,
        fit.correlation(bbbv, games) or 0.0,  # where all have one 3BV, it predicts nothing
        before,
        fit.margin(predicted, bbbv, games),
    )
    return Fitted(Pace(fit.fit(games, PAR_MILLISECONDS)), *(round(each, 4) for each in figures))

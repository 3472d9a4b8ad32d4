"""Join the signals into points of rating, and say which boards, patterns and tiers stand out."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.patterns import OFFERED
from minebank.pipeline.feedback.attempts import Attempts, practice
from minebank.pipeline.feedback.signals import SLOPE, Signal, signals
from minebank.pipeline.feedback.trend import fit_trend
from minebank.pipeline.pace.fit import Reals
from minebank.pipeline.pages.summary import TIERS, Levels

HARDER, EASIER, AS_RATED, TOO_FEW = "harder", "easier", "as_rated", "too_few"
# The share of named boards that may be chance, and so of the runs that name one where none is off.
FALSE_ALARMS = 0.05
FEWEST_PLAYERS = 10
# In points of rating.
USUAL_SCATTER, LEAST_SCATTER = 2.5, 2.0
WORST_ERROR = 3.0  # with a larger standard error, a board 12 points off would mostly be missed

_BENDS = np.array([3, 3, 8])  # the doubts about the bend 20 points out, and each kind of practice
_COST, _LEAST_COST = 8.0, 1.0  # the doubt about what a pattern costs, and the least worth naming

_FAR, _FAR_ALARMS = 7.0, 0.2  # the points from which a board may be named on less, and that share
_ON_HARDER = 0.8  # the part of the false alarms that is risked on hard boards, which do more harm
_ALONE = 5  # deviations at which one signal names a board by itself
_PLAYERS_GUESSED = 30  # that a board needs, where nothing is known yet
_FEWEST_BOARDS = 3  # with a pattern or a tier, and without
_FREE = 100.0  # a doubt that holds nothing back
_Z95 = 1.96


class Cost(NamedTuple):
    """How many points harder the boards with a pattern, or of a tier, play than the others."""

    boards: int
    points: float
    margin: float
    verdict: str


@dataclass(frozen=True)
class Judgement:
    """For each board, the points by which it plays harder, give or take a 95% `margin`."""

    excess: Reals
    margin: Reals
    verdicts: NDArray[Any]
    wanting: Reals  # how many more players a board needs
    signs: dict[str, Reals]  # for each signal, by how many deviations a board is off
    shares: dict[str, float]  # each signal's part in a typical verdict
    scatter: float
    patterns: dict[str, Cost]
    tiers: dict[str, Cost]


class _Reading(NamedTuple):
    """One signal's view of each board, in points of rating."""

    excess: Reals
    variance: Reals
    spread: Reals  # the variance, and the scatter among boards
    stretch: float  # how unsure the size of a point is, as a share


def judge(attempts: Attempts, tries: NDArray[np.int64], levels: Levels) -> Judgement:
    """Judge boards against each other, by attempts that `before_known` has chosen."""
    ratings = levels["rating"] - levels["rating"].mean()
    # What is usual rises with the rating, may bend, and falls with practice.
    usual = np.column_stack([ratings, ratings**2 / 400, practice(attempts, tries, len(levels))])
    usual = np.column_stack([np.ones(len(levels)), usual - usual.mean(axis=0)])
    measured = list(signals(attempts, tries, ratings))
    readings = {each.name: _read(each, usual) for each in measured if _may_rise(each, usual)}
    # A row for each signal, and a column for each board. The first row stands for knowing nothing.
    nothing = _Reading(0 * ratings, 0 * ratings + _FREE**2, 0 * ratings + _FREE**2, 0)
    excesses, variances, spreads, stretches = map(
        np.array, zip(nothing, *readings.values(), strict=True)
    )
    shares = 1 / spreads / (1 / spreads).sum(axis=0)
    excess = (shares * excesses).sum(axis=0)
    variance = (shares**2 * np.where(shares > 0, variances, 0)).sum(axis=0)
    stretch = stretches @ shares
    scatter = fit_trend(excess, variance, usual[:, :1], [_FREE], USUAL_SCATTER).scatter
    patterns, tiers = _costs(excess, variance, usual, levels)

    players = np.bincount(attempts["board"][tries == 0], minlength=len(levels))
    enough = players >= FEWEST_PLAYERS
    named = np.zeros(len(levels), np.bool_)
    deviations = (excess / np.sqrt(variance + max(scatter, LEAST_SCATTER) ** 2))[enough]
    named[enough] = _beyond_chance(deviations, FALSE_ALARMS, _ON_HARDER)
    if named.any():  # these boards do stray, so another that seems far off most likely is
        likely = _beyond_chance(deviations, _FAR_ALARMS, _ON_HARDER)
        named[enough] |= likely & (np.abs(excess[enough]) > _FAR)
    # An easy board does little harm, so it can wait until it is known how easy.
    named &= (excess > 0) | (variance <= WORST_ERROR**2)
    # A trap is lost far too often, yet its wins take the usual time. The average would hide it.
    signs = excesses / np.sqrt(spreads)
    for at in np.flatnonzero(enough & ~named & (signs.max(axis=0) > _ALONE)):
        row = signs[:, at].argmax()
        excess[at], variance[at] = excesses[row, at], variances[row, at]
        stretch[at], named[at] = stretches[row], True

    # Variance falls as 1 / players. A board with hardly any is taken to need what the others do.
    known = variance < _FREE**2 / 4
    needs = players * variance / WORST_ERROR**2
    needs[~(known & enough)] = np.median(needs[known]) if known.any() else _PLAYERS_GUESSED
    wanting = np.maximum(needs, FEWEST_PLAYERS) - players
    parts = dict(zip(readings, np.average(shares[1:], 1, players).tolist(), strict=True))
    return Judgement(
        excess=excess,
        margin=_Z95 * np.sqrt(variance + (stretch * excess) ** 2),
        verdicts=_verdicts(excess, named, ~enough | (variance > WORST_ERROR**2)),
        wanting=np.maximum(wanting, 1),
        signs=dict(zip(readings, signs[1:], strict=True)),
        shares={each.name: parts.get(each.name, 0.0) for each in measured},
        scatter=scatter,
        patterns=patterns,
        tiers=tiers,
    )


def _may_rise(signal: Signal, usual: Reals) -> bool:
    """One that surely stays flat as ratings rise, like a clock left running, would hide others."""
    if np.isinf(signal.variance).all():
        return False
    doubts = [_FREE, _FREE, *(_BENDS * SLOPE)]
    trend = fit_trend(signal.measure, signal.variance, usual, doubts, USUAL_SCATTER * SLOPE)
    return bool(trend.weights[1] + _Z95 * trend.errors[1] > SLOPE / 3)


def _read(signal: Signal, usual: Reals) -> _Reading:
    rest = signal.measure - SLOPE * usual[:, 1]
    doubts = [_FREE, signal.doubt, *(_BENDS * SLOPE)]
    trend = fit_trend(rest, signal.variance, usual, doubts, USUAL_SCATTER * SLOPE)
    # A signal that hardly rises with the rating gives huge points, and so gets next to no say.
    slope = max(SLOPE + trend.weights[1], SLOPE / 4)
    variance = trend.variance / slope**2
    spread = variance + max(trend.scatter / slope, LEAST_SCATTER) ** 2
    return _Reading(trend.excess / slope, variance, spread, trend.errors[1] / slope)


def _costs(
    excess: Reals, variance: Reals, usual: Reals, levels: Levels
) -> tuple[dict[str, Cost], dict[str, Cost]]:
    """Patterns come together, so they are fitted together. Each tier is held against the rest."""
    patterns = {str(each): levels[each.column] > 0 for each in OFFERED}
    tiers = {str(tier): levels["tier"] == tier for tier in TIERS}
    played, found = variance < _FREE**2 / 4, []
    for group in [list(patterns.values()), *([each] for each in tiers.values())]:
        doubts = [_FREE] * usual.shape[1] + [_COST] * len(group)
        trend = fit_trend(excess, variance, np.column_stack([usual, *group]), doubts, USUAL_SCATTER)
        boards, own = np.sum(np.array(group) & played, axis=1), slice(-len(group), None)
        found.append(np.array([boards, trend.weights[own], trend.errors[own]]))
    boards, points, errors = np.hstack(found)
    rare = np.minimum(boards, played.sum() - boards) < _FEWEST_BOARDS
    named = _beyond_chance(points / errors, FALSE_ALARMS) & (np.abs(points) > _LEAST_COST) & ~rare
    verdicts = _verdicts(points, named, rare | (errors > WORST_ERROR))
    costs = map(
        Cost,
        boards.astype(int).tolist(),
        points.round(1).tolist(),
        (_Z95 * errors).round(1).tolist(),
        verdicts.tolist(),
    )
    return {name: next(costs) for name in patterns}, {name: next(costs) for name in tiers}


def _beyond_chance(deviations: Reals, alarms: float, on_harder: float = 0.5) -> NDArray[np.bool_]:
    """Benjamini and Hochberg's rule: the more are tested, the further out one must be."""
    tails = np.array([math.erfc(abs(each) / math.sqrt(2)) / 2 for each in deviations])
    chances = tails / np.where(deviations > 0, on_harder, 1 - on_harder)
    ordered = np.sort(chances)
    passing = ordered[ordered * len(ordered) <= alarms * np.arange(1, len(ordered) + 1)]
    named: NDArray[np.bool_] = chances <= passing.max(initial=-1)
    return named


def _verdicts(excess: Reals, named: NDArray[np.bool_], unsure: NDArray[np.bool_]) -> NDArray[Any]:
    return np.select([named & (excess > 0), named, unsure], [HARDER, EASIER, TOO_FEW], AS_RATED)

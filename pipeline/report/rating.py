"""Tiers, stalls, patterns, par and rating of some boards: how many to rate, and their figures."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.facts import RATING
from minebank.engine.difficulty.patterns import OFFERED, TOP_TIER
from minebank.engine.errors import TooHardError
from minebank.pipeline.bank.rows import Rows, evenly, is_rated, rated, ratings_of, select

PERCENTILES = (5, 25, 50, 75, 95)
TIERS = range(1, TOP_TIER + 1)

_SQUARES, _FEWEST, _MOST = 1_000_000, 200, 6000


def most_rated(width: int, height: int) -> int:
    """Return how many boards to rate. Rating costs more than making them, so it is bounded."""
    return min(max(_SQUARES // (width * height), _FEWEST), _MOST)


def rated_or_blank(rows: Rows) -> Rows:
    """Rate rows of a bank that may be unsound. One that cannot be played gets tier 0."""
    square = rows["start_y"].astype(np.int64) * rows["width"] + rows["start_x"]
    safe = rows["mines"][np.arange(len(rows)), square // 8] >> 7 - square % 8 & 1 == 0
    ratings = np.zeros(len(rows), RATING)
    if safe.any():
        with suppress(TooHardError):  # verifying reports such a board
            ratings[safe] = ratings_of(select(rows, safe))
    return rated(rows, ratings)


def rated_sample(rows: Rows, most: int) -> Rows:
    """Rate evenly spaced rows, or take all if they are rated. Leave out any that needs a guess."""
    if not is_rated(rows):
        rows = rated_or_blank(rows[evenly(most, len(rows))])
    return select(rows, rows["tier"] > 0)


def tier_counts(rows: Rows | Mapping[str, NDArray[Any]]) -> dict[str, int]:
    return {str(tier): int(np.sum(rows["tier"] == tier)) for tier in TIERS}


def pattern_counts(rows: Rows | Mapping[str, NDArray[Any]]) -> dict[str, int]:
    """Count the boards in which some stall offers each pattern."""
    return {str(pattern): int(np.count_nonzero(rows[pattern.column])) for pattern in OFFERED}


def rated_figures(rows: Rows) -> dict[str, Any]:
    """Return the JSON keys that describe a bank's rated boards."""
    return {
        "rated_boards": len(rows),
        "tiers": tier_counts(rows),
        "patterns": pattern_counts(rows),
        **{name: _spread(rows[name]) for name in ("stalls", "par_seconds", "rating")},
    }


def _spread(values: NDArray[Any]) -> dict[str, Any] | None:
    if not len(values):
        return None
    marks = np.percentile(values, PERCENTILES, method="inverted_cdf").tolist()
    return {
        "mean": float(values.mean()),
        "sd": float(values.std()),
        "min": values.min().item(),
        "max": values.max().item(),
        "percentiles": dict(zip(map(str, PERCENTILES), marks, strict=True)),
    }

"""Rating a sample of a bank's rows."""

from contextlib import suppress

import numpy as np

from minebank.engine.difficulty.facts import RATING
from minebank.engine.errors import TooHardError
from minebank.pipeline.bank.rows import Rows, evenly, is_rated, rated, ratings_of, select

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

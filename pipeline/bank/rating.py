"""Rating a sample of a bank's rows."""

from minebank.pipeline.bank.rows import Rows, evenly, is_rated, rated, ratings_of, select

_SQUARES, _FEWEST, _MOST = 1_000_000, 200, 6000


def most_rated(width: int, height: int) -> int:
    """Return how many boards to rate. Rating costs more than making them, so it is bounded."""
    return min(max(_SQUARES // (width * height), _FEWEST), _MOST)


def rated_or_blank(rows: Rows) -> Rows:
    """Rate rows of a bank that may be unsound. One that cannot be played gets tier 0."""
    return rated(rows, ratings_of(rows, unplayed={}) if len(rows) else None)


def rated_sample(rows: Rows, most: int) -> Rows:
    """Rate evenly spaced rows, or take all if they are rated. Leave out any that needs a guess."""
    if not is_rated(rows):
        rows = rated_or_blank(rows[evenly(most, len(rows))])
    return select(rows, rows["tier"] > 0)

"""Figures as people read them, the same on a page and in a terminal."""

import math
from collections.abc import Iterable
from itertools import groupby

METHODS = {
    "uniform": "uniform, exact",
    "walk": "walk, approximately uniform",
    "imported": "imported",
}


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def level_list(numbers: Iterable[int], most: int = 12) -> str:
    """Name rising levels, as in `levels 3, 7 to 9`. Only the first `most` runs are named."""
    by_run = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in by_run]
    names = [f"{run[0]} to {run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs]
    more = f" and {sum(map(len, runs[most:])):,} more" * (len(runs) > most)
    return f"level{'s' * (sum(map(len, runs)) > 1)} {', '.join(names[:most])}{more}"


def figure(value: float, digits: int = 3) -> str:
    """Return a number to at least so many significant digits, never with an exponent."""
    if not value:
        return "0"
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"


def percent(share: float, digits: int = 3) -> str:
    return f"{figure(100 * share, digits)}%"


def risk_percent(risk: float, under: str = "under ", over: str = "over ") -> str:
    """Return the odds of a mine in whole percent. A square in doubt never gets 0% or 100%."""
    whole = math.floor(100 * risk + 0.5)  # a half goes up, as in the game's page
    if whole in (0, 100) and 0 < risk < 1:
        return f"{over}99%" if whole else f"{under}1%"
    return f"{whole}%"


def amount(mean: float, is_share: bool) -> str:
    """Return a measure's mean. That of a yes-or-no measure is a share of the boards."""
    if is_share:
        return percent(mean)
    return f"{mean:.1f}" if abs(mean) >= 100 else f"{mean:z.2f}"


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{figure(seconds / length, 2)} {unit}"
    return f"{figure(seconds, 1 if seconds < 1 else 2)} s"

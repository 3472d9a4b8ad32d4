"""Figures as people read them, the same on a page and in a terminal."""

import math

METHODS = {
    "uniform": "uniform, exact",
    "walk": "walk, approximately uniform",
    "imported": "imported",
}


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def figure(value: float, digits: int = 3) -> str:
    """Return a number to at least so many significant digits, never with an exponent."""
    if not value:
        return "0"
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"


def percent(share: float, digits: int = 3) -> str:
    return f"{figure(100 * share, digits)}%"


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

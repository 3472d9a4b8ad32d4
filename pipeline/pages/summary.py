"""The summary of some rated boards, as JSON. Every page takes its figures from here.

Boards in an order of play, which may differ in size, are `Levels`: rated rows without layouts.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.facts import RATED
from minebank.engine.difficulty.patterns import OFFERED, TOP_TIER
from minebank.engine.grades import record_fields
from minebank.pipeline.bank.rows import Rows, grid_of

Levels: TypeAlias = Rows

PERCENTILES = (5, 25, 50, 75, 95)
TIERS = range(1, TOP_TIER + 1)

_FACTS = [("mine_count", "i4"), ("technique", "i4"), ("bbbv", "i4"), *record_fields(RATED)]
_LABELS = [("size", "O"), ("plain", "?"), ("chapter", "O"), ("teaches", "O"), ("replaced", "?")]
_LEVEL = np.dtype([("number", "i8"), *_LABELS, *_FACTS])


def levels_of(boards: Iterable[tuple[np.void, Mapping[str, Any]]]) -> Levels:
    """Take rated rows with their labels, and number them from 1. A missing label is "".

    `size` is the grid in words, such as `9x9` or `10x10 hex`.
    """
    levels = [
        (
            number,
            str(grid := grid_of(row)),
            grid.plain,
            labels.get("chapter") or "",
            labels.get("teaches") or "",
            bool(labels.get("replaces")),
            *(row[name] for name, _ in _FACTS),
        )
        for number, (row, labels) in enumerate(boards, 1)
    ]
    return np.array(levels, _LEVEL)


def chapters_of(levels: Levels) -> list[Levels]:
    """Cut the levels wherever the name of their chapter changes."""
    names = levels["chapter"]
    return np.split(levels, np.flatnonzero(names[1:] != names[:-1]) + 1)


def tier_counts(rows: Rows | Mapping[str, NDArray[Any]]) -> dict[str, int]:
    return {str(tier): int(np.sum(rows["tier"] == tier)) for tier in TIERS}


def pattern_counts(rows: Rows | Mapping[str, NDArray[Any]]) -> dict[str, int]:
    """Count the boards in which some stall offers each pattern."""
    return {str(pattern): int(np.count_nonzero(rows[pattern.column])) for pattern in OFFERED}


def rated_figures(rows: Rows) -> dict[str, Any]:
    """Return the JSON keys that describe a bank's rated rows, or levels."""
    return {
        "rated_boards": len(rows),
        "tiers": tier_counts(rows),
        "patterns": pattern_counts(rows),
        **{name: _distribution(rows[name]) for name in ("stalls", "par_seconds", "rating")},
    }


def first_offered(levels: Levels) -> dict[str, int]:
    """Return the number of the first level that offers each pattern, if any does."""
    numbers = {str(pattern): levels["number"][levels[pattern.column] > 0] for pattern in OFFERED}
    return {name: int(offering[0]) for name, offering in numbers.items() if len(offering)}


def first_taught(levels: Levels) -> dict[str, int]:
    """Return the number of each pattern's first lesson, if it has one."""
    firsts: dict[str, int] = {}
    for lesson in levels[levels["teaches"] != ""]:
        firsts.setdefault(lesson["teaches"], int(lesson["number"]))
    return firsts


def part_figures(levels: Levels) -> dict[str, Any]:
    """Describe some of the levels, such as a chapter, a size or a weekday."""
    facts = ("mine_count", "tier", "bbbv", "stalls", "par_seconds", "rating")
    return {
        "first": int(levels["number"][0]),
        "boards": len(levels),
        "sizes": list(dict.fromkeys(levels["size"])),
        **{name: spread(levels[name]) for name in facts},
    }


def part_cells(part: Mapping[str, Any]) -> dict[str, str]:
    """Return a part's figures as a row of a table."""

    def span(fact: str, form: str = "d") -> str:
        least, most = (format(part[fact][end], form) for end in ("min", "max"))
        return least if least == most else f"{least}-{most}"

    return {
        "Size": ("; " if any("," in size for size in part["sizes"]) else ", ").join(part["sizes"]),
        "Mines": span("mine_count"),
        "Tier": span("tier"),
        "Stalls": span("stalls"),
        "Par, s": span("par_seconds", ".1f"),
        "Rating": span("rating", ".1f"),
    }


def spread(values: NDArray[Any]) -> dict[str, Any]:
    return {"mean": float(values.mean()), "min": values.min().item(), "max": values.max().item()}


def _distribution(values: NDArray[Any]) -> dict[str, Any] | None:
    if not len(values):
        return None
    marks = np.percentile(values, PERCENTILES, method="inverted_cdf").tolist()
    percentiles = dict(zip(map(str, PERCENTILES), marks, strict=True))
    return spread(values) | {"sd": float(values.std()), "percentiles": percentiles}

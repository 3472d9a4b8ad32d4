"""The pictures of how hard some rated boards are, each with its words explained.

`others` may hold FRESH or OLD boards, to draw beside them.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.patterns import OFFERED
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.pages import charts, words
from minebank.pipeline.pages.charts import TIER_COLOURS, Picture, Series, Spread
from minebank.pipeline.pages.plot import Axis
from minebank.pipeline.pages.summary import Levels, pattern_counts, rated_figures, tier_counts

_MOST_DOTS = 60  # on a line; more would hide it
_STEEPEST = "#c81e14"
_CURVES = (
    ("Rating", "rating", Axis("rating"), f"{words.RATING} Ten points double the effort."),
    (
        "Par",
        "par_seconds",
        Axis("par, in seconds", reaches=(0,)),
        f"{words.PAR} Thought adds to the rating, not to par.",
    ),
)


def curves(
    levels: Levels,
    places: NDArray[Any],
    across: Axis,
    note: str,
    *,
    joined: bool = True,
    aside: NDArray[np.bool_] | None = None,
    dividers: Sequence[float] = (),
    steepest: Sequence[int] = (),
) -> list[Picture]:
    """Draw each level's rating and par at its place. Lessons are marked, and may stand `aside`.

    `steepest` is the places of the two levels of a step to mark.
    """
    lessons, replaced = levels["teaches"] != "", levels["replaced"]
    on_curve = np.ones(len(levels), np.bool_) if aside is None else ~aside
    dots = None if joined and on_curve.sum() > _MOST_DOTS else "circle"
    name = "levels" if lessons.any() or replaced.any() else ""
    note += f" {words.EXTRAPOLATED}" * (not levels["plain"].all())
    pictures = []
    for title, fact, up, meaning in _CURVES:
        values, step = levels[fact], np.isin(places, steepest if fact == "rating" else ())
        series = [
            Series(places[on_curve], values[on_curve], name, charts.BLUE, dots, joined),
            Series(places[lessons], values[lessons], "lessons", charts.ORANGE, "diamond", False),
            Series(places[replaced], values[replaced], "replaced", charts.GREEN, "ring", False),
            Series(places[step], values[step], "steepest", _STEEPEST, "square"),
        ]
        drawn = [one for one in series if len(one.x)]
        chart = charts.line_chart(drawn, across, up, dividers=dividers)
        pictures.append(Picture(title, f"{meaning} {note}", chart))
    return pictures


def tiers_picture(rows: Rows, others: Mapping[str, Rows]) -> Picture:
    tiers = {f"tier {tier}": count for tier, count in tier_counts(rows).items()}
    colours, shares = list(TIER_COLOURS.values()), _shares(others, tier_counts)
    return Picture("Tiers", words.TIERS, charts.bars(tiers, len(rows), colours, others=shares))


def distributions(rows: Rows, others: Mapping[str, Rows]) -> list[Picture]:
    """Draw tiers, patterns, stalls, par and rating."""
    others = {name: boards for name, boards in others.items() if len(boards)}
    figures = rated_figures(rows)

    def histogram(title: str, key: str, meaning: str, unit: str) -> Picture:
        spread, lines = figures[key], {name: Spread(each[key]) for name, each in others.items()}
        label = title.lower() + (" in a board" if unit == key else f", in {unit}")
        chart = charts.histogram(Spread(rows[key]), label, lines, [spread["percentiles"]["50"]])
        least, most = (f"{round(spread[end], 1):,}" for end in ("min", "max"))
        found = (
            f"Mean {spread['mean']:,.1f} {unit}, from {least} to {most}. Dashes mark the median."
        )
        return Picture(title, f"{meaning} {found}", chart)

    colours = [TIER_COLOURS[pattern.tier] for pattern in OFFERED]
    return [
        tiers_picture(rows, others),
        Picture(
            "Patterns",
            f"Boards that offer each pattern at least once, in its tier's colour. {words.PATTERNS}",
            charts.bars(
                figures["patterns"], len(rows), colours, others=_shares(others, pattern_counts)
            ),
        ),
        histogram("Stalls", "stalls", words.STALLS, "stalls"),
        histogram("Par", "par_seconds", words.PAR, "seconds"),
        histogram("Rating", "rating", words.RATING, "points"),
    ]


def _shares(
    others: Mapping[str, Rows], count: Callable[[Rows], dict[str, int]]
) -> dict[str, list[float]]:
    return {name: [n / len(rows) for n in count(rows).values()] for name, rows in others.items()}

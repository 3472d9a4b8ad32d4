"""The report of a campaign, and of a daily calendar."""

from calendar import month_name
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from markupsafe import Markup

from minebank.engine.difficulty.patterns import OFFERED, Pattern
from minebank.engine.drawing import Drawing
from minebank.engine.grids.neighbours import count_around
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.packs.campaign import Level
from minebank.pipeline.packs.curve import Curve
from minebank.pipeline.packs.plans import WEEKDAYS
from minebank.pipeline.pages import charts, plot
from minebank.pipeline.pages.plot import Axis
from minebank.pipeline.pages.publishing import fill
from minebank.pipeline.pages.rated_pictures import curves
from minebank.pipeline.pages.summary import (
    Levels,
    first_offered,
    first_taught,
    levels_of,
    part_cells,
    part_figures,
)
from minebank.pipeline.settings.parse import Span

_OPENED = "#cfe3f7"
_NARROW = 16  # squares across a plain board that a small picture can show
_DAYS = [name[:3].title() for name in WEEKDAYS]


def campaign_page(
    name: str,
    seed: int,
    chosen: Sequence[Level],
    curve: Curve,
    warnings: list[str],
    excluded: Sequence[str],
) -> str:
    levels = curve.levels
    return fill(
        "packs/campaign.html",
        name=name,
        seed=seed,
        excluded=excluded,
        warnings=warnings,
        levels=levels,
        curve=curve,
        replaced=levels["number"][levels["replaced"]].tolist(),
        curves=curve.pictures(),
        pattern_map=_pattern_map(levels),
        patterns=list(Pattern),
        debuts=[first_taught(levels), {str(Pattern.SINGLE): 1} | first_offered(levels)],
        chapters=[_chapter(one, chosen) for one in curve.chapters],
        opened=_OPENED,
    )


def daily_page(name: str, rows: Mapping[date, np.void], warnings: list[str]) -> str:
    dates = sorted(rows)
    levels = levels_of((rows[day], {}) for day in dates)
    days = dict(zip(dates, levels, strict=True))
    weeks = _weeks(dates)
    rising = sum(
        all(days[a]["rating"] < days[b]["rating"] for a, b in pairwise(week.values()))
        for week in weeks
    )
    weekdays = np.array([day.weekday() for day in dates])
    places = weekdays + [(day.toordinal() // 7 % 9 - 4) / 20 for day in dates]  # side by side
    across = Axis("", lambda place: _DAYS[round(place) % 7], whole=True)
    return fill(
        "packs/daily.html",
        name=name,
        warnings=warnings,
        dates=dates,
        calendar=calendar_of(days),
        weeks=weeks,
        rising=rising,
        weekdays=[_weekday(_DAYS[n], levels[weekdays == n]) for n in np.unique(weekdays)],
        curves=curves(levels, places, across, "A dot for each date.", joined=False),
    )


def calendar_of(days: Mapping[date, np.void]) -> dict[str, Any]:
    """Lay out levels by month, for calendar.html."""
    months = [
        {
            "name": f"{month_name[month]} {year}",
            "weeks": [[week.get(weekday) for weekday in range(7)] for week in _weeks(dates)],
        }
        for (year, month), dates in groupby(sorted(days), lambda day: (day.year, day.month))
    ]
    return {"days": days, "months": months, "names": _DAYS, "colours": charts.TIER_COLOURS}


def _weeks(dates: Iterable[date]) -> list[dict[int, date]]:
    return [
        {day.weekday(): day for day in week}
        for _, week in groupby(dates, lambda day: (day.toordinal() - 1) // 7)
    ]


def _weekday(name: str, levels: Levels) -> dict[str, str]:
    median = f"{np.median(levels['par_seconds']):.1f} s"
    return {"Day": name} | part_cells(part_figures(levels)) | {"Median par": median}


def _pattern_map(levels: Levels) -> Markup:
    """Draw a line for each pattern, with a mark at each level that offers or teaches it."""
    left, pitch, parts = 52, 16, []
    width = (plot.WIDTH - left - 8) / len(levels)
    for line, pattern in enumerate(Pattern):
        y = pitch * (line + 0.5)
        parts += [
            plot.text(left - 6, y, str(pattern), "end", fill=plot.INK),
            plot.box(left, y - 5, width * len(levels), 10, "#f4f6f9"),
        ]
        offers = levels[pattern.column] > 0 if pattern in OFFERED else True
        lessons = levels["teaches"] == str(pattern)
        for marked, colour in (offers & ~lessons, charts.BLUE), (lessons, charts.ORANGE):
            marks = left + width * np.flatnonzero(marked)
            steps = "".join(f"M{x:.2f} {y - 5}h{width:.2f}v10h-{width:.2f}z" for x in marks)
            parts.append(plot.element("path", d=steps, fill=colour))
    bottom, step = pitch * len(Pattern), int(plot.round_step(len(levels) / 5, whole=True))
    for level in sorted({1, *range(step, len(levels) + 1, step)}):
        parts.append(plot.text(left + width * (level - 0.5), bottom + 9, f"{level:,}"))
    return plot.picture(parts, bottom + 18)


def _chapter(own: Levels, chosen: Sequence[Level]) -> dict[str, Any]:
    rows = [chosen[number - 1].row[0] for number in own["number"]]
    return {
        "name": own["chapter"][0],
        "teaches": all(own["teaches"]) and own["teaches"][0],
        "numbers": Span(own["number"][0], own["number"][-1]),
        "cells": part_cells(part_figures(own)),
        "wide": max(row["width"] for row in rows) > _NARROW or not own["plain"].all(),
        "levels": [
            (level, _thumbnail(level["number"], row)) for level, row in zip(own, rows, strict=True)
        ],
    }


def _thumbnail(number: int, row: np.void) -> Markup:
    board = board_of(row)
    assert board.start
    opened = np.zeros_like(board.layout)
    opened[board.start[::-1]] = True
    while (
        (wider := opened | (count_around(opened & (board.numbers == 0), board.grid) > 0)) != opened
    ).any():
        opened = wider
    # Numbers would be too small to read.
    shown = np.minimum(board.numbers, 0)
    drawing = Drawing(shown, board.start, classes={"opened": opened}, grid=board.grid)
    return Markup(drawing.svg(f"Level {number}", {"opened": _OPENED}, pixels=16))

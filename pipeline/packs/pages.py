"""The report of a campaign, and of a daily calendar."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from markupsafe import Markup

from minebank.engine.board import count_around
from minebank.engine.difficulty.facts import difficulty_of
from minebank.engine.drawing import Drawing
from minebank.pipeline.bank.rows import Rows, board_of
from minebank.pipeline.packs.campaign import Filled
from minebank.pipeline.packs.curve import debuts, rank_correlation
from minebank.pipeline.packs.plans import WEEKDAYS
from minebank.pipeline.pages import charts, plot
from minebank.pipeline.pages.charts import TIER_COLOURS, Picture, Series
from minebank.pipeline.pages.plot import Axis
from minebank.pipeline.pages.publishing import fill
from minebank.pipeline.settings.parse import Span

_OPENED = "#cfe3f7"


def campaign_page(name: str, seed: int, chapters: Sequence[Filled], warnings: list[str]) -> str:
    levels = [(one, row) for one in chapters for row in one.rows]
    return fill(
        "packs/campaign.html",
        name=name,
        seed=seed,
        warnings=warnings,
        levels=len(levels),
        lessons=sum(len(one.rows) for one in chapters if one.chapter.teaches is not None),
        ratings=[row["rating"] for _, row in levels],
        par=sum(row["par_seconds"] for _, row in levels),
        correlation=rank_correlation(chapters),
        pictures=[*_curves(levels), _pattern_map(chapters, len(levels))],
        debuts=debuts(chapters),
        chapters=[_chapter(one) for one in chapters],
        opened=_OPENED,
    )


def daily_page(name: str, dates: Sequence[date], rows: Sequence[Rows], warnings: list[str]) -> str:
    days = {day: difficulty_of(one[0]) for day, one in zip(dates, rows, strict=True)}
    weeks = [
        {day.weekday(): day for day in week}
        for _, week in groupby(dates, lambda day: (day.toordinal() - 1) // 7)
    ]
    rising = sum(
        all(days[a].rating < days[b].rating for a, b in pairwise(week.values())) for week in weeks
    )
    weekdays = [
        _weekday(name, [row for day, row in zip(dates, rows, strict=True) if day.weekday() == n])
        for n, name in enumerate(WEEKDAYS)
        if any(n in week for week in weeks)
    ]
    places = [day.weekday() + ((day.toordinal() // 7 % 9) - 4) / 20 for day in dates]
    across = Axis("", lambda place: WEEKDAYS[round(place) % 7][:3].title(), whole=True)
    pictures = [
        Picture(
            title,
            "A dot for each date.",
            charts.line_chart(
                [Series(places, [getattr(one, fact) for one in days.values()], joined=False)],
                across,
                up,
            ),
        )
        for title, fact, up in _MEASURES
    ]
    return fill(
        "packs/daily.html",
        name=name,
        warnings=warnings,
        dates=dates,
        days=days,
        weeks=weeks,
        rising=rising,
        weekdays=weekdays,
        names=WEEKDAYS,
        pictures=pictures,
        colours=TIER_COLOURS,
    )


_MEASURES = (
    ("Rating", "rating", Axis("rating")),
    ("Par", "par_seconds", Axis("seconds", reaches=(0,))),
)


def _curves(levels: list[tuple[Filled, np.void]]) -> list[Picture]:
    captions = {
        "rating": "Ten points double the effort. Short lessons stand apart from the curve.",
        "par_seconds": "How long a skilled player takes. Thought adds to the rating, not to par.",
    }
    numbered = list(enumerate(levels, 1))
    curve = [(n, row) for n, (one, row) in numbered if not one.chapter.is_aside]
    lessons = [(n, row) for n, (one, row) in numbered if one.chapter.teaches is not None]
    styles: list[tuple[Any, ...]] = [
        (curve, "levels", charts.BLUE, charts.dots_for(len(curve)), True),
        (lessons, "lessons", charts.ORANGE, "diamond", False),
    ]
    pictures = []
    for title, fact, up in _MEASURES:
        series = [
            Series([n for n, _ in points], [row[fact] for _, row in points], *style)
            for points, *style in styles
            if points
        ]
        chart = charts.line_chart(series, Axis("level", whole=True), up)
        pictures.append(Picture(title, captions[fact], chart))
    return pictures


def _pattern_map(chapters: Sequence[Filled], levels: int) -> Picture:
    """Draw a line for each pattern, with a mark at each level that offers or teaches it."""
    left, pitch, parts = 52, 16, []
    width = (plot.WIDTH - left - 8) / levels
    for line, pattern in enumerate(firsts := debuts(chapters)):
        y = pitch * (line + 0.5)
        parts += [
            plot.text(left - 6, y, str(pattern), "end", fill=plot.INK),
            plot.box(left, y - 5, width * levels, 10, "#f4f6f9"),
        ]
        for one in chapters:
            offers = one.rows[pattern.column] if pattern.tier > 1 else np.ones(len(one.rows))
            colour = charts.ORANGE if one.chapter.teaches == pattern else charts.BLUE
            marks = (left + width * (one.first - 1 + at) for at in np.flatnonzero(offers))
            if steps := "".join(f"M{x:.2f} {y - 5}h{width:.2f}v10h-{width:.2f}z" for x in marks):
                parts.append(plot.element("path", d=steps, fill=colour))
    bottom, step = pitch * len(firsts), int(plot.round_step(levels / 5, whole=True))
    for level in sorted({1, *range(step, levels + 1, step)}):
        parts.append(plot.text(left + width * (level - 0.5), bottom + 9, f"{level:,}"))
    caption = "Orange marks a pattern's lessons, and blue each other level that offers it."
    return Picture("Patterns by level", caption, plot.picture(parts, bottom + 18))


def _chapter(one: Filled) -> dict[str, Any]:
    return {
        "name": one.chapter.name,
        "teaches": one.chapter.teaches,
        "numbers": Span(one.first, one.first + len(one.rows) - 1),
        "size": one.chapter.rules.settings.size,
        "mines": _span(one.rows["mine_count"]),
        "tiers": _span(one.rows["tier"]),
        "levels": [
            (number, difficulty_of(row), _thumbnail(number, row))
            for number, row in enumerate(one.rows, one.first)
        ],
    }


def _weekday(name: str, rows: list[Rows]) -> dict[str, str]:
    def column(fact: str) -> list[Any]:
        return [one[fact][0] for one in rows]

    return {
        "Day": name[:3].title(),
        "Size": f"{column('width')[0]}x{column('height')[0]}",
        "Mines": str(_span(column("mine_count"))),
        "Tier": str(_span(column("tier"))),
        "Stalls": str(_span(column("stalls"))),
        "Rating": f"{min(column('rating')):.1f}-{max(column('rating')):.1f}",
        "Median par": f"{np.median(column('par_seconds')):.1f} s",
    }


def _span(values: Any) -> Span:
    return Span(int(min(values)), int(max(values)))


def _thumbnail(number: int, row: np.void) -> Markup:
    board = board_of(row)
    assert board.start
    opened = np.zeros_like(board.layout)
    opened[board.start[::-1]] = True
    while ((wider := opened | (count_around(opened & (board.numbers == 0)) > 0)) != opened).any():
        opened = wider
    # Numbers would be too small to read.
    drawing = Drawing(np.minimum(board.numbers, 0), board.start, classes={"opened": opened})
    return Markup(drawing.svg(f"Level {number}", {"opened": _OPENED}, pixels=16))

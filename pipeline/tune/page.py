"""Tuning's page: a curve for each logic over the mine counts, and the tables."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.pages import charts, plot, words
from minebank.pipeline.pages.charts import Picture, Series
from minebank.pipeline.pages.plot import Axis
from minebank.pipeline.pages.publishing import fill, publish
from minebank.pipeline.tune import NUMBERS, PAGE, table
from minebank.pipeline.tune.target import AIMS, BBBV, PAR, RATING, Aim, Target, target_of

Curve: TypeAlias = list[dict[str, Any]]  # one logic's rows

# A marker as well as a colour, for print and for those who cannot tell the colours apart.
_LOOKS = {
    "simple": (charts.GREEN, "square"),
    "pair": (charts.PURPLE, "diamond"),
    "both": (charts.BLUE, "circle"),
    "count": (charts.ORANGE, "triangle"),
}
_MINES = Axis("mines", whole=True)
_ABOUT = {
    BBBV: ("clicks", "The fewest clicks that win without flags."),
    PAR: ("seconds", words.PAR),
    RATING: ("points", words.RATING),
}


def write_page(out: Path, result: dict[str, Any]) -> None:
    curves: dict[str, Curve] = {}
    for row in result["rows"]:
        curves.setdefault(row["logic"], []).append(row)
    target = target_of(result)
    found = {logic: rows for logic, rows in curves.items() if any(r["boards"] for r in rows)}
    aims = sorted(AIMS, key=lambda aim: not (target and target.aim == aim))  # the answer first
    pictures = [*(_means(found, aim, target) for aim in aims), *_thought(found)] if found else []
    pictures.append(_acceptance(curves))
    if any(row["seconds"] for row in result["rows"]):
        pictures.append(_time(found, result))
    for logic, rows in found.items():
        pictures += _mixes(logic, rows) if logic != "simple" else []
    page = fill("tune/tune.html", result=result, target=target, table=table, pictures=pictures)
    publish(out / PAGE, page, out / NUMBERS, result)


def _column(rows: Curve, key: str) -> NDArray[np.float64]:
    return np.array([row[key] for row in rows], np.float64)  # None becomes NaN: a gap in a line


def _line(logic: str, rows: Curve, key: str) -> Series:
    return Series(_column(rows, "mines"), _column(rows, key), logic, *_LOOKS[logic])


def _means(curves: dict[str, Curve], aim: Aim, target: Target | None) -> Picture:
    series = []
    for logic, rows in curves.items():
        mean, sd = _column(rows, f"{aim.key}_mean"), _column(rows, f"{aim.key}_sd")
        series.append(replace(_line(logic, rows, f"{aim.key}_mean"), band=(mean - sd, mean + sd)))
    unit, meaning = _ABOUT[aim]
    level = target.value if target and target.aim == aim else None
    caption = f"{meaning} The band is one standard deviation each way."
    caption += f" Dashes mark the target, {target}." * bool(level)
    return Picture(
        f"Mean {aim.name}", caption, charts.line_chart(series, _MINES, Axis(unit), level)
    )


def _thought(curves: dict[str, Curve]) -> Iterator[Picture]:
    for title, key, unit, caption in (
        ("Mean stalls", "stalls_mean", "stalls", words.STALLS),
        ("Hard rounds", "hard_rounds_mean", "rounds", "How often one clue is not enough."),
    ):
        series = [_line(logic, rows, key) for logic, rows in curves.items()]
        up = Axis(f"{unit} a board", reaches=(0, 1))
        yield Picture(title, caption, charts.line_chart(series, _MINES, up))


def _acceptance(curves: dict[str, Curve]) -> Picture:
    series = []
    for logic, rows in curves.items():
        hit = [row for row in rows if not row["upper_bound"]]
        band = _column(hit, "acceptance_low"), _column(hit, "acceptance_high")
        series.append(replace(_line(logic, hit, "acceptance"), band=band))
        bounds = _line(logic, [row for row in rows if row["upper_bound"]], "acceptance")
        series.append(replace(bounds, name="", marker="bound", joined=False))
    caption = "The share of uniform layouts that pass, with its 95% interval."
    if any(row["upper_bound"] for rows in curves.values() for row in rows):
        caption += " A hollow triangle is an upper bound."
    up = Axis("share of layouts", plot.percents, log=True)
    return Picture("Acceptance", caption, charts.line_chart(series, _MINES, up))


def _time(curves: dict[str, Curve], result: dict[str, Any]) -> Picture:
    series = [_line(logic, rows, "seconds") for logic, rows in curves.items()]
    caption = f"The time that the machine which made this page needs {table.time_covers(result)}"
    if walks := [row for rows in curves.values() for row in rows if row["method"] == "walk"]:
        points = _column(walks, "mines"), _column(walks, "seconds")
        series.append(Series(*points, colour=plot.INK, marker="ring", joined=False))
        caption += " A ring marks a walk, which is approximately uniform."
    chart = charts.line_chart(series, _MINES, Axis("seconds", log=True))
    return Picture("Time to find a bank's boards", caption, chart)


def _mixes(logic: str, rows: Curve) -> list[Picture]:
    rows = [row for row in rows if row["boards"]]
    mines = [str(row["mines"]) for row in rows]

    def mix(key: str, colours: dict[str, str], caption: str, prefix: str = "") -> Picture:
        shares = {prefix + name: [row[key][name] for row in rows] for name in rows[0][key]}
        chart = charts.stacked_bars(mines, "mines", shares, colours)
        return Picture(f"{key.capitalize()} with logic {logic}", caption, chart)

    tiers = {f"tier {tier}": colour for tier, colour in charts.TIER_COLOURS.items()}
    return [
        mix("tiers", tiers, words.TIERS, "tier "),
        mix("techniques", charts.TECHNIQUE_COLOURS, words.TECHNIQUES),
    ]

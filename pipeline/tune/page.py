"""Tuning's page: the table, and a curve for each logic over the mine counts."""

from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from numpy.typing import NDArray

from minebank.pipeline.number_text import counted, figure
from minebank.pipeline.report import charts
from minebank.pipeline.report.charts import Picture
from minebank.pipeline.report.publishing import fill, publish
from minebank.pipeline.tune import NUMBERS, PAGE, table

Curve: TypeAlias = list[dict[str, Any]]  # one logic's rows

# A marker as well as a colour, for print and for those who cannot tell the colours apart.
_LOOKS: dict[str, dict[str, Any]] = {
    "simple": {"color": charts.GREEN, "marker": "s"},
    "pair": {"color": charts.PURPLE, "marker": "D"},
    "both": {"color": charts.BLUE, "marker": "o"},
    "count": {"color": charts.ORANGE, "marker": "^"},
}


def write_page(out: Path, result: dict[str, Any]) -> None:
    curves: dict[str, Curve] = {}
    for row in result["rows"]:
        curves.setdefault(row["logic"], []).append(row)
    found = {logic: rows for logic, rows in curves.items() if any(r["boards"] for r in rows)}
    with charts.styled():
        pictures = [_bbbv(found, result["target_3bv"]), _hard_rounds(found)] if found else []
        pictures.append(_acceptance(curves))
        if any(row["seconds"] for row in result["rows"]):
            pictures.append(_time(found, result["bank_boards"]))
        pictures += [_mix(logic, rows) for logic, rows in found.items() if logic != "simple"]
    page = fill("tune/tune.html", result=result, table=table, pictures=pictures)
    publish(out / PAGE, page, out / NUMBERS, result)


def _column(rows: Curve, key: str) -> NDArray[np.float64]:
    return np.array([row[key] for row in rows], np.float64)  # None becomes NaN: a gap in a line


def _lines(curves: dict[str, Curve], key: str, left: float = 0.55) -> Axes:
    axes = _mine_axes(left)
    for logic, rows in curves.items():
        values = _column(rows, key)
        if key == "acceptance":
            values[_column(rows, "upper_bound") > 0] = np.nan
        axes.plot(_column(rows, "mines"), values, label=logic, markersize=4, **_LOOKS[logic])
    charts.legend_above(axes)
    return axes


def _mine_axes(left: float = 0.55) -> Axes:
    axes = charts.new_axes(left=left)
    axes.set_xlabel("mines")
    axes.xaxis.set_major_locator(charts.whole_ticks())
    axes.grid(axis="y")
    return axes


def _band(axes: Axes, logic: str, rows: Curve, low: Any, high: Any) -> None:
    colour = _LOOKS[logic]["color"]
    axes.fill_between(_column(rows, "mines"), low, high, color=colour, alpha=0.13, linewidth=0)


def _logarithmic(axes: Axes, labels: FuncFormatter) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    if high < 4 * low:
        axes.set_ylim(low / 2, high * 2)
    axes.yaxis.set_major_locator(
        LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=9)
    )
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(labels)


def _bbbv(curves: dict[str, Curve], target: int | None) -> Picture:
    axes = _lines(curves, "bbbv_mean")
    for logic, rows in curves.items():
        mean, sd = _column(rows, "bbbv_mean"), _column(rows, "bbbv_sd")
        _band(axes, logic, rows, mean - sd, mean + sd)
    caption = "The fewest clicks that win. The band is one standard deviation each way."
    if target:
        axes.axhline(target, color=charts.INK, linewidth=0.8, linestyle=(0, (3, 3)))
        caption += f" Dashes mark the target, {target}."
    return Picture("Mean 3BV", caption, charts.finish(axes))


def _hard_rounds(curves: dict[str, Curve]) -> Picture:
    axes = _lines(curves, "hard_rounds_mean")
    top = max(axes.get_ylim()[1], 1)
    axes.set_ylim(-0.04 * top, top)
    caption = "How often in a board one clue is not enough, on average."
    return Picture("Hard rounds", caption, charts.finish(axes))


def _acceptance(curves: dict[str, Curve]) -> Picture:
    axes = _lines(curves, "acceptance", left=0.75)
    caption = "The share of uniform layouts that pass, with its 95% interval."
    bounded = False
    for logic, rows in curves.items():
        hit = [row for row in rows if not row["upper_bound"]]
        _band(axes, logic, hit, _column(hit, "acceptance_low"), _column(hit, "acceptance_high"))
        if bounds := [row for row in rows if row["upper_bound"]]:
            points = _column(bounds, "mines"), _column(bounds, "acceptance")
            axes.plot(*points, "v", color=_LOOKS[logic]["color"], markerfacecolor="none")
            bounded = True
    _logarithmic(axes, charts.PERCENTS)
    caption += " A hollow triangle is an upper bound." * bounded
    return Picture("Acceptance", caption, charts.finish(axes))


def _time(curves: dict[str, Curve], boards: int) -> Picture:
    axes = _lines(curves, "seconds", left=0.75)
    caption = f"Projected for {counted(boards, 'board')} on the machine that made this page."
    if walks := [row for rows in curves.values() for row in rows if row["method"] == "walk"]:
        points = _column(walks, "mines"), _column(walks, "seconds")
        axes.plot(*points, "o", color=charts.INK, markerfacecolor="none", ms=10, mew=0.7)
        caption += " A ring marks a walk, which is approximately uniform."
    _logarithmic(axes, FuncFormatter(lambda seconds, _: f"{figure(seconds, 1)} s"))
    return Picture("Time for a full bank", caption, charts.finish(axes))


def _mix(logic: str, rows: Curve) -> Picture:
    rows = [row for row in rows if row["boards"]]
    axes, bottoms = _mine_axes(), np.zeros(len(rows))
    for technique in rows[0]["techniques"]:
        shares = np.array([row["techniques"][technique] for row in rows])
        if shares.any():
            colour = charts.TECHNIQUE_COLOURS[technique]
            axes.bar(range(len(rows)), shares, 0.7, bottoms, color=colour, label=technique)
        bottoms += shares
    places = range(0, len(rows), len(rows) // 10 + 1)
    axes.set_xticks(places, [str(rows[place]["mines"]) for place in places])
    margin = max(5 - len(rows), 0) / 2 + 0.6
    axes.set(xlim=(-margin, len(rows) - 1 + margin), ylim=(0, 1))
    axes.yaxis.set_major_formatter(charts.PERCENTS)
    charts.legend_above(axes)
    caption = "Boards by the hardest technique that they need."
    return Picture(f"Techniques with logic {logic}", caption, charts.finish(axes))

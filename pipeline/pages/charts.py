"""The charts of every page. They share one size and one look. NaN is a missing value."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import squares_of
from minebank.engine.places import places_of
from minebank.pipeline.number_text import percent
from minebank.pipeline.pages import plot
from minebank.pipeline.pages.plot import FAINT, INK, PALE, WIDTH, Axis, Plot, Scale

Values: TypeAlias = Sequence[float] | NDArray[Any]

BLUE, ORANGE, GREEN, PURPLE = "#4a86c5", "#d9650b", "#2a8a5b", "#8a5bc0"
TECHNIQUE_COLOURS = {
    "single": "#d5dfea",
    "pair": "#6fb1ec",
    "search": "#f7a440",
    "count": "#c490e4",
    "guess": "#ffffff",
}
TIER_COLOURS = {1: "#b9c6d4", 2: "#8cc0ee", 3: "#3d7cc0", 4: "#f09a30", 5: "#9a3f96"}
BLUES, GREENS = ("#f7fbff", "#6baed6", "#08306b"), ("#f7fcf5", "#74c476", "#00441b")
BLUE_TO_RED = ("#0b3d75", "#6bacd1", "#f7f7f7", "#e58267", "#7a0622")
FRESH, OLD = "fresh boards", "old bank"

_MARKERS = {
    "circle": "M-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0",
    "square": "M-2.4-2.4h4.8v4.8h-4.8z",
    "diamond": "M0-3.3L3.3 0L0 3.3L-3.3 0z",
    "triangle": "M0-3.3L3.2 2.6H-3.2z",
    "bound": "M0 4L4-3H-4z",
    "ring": "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
}
_HOLLOW = ("bound", "ring")
_DASHED: dict[str, Any] = {"stroke": INK, "stroke_width": 0.8, "stroke_dasharray": "3 3"}
_MOST_BARS = 60
_SHADES = 48


@dataclass(frozen=True)
class Picture:
    """A chart, as `gallery` in parts.html takes it."""

    title: str
    caption: str
    svg: Markup


@dataclass(frozen=True)
class Series:
    """Points of a line chart. Only a series with a name is in the legend."""

    x: Values
    y: Values
    name: str = ""
    colour: str = BLUE
    marker: str | None = "circle"  # or square, diamond, triangle; bound and ring are hollow
    joined: bool = True
    band: tuple[Values, Values] | None = None  # its lower and upper edge


def line_chart(
    series: Sequence[Series],
    across: Axis,
    up: Axis,
    target: float | None = None,
    dividers: Sequence[float] = (),
) -> Markup:
    """Draw lines over a grid, with dashes at the height `target` and at each x of `dividers`."""
    heights = [y for one in series for part in (one.y, *(one.band or ())) for y in part]
    chart = Plot(
        Scale(across, (x for one in series for x in one.x), rounded=False),
        Scale(up, heights + ([] if target is None else [target]), rounded=True),
    )
    for x in map(chart.x, dividers):
        chart.parts.append(plot.line(x, chart.top, x, chart.bottom, **_DASHED | {"stroke": PALE}))
    for one in series:
        chart.parts += _series(chart, one)
        if one.name:
            chart.legend[one.name] = _stroke(one.colour) * one.joined + _marker(one)
    if target is not None:
        y = chart.y(target)
        chart.parts.append(plot.line(chart.left, y, chart.right, y, **_DASHED))
    return chart.svg()


def _series(chart: Plot, one: Series) -> Iterator[str]:
    xs, ys = np.asarray(one.x, float), np.asarray(one.y, float)
    for missing, places in groupby(range(len(ys)), lambda place: math.isnan(ys[place])):
        if missing:
            continue
        run = list(places)
        if one.band:
            low, high = (np.asarray(edge)[run] for edge in one.band)
            outline = chart.points([*xs[run], *xs[run][::-1]], [*low, *high[::-1]])
            yield plot.element("polygon", points=outline, fill=one.colour, opacity=0.13)
        if one.joined:
            yield _polyline(chart.points(xs[run], ys[run]), one.colour, 1.5)
        if marker := _marker(one):
            yield from (plot.moved(marker, chart.x(xs[i]), chart.y(ys[i])) for i in run)


def _marker(one: Series) -> str:
    if one.marker is None:
        return ""
    paint = (
        {"fill": "none", "stroke": one.colour} if one.marker in _HOLLOW else {"fill": one.colour}
    )
    return plot.element("path", d=_MARKERS[one.marker], **paint)


def _polyline(points: str, colour: str, width: float) -> str:
    return plot.element("polyline", points=points, fill="none", stroke=colour, stroke_width=width)


def _stroke(colour: str) -> str:
    return _polyline("-7,0 7,0", colour, 1.5)


def _swatch(colour: str) -> str:
    return plot.box(-5, -4, 12, 8, colour)


@dataclass(frozen=True)
class Spread:
    """Some values, and how many boards have each; one each, if that is not given."""

    values: NDArray[Any]
    counts: NDArray[Any] | None = None


def histogram(
    own: Spread, label: str, others: Mapping[str, Spread], marks: Sequence[float] = ()
) -> Markup:
    """Draw a bank's shares as bars, those of FRESH or OLD as lines over them, and mark values."""
    values = np.concatenate([spread.values for spread in (own, *others.values())])
    least, most, whole = values.min().item(), values.max().item(), values.dtype.kind != "f"
    step = (most - least) // _MOST_BARS + 1 if whole else plot.round_step((most - least or 1) / 40)
    first = least - 0.5 if whole else (least // step - 1e-6) * step
    edges = first + step * np.arange((most - first) // step + 2)

    def steps(spread: Spread) -> NDArray[np.float64]:
        counts = np.histogram(spread.values, edges, weights=spread.counts)[0]
        return np.pad(np.repeat(counts / counts.sum(), 2), 1)

    shares = {name: steps(spread) for name, spread in {"": own, **others}.items()}
    heights = [0, *(each.max() for each in shares.values())]
    chart = Plot(
        Scale(Axis(label, whole=whole), edges, rounded=False),
        Scale(Axis("share of boards", plot.percents), heights, rounded=True),
    )
    outlines = {name: chart.points(np.repeat(edges, 2), each) for name, each in shares.items()}
    chart.parts.append(plot.element("polygon", points=outlines[""], fill=BLUE, opacity=0.75))
    for name in others:
        colour, width = (INK, 0.8) if name == FRESH else (ORANGE, 1.5)
        chart.parts.append(_polyline(outlines[name], colour, width))
        chart.legend |= {"this bank": _swatch(BLUE), name: _stroke(colour)}
    for value in sorted(set(marks)):
        x = chart.x(value)
        chart.parts.append(plot.line(x, chart.top, x, chart.bottom, **_DASHED))
        chart.parts.append(plot.text(x, chart.top - 7, plot.plain(round(value, 1)), fill=INK))
    return chart.svg()


def bars(
    counts: Mapping[str, int],
    total: int,
    colours: Sequence[str],
    lefts: Sequence[int] | None = None,
    others: Mapping[str, Sequence[float]] | None = None,
    unit: str = "boards",
) -> Markup:
    """Draw labelled bars, each from its left. `others` gives shares of FRESH or OLD to mark."""
    left, top = 10 + plot.LETTER * max(map(len, counts)), 32
    length, pitch = WIDTH - 122 - left, min(max(170 / len(counts), 16), 40)
    parts = [plot.text(WIDTH - 56, top - 7, unit, "end"), plot.text(WIDTH, top - 7, "share", "end")]
    for place, (name, count) in enumerate(counts.items()):
        x, y = left + length * (lefts[place] if lefts else 0) / total, top + pitch * (place + 0.5)
        parts += [
            plot.text(left - 6, y, name, "end", fill=INK),
            plot.box(x, y - 0.31 * pitch, length * count / total, 0.62 * pitch, colours[place]),
            plot.text(WIDTH - 56, y, f"{count:,}", "end"),
            plot.text(WIDTH, y, percent(count / total), "end", fill=INK),
        ]
    for name, shares in (others or {}).items():
        paint = {"stroke": INK if name == FRESH else ORANGE, "stroke_width": 1.5}
        for place, share in enumerate(shares):
            x, y = left + length * share, top + pitch * place
            parts.append(plot.line(x, y + 0.08 * pitch, x, y + 0.92 * pitch, **paint))
        parts.append(plot.legend({name: plot.line(6, -6, 6, 6, **paint)}))
    return plot.picture(parts, max(top + pitch * len(counts) + 2, plot.HEIGHT))


def stacked_bars(
    names: Sequence[str], label: str, shares: Mapping[str, Values], colours: Mapping[str, str]
) -> Markup:
    """Draw a column for each name, split into shares of its boards."""
    margin = max(5 - len(names), 0) / 2 + 0.5
    across = Scale(Axis(label), [-margin, len(names) - 1 + margin], rounded=False)
    across.ticks = {place: names[place] for place in range(0, len(names), len(names) // 10 + 1)}
    chart = Plot(across, Scale(Axis("share of boards", plot.percents), [0, 1], rounded=True))
    width, tops = chart.x(0.7) - chart.x(0), np.zeros(len(names))
    for part, heights in shares.items():
        tops += heights
        for place in np.flatnonzero(heights).tolist():
            x, y = chart.x(place - 0.35), chart.y(tops[place])
            height = chart.y(0) - chart.y(heights[place])
            chart.parts.append(plot.box(x, y, width, height, colours[part]))
            chart.legend[part] = _swatch(colours[part])
    return chart.svg()


def heat_map(
    values: NDArray[np.float64],
    grid: Grid,
    low: float,
    high: float,
    shares: bool,
    colours: Sequence[str],
) -> Markup:
    """Draw a value for each cell, as the board is drawn. NaN is left grey."""
    places, left, top = places_of(grid), 24, 6
    (width, height), (columns, rows) = places.extent, places.rulers()
    scale = min((WIDTH - left - 72) / width, (plot.HEIGHT - 28) / height)
    shades = _shades(colours)
    levels = np.clip((values - low) / (high - low) * _SHADES, 0, _SHADES - 1) // 1
    cells = [plot.element("path", d=places.ground, fill=FAINT)]
    for level, shade in enumerate(shades):
        if steps := places.area(squares_of(levels == level)):
            cells.append(plot.element("path", d=steps, fill=shade))
    cells.append(plot.element("path", d=places.lines, fill="none", stroke="#fff", stroke_width=0.4))
    if grid.gaps:  # or the palest cells would pass for gaps
        cells.append(
            plot.element("path", d=places.edge, fill="none", stroke=PALE, stroke_width=0.6)
        )
    place = f"translate({left} {top}) scale({scale:.4f})"
    parts = [plot.element("g", "".join(cells), transform=place)]
    for x in _spaced(grid.width, scale * width):
        parts.append(plot.text(left + scale * columns[x], top + scale * height + 10, str(x)))
    for y in _spaced(grid.height, scale * height):
        parts.append(plot.text(left - 4, top + scale * rows[y], str(y), "end"))
    ticks = [tick for tick in plot.ticks_around(low, high, not shares, 5) if low <= tick <= high]
    words: Callable[[float], str] = plot.percents if shares else plot.plain
    key, length = left + scale * width + 10, max(scale * height, 100)
    for level, shade in enumerate(reversed(shades)):
        parts.append(
            plot.box(key, top + length * level / _SHADES, 9, length / _SHADES + 0.5, shade)
        )
    for tick in ticks:
        at = top + length * (high - tick) / (high - low)
        parts += [
            plot.line(key + 9, at, key + 12, at, stroke=PALE),
            plot.text(key + 14, at, words(tick), "start"),
        ]
    return plot.picture(parts, top + length + 20)


def _spaced(count: int, length: float) -> range:
    """Choose the columns or rows to number, along a side of this length."""
    return range(0, count, int(plot.round_step(28 * count / length, whole=True)))


def _shades(colours: Sequence[str]) -> list[str]:
    """Blend evenly from the first colour, through the others, to the last."""
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T
    places = np.linspace(0, len(colours) - 1, _SHADES)
    blend = np.array([np.interp(places, range(len(colours)), each) for each in channels])
    return ["#" + shade.tobytes().hex() for shade in blend.T.round().astype(np.uint8)]

"""Charts, drawn by matplotlib as SVG. They share one size and one look."""

import base64
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray

from minebank.pipeline.number_text import percent
from minebank.pipeline.report.tally import Histogram

INK, MUTED, FAINT, PALE = "#1c2530", "#5b6776", "#e4e8ed", "#aab4c0"
BLUE, ORANGE, GREEN, PURPLE = "#4a86c5", "#d9650b", "#2a8a5b", "#8a5bc0"
TECHNIQUE_COLOURS = {
    "single": "#d5dfea",
    "pair": "#6fb1ec",
    "search": "#f7a440",
    "count": "#c490e4",
    "guess": "#ffffff",
}

_WIDTH, _HEIGHT = 4.6, 2.5  # inches; about a phone's width, so text needs no shrinking there
_MOST_BARS = 60
_MOST_RULED = 64  # squares along a side of a heat map
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "minebank",  # the same bank gives the same page
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "text.color": INK,
    "text.usetex": False,
    "axes.edgecolor": PALE,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 9,
    **{f"axes.spines.{side}": False for side in ("top", "right", "left")},
    **{f"{axis}tick.color": PALE for axis in "xy"},
    **{f"{axis}tick.labelcolor": MUTED for axis in "xy"},
    "ytick.major.size": 0,
    "ytick.minor.size": 0,
}

PERCENTS = FuncFormatter(
    lambda share, _: f"{round(100 * share, 8):.10f}".rstrip("0").rstrip(".") + "%"
)


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    source: str  # a data URL


@contextmanager
def styled() -> Iterator[None]:
    """Draw charts inside this."""
    with mpl.rc_context(_STYLE):
        yield


def new_axes(
    left: float = 0.55,
    bottom: float = 0.48,
    right: float = 0.1,
    top: float = 0.3,
    height: float = _HEIGHT,
) -> Axes:
    """Return axes with margins in inches. A layout engine would take longer than the drawing."""
    across, down = (_WIDTH - left - right) / _WIDTH, (height - bottom - top) / height
    return Figure((_WIDTH, height)).add_axes((left / _WIDTH, bottom / height, across, down))


def finish(axes: Axes) -> str:
    """Return a chart as a data URL."""
    svg = io.BytesIO()
    blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    FigureCanvasSVG(axes.get_figure(root=True)).print_svg(svg, metadata=blank)  # type: ignore[no-untyped-call]
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def legend_above(axes: Axes) -> None:
    axes.legend(
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=4,
        borderaxespad=0,
        borderpad=0.5,
        handlelength=1.3,
        columnspacing=1.2,
    )


def whole_ticks(most: int = 7) -> MaxNLocator:
    return MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def heat_map(grid: NDArray[np.float64], low: float, high: float, shares: bool, colours: str) -> str:
    """Draw a value for each square, in the board's shape. NaN is left grey."""
    height, width = grid.shape
    axes = new_axes(left=0.35, bottom=0.28, right=0.85, top=0.08, height=_HEIGHT)
    palette = mpl.colormaps[colours].with_extremes(bad=FAINT)
    image = axes.imshow(grid, palette, vmin=low, vmax=high, interpolation="none")
    axes.spines[:].set_visible(False)
    if max(width, height) <= _MOST_RULED:
        axes.hlines(np.arange(0.5, height - 1), -0.5, width - 0.5, "white", lw=0.5, alpha=0.5)
        axes.vlines(np.arange(0.5, width - 1), -0.5, height - 0.5, "white", lw=0.5, alpha=0.5)
    axes.tick_params(length=0)
    axes.xaxis.set_major_locator(whole_ticks(6))
    axes.yaxis.set_major_locator(whole_ticks(4))
    frame = axes.get_position(original=True)
    key = axes.figure.add_axes((frame.x1 + 0.025, frame.y0 + 0.04, 0.025, frame.height - 0.08))
    ticks = MaxNLocator(4, integer=not shares, steps=[1, 2, 5, 10])
    axes.figure.colorbar(image, key, ticks=ticks, format=PERCENTS if shares else "{x:,.0f}")
    key.spines[:].set_visible(False)
    return finish(axes)


def histogram(
    own: Histogram, label: str, others: Mapping[str, Histogram], marks: Sequence[int] = ()
) -> str:
    """Draw a bank's shares as bars, others' as lines over them, and mark some percentiles."""
    everything = [own, *others.values()]
    least, most = min(h.least for h in everything), max(h.most for h in everything)
    step = (most - least) // _MOST_BARS + 1
    edges = np.arange(least, most + step + 1, step) - 0.5

    def shares(h: Histogram) -> NDArray[np.float64]:
        return np.histogram(np.arange(len(h.counts)), edges, weights=h.counts / h.counts.sum())[0]

    axes = new_axes()
    axes.stairs(
        shares(own), edges, fill=True, color=BLUE, alpha=0.75, linewidth=0, label="this bank"
    )
    for name, other in others.items():
        colour, width = (INK, 0.8) if name == "fresh boards" else (ORANGE, 1.5)
        axes.stairs(shares(other), edges, color=colour, linewidth=width, label=name)
    axes.set_ylim(0, axes.get_ylim()[1] * (1.12 if marks else 1))
    for value in sorted({own.percentile(mark) for mark in marks}):
        axes.axvline(value, ymax=0.9, color=INK, linewidth=0.7, linestyle=(0, (3, 3)))
        axes.text(value, 0.92, str(value), ha="center", transform=axes.get_xaxis_transform())
    axes.set_xlabel(label)
    axes.xaxis.set_major_locator(whole_ticks())
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PERCENTS)
    axes.grid(axis="y")
    if others:
        legend_above(axes)
    return finish(axes)


def bars(
    counts: Mapping[str, int],
    total: int,
    colours: Sequence[str],
    lefts: Sequence[int] | None = None,
    old: Sequence[float] | None = None,
) -> str:
    """Draw labelled bars, each from its left. `old` gives shares to mark on them."""
    axes = new_axes(left=0.15 + 0.072 * max(map(len, counts)), bottom=0.2, right=1.35)
    places = range(len(counts))
    starts = np.array(lefts or [0] * len(counts)) / total
    axes.barh(places, [n / total for n in counts.values()], 0.62, starts, color=colours)
    for place, count in enumerate(counts.values()):
        for x, text, colour in ((0.73, f"{count:,}", MUTED), (1.3, percent(count / total), INK)):
            where = (_WIDTH - 1.35 + x) / _WIDTH, place
            axes.annotate(
                text,
                where,
                xycoords=("figure fraction", "data"),
                ha="right",
                va="center",
                color=colour,
            )
    if old:
        axes.plot(old, places, "|", color=ORANGE, ms=24, mew=2, label="old bank", clip_on=False)
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), markerscale=0.4, borderaxespad=0)
    axes.set(xlim=(0, 1.02), ylim=(max(len(counts), 4) - 0.5, -0.5), xticks=[])
    axes.set_yticks(places, list(counts), color=INK)
    axes.spines[:].set_visible(False)
    return finish(axes)

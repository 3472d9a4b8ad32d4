"""What charts are built from: axes, a frame with gridlines and a legend, and SVG elements.

Plain SVG, because loading a plotting library and drawing with it took half a report's own time.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

INK, MUTED, FAINT, PALE = "#1c2530", "#5b6776", "#e4e8ed", "#aab4c0"
WIDTH, HEIGHT = 360, 210  # about a phone's width, so text needs no shrinking there
LETTER = 6.4  # a generous width for one letter

_TOP, _RIGHT, _BOTTOM = 30, 14, 36
_MOST_TICKS = 7


def plain(value: float) -> str:
    return f"{value:z,.10f}".rstrip("0").rstrip(".")


def percents(share: float) -> str:
    return plain(100 * share) + "%"


@dataclass(frozen=True)
class Axis:
    label: str = ""  # with its unit
    text: Callable[[float], str] = plain
    whole: bool = False  # ticks only at whole numbers
    log: bool = False
    reaches: tuple[float, ...] = ()  # values to show whatever the data, such as 0


def round_step(least: float, whole: bool = False) -> float:
    """Return the first of 1, 2, 5, 10 and so on, at any power of ten, that is at least this."""
    least = max(least, 1) if whole else least
    power = 10.0 ** math.floor(math.log10(least))
    return next(n * power for n in (1, 2, 5, 10) if n * power >= least * (1 - 1e-9))


def ticks_around(low: float, high: float, whole: bool, most: int = _MOST_TICKS) -> list[float]:
    """Return round numbers, from one at or below `low` to one at or above `high`."""
    step = round_step((high - low) / most, whole)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [n * step for n in range(first, last + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks = [n * 10.0**power for power in powers for n in ((1, 2, 5) if high < 50 * low else (1,))]
    first, last = max(t for t in ticks if t <= low), min(t for t in ticks if t >= high)
    return [tick for tick in ticks if first <= tick <= last]


class Scale:
    """An axis fitted to some values. With `rounded`, it ends on ticks."""

    def __init__(self, axis: Axis, values: Iterable[float], rounded: bool) -> None:
        known = [value for value in (*values, *axis.reaches) if not math.isnan(value)] or [1]
        low, high = min(known), max(known)
        if low == high:
            low, high = (low / 2, high * 2) if axis.log else (low - bool(low), high + 1)
        ticks = _log_ticks(low, high) if axis.log else ticks_around(low, high, axis.whole)
        margin = 0.03 * (high - low)
        self.low, self.high = (ticks[0], ticks[-1]) if rounded else (low - margin, high + margin)
        self.ticks = {tick: axis.text(tick) for tick in ticks if self.low <= tick <= self.high}
        self.axis = axis

    def share(self, value: float) -> float:
        """Return how far along the axis a value lies, from 0 to 1."""
        if self.axis.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


class Plot:
    """Two scales with their gridlines. Add elements to `parts`, and then take `svg()`."""

    def __init__(self, across: Scale, up: Scale) -> None:
        self.across, self.up = across, up
        self.left = 28 + LETTER * max(map(len, up.ticks.values()))
        self.right, self.top, self.bottom = WIDTH - _RIGHT, _TOP, HEIGHT - _BOTTOM
        self.parts: list[str] = []
        self.legend: dict[str, str] = {}  # a name, and its sample drawn around 0,0

    def x(self, value: float) -> float:
        return self.left + self.across.share(value) * (self.right - self.left)

    def y(self, value: float) -> float:
        return self.bottom - self.up.share(value) * (self.bottom - self.top)

    def points(self, xs: Iterable[float], ys: Iterable[float]) -> str:
        return " ".join(f"{self.x(x):.1f},{self.y(y):.1f}" for x, y in zip(xs, ys, strict=True))

    def svg(self) -> Markup:
        return picture([*self._frame(), *self.parts, legend(self.legend)])

    def _frame(self) -> Iterable[str]:
        for tick, words in self.across.ticks.items():
            x = self.x(tick)
            yield line(x, self.top, x, self.bottom, stroke=FAINT, class_="grid across")
            yield text(x, self.bottom + 11, words)
        for tick, words in self.up.ticks.items():
            y = self.y(tick)
            yield line(self.left, y, self.right, y, stroke=FAINT, class_="grid up")
            yield text(self.left - 5, y, words, "end")
        yield line(self.left, self.bottom, self.right, self.bottom, stroke=PALE)
        yield text((self.left + self.right) / 2, HEIGHT - 9, self.across.axis.label)
        middle = (self.top + self.bottom) / 2
        yield text(-middle, 7, self.up.axis.label, transform="rotate(-90)")


def element(name: str, inside: str = "", **attributes: object) -> str:
    """Return an element around some SVG. `stroke_width` is `stroke-width`, and `class_` `class`."""
    pairs = (
        f'{key.rstrip("_").replace("_", "-")}="'
        + (f"{value:.6g}" if isinstance(value, float) else escape(str(value)))
        + '"'
        for key, value in attributes.items()
    )
    return f"<{name} {' '.join(pairs)}>{inside}</{name}>"


def text(x: float, y: float, words: str, anchor: str = "middle", **more: object) -> str:
    return element("text", escape(words), x=x, y=y + 4, text_anchor=anchor, **more)


def line(x1: float, y1: float, x2: float, y2: float, **paint: object) -> str:
    return element("line", "", x1=x1, y1=y1, x2=x2, y2=y2, **paint)


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=colour)


def moved(shape: str, x: float, y: float) -> str:
    return element("g", shape, transform=f"translate({x:.1f} {y:.1f})")


def legend(samples: dict[str, str]) -> str:
    """Name some samples in one row, at the top right."""
    x, parts = float(WIDTH), []
    for name, sample in reversed(samples.items()):
        x -= LETTER * len(name) + 22
        parts += [moved(sample, x + 7, 8), text(x + 18, 8, name, "start", fill=INK)]
    return "".join(parts)


def picture(parts: Iterable[str], height: float = HEIGHT) -> Markup:
    """Return a whole chart, for a page to hold inline."""
    look = {"font_size": 11, "fill": MUTED, "viewBox": f"0 0 {WIDTH} {height:.0f}"}
    return Markup(element("svg", "".join(parts), class_="chart", **look))

"""An SVG file of drawings, one below another, each with a heading and a caption."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from math import ceil
from typing import NamedTuple

from minebank.engine.drawing import Drawing

# In the drawing's units, of which a square has 10.
_MARGIN, _RULER, _LINE, _LETTER, _LEAST_WIDTH = 6, 8, 8, 3.05, 220
_PIXELS = 2.8
_WRAPPED = "Opposite edges are joined, and the faint cells show what lies across them."


class Panel(NamedTuple):
    heading: str
    drawing: Drawing
    caption: Sequence[str] = ()  # paragraphs


def sheet(label: str, panels: Iterable[Panel], colours: Mapping[str, str]) -> str:
    """Return the file's text. `label` describes it to a screen reader."""
    panels = list(panels)
    room = max(_LEAST_WIDTH, *(_RULER + ceil(each.drawing.places.extent[0]) for each in panels))
    parts, y = [], _MARGIN

    def write(paragraph: str, style: str = "") -> None:
        nonlocal y
        for line in textwrap.wrap(paragraph, int(room / _LETTER), break_on_hyphens=False):
            parts.append(f'<text x="{_MARGIN}" y="{y + 6}"{style}>{escape(line)}</text>')
            y += _LINE

    for number, (heading, drawing, caption) in enumerate(panels):
        write(heading, ' font-weight="bold"')
        corner = f"{_MARGIN + _RULER} {y + _RULER + 2}"
        parts.append(f'<g transform="translate({corner})">{drawing.shapes(colours, True)}</g>')
        y += _RULER + ceil(drawing.places.extent[1]) + 6
        for paragraph in [_WRAPPED] * (drawing.places.grid.wrap and not number) + list(caption):
            write(paragraph)
            y += 2
        y += _MARGIN
    width = room + 2 * _MARGIN
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(label)}" '
        f'viewBox="0 0 {width} {y}" width="{_PIXELS * width:.0f}" height="{_PIXELS * y:.0f}" '
        'font-family="sans-serif" font-size="5.4" fill="#1c2530">'
        f'<rect width="{width}" height="{y}" fill="#fff"/>'
    )
    return "\n".join([head, *parts, "</svg>\n"])

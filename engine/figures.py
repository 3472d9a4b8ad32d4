"""What a drawing is made of. SVG and PDF both draw these, so they cannot drift apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import TypeAlias


@dataclass(frozen=True)
class Outline:
    """A shape. `steps` is an SVG path of M, m, l, h, v and z, and of a for a level half circle."""

    name: str
    steps: str
    fill: str | None = None
    stroke: str | None = None
    width: float = 0
    opacity: float = 1  # of the stroke, or without one of the fill

    def svg(self) -> str:
        paint = f'fill="{escape(self.fill or "none")}"'
        if self.stroke:
            paint += f' stroke="{self.stroke}" stroke-width="{self.width}" stroke-linecap="round"'
        if self.opacity < 1:
            paint += f' {"stroke" if self.stroke else "fill"}-opacity="{self.opacity}"'
        return f'<path class="{escape(self.name)}" d="{self.steps}" {paint}/>'


@dataclass(frozen=True)
class Letters:
    """Words of one size, each with the x and y of the middle of its baseline."""

    words: Sequence[tuple[float, float, str]]
    size: float
    colour: str

    def svg(self) -> str:
        style = f'font-size="{self.size}" text-anchor="middle" fill="{self.colour}"'
        return f'<g font-family="sans-serif" {style}>{"".join(self._elements())}</g>'

    def _elements(self) -> Iterator[str]:
        # SVG can place each letter of a text, so a row of single letters takes one element.
        for (y, single), words in groupby(self.words, lambda word: (word[1], len(word[2]) == 1)):
            for run in [list(words)] if single else [[word] for word in words]:
                places, text = " ".join(f"{x:g}" for x, _, _ in run), "".join(t for _, _, t in run)
                yield f'<text x="{places}" y="{y:g}">{escape(text)}</text>'


Figure: TypeAlias = Outline | Letters

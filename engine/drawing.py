"""The one drawing of a board or a position, as text and as SVG."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Self

import numpy as np
from numpy.typing import NDArray

# What a square shows, if not its number.
MINE, COVERED, FLAG = -1, -2, -3
FOUND_MINE, FOUND_SAFE = -4, -5  # covered, and just deduced

_LETTERS = np.array(list(".12345678OXF?*"))  # the codes above count from the end
_MOST_NUMBERED = 64  # squares along a side; beyond it the numbers are too small to read
_INK, _PAPER, _COVER, _RED, _BLUE = "#1c2530", "#f4f6f8", "#c3ccd6", "#c81e14", "#1463c8"
_GREEN = "#0b7a3b"


@dataclass(frozen=True, eq=False)
class Drawing:
    """What each square shows, and the marks on top. Arrays are indexed [y, x]."""

    shown: NDArray[np.int8]  # a number or one of the codes above, so `Board.numbers` will do
    start: tuple[int, int] | None = None
    highlighted: Sequence[tuple[int, int]] = ()  # such as the clues of a hint
    classes: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)  # squares to colour

    @classmethod
    def of_position(cls, numbers: NDArray[np.int8], flags: NDArray[np.bool_]) -> Self:
        """Draw a game in play. `numbers` is negative where a square is not revealed."""
        return cls(np.select([flags, numbers < 0], [FLAG, COVERED], numbers).astype(np.int8))

    def rows(self) -> list[str]:
        """Return a letter a square: `.` a zero, `*` a mine, `?` covered, `F` a flag, `S` start.

        `O` is found to be safe, and `X` to be a mine.
        """
        letters = _LETTERS[self.shown]
        if self.start is not None:
            letters[self.start[::-1]] = "S"
        return ["".join(row) for row in letters.tolist()]

    def text(self) -> str:
        """Return the rows with a space between squares. `<` follows a highlighted square."""
        marked = set(self.highlighted)
        return "\n".join(
            "".join(letter + " <"[(x, y) in marked] for x, letter in enumerate(row)).rstrip()
            for y, row in enumerate(self.rows())
        )

    def text_with_rulers(self, columns: Sequence[str], rows: Sequence[str]) -> str:
        """Return the text with a label for each column and row. Column labels read downwards."""
        depth = max(map(len, columns))
        lines = [" " * 7 + " ".join(c.rjust(depth)[i] for c in columns) for i in range(depth)]
        lines.append(" " * 5 + "+" + "--" * len(columns))
        lines += [f"{a:>4} | {b}" for a, b in zip(rows, self.text().splitlines(), strict=True)]
        return "\n".join(lines)

    def svg(self, label: str, colours: Mapping[str, str] | None = None, pixels: int = 24) -> str:
        """Return an image that needs no style sheet. A square is 10 units, and `pixels`, wide.

        `label` describes it to a screen reader. `colours` has a colour for each of `classes`.
        """
        height, width = self.shown.shape
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="board" role="img" '
            f'aria-label="{escape(label)}" viewBox="-1 -1 {10 * width + 2} {10 * height + 2}" '
            f'width="{pixels * width}" style="max-width: 100%">{self.shapes(colours)}</svg>'
        )

    def shapes(self, colours: Mapping[str, str] | None = None, rulers: bool = False) -> str:
        """Return the SVG elements, with the board's corner at 0,0.

        Rulers lie outside the board. They are for a drawing that is not shrunk to fit a page, and
        so has its numbers however large it is.
        """
        numbers = self._numbers() if rulers or max(self.shown.shape) <= _MOST_NUMBERED else []
        parts = [*self._ground(colours or {}), *self._contents(), *numbers, *self._marks()]
        return "".join([*parts, *self._rulers()] if rulers else parts)

    def _rulers(self) -> Iterator[str]:
        height, width = self.shown.shape
        yield '<g font-family="sans-serif" font-size="4.4" text-anchor="middle" fill="#5b6775">'
        yield from (f'<text x="{10 * x + 5}" y="-2">{x}</text>' for x in range(width))
        yield from (f'<text x="-4" y="{10 * y + 6}.6">{y}</text>' for y in range(height))
        yield "</g>"

    def _ground(self, colours: Mapping[str, str]) -> Iterator[str]:
        height, width = (10 * side for side in self.shown.shape)
        yield f'<rect width="{width}" height="{height}" fill="{_PAPER}"/>'
        covered = _squares(self.shown <= COVERED)
        yield _path("covered", covered, "h10v10h-10z", f'fill="{_COVER}"')
        for name, squares in self.classes.items():
            yield _path(name, _squares(squares), "h10v10h-10z", f'fill="{escape(colours[name])}"')
        lines = [f"M{x} 0v{height}" for x in range(0, width + 1, 10)]
        lines += [f"M0 {y}h{width}" for y in range(0, height + 1, 10)]
        yield f'<path d="{"".join(lines)}" stroke="{_INK}" stroke-opacity=".14" stroke-width=".4"/>'

    def _contents(self) -> Iterator[str]:
        dot = f'stroke="{_INK}" stroke-width="5" stroke-linecap="round"'
        yield _path("mines", _squares(self.shown == MINE), "m5 5h0", dot)
        flag = "m3 2l5 2l-4.2 1.7v2.5h-.8z"
        yield _path("flags", _squares(self.shown == FLAG), flag, f'fill="{_RED}"')
        pen = 'fill="none" stroke-width="1.3" stroke-linecap="round" stroke'
        cross, ring = "m3 3l4 4m0-4l-4 4", "m2.6 5a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0"
        yield _path("found-mines", _squares(self.shown == FOUND_MINE), cross, f'{pen}="{_RED}"')
        yield _path("found-safe", _squares(self.shown == FOUND_SAFE), ring, f'{pen}="{_GREEN}"')

    def _numbers(self) -> Iterator[str]:
        yield '<g font-family="sans-serif" font-size="6.8" text-anchor="middle" fill="#36424f">'
        for y, row in enumerate(self.shown):
            if len(xs := np.flatnonzero(row > 0)):
                places, digits = " ".join(map(str, 10 * xs + 5)), "".join(map(str, row[xs]))
                yield f'<text x="{places}" y="{10 * y + 7}.4">{digits}</text>'
        yield "</g>"

    def _marks(self) -> Iterator[str]:
        frame = f'fill="none" stroke="{_BLUE}" stroke-width="1"'
        yield _path("highlighted", self.highlighted, "m.7 .7h8.6v8.6h-8.6z", frame)
        if self.start is not None:
            x, y = self.start
            yield (
                f'<circle class="start" cx="{10 * x + 5}" cy="{10 * y + 5}" r="3.6" fill="none" '
                f'stroke="{_RED}" stroke-width="1.8"/>'
            )


def _squares(marked: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    ys, xs = np.nonzero(marked)
    return zip(xs.tolist(), ys.tolist(), strict=True)


def _path(name: str, squares: Iterable[tuple[int, int]], shape: str, paint: str) -> str:
    """Return one path that repeats a shape from the top-left corner of each square."""
    steps = "".join(f"M{10 * x} {10 * y}{shape}" for x, y in squares)
    return f'<path class="{escape(name)}" d="{steps}" {paint}/>' if steps else ""

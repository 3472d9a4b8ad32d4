"""The one drawing of a board or a position: as text, and as figures for SVG and PDF."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.figures import Figure, Letters, Outline
from minebank.engine.grids.grid import Grid

if TYPE_CHECKING:
    from minebank.engine.board import Board

# What a square shows, if not its number.
MINE, COVERED, FLAG = -1, -2, -3
FOUND_MINE, FOUND_SAFE = -4, -5  # covered, and just deduced

_LETTERS = np.array(list(".12345678OXF?*"))  # the codes above count from the end
_MOST_NUMBERED = 64  # squares along a side; beyond it the numbers are too small to read
_BLACK, _WHITE = "#000000", "#ffffff"


@dataclass(frozen=True)
class Look:
    """The colours of a drawing. For a pencil, lines are firm and a zero is written out."""

    ground: str
    cover: str
    ink: str
    numbers: str
    rulers: str
    danger: str
    safe: str
    highlight: str
    for_pencil: bool


SCREEN = Look(
    "#f4f6f8", "#c3ccd6", "#1c2530", "#36424f", "#5b6775", "#c81e14", "#0b7a3b", "#1463c8", False
)
PAPER = Look(_WHITE, _WHITE, _BLACK, _BLACK, _BLACK, _BLACK, _BLACK, _BLACK, True)


@dataclass(frozen=True, eq=False)
class Drawing:
    """What each square shows, and the marks on top. Arrays are indexed [y, x]."""

    shown: NDArray[np.int8]  # a number or one of the codes above, so `Board.numbers` will do
    start: tuple[int, int] | None = None
    highlighted: Sequence[tuple[int, int]] = ()  # such as the clues of a hint
    classes: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)  # squares to colour
    notes: Mapping[tuple[int, int], str] = field(default_factory=dict)  # on covered squares
    grid: Grid | None = None  # none for a plain one

    @classmethod
    def of_board(cls, board: "Board") -> Self:
        return cls(board.numbers, board.start, grid=board.grid)

    @classmethod
    def of_position(
        cls, numbers: NDArray[np.int8], flags: NDArray[np.bool_], grid: Grid | None = None
    ) -> Self:
        """Draw a game in play. `numbers` is negative where a square is not revealed."""
        return cls(
            np.select([flags, numbers < 0], [FLAG, COVERED], numbers).astype(np.int8), grid=grid
        )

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
        marked, wide = set(self.highlighted), self._text_width
        return "\n".join(
            "".join(
                self.notes.get((x, y), letter).rjust(wide) + " <"[(x, y) in marked]
                for x, letter in enumerate(row)
            ).rstrip()
            for y, row in enumerate(self.rows())
        )

    def text_with_rulers(self, columns: Sequence[str], rows: Sequence[str]) -> str:
        """Return the text with a label for each column and row. Long labels read downwards."""
        wide = self._text_width
        depth = max(map(len, columns)) + -max(map(len, columns)) % wide
        lines = [
            " " * 7 + " ".join(c.rjust(depth)[i : i + wide] for c in columns)
            for i in range(0, depth, wide)
        ]
        lines.append(" " * 5 + "+" + "-" * (wide + 1) * len(columns))
        lines += [f"{a:>4} | {b}" for a, b in zip(rows, self.text().splitlines(), strict=True)]
        return "\n".join(lines)

    @property
    def _text_width(self) -> int:
        return max(map(len, self.notes.values()), default=1)

    def svg(
        self,
        label: str,
        colours: Mapping[str, str] | None = None,
        pixels: int = 24,
        look: Look = SCREEN,
    ) -> str:
        """Return an image that needs no style sheet. A square is 10 units, and `pixels`, wide.

        `label` describes it to a screen reader. `colours` has a colour for each of `classes`.
        """
        height, width = self.shown.shape
        shapes = self.shapes(colours, look=look)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="board" role="img" '
            f'aria-label="{escape(label)}" viewBox="-1 -1 {10 * width + 2} {10 * height + 2}" '
            f'width="{pixels * width}" style="max-width: 100%">{shapes}</svg>'
        )

    def shapes(
        self, colours: Mapping[str, str] | None = None, rulers: bool = False, look: Look = SCREEN
    ) -> str:
        """Return the SVG elements, with the board's corner at 0,0.

        Rulers lie outside the board. They are for a drawing that is not shrunk to fit a page, and
        so has its numbers however large it is.
        """
        legible = rulers or look.for_pencil or max(self.shown.shape) <= _MOST_NUMBERED
        figures = self.figures(look, colours, numbers=legible)
        if rulers:
            figures.append(self._rulers(look))
        return "".join(figure.svg() for figure in figures)

    def figures(
        self, look: Look, colours: Mapping[str, str] | None = None, numbers: bool = True
    ) -> list[Figure]:
        """Return what to draw, from the bottom layer up. A square is 10 units wide."""
        outlines = [*self._ground(look, colours or {}), *self._contents(look), *self._marks(look)]
        figures: list[Figure] = [outline for outline in outlines if outline.steps]
        if self.notes:
            words = [(10 * x + 5, 10 * y + 6.3, note) for (x, y), note in self.notes.items()]
            figures.append(Letters(words, 3.8, look.ink))
        return [*figures, self._numbers(look)] if numbers else figures

    def _rulers(self, look: Look) -> Letters:
        height, width = self.shown.shape
        words = [(10 * x + 5, -2.0, str(x)) for x in range(width)]
        words += [(-4, 10 * y + 6.6, str(y)) for y in range(height)]
        return Letters(words, 4.4, look.rulers)

    def _ground(self, look: Look, colours: Mapping[str, str]) -> Iterator[Outline]:
        height, width = (10 * side for side in self.shown.shape)
        edge, square = f"M0 0h{width}v{height}h-{width}z", "h10v10h-10z"
        yield Outline("ground", edge, fill=look.ground)
        if look.cover != look.ground:
            yield Outline("covered", _on(self.shown <= COVERED, square), fill=look.cover)
        for name, squares in self.classes.items():
            yield Outline(name, _on(squares, square), fill=colours[name])
        lines = "".join(f"M{x} 0v{height}" for x in range(0, width + 1, 10))
        lines += "".join(f"M0 {y}h{width}" for y in range(0, height + 1, 10))
        if look.for_pencil:
            yield Outline("lines", lines, stroke=look.ink, width=0.2)
            yield Outline("edge", edge, stroke=look.ink, width=0.45)
        else:
            yield Outline("lines", lines, stroke=look.ink, width=0.4, opacity=0.14)

    def _contents(self, look: Look) -> Iterator[Outline]:
        yield Outline("mines", _on(self.shown == MINE, "m5 5h0"), stroke=look.ink, width=5)
        flag = "m3 2l5 2l-4.2 1.7v2.5h-.8z"
        yield Outline("flags", _on(self.shown == FLAG, flag), fill=look.danger)
        crosses = _on(self.shown == FOUND_MINE, "m3 3l4 4m0-4l-4 4")
        yield Outline("found-mines", crosses, stroke=look.danger, width=1.3)
        rings = _on(self.shown == FOUND_SAFE, _ring(2.4))
        yield Outline("found-safe", rings, stroke=look.safe, width=1.3)

    def _numbers(self, look: Look) -> Letters:
        written = _squares(self.shown >= (0 if look.for_pencil else 1))
        digits = [(10 * x + 5, 10 * y + 7.4, str(self.shown[y, x])) for x, y in written]
        return Letters(digits, 6.8, look.numbers)

    def _marks(self, look: Look) -> Iterator[Outline]:
        frames = _repeated(self.highlighted, "m.7 .7h8.6v8.6h-8.6z")
        yield Outline(
            "highlighted", frames, stroke=look.highlight, width=0.6 if look.for_pencil else 1
        )
        if self.start is not None:
            # On paper the ring leaves room to write the start's number in it.
            radius, width = (4.2, 0.5) if look.for_pencil else (3.6, 1.8)
            ring = _repeated([self.start], _ring(radius))
            yield Outline("start", ring, stroke=look.danger, width=width)


def _squares(marked: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    ys, xs = np.nonzero(marked)
    return zip(xs.tolist(), ys.tolist(), strict=True)


def _repeated(squares: Iterable[tuple[int, int]], shape: str) -> str:
    """Return the steps that repeat a shape from the top-left corner of each square."""
    return "".join(f"M{10 * x} {10 * y}{shape}" for x, y in squares)


def _on(marked: NDArray[np.bool_], shape: str) -> str:
    return _repeated(_squares(marked), shape)


def _ring(radius: float) -> str:
    half = f"a{radius} {radius} 0 1 0"
    return f"m{5 - radius:g} 5{half} {2 * radius} 0{half}-{2 * radius} 0"

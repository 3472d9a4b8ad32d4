"""The one drawing of a board or a position: as text, and as figures for SVG and PDF."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.figures import Figure, Letters, Outline
from minebank.engine.grids.grid import Grid, plain_grid, tiling_of
from minebank.engine.grids.squares import BLANK, DIGITS, Square, squares_of
from minebank.engine.grids.tiling import DRAWN
from minebank.engine.places import Places, Window, places_of

if TYPE_CHECKING:
    from minebank.engine.board import Board

# What a square shows, if not its number.
MINE, COVERED, FLAG = -1, -2, -3
FOUND_MINE, FOUND_SAFE = -4, -5  # covered, and just deduced

_LETTERS = np.array(list(f".{DIGITS[1:]} OXF?*"))  # the codes above count from the end
_MOST_NUMBERED = 64  # squares along a side; beyond it the numbers are too small to read
_SHIFTED = 0.25  # of a column; text indents a row that is drawn further right than this
_BLACK, _WHITE = "#000000", "#ffffff"
_NUMBER = re.compile(r"\d*\.?\d+")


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
    window: Window | None = None  # the part to draw, if not all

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

    @cached_property
    def places(self) -> Places:
        return places_of(self.grid or plain_grid(*self.shown.shape[::-1]), self.window, True)

    def rows(self) -> list[str]:
        """Return a letter a square: `.` a zero, `*` a mine, `?` covered, `F` a flag, `S` start.

        `O` is found to be safe, and `X` to be a mine. 10 to 12 are `a` to `c`. A gap is a space.
        """
        letters = _LETTERS[self.shown]
        letters[~self.places.grid.cells] = " "
        if self.start is not None:
            letters[self.start[::-1]] = "S"
        return ["".join(row) for row in letters.tolist()]

    def text(self) -> str:
        """Return the rows with a space between squares. `<` follows a highlighted square."""
        return "\n".join(self._lines())

    def text_with_rulers(self, columns: Sequence[str] = (), rows: Sequence[str] = ()) -> str:
        """Return the text with a label for each column and row, by default its number.

        Long labels read downwards. A row that is drawn further right is indented by half a column.
        """
        wide, places = self._text_width, self.places
        xs, ys = places.names
        columns, rows = columns or list(map(str, xs)), rows or list(map(str, ys))
        depth = max(map(len, columns)) + -max(map(len, columns)) % wide
        lines = [
            " " * 7 + " ".join(c.rjust(depth)[i : i + wide] for c in columns)
            for i in range(0, depth, wide)
        ]
        lines.append(" " * 5 + "+" + "-" * (wide + 1) * len(columns))
        for label, shift, line in zip(rows, places.shifts, self._lines(), strict=True):
            indent = " " * ((wide + 1) // 2) * (shift > _SHIFTED)
            lines.append(f"{label:>4} | {indent}{line}".rstrip())
        return "\n".join(lines if places.grid.plain else [*lines, *self._text_key()])

    def _text_key(self) -> Iterator[str]:
        grid = self.places.grid
        yield f"The grid is {grid}." + " a to c are 10 to 12." * bool(self._two_digits.any())
        if tiling_of(grid).block[0] > 1 or grid.kind == DRAWN:
            yield "Text cannot show which of its cells touch, but a picture can."
        if max(self.places.shifts) > _SHIFTED:
            yield "In an indented row, a square's column is the one just to its left."

    def _lines(self) -> Iterator[str]:
        marked, wide, letters = set(self.highlighted), self._text_width, self.rows()
        xs, ys = self.places.names
        for y in ys:
            yield "".join(
                self.notes.get((x, y), letters[y][x]).rjust(wide) + " <"[(x, y) in marked]
                for x in xs
            ).rstrip()

    @property
    def _two_digits(self) -> NDArray[np.bool_]:
        return np.asarray((self.shown >= 10) & (self.shown != BLANK))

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
        width, height = self.places.extent
        shapes = self.shapes(colours, look=look)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="board" role="img" '
            f'aria-label="{escape(label)}" viewBox="-1 -1 {width + 2:g} {height + 2:g}" '
            f'width="{pixels * width / 10:.0f}" style="max-width: 100%">{shapes}</svg>'
        )

    def shapes(
        self, colours: Mapping[str, str] | None = None, rulers: bool = False, look: Look = SCREEN
    ) -> str:
        """Return the SVG elements, with the board's corner at 0,0.

        Rulers lie outside the board. They are for a drawing that is not shrunk to fit a page, and
        so has its numbers however large it is.
        """
        legible = rulers or look.for_pencil or max(map(len, self.places.window)) <= _MOST_NUMBERED
        figures = [*self.figures(look, colours, numbers=legible), *self.veil(look)]
        if rulers:
            figures.append(self.rulers(look))
        return "".join(figure.svg() for figure in figures)

    def figures(
        self, look: Look, colours: Mapping[str, str] | None = None, numbers: bool = True
    ) -> list[Figure]:
        """Return what to draw, from the bottom layer up. A square is 10 units wide."""
        plain = self.places.grid.plain
        figures: list[Figure] = [*self._ground(look, colours or {}), *self._contents(look)]
        figures += self.marks(look)
        figures += self._written(self.notes, look.ink, 3.8 if plain else 3.4, 1.3)
        if numbers:
            figures += self._numbers(look)
        return [figure for figure in figures if isinstance(figure, Letters) or figure.steps]

    def rulers(self, look: Look) -> Letters:
        columns, rows = self.places.rulers()
        words = [(x, -2.0, str(name)) for name, x in _apart(columns, 5.5)]
        words += [(-4, y + 1.6, str(name)) for name, y in _apart(rows, 4)]
        return Letters(words, 4.4, look.rulers)

    def marks(self, look: Look) -> Iterator[Outline]:
        frames = self.places.frames(self.highlighted)
        yield Outline(
            "highlighted", frames, stroke=look.highlight, width=0.6 if look.for_pencil else 1
        )
        if self.start is not None:
            # On paper the ring leaves room to write the start's number in it.
            radius, width = (4.2, 0.5) if look.for_pencil else (3.6, 1.8)
            yield from self._stamped("start", [self.start], _ring(radius), look.danger, width)

    def veil(self, look: Look) -> Iterator[Outline]:
        """Yield what sets a board apart from its gaps, and from what lies across its edges."""
        places = self.places
        if places.across_edges:
            yield Outline("beyond", places.across_edges, fill=_WHITE, opacity=0.66)
        if places.across_edges or places.grid.gaps:
            yield Outline("edge", places.edge, stroke=look.rulers, width=0.5)

    def _ground(self, look: Look, colours: Mapping[str, str]) -> Iterator[Outline]:
        places = self.places
        yield Outline("ground", places.ground, fill=look.ground)
        if look.cover != look.ground:
            covered = places.area(squares_of(self.shown <= COVERED))
            yield Outline("covered", covered, fill=look.cover)
        for name, squares in self.classes.items():
            yield Outline(name, places.area(squares_of(squares)), fill=colours[name])
        if look.for_pencil:
            yield Outline("lines", places.lines, stroke=look.ink, width=0.2)
            yield Outline("edge", places.edge, stroke=look.ink, width=0.45)
        else:
            # Where cells are not in plain rows, the lines are what tells their neighbours.
            opacity = 0.14 if places.grid.plain else 0.26
            yield Outline("lines", places.lines, stroke=look.ink, width=0.4, opacity=opacity)

    def _contents(self, look: Look) -> Iterator[Outline]:
        for name, code, shape, colour, width in (
            ("mines", MINE, "m5 5h0", look.ink, 5),
            ("flags", FLAG, "m3 2l5 2l-4.2 1.7v2.5h-.8z", look.danger, 0),
            ("found-mines", FOUND_MINE, "m3 3l4 4m0-4l-4 4", look.danger, 1.3),
            ("found-safe", FOUND_SAFE, _ring(2.4), look.safe, 1.3),
        ):
            if (marked := self.shown == code).any():
                yield from self._stamped(name, squares_of(marked), shape, colour, width)

    def _numbers(self, look: Look) -> list[Letters]:
        least, letters = 0 if look.for_pencil else 1, []
        for these, size, drop in (
            ((self.shown >= least) & (self.shown < 10), 6.8, 2.4),
            (self._two_digits, 5.8, 2.1),
        ):
            words = dict(zip(squares_of(these), map(str, self.shown[these].tolist()), strict=True))
            letters += self._written(words, look.numbers, size, drop)
        return letters or [Letters([], 6.8, look.numbers)]

    def _written(
        self, words: Mapping[Square, str], colour: str, size: float, drop: float
    ) -> list[Letters]:
        """Write a word in each of some cells, `drop` below its middle and sized to its room."""
        return [
            Letters(
                [(x, y + drop * room, words[at]) for x, y, at in spots],
                round(size * room, 2),
                colour,
            )
            for room, spots in self.places.spots(words).items()
        ]

    def _stamped(
        self, name: str, squares: Iterable[Square], shape: str, colour: str, width: float
    ) -> Iterator[Outline]:
        """Repeat a shape made for a square, sized to each cell. With no `width` it is filled."""
        for room, spots in self.places.spots(squares).items():
            sized, line = (shape, width) if room == 1 else (_scaled(shape, room), width * room)
            half = round(5 * room, 1)
            steps = "".join(f"M{x - half:g} {y - half:g}{sized}" for x, y, _ in spots)
            if width:
                yield Outline(name, steps, stroke=colour, width=round(line, 2))
            else:
                yield Outline(name, steps, fill=colour)


def _apart(labels: Mapping[int, float], least: float) -> Iterator[tuple[int, float]]:
    """Leave out a label that would run into an earlier one, as it may on a user's tiling."""
    taken: list[float] = []
    for name, at in labels.items():
        if all(abs(at - other) >= least for other in taken):
            taken.append(at)
            yield name, at


def _scaled(shape: str, by: float) -> str:
    """A bare 1 is left alone: in these shapes it is an arc's flag, and never a length."""
    return _NUMBER.sub(lambda n: n[0] if n[0] == "1" else f"{round(float(n[0]) * by, 3):g}", shape)


def _ring(radius: float) -> str:
    half = f"a{radius} {radius} 0 1 0"
    return f"m{5 - radius:g} 5{half} {2 * radius} 0{half}-{2 * radius} 0"

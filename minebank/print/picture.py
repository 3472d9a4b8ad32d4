"""The one way to put a `Drawing` on paper."""

import re
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.platypus import Flowable

from minebank.engine.drawing import MINE, PAPER, Drawing
from minebank.engine.figures import Letters, Outline
from minebank.engine.grids.squares import squares_of
from minebank.formats.labels import column_label
from minebank.print.page import LABELS

PLAIN, BOLD = "Helvetica", "Helvetica-Bold"

_STEP = re.compile(r"([A-Za-z])([^A-Za-z]*)")
_NUMBER = re.compile(r"-?\d*\.?\d+")
_ROUND_CAP = 1


class Picture(Flowable):  # type: ignore[misc]
    """A drawing in black and white, with squares `side` points wide.

    Put it in a story, or call `drawOn(canvas, left, bottom)`. `labels` is the room in points,
    left and below, for the names of rows and columns: A1 is the bottom-left. With 0 it has none.
    `mine_letter` is written in white on each mine.
    """

    def __init__(
        self, drawing: Drawing, side: float, labels: float = LABELS, mine_letter: str = ""
    ) -> None:
        super().__init__()
        self._drawing, self._side, self._labels = drawing, side, labels
        self._mine_letter = mine_letter
        self.height, self.width = (labels + count * side for count in drawing.shown.shape)

    def draw(self) -> None:
        canvas = self.canv
        if self._labels:
            self._name_rows_and_columns(canvas)
        canvas.translate(self._labels, self.height)
        canvas.scale(self._side / 10, self._side / 10)
        canvas.setLineCap(_ROUND_CAP)
        for figure in self._drawing.figures(PAPER):
            if isinstance(figure, Outline):
                _draw_outline(canvas, figure)
            else:
                _write(canvas, figure)
        if letter := self._mine_letter:
            mines = squares_of(self._drawing.shown == MINE)
            words = [(10 * x + 5, 10 * y + 6.3, letter) for x, y in mines]
            _write(canvas, Letters(words, 3.6, PAPER.ground), BOLD)

    def _name_rows_and_columns(self, canvas: Any) -> None:
        side, room = self._side, self._labels
        rows, columns = self._drawing.shown.shape
        size = min(side * 0.6, room * 0.7)
        canvas.setFont(BOLD, size)
        for x in range(columns):
            middle = room + (x + 0.5) * side
            canvas.drawCentredString(middle, room * 0.45 - size * 0.35, column_label(x))
        for row in range(rows):
            middle = room + (row + 0.5) * side
            canvas.drawCentredString(room * 0.4, middle - size * 0.35, str(row + 1))


def _write(canvas: Any, letters: Letters, font: str = PLAIN) -> None:
    canvas.setFont(font, letters.size)
    canvas.setFillColor(HexColor(letters.colour))
    for x, y, word in letters.words:
        canvas.drawCentredString(x, -y, word)


def _draw_outline(canvas: Any, outline: Outline) -> None:
    if outline.fill:
        canvas.setFillColor(HexColor(outline.fill))
    if outline.stroke:
        canvas.setStrokeColor(HexColor(outline.stroke))
        canvas.setLineWidth(outline.width)
    path = _traced(canvas.beginPath(), outline.steps)
    canvas.drawPath(path, stroke=bool(outline.stroke), fill=bool(outline.fill))


def _traced(path: Any, steps: str) -> Any:
    """Follow an outline's steps. Their y runs down, and a PDF's runs up."""
    x = y = 0.0
    for kind, text in _STEP.findall(steps):
        match kind, [float(number) for number in _NUMBER.findall(text)]:
            case "M", [x, y]:
                path.moveTo(x, -y)
            case "m", [across, down]:
                path.moveTo(x := x + across, -(y := y + down))
            case "l", [across, down]:
                path.lineTo(x := x + across, -(y := y + down))
            case "h", [across]:
                # Some printers skip a line of no length, and a mine's dot is one.
                path.lineTo(x := x + (across or 0.01), -y)
            case "v", [down]:
                path.lineTo(x, -(y := y + down))
            case "a", [radius, *_, across, _]:
                left, right = sorted([x, x := x + across])
                path.arcTo(left, -y - radius, right, -y + radius, 180 if across > 0 else 0, 180)
            case "z", []:
                path.close()
            case _:
                raise ValueError(f"cannot draw the step {kind}{text}")
    return path

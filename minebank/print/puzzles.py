"""puzzles.pdf, answers.pdf, and a puzzle as an SVG."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import KeepInFrame, Paragraph

from minebank.engine.drawing import COVERED, MINE, PAPER, Drawing
from minebank.engine.player.sentences import explain
from minebank.engine.puzzles.givens import EMPTY, Givens, Solved
from minebank.engine.puzzles.solving import first_hard_step
from minebank.formats.labels import label
from minebank.pipeline.number_text import counted
from minebank.print.page import MARGIN, MM, PAPERS, Page
from minebank.print.picture import BOLD, PLAIN, Picture
from minebank.print.puzzle_page import CAPTION, GAP, HEAD, Arrangement

_RULES = (
    "Mark every mine. A number tells how many mines touch its square, diagonals included. "
    "A square with a number is never a mine. There is just one solution, and you never need to "
    "guess. The total of mines is only a check. Tiers go from 1, the easiest, to 5."
)
_ANSWER_KEY = "A dot is a mine."
_STEP_KEY = (
    " The first hard step comes when no single number settles any more squares. "
    "Its numbers are framed."
)
_NO_HARD_STEP = "No hard step: one number at a time settles every square."

_INTRO = ParagraphStyle("intro", fontName=PLAIN, fontSize=10, leading=13)
_STEP = ParagraphStyle("step", fontName=PLAIN, fontSize=8.5, leading=10.5)
_ANSWER_HEAD = 19 * MM
_ANSWER_SQUARE = 3.9 * MM
_ANSWER_CAPTION = 4.5 * MM
_ANSWER_GAP = 4 * MM
_NARROWEST_ANSWER = 24 * MM  # for its caption
_STEP_LABELS = 3.5 * MM
_NARROWEST_STEP = 48 * MM


@dataclass(frozen=True, eq=False)
class Sheet:
    """All that a solver may know of a puzzle. Its page and SVG are drawn from this alone."""

    number: int
    givens: Givens
    mine_count: int
    tier: int

    @property
    def drawing(self) -> Drawing:
        return Drawing(np.where(self.givens == EMPTY, np.int8(COVERED), self.givens))

    @property
    def facts(self) -> str:
        return f"Tier {self.tier} · {counted(self.mine_count, 'mine')}"

    def svg(self) -> bytes:
        return self.drawing.svg(f"Puzzle {self.number}. {self.facts}", look=PAPER).encode() + b"\n"


def puzzles_pdf(sheets: Sequence[Sheet], arrangement: Arrangement) -> bytes:
    page, (across, down) = arrangement.page, arrangement.cell
    document = _Document(page, "Minesweeper puzzles", _RULES)
    for index, sheet in enumerate(sheets):
        if not (place := index % arrangement.per_page):
            document.new_page()
        row, column = divmod(place, arrangement.columns)
        picture = Picture(sheet.drawing, arrangement.side, labels=0)
        left = MARGIN + column * across + (across - GAP - picture.width) / 2
        top = page.height - MARGIN - HEAD - row * down - CAPTION
        document.caption(left, top, picture.width, sheet.number, sheet.facts, 12)
        picture.drawOn(document.canvas, left, top - picture.height)
    return document.finish()


def answers_pdf(puzzles: Sequence[Solved], paper: str, seed: int, steps: bool) -> bytes:
    page, (height, width) = Page(*PAPERS[paper]), puzzles[0].givens.shape
    document = _Document(page, "Answers", _ANSWER_KEY + _STEP_KEY * steps, f"Seed {seed}")
    labels, beside = _STEP_LABELS * steps, (_ANSWER_GAP + _NARROWEST_STEP) * steps
    side = min(_ANSWER_SQUARE, (page.text_width - labels - beside) / width)
    grid = max(labels + width * side, _NARROWEST_ANSWER)
    columns = max(int((page.text_width + _ANSWER_GAP) / (grid + beside + _ANSWER_GAP)), 1)
    across, top = (page.text_width + _ANSWER_GAP) / columns, 0.0
    for first in range(0, len(puzzles), columns):
        row = [_answer(puzzle, steps) for puzzle in puzzles[first : first + columns]]
        room = across - grid - 2 * _ANSWER_GAP, page.text_height - _ANSWER_HEAD - _ANSWER_CAPTION
        tallest = max(text.wrapOn(document.canvas, *room)[1] for _, text in row) if steps else 0
        down = _ANSWER_CAPTION + max(labels + height * side, tallest) + _ANSWER_GAP
        if top - down < page.height - MARGIN - page.text_height - _ANSWER_GAP:
            document.new_page()
            top = page.height - MARGIN - _ANSWER_HEAD
        for column, (drawing, text) in enumerate(row):
            left, upper = MARGIN + column * across, top - _ANSWER_CAPTION
            tier, picture = f"Tier {puzzles[first + column].tier}", Picture(drawing, side, labels)
            document.caption(left + labels, upper, width * side, first + column + 1, tier, 9)
            picture.drawOn(document.canvas, left, upper - picture.height)
            if steps:
                text.drawOn(document.canvas, left + grid + _ANSWER_GAP, upper - text.height)
        top -= down
    return document.finish()


def _answer(puzzle: Solved, with_step: bool) -> tuple[Drawing, Any]:
    """Return the solved grid, and the words beside it, which shrink if they outgrow a page."""
    shown = np.select([puzzle.layout, puzzle.givens == EMPTY], [MINE, COVERED], puzzle.givens)
    step = first_hard_step(puzzle) if with_step else None
    text = explain(step, partial(label, height=len(shown))) if step else _NO_HARD_STEP * with_step
    drawing = Drawing(shown.astype(np.int8), highlighted=step.clues if step else ())
    return drawing, KeepInFrame(0, 0, [Paragraph(text, _STEP)], mode="shrink")


class _Document:
    """Pages that each have a title, a few lines below it, and a number."""

    def __init__(self, page: Page, title: str, intro: str, footer: str = "") -> None:
        self._page, self._title, self._footer = page, title, footer
        self._intro, self._file, self._pages = Paragraph(intro, _INTRO), io.BytesIO(), 0
        # `invariant` leaves out the time, so that a seed gives the same bytes.
        self.canvas = Canvas(self._file, (page.width, page.height), invariant=True, lang="en")
        self.canvas.setTitle(title)
        self.canvas.setAuthor("")
        self.canvas.setSubject("")
        self.canvas.setCreator("minebank")

    def new_page(self) -> None:
        canvas, page = self.canvas, self._page
        if self._pages:
            canvas.showPage()
        self._pages += 1
        top, right = page.height - MARGIN - 6 * MM, page.width - MARGIN
        canvas.setFont(BOLD, 17)
        canvas.drawString(MARGIN, top, self._title)
        canvas.line(MARGIN, top - 2.5 * MM, right, top - 2.5 * MM)
        _, height = self._intro.wrap(page.text_width, 0)
        self._intro.drawOn(canvas, MARGIN, top - 4 * MM - height)
        canvas.setFont(PLAIN, 8.5)
        canvas.drawString(MARGIN, MARGIN - MM, self._footer)
        canvas.drawRightString(right, MARGIN - MM, f"Page {self._pages}")

    def caption(
        self, left: float, top: float, width: float, number: int, facts: str, size: float
    ) -> None:
        """Write above a grid's top edge: its number on the left, and its facts on the right."""
        canvas, line, small = self.canvas, top + size * 0.4, size * 0.8
        canvas.setFont(BOLD, size)
        canvas.drawString(left, line, str(number))
        after_number = canvas.stringWidth(f"{number}  ", BOLD, size)
        indent = max(width - canvas.stringWidth(facts, PLAIN, small), after_number)
        canvas.setFont(PLAIN, small)
        canvas.drawString(left + indent, line, facts)

    def finish(self) -> bytes:
        self.canvas.save()
        return self._file.getvalue()

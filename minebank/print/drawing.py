"""What both PDFs are made of: type, tables, the grid, and pages that carry a map's code."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from reportlab.graphics.shapes import Drawing, Line, Rect, String
from reportlab.lib.colors import Color, black, white
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    NextPageTemplate,
    PageBreak,
    PageTemplate,
    Paragraph,
    Table,
)

from minebank.engine.board import Square
from minebank.formats.labels import column_label, label
from minebank.pipeline.number_text import counted
from minebank.print.page import FOOTER, HEADER, LABELS, MARGIN, MM, ROOMY_SQUARE, Page
from minebank.print.words import map_name

Flowable: TypeAlias = Any  # reportlab has no type annotations

TITLE = "Hidden hazard neighbours"
PLAIN, BOLD = "Helvetica", "Helvetica-Bold"
PALE = Color(0.9, 0.9, 0.9)

BODY = ParagraphStyle("body", fontName=PLAIN, fontSize=10, leading=13, spaceAfter=4)
ITEM = ParagraphStyle("item", BODY, leftIndent=14, spaceAfter=3, bulletFontName=BOLD)
CELL = ParagraphStyle("cell", BODY, fontSize=9.5, leading=11.5, spaceAfter=0)
HEADING = ParagraphStyle("heading", BODY, fontName=BOLD, fontSize=12, leading=15, spaceBefore=8)

_GAP = 8 * MM
_NARROWEST_TEXT = 92 * MM
_TEXT_BELOW = 50 * MM


@dataclass(frozen=True)
class Sheet:
    """All that the players may know of a map. Their PDF is drawn from this alone."""

    number: int
    code: str
    width: int
    height: int
    hazards: int
    start: Square
    page: Page

    @property
    def safe_squares(self) -> int:
        return self.width * self.height - self.hazards

    @property
    def name(self) -> str:
        return map_name(self.number, self.code)

    def label(self, square: Square) -> str:
        return label(square, self.height)


def header(sheet: Sheet, title: str) -> Flowable:
    facts = (
        f"{sheet.width} × {sheet.height} grid  ·  {counted(sheet.hazards, 'hazard')}  ·  "
        f"{counted(sheet.safe_squares, 'safe square')}  ·  Start at {sheet.label(sheet.start)}"
    )
    width, top = sheet.page.text_width, HEADER - 6 * MM
    return Drawing(
        width,
        HEADER - 1,
        String(0, top, title, fontName=BOLD, fontSize=17),
        String(width, top, sheet.name, fontName=BOLD, fontSize=12, textAnchor="end"),
        Line(0, top - 2.5 * MM, width, top - 2.5 * MM, strokeWidth=1),
        String(0, top - 8 * MM, facts, fontName=PLAIN, fontSize=12),
    )


def grid(sheet: Sheet, largest: float, numbers: NDArray[np.int8] | None = None) -> Flowable:
    """Draw the labelled grid: empty, or with `numbers`, in which a hazard is negative."""
    side = _square_side(sheet, largest)
    across, down = sheet.width * side, sheet.height * side
    drawing = Drawing(LABELS + across, LABELS + down)

    def write(
        x: float, y: float, text: str, size: float, font: str = BOLD, ink: Any = black
    ) -> None:
        options = {"fontName": font, "fontSize": size, "fillColor": ink, "textAnchor": "middle"}
        drawing.add(String(x, y - 0.35 * size, text, **options))

    def box(square: Square, **options: Any) -> tuple[float, float]:
        left, bottom = LABELS + square[0] * side, LABELS + down - (square[1] + 1) * side
        drawing.add(Rect(left, bottom, side, side, **options))
        return left + side / 2, bottom + side / 2

    for y in range(sheet.height):
        for x in range(sheet.width):
            hazard = numbers is not None and numbers[y, x] < 0
            middle = box((x, y), fillColor=black if hazard else None, strokeWidth=0.6)
            if hazard:
                write(*middle, "H", side * 0.5, ink=white)
            elif numbers is not None:
                write(*middle, str(numbers[y, x]), side * 0.5, PLAIN)
    centre, middle_y = box(sheet.start, fillColor=None, strokeWidth=2.4)
    write(centre, middle_y + side * 0.35, "start", min(side * 0.2, 8))
    size = min(side * 0.42, 12)
    for x in range(sheet.width):
        write(LABELS + (x + 0.5) * side, LABELS / 2, column_label(x), size)
    for row in range(sheet.height):
        write(LABELS * 0.4, LABELS + (row + 0.5) * side, str(row + 1), size)
    return drawing


def _square_side(sheet: Sheet, largest: float) -> float:
    """Shrink the squares to leave room for text beside or below, if they stay roomy."""
    across, down = sheet.page.grid_room
    side = min(largest, sheet.page.largest_square(sheet.width, sheet.height))
    beside = (across - _NARROWEST_TEXT - _GAP) / sheet.width
    below = (down - _TEXT_BELOW) / sheet.height
    return min(side, next((room for room in (beside, below) if room >= ROOMY_SQUARE), side))


def side_by_side(page: Page, picture: Flowable, text: list[Flowable]) -> list[Flowable]:
    """Put the text beside the picture if there is room, and else below it."""
    style = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        *((f"{edge}PADDING", (0, 0), (-1, -1), 0) for edge in ("LEFT", "RIGHT", "TOP", "BOTTOM")),
    ]
    left = picture.width + _GAP
    if page.text_width - left < _NARROWEST_TEXT - 1:
        picture.hAlign = "CENTER"
        return [picture, Table([[text]], [page.text_width], style=style)]
    return [Table([[picture, text]], [left, page.text_width - left], style=style)]


def numbered(items: Iterable[str]) -> list[Flowable]:
    return [Paragraph(item, ITEM, bulletText=f"{n}.") for n, item in enumerate(items, 1)]


def table(
    page: Page,
    columns: dict[str, float | None],
    rows: Sequence[Sequence[Any]],
    row_height: float | None = None,
    shaded: Iterable[int] = (),
) -> Flowable:
    """Make a ruled table that may run over pages. The column with no width takes the rest."""
    rest = page.text_width - sum(width or 0 for width in columns.values())
    style = [
        ("GRID", (0, 0), (-1, -1), 0.5, black),
        ("FONT", (0, 0), (-1, -1), PLAIN, CELL.fontSize, CELL.leading),
        ("FONT", (0, 0), (-1, 0), BOLD, CELL.fontSize, CELL.leading),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        *((f"{edge}PADDING", (0, 0), (-1, -1), 2) for edge in ("TOP", "BOTTOM")),
        *(("BACKGROUND", (0, row + 1), (-1, row + 1), PALE) for row in (-1, *shaded)),
    ]
    widths = [width or rest for width in columns.values()]
    heights = [None] + [row_height] * len(rows)
    return Table([list(columns), *rows], widths, heights, style=style, repeatRows=1)


def render(title: str, footer: str, parts: Iterable[tuple[Sheet, list[Flowable]]]) -> bytes:
    """Return a PDF in which each map begins a page, and each page names its map."""
    templates: list[Any] = []
    story: list[Flowable] = []
    for sheet, flowables in parts:
        page = sheet.page
        frame = Frame(MARGIN, MARGIN + FOOTER, page.text_width, page.text_height, 0, 0, 0, 0)
        sign = partial(_sign, sheet, footer)
        templates.append(PageTemplate(sheet.code, frame, sign, pagesize=(page.width, page.height)))
        story += [NextPageTemplate(sheet.code), PageBreak(), *flowables] if story else flowables
    file = io.BytesIO()
    about = {"title": title, "author": "", "subject": "", "creator": "minebank", "lang": "en"}
    BaseDocTemplate(file, pageTemplates=templates, printScaling="None", **about).build(story)
    return file.getvalue()


def _sign(sheet: Sheet, footer: str, canvas: Any, _: Any) -> None:
    canvas.setFont(PLAIN, 8.5)
    canvas.drawString(MARGIN, MARGIN - MM, footer)
    where = f"{sheet.name}  ·  page {canvas.getPageNumber()}"
    canvas.drawRightString(sheet.page.width - MARGIN, MARGIN - MM, where)

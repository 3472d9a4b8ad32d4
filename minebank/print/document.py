"""What the kit's PDFs are made of: type, tables, grids, and pages that carry a map's code."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from reportlab.graphics import shapes
from reportlab.lib.colors import Color, black
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    NextPageTemplate,
    PageBreak,
    PageTemplate,
    Paragraph,
    Table,
)

from minebank.engine.drawing import COVERED, Drawing
from minebank.engine.grids.squares import Square
from minebank.formats.labels import label
from minebank.pipeline.number_text import counted
from minebank.print.page import FOOTER, HEADER, MARGIN, MM, ROOMY_SQUARE, Page
from minebank.print.picture import BOLD, PLAIN, Picture
from minebank.print.tiles import Tiling
from minebank.print.words import map_name

Flowable: TypeAlias = Any  # reportlab has no type annotations
_T = TypeVar("_T")

TITLE = "Hidden hazard neighbours"
PALE = Color(0.9, 0.9, 0.9)

BODY = ParagraphStyle("body", fontName=PLAIN, fontSize=10, leading=13, spaceAfter=4)
ITEM = ParagraphStyle("item", BODY, leftIndent=14, spaceAfter=3, bulletFontName=BOLD)
CELL = ParagraphStyle("cell", BODY, fontSize=9.5, leading=11.5, spaceAfter=0)
HEADING = ParagraphStyle("heading", BODY, fontName=BOLD, fontSize=12, leading=15, spaceBefore=8)

_GAP = 8 * MM
_NARROWEST_TEXT = 92 * MM
_TEXT_BELOW = 50 * MM
_UNPADDED = [
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    *((f"{edge}PADDING", (0, 0), (-1, -1), 0) for edge in ("LEFT", "RIGHT", "TOP", "BOTTOM")),
]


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

    @property
    def empty_grid(self) -> Drawing:
        return Drawing(np.full((self.height, self.width), COVERED, np.int8), self.start)

    def label(self, square: Square) -> str:
        return label(square, self.height)


@dataclass(frozen=True)
class Part:
    """What begins a new page. Its `name` goes in the footer."""

    page: Page
    story: list[Flowable]
    name: str = ""


def header(sheet: Sheet, title: str, name_line: bool = False) -> Flowable:
    facts = (
        f"{sheet.width} × {sheet.height} grid  ·  {counted(sheet.hazards, 'hazard')}  ·  "
        f"{counted(sheet.safe_squares, 'safe square')}  ·  Start at {sheet.label(sheet.start)}"
    )
    return banner(sheet.page, title, sheet.name, facts, name_line)


def banner(page: Page, title: str, corner: str, facts: str, name_line: bool = False) -> Flowable:
    """Draw the top of a page: a title, a rule, a line of facts, and a line to write a name on."""
    width, top = page.text_width, HEADER - 6 * MM
    low, small = top - 9.5 * MM, {"fontName": PLAIN, "fontSize": 10.5}
    drawing = shapes.Drawing(
        width,
        HEADER - 1,
        shapes.String(0, top, title, fontName=BOLD, fontSize=17),
        shapes.String(width, top, corner, fontName=BOLD, fontSize=12, textAnchor="end"),
        shapes.Line(0, top - 2.5 * MM, width, top - 2.5 * MM, strokeWidth=1),
        shapes.String(0, low, facts, **small),
    )
    if name_line:
        left = max(stringWidth(facts, *small.values()) + 17 * MM, width - 80 * MM)
        drawing.add(shapes.String(left - MM, low, "Name:", textAnchor="end", **small))
        drawing.add(shapes.Line(left, low - 1, width, low - 1, strokeWidth=0.5))
    return drawing


def grid(sheet: Sheet, largest: float, drawing: Drawing) -> Flowable:
    return Picture(drawing, _square_side(sheet, largest), mine_letter="H")


def tiled(tiling: Tiling, tiles: Sequence[tuple[str, str, Drawing]]) -> Flowable:
    """Set drawings side by side, each under a bold line and a plain one."""
    style = tiling.style
    leading = (style.caption - MM) / 2
    caption = ParagraphStyle(
        "caption", CELL, fontSize=leading / 1.2, leading=leading, spaceAfter=MM
    )
    caption.leftIndent = style.labels
    cells: list[Any] = [
        [
            Paragraph(f"<b>{bold}</b><br/>{plain}", caption),
            Picture(drawing, tiling.side, style.labels),
        ]
        for bold, plain, drawing in tiles
    ]
    rows = list(batches(cells + [""] * (-len(cells) % tiling.columns), tiling.columns))
    height = style.caption + max(cell[1].height for cell in cells) + style.gap
    return Table(rows, tiling.page.text_width / tiling.columns, height, style=_UNPADDED)


def batches(items: Sequence[_T], size: int) -> Iterator[Sequence[_T]]:
    return (items[first : first + size] for first in range(0, len(items), size))


def _square_side(sheet: Sheet, largest: float) -> float:
    """Shrink the squares to leave room for text beside or below, if they stay roomy."""
    across, down = sheet.page.grid_room
    side = min(largest, sheet.page.largest_square(sheet.width, sheet.height))
    beside = (across - _NARROWEST_TEXT - _GAP) / sheet.width
    below = (down - _TEXT_BELOW) / sheet.height
    return min(side, next((room for room in (beside, below) if room >= ROOMY_SQUARE), side))


def side_by_side(page: Page, picture: Flowable, text: list[Flowable]) -> list[Flowable]:
    """Put the text beside the picture if there is room, and else below it."""
    left = picture.width + _GAP
    if page.text_width - left < _NARROWEST_TEXT - 1:
        picture.hAlign = "CENTER"
        return [picture, Table([[text]], [page.text_width], style=_UNPADDED)]
    return [Table([[picture, text]], [left, page.text_width - left], style=_UNPADDED)]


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


def render(title: str, footer: str, parts: Iterable[Part]) -> bytes:
    """Return a PDF in which each part begins a page, and each page names its part."""
    templates: list[Any] = []
    story: list[Flowable] = []
    for part in parts:
        page, name = part.page, f"part {len(templates)}"
        frame = Frame(MARGIN, MARGIN + FOOTER, page.text_width, page.text_height, 0, 0, 0, 0)
        sign = partial(_sign, part, footer)
        templates.append(PageTemplate(name, frame, sign, pagesize=(page.width, page.height)))
        story += [NextPageTemplate(name), PageBreak(), *part.story] if story else part.story
    file = io.BytesIO()
    about = {"title": title, "author": "", "subject": "", "creator": "minebank", "lang": "en"}
    # `invariant` leaves out the time, so that a seed gives the same bytes.
    BaseDocTemplate(
        file, pageTemplates=templates, printScaling="None", invariant=True, **about
    ).build(story)
    return file.getvalue()


def _sign(part: Part, footer: str, canvas: Any, _: Any) -> None:
    canvas.setFont(PLAIN, 8.5)
    canvas.drawString(MARGIN, MARGIN - MM, footer)
    where = "  ·  ".join(filter(None, [part.name, f"page {canvas.getPageNumber()}"]))
    canvas.drawRightString(part.page.width - MARGIN, MARGIN - MM, where)

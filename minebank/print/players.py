"""players.pdf. Nothing here is given a layout, so nothing here can give one away."""

from collections.abc import Sequence

from reportlab.platypus import CondPageBreak, Paragraph, Spacer, Table

from minebank.pipeline.number_text import counted
from minebank.print.document import (
    HEADING,
    TITLE,
    Flowable,
    Part,
    Sheet,
    banner,
    batches,
    grid,
    header,
    numbered,
    render,
    side_by_side,
    table,
    tiled,
)
from minebank.print.page import HEADER, MM
from minebank.print.tiles import Tiling

_SQUARE = 21 * MM
_COLUMNS = {"Request": 24 * MM, "Count": 20 * MM, "Reason": None, "Hint?": 16 * MM}
_TALLEST_ROW, _ROW, _LOWEST_ROW = 10 * MM, 8 * MM, 6 * MM
_TABLE_TOP = 16 * MM  # the heading and the column names
_FEWEST_ROWS = 5
_FOOTER = "Players' sheet. The host's key has the same code."
_SHORT_RULES = [
    "Ask the host for the ringed <b>start</b> first: it is safe. Then ask for one square a turn.",
    "The host gives its <b>count</b>: how many of the up to eight squares around it, diagonals "
    "too, hold a hazard. Write it in. A 0 opens only itself.",
    "Pencil a flag where you suspect a hazard. <b>A flag is not proof</b>: reason from the counts.",
    "You finish when every safe square is open. Opening a hazard ends the attempt, with no "
    "penalty. Stuck? Explain where and why, and the host may give one safe square as a hint.",
]


def players_pdf(sheets: Sequence[Sheet], copies: int) -> bytes:
    """Give each map its own sheet, with a table to record the requests in."""
    parts = (Part(one.page, _story(one), one.name) for one in sheets for _ in range(copies))
    return render(TITLE, _FOOTER, parts)


def shared_pages_pdf(sheets: Sequence[Sheet], copies: int, tiling: Tiling) -> bytes:
    """Put several maps on each page, under short rules."""
    pages = (some for some in batches(sheets, tiling.per_page) for _ in range(copies))
    return render(TITLE, _FOOTER, (Part(tiling.page, _shared(some, tiling)) for some in pages))


def _shared(sheets: Sequence[Sheet], tiling: Tiling) -> list[Flowable]:
    first, last = sheets[0].number, sheets[-1].number
    maps = f"Maps {first} to {last}" if last > first else f"Map {first}"
    tiles = [
        (
            one.name,
            f"{counted(one.hazards, 'hazard')}, start {one.label(one.start)}",
            one.empty_grid,
        )
        for one in sheets
    ]
    rules = Table(
        [[numbered(_SHORT_RULES)]],
        tiling.page.text_width,
        tiling.style.top - HEADER,
        style=[("VALIGN", (0, 0), (0, 0), "TOP"), ("LEFTPADDING", (0, 0), (0, 0), 0)],
    )
    top = banner(tiling.page, TITLE, maps, "Find the safe squares by reasoning.", name_line=True)
    return [top, rules, tiled(tiling, tiles)]


def _story(sheet: Sheet) -> list[Flowable]:
    page = sheet.page
    rules = [Paragraph("How to play", HEADING), *numbered(_rules(sheet))]
    picture = grid(sheet, _SQUARE, sheet.empty_grid)
    story = [header(sheet, TITLE, name_line=True), *side_by_side(page, picture, rules)]
    room = _room_left(sheet, story) - _TABLE_TOP
    if room / sheet.safe_squares >= _LOWEST_ROW:
        title, rows = "Record each request", sheet.safe_squares
        height = min(room / rows, _TALLEST_ROW)
    else:
        if room < _FEWEST_ROWS * _ROW:
            room = page.text_height - _TABLE_TOP
            story.append(CondPageBreak(page.text_height))
        title, rows, height = "Record the requests that took thought", int(room / _ROW), _ROW
    blank = [[""] * len(_COLUMNS)] * rows
    return [*story, Paragraph(title, HEADING), Spacer(0, 1), table(page, _COLUMNS, blank, height)]


def _room_left(sheet: Sheet, story: list[Flowable]) -> float:
    """Return the height that is free on the story's last page."""
    page, used = sheet.page, 0.0
    for flowable in story:
        height = flowable.wrap(page.text_width, page.text_height)[1]
        height += flowable.getSpaceBefore() + flowable.getSpaceAfter()
        used = used + height if used + height <= page.text_height else height
    return page.text_height - used


def _rules(sheet: Sheet) -> list[str]:
    return [
        f"The grid hides <b>{counted(sheet.hazards, 'hazard')}</b>. You finish when every safe "
        f"square is open. Ask the host for <b>{sheet.label(sheet.start)}</b> (ringed) first: "
        "it is safe.",
        "On each turn, ask for one unopened square. The host gives its <b>count</b>: how many of "
        "the up to eight squares around it, diagonals too, hold a hazard. Write it in.",
        "A count of 0 opens only that square. Ask for its neighbours one by one.",
        "Pencil a flag where you suspect a hazard. <b>A flag is not proof</b>, and it does not "
        "open anything: reason from the counts.",
        "Opening a hazard ends the attempt, with no penalty. Begin again on a fresh copy or a "
        "new map.",
        "Stuck? Explain where and why. The host may then give one safe square as a <b>hint</b>. "
        "Mark it in the record.",
    ]

"""players.pdf. Nothing here is given a layout, so nothing here can give one away."""

from collections.abc import Iterable

from reportlab.platypus import CondPageBreak, Paragraph, Spacer

from minebank.pipeline.number_text import counted
from minebank.print.drawing import (
    HEADING,
    TITLE,
    Flowable,
    Sheet,
    grid,
    header,
    numbered,
    render,
    side_by_side,
    table,
)
from minebank.print.page import MM

_SQUARE = 21 * MM
_COLUMNS = {"Request": 24 * MM, "Count": 20 * MM, "Reason": None, "Hint?": 16 * MM}
_TALLEST_ROW, _ROW, _LOWEST_ROW = 10 * MM, 8 * MM, 6 * MM
_TABLE_TOP = 16 * MM  # the heading and the column names
_SMALL_MAP = 100  # squares; on a larger map only the hard requests are recorded
_FEWEST_ROWS = 10


def players_pdf(sheets: Iterable[Sheet]) -> bytes:
    footer = "Players' sheet. The host's key has the same code."
    return render(TITLE, footer, ((sheet, _story(sheet)) for sheet in sheets))


def _story(sheet: Sheet) -> list[Flowable]:
    page = sheet.page
    rules = [Paragraph("How to play", HEADING), *numbered(_rules(sheet))]
    story = [header(sheet, TITLE), *side_by_side(page, grid(sheet, _SQUARE), rules)]
    room = _room_left(sheet, story) - _TABLE_TOP
    if sheet.width * sheet.height <= _SMALL_MAP:
        title, rows = "Record each request", sheet.safe_squares
        height = min(room / rows, _TALLEST_ROW) if room / rows >= _LOWEST_ROW else _ROW
    else:
        if room < _FEWEST_ROWS * _ROW:
            room = page.text_height - _TABLE_TOP
            story.append(CondPageBreak(page.text_height))
        title, rows, height = "Record the requests that took thought", int(room / _ROW), _ROW
    blank = [[""] * len(_COLUMNS)] * rows
    story += [CondPageBreak(_TABLE_TOP + 2 * _ROW), Paragraph(title, HEADING), Spacer(0, 1)]
    return [*story, table(page, _COLUMNS, blank, height)]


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
        f"square is open. Ask the host for <b>{sheet.label(sheet.start)}</b> first: it is safe.",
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

"""RAWVF, the text form of a replay: keys, then `Board:` and its rows, then `Events:`."""

import re
from collections.abc import Iterable, Iterator

from minebank.engine.board import Board, Square
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ParsedBoard, shorten
from minebank.formats.text.lines import Line
from minebank.formats.text.marks import board_of
from minebank.formats.text.remarks import as_stated, check_prose
from minebank.formats.text.sections import header_keys, section_rows, split_at, split_sections

_SIGNATURE = re.compile(r"rawvf_version\b.*", re.I)
_HEADING = re.compile(r"(board|events) ?:", re.I)
# A time, an action, the square, and the pixel. Old files give only the pixel.
_MOUSE = re.compile(
    r"-?[\d.,]+\s+(lc|lr|rc|rr|mc|mr|mv|sc|cc|cr)\s+(?:(-?\d{1,9})\s+(-?\d{1,9})\s*)?"
    r"(?:\((-?\d{1,9})\s+(-?\d{1,9})\))?(?:\s+\(?\w*\)?)?",
    re.I,
)
_SQUARE_SIZE = re.compile(r"square ?size ?: *([1-9]\d{0,3})", re.I)  # in pixels


def is_rawvf(head: list[Line]) -> bool:
    headings = {line.text.lower() for line in head if _HEADING.fullmatch(line.text)}
    return len(headings) > 1 or any(_SIGNATURE.fullmatch(line.text) for line in head)


def read_rawvf(lines: Iterable[Line], choices: Choices) -> Iterator[ParsedBoard]:
    for replay in split_at(lines, _SIGNATURE):
        header, sections = split_sections(replay, _HEADING)
        stated = header_keys(header, "this replay")
        if "board" not in sections:
            raise (header or sections["events"])[0].fault("this replay has no line Board:")
        board = as_stated(board_of(section_rows(sections["board"]), choices)[0], stated)
        sizes = [int(size[1]) for line in header if (size := _SQUARE_SIZE.fullmatch(line.text))]
        start = _first_click(sections.get("events", [])[1:], board, *sizes[:1]) or board.start
        yield ParsedBoard(Board(board.layout, start), sections["board"][0].origin)


def _first_click(events: list[Line], board: Board, pixels: int = 16) -> Square | None:
    """Return where the left button was first let go on the board, unless that lost the game."""
    click, first = None, _first_number(events, pixels)
    for line in events:
        event = _MOUSE.fullmatch(line.text)
        if not event:
            if click is None and re.search(r"\(\d+ \d+|\d+ \d+\)|\blr\b", line.text, re.I):
                raise line.fault(f"{shorten(line.text)!r} is not a whole event")
            if not re.match(r"-?\d+[.,]\d+\s", line.text):
                check_prose(line, "this replay's events")
        elif click is None and event[1].lower() == "lr" and (event[2] or event[4]):
            if event[2]:
                x, y = int(event[2]) - first, int(event[3]) - first
            else:
                x, y = int(event[4]) // pixels, int(event[5]) // pixels
            click = (x, y) if 0 <= x < board.width and 0 <= y < board.height else None
    return None if click is None or board.layout[click[::-1]] else click


def _first_number(events: list[Line], pixels: int) -> int:
    """Arbiter counts squares from 1, and LlamaSweeper from 0. The pixels tell which."""
    matches = (_MOUSE.fullmatch(line.text) for line in events)
    placed = [event for event in matches if event and event[2] and event[4]]
    from_zero = sum(
        (int(event[2]), int(event[3])) == (int(event[4]) // pixels, int(event[5]) // pixels)
        for event in placed
    )
    return 0 if 2 * from_zero > len(placed) else 1

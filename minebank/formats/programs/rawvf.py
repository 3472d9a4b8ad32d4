"""RAWVF, the text form of a replay: keys, then `Board:` and its rows, then `Events:`."""

import re
from collections.abc import Iterator

from minebank.engine.board import Board, Square
from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ParsedBoard, shorten
from minebank.formats.text.lines import Line
from minebank.formats.text.marks import board_of
from minebank.formats.text.remarks import as_stated, check_prose
from minebank.formats.text.sections import header_keys, section_rows, split_at, split_sections

_SIGNATURE = re.compile(r"rawvf_version\b.*", re.I)
_HEADING = re.compile(r"(board|events) ?:", re.I)
# A time, an action, the square counted from 1, and the pixel. Old files give only the pixel.
_MOUSE = re.compile(
    r"-?[\d.,]+\s+(lc|lr|rc|rr|mc|mr|mv|sc|cc|cr)\s+(?:(-?\d{1,9})\s+(-?\d{1,9})\s*)?"
    r"(?:\((-?\d{1,9})\s+(-?\d{1,9})\))?(?:\s+\(?\w*\)?)?",
    re.I,
)
_PIXELS = 16  # along a square's side


def is_rawvf(head: list[Line]) -> bool:
    headings = {line.text.lower() for line in head if _HEADING.fullmatch(line.text)}
    return len(headings) > 1 or any(_SIGNATURE.fullmatch(line.text) for line in head)


def read_rawvf(lines: list[Line], choices: Choices) -> Iterator[ParsedBoard]:
    for replay in split_at(lines, _SIGNATURE):
        header, sections = split_sections(replay, _HEADING)
        stated = header_keys(header, "this replay")
        if "board" not in sections:
            raise BadInputError(f"{replay[0].origin}: this replay has no line Board:")
        board = as_stated(board_of(section_rows(sections["board"]), choices)[0], stated)
        start = _first_click(sections.get("events", [])[1:], board) or board.start
        yield ParsedBoard(Board(board.layout, start), sections["board"][0].origin)


def _first_click(events: list[Line], board: Board) -> Square | None:
    """Return where the left button was first let go on the board, unless that lost the game."""
    click = None
    for line in events:
        event = _MOUSE.fullmatch(line.text)
        if not event:
            if click is None and re.search(r"\(\d+ \d+|\d+ \d+\)|\blr\b", line.text, re.I):
                raise BadInputError(f"{line.origin}: {shorten(line.text)!r} is not a whole event")
            if not re.match(r"-?\d+[.,]\d+\s", line.text):
                check_prose(line, "this replay's events")
        elif click is None and event[1].lower() == "lr" and (event[2] or event[4]):
            if event[2]:
                x, y = int(event[2]) - 1, int(event[3]) - 1
            else:
                x, y = int(event[4]) // _PIXELS, int(event[5]) // _PIXELS
            click = (x, y) if 0 <= x < board.width and 0 <= y < board.height else None
    return None if click is None or board.layout[click[::-1]] else click

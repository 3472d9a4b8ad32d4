"""RAWVF, the text form of a replay: keys, then `Board:` and its rows, then `Events:`."""

import re
from collections.abc import Iterable, Iterator

from minebank.engine.board import Board
from minebank.engine.grids.squares import Square
from minebank.formats.choices import NO_CHOICES, Choices
from minebank.formats.parsed_board import ParsedBoard, shorten
from minebank.formats.programs.mouse import Event, Replay
from minebank.formats.text.lines import Line
from minebank.formats.text.marks import board_of
from minebank.formats.text.remarks import as_stated, check_prose
from minebank.formats.text.sections import header_keys, section_rows, split_at, split_sections

_SIGNATURE = re.compile(r"rawvf_version\b.*", re.I)
_HEADING = re.compile(r"(board|events) ?:", re.I)
# A time, an action, the square, and the pixel. Old files give only the pixel.
_MOUSE = re.compile(
    r"(?P<time>-?[\d.,]+)\s+(?P<what>lc|lr|rc|rr|mc|mr|mv|sc|cc|cr)\s+"
    r"(?:(?P<x>-?\d{1,9})\s+(?P<y>-?\d{1,9})\s*)?"
    r"(?:\((?P<across>-?\d{1,9})\s+(?P<down>-?\d{1,9})\))?(?:\s+\(?\w*\)?)?",
    re.I,
)
_TIME = re.compile(r"-?\d{1,6}(?:[.,]\d+)?")
_MARKS_TOGGLED = re.compile(r"-?[\d.,]+\s+mt\b.*", re.I)
_LIKE_MOUSE = re.compile(r"\(\d+ \d+|\d+ \d+\)|\b[lrm][cr]\b|^-?[\d.,]+(\s+\w\w?\b|$)", re.I)
_SCROLLED = re.compile(r"-?[\d.,]+\s+s[xy]\s+-?\d+", re.I)
_SQUARE_SIZE = re.compile(r"square ?size ?: *([1-9]\d{0,3})", re.I)  # in pixels
_SWITCHED_ON = re.compile(r"(\w+) ?: *on", re.I)
_OTHER_BUTTONS = ("elmartechnique", "nono")  # options under which the buttons do other things


def is_rawvf(head: list[Line]) -> bool:
    headings = {line.text.lower() for line in head if _HEADING.fullmatch(line.text)}
    return len(headings) > 1 or any(_SIGNATURE.fullmatch(line.text) for line in head)


def read_rawvf(lines: Iterable[Line], choices: Choices) -> Iterator[ParsedBoard]:
    for replay in split_at(lines, _SIGNATURE):
        header, found, events = _parts(replay, choices)
        start = _first_click(events, found.board, _pixels(header)) or found.board.start
        yield ParsedBoard(Board(found.board.layout, start), found.origin)


def read_replay(lines: Iterable[Line]) -> Replay:
    """Read a file's only replay, with all its events."""
    replays = split_at(lines, _SIGNATURE)
    header, found, written = _parts(next(replays), NO_CHOICES)
    for second in replays:
        raise next(second).fault("a second replay begins here; give each a file of its own")
    options = {on[1].lower(): line for line in header if (on := _SWITCHED_ON.fullmatch(line.text))}
    for line in filter(None, map(options.get, _OTHER_BUTTONS)):
        raise line.fault(f"minebank does not know what the buttons do with {line.text}")
    pixels, events = _pixels(header), []
    first = _first_number(written, pixels)
    for line in written:
        event = _MOUSE.fullmatch(line.text)
        if event and _TIME.fullmatch(event["time"]) and (square := _square(event, first, pixels)):
            at = round(1000 * float(event["time"].replace(",", ".")))
            events.append(Event(at, event["what"].lower(), square))
        elif _MARKS_TOGGLED.fullmatch(line.text):
            events.append(Event(0, "mt", (0, 0)))
        elif _LIKE_MOUSE.search(line.text) and not _SCROLLED.fullmatch(line.text):
            raise line.fault(f"{shorten(line.text)!r} is not a whole event")
        else:
            _check_other_event(line)
    return Replay(Board(found.board.layout), events, "marks" in options, "superclick" in options)


def _parts(replay: Iterable[Line], choices: Choices) -> tuple[list[Line], ParsedBoard, list[Line]]:
    """Return the header, the board and the events."""
    header, sections = split_sections(replay, _HEADING)
    stated = header_keys(header, "this replay")
    if "board" not in sections:
        raise (header or sections["events"])[0].fault("this replay has no line Board:")
    board = as_stated(board_of(section_rows(sections["board"]), choices)[0], stated)
    return header, ParsedBoard(board, sections["board"][0].origin), sections.get("events", [])[1:]


def _pixels(header: list[Line]) -> int:
    return next(
        (int(size[1]) for line in header if (size := _SQUARE_SIZE.fullmatch(line.text))), 16
    )


def _first_click(events: list[Line], board: Board, pixels: int) -> Square | None:
    """Return where the left button was first let go on the board, unless that lost the game."""
    click, first = None, _first_number(events, pixels)
    for line in events:
        event = _MOUSE.fullmatch(line.text)
        if not event:
            if click is None and re.search(r"\(\d+ \d+|\d+ \d+\)|\blr\b", line.text, re.I):
                raise line.fault(f"{shorten(line.text)!r} is not a whole event")
            _check_other_event(line)
        elif click is None and event["what"].lower() == "lr":
            x, y = _square(event, first, pixels) or (-1, -1)
            click = (x, y) if 0 <= x < board.width and 0 <= y < board.height else None
    return None if click is None or board.layout[click[::-1]] else click


def _check_other_event(line: Line) -> None:
    if not re.match(r"-?\d+[.,]\d+\s", line.text):
        check_prose(line, "this replay's events")


def _square(event: re.Match[str], first: int, pixels: int) -> Square | None:
    """Return the square under the mouse. A pixel above or left of the board is off it."""
    if event["across"] and not (event["x"] and min(map(int, event.group("across", "down"))) >= 0):
        return int(event["across"]) // pixels, int(event["down"]) // pixels
    return (int(event["x"]) - first, int(event["y"]) - first) if event["x"] else None


def _first_number(events: list[Line], pixels: int) -> int:
    """Arbiter counts squares from 1, and LlamaSweeper from 0. The pixels tell which."""
    matches = (_MOUSE.fullmatch(line.text) for line in events)
    placed = [event for event in matches if event and event["x"] and event["across"]]
    from_zero = sum(
        (int(event["x"]), int(event["y"]))
        == (int(event["across"]) // pixels, int(event["down"]) // pixels)
        for event in placed
    )
    return 0 if 2 * from_zero > len(placed) else 1

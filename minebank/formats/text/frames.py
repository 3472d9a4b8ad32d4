"""What lays a grid out, and is no part of it: borders, numbering, and the wrapping of rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from string import ascii_uppercase

from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import TwoReadingsError
from minebank.formats.text.lines import HEAD_WIDTH, Line
from minebank.formats.text.rows import BOX, row_of

_OUTER_BRACKET = re.compile(r"(?:array\()?\[\[[^\]]*\],?")  # the first row of an array
_BORDER = re.compile(r"(?=.*[|+])[|+:\s]*+(?:[-=]{2,}+[|+:\s]++)++[-=]*|\+[-+]+\+")
_DASHES = re.compile(r"\|-{2,}\|")
_DASHED_ROW = re.compile(r"\|(?=.*-(?!1))[^|\s]+\|")
_NUMBERED = re.compile(r'(\|?)\s*"?(\d{1,3})"?(?: *\|| ?:|[,;\t ])(.*)')
_OPEN_ROW = re.compile(r"(?:array\()?\[++[^\[\]]++")


def unframed(lines: Iterable[Line], choices: Choices) -> Iterator[Line]:
    """Drop a table's borders, each line that numbers columns, and the row numbers below it.

    A grid begins with an array or a page, or where row numbers begin again. That line gets a gap.
    """
    ahead, numbers, above = _without_borders(unwrapped(lines), choices), set[int](), ""
    while line := next(ahead, None):
        rows: dict[int, Line] = {}
        if width := _columns_numbered(line):
            ahead, below = tee(ahead)
            rows = _numbered_rows(below, width)
        if rows:
            first, *rest = rows.values()
            yield from (first._replace(gap=line.gap + bool(numbers & rows.keys())), *rest)
            next(islice(ahead, len(rows), len(rows)), None)
        else:
            is_next = above.endswith(("]]", ")")) and _OUTER_BRACKET.fullmatch(line.text)
            yield line._replace(gap=line.gap + 1) if is_next or line.raw[:1] == "\f" else line
        numbers, above = set(rows), line.text


def _without_borders(lines: Iterable[Line], choices: Choices) -> Iterator[Line]:
    gap, borders = 0, 0
    if not (are_rows := "dash-rows" in choices) and "dash-borders" not in choices:
        lines = _checked_for_dashes(lines, choices)
    for typed in lines:
        line = typed if typed.text.isascii() else typed._replace(text=typed.text.translate(BOX))
        gap += line.gap
        if _BORDER.fullmatch(line.text) and not (are_rows and _DASHES.fullmatch(line.text)):
            borders += 1
        else:  # of two borders, one ends a frame and the other begins the next
            yield line._replace(gap=gap + (borders > 1)) if borders else line
            gap, borders = 0, 0


def _checked_for_dashes(lines: Iterable[Line], choices: Choices) -> Iterator[Line]:
    barred: list[Line] = []
    for line in lines:
        is_barred = line.text.startswith(("|", "│", "║"))
        if barred and (line.gap or not is_barred or len(barred) > 2 * MAX_SIDE):
            _check_dashes(barred, choices)
            barred = []
        if is_barred:
            barred.append(line)
        yield line
    _check_dashes(barred, choices)


def _check_dashes(lines: list[Line], choices: Choices) -> None:
    """Among rows that hold dashes, `|----|` may be one. Above and below, it is likelier a frame."""
    rows = (line.text.translate(BOX) for line in lines)
    widths = {len(row) for row in rows if _DASHED_ROW.fullmatch(row) and not _BORDER.fullmatch(row)}
    dashes = [line for line in lines if len(line.text) in widths and _DASHES.fullmatch(line.text)]
    if dashes:
        problem = f"{dashes[0].origin}: these dashes may be a row or a border"
        doubt = TwoReadingsError(problem, "dash-rows", "dash-borders")
        if dashes != [lines[0], lines[-1]]:
            raise doubt
        choices.warn_of(doubt, "a frame")


def _columns_numbered(line: Line) -> int:
    """Return how many columns a line numbers or letters. It takes three to tell."""
    if line.text[:1] in ".*S":
        return 0
    labels = re.findall(r"[^\s,;|\"]+", line.text.upper())
    numbers = [str(number) for number in range(len(labels) + 1)]
    rulers = (numbers[:-1], numbers[1:], list(ascii_uppercase[: len(labels)]))
    return len(labels) if len(labels) > 2 and labels in rulers else 0


def _numbered_rows(lines: Iterable[Line], width: int) -> dict[int, Line]:
    """Return the rows that follow by their numbers, and without them, if those count up or down."""
    rows: list[Line] = []
    numbers: list[int] = []
    for line in islice(lines, MAX_SIDE + 1):
        match = _NUMBERED.fullmatch(line.raw)
        if not match or (number := int(match[2])) in numbers:
            break
        if rows and (abs(number - numbers[-1]) != 1 or line.gap > rows[0].gap):
            break
        raw = match[1] + match[3]
        rows.append(line._replace(text=raw.strip(), raw=raw))
        numbers.append(number)
    fits = len(rows) > 1 and len(row_of(rows[0]).marks) == width
    return dict(zip(numbers, rows, strict=True)) if fits else {}


def unwrapped(lines: Iterable[Line]) -> Iterator[Line]:
    """Join each row in brackets that goes on in indented lines, as numpy prints a long one."""
    parts: list[Line] = []
    for line in lines:
        goes_on = line.raw[:1] == " " and not (line.gap or "[" in line.text)
        if not goes_on or len(parts) > MAX_SIDE or len(line.raw) > HEAD_WIDTH:
            yield from parts
            parts = []
        if parts and "]" in line.text:
            raw = " ".join([parts[0].raw, *(part.text for part in parts[1:]), line.text])
            yield parts[0]._replace(text=raw.strip(), raw=raw)
            parts = []
        elif parts or _OPEN_ROW.fullmatch(line.text):
            parts.append(line)
        else:
            yield line
    yield from parts

"""What lays a grid out, and is no part of it: borders, numbering, and the wrapping of rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from string import ascii_uppercase

from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.choices import Choices
from minebank.formats.text.borders import without_borders
from minebank.formats.text.lines import HEAD_WIDTH, Line
from minebank.formats.text.rows import row_of

_OUTER_BRACKET = re.compile(r"(?:array\()?\[\[[^\]]*\],?")  # the first row of an array
_NUMBERED = re.compile(r'(\|?)\s*"?(\d{1,3})"?(?: *\|| ?:|[,;\t ])(.*)')
_OPEN_ROW = re.compile(r"(?:array\()?\[++[^\[\]]++")


def unframed(lines: Iterable[Line], choices: Choices) -> Iterator[Line]:
    """Drop a table's borders, each line that numbers columns, and the row numbers below it.

    A grid begins with an array or a page, or where row numbers begin again. That line gets a gap.
    """
    ahead, numbers, above = without_borders(unwrapped(lines), choices), set[int](), ""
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

"""A line of a grid as one mark a square, whatever stands between its squares."""

import re
from typing import NamedTuple

from minebank.formats.parsed_board import Line

BLANK = " "
MARKS = ".*XMS0123456789#?@_-OBEHUF "
DELIMITERS = ";\t|,"  # a comma comes last, since it may be a decimal mark

_PLAIN = re.compile(r"[.*S]+")
_DIGIT_NAMES = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT")
_EMOJI_NAMES = {name: str(digit) for digit, name in enumerate(_DIGIT_NAMES)} | {
    **dict.fromkeys(("BOMB", "BOOM", "COLLISION", "MINE"), "*"),
    **dict.fromkeys(("WHITE_LARGE_SQUARE", "BLACK_LARGE_SQUARE", "BLUE_SQUARE"), "."),
    "TRIANGULAR_FLAG_ON_POST": "F",
}
_EMOJI_NAME = re.compile(f":({'|'.join(_EMOJI_NAMES)}):")
_SYMBOLS = str.maketrans("💣💥⬜⬛🟦·□■🚩⚑❓❌\u2212", "**.....#FF?#-", "\ufe0f\u20e3\"'`")
_BRACKETED = re.compile(r"\s*\[+([^\[\]]*)\]+,?\s*")
_FRAMED = re.compile(r"\s*\|(.*)\|\s*")
_WORDS = {"": BLANK, "-1": "*", "TRUE": "1", "FALSE": "0", "MINE": "*", "BOMB": "*"}
_DECIMAL = re.compile(r"(-?\d)(?:[.,]0*|(?:[.,]0+)?E\+00)")


class Row(NamedTuple):
    """A line, read as if it were a row."""

    line: Line
    marks: str  # in capitals
    delimiter: str = ""  # a space if the squares stand apart
    bad_cell: str = ""  # the first cell that holds more than one mark

    @property
    def is_whole(self) -> bool:
        """Whether it holds nothing but squares."""
        return not self.bad_cell and not self.marks.strip(MARKS)

    @property
    def has_cells(self) -> bool:
        return self.delimiter not in ("", BLANK)


def mark_of(cell: str) -> str:
    """Return the mark of a cell in capitals, or the cell itself if it is no mark."""
    cell = cell.strip()
    if len(cell) > 1 and (decimal := _DECIMAL.fullmatch(cell)):
        cell = decimal[1]
    return _WORDS.get(cell, cell)


def plain_text(text: str) -> str:
    """Return text in capitals, with marks for emoji, and without quotes, spoilers or a frame."""
    text = _EMOJI_NAME.sub(lambda name: _EMOJI_NAMES[name[1]], text.upper()).translate(_SYMBOLS)
    if text.count("||") > 1 and "|" not in (bare := text.replace("||", "")) and bare.strip():
        text = bare
    inner = _BRACKETED.fullmatch(text) or _FRAMED.fullmatch(text)
    return inner[1] if inner else text


def row_of(line: Line, keep_spaces: bool = False) -> Row:
    """Read a line as a row. With `keep_spaces`, a space is a square."""
    if _PLAIN.fullmatch(line.raw):
        return Row(line, line.raw)
    text = plain_text(line.raw)
    if keep_spaces:
        return Row(line, text)
    if delimiter := next((each for each in DELIMITERS if each in text), ""):
        cells = [mark_of(cell) for cell in text.split(delimiter)]
        filled = [cell for cell in cells if cell != BLANK]
        if len(filled) != 1 or len(filled[0]) == 1:
            bad_cell = next((cell for cell in filled if len(cell) > 1), "")
            return Row(line, "".join(cells), delimiter, bad_cell)
        text = filled[0]  # a whole row in one cell
    words = text.split()
    cells = [mark_of(word) for word in words]
    apart = len(cells) > 1 and all(len(cell) == 1 for cell in cells)
    return Row(line, "".join(cells), BLANK) if apart else Row(line, "".join(words))


def without_rulers(lines: list[Line]) -> list[Line]:
    """Drop each line that numbers a grid's columns, and the numbers before the rows below it."""
    kept: list[Line] = []
    at = 0
    while at < len(lines):
        rows = _below_ruler(lines, at) if lines[at].text[:1] not in ".*S" else []
        kept += rows or [lines[at]]
        at += len(rows) + 1
    return kept


def _below_ruler(lines: list[Line], at: int) -> list[Line]:
    labels = re.findall(r"[^\s,;|\"]+", lines[at].text.upper())
    count = len(labels)
    numbers = [str(number) for number in range(count + 1)]
    letters = [chr(ord("A") + number) for number in range(count)]
    if count < 3 or labels not in (numbers[:-1], numbers[1:], letters):
        return []
    rows, found = [], []
    for line in lines[at + 1 : at + 257]:
        match = re.fullmatch(r'\s*"?(\d{1,3})"?(?: ?[|:]|[,;\t ])(.*)', line.raw)
        row = match and line._replace(text=match[2].strip(), raw=match[2])
        if not match or not row or len(row_of(row).marks) != count:
            break
        rows.append(row)
        found.append(int(match[1]))
    in_order = sorted(found) in (found, found[::-1]) and len(found) > 1
    first = min(found, default=0)
    return rows if in_order and sorted(found) == [*range(first, first + len(found))] else []

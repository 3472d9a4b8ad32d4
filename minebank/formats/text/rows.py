"""What a row is: a line with one mark for each square, whatever stands between its squares."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from minebank.engine.grids.squares import DIGITS
from minebank.engine.options import option
from minebank.formats.parsed_board import ReadingError, shorten
from minebank.formats.text.lines import CELL, Line
from minebank.pipeline.number_text import counted

BLANK = " "
MARKS = ".*XMS0123456789#?@_-OBEHUF "

PLAIN = re.compile(r"[.*S]+")
_DELIMITERS = ";\t|,"  # a comma comes last, since it may be a decimal mark
_INDENTED = re.compile(r"\t++[^\t|,]*+[|,][^\t]*+")  # its tabs part no cells
_DIGIT_NAMES = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT")
_EMOJI_NAMES = {name: str(digit) for digit, name in enumerate(_DIGIT_NAMES)} | {
    **dict.fromkeys(("BOMB", "BOOM", "COLLISION", "MINE"), "*"),
    **dict.fromkeys(("WHITE_LARGE_SQUARE", "BLACK_LARGE_SQUARE", "BLUE_SQUARE"), "."),
    "TRIANGULAR_FLAG_ON_POST": "F",
}
_EMOJI_NAME = re.compile(f":({'|'.join(_EMOJI_NAMES)}):", re.IGNORECASE | re.ASCII)
_SYMBOLS = str.maketrans("💣💥⬜⬛🟦·□■🚩⚑❓❌\u2212", "**.....#FF?#-", "\ufe0f\u20e3\"'`")
BOX = str.maketrans("│║─═┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝", "||--" + "+" * 18)
_SYMBOLS |= BOX
_FRAMED = re.compile(
    r"\s*(?:ARRAY\()?\[+([^\[\]]*)\]+(?:(?:, DTYPE=[^)]+)?\))?,?\s*|\s*\|(.*)\|\s*"
)
_WORDS = {"": BLANK, "-1": "*", "TRUE": "1", "FALSE": "0", "MINE": "*", "BOMB": "*"}
_DECIMAL = re.compile(r"(-?\d)(?:[.,]0*|(?:[.,]0+)?E\+00)")


class Row(NamedTuple):
    """A line, read as if it were a row."""

    line: Line
    marks: str  # in capitals
    delimiter: str = ""  # a space if the squares stand apart
    bad_cell: str = ""  # the first cell that holds more than one mark
    frame: str = ""  # the bracket, bar or quote that opens it

    @property
    def has_cells(self) -> bool:
        return self.delimiter not in ("", BLANK)

    @property
    def typing(self) -> tuple[str, str]:
        return self.frame, self.delimiter

    def stray(self, known: str = MARKS) -> str:
        """Return the first thing in it that is not one of the known marks, if there is one."""
        return self.bad_cell or self.marks.lstrip(known)[:1]

    def fault(self, width: int, known: str) -> ReadingError:
        """Return the refusal that says why it is not a row of this width."""
        if stray := self.stray(known):
            is_high = stray in set(DIGITS[9:].upper())
            unless = f", unless it is a number on another {option('grid')}" * is_high
            return self.line.fault(f"{shorten(stray)!r} is not a square{unless}", stray)
        if len(self.marks) == width:
            return self.line.fault("this row stands apart from the grid beside it")
        squares = counted(len(self.marks), "square")
        long = [cell for cell in CELL.findall(self.line.text) if len(cell) > 1]  # such as 10
        problem = f"this row has {squares}, but the board is {width:,} wide"
        return self.line.fault(problem, long[0] if long else "")


def marks_in(rows: Iterable[Row]) -> str:
    return "".join(row.marks for row in rows)


def row_of(line: Line, keep_spaces: bool = False, keep_bars: bool = False) -> Row:
    """Read a line as a row. A kept space is a square, and kept bars part cells at its ends too."""
    if PLAIN.fullmatch(line.raw):
        return Row(line, line.raw)
    if keep_bars and "|" in line.raw:
        text, frame = without_emoji(line.raw).upper(), ""
    else:
        text, frame = plain_text(line.raw), first if (first := line.text[:1]) in "[|\"'" else ""
    if keep_spaces:
        return Row(line, text, frame=frame)
    if _INDENTED.fullmatch(text):
        text = text.lstrip()
    if delimiter := next((each for each in _DELIMITERS if each in text), ""):
        cells = [mark_of(cell) for cell in text.split(delimiter)]
        filled = [cell for cell in cells if cell != BLANK]
        if len(filled) != 1 or len(filled[0]) == 1:
            bad_cell = next((cell for cell in filled if len(cell) > 1), "")
            return Row(line, "".join(cells), delimiter, bad_cell, frame)
        text = filled[0]  # a whole row in one cell
    words = text.split()
    cells = [mark_of(word) for word in words]
    apart = len(cells) > 1 and all(len(cell) == 1 for cell in cells)
    return Row(line, "".join(cells if apart else words), BLANK * apart, frame=frame)


def mark_of(cell: str) -> str:
    """Return the mark of a cell in capitals, or the cell itself if it is no mark."""
    cell = cell.strip()
    if len(cell) > 1 and (decimal := _DECIMAL.fullmatch(cell)):
        cell = decimal[1]
    return _WORDS.get(cell, cell)


def without_emoji(text: str) -> str:
    """Return text with marks for emoji, and without quotes."""
    return _EMOJI_NAME.sub(lambda name: _EMOJI_NAMES[name[1].upper()], text).translate(_SYMBOLS)


def plain_text(text: str) -> str:
    """Return text in capitals, and without emoji, quotes, spoilers or a frame."""
    text = without_emoji(text).upper()
    if text.count("||") > 1 and "|" not in (bare := text.replace("||", "")) and bare.strip():
        text = bare
    framed = _FRAMED.fullmatch(text)
    return framed[framed.lastindex or 0] if framed else text

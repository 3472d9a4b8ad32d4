"""A remark beside a grid is refused if it may be one of the grid's rows, damaged.

Take out of the line all that the grid is not typed in. If what is left is as wide as the grid, the
line was a row, with a slip or a remark in it.
"""

import re
from collections.abc import Iterator
from string import digits

from minebank.formats.parsed_board import shorten
from minebank.formats.text import doubts
from minebank.formats.text.habits import Habits
from minebank.formats.text.lines import CELL, Line
from minebank.formats.text.marks import CLUES, HIDDEN
from minebank.formats.text.remarks import DATE, NUMBERED_RULE, NUMBERING, SIZES
from minebank.formats.text.rows import (
    BLANK,
    MARKS,
    Row,
    mark_of,
    marks_in,
    plain_text,
    row_of,
    without_emoji,
)

_BANNER = re.compile(r"(\*+)[^*.]+\1|([#_-]{2,}) .*\w\w.* \2")
_COMMENT = re.compile(r"#(?: [^\W\d_]+)+")
_BRACKETED = re.compile(r"[(\[]\d+[)\]]")
_HEADING = re.compile(r"(={2,}) .+ \1")
_HASHED = re.compile(r"# ?\d+")
_NAMED = re.compile(r"[A-Z][a-z]{2,} \d+")
_POINTED = re.compile(r"\d+[.)]")
_RULE = re.compile(r"([\W_])\1+")
_WORD = re.compile(r"[^\W\d_]{2,}")


class Look:
    """How a grid is typed."""

    def __init__(self, rows: list[Row], habits: Habits) -> None:
        self._like, self._marks, self._habits = rows[0], set(marks_in(rows)), habits
        could_have_blanks = self._marks <= set("*MS12345678") and not rows[0].delimiter
        self._blanks = habits.blanks_are_squares or could_have_blanks
        self._margins = "", ""
        if rows[0].frame or not habits.blanks_are_squares:
            before, _, after = rows[0].line.raw.partition(rows[0].line.text)
            self._margins = before, after
        self._width = self._squares(rows[0].line.raw)
        self._is_narrow = all(len(row.marks.strip()) <= 2 for row in rows)  # many a title fits
        typed = "".join({*without_emoji("".join(row.line.raw for row in rows))})
        self._letters = set(re.findall("[a-eg-rt-z]", typed, re.IGNORECASE))
        self._typed = typed + _lacking(self._marks, habits.is_position)

    def check(self, remarks: list[Row], touching: bool) -> Iterator[str]:
        """Check the remarks on one side of the grid. The nearest comes first, and may touch it.

        Yield a warning for each that is only doubtful.
        """
        cells = CELL.findall(remarks[0].line.raw)
        is_one_mark = len(set(cells)) == 1 < len(cells) and len(cells[0]) > 1  # as in -2,-2,-2
        if touching and is_one_mark and len(cells) == self._width and cells[0][-1].isalnum():
            raise remarks[0].line.fault(f"{shorten(cells[0])!r} is not a square", cells[0])
        for at, row in enumerate(remarks):
            stray = self._parts(row)[1]
            if (at and stray) or not self._is_damaged(row, touching and not at):
                continue
            if self._is_narrow and self._has_words(row):
                yield doubts.read_as_a_remark(row)
                continue
            if len(stray) > 1 and not self._has_strange_marks(row):
                raise row.line.fault(
                    f"{shorten(row.line.text)!r} is nearly a row of the grid beside it, and a "
                    "remark needs a line of its own"
                )
            raise row.fault(self._width, self._typed.upper() + MARKS * (len(stray) != 1))

    def check_halves(self, rows: list[Row]) -> None:
        """Refuse two lines that are one row, cut in two."""
        if len(rows) < 2 or self._is_exempt(rows[0]) or SIZES.fullmatch(rows[1].line.text):
            return
        (begun, _, _), (rest, stray, _) = map(self._parts, rows)
        is_part = not stray and self._squares(rest) < self._width + rest.startswith(BLANK)
        if is_part and self._squares(begun) and abs(self._squares(begun + rest) - self._width) <= 1:
            raise rows[0].line.fault("this line and the next look like one row")

    def check_lone(self, row: Row) -> None:
        """Refuse a board of one row that may be the grid's own, cut off by a stray line break."""
        off = abs(self._squares(row.line.raw) - self._width)
        if off == 1 or (off == 0 and self._blanks and not self._habits.writes_zeros):
            raise row.fault(self._width, MARKS)

    def _is_damaged(self, row: Row, touching: bool) -> bool:
        if self._is_exempt(row):
            return False
        if self._has_strange_marks(row) or self._has_only_own_marks(row):
            return True
        first, stray, last = self._parts(row)
        if touching and self._squares(row.line.raw) == self._width:
            is_half_a_row = 2 * self._squares(first + last) > self._width
            if is_half_a_row or not self._has_words(row):
                return True
        extra = self._squares(first + last) - self._width
        if len(stray) > 1:
            # A row with a remark in it. Much more is left of a title that ends in a long number.
            fits = 0 <= extra <= 1 or (extra > 0 and self._blanks and "  " in first + last)
            is_whole = fits or self._squares(first) >= self._width
            has_some = (first + last).strip("" if touching else " ,;")
            return (bool(has_some) and is_whole) or self._has_the_cells(row)
        if touching and len(row.line.raw) == len(self._like.line.raw):
            return True
        if stray:  # a row with one slip
            return bool(first or last) and extra >= -1
        # A row that is too short or too long.
        return abs(extra) <= 1 or (touching and not NUMBERING.fullmatch(row.line.text))

    def _has_strange_marks(self, row: Row) -> bool:
        """Whether it has the grid's width and some of its marks, and no word among the others."""
        is_as_wide = self._squares(row.line.raw) == self._width
        has_own = bool(set(row.marks) & self._marks - {"S", BLANK})
        return is_as_wide and has_own and not self._has_words(row)

    def _has_only_own_marks(self, row: Row) -> bool:
        """Whether it mixes the grid's own marks and no other, as a board of one row would."""
        marks = set(row.marks)
        return len(marks) > 1 and marks <= self._marks and not NUMBERING.fullmatch(row.line.text)

    def _has_words(self, row: Row) -> bool:
        letters = set("".join(_WORD.findall(row.line.raw)))
        # In Chinese, say, one letter is a word.
        letters.update(each for each in set(row.line.raw) if each.isalpha() and not each.isascii())
        return len(letters - set(self._typed)) > 1

    def _has_the_cells(self, row: Row) -> bool:
        """Whether all of a row's cells are there, but for two that a slip may have joined."""
        if not (delimiter := self._like.delimiter):
            return False
        cells = map(mark_of, plain_text(row.line.raw).split(delimiter.strip() or None))
        known = set(self._typed.upper()) - (set() if self._blanks else {BLANK})
        return sum(cell in known for cell in cells) >= max(self._width - 2, 3)

    def _is_exempt(self, row: Row) -> bool:
        """Whether it has a form that only a remark has. A size is held against the grid."""
        # One slip cannot take both of a row's bars, nor its only square and its indent too.
        lacks_bars = self._like.frame == "|" and "|" not in row.line.text
        is_short = len(row.line.text) == 1 or NUMBERING.fullmatch(row.line.text)
        if lacks_bars and (is_short or self._has_words(row)):
            return True
        if len(row.line.raw) == 1 < len(self._like.line.raw) and row.stray():
            return len(self._like.marks.strip()) <= 1
        marks = set(row.marks)
        # Where numbers are written, no blank touches a mine.
        unspaced = row.marks.replace(BLANK, "") if self._marks & CLUES else row.marks
        is_rule = _RULE.fullmatch(unspaced) and not set(unspaced) & self._marks - {"*"}
        squares = self._squares(row.line.raw)
        forms = [SIZES, DATE, NUMBERED_RULE, _BRACKETED, _HEADING]
        if not self._blanks or squares > 2 * self._width:
            forms.append(_BANNER)
        if not self._marks & set(digits) and (squares != self._width or not marks & self._marks):
            forms += [_POINTED, _NAMED]
        if squares != self._width and not ("#" in self._marks and self._marks & set(digits)):
            forms.append(_HASHED)
        is_bare = row.line.raw == row.line.text and row.line.raw[-1] not in self._typed
        if is_bare and ("#" not in self._marks or self._width > 1):
            forms.append(_COMMENT)
        return bool(is_rule) or any(form.fullmatch(row.line.text) for form in forms)

    def _parts(self, row: Row) -> tuple[str, str, str]:
        """Cut a line before the first and after the last thing that the grid is not typed in."""
        raw = without_emoji(row.line.raw)
        if len(raw.strip(self._typed)) > 1:  # a word's S is no start
            raw = _WORD.sub(lambda word: word[0] if self._letters & set(word[0]) else "~~", raw)
        stray = raw.strip(self._typed)
        first, stray, last = raw.partition(stray) if stray else (raw, "", "")
        if len(stray) > 1 and not first and re.fullmatch(r"\.? \d+", last):  # as in Level 12
            last = last.lstrip(". ")
        return first, stray, last

    def _squares(self, text: str) -> int:
        keep_spaces = self._blanks and not self._like.has_cells
        text = text.removeprefix(self._margins[0]).removesuffix(self._margins[1])
        marks = row_of(Line(0, text.strip(), "", text), keep_spaces, self._habits.keeps_bars).marks
        return len(marks if self._blanks else marks.replace(BLANK, ""))


def _lacking(marks: set[str], hidden: bool) -> str:
    """Return what only the damaged row may hold: the start, some number, or the one mine."""
    has_numbers = hidden or bool(marks & set("012345678"))
    if hidden:
        has_its_mark = bool(marks & HIDDEN - {"."})
    else:
        has_its_mark = len(marks - set("S0123456789")) + has_numbers > 1 or marks == {"0", "1"}
    return "*S " + "012345678." * has_numbers + "Ff" * hidden + "XxM#@?9" * (not has_its_mark)

"""Which lines are rows, and which are remarks."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from minebank.formats.choices import Choices
from minebank.formats.text import blanks
from minebank.formats.text.lines import Line
from minebank.formats.text.marks import HIDDEN
from minebank.formats.text.remarks import DATE, NUMBERED_RULE, NUMBERING, SIZES
from minebank.formats.text.rows import (
    BLANK,
    MARKS,
    PLAIN,
    Row,
    marks_in,
    plain_text,
    row_of,
)

_SURE = re.compile("[.*XMS]")  # marks that make a line a row by themselves
_CLUED = re.compile(r"[\d#]")  # the row beside one such as #1 has a number too, or mines
_WORD = re.compile(r"[A-Z]{2}(?<![XMS]{2})")
_HEX = re.compile(r"(?:0x\w\w[\s,]*)+", re.IGNORECASE)
_RULE = re.compile(r"([#_-])\1+")


def is_sure_row(row: Row) -> bool:
    """Whether a line is a row by its marks alone, as no word, number or hex is."""
    marks = row.marks
    looks_so = _SURE.search(marks) and not row.stray() and not _WORD.search(marks)
    return bool(looks_so) and (marks[0] in ".*" or not is_number(row))


def _is_bare_number(row: Row) -> bool:
    return any(form.fullmatch(row.line.raw.lstrip("\t")) for form in (SIZES, NUMBERING))


def is_number(row: Row) -> bool:
    return any(form.fullmatch(row.line.text) for form in (SIZES, NUMBERING, DATE, _HEX))


class Habits:
    """How a file is typed, as its top shows. With `hidden`, it holds positions."""

    def __init__(self, top: list[Line], choices: Choices, hidden: bool) -> None:
        self._known = MARKS + choices.marks + choices.digits + "!" * hidden
        self.blanks_are_squares, self._spaces, self._spacing = False, False, 0
        self.is_position, self.keeps_bars = hidden, False
        # Else it is two squares, as it cannot be on a board with true numbers.
        self._minus_one_is_mine = not (hidden or set("-1") & set(choices.marks))
        self._is_ragged = "gap=blank" in choices  # so no width tells a row
        whole = [row for row in self._rows(top) if not row.stray(self._known)]
        whole = [row for row in whole if not NUMBERED_RULE.fullmatch(row.line.text)]
        plain = [row for row in whole if not _RULE.fullmatch(row.marks)]
        mixed = (row for row in plain if len(set(row.marks)) > 1 and (hidden or not is_number(row)))
        self._in_use = set(marks_in(mixed) + choices.marks + "-" * ("dash-rows" in choices))
        marks = set(marks_in(row for row in plain if hidden or not _is_bare_number(row)))
        if not marks & HIDDEN if hidden else marks <= set(".S#"):  # then the grid needs such a mark
            self._in_use |= HIDDEN
        elif hidden and marks & (HIDDEN | set("0 ")) == {"."}:  # whose dots may be its zeros
            self._in_use.add("#")
        self._is_alone = hidden and len(whole) == 1
        found = [row for row, is_row in self.sorted(top) if is_row]
        lengths = {len(row.line.raw) for row in found or whole}
        alike = [
            row
            for row in plain
            if len(row.line.raw) in lengths and BLANK in row.line.raw and not _is_bare_number(row)
        ]
        rows = sorted({*(found or whole), *alike})
        written = blanks.safe_marks(rows, hidden)
        self.writes_zeros = written > 1  # one alone may be a slip
        self.blanks_are_squares = blanks.are_squares(rows, written, top, choices, hidden)
        wide = [row for row in rows if len(plain_text(row.line.raw).strip(BLANK)) > 1]
        has_cells = 2 * sum(row.has_cells for row in wide) > len(wide)
        self._spaces = self.blanks_are_squares and not has_cells
        if self.blanks_are_squares and has_cells:  # bars at a row's ends may then part blank cells
            barred = (row.line.text for row in rows if row.delimiter == "|")
            self.keeps_bars = any(text[0] not in '|["' or text[-1] not in '|]",' for text in barred)
        if not all("S" in row.marks for row in rows):  # which would be boards of one row
            pairs = pairwise(self.sorted(top))
            gaps = [row.line.gap for (_, was_row), (row, is_row) in pairs if was_row and is_row]
            self._spacing = min(gaps, default=0)

    def _rows(self, lines: Iterable[Line]) -> Iterator[Row]:
        """Read lines as rows. Their gaps take in blank lines, and leave out double spacing."""
        blank = 0
        for line in lines:
            row = self._row(line)
            has_blanks = self._spaces or (self.blanks_are_squares and (row.has_cells or row.frame))
            if not (row.marks.strip() or has_blanks):
                blank += line.gap + 1
                continue
            if blank or self._spacing:
                row = row._replace(line=line._replace(gap=line.gap + blank - self._spacing))
            blank = 0
            yield row

    def _row(self, line: Line) -> Row:
        row = row_of(line, self._spaces, self.keeps_bars)
        if row.marks == "-1" and self._minus_one_is_mine:
            return row_of(line._replace(raw=line.raw.replace("-1", "*")))
        return row if row.marks or not row.frame else row._replace(marks=BLANK)

    def sorted(self, lines: Iterable[Line]) -> Iterator[tuple[Row, bool]]:
        """Yield each line, and whether it is a row."""
        rows = chain([None], self._rows(lines), [None])
        for (above, _), (row, below) in pairwise(pairwise(rows)):
            assert row
            yield row, is_sure_row(row) or self._is_a_row_here(above, row, below)

    def _is_a_row_here(self, above: Row | None, row: Row, below: Row | None) -> bool:
        """A word, a number or a rule is a row only beside a row like it."""
        if row.stray(self._known) or NUMBERED_RULE.fullmatch(row.line.text):
            return False
        text, marks = row.line.text, row.marks
        if self._is_alone or not marks.strip() or (row.has_cells and not SIZES.fullmatch(text)):
            return True
        if self._is_ragged and not SIZES.fullmatch(text):
            return True
        beside = [other for other in (above, below) if other and self._are_alike(row, other)]
        if _is_bare_number(row) and not marks.replace(BLANK, "").isdigit():  # as 9x1 or #1
            beside = [other for other in beside if max(row, other).line.gap <= 0]
        if SIZES.fullmatch(text):
            return any(other.typing == row.typing for other in beside)
        if _RULE.fullmatch(marks) and marks[0] not in self._in_use:
            return any(other.marks == marks for other in beside)
        if NUMBERING.fullmatch(row.line.raw.lstrip("\t")):
            fits_any = self.is_position or marks.isdigit()
            alike = (other for other in beside if other.typing == row.typing)
            return any(fits_any or _CLUED.search(other.marks) for other in alike)
        if text.isalpha() and len(set(marks)) > 1:
            return not (text.istitle() or all(PLAIN.fullmatch(other.marks) for other in beside))
        return bool(beside)

    def _are_alike(self, one: Row, other: Row) -> bool:
        is_whole = not (one.stray(self._known) or other.stray(self._known))
        return is_whole and len(one.marks) == len(other.marks)

"""What may stand around the rows. Every line ends as a row of a grid, a remark, or an error.

The top of a file shows its habits. The rest is read a grid at a time, so a fault stops it early.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import TwoReadingsError
from minebank.formats.text import blanks
from minebank.formats.text.damage import Look
from minebank.formats.text.lines import Line, Lines
from minebank.formats.text.marks import HIDDEN, check_rows
from minebank.formats.text.remarks import DATE, NUMBERING, SIZES, Statement, statements_in
from minebank.formats.text.rows import BLANK, MARKS, PLAIN, Row, marks_in, row_of, unframed

REMARK_LIMIT = 10_000  # lines between two grids

_SURE = re.compile("[.*XMS]")  # marks that make a line a row by themselves
_WORD = re.compile(r"[A-Z]{2}(?<![XMS]{2})")
_HEX = re.compile(r"(?:0x\w\w[\s,]*)+", re.IGNORECASE)
_RULE = re.compile(r"([#_-])\1+")
_NUMBERED_RULE = re.compile(r"([#_-]{3,}) \d+ \1")


@dataclass
class Grid:
    """Rows that follow each other, and the remarks that belong to them."""

    rows: list[Row]
    above: list[Row] = field(default_factory=list)  # the remarks since the grid before
    blanks_are_squares: bool = False
    stated: list[Statement] = field(default_factory=list)
    gap_below: bool = False

    @property
    def origin(self) -> str:
        return self.rows[0].line.origin

    @property
    def width(self) -> int:
        return len(self.rows[0].marks if self.blanks_are_squares else self.rows[0].marks.strip())


def is_sure_row(row: Row) -> bool:
    """Whether a line is a row by its marks alone, as no word, number or hex is."""
    marks = row.marks
    looks_so = _SURE.search(marks) and not row.stray() and not _WORD.search(marks)
    return bool(looks_so) and (marks[0] in ".*" or not _is_number(row))


def _is_size(row: Row) -> bool:
    return bool(SIZES.fullmatch(row.line.raw))


def _is_number(row: Row) -> bool:
    return any(form.fullmatch(row.line.text) for form in (SIZES, NUMBERING, DATE, _HEX))


def find_grids(
    lines: Lines, choices: Choices, could_be_one: Callable[[Grid], bool], hidden: bool = False
) -> Iterator[Grid]:
    """Yield each grid, with what is stated of it. With `hidden`, the grids are positions.

    `could_be_one` says whether the rows of two grids would make sense together.
    """
    reader = _Reader(list(unframed(lines.top, choices)), choices, hidden)
    before = None
    for grid in reader.grids(unframed(lines, choices)):
        if not (before or grid.rows):
            return
        _check_remarks(before, grid, hidden)
        hanging = _hanging(grid) if before else 0
        grid.stated = statements_in(row.line for row in grid.above[hanging:])
        if before:
            before.stated += statements_in(row.line for row in grid.above[:hanging])
            if grid.rows and _are_one(before, grid, choices, could_be_one):
                before.rows += grid.rows
                before.stated += grid.stated
                _check_limits(before)
                continue
            below = (grid.above + grid.rows)[:1]
            before.gap_below = below[0].line.gap > 0 if below else lines.text.endswith("\n\n")
            yield before
        before = grid


class _Reader:
    """Tells rows from remarks, by the habits that the top of a file shows."""

    def __init__(self, top: list[Line], choices: Choices, hidden: bool) -> None:
        self._known = MARKS + choices.marks + choices.digits + "!" * hidden
        self._blanks, self._spaces, self._spacing = False, False, 0
        self._is_ragged = "gap=blank" in choices  # so no width tells a row
        whole = [row for row in self._rows(top) if not row.stray(self._known)]
        whole = [row for row in whole if not _NUMBERED_RULE.fullmatch(row.line.text)]
        plain = [row for row in whole if not _RULE.fullmatch(row.marks)]
        mixed = (row for row in plain if len(set(row.marks)) > 1 and not _is_number(row))
        self._in_use, marks = set(marks_in(mixed) + choices.marks), set(marks_in(plain)) - {"S"}
        if not marks & HIDDEN if hidden else marks <= {"."}:  # then the grid needs such a mark
            self._in_use |= HIDDEN
        self._is_alone = hidden and len(whole) == 1
        found = [row for row, is_row in self._sorted(top) if is_row]
        lengths = {len(row.line.raw) for row in found or whole}
        alike = [
            row
            for row in plain
            if len(row.line.raw) in lengths and BLANK in row.line.raw and not _is_size(row)
        ]
        rows = sorted({*(found or whole), *alike})
        self._blanks = blanks.are_squares(rows, top, choices, hidden)
        wide = [row for row in rows if len(row.line.raw) > 1]
        self._spaces = self._blanks and 2 * sum(row.has_cells for row in wide) <= len(wide)
        if not all("S" in row.marks for row in rows):  # which would be boards of one row
            pairs = pairwise(self._sorted(top))
            gaps = [row.line.gap for (_, was_row), (row, is_row) in pairs if was_row and is_row]
            self._spacing = min(gaps, default=0)

    def grids(self, lines: Iterable[Line]) -> Iterator[Grid]:
        """Yield each grid, and last one with no rows, for the remarks that end the file."""
        grid = Grid([], [], self._blanks)
        for row, is_row in chain(self._sorted(lines), [(None, False)]):
            if grid.rows and not (row and is_row and row.line.gap <= 0):
                if _is_a_rule(grid.rows):
                    grid = Grid([], grid.above + grid.rows, self._blanks)
                else:
                    yield _without_header(grid)
                    grid = Grid([], [], self._blanks)
            if row:
                (grid.rows if is_row else grid.above).append(row)
                _check_limits(grid, 1)
        yield grid

    def _rows(self, lines: Iterable[Line]) -> Iterator[Row]:
        """Read lines as rows. Their gaps take in blank lines, and leave out double spacing."""
        blank = 0
        for line in lines:
            row = row_of(line, self._spaces)
            if not (row.marks.strip() or self._spaces or (self._blanks and row.has_cells)):
                blank += line.gap + 1
                continue
            if blank or self._spacing:
                row = row._replace(line=line._replace(gap=line.gap + blank - self._spacing))
            blank = 0
            yield row

    def _sorted(self, lines: Iterable[Line]) -> Iterator[tuple[Row, bool]]:
        """Yield each line, and whether it is a row."""
        rows = chain([None], self._rows(lines), [None])
        for (above, _), (row, below) in pairwise(pairwise(rows)):
            assert row
            yield row, is_sure_row(row) or self._is_a_row_here(above, row, below)

    def _is_a_row_here(self, above: Row | None, row: Row, below: Row | None) -> bool:
        """A word, a number or a rule is a row only beside a row like it."""
        if row.stray(self._known):
            return False
        text, marks = row.line.text, row.marks
        if self._is_alone or not marks.strip() or (row.has_cells and not SIZES.fullmatch(text)):
            return True
        if self._is_ragged and not SIZES.fullmatch(text):
            return True
        beside = [other for other in (above, below) if other and self._are_alike(row, other)]
        if SIZES.fullmatch(text):
            return any(other.delimiter == row.delimiter for other in beside)
        if _RULE.fullmatch(marks) and marks[0] not in self._in_use:
            return any(other.marks == marks for other in beside)
        if text.isalpha() and len(set(marks)) > 1:
            return not (text.istitle() or all(PLAIN.fullmatch(other.marks) for other in beside))
        return bool(beside)

    def _are_alike(self, one: Row, other: Row) -> bool:
        is_whole = not (one.stray(self._known) or other.stray(self._known))
        return is_whole and len(one.marks) == len(other.marks)


def _check_limits(grid: Grid, spare: int = 0) -> None:
    if grid.above:
        check_remark_count(grid.above[0].line, len(grid.above))
    check_rows(grid.rows, spare)


def check_remark_count(first: Line, count: int) -> None:
    if count > REMARK_LIMIT:
        problem = f"from here, the remarks are past the limit of {REMARK_LIMIT:,} lines"
        raise BadInputError(f"{first.origin}: {problem}")


def _is_a_rule(rows: list[Row]) -> bool:
    """Whether these are only blanks, or a lone line of stars or dots."""
    marks = set(marks_in(rows)) - {BLANK}
    is_lone = len(rows) == len(marks) == 1 and not rows[0].has_cells
    return not marks or (is_lone and not marks & set("S01"))


def _without_header(grid: Grid) -> Grid:
    """Make remarks of a true size such as 3x4, and of two lines of numbers above wider rows."""
    first, *rest = grid.rows
    size = SIZES.fullmatch(first.line.text) if rest and "X" in first.marks else None
    count = int(bool(size and (int(size[1]), int(size[2])) == (len(rest[0].marks), len(rest))))
    if rest[1:] and len(first.marks) == len(rest[0].marks) < len(rest[1].marks):
        count = 2 * (_is_number(first) and _is_number(rest[0]))
    return Grid(grid.rows[count:], grid.above + grid.rows[:count], grid.blanks_are_squares)


def _hanging(grid: Grid) -> int:
    """Return how many of the remarks above a grid are a caption of the one before."""
    lines = grid.above + grid.rows[:1]
    if not grid.rows:
        return len(lines)
    return next((at for at, row in enumerate(lines) if row.line.gap > 0), 0)


def _check_remarks(before: Grid | None, after: Grid, hidden: bool) -> None:
    """Refuse a line between two grids that may be a damaged row of either."""
    lines, is_lone = after.above, len(after.rows) == 1
    if before and lines:
        look = Look(before.rows, before.blanks_are_squares, hidden)
        look.check(lines, touching=lines[0].line.gap <= 0)
        look.check_halves((lines + after.rows * is_lone)[:2])
    if after.rows and lines:
        look = Look(after.rows, after.blanks_are_squares, hidden)
        look.check(lines[::-1], touching=after.rows[0].line.gap <= 0)
        look.check_halves(lines[-2:])
    if before and after.rows and not lines:
        lone, other = sorted((before, after), key=lambda grid: len(grid.rows))
        if len(lone.rows) == 1 and not all("S" in marks_in(each.rows) for each in (lone, other)):
            Look(other.rows, other.blanks_are_squares, hidden).check_lone(lone.rows[0])


def _are_one(
    above: Grid, below: Grid, choices: Choices, could_be_one: Callable[[Grid], bool]
) -> bool:
    """Whether a blank line or a remark lies inside a grid. Where that may be so, the user says."""
    is_ragged = "gap=blank" in choices
    if (above.width != below.width and not is_ragged) or "several-boards" in choices:
        return False
    if "one-board" in choices:
        return True
    joined = Grid(above.rows + below.rows, above.above, above.blanks_are_squares)
    if _are_two(above, below) or not could_be_one(joined):
        return False
    where = (
        f"{below.above[0].line.origin}: this line"
        if below.above
        else f"{below.origin}: the blank line above"
    )
    raise TwoReadingsError(
        f"{where} may end a board or lie inside one", "one-board", "several-boards"
    )


def _are_two(above: Grid, below: Grid) -> bool:
    """Whether each grid has its own start, size or title, or has a whole board's height."""
    starts = {"S" in marks_in(grid.rows) for grid in (above, below)}
    low, high = sorted((len(above.rows), len(below.rows)))
    titles = [[row for row in grid.above if len(set(row.marks)) > 1] for grid in (above, below)]
    sized = any(each.field in ("size", "height") for each in above.stated + below.stated)
    if starts == {True} or sized or all(titles) or low == high == above.width:
        return True
    has_gap = not titles[1] or any(row.line.gap > 0 for row in (*below.above, below.rows[0]))
    return has_gap and (2 * low > above.width or (low == high and starts == {False}))

"""What may stand around the rows. Every line ends as a row of a grid, a remark, or an error.

A file is read a grid at a time, so a fault stops it early.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import TwoReadingsError
from minebank.formats.text import doubts
from minebank.formats.text.damage import Look
from minebank.formats.text.frames import unframed
from minebank.formats.text.habits import Habits, is_number
from minebank.formats.text.lines import Line, Lines
from minebank.formats.text.marks import check_rows
from minebank.formats.text.remarks import SIZES, Statement, statements_in
from minebank.formats.text.rows import BLANK, Row, marks_in

REMARK_LIMIT = 10_000  # lines between two grids


@dataclass
class Grid:
    """Rows that follow each other, and the remarks that belong to them."""

    rows: list[Row]
    above: list[Row] = field(default_factory=list)  # the remarks since the grid before
    blanks_are_squares: bool = False
    stated: list[Statement] = field(default_factory=list)
    gap_below: int = 0  # empty lines

    @property
    def origin(self) -> str:
        return self.rows[0].line.origin

    @property
    def width(self) -> int:
        return len(self.rows[0].marks if self.blanks_are_squares else self.rows[0].marks.strip())


def find_grids(
    lines: Lines, choices: Choices, could_be_one: Callable[[Grid], bool], hidden: bool = False
) -> Iterator[Grid]:
    """Yield each grid, with what is stated of it. With `hidden`, the grids are positions.

    `could_be_one` says whether the rows of two grids would make sense together.
    """
    habits = Habits(list(unframed(lines.top, replace(choices, is_trial=True))), choices, hidden)
    before = None
    for grid in _grids(unframed(lines, choices), habits):
        if not (before or grid.rows):
            return
        found = chain(
            _check_remarks(before, grid, habits), _doubts(before, grid, could_be_one, hidden)
        )
        for doubt in dict.fromkeys(found):
            choices.warn(doubt)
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
            before.gap_below = below[0].line.gap if below else int(lines.ends_in_a_gap)
            yield before
        before = grid


def _grids(lines: Iterable[Line], habits: Habits) -> Iterator[Grid]:
    """Yield each grid, and last one with no rows, for the remarks that end the file."""
    grid = Grid([], [], habits.blanks_are_squares)
    for row, is_row in chain(habits.sorted(lines), [(None, False)]):
        if grid.rows and not (row and is_row and row.line.gap <= 0):
            if _is_a_rule(grid.rows):
                grid = Grid([], grid.above + grid.rows, habits.blanks_are_squares)
            else:
                yield _without_header(grid)
                grid = Grid([], [], habits.blanks_are_squares)
        if row:
            (grid.rows if is_row else grid.above).append(row)
            _check_limits(grid, 1)
    yield grid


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
        count = 2 * (is_number(first) and is_number(rest[0]))
    return Grid(grid.rows[count:], grid.above + grid.rows[:count], grid.blanks_are_squares)


def _hanging(grid: Grid) -> int:
    """Return how many of the remarks above a grid are a caption of the one before."""
    lines = grid.above + grid.rows[:1]
    if not grid.rows:
        return len(lines)
    return next((at for at, row in enumerate(lines) if row.line.gap > 0), 0)


def _check_remarks(before: Grid | None, after: Grid, habits: Habits) -> Iterator[str]:
    """Refuse a line between two grids that may be a damaged row of either, or else warn of it."""
    lines, is_lone = after.above, len(after.rows) == 1
    if before and lines:
        look = Look(before.rows, habits)
        yield from look.check(lines, touching=lines[0].line.gap <= 0)
        look.check_halves((lines + after.rows * is_lone)[:2])
    if after.rows and lines:
        look = Look(after.rows, habits)
        yield from look.check(lines[::-1], touching=after.rows[0].line.gap <= 0)
        look.check_halves(lines[-2:])
    if before and after.rows and not lines:
        lone, other = sorted((before, after), key=lambda grid: len(grid.rows))
        if len(lone.rows) == 1 and not all("S" in marks_in(each.rows) for each in (lone, other)):
            Look(other.rows, habits).check_lone(lone.rows[0])


def _doubts(
    before: Grid | None, after: Grid, fits: Callable[[Grid], bool], hidden: bool
) -> Iterator[str]:
    def rows_fit(rows: list[Row]) -> bool:
        return fits(Grid(rows, [], after.blanks_are_squares))

    has_title = bool(after.rows) and after.rows[0].line.gap <= 0
    for remark in after.above[-1:] * has_title:
        yield from doubts.rows_read_as_rules(remark, after.rows, rows_fit, hidden)
    if before and after.above and after.above[0].line.gap <= 0:
        yield from doubts.rows_read_as_rules(after.above[0], before.rows, rows_fit, hidden)
    yield from doubts.remarks_read_as_rows(after.rows)
    if hidden:
        return
    yield from doubts.boards_read_as_remarks(
        after.above[:-1] if has_title else after.above,
        before.above if before else [],
        (before or after).rows,
        lambda row: fits(Grid([row])),
    )
    yield from doubts.frames_read_as_mines(after.rows)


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

"""Blank cells and spaces. They are squares only in a file that has no other mark for a safe one."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import gcd

from minebank.engine.board import Board
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import TwoReadingsError
from minebank.formats.text.lines import Line, Lines
from minebank.formats.text.marks import HIDDEN
from minebank.formats.text.remarks import SIZES
from minebank.formats.text.rows import BLANK, Row, marks_in, plain_text

_CLUE = re.compile("[1-8]")


def safe_marks(rows: list[Row], hidden: bool) -> int:
    """Count the marks that stand where a blank could."""
    marks = marks_in(rows)
    safe = ".0-_OE" + "X#HU" * (not _CLUE.search(marks) and len(set(marks) & set("*MX#HU")) > 1)
    if hidden:  # a dot is a zero only beside another mark for hidden squares
        safe = "0" + "." * bool(set(marks) & HIDDEN - {"."})
    return sum(map(marks.count, safe))


def are_squares(
    rows: list[Row], written: int, lines: list[Line], choices: Choices, hidden: bool
) -> bool:
    """Decide for a whole file, by the rows that its top lines hold if blanks are not squares.

    `written` is the count of their `safe_marks`.
    """
    # On another tiling, spaces shift the rows.
    if "padding" in choices or BLANK in choices.marks or not choices.grid.has_squares:
        return BLANK in choices.marks
    if written > 1:  # one alone may be a slip
        return False
    if any(row.has_cells for row in rows):
        return not (hidden and written) or BLANK in marks_in(trimmed(rows))
    if any(map(_is_blank_row, lines)):
        return True
    if not any(BLANK in plain_text(row.line.raw) for row in rows):
        return False
    needs_none = hidden or written or _has_numbers(marks_in(rows))
    return not (needs_none and _only_lay_out(rows)) or _size_counts_them(rows[0], lines)


def _is_blank_row(line: Line) -> bool:
    return line.is_blank or plain_text(line.raw).isspace()


def _size_counts_them(row: Row, lines: list[Line]) -> bool:
    """Whether a size stands above this row, which it has only with its spaces."""
    above = [line.text for line in lines if line.number < row.line.number]
    if not above or not (size := SIZES.fullmatch(above[-1])):
        return False
    return int(size[1]) == len(plain_text(row.line.raw)) != len(row.marks)


def _only_lay_out(rows: list[Row]) -> bool:
    """Whether spaces indent all rows alike, and stand evenly between all squares or none."""

    def shape(row: Row) -> tuple[int, int]:
        return len(row.marks), len(row.line.raw) - len(row.line.raw.lstrip())

    pairs = [
        (one, other) for one, other in pairwise(rows) if "-1" not in one.line.raw + other.line.raw
    ]
    step = min((other.line.number - one.line.number for one, other in pairwise(rows)), default=1)
    return all(map(_is_evenly_spaced, rows)) and all(
        shape(one) == shape(other)
        or (other.line.number > one.line.number + step and shape(one)[1] == shape(other)[1])
        for one, other in pairs
    )


def _is_evenly_spaced(row: Row) -> bool:
    """Whether no run of spaces inside it has room for a square."""
    if not row.delimiter:
        return BLANK not in row.line.text
    runs = _runs_in(row)
    return not runs or max(runs) <= 2 * min(runs)


def _runs_in(row: Row) -> list[int]:
    return [len(run) for run in re.findall(" +", plain_text(row.line.raw).strip())]


def closed_up(rows: list[Row]) -> list[Row]:
    """Drop the spaces that stand between all columns of numbers. Any others are zeros."""
    columns = {at for row in rows for at, mark in enumerate(row.marks) if mark != BLANK}
    step = gcd(*(at - min(columns) for at in columns))
    if step < 2 or any(row.has_cells for row in rows) or not _has_numbers(marks_in(rows)):
        return rows
    return [row._replace(marks=row.marks[min(columns) % step :: step]) for row in rows]


def trimmed(rows: list[Row]) -> list[Row]:
    """Drop the empty cells that lie around the rest."""
    if not any(row.has_cells for row in rows):
        return rows
    filled = [at for at, row in enumerate(rows) if row.marks.strip()]
    margin = min(len(rows[at].marks) - len(rows[at].marks.lstrip()) for at in filled)
    inner = rows[filled[0] : filled[-1] + 1]
    return [row._replace(marks=row.marks[margin:].rstrip()) for row in inner]


def _has_numbers(marks: str) -> bool:
    return bool(re.search("[2-8]", marks) or ("1" in marks and marks.strip("01S ")))


def check_row_ends(grids: Sequence[list[Row]], boards: list[Board], choices: Choices) -> None:
    """A comma or space that ends every row may be a habit, and not a column of safe squares."""
    for rows, board in zip(grids, boards, strict=True):
        if any(row.line.raw[-1] not in " ,;\t" or len(row.marks) != board.width for row in rows):
            return
    width, height = boards[0].width, boards[0].height
    doubt = TwoReadingsError(
        f"{grids[0][0].line.origin}: every row ends in a blank, so this board may be "
        f"{width}x{height} or {width - 1}x{height}",
        "safe=blank",
        "row-ends",
    )
    # Many boards do end in a blank column. So refuse only if one less gives a usual size.
    has_border = not any(row.marks[0].strip() for row in grids[0])
    if (width - 1, height) in ((height, height), (30, 16)) and not has_border:
        raise doubt
    _warn(doubt, boards[0].grid.size, choices)


def check_row_starts(grids: Sequence[list[Row]], size: tuple[int, int], choices: Choices) -> None:
    """Where spaces are squares, an indent would be read as columns of them."""
    if all(row.line.raw[0] == BLANK and not row.has_cells for rows in grids for row in rows):
        problem = "every row begins with a space, which may be an indent; remove any that is"
        doubt = TwoReadingsError(f"{grids[0][0].line.origin}: {problem}", "safe=blank")
        _warn(doubt, size, choices)


def check_indents(grids: Sequence[list[Row]], boards: list[Board], choices: Choices) -> None:
    """Where no zero is written, spaces beside every row may be some, unless they touch a mine."""
    rows = [row for grid in grids for row in grid]
    if not _has_numbers(marks_in(rows)) or any(row.has_cells for row in rows):
        return
    if sum((board.numbers == 0).sum() for board in boards) > 1:  # one alone may be a slip
        return
    for edge in (0, -1):
        spaced = [at for at, grid in enumerate(grids) if _has_margin(grid, edge)]
        if not spaced or any(boards[at].layout[:, edge].any() for at in spaced):
            continue
        problem = f"{grids[spaced[0]][0].line.origin}: the spaces beside this grid may be zeros"
        doubt = TwoReadingsError(f"{problem}, or padding", "safe=blank", "padding")
        is_bare = all(row.line.raw[edge] == BLANK and not row.delimiter for row in rows)
        if is_bare and "9" not in marks_in(rows):  # who writes 9 for a mine writes 0 too
            raise doubt
        _warn(doubt, boards[spaced[0]].grid.size, choices)
        return


def _has_margin(rows: list[Row], edge: int) -> bool:
    """Whether every row has room for one more square at this end."""
    room = BLANK * (min(_runs_in(rows[0]), default=0) + 1)
    has_room = str.endswith if edge else str.startswith
    return all(has_room(plain_text(row.line.raw).lstrip("\t"), room) for row in rows)


def _warn(doubt: TwoReadingsError, size: tuple[int, int], choices: Choices) -> None:
    choices.warn_of(doubt, "{}x{}".format(*size))


def check_column(
    rows: list[Row], gap_below: int, board: Board, lines: Lines, choices: Choices
) -> None:
    """In a single column with no mark for a zero, an empty line may be one."""
    if board.width > 1 or rows[0].frame or (marks := set(marks_in(rows))) - set("*M12S"):
        return
    ends = [(rows[0].line.gap, board.layout[0, 0]), (gap_below, board.layout[-1, 0])]
    has_clues = bool(marks & set("12"))  # then no zero touches a mine
    gap = max(0 if has_clues and is_mine else gap for gap, is_mine in ends)
    is_spaced = rows[-1].line.number - rows[0].line.number >= len(rows)
    # An empty line between two boards with a start each can only part them.
    if not (lines.has_empty_end if "S" in marks else gap > 0 or is_spaced):
        return
    doubt = TwoReadingsError(
        f"{rows[0].line.origin}: this board has one column, so the file's empty lines may be "
        "squares; write a dot on each that is",
        "padding",
    )
    # One empty line is how people part a board from a title or from the next.
    has_spaces = lines.blank_numbers & {rows[0].line.number - 1, rows[-1].line.number + 1}
    if gap > 1 or has_spaces or is_spaced or lines.has_empty_end or not has_clues:
        raise doubt
    _warn(doubt, board.grid.size, choices)

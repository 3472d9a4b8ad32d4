"""Boards as grids. In those that minebank writes, `*` is a mine, `.` is safe and `S` the start."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ParsedBoard, TwoReadingsError, located
from minebank.formats.text import blanks, shapes
from minebank.formats.text.grids import Grid, find_grids
from minebank.formats.text.lines import Lines
from minebank.formats.text.marks import board_of
from minebank.formats.text.remarks import SIZES, as_stated, check_remarks, grid_in
from minebank.formats.text.rows import BLANK, MARKS, Row, marks_in, row_of

_HABIT = 50  # grids that show whether a blank at the edge is a habit


def grid_text(board: Board, with_grid: bool = False) -> str:
    letters = np.where(board.layout, ord("*"), ord(".")).astype(np.uint8)
    if board.start is not None:
        letters[board.start[::-1]] = ord("S")
    if board.grid.plain and not with_grid:
        return join_rows(letters)
    letters[~board.grid.cells] = ord(BLANK)
    return shapes.header_of(board.grid) + join_rows(letters)


def join_rows(letters: NDArray[np.uint8]) -> str:
    return "".join(row.tobytes().decode() + "\n" for row in letters)


def parts_of(lines: Lines, choices: Choices) -> Iterator[tuple[Lines, Choices]]:
    """Cut out each board that has its grid on a line above it. Each part comes with its grid."""
    parts = lines.cut_before(shapes.HEADER)
    choices = _with_keys(top := next(parts), choices)
    yield top, choices
    for part in parts:
        header, *below = part
        stated = shapes.stated_by_header(header)
        with located(header.origin):
            own = choices.stating(stated)
            count = own.grid.on(*stated.size or (0, 0)).cells.any(axis=1).sum()
        rows = [line for line in below if not line.is_blank][:count]
        if not rows:
            raise header.fault("no rows follow this grid's line")
        yield part.between(header.number, rows[-1].number), own
        rest = part.between(rows[-1].number, None)
        # It might be a plain board, or one more on this grid.
        for grid in find_grids(rest, choices, lambda _: True) if rest.head else ():
            raise grid.rows[0].line.fault(
                f"the grid on line {header.number} is for one board, and this is another; "
                "give each board its own such line"
            )
        yield rest, choices


def _with_keys(lines: Lines, choices: Choices) -> Choices:
    """Keys such as `wrap: true` above a file's first row hold for all of it."""
    for line in lines.head:
        if not row_of(line).stray(MARKS + choices.marks) and not SIZES.fullmatch(line.text):
            break
        stated = grid_in(line)
        with located(line.origin):
            choices = choices.stating(stated)
    return choices


def grids_in(
    lines: Lines, choices: Choices, could_be_one: Callable[[Grid], bool], hidden: bool = False
) -> Iterator[Grid]:
    if shapes.is_known(choices):
        return shapes.known_grids(lines, choices)
    return find_grids(lines, choices, could_be_one, hidden)


def read_grids(lines: Lines, choices: Choices) -> Iterator[ParsedBoard]:
    has_headers = bool(shapes.HEADER.search(lines.text))
    for part, own in parts_of(lines, choices):
        found = None
        for found in _read_part(part, own) if part.head else ():
            yield found
        if has_headers and not found:
            check_remarks(part, "the grids in this file")


def _read_part(lines: Lines, choices: Choices) -> Iterator[ParsedBoard]:
    found = _boards(lines, choices)
    if shapes.is_known(choices):
        yield from (ParsedBoard(board, grid.origin) for grid, board in found)
        return
    first = list(islice(found, _HABIT))
    words = ("safe=blank", "gap=blank", "padding", "row-ends")
    is_said = any(word in choices for word in words) or any(
        each.field in ("size", "width") for grid, _ in first for each in grid.stated
    )
    if first and not is_said:
        rows, boards = [grid.rows for grid, _ in first], [board for _, board in first]
        if first[0][0].blanks_are_squares:
            blanks.check_row_ends(rows, boards, choices)
            blanks.check_row_starts(rows, boards[0].grid.size, choices)
        else:
            blanks.check_indents(rows, boards, choices)
    writes_zeros = any(set(marks_in(grid.rows)) & set(".0") for grid, _ in first)
    for grid, board in chain(first, found):
        if not (writes_zeros or _is_sized(grid) or "padding" in choices):
            blanks.check_column(grid.rows, grid.gap_below, board, lines, choices)
        header = [row.line for row in grid.above[-1:] if row.line.text[:1].isdigit()]
        is_sized = any(each.field == "size" and each.line in header for each in grid.stated)
        yield ParsedBoard(board, header[0].origin if is_sized else grid.origin)


def _is_sized(grid: Grid) -> bool:
    return any(each.field in ("size", "height") for each in grid.stated)


def _boards(lines: Lines, choices: Choices) -> Iterator[tuple[Grid, Board]]:
    """Yield each grid's board. A mark means the same in all of them."""
    is_mine: dict[str, bool] = {}
    for grid in grids_in(lines, choices, lambda grid: _fits(grid, choices)):
        board, mines = _read_grid(grid, choices)
        for mark in sorted(set(marks_in(grid.rows)) & set("X#OB")):
            if is_mine.setdefault(mark, mark in mines) != (mark in mines):
                problem = f"{grid.origin}: {mark} is a mine in one grid here, and safe in another"
                raise TwoReadingsError(problem, f"mine={mark}", f"safe={mark}")
        yield grid, as_stated(board, grid.stated)


def rows_of(grid: Grid, choices: Choices) -> list[Row]:
    """Return a grid's rows, without the blanks that only lay them out."""
    if shapes.is_known(choices) or "gap=blank" in choices:
        return grid.rows
    if not grid.blanks_are_squares:
        for row in (rows := blanks.trimmed(grid.rows)):
            if BLANK in row.marks:
                raise row.line.fault("this row has an empty cell, which may be a slip")
        return rows
    if "row-ends" in choices:
        return [row._replace(marks=row.marks.removesuffix(BLANK)) for row in grid.rows]
    is_puzzle = "hidden=blank" in choices and "0" not in marks_in(grid.rows)
    rows = grid.rows if is_puzzle else blanks.closed_up(grid.rows)
    widths = [each.numbers[0] for each in grid.stated if each.field == "width"]
    sizes = [each.numbers for each in grid.stated if each.field == "size"]
    widths += [sum(sides) - len(rows) for sides in sizes if len(rows) in sides]
    if widths and not any(row.has_cells for row in rows):  # editors drop spaces at the end
        return [row._replace(marks=row.marks.ljust(min(widths[0], MAX_SIDE + 1))) for row in rows]
    return rows


def _fits(grid: Grid, choices: Choices) -> bool:
    try:
        _read_grid(grid, choices)
    except BadInputError as error:
        return isinstance(error, TwoReadingsError)
    return True


def _read_grid(grid: Grid, choices: Choices) -> tuple[Board, set[str]]:
    """Read a grid. Where empty cells lie only around its numbers, those tell what they are."""
    rows = rows_of(grid, choices)
    if not grid.blanks_are_squares or any(
        word in choices for word in ("safe=blank", "gap=blank", "row-ends")
    ):
        return board_of(rows, choices)
    marks = marks_in(inner := blanks.trimmed(rows))
    if inner == rows or BLANK in marks or not re.search("[1-8.0]", marks):
        return board_of(rows, choices)
    try:
        found = board_of(rows, choices)
    except BadInputError as error:
        if len({len(row.marks) for row in rows}) > 1 or not _fits(Grid(inner), choices):
            raise
        # The blanks on one side are padding. Those on another may still be squares.
        filled = [row.marks for row in rows if row.marks.strip()]
        sides = (rows[0].marks, rows[-1].marks, *("".join(m[at] for m in filled) for at in (0, -1)))
        if sum(side.isspace() for side in sides) > 1:
            problem = f"{error}; remove the empty cells that are not squares, or drop them all"
            raise TwoReadingsError(problem, "padding") from error
        return board_of(inner, choices)
    if re.search("[.0]", marks):
        problem = f"{grid.origin}: the empty cells around this grid may be squares, or padding"
        raise TwoReadingsError(problem, "safe=blank", "padding")
    return found

"""Grids for people: `*` is a mine, `.` is safe and `S` is the start."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices, TwoReadingsError
from minebank.formats.parsed_board import Line, ParsedBoard
from minebank.formats.text.grid_finding import Grid, find_grids
from minebank.formats.text.margins import check_margins
from minebank.formats.text.marks import board_of
from minebank.formats.text.remarks import as_stated
from minebank.formats.text.rows import BLANK, Row


def grid_text(board: Board) -> str:
    letters = np.where(board.layout, ord("*"), ord(".")).astype(np.uint8)
    if board.start is not None:
        letters[board.start[::-1]] = ord("S")
    return join_rows(letters)


def join_rows(letters: NDArray[np.uint8]) -> str:
    return "".join(row.tobytes().decode() + "\n" for row in letters)


def read_grids(lines: list[Line], choices: Choices) -> Iterator[ParsedBoard]:
    """Read grids that blank lines or titles keep apart. A mark means the same in all of them."""
    is_mine: dict[str, bool] = {}
    grids, found = whole_grids(lines, choices), []
    for grid in grids:
        board, mines = _read_grid(grid, choices)
        for mark in sorted(set("".join(row.marks for row in grid.rows)) & set("X#OB")):
            if is_mine.setdefault(mark, mark in mines) != (mark in mines):
                raise choices.refusal(
                    f"{grid.origin}: {mark} is a mine in one grid here, and safe in another",
                    f"mine={mark}",
                    f"safe={mark}",
                )
        sizes = [each.line for each in grid.stated if each.field == "size"]
        header = [line for line in sizes if line.number == grid.rows[0].line.number - 1]
        origin = header[0].origin if header and header[0].text[0].isdigit() else grid.origin
        found.append(ParsedBoard(as_stated(board, grid.stated), origin))
    check_margins(grids, [each.board for each in found], choices)
    yield from found


def whole_grids(lines: list[Line], choices: Choices) -> list[Grid]:
    """Return a file's grids, once it is clear that no gap between two lies inside one."""
    grids: list[Grid] = []
    for grid in find_grids(lines, choices):
        if not grids or len(rows_of(grids[-1], choices)[-1].marks) != len(
            rows_of(grid, choices)[0].marks
        ):
            grids.append(grid)
            continue
        above = grids[-1]
        joined = replace(above, rows=above.rows + grid.rows, stated=above.stated + grid.stated)
        if "one-board" in choices:
            grids[-1] = joined
        elif "several-boards" in choices or _are_apart(above, grid) or not _fits(joined, choices):
            grids.append(grid)
        else:
            where = (
                f"{grid.above[0].line.origin}: this line"
                if grid.above
                else f"{grid.origin}: the blank line above"
            )
            problem = f"{where} may end a board or lie inside one"
            raise choices.refusal(problem, "one-board", "several-boards")
    return grids


def _are_apart(above: Grid, below: Grid) -> bool:
    """Whether two grids of one width are plainly two boards."""
    pair = (above, below)
    width, heights = len(below.rows[0].marks), [len(grid.rows) for grid in pair]
    starts = [any("S" in row.marks for row in grid.rows) for grid in pair]
    sized = any(each.field in ("size", "height") for each in below.stated + above.stated)
    if all(starts) or sized or heights == [width, width]:
        return True
    tall = 2 * min(heights) > width
    alike = heights[0] == heights[1] and not any(starts)
    titles = [[row.marks for row in grid.above if len(set(row.marks)) > 1] for grid in pair]
    gap = below.rows[0].line.number - above.rows[-1].line.number - 1
    if not titles[1]:
        return tall or alike
    if above.captioned and below.captioned and gap > len(titles[1]):
        return tall or alike
    if gap > len(titles[1]) and not above.captioned:  # a blank line, and a title too
        return bool(titles[0]) or tall or alike
    return bool(titles[0]) and (tall or len({re.sub(r"\d+", "", each[-1]) for each in titles}) == 1)


def _fits(grid: Grid, choices: Choices) -> bool:
    try:
        _read_grid(grid, choices)
    except BadInputError as error:
        return isinstance(error, TwoReadingsError)
    return True


def rows_of(grid: Grid, choices: Choices) -> list[Row]:
    """Return a grid's rows, without the empty cells that only pad them."""
    if not grid.blanks_are_squares:
        rows = _trimmed(grid.rows)
        for row in rows:
            if BLANK in row.marks:
                problem = f"{row.line.origin}: this row has an empty cell, which may be a slip"
                raise choices.refusal(problem, "safe=blank")
        return rows
    if "row-ends" in choices:
        return [row._replace(marks=row.marks.removesuffix(BLANK)) for row in grid.rows]
    widths = [each.numbers[0] for each in grid.stated if each.field == "width"]
    for each in grid.stated:
        if each.field == "size" and len(grid.rows) in (sides := each.numbers):
            widths.append(sum(sides) - len(grid.rows))
    if widths and not any(row.has_cells for row in grid.rows):  # editors drop spaces at the end
        return [row._replace(marks=row.marks.ljust(min(widths[0], 999))) for row in grid.rows]
    return grid.rows


def _trimmed(rows: list[Row]) -> list[Row]:
    if not any(row.has_cells for row in rows):
        return rows
    filled = [at for at, row in enumerate(rows) if row.marks.strip()]
    margin = min(len(rows[at].marks) - len(rows[at].marks.lstrip()) for at in filled)
    inner = rows[filled[0] : filled[-1] + 1]
    return [row._replace(marks=row.marks[margin:].rstrip()) for row in inner]


def _read_grid(grid: Grid, choices: Choices) -> tuple[Board, set[str]]:
    rows = rows_of(grid, choices)
    if not grid.blanks_are_squares or "safe=blank" in choices or "row-ends" in choices:
        return board_of(rows, choices)
    # Empty cells that lie only around the rest may be squares, or a spreadsheet's padding.
    inner = _trimmed(rows)
    marks = "".join(row.marks for row in inner)
    if inner == rows or BLANK in marks or not re.search("[1-8.0]", marks):
        return board_of(rows, choices)
    try:
        found = board_of(rows, choices)
    except BadInputError as error:
        if len({len(row.marks) for row in rows}) > 1 or not _fits(Grid(inner), choices):
            raise
        # The numbers show that some blanks are padding. Those on another side may still be squares.
        left = any(row.marks[0] == BLANK and row.marks.strip() for row in rows)
        right = any(row.marks[-1] == BLANK and row.marks.strip() for row in rows)
        if left + right + (not rows[0].marks.strip()) + (not rows[-1].marks.strip()) > 1:
            problem = f"{error}; remove the empty cells that are not squares, or drop them all"
            raise choices.refusal(problem, "padding") from error
        return board_of(inner, choices)
    if re.search("[.0]", marks):
        problem = f"{grid.origin}: the empty cells around this grid may be squares, or padding"
        raise choices.refusal(problem, "safe=blank", "padding")
    return found

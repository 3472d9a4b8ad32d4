"""A grid as a JSON value: rows of numbers, of marks or of objects, or a text for each row."""

import re

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.choices import GAP, Choices
from minebank.formats.parsed_board import shorten, tidy
from minebank.formats.text.lines import Line
from minebank.formats.text.marks import board_of, check_rows
from minebank.formats.text.remarks import DATE
from minebank.formats.text.rows import Row, mark_of, plain_text, row_of

_MINE_KEY = re.compile(r"(?:is|has)?_?(?:mine|bomb)")


def is_matrix(value: object) -> bool:
    """Whether a value is meant as a grid, though it may have a slip."""
    rows = _as_rows(value)[: MAX_SIDE + 1]
    if not rows:
        return False
    if all(isinstance(row, str) for row in rows):
        texts = [row_of(_line(0, str(row))) for row in rows]
        whole = [row for row in texts if not row.stray() and len(row.marks) > 1]
        marked = any(re.search("[.*#?]|^[01]+$|^[XM]+$", row.marks) for row in whole)
        return len(rows) > 1 and marked and 2 * len(whole) >= len(rows)
    cells = [cell for row in rows if isinstance(row, list) for cell in row[: MAX_SIDE + 1]]
    return isinstance(rows[0], list) and 2 * sum(len(_mark(cell)) == 1 for cell in cells) > len(
        cells
    )


def _rows(value: object, choices: Choices) -> list[Row]:
    """Return a matrix's rows. Their origins are the rows' places in it."""
    rows, gaps = [], choices.grid.gaps
    # As in `Board.numbers`.
    short = {str(number): mark for number, mark in enumerate(choices.digits)}
    short |= {"-2": GAP} if gaps else {}
    for number, row in enumerate(_as_rows(value), 1):
        if isinstance(row, str):
            spaced = bool(gaps) or "gap=blank" in choices
            rows.append(row_of(_line(number, row), keep_spaces=spaced))
        elif isinstance(row, list):
            marks = [short.get(mark, mark) for mark in map(_mark, row)]
            bad_cell = next((mark for mark in marks if len(mark) > 1), "")
            rows.append(Row(_line(number, ""), "".join(marks), ",", bad_cell))
        else:
            raise BadInputError(f"row {number} is {shorten(str(row))}, and not a list")
        check_rows(rows)
    texts = [row.line.raw for row in rows]
    may_have_blanks = len(set(map(len, texts))) == 1 and not re.search("[.0_-]", "".join(texts))
    is_ragged = len({len(row.marks) for row in rows}) > 1
    if may_have_blanks and (is_ragged or not re.search("[1-8X#]", "".join(texts))):
        rows = [row_of(row.line, keep_spaces=True) if row.line.raw else row for row in rows]
    if "x-y" in choices and len({len(row.marks) for row in rows}) == 1:
        columns = zip(*(row.marks for row in rows), strict=True)
        return [Row(_line(at, ""), "".join(each)) for at, each in enumerate(columns, 1)]
    return rows


def matrix_board(value: object, choices: Choices) -> Board:
    return board_of(_rows(value, choices), choices)[0]


def _as_rows(value: object) -> list[object]:
    if isinstance(value, str) and re.search("[\n/]", value) and not DATE.fullmatch(value):
        return list(re.split("[\n/]", value.strip("\n")))
    return value if isinstance(value, list) else []


def _line(number: int, text: str) -> Line:
    return Line(number, tidy(text).strip(), "", tidy(text))


def _mark(cell: object) -> str:
    if isinstance(cell, dict):
        flags = [value for key, value in cell.items() if _MINE_KEY.fullmatch(key)]
        return ".*"[bool(flags[0])] if flags and flags[0] in (0, 1) else str(cell)
    return (
        " "
        if cell is None
        else mark_of(plain_text(tidy(cell)) if isinstance(cell, str) else str(cell).upper())
    )

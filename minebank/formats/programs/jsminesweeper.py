"""JSMinesweeper's `.mine` files: `WxHxM`, then a position whose hidden mines are marked."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.grids.grid import plain_grid
from minebank.engine.grids.squares import MAX_SIDE, Square, check_size, squares_of
from minebank.formats.parsed_board import ParsedBoard, PositionError, check_mine_count, located
from minebank.formats.text import boards
from minebank.formats.text.lines import Line
from minebank.formats.text.marks import Letters, check_clues, letters_of, marked, numbers_in
from minebank.formats.text.remarks import check_remarks
from minebank.formats.text.rows import Row, row_of
from minebank.pipeline.number_text import counted

_MINES = "M?F"
_MARKS = "HM?F012345678"
_HEADER = re.compile(r"(\d{1,9}) ?[x×] ?(\d{1,9}) ?[x×] ?(\d{1,9})[\s,;]*", re.IGNORECASE)


class MineFile(NamedTuple):
    header: Line
    mine_count: int
    rows: list[Row]
    letters: Letters


def mine_text(board: Board) -> str:
    """Return the position after the first click."""
    numbers = board.numbers
    letters = np.where(board.layout, ord("M"), ord("H")).astype(np.uint8)
    if board.start is not None:
        shown = _revealed_by(board.start, numbers)
        letters[shown] = numbers[shown] + ord("0")
    return f"{board.width}x{board.height}x{board.mine_count}\n{boards.join_rows(letters)}"


def is_mine_file(lines: list[Line]) -> bool:
    """Whether a `WxHxM` header comes, with none of a plain grid's own marks after it."""
    for i, line in enumerate(lines):
        if header := _HEADER.fullmatch(line.text):
            width, height = int(header[1]), int(header[2])
            rows = [row_of(row).marks for row in lines[i + 1 : i + 1 + min(height, MAX_SIDE)]]
            # A plain grid's row of clues, such as 1X2X1, can look like the header.
            ours = [
                row for row in rows if (len(row) == width or "H" in row) and not row.strip(_MARKS)
            ]
            return (
                bool(ours)
                and (not int(header[3]) or any(re.search("[HM?F]", row) for row in rows))
                and not any(re.search("[.*XS]", row) and len(row) == width for row in rows)
            )
    return False


def mine_files(all_lines: Iterable[Line]) -> Iterator[MineFile]:
    """Yield each header with its rows."""
    lines = (line for line in all_lines if not line.is_blank)
    height = 0
    for line in lines:
        if header := _HEADER.fullmatch(line.text):
            width, height, count = map(int, header.groups())
            with located(line.origin):
                check_size(width, height)
            rows = [row_of(row) for row in islice(lines, height)]
            rows = [row._replace(marks=row.marks.rstrip()) for row in rows]
            if len(rows) < height:
                raise line.fault(
                    f"the header gives {counted(height, 'row')}, but {len(rows)} follow"
                )
            yield MineFile(line, count, rows, letters_of(rows, width, _MARKS))
        elif (
            len(marks := row_of(line).marks) > 1
            and not marks.strip(_MARKS)
            and (not marks.isdigit() or (height and len(marks) == width))
        ):
            raise line.fault(
                f"the header gives only {counted(height, 'row')}"
                if height
                else f"{line.origin}: this row has no header such as 9x9x10 above it"
            )
        else:
            check_remarks([line], "this .mine file")


def read_mine(lines: Iterable[Line]) -> Iterator[ParsedBoard]:
    for header, count, rows, letters in mine_files(lines):
        board = Board(marked(letters, _MINES))
        if board.mine_count < count or (board.mine_count > count and "M" not in letters):
            raise PositionError.at(header.origin)
        with located(header.origin):
            check_mine_count(count, board)
        check_clues(letters, board.layout, rows)
        start = _start_of(numbers_in(letters) >= 0, board.numbers)
        yield ParsedBoard(Board(board.layout, start), header.origin)


def _start_of(shown: NDArray[np.bool_], numbers: NDArray[np.int8]) -> Square | None:
    """Return a square whose click reveals just what is shown, if there is one."""
    for square in (squares_of(shown & (numbers == 0)) or squares_of(shown))[:1]:
        if np.array_equal(_revealed_by(square, numbers), shown):
            return square
    return None


def _revealed_by(start: Square, numbers: NDArray[np.int8]) -> NDArray[np.bool_]:
    height, width = numbers.shape
    seen, waiting = {start}, [start]
    while waiting:
        x, y = waiting.pop()
        if numbers[y, x] == 0:
            waiting += (fresh := set(plain_grid(width, height).neighbours((x, y))) - seen)
            seen |= fresh
    shown = np.zeros(numbers.shape, np.bool_)
    shown[[y for _, y in seen], [x for x, _ in seen]] = True
    return shown

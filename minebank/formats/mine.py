"""JSMinesweeper's `.mine` files: `WxHxM`, then a position whose hidden mines are marked."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import MAX_SIDE, Board, Square, check_size, neighbours, squares_of
from minebank.engine.errors import BadInputError
from minebank.formats import grids
from minebank.formats.parsed_board import Line, ParsedBoard, check_mine_count, located
from minebank.pipeline.number_text import counted

_MINES = b"M?F"
_STRAY = re.compile(r"[^HM?F0-8]")
_ROW = re.compile(r"[HM?F0-8]+")


def mine_text(board: Board) -> str:
    """Return the position after the first click."""
    numbers = board.numbers
    letters = np.where(board.layout, ord("M"), ord("H")).astype(np.uint8)
    if board.start is not None:
        shown = _revealed_by(board.start, numbers)
        letters[shown] = numbers[shown] + ord("0")
    return f"{board.width}x{board.height}x{board.mine_count}\n{grids.join_rows(letters)}"


def is_mine_file(lines: list[Line]) -> bool:
    """Whether a `WxHxM` header comes, with none of a plain grid's own marks after it."""
    for i, line in enumerate(lines):
        if header := _header(line):
            width, height = int(header[1]), int(header[2])
            rows = [grids.squeeze(row).text for row in lines[i + 1 : i + 1 + min(height, MAX_SIDE)]]
            # A plain grid's row of clues, such as 1X2X1, can look like the header.
            return any(
                (len(row) == width or "H" in row) and not _STRAY.search(row) for row in rows
            ) and not any(re.search("[.*XS]", row) and len(row) == width for row in rows)
    return False


def read_mine(lines: Iterator[Line]) -> Iterator[ParsedBoard]:
    width = height = 0
    for line in lines:
        if header := _header(line):
            width, height, count = map(int, header.groups())
            with located(line.origin):
                check_size(width, height)
            rows = [grids.squeeze(row) for row in islice(lines, height)]
            if len(rows) < height:
                raise BadInputError(
                    f"{line.origin}: the header gives {counted(height, 'row')}, "
                    f"but {len(rows)} follow"
                )
            yield ParsedBoard(_parse_position(line, rows, width, count), line.origin)
        elif _ROW.fullmatch(text := grids.squeeze(line).text) and len(text) == width:
            raise BadInputError(f"{line.origin}: the header gives only {counted(height, 'row')}")


def _header(line: Line) -> re.Match[str] | None:
    header = grids.HEADER.fullmatch(line.text)
    return header if header and header[3] else None


def _parse_position(header: Line, rows: list[Line], width: int, count: int) -> Board:
    letters = grids.letters_of(rows, width, "H, 0 to 8, M, ? or F", _STRAY)
    board = Board(np.isin(letters, list(_MINES)))
    with located(header.origin):
        if board.mine_count < count:
            raise BadInputError(
                f"this holds no full layout: it marks {board.mine_count} of its {count} mines, "
                "as an analysis file does; save the board as MBF instead"
            )
        check_mine_count(count, board)
    grids.check_clues(letters, board.layout, rows)
    return Board(board.layout, _start_of(grids.digits_in(letters), board.numbers))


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
            waiting += (fresh := set(neighbours((x, y), width, height)) - seen)
            seen |= fresh
    shown = np.zeros(numbers.shape, np.bool_)
    shown[[y for _, y in seen], [x for x, _ in seen]] = True
    return shown

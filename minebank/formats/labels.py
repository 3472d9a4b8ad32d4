"""Squares as a tabletop names them: letters from the left, rows from the bottom, so A1 is
the bottom-left square."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import Any

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import Square, check_size, check_within
from minebank.engine.options import option
from minebank.formats.parsed_board import shorten
from minebank.pipeline.settings.parse import parse_size, parse_square

_LABEL = re.compile(r"([A-Z]{1,4})([0-9]{1,6})")


def column_label(x: int) -> str:
    """Return a column's letters: A to Z, then AA."""
    before, last = divmod(x, len(ascii_uppercase))
    return (column_label(before - 1) if before else "") + ascii_uppercase[last]


def label(square: Square, height: int) -> str:
    """Return a square's label, such as B2."""
    x, y = square
    return f"{column_label(x)}{height - y}"


def parse_label(text: str, width: int, height: int) -> Square:
    """Return the square that a label names, in either letter case."""
    match = _LABEL.fullmatch(text.strip().upper())
    if not match:
        raise BadInputError(
            f"{shorten(text)!r} is not a square; write its column and row, such as B2"
        )
    column = 0
    for letter in match[1]:
        column = column * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    if column > width or not 1 <= int(match[2]) <= height:
        raise BadInputError(
            f"{match[0]} is off the {width}x{height} board, "
            f"whose squares go from A1 to {label((width - 1, 0), height)}"
        )
    return column - 1, height - int(match[2])


def parse_start(start: Square | str, width: int, height: int) -> Square:
    """Return the start that `(3, 4)`, `3,4` or `A1` names."""
    if isinstance(start, str) and start.strip()[:1].isalpha():
        return parse_label(start, width, height)
    return check_within("the start", parse_square(start), width, height)


def board_from_hazards(size: str, hazards: str, start: str | None) -> Board:
    """Return a host's own map, from text such as `4x4`, `B2,D3,A4` and `A1`."""
    width, height = parse_size(size)
    check_size(width, height)
    mines: set[Square] = set()
    for word in re.findall(r"[^\s,;]+", hazards):
        square = parse_label(word, width, height)
        if square in mines:
            raise BadInputError(f"the hazard {label(square, height)} is listed twice")
        mines.add(square)
    if not mines:
        raise BadInputError(
            f"no hazard is listed; write them as in {option('hazards', 'B2,D3,A4')}"
        )
    first = None if start is None else parse_start(start, width, height)
    if first is not None and first in mines:
        raise BadInputError(f"the start {label(first, height)} is on a hazard; choose another")
    return Board.from_mines(width, height, mines, first)


def parse_starts(starts: Iterable[Any], sizes: Sequence[tuple[int, int]]) -> list[Square]:
    """Return the squares that starts name, for boards of one size or of several."""
    if len({height for _, height in sizes}) == 1:
        return [parse_start(start, *max(sizes)) for start in starts]
    # Labels count from the bottom, so they need one height.
    return [parse_square(start) for start in starts]

"""Half-played positions: `.mine` analysis files, a `.board` file's view, and grids."""

import logging
import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, count_around, squares_of
from minebank.engine.errors import BadInputError
from minebank.formats.choices import NO_CHOICES
from minebank.formats.parsed_board import shorten
from minebank.formats.programs import jsminesweeper, metasweeper
from minebank.formats.reading import FILE_LIMIT, read_stdin
from minebank.formats.text import boards
from minebank.formats.text.grids import find_grids
from minebank.formats.text.lines import Line, Lines
from minebank.formats.text.marks import HIDDEN, Letters, letters_of, marked, numbers_in
from minebank.formats.text.remarks import Statement, check_stated_size
from minebank.formats.text.rows import BLANK, Row, marks_in
from minebank.pipeline.files import decode, read_bytes, user_path

_FLAGS = "F*M"

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class ParsedPosition:
    """What a player sees. Arrays are indexed [y, x]."""

    shown: NDArray[np.int8]  # a number, or -1 for a hidden square
    flags: Layout
    mine_count: int | None
    origin: str


def read_position(source: str | os.PathLike[str]) -> ParsedPosition:
    """Return the one position in a file, in pasted text, or in `-`, standard input."""
    name, text = _text_of(source)
    found = _positions(text, name)
    if not found:
        raise BadInputError(
            f"{name} holds no position: minebank reads .mine and .board files, and grids of "
            "numbers whose hidden squares are ?, #, x, . or H"
        )
    if len(found) > 1:
        raise BadInputError(f"{found[1].origin}: this is a second position; give one at a time")
    return found[0]


def _text_of(source: str | os.PathLike[str]) -> tuple[str, str]:
    if source == "-":
        name, data = "standard input", read_stdin()
    elif isinstance(source, str) and "\n" in source:
        name, data = "the pasted text", source.encode(errors="replace")
    else:
        name, data = shorten(str(source), 200), read_bytes(user_path(source), FILE_LIMIT)
    return name, decode(data) or ""


def _positions(text: str, name: str) -> list[ParsedPosition]:
    lines = Lines(text, name)
    head = lines.head
    if metasweeper.is_board_file(head):
        return [
            _view(stated, sections, head[0])
            for stated, sections in metasweeper.board_files(list(lines))
        ]
    if jsminesweeper.is_mine_file(head):  # its M and ? are mines that the player does not see
        return [
            ParsedPosition(numbers_in(letters), letters == "F", count, header.origin)
            for header, count, _, letters in jsminesweeper.mine_files(lines)
        ]
    return [
        _grid(boards.rows_of(grid, NO_CHOICES), grid.stated)
        for grid in find_grids(lines, NO_CHOICES, lambda _: True, hidden=True)
    ]


def _view(stated: list[Statement], sections: dict[str, list[Row]], first: Line) -> ParsedPosition:
    if "view" not in sections:
        raise BadInputError(f"{first.source} has no [view], so it holds no position")
    letters = letters_of(sections["view"], known=metasweeper.VIEW_MARKS)
    return _as_stated(letters, "", marked(letters, "F#"), sections["view"], stated)


def _grid(rows: list[Row], stated: list[Statement]) -> ParsedPosition:
    letters = letters_of(rows, known="".join(HIDDEN) + _FLAGS + "012345678S" + BLANK)
    letters = _without_margins(letters, rows[0].line.origin)
    used = set(marks_in(rows))
    if "S" in used or (used & set("*M") and not used & HIDDEN - {"."}):
        raise BadInputError(
            f"{rows[0].line.origin}: this is a board with its mines marked, not a position; "
            "minebank audit grades it, and minebank show solves it. A flag is F"
        )
    # Beside another mark for hidden squares, and with no other for zeros, a dot is a zero.
    dot_is_zero = bool(used & HIDDEN - {"."}) and not used & {"0", BLANK}
    zeros = BLANK + "." * dot_is_zero
    beside_hidden = count_around(marked(letters, HIDDEN - set(zeros) | set(_FLAGS))) > 0
    for x, y in squares_of(marked(letters, zeros) & beside_hidden):  # a zero would have opened it
        raise BadInputError(
            f"{rows[y].line.origin}: the {'dot' if letters[y, x] == '.' else 'blank'} at {x},{y} "
            "may be a zero or a hidden square; write 0 for a zero, and one mark for all hidden "
            "squares"
        )
    return _as_stated(letters, zeros, marked(letters, _FLAGS), rows, stated)


def _without_margins(letters: Letters, origin: str) -> Letters:
    """Drop a side's blanks if they touch a hidden square, since a zero would have opened it.

    They are indentation, or separators left at the end, and as zeros would prove false things.
    """
    spans = []
    for axis in (1, 0):
        first, last = np.flatnonzero((letters != BLANK).any(axis))[[0, -1]]
        hidden = np.flatnonzero(marked(letters, HIDDEN).any(axis))
        spans.append(slice(first if first in hidden else 0, last + 1 if last in hidden else None))
    inner: Letters = letters[tuple(spans)].copy()
    if inner.shape != letters.shape:
        _log.warning("Warning: %s: the blanks beside this position are taken as padding.", origin)
    return inner


def _as_stated(
    letters: Letters, zeros: str, flags: Layout, rows: list[Row], stated: list[Statement]
) -> ParsedPosition:
    height, width = letters.shape
    check_stated_size(stated, width, height)
    counts = {each.numbers[0]: each.line for each in stated if each.field == "mine_count"}
    if len(counts) > 1:
        raise BadInputError(f"{[*counts.values()][1].origin}: this is a second, other mine count")
    shown = numbers_in(letters, zeros)
    return ParsedPosition(shown, flags, next(iter(counts), None), rows[0].line.origin)

"""Grids for people: `*` is a mine, `.` is safe and `S` is the start."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from statistics import median_high

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import MAX_SIDE, Board, Layout, check_size, count_around, squares_of
from minebank.engine.errors import BadInputError
from minebank.formats.mbf import is_hex
from minebank.formats.parsed_board import Line, ParsedBoard, check_mine_count, located
from minebank.pipeline.number_text import counted

Letters = NDArray[np.uint8]  # a grid's characters in capitals, indexed [y, x]

HEADER = re.compile(r"(\d{1,9}) ?[x×] ?(\d{1,9})(?: ?[x×] ?(\d{1,9}))?[\s,;]*", re.IGNORECASE)

_MINES = b"*XM"
_MOSTLY = 0.7  # of a line's characters being squares makes it a row
_STRAY = re.compile(r"[^.*XMS0-8]")
_WORD = re.compile(r"[^\W\d_]{2}(?<![XMS]{2})")  # two letters, not both of them squares
_CELLS = re.compile(r"[^,;](?:[,;][^,;])+[,;]*")


def grid_text(board: Board) -> str:
    letters = np.where(board.layout, ord("*"), ord(".")).astype(np.uint8)
    if board.start is not None:
        letters[board.start[::-1]] = ord("S")
    return join_rows(letters)


def join_rows(letters: Letters) -> str:
    return "".join(row.tobytes().decode() + "\n" for row in letters)


def squeeze(line: Line) -> Line:
    """Return a row in capitals, without what stands between its squares."""
    text = "".join(line.text.upper().replace('"', "").split())
    if _CELLS.fullmatch(text):
        text = text.rstrip(",;")[::2]
    return line._replace(text=text)


def letters_of(rows: list[Line], width: int, known: str, stray: re.Pattern[str]) -> Letters:
    """Return rows as an array. `known` lists what a square may be, for the message."""
    for row in rows:
        if found := stray.search(row.text):
            raise BadInputError(f"{row.origin}: {found[0]!r} is not a square; use {known}")
        if len(row.text) != width:
            raise BadInputError(
                f"{row.origin}: this row has {counted(len(row.text), 'square')}, but the board "
                f"is {width:,} wide"
            )
    joined = "".join(row.text for row in rows).encode()
    return np.frombuffer(joined, np.uint8).reshape(len(rows), width)


def digits_in(letters: Letters) -> NDArray[np.bool_]:
    return (letters >= ord("0")) & (letters <= ord("8"))


def check_clues(letters: Letters, layout: Layout, rows: list[Line]) -> None:
    """Refuse a digit that is not the number of mines around it."""
    counts = count_around(layout)
    for x, y in squares_of(digits_in(letters) & (letters - ord("0") != counts)):
        raise BadInputError(
            f"{rows[y].origin}: the square {x},{y} shows {chr(letters[y, x])}, but touches "
            f"{counted(counts[y, x], 'mine')}"
        )


def has_grid(lines: list[Line]) -> bool:
    """Whether some line is a grid's row, and could not be hex or the size above hex."""
    return any(
        _fits(row, around) if HEADER.fullmatch(row.text) else _belongs(row, [])
        for line, (row, around) in zip(lines, _in_context(lines), strict=True)
        if re.search("[.*XMS]", row.text) and not is_hex(line.text)
    )


def read_grids(lines: Iterable[Line], head: list[Line]) -> Iterator[ParsedBoard]:
    """Read grids that blank lines or titles keep apart. `head` holds the first of the lines."""
    above: list[Line] = []
    step = _spacing([row for row, around in _in_context(head) if _belongs(row, around)])
    for rows, titled in _blocks(lines, step):
        if len(rows) == 1 and len(set(rows[0].text)) == 1 and rows[0].text != "S":
            above = []  # a rule of stars or dots
            continue
        if above and not titled:
            _check_apart(above, rows)
        above = rows
        yield _parse_grid(rows)


def _blocks(lines: Iterable[Line], step: int) -> Iterator[tuple[list[Line], bool]]:
    """Yield each grid's rows, and whether a title stands above it."""
    rows: list[Line] = []
    titled = True
    for line, around in _in_context(lines):
        is_row = _belongs(line, around)
        if rows and (not is_row or line.number - rows[-1].number > step):
            yield rows, titled
            rows, titled = [], False
        if not is_row:
            titled = True
        elif len(rows) > MAX_SIDE:
            raise BadInputError(f"{rows[0].origin}: this grid is past the limit of {MAX_SIDE} rows")
        else:
            rows.append(line)
    if rows:
        yield rows, titled


def _in_context(lines: Iterable[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Yield each line squeezed, with those above and below it."""
    above = here = None
    for below in chain(map(squeeze, lines), [None]):
        if here:
            yield here, [line for line in (above, below) if line]
        above, here = here, below


def _fits(line: Line, around: list[Line]) -> bool:
    return any(len(other.text) == len(line.text) for other in around)


def _belongs(line: Line, around: list[Line]) -> bool:
    """Tell a row from a title. A row with a slip in it must be refused, not passed over."""
    text, fits = line.text, _fits(line, around)
    if text.isdigit() and len(text) <= len("2000") and not fits:
        # On top of a grid, it is a level's number or a year.
        return any(other.number == line.number - 1 for other in around)
    share = len(_STRAY.sub("", text)) / len(text) if text else 0
    if _WORD.search(text):
        return fits and share > _MOSTLY
    return share > 0 if fits else share > _MOSTLY


def _spacing(rows: list[Line]) -> int:
    """Return the lines from one row to the next: 2 in a file with a blank line after each."""
    if all("S" in row.text for row in rows):
        return 1
    return min((below.number - row.number for row, below in pairwise(rows)), default=1)


def _check_apart(above: list[Line], below: list[Line]) -> None:
    """Refuse a blank line that may as well lie inside one board as between two."""
    width = len(below[0].text)
    starts = [any("S" in row.text for row in rows) for rows in (above, below)]
    alike = len(above) == len(below) and not any(starts)
    tall = 2 * min(len(above), len(below)) > width
    if len(above[-1].text) == width and not (all(starts) or alike or tall):
        raise BadInputError(
            f"{below[0].origin}: the blank line above may end a board or lie inside one; "
            "remove it, or put a title in its place"
        )


def _parse_grid(rows: list[Line]) -> ParsedBoard:
    origin = rows[0].origin
    header = HEADER.fullmatch(rows[0].text) if rows[1:] else None
    if header and (int(header[1]), int(header[2])) == (len(rows[1].text), len(rows) - 1):
        rows = rows[1:]
    elif header and len(rows[0].text) != len(rows[1].text):
        raise BadInputError(
            f"{origin}: the size is given as {header[1]}x{header[2]}, but the grid is "
            f"{len(rows[1].text)}x{len(rows) - 1}"
        )
    else:
        header = None
    width = median_high(len(row.text) for row in rows) if rows[2:] else len(rows[0].text)
    with located(origin):
        check_size(width, len(rows))
    letters = letters_of(rows, width, "* for a mine, . for a safe square, S for the start", _STRAY)
    layout = np.isin(letters, list(_MINES))
    if (letters[digits_in(letters)] != ord("0")).any():  # zeros alone only mean "safe"
        check_clues(letters, layout, rows)
    starts = squares_of(letters == ord("S"))
    if len(starts) > 1:
        raise BadInputError(
            f"{rows[starts[1][1]].origin}: this is a second start; a board has one S, and a "
            "blank line goes between boards"
        )
    board = Board(layout, starts[0] if starts else None)
    if header and header[3]:
        with located(origin):
            check_mine_count(int(header[3]), board)
    return ParsedBoard(board, origin)

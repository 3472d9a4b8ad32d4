"""Half-played positions and puzzles: `.mine` analysis files, a `.board` file's view, and grids."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout
from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.grid import Grid, plain_grid
from minebank.engine.grids.neighbours import count_around
from minebank.engine.grids.squares import BLANK as NOTHING
from minebank.engine.grids.squares import squares_of
from minebank.formats.advice import advised
from minebank.formats.choices import LONGEST_MARK, NO_CHOICES, Choices
from minebank.formats.parsed_board import ReadingError, TwoReadingsError, located, shorten
from minebank.formats.programs import jsminesweeper, metasweeper
from minebank.formats.reading import FILE_LIMIT, read_stdin
from minebank.formats.stated_grid import StatedGrid
from minebank.formats.text import blanks, boards
from minebank.formats.text.lines import CELL, Line, Lines
from minebank.formats.text.marks import (
    CLUES,
    HIDDEN,
    Letters,
    letters_of,
    marked,
    numbers_in,
    on_grid,
)
from minebank.formats.text.remarks import Statement, check_stated_grid
from minebank.formats.text.rows import BLANK, Row, marks_in, row_of
from minebank.pipeline.files import decode, read_bytes, user_path

_KNOWN = "".join(HIDDEN) + "F*M012345678S" + BLANK
_MEANINGS = ["hidden", "flag"]


@dataclass(frozen=True, eq=False)
class ParsedPosition:
    """What a player sees. Arrays are indexed [y, x]."""

    shown: NDArray[np.int8]  # a number, -1 for a hidden square, or NOTHING in a gap
    flags: Layout
    mine_count: int | None
    origin: str
    grid: Grid

    @property
    def could_be_played(self) -> bool:
        """Whether it has flags, or else an opening, with every zero's neighbours revealed."""
        zeros = self.shown == 0
        is_opened = (
            zeros.any() and not (zeros & (count_around(self.shown < 0, self.grid) > 0)).any()
        )
        return bool(is_opened or self.flags.any())


def read_position(
    source: str | os.PathLike[str] | Sequence[str], choices: Choices = NO_CHOICES
) -> ParsedPosition:
    """Return the one position in a file, pasted text, a list of rows, or `-`: standard input."""
    if not isinstance(source, str | os.PathLike):
        return _from_rows(source, choices)
    if source == "-":
        name, data = "standard input", read_stdin()
    elif isinstance(source, str) and "\n" in source:
        name, data = "the pasted text", source.encode(errors="replace")
    else:
        name, data = shorten(str(source), 200), read_bytes(user_path(source), FILE_LIMIT)
    text = decode(data) or ""

    def only_one(choices: Choices) -> list[ParsedPosition]:
        found = list(islice(_positions(text, name, choices), 2))
        if found[1:]:
            raise BadInputError(f"{found[1].origin}: this is a second position; give one at a time")
        return found

    return next(advised(only_one, choices, len(text), _MEANINGS))


def _from_rows(rows: Sequence[str], choices: Choices) -> ParsedPosition:
    """In a list each item is a row, so none is taken for a title or a remark."""
    if not (isinstance(rows, Sequence) and rows and all(isinstance(row, str) for row in rows)):
        raise BadInputError(
            f'a position is a file, its text, or rows such as ["01#", "01#"], not {shown(rows)}'
        )
    width = choices.grid.size[0] if choices.grid.gaps and choices.grid.size else 0
    lines = [Line(number, row.strip(), "", row) for number, row in enumerate(rows, 1)]
    found = _grid([Row(line, line.raw.upper().ljust(width)) for line in lines], [], choices)
    return replace(found, origin="the rows")


def read_positions(text: str, source: str, choices: Choices) -> Iterator[ParsedPosition]:
    return advised(partial(_positions, text, source), choices, len(text), _MEANINGS)


def _positions(text: str, source: str, choices: Choices) -> Iterator[ParsedPosition]:
    for found in _of_any_format(Lines(text, source, choices), choices):
        with located(found.origin):
            StatedGrid.of(found.grid).under(choices.grid)
        yield found


def _of_any_format(lines: Lines, choices: Choices) -> Iterator[ParsedPosition]:
    source = lines.source
    if metasweeper.is_board_file(lines.head):
        for stated, sections in metasweeper.board_files(lines):
            if "view" not in sections:
                raise BadInputError(f"{source} has no [view], so it holds no position")
            letters = letters_of(sections["view"], known=metasweeper.VIEW_MARKS)
            view = numbers_in(letters), marked(letters, "F#"), plain_grid(*letters.shape[::-1])
            yield _as_stated(*view, sections["view"], stated)
    elif jsminesweeper.is_mine_file(lines.head):  # its M and ? are mines that are not seen
        for header, count, _, letters in jsminesweeper.mine_files(lines):
            plain = plain_grid(*letters.shape[::-1])
            yield ParsedPosition(numbers_in(letters), letters == "F", count, header.origin, plain)
    else:
        grid = None
        for part, own in boards.parts_of(lines, choices):
            for grid in boards.grids_in(part, own, lambda _: True, hidden=True):
                yield _grid(boards.rows_of(grid, own), grid.stated, own)
        if not grid:
            raise ReadingError(
                f"{source} holds no position: minebank reads .mine and .board files, and grids "
                "of numbers whose hidden squares are ?, #, x, . or H",
                mark=_strange_mark(lines.head[-1]) if lines.head else "",
            )


def _strange_mark(line: Line) -> str:
    """Return what is no mark in a line: a cell such as -2, or else one character."""
    cells = CELL.findall(line.text)
    long = [cell for cell in cells if 1 < len(cell) <= LONGEST_MARK]
    return long[0] if long and cells[1:] else row_of(line).stray()[:1]


def _grid(rows: list[Row], stated: list[Statement], choices: Choices) -> ParsedPosition:
    used = set(marks_in(rows))
    if choices.grid.gaps:
        gaps = set(choices.grid.gaps)
        used = {
            m for y, row in enumerate(rows) for x, m in enumerate(row.marks) if (x, y) not in gaps
        }
    hidden, flags, zeros = (choices.marks_for(each) & used for each in ("hidden", "flag", "safe"))
    free = used - set(choices.marks)
    if any(free >= set(marks) for marks in ("#!*", "#!F", "#*X")):
        # A game that has ended, as `Game.rows` draws it. The player saw no mine, and X was a flag.
        hidden, flags = hidden | free & set("#!*"), flags | free & {"X"}
        free -= hidden | flags
    letters, grid = on_grid(rows, _KNOWN + "".join(hidden | flags | zeros), choices)
    covers = free & HIDDEN
    if "S" in used or (free & set("*M") and not hidden | covers - {"."}):
        raise rows[0].line.fault(
            "this is a board with its mines marked, not a position; minebank audit grades it, "
            "and minebank show solves it. A flag is F",
            min(free & set("*M"), default="") if used & CLUES else "",
        )
    # Beside another mark for hidden squares, and with no other for zeros, a dot is a zero.
    doubtful = free & {BLANK}
    if "." in covers and hidden | covers - {"."} and not (free & {"0", BLANK} or zeros):
        covers, doubtful = covers - {"."}, {"."}
    if len(covers) > 1:
        rarest = min(sorted(covers), key=marks_in(rows).count)
        may_be_zeros = [
            mark
            for mark in sorted(covers & set(".-_"))
            if mark == rarest == "." or not _touches(letters, mark, covers - {mark}, grid)
        ]
        raise TwoReadingsError(
            f"{next(row.line.origin for row in rows if rarest in row.marks)}: what is {rarest!r}, "
            f"if {min(covers - {rarest})!r} is hidden? It may also be a gap",
            *(f"safe={mark}" for mark in may_be_zeros),
            *(f"{each}={rarest}" for each in [*_MEANINGS, "gap"]),
        )
    hidden, flags = hidden | covers, flags | free & set("F*M")
    if BLANK not in hidden and grid.plain:
        letters = _without_margins(letters, hidden, rows[0].line.origin, choices)
        grid = plain_grid(*letters.shape[::-1])
    if BLANK in doubtful and (letters[:, 0] == BLANK).all() and grid.plain:
        blanks.check_row_starts([rows], grid.size, choices)
    beside_hidden = count_around(marked(letters, hidden | flags), grid) > 0
    for x, y in squares_of(marked(letters, doubtful) & beside_hidden):
        name, mark = ("dot", ".") if letters[y, x] == "." else ("blank", "blank")
        problem = f"{rows[y].line.origin}: the {name} at {x},{y} may be a zero or a hidden square"
        raise TwoReadingsError(problem, f"safe={mark}", f"hidden={mark}", f"gap={mark}")
    letters[marked(letters, hidden)] = "?"  # which the user may say of a digit
    flagged = marked(letters, flags)
    letters[flagged] = "?"
    numbers = numbers_in(letters, "".join(doubtful | zeros), choices.digits)
    found = _as_stated(numbers, flagged, grid, rows, stated)
    if choices.is_trial and (numbers > count_around(found.shown < 0, grid)).any():
        raise BadInputError("read in this way, a number could not be met")
    return found


def _touches(letters: Letters, mark: str, others: set[str], grid: Grid) -> bool:
    return bool(count_around(marked(letters, others), grid)[letters == mark].any())


def _without_margins(letters: Letters, hidden: set[str], origin: str, choices: Choices) -> Letters:
    """Drop a side's blanks if they touch a hidden square, since a zero would have opened it.

    They are indentation, or separators left at the end, and as zeros would prove false things.
    """
    spans = []
    for axis in (1, 0):
        first, last = np.flatnonzero((letters != BLANK).any(axis))[[0, -1]]
        covered = np.flatnonzero(marked(letters, hidden).any(axis))
        spans.append(slice(first if first in covered else 0, last + 1 if last in covered else None))
    inner: Letters = letters[tuple(spans)].copy()
    if inner.shape != letters.shape:
        choices.warn(f"{origin}: the blanks beside this position are taken as padding")
    return inner


def _as_stated(
    numbers: NDArray[np.int8], flags: Layout, grid: Grid, rows: list[Row], stated: list[Statement]
) -> ParsedPosition:
    check_stated_grid(stated, grid)
    counts = {each.numbers[0]: each.line for each in stated if each.field == "mine_count"}
    if len(counts) > 1:
        raise [*counts.values()][1].fault("this is a second, other mine count")
    shown = np.where(grid.cells, numbers, np.int8(NOTHING))
    return ParsedPosition(shown, flags, next(iter(counts), None), rows[0].line.origin, grid)

"""How marks get their meaning. A few always have one; the rest take the only one that fits."""

from collections.abc import Iterable
from itertools import combinations
from statistics import median_high

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Layout
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, plain_grid
from minebank.engine.grids.neighbours import count_around
from minebank.engine.grids.squares import DIGITS, MAX_SIDE, check_size, squares_of
from minebank.formats.choices import GAP, Choices
from minebank.formats.parsed_board import PositionError, TwoReadingsError, located
from minebank.formats.stated_grid import StatedGrid
from minebank.formats.text.rows import BLANK, MARKS, Row, marks_in
from minebank.pipeline.number_text import counted

Letters = NDArray[np.str_]  # a grid's marks, indexed [y, x]

CLUES = set("12345678")
HIDDEN = set("?#X.HU_-")  # in a position

_MINES, _SAFE = set("*M"), set(". 0")
_MAY_BE_MINES, _MAY_BE_SAFE = set("X#9@OB"), set("X#OBEHU-_?")
_COVERS = set("X#?HU")  # which may hide a mine, unless another mark shows the mines


def check_rows(rows: list[Row], spare: int = 0) -> None:
    """Refuse a grid as soon as the row that was added last makes it too large."""
    if len(rows) > MAX_SIDE + spare:
        raise BadInputError(
            f"{rows[0].line.origin}: this grid is past the limit of {MAX_SIDE} rows"
        )
    if rows and (width := len(rows[-1].marks.strip())) > MAX_SIDE:
        with located(rows[-1].line.origin):
            check_size(width, len(rows))


def letters_of(rows: list[Row], width: int | None = None, known: str = MARKS) -> Letters:
    """Return rows as an array, if they are all as wide and hold only the known marks."""
    if width is None:
        width = median_high(len(row.marks) for row in rows) if rows[2:] else len(rows[0].marks)
    with located(rows[0].line.origin):
        check_size(width, len(rows))
    for row in rows:
        if len(row.marks) != width or row.stray(known):
            raise row.fault(width, known)
    return np.array([row.marks for row in rows]).view("U1").reshape(len(rows), width)


def marked(letters: Letters, marks: Iterable[str]) -> Layout:
    found = np.zeros(letters.shape, np.bool_)
    for mark in marks:
        found |= letters == mark
    return found


def on_grid(rows: list[Row], known: str, choices: Choices) -> tuple[Letters, Grid]:
    """Return rows as an array that has GAP in each gap, and the grid that they lie on."""
    gap_marks = choices.marks_for("gap")
    if choices.grid.gaps:
        known += GAP
    if BLANK in gap_marks:  # editors drop spaces at the end
        width = max(len(row.marks) for row in rows)
        rows = [row._replace(marks=row.marks.ljust(width)) for row in rows]
    letters = letters_of(rows, known=known + choices.digits + "".join(gap_marks))
    with located(rows[0].line.origin):
        if gap_marks:
            gaps = tuple(squares_of(marked(letters, {*gap_marks, GAP})))
            choices = choices.stating(StatedGrid(gaps=gaps))
        grid = choices.grid.on(*letters.shape[::-1])
    for x, y in grid.gaps:
        if letters[y, x] not in {*gap_marks, GAP, *_SAFE}:
            raise rows[y].line.fault(f"{str(letters[y, x])!r} at {x},{y} is in a gap of the grid")
        letters[y, x] = GAP
    return letters, grid


def numbers_in(letters: Letters, zeros: str = "", digits: str = DIGITS[:9]) -> NDArray[np.int8]:
    """Return the number that each square shows, or -1. `zeros` are other marks for 0."""
    codes = letters.view(np.int32) - ord("0")
    shown = np.where((codes >= 0) & (codes <= 8), codes, -1)
    for number, digit in enumerate(digits[9:], 9):
        shown[letters == digit] = number
    return np.where(marked(letters, zeros), 0, shown).astype(np.int8)


def check_clues(letters: Letters, layout: Layout, rows: list[Row]) -> None:
    """Refuse a digit that is not the number of mines around it on a plain grid."""
    counts = count_around(layout, plain_grid(*layout.shape[::-1]))
    _check_counts(numbers_in(letters, BLANK), counts, rows)


def _check_counts(shown: NDArray[np.int8], counts: NDArray[np.int8], rows: list[Row]) -> None:
    for x, y in squares_of((shown >= 0) & (shown != counts)):
        raise rows[y].line.fault(
            f"the square {x},{y} shows {shown[y, x]}, but touches {counted(counts[y, x], 'mine')}"
        )


def board_of(rows: list[Row], choices: Choices) -> tuple[Board, set[str]]:
    """Return a grid's board, and the marks that were taken for mines."""
    letters, grid = on_grid(rows, MARKS + choices.marks, choices)
    used = set(letters[grid.cells].tolist() if grid.gaps else marks_in(rows)) - {"S"}
    safe = choices.marks_for("safe")
    mines = (choices.marks_for("mine") | _MINES - safe) & used
    if used <= {"0", "1", BLANK}:
        mines = mines or _ones_or_zeros(letters, used, safe, rows[0].line.origin, choices)
    else:
        safe = (safe | _SAFE) & used - mines
        mines |= _other_mines(letters, grid, used, mines, safe, rows, choices.digits)
    starts = squares_of(letters == "S")
    if len(starts) > 1:
        raise rows[starts[1][1]].line.fault(
            "this is a second start; a board has one S, and a blank line goes between boards"
        )
    return Board(marked(letters, mines), starts[0] if starts else None, grid=grid), mines


def _ones_or_zeros(
    letters: Letters, used: set[str], safe: set[str], origin: str, choices: Choices
) -> set[str]:
    if "1" in safe:
        return {"0"}
    if "1" not in used and "S" not in letters:
        raise BadInputError(f"{origin}: this grid marks no mine; write * or 1 for each")
    if 2 * (letters == "1").sum() > (letters != GAP).sum() and "0" not in safe:
        problem = f"{origin}: most squares are 1, which may be a mine or a safe square"
        raise TwoReadingsError(problem, "mine=1", "mine=0")
    return {"1"}


def _other_mines(
    letters: Letters,
    grid: Grid,
    used: set[str],
    mines: set[str],
    safe: set[str],
    rows: list[Row],
    digits: str,
) -> set[str]:
    """Return those of the marks with no meaning yet that are mines, if just one reading fits."""
    clues = set() if mines & set(digits) else used & set(digits[1:])
    doubtful = used - mines - safe - clues
    if not doubtful and not clues:
        return set()
    is_won = bool(clues) and doubtful == {"F"} and not mines and "." not in used
    may_be_mines = doubtful if is_won else doubtful & _MAY_BE_MINES
    may_be_safe = _MAY_BE_SAFE - (
        _COVERS if clues and not (mines or used & set("9@") - clues) else set()
    )
    shown = numbers_in(letters, BLANK, digits)

    def fits(more: set[str]) -> bool:
        layout, rest = marked(letters, mines | more), doubtful - more
        if clues:
            return bool(((shown < 0) | (shown == count_around(layout, grid))).all())
        if more and mines:
            return doubtful == {"X"} and bool(safe) and "M" not in mines
        # With no numbers to go by, each kind of square has one mark, and mines are the fewer.
        are_few = 2 * layout.sum() < grid.cell_count or (bool(safe) and more <= set("X9"))
        return len(more) + bool(mines) == len(rest) + bool(safe) == 1 and (are_few or not more)

    fitting = [
        more
        for count in range(len(may_be_mines) + 1)
        for more in map(set, combinations(sorted(may_be_mines), count))
        if doubtful - more <= may_be_safe and fits(more)
    ]
    if len(fitting) == 1:
        return fitting[0]
    could_be_played = not mines and "S" not in letters and used <= {*HIDDEN, *digits, *_SAFE, "F"}
    if not fitting and could_be_played and used & HIDDEN and (clues or used & set("?HUF")):
        raise PositionError.at(rows[0].line.origin)
    if clues and not fitting and doubtful <= may_be_mines | _MAY_BE_SAFE:
        likely = may_be_mines - _MAY_BE_SAFE if mines else may_be_mines
        _check_counts(shown, count_around(marked(letters, mines | likely), grid), rows)
    unknown = doubtful - may_be_mines - _MAY_BE_SAFE
    mark = min(unknown or doubtful, key=lambda mark: ((letters == mark).sum(), mark))
    line = next(row.line for row in rows if mark in row.marks)
    raise TwoReadingsError(
        f"{line.origin}: {mark!r} is not a square that the rest of this grid explains: it may be "
        "a slip, a mine or safe",
        f"mine={mark}",
        f"safe={mark}",
    )

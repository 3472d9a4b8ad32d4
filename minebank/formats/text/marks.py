"""What a grid's marks mean. `*` and `M` are always mines; others depend on their company."""

from collections.abc import Iterable
from itertools import combinations
from statistics import median_high

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Layout, check_size, count_around, squares_of
from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import PositionError, located
from minebank.formats.text.grid_finding import row_fault
from minebank.formats.text.rows import BLANK, MARKS, Row
from minebank.pipeline.number_text import counted

Letters = NDArray[np.str_]  # a grid's marks, indexed [y, x]

CLUES = set("12345678")
HIDDEN = set("?#X.HU_-")  # in a position

_MINES, _SAFE = set("*M"), set(". 0")
_MAY_BE_MINES, _MAY_BE_SAFE = set("X#9@OB"), set("X#OBEHU-_?")
_MOST_DOUBTFUL = 4


def letters_of(rows: list[Row], width: int | None = None, known: str = MARKS) -> Letters:
    """Return rows as an array, if they are all as wide and hold only the known marks."""
    if width is None:
        width = median_high(len(row.marks) for row in rows) if rows[2:] else len(rows[0].marks)
    with located(rows[0].line.origin):
        check_size(width, len(rows))
    for row in rows:
        if row.bad_cell or len(row.marks) != width or row.marks.strip(known):
            raise BadInputError(f"{row.line.origin}: {row_fault(row, width, known)}")
    return np.array([row.marks for row in rows]).view("U1").reshape(len(rows), width)


def marked(letters: Letters, marks: Iterable[str]) -> Layout:
    found = np.zeros(letters.shape, np.bool_)
    for mark in marks:
        found |= letters == mark
    return found


def numbers_in(letters: Letters, zeros: str = "") -> NDArray[np.int8]:
    """Return the number that each square shows, or -1. `zeros` are other marks for 0."""
    digits = letters.view(np.int32) - ord("0")
    shown = np.where((digits >= 0) & (digits <= 8), digits, -1)
    return np.where(marked(letters, zeros), 0, shown).astype(np.int8)


def check_clues(letters: Letters, layout: Layout, rows: list[Row]) -> None:
    """Refuse a digit that is not the number of mines around it. A blank is a zero."""
    counts, shown = count_around(layout), numbers_in(letters, BLANK)
    for x, y in squares_of((shown >= 0) & (shown != counts)):
        raise BadInputError(
            f"{rows[y].line.origin}: the square {x},{y} shows {shown[y, x]}, but touches "
            f"{counted(counts[y, x], 'mine')}"
        )


def board_of(rows: list[Row], choices: Choices) -> tuple[Board, set[str]]:
    """Return a grid's board, and the marks that were taken for mines."""
    mines, safe = ({mark.upper() for mark in choices.values(kind)} for kind in ("mine", "safe"))
    letters = letters_of(rows, known=MARKS + "".join(mines | safe - {"BLANK"}))
    used = set("".join(row.marks for row in rows))
    mines = (mines | _MINES - safe) & used
    if used - {"S"} <= {"0", "1", BLANK}:
        mines = mines or _ones_or_zeros(letters, used, safe, rows, choices)
    elif mines & set("012345678") or not used & CLUES:
        mines |= _by_company(letters, used, mines, safe, rows, choices)
    else:
        mines |= _by_clues(letters, used, mines, safe, rows, choices)
    starts = squares_of(letters == "S")
    if len(starts) > 1:
        raise BadInputError(
            f"{rows[starts[1][1]].line.origin}: this is a second start; a board has one S, and a "
            "blank line goes between boards"
        )
    return Board(marked(letters, mines), starts[0] if starts else None), mines


def _ones_or_zeros(
    letters: Letters, used: set[str], safe: set[str], rows: list[Row], choices: Choices
) -> set[str]:
    origin = rows[0].line.origin
    if "1" in safe or ("1" not in used and "S" in used):
        return {"0"} if "1" in safe else set()
    if "1" not in used:
        raise BadInputError(f"{origin}: this grid marks no mine; write * or 1 for each")
    if 2 * (letters == "1").sum() > letters.size and "0" not in safe:
        problem = f"{origin}: most squares are 1, which may be a mine or a safe square"
        raise choices.refusal(problem, "mine=1", "mine=0")
    return {"1"}


def _by_company(
    letters: Letters,
    used: set[str],
    mines: set[str],
    safe: set[str],
    rows: list[Row],
    choices: Choices,
) -> set[str]:
    """With no clues to go by, a grid may use one mark for mines and one for safe squares."""
    safe = (safe | _SAFE) & used
    doubtful = used - mines - safe - {"S"}
    if not doubtful:
        return set()
    by_count = sorted(doubtful, key=lambda mark: ((letters == mark).sum(), mark))
    rarest, commonest = by_count[0], by_count[-1]
    few = 2 * (letters == rarest).sum() < letters.size
    if mines:
        if safe and doubtful == {"X"} and "M" not in mines:
            return doubtful
        if not safe and len(doubtful) == 1 and rarest in _MAY_BE_SAFE:
            return set()
    elif safe:
        if len(doubtful) == 1 and rarest in _MAY_BE_MINES and (few or rarest in "X9"):
            return doubtful
    elif len(doubtful) == 2 and few and rarest in _MAY_BE_MINES and commonest in _MAY_BE_SAFE:
        return {rarest}
    if not mines and used <= HIDDEN | {"F", "0"} and (len(used) == 1 or used & set("?HUF")):
        raise PositionError.at(rows[0].line.origin)
    raise _unexplained(rarest, rows, choices)


def _by_clues(
    letters: Letters,
    used: set[str],
    mines: set[str],
    safe: set[str],
    rows: list[Row],
    choices: Choices,
) -> set[str]:
    """Return the doubtful marks that must be mines for the numbers to be right."""
    doubtful = used - mines - safe - _SAFE - CLUES - {"S"}
    if doubtful == {"F"} and not mines and "." not in used:  # a game that was won
        may_be_mines, may_be_safe = doubtful, set()
    else:
        # Unless some mark is surely a mine, a covered square may hide one.
        covered = set() if mines or used & set("9@") else set("X#?HU")
        may_be_mines, may_be_safe = doubtful & _MAY_BE_MINES, _MAY_BE_SAFE - covered
    shown = numbers_in(letters, BLANK)
    fitting = [
        set(some)
        for count in range(min(len(may_be_mines), _MOST_DOUBTFUL) + 1)
        for some in combinations(sorted(may_be_mines), count)
        if doubtful - set(some) <= may_be_safe
        and ((shown < 0) | (shown == count_around(marked(letters, mines | set(some))))).all()
    ]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise _unexplained(min(fitting[0] ^ fitting[1]), rows, choices)
    covers = marked(letters, HIDDEN | {"F"})
    if not mines and "S" not in used and used <= HIDDEN | CLUES | _SAFE | {"F"}:
        # Whole boards with a slip in one number are told apart by their few marks.
        off = (shown >= 0) & (shown != count_around(marked(letters, may_be_mines)))
        if covers.any() and (
            off.sum() != 1 or (covers & (count_around(shown >= 0) == 0)).any() or used & set("?HUF")
        ):
            raise PositionError.at(rows[0].line.origin)
    if unknown := doubtful - may_be_mines - _MAY_BE_SAFE:
        raise _unexplained(min(unknown), rows, choices)
    likely = may_be_mines - _MAY_BE_SAFE if mines else may_be_mines
    check_clues(letters, marked(letters, mines | likely), rows)
    raise _unexplained(min(doubtful), rows, choices)


def _unexplained(mark: str, rows: list[Row], choices: Choices) -> BadInputError:
    line = next(row.line for row in rows if mark in row.marks)
    return choices.refusal(
        f"{line.origin}: {mark!r} is not a square that the rest of this grid explains: it may be "
        "a slip, a mine or safe",
        f"mine={mark}",
        f"safe={mark}",
    )

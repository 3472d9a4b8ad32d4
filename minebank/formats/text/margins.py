"""A blank column at a grid's edge, which may be squares, or only the way that the rows were typed.

Indenting, or ending each row with a comma, is a habit of a whole file. So all its grids decide.
"""

import logging
import re

from minebank.engine.board import Board
from minebank.formats.choices import Choices
from minebank.formats.text.grid_finding import Grid

_SEPARATORS = " ,;\t"
_EXPERT = (30, 16)

_log = logging.getLogger(__name__)


def check_margins(grids: list[Grid], boards: list[Board], choices: Choices) -> None:
    """Refuse, or warn, where the boards may be a column wider or narrower than they were read."""
    chosen = any(word in choices for word in ("safe=blank", "padding", "row-ends"))
    sized = any(each.field in ("size", "width") for grid in grids for each in grid.stated)
    if grids and not chosen and not sized:
        check = _check_row_ends if grids[0].blanks_are_squares else _check_spaces_beside
        check(grids, boards, choices)


def _check_row_ends(grids: list[Grid], boards: list[Board], choices: Choices) -> None:
    """Many boards do end in a blank column. So refuse only if one less gives a usual size."""
    for grid, board in zip(grids, boards, strict=True):
        for row in grid.rows:
            if row.line.raw[-1] not in _SEPARATORS or len(row.marks) != board.width:
                return
    width, height = boards[0].width, boards[0].height
    doubt = choices.refusal(
        f"{grids[0].origin}: every row ends in a blank, so this board may be {width}x{height} or "
        f"{width - 1}x{height}",
        "safe=blank",
        "row-ends",
    )
    has_border = not any(row.marks[0].strip() for row in grids[0].rows)
    if (width - 1, height) in ((height, height), _EXPERT) and not has_border:
        raise doubt
    _log.warning("Warning: %s. It is read as %dx%d.", doubt, width, height)


def _check_spaces_beside(grids: list[Grid], boards: list[Board], choices: Choices) -> None:
    """Where no zero is written, a space beside every row may be one, unless it touches a mine."""
    rows = [row for grid in grids for row in grid.rows]
    marks = "".join(row.marks for row in rows)
    has_numbers = re.search("[2-8]", marks) or ("1" in marks and re.search("[*M]", marks))
    if not has_numbers or any(row.delimiter for row in rows):
        return
    if sum((board.numbers == 0).sum() for board in boards) > 1:  # one alone may be a slip
        return
    for edge in (0, -1):
        if all(row.line.raw[edge] == " " for row in rows) and not any(
            board.layout[:, edge].any() for board in boards
        ):
            problem = f"{grids[0].origin}: the spaces beside this grid may be zeros, or padding"
            raise choices.refusal(problem, "safe=blank", "padding")

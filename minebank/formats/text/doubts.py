"""Lines that make sense both as a row and as a remark. Each is read one way, with a warning."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from minebank.engine.options import option
from minebank.formats.parsed_board import shorten
from minebank.formats.text.remarks import DATE, NUMBERING, SIZES
from minebank.formats.text.rows import Row, marks_in

_RING = re.compile(r"#+\n(?:#[^#\n]+#\n)+#+")


def read_as_a_remark(row: Row) -> str:
    return (
        f"{row.line.origin}: {shorten(row.line.text)!r} may be a damaged row, but is read as a "
        f"remark; correct it, or leave it out with {option('read_as', f'skip={row.line.number}')}"
    )


def rows_read_as_rules(
    remark: Row, rows: list[Row], fits: Callable[[list[Row]], bool], hidden: bool
) -> Iterator[str]:
    """Look at a remark that touches a grid. It may be a row of a mark that no other has."""
    is_alike = len(remark.marks) == len(rows[0].marks) and remark.typing == rows[0].typing
    if is_alike and re.fullmatch(r"([#_-])\1+", remark.marks) and fits(sorted([remark, *rows])):
        mark = remark.marks[0]
        meaning = "hidden" if hidden else "mine" if mark == "#" else "safe"
        yield (
            f"{remark.line.origin}: {shorten(remark.line.text)!r} may be a row, but is read as a "
            f"rule; choose with {option('read_as', f'{meaning}={mark}')} or "
            f"{option('read_as', f'skip={remark.line.number}')}"
        )


def remarks_read_as_rows(rows: list[Row]) -> Iterator[str]:
    if len(rows) > 1 and (_may_be_a_title(rows) or _may_be_an_empty_header(rows)):
        line = rows[0].line
        yield (
            f"{line.origin}: {shorten(line.text)!r} may be a title, but is read as a row; leave it "
            f"out with {option('read_as', f'skip={line.number}')}"
        )


def frames_read_as_mines(rows: list[Row]) -> Iterator[str]:
    if rows and rows[0].marks[:1] == "#" and _RING.fullmatch("\n".join(row.marks for row in rows)):
        yield (
            f"{rows[0].line.origin}: the # around this grid may be a frame, but each is read as a "
            "square; remove a frame of this kind"
        )


def _may_be_a_title(rows: list[Row]) -> bool:
    first, second = rows[:2]
    # A longer number would seldom fit the mines below it by chance.
    if len(first.marks) > 2 or not NUMBERING.fullmatch(first.line.raw) or first.line.raw.isdigit():
        return first.line.raw == "* * *"
    is_like_the_rest = second.line.text.endswith("]") and re.search(r"\d", marks_in(rows[1:]))
    return not (first.marks.isdigit() and is_like_the_rest)  # as [1] is, in a column of such


def _may_be_an_empty_header(rows: list[Row]) -> bool:
    """Markdown has a rule under a table's first line, and under no other."""
    steps = [below.line.number - above.line.number for above, below in pairwise(rows[:3])]
    return rows[0].frame == "|" and rows[0].marks.isspace() and steps in ([2], [2, 1])


def boards_read_as_remarks(
    remarks: list[Row], earlier: list[Row], beside: list[Row], is_board: Callable[[Row], bool]
) -> Iterator[str]:
    """Find digits that stand alone among grids of digits, and do not count on from a title."""
    if not remarks or not marks_in(beside).replace("S", "").isdigit():
        return
    titles = {row.line.text.lstrip("0") for row in earlier}
    for row in remarks:
        text = row.line.text
        if len(row.marks) < 3 or not row.marks.isdigit() or DATE.fullmatch(text):
            continue
        counts_on = text.isdecimal() and str(int(text[:9]) - 1) in titles
        if not (counts_on or SIZES.fullmatch(text)) and is_board(row):
            yield (
                f"{row.line.origin}: these digits may be a board of one row, but are read as a "
                "remark; for a board, write * for each mine and a dot for the rest"
            )

"""Lines that make sense both as a row and as a remark. Each is read one way, with a warning."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from minebank.engine.options import option
from minebank.formats.text.remarks import DATE, NUMBERING, SIZES
from minebank.formats.text.rows import Row, marks_in


def titles_read_as_rows(rows: list[Row]) -> Iterator[str]:
    for first, second in pairwise(rows[:2]):
        line, rest = first.line, marks_in(rows[1:])
        is_like_the_rest = line.raw.isdigit() or (
            first.marks.isdigit() and second.line.text[-1:] == "]" and re.search(r"\d", rest)
        )
        if (NUMBERING.fullmatch(line.raw) and not is_like_the_rest) or line.raw == "* * *":
            yield (
                f"{line.origin}: {line.text!r} may be a title, but is read as a row; leave it out "
                f"with {option('read_as', f'skip={line.number}')}"
            )


def boards_read_as_remarks(
    remarks: list[Row], earlier: list[Row], beside: list[Row], is_board: Callable[[Row], bool]
) -> Iterator[str]:
    """Find digits that stand alone among grids of digits, and do not count on from a title."""
    if not marks_in(beside).replace("S", "").isdigit():
        return
    titles = {row.line.text for row in earlier}
    for row in remarks:
        text = row.line.text
        if len(row.marks) < 3 or not row.marks.isdigit() or DATE.fullmatch(text):
            continue
        counts_on = text.isdecimal() and str(int(text[:9]) - 1).zfill(len(text)) in titles
        if not (counts_on or SIZES.fullmatch(text)) and is_board(row):
            yield (
                f"{row.line.origin}: these digits may be a board of one row, but are read as a "
                "remark; for a board, write * for each mine and a dot for the rest"
            )

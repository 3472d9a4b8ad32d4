"""Finding the grids among a file's lines. Every line ends as a row, a remark, or an error."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from minebank.engine.board import MAX_SIDE
from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import Line, shorten
from minebank.formats.text.remarks import DATE, SIZES, Statement, statements_in
from minebank.formats.text.rows import BLANK, MARKS, Row, row_of, without_rulers
from minebank.pipeline.number_text import counted

_COMMON = ".*XMS"  # marks that make a line a row by themselves
_HAS_COMMON = re.compile(f"[{_COMMON}]")
_WORD = re.compile(r"[^\W\d_]{2}(?<![XMS]{2})")  # two letters, not both of them common marks
_NUMBERING = re.compile(r"[#(\[]?[1-9]\d{0,3}[.):\]]?")
_DECORATED = re.compile(r"([*#=_-])\1*+[^*]*[^\W\d_]{2}[^*]*?\1+")
_TABLE_RULE = re.compile(r"(?=.*[|+])[|+:\s]*(?:[-=]{2,}[|+:\s]+)+[-=]*|\+[-+]+\+")
_MOSTLY = 0.7  # of a line's characters being squares makes it a row with a slip


@dataclass
class Grid:
    """Rows that follow each other, and the remarks that belong to them."""

    rows: list[Row]
    above: list[Row] = field(default_factory=list)  # the lines since the grid before
    stated: list[Statement] = field(default_factory=list)
    blanks_are_squares: bool = False
    captioned: bool = False  # a remark stands right under it

    @property
    def origin(self) -> str:
        return self.rows[0].line.origin


def has_common_row(lines: list[Line]) -> bool:
    """Whether some line is a row by its marks alone, as no title, number or hex is."""
    return any(_is_sure(row_of(line)) for line in lines)


def find_grids(lines: list[Line], choices: Choices) -> list[Grid]:
    borders = {line.number for line in lines if _TABLE_RULE.fullmatch(line.text)}
    lines = without_rulers([line for line in lines if line.number not in borders])
    everything = [row_of(line) for line in lines]
    rows = [row for row in everything if row.marks.strip()]
    chosen = _choose_rows(rows, choices)
    found = [row for row, is_row in zip(rows, chosen, strict=True) if is_row]
    if blanks := _blanks_are_squares(found, everything, choices):
        if _mostly_cells(found):
            rows = [row for row in everything if row.marks.strip() or row.has_cells]
        else:
            rows = [row_of(line, keep_spaces=True) for line in lines]
        chosen = _choose_rows(rows, choices)
    grids, last = _group(rows, chosen, blanks, borders)
    _check_neighbours(grids, last)
    grids, last = _without_rules(grids, last)
    _check_neighbours(grids, last)
    _attach_remarks(grids, last)
    return grids


def _is_sure(row: Row) -> bool:
    marks = row.marks
    return bool(
        row.is_whole
        and _HAS_COMMON.search(marks)
        and not _WORD.search(marks)
        and (marks[0] in ".*" or not _is_numeric(row))
    )


def _is_numeric(row: Row) -> bool:
    text = row.line.text
    return any(form.fullmatch(text) for form in (SIZES, _NUMBERING, DATE)) or (
        text[:2] in ("0x", "0X") and bool(re.fullmatch(r"(?:0x\w\w[\s,]*)+", text, re.I))
    )


def _choose_rows(rows: list[Row], choices: Choices) -> list[bool]:
    """Tell which lines are rows. A word, a number or a rule is one only beside a row like it."""
    named = "".join(choices.values("mine") | choices.values("safe") - {"blank"}).upper()
    whole = [not row.bad_cell and not row.marks.strip(MARKS + named) for row in rows]
    sure = [_is_sure(row) for row in rows]
    mixed = {
        mark
        for row, is_whole in zip(rows, whole, strict=True)
        if is_whole and len(marks := set(row.marks)) > 1 and not _is_numeric(row)
        for mark in marks
    }

    def fits(at: int) -> bool:
        row, text = rows[at], rows[at].line.text
        if not row.marks.strip() or (row.has_cells and not SIZES.fullmatch(text)):
            return True
        if len(set(row.marks)) == 1 and row.marks[0] in "-_#" and row.marks[0] not in mixed:
            return False
        if text.istitle() and text.isalpha() and len(text) > 1:
            return False
        return any(
            whole[other]
            and len(rows[other].marks) == len(row.marks)
            and (rows[other].delimiter == row.delimiter or not SIZES.fullmatch(text))
            for other in (at - 1, at + 1)
            if 0 <= other < len(rows)
        )

    return [sure[at] or (whole[at] and fits(at)) for at in range(len(rows))]


def _mostly_cells(rows: list[Row]) -> bool:
    return 2 * sum(row.has_cells for row in rows) > len(rows)


def _blanks_are_squares(rows: list[Row], everything: list[Row], choices: Choices) -> bool:
    """Decide for the whole file. Beside a mark for safe squares, blanks only lay the rows out."""
    if "padding" in choices or "safe=blank" in choices:
        return "safe=blank" in choices
    rows = rows + [row for row in everything if row.is_whole and "?" in row.marks]
    marks = "".join(row.marks for row in rows)
    has_clues = bool(re.search("[1-8]", marks))
    safe = ".0-_OE"
    if not has_clues and len(set(marks) & set("*MX#HU")) > 1:
        safe += "X#HU"
    if sum(map(marks.count, safe)) > 1:  # one alone may be a slip
        return False
    lengths = {len(row.line.raw) for row in rows} - {1}
    if _mostly_cells(rows) or any(
        len(row.line.raw) in lengths for row in everything if not row.marks.strip()
    ):
        return True
    if not any(BLANK in row.line.raw for row in rows):
        return False
    numbers = {row.line.number for row in rows}
    spaces = [row.line.number for row in everything if row.line.raw.isspace()]
    if any({number - 1, number + 1} & numbers for number in spaces):
        return True
    # Numbers and mines with no zero among them may be indented, or spaced out.
    alike = [row for row in everything if row.is_whole and len(row.line.raw) in lengths]
    return (
        not has_clues
        or (len(lengths) == 1 and len({len(row.marks) for row in alike}) > 1)
        or any(BLANK in row.line.text and not row.delimiter for row in rows)
        or any(
            (len(one.marks), len(one.line.text)) != (len(other.marks), len(other.line.text))
            or one.line.raw.index(one.line.text) != other.line.raw.index(other.line.text)
            for one, other in pairwise(rows)
            if other.line.number == one.line.number + 1
            and "-1" not in one.line.text + other.line.text
        )
    )


def _group(
    rows: list[Row], chosen: list[bool], blanks: bool, borders: set[int]
) -> tuple[list[Grid], list[Row]]:
    """Return the grids, and the lines after the last."""
    step = _spacing([row for row, is_row in zip(rows, chosen, strict=True) if is_row])
    grids: list[Grid] = []
    others: list[Row] = []
    for row, is_row in zip(rows, chosen, strict=True):
        if not is_row:
            others.append(row)
        elif (
            others
            or not grids
            or row.line.number - grids[-1].rows[-1].line.number
            > step + (row.line.number - 1 in borders)
        ):
            grids.append(Grid([row], others, blanks_are_squares=blanks))
            others = []
        elif len(grids[-1].rows) > MAX_SIDE:
            raise BadInputError(
                f"{grids[-1].origin}: this grid is past the limit of {MAX_SIDE} rows"
            )
        else:
            grids[-1].rows.append(row)
    for grid in grids:  # a size as wide as the grid below it passed for a row
        first, *rest = grid.rows
        size = SIZES.fullmatch(first.line.text) if rest and "X" in first.marks else None
        if size and (int(size[1]), int(size[2])) == (len(rest[0].marks), len(rest)):
            grid.above.append(grid.rows.pop(0))
    return grids, others


def _spacing(rows: list[Row]) -> int:
    """Return the lines from one row to the next: 2 in a file with a blank line after each."""
    if all("S" in row.marks for row in rows):
        return 1
    return min((below.line.number - row.line.number for row, below in pairwise(rows)), default=1)


def _without_rules(grids: list[Grid], last: list[Row]) -> tuple[list[Grid], list[Row]]:
    """Make a remark of a lone line of stars or dots, and of lines that hold only blanks."""
    kept: list[Grid] = []
    carried: list[Row] = []
    for grid in grids:
        marks = set("".join(row.marks for row in grid.rows)) - {BLANK}
        if not marks or (len(grid.rows) == len(marks) == 1 and not marks & set("S01")):
            carried += grid.above + grid.rows
        else:
            grid.above, carried = carried + grid.above, []
            kept.append(grid)
    return kept, carried + last


def _gaps(
    grids: list[Grid], last: list[Row]
) -> Iterator[tuple[Grid | None, list[Row], Grid | None]]:
    """Yield the lines between each two grids, and those before the first and after the last."""
    return zip([None, *grids], [*(grid.above for grid in grids), last], [*grids, None], strict=True)


def _check_neighbours(grids: list[Grid], last: list[Row]) -> None:
    for before, lines, after in _gaps(grids, last):
        for grid in filter(None, (before, after)):
            for row in lines:
                _check_not_cut_off(row, grid)
        if before and lines:
            _check_not_a_row(lines[0], before, before.rows[-1])
            _check_not_split(lines + (after.rows[:1] if after else []), before)
        if after and lines:
            _check_not_a_row(lines[-1], after, after.rows[0])
            _check_not_split(lines[-2:], after)
        if before and after and not lines and min(len(before.rows), len(after.rows)) == 1:
            lone, other = sorted((before, after), key=lambda grid: len(grid.rows))
            row, width = lone.rows[0], len(other.rows[0].marks)
            near = len(row.marks) == width and lone.blanks_are_squares
            started = all(any("S" in row.marks for row in grid.rows) for grid in (lone, other))
            near |= 1 in (abs(len(row.marks) - width), width - len(row.marks.strip()))
            if near and not started and set(row.marks) != {"*"}:
                raise BadInputError(f"{row.line.origin}: {row_fault(row, width)}")


def _check_not_split(lines: list[Row], grid: Grid) -> None:
    """Refuse a first or last row that a remark and a new line have cut in two."""
    used = "".join(row.marks for row in grid.rows) + ".*-"
    first, *others = (row.marks for row in lines[:2])
    begun = len(first) - len(first.lstrip(used))
    rest = others[0] if others and not others[0].strip(used + BLANK) else ""
    if (
        begun
        and 0 < len(rest) < len(grid.rows[0].marks) + rest.startswith(BLANK)
        and first.strip("*-")
    ):
        raise BadInputError(f"{lines[0].line.origin}: this line and the next look like one row")


def _check_not_cut_off(row: Row, grid: Grid) -> None:
    """Refuse a line that would be a row of this grid, but for a remark between them."""
    width, used = len(grid.rows[0].marks), "".join(each.marks for each in grid.rows)
    is_size = SIZES.fullmatch(row.line.text) and not grid.blanks_are_squares
    if len(row.marks) == width and not (row.marks.strip(used) or is_size) and row.marks.strip("*"):
        raise BadInputError(f"{row.line.origin}: {row_fault(row, width)}")


def _check_not_a_row(row: Row, grid: Grid, nearest: Row) -> None:
    if not _is_nearly_a_row(row, grid, nearest):
        return
    width = len(nearest.marks)
    if _WORD.search(row.marks) and len(row.marks) > width + 1:
        fault = (
            f"{shorten(row.line.text)!r} is nearly a row of the grid beside it; correct it, or "
            "give the remark a line of its own"
        )
    else:
        fault = row_fault(row, width)
    raise BadInputError(f"{row.line.origin}: {fault}")


def _is_nearly_a_row(row: Row, grid: Grid, nearest: Row) -> bool:
    text, marks, width = row.line.text, row.marks, len(nearest.marks)
    touches = abs(row.line.number - nearest.line.number) == 1
    used = set("".join(each.marks for each in grid.rows))
    has_digits = any(mark.isdigit() for mark in used)
    if touches and has_digits and _is_a_slip_away(row, nearest, used):
        return True
    if SIZES.fullmatch(text) or DATE.fullmatch(text):
        return False  # a size is held against the grid later
    longer = len(row.line.raw) - len(nearest.line.raw)
    if len(text) == 1 and touches and longer >= 0 and (longer <= 1 or grid.blanks_are_squares):
        return True
    indent = len(row.line.raw) - len(row.line.raw.lstrip())
    if touches and indent and not used & set(".0X#-_OE") and not nearest.line.raw[0].isspace():
        return True  # perhaps a row of blanks, and a remark
    if not grid.blanks_are_squares:
        marks = marks.replace(BLANK, "")
    if nearest.has_cells:
        cells = row.line.raw.split(nearest.delimiter)
        if grid.blanks_are_squares and (len(cells) >= max(width - 1, 2) or not cells[0]):
            return True
        if len(cells) > 1 and 2 * sum(len(cell.strip(' "')) == 1 for cell in cells) >= max(
            width, 3
        ):
            return True
        marks, width = (
            marks.replace(BLANK, ""),
            width if grid.blanks_are_squares else len(nearest.marks.strip()),
        )
    if _NUMBERING.fullmatch(text):
        return abs(len(marks) - width) <= 1 and has_digits
    if len(set(marks)) == 1 and marks[0] not in used - {"*"}:
        return False  # a rule
    if not marks or (
        _DECORATED.fullmatch(text) and len(marks) != width and not grid.blanks_are_squares
    ):
        return False
    alphabet = "".join(used) + _COMMON + "#" + "-0123456789" * (has_digits or "H" in used)
    close = abs(len(marks) - width) <= 1
    # The letters at a word's ends are not squares, unless the grid is made of such letters.
    bare = marks if close or used & set("XM") else re.sub("[A-Z]{2,}", "~", marks)
    first = bare[: len(bare) - len(bare.lstrip(alphabet))]
    last = bare[max(len(bare.rstrip(alphabet)), len(first)) :]
    ends = first + last
    telling = set(ends) & (used | {".", "*"}) or (has_digits and re.search(r"\d", ends))
    if close:
        enough = len(ends) >= width - (touches or not _WORD.search(marks))
    else:
        # A title may end in a long number, which is a row only if it is just as wide.
        most = width + 1 if has_digits and not grid.blanks_are_squares else len(marks)
        around = width <= len(ends) <= most and ("." in used or "." not in ends)
        enough = len(first) >= width or width <= len(last) <= most or around
    if telling and enough:
        return True  # the line begins and ends as a row, around a slip or a remark
    share = sum(mark in alphabet for mark in marks) / len(marks)
    if _WORD.search(marks):
        return (
            len(marks) == width
            and share > _MOSTLY - 0.2 * touches
            and bool(set(marks) & used - set("XMS"))
        )
    return (share > 0 and len(marks) == width) or (share > _MOSTLY and (touches or close))


def _is_a_slip_away(row: Row, nearest: Row, used: set[str]) -> bool:
    """Whether one changed character would make this a row of numbers, or two of them."""
    raw, length = row.line.raw.upper(), len(nearest.line.raw)
    is_size = SIZES.fullmatch(row.line.text) and str(length) in re.findall(r"\d+", raw)
    strays = sum(mark not in used and mark not in " 12345678" for mark in raw)
    return len(raw) in (length, 2 * length + 1) and strays <= 1 and not is_size


def row_fault(row: Row, width: int, known: str = ".*XMS0123456789") -> str:
    """Say why a line is not a row of this width."""
    stray = (
        row.marks.strip(known + BLANK)[:1] if not row.is_whole or len(row.marks) == width else ""
    )
    if stray := row.bad_cell or stray:
        return (
            f"{shorten(stray)!r} is not a square; use * for a mine, . for a safe square, "
            "S for the start"
        )
    if len(row.marks) == width:
        return "this row stands apart from the grid beside it; join them, or remove it"
    return f"this row has {counted(len(row.marks), 'square')}, but the board is {width:,} wide"


def _attach_remarks(grids: list[Grid], last: list[Row]) -> None:
    """Give each remark to the grid below it, unless it hangs under the one above alone."""
    for before, rows, after in _gaps(grids, last):
        lines, hanging = [row.line for row in rows], 0
        if before and after:
            first = before.rows[-1].line.number + 1
            hanging = sum(line.number == first + at for at, line in enumerate(lines))
            hanging *= first + hanging < after.rows[0].line.number
        if before:
            before.captioned = bool(lines) and lines[0].number == before.rows[-1].line.number + 1
            before.stated += statements_in(lines[:hanging] if after else lines)
        if after:
            after.stated += statements_in(lines[hanging:])

"""Rows on a grid whose size and gaps are known, which leaves nothing to find out.

A row has a mark for each of its cells. Any other line is a remark, and stands outside the rows.
"""

import json
import re
from collections.abc import Iterable, Iterator

from minebank.engine.grids.grid import PLAIN_JSON, Grid
from minebank.formats.choices import GAP, Choices
from minebank.formats.parsed_board import located, shorten
from minebank.formats.stated_grid import StatedGrid
from minebank.formats.tables.geometry import stated_by_text
from minebank.formats.text import grids
from minebank.formats.text.frames import unframed
from minebank.formats.text.lines import Line
from minebank.formats.text.remarks import SIZES, statements_in
from minebank.formats.text.rows import BLANK, MARKS, Row, row_of
from minebank.pipeline.number_text import counted

# Above each board that minebank writes, from the first that is not plain.
HEADER = re.compile(r"^[ \t]*+grid: *+(\d{1,3})x(\d{1,3}) *+(\{.*)", re.MULTILINE | re.IGNORECASE)


def header_of(grid: Grid) -> str:
    keys = json.dumps(grid.as_json() or PLAIN_JSON, separators=(",", ":"))
    return f"grid: {grid.width}x{grid.height} {keys}\n"


def stated_by_header(line: Line) -> StatedGrid:
    if not (header := HEADER.match(line.text)):
        raise line.fault("this grid's line is damaged")
    with located(line.origin):
        size = int(header[1]), int(header[2])
        return stated_by_text(header[3])._replace(size=size)


def is_known(choices: Choices) -> bool:
    return choices.grid.size is not None and not choices.grid.plain


def known_grids(lines: Iterable[Line], choices: Choices) -> Iterator[grids.Grid]:
    """Yield the rows of each board, with what the remarks above it state, or below the last."""
    grid = choices.grid.on(*choices.grid.size or (0, 0))
    known = MARKS + choices.marks + choices.digits + "!"
    found: list[Row] = []
    remarks: list[Line] = []
    whole = None
    wanted = [y for y in range(grid.height) if grid.cells[y].any()]
    for line in unframed((line for line in lines if not line.is_blank), choices):
        row = row_of(line)
        is_size = SIZES.fullmatch(line.text) and (
            len(row.marks) != grid.cells[wanted[0]].sum() or _is_size_of(line, grid)
        )
        if found and row.stray(known):
            raise row.fault(grid.width, known)
        if not found and (row.stray(known) or is_size):
            remarks.append(line)
            grids.check_remark_count(remarks[0], len(remarks))
            continue
        found.append(row)
        if len(found) == len(wanted):
            if whole:
                yield whole
            whole = grids.Grid(placed(found, grid, choices), stated=statements_in(remarks))
            found, remarks = [], []
    if found:
        raise found[0].line.fault(
            f"from here there are {counted(len(found), 'row')}, but the grid has {len(wanted)}"
        )
    if whole:
        whole.stated += statements_in(remarks)
        yield whole


def _is_size_of(line: Line, grid: Grid) -> bool:
    sides = [int(number) for number in re.findall(r"\d+", line.text)[:2]]
    return sorted(sides) == sorted(grid.size)


def placed(rows: list[Row], grid: Grid, choices: Choices) -> list[Row]:
    """Return a full row for each of the grid's, from those that have cells."""
    fillers = BLANK + "." + "".join(choices.marks_for("gap"))
    # Where marks stand apart, as in a drawing of hexagons, spaces do not tell where the gaps are.
    is_tight = all(len(row.line.raw.rstrip()) <= grid.width for row in rows)
    full, rest = [], iter(rows)
    for y, cells in enumerate(grid.cells.tolist()):
        if not any(cells):
            full.append(Row(rows[0].line, GAP * grid.width))
            continue
        row = next(rest)
        marks = row.marks
        if row.has_cells or is_tight:
            marks = (marks if row.has_cells else row_of(row.line, True).marks).rstrip()
            marks = marks.ljust(grid.width)
        elif len(marks) == sum(cells):
            given = iter(marks)
            marks = "".join(next(given) if cell else BLANK for cell in cells)
        if len(marks) != grid.width:
            raise row.line.fault(
                f"this row has {counted(len(marks), 'mark')}, but row {y} of the grid has "
                f"{counted(sum(cells), 'cell')}"
            )
        for x, (mark, cell) in enumerate(zip(marks, cells, strict=True)):
            if cell and mark == BLANK and BLANK not in choices.marks:
                raise row.line.fault(f"this row has no mark for the cell {x},{y}")
            if not cell and mark not in fillers:
                raise row.line.fault(f"{shorten(mark)!r} at {x},{y} is in a gap of the grid", mark)
        marks = "".join(mark if cell else GAP for mark, cell in zip(marks, cells, strict=True))
        full.append(row._replace(marks=marks))
    return full

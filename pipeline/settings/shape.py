"""A shape's drawing: `.` or a space is a gap, and any one other mark is a cell."""

import os
import unicodedata
from pathlib import Path
from typing import NamedTuple, Self

from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.grid import MAX_GRID_SIDE, Grid
from minebank.engine.grids.squares import Square
from minebank.pipeline.files import decode, read_bytes, user_path

SHAPE_LIMIT = 2**17  # bytes of a file, or characters of a text
_GAPS = ". \xa0"
_AS_EMOJI = "\ufe0f"  # it only says how to draw the mark before it


class Shape(NamedTuple):
    size: tuple[int, int]
    gaps: tuple[Square, ...]

    @classmethod
    def of(cls, grid: Grid) -> Self | None:
        return cls(grid.size, grid.gaps) if grid.gaps else None

    def __str__(self) -> str:
        (width, height), gaps = self.size, set(self.gaps)
        rows = ("".join("#."[(x, y) in gaps] for x in range(width)) for y in range(height))
        return "".join(row + "\n" for row in rows)


def parse_shape(value: object, folder: Path | None = None) -> Shape:
    """Read a drawing's file. Text with a line break is the drawing itself."""
    if isinstance(value, Shape):
        return value
    if isinstance(value, str) and "\n" in value:
        if len(value) > SHAPE_LIMIT:
            raise BadInputError(f"the shape is longer than the limit of {SHAPE_LIMIT:,} characters")
        return _drawn(value, "the shape")
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise BadInputError(f"shape must be a drawing, or the path of one, not {shown(value)}")
    path = (folder or Path()) / user_path(value)
    if (text := decode(read_bytes(path, SHAPE_LIMIT))) is None:
        raise BadInputError(f"{path} is not a text file; draw a shape with # and .")
    return _drawn(text, str(path))


def _drawn(text: str, name: str) -> Shape:
    # What cannot be seen gives no size: blanks that end a line, and lines around the drawing.
    text = unicodedata.normalize("NFC", text).replace(_AS_EMOJI, "")
    lines = [line.rstrip() for line in text.split("\n")]
    if not (mark := _mark(lines, name)):
        raise BadInputError(f"{name} has no cell; draw each cell as #, and each gap as .")
    used = [number for number, line in enumerate(lines) if line]
    rows = lines[used[0] : used[-1] + 1]
    width, height = max(map(len, rows)), len(rows)
    if max(width, height) > MAX_GRID_SIDE:
        raise BadInputError(f"{name} is {width}x{height}, but sides go up to {MAX_GRID_SIDE}")
    gaps = ((x, y) for y, row in enumerate(rows) for x in range(width) if row[x : x + 1] != mark)
    return Shape((width, height), tuple(gaps))


def _mark(lines: list[str], name: str) -> str | None:
    """Return the one mark that stands for a cell."""
    mark = None
    for number, line in enumerate(lines, 1):
        for column, each in enumerate(line, 1):
            if each == mark or each in _GAPS:
                continue
            where = f"{name}, line {number}, column {column}"
            if not each.isprintable():
                what = "a tab has no fixed width" if each == "\t" else f"{each!r} cannot be seen"
                raise BadInputError(f"{where}: {what}; draw each gap as . or a space")
            if mark:
                raise BadInputError(
                    f"{where}: {each!r} is a second mark, after {mark!r}; a shape has one mark "
                    "for its cells, . or a space for its gaps, and no other text"
                )
            mark = each
    return mark

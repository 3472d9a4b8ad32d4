"""The rows of a CSV file with a header, whatever they hold: boards, or a game's results."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial

from minebank.engine.board import MAX_SIDE
from minebank.engine.errors import BadInputError
from minebank.pipeline.number_text import counted

LONGEST_CELL = MAX_SIDE**2 * len("[254, 254], ")

_DELIMITERS = ",;\t|"


def delimiter_of(line: str, fits: Callable[[list[str]], bool]) -> str | None:
    """Return the delimiter that parts a line into cells that fit, if one does."""
    for delimiter in _DELIMITERS:
        if delimiter in line and fits([cell.strip("\"' ") for cell in line.split(delimiter)]):
            return delimiter
    return None


def csv_rows(text: str, source: str, first: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and cells of the header, which is on line `first`, and then of each row.

    Empty rows are left out, and so is the header where it comes again, as in joined files.
    """
    header: list[str] = []
    for line, raw in _records(text, source, first, delimiter):
        cells = [cell if "\\x" in cell else cell.strip() for cell in raw]  # a space may be a byte
        if not any(cells) or (header and _is_same(cells[:3], header[:3])):
            continue
        header = header or cells
        if any(cells[len(header) :]):
            raise BadInputError(
                f"{source}, line {line}: this row has {counted(len(cells), 'cell')}, but the "
                f"header has {len(header)}; put a cell that holds {delimiter!r} in double quotes"
            )
        yield line, cells


def plain_name(heading: str) -> str:
    """Return a column's name without its case and punctuation."""
    return re.sub(r"[\W_]", "", heading.lower())


def _is_same(cells: list[str], header: list[str]) -> bool:
    return len(cells) == len(header) and all(
        plain_name(cell) == plain_name(name) for cell, name in zip(cells, header, strict=True)
    )


def _records(text: str, source: str, first: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace="\\x" not in text)
    lines = [*re.findall(r".*\n|.+", text)[first - 1 :], "\n"]
    reader, at = read(lines), 0
    try:
        for cells in reader:
            if reader.line_num > at + 1:  # a quote that is never closed would swallow rows
                next(read(lines[at : reader.line_num], strict=True))
            yield first + at, cells
            at = reader.line_num
    except csv.Error as error:
        raise BadInputError(
            f"{source}, line {first + at}: this is not valid CSV: {error}"
        ) from error

"""The rows of a CSV file with a header, whatever they hold: boards, or a game's results."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, tee

from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.parsed_board import tidy
from minebank.pipeline.number_text import counted

LONGEST_CELL = MAX_SIDE**2 * len("[254, 254], ")

_PUNCTUATION = re.compile(r"[\W_]")
_DELIMITERS = ",;\t|"
_NEEDS_GUARD = re.compile(r"'*[\s=+@-]")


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
    for line, cells in _records(text, source, first, delimiter):
        if not "".join(cells).strip() or (header and _is_same(cells[:3], header[:3])):
            continue
        header = header or [*map(plain_name, cells)]
        if "".join(cells[len(header) :]).strip():
            raise BadInputError(
                f"{source}, line {line}: this row has {counted(len(cells), 'cell')}, but the "
                f"header has {len(header)}; put a cell that holds {delimiter!r} in double quotes"
            )
        yield line, cells


def trimmed(cell: str) -> str:
    return cell if "\\x" in cell else cell.strip()  # among escapes, a space is a byte


def guarded(text: str) -> str:
    """Mark a text that a spreadsheet would take for a formula, or that would lose its spaces."""
    return f"'{text}" if _NEEDS_GUARD.match(tidy(text)) else text


def unguarded(cell: str) -> str:
    return cell[1:] if guarded(cell[1:]) == cell != "" else cell


def plain_name(heading: str) -> str:
    """Return a column's name without its case and punctuation."""
    return _PUNCTUATION.sub("", tidy(heading).lower())


def _is_same(cells: list[str], names: list[str]) -> bool:
    return plain_name(cells[0]) == names[0] and [*map(plain_name, cells)] == names


def _records(text: str, source: str, first: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    found = islice(map(re.Match.group, re.finditer(r".*\n|.+", text)), first - 1, None)
    header = next(found, "")
    # The header may have been typed with wide commas.
    delimiter = next((each for each in header if tidy(each) == delimiter), delimiter)
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace="\\x" not in text)
    lines, again = tee(chain([header], found, ["\n"]))
    reader, at = read(lines), 0
    try:
        for cells in reader:
            record = list(islice(again, reader.line_num - at))
            if record[1:]:  # a quote that is never closed would swallow rows
                next(read(record, strict=True))
            yield first + at, cells
            at = reader.line_num
    except csv.Error as error:
        raise BadInputError(
            f"{source}, line {first + at}: this is not valid CSV: {error}"
        ) from error

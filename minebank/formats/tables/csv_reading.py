"""Reading CSV with a header."""

import csv
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from minebank.engine.board import MAX_SIDE
from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import Line, ParsedBoard, located
from minebank.formats.programs.pasted import is_pasted
from minebank.formats.tables.fields import board_from_fields
from minebank.formats.tables.names import FIELDS, NEEDED, field_name, meaning_of
from minebank.pipeline.number_text import counted

_DELIMITERS = ",;\t|"
_LONGEST_CELL = MAX_SIDE**2 * len("[254, 254], ")
_LAYOUTS = ("board", "grid", "layout")


def header_delimiter(line: Line, has_ids: bool) -> str | None:
    """Return what parts the cells, if this line is a table's header."""
    for delimiter in _DELIMITERS:
        if delimiter in line.text and not is_pasted(line.text):
            cells = [cell.strip("\"' ") for cell in line.text.split(delimiter)]
            names = {meaning_of(cell) for cell in cells if len(cell) > 1}
            if len(names.intersection(NEEDED)) > 1:
                return delimiter
            # Beside IDs, a column of starts must not be lost.
            if has_ids and names & {"start", "start_x"}:
                return delimiter
    return None


def read_csv(text: str, header: Line, delimiter: str, choices: Choices) -> Iterator[ParsedBoard]:
    rows = _rows(text, header, delimiter)
    names = [field_name(cell.strip("\"' ")) for cell in next(rows)[1]]
    meant = {meaning_of(name) for name in names}
    has_layouts = is_pasted(text[:_LONGEST_CELL]) or any(name in _LAYOUTS for name in names)
    for name in FIELDS:
        if names.count(name) > 1 or (name in NEEDED and name not in meant and not has_layouts):
            raise BadInputError(f"{header.origin}: the header needs exactly one {name} column")
    for name in () if meant & {"start", "start_x", "start_y"} else names:
        if name not in ("stars", "started") and get_close_matches(name, ["start"], 1, 0.8):
            raise BadInputError(f"{header.origin}: unknown column {name!r}; did you mean start?")
    for origin, raw in rows:
        cells = [cell if "\\x" in cell else cell.strip() for cell in raw]  # a space may be a byte
        if not any(cells) or list(map(field_name, cells[:3])) == names[:3]:
            continue  # an empty row, or the header again where two files were joined
        with located(origin):
            if any(cells[len(names) :]) or any(name in FIELDS for name in names[len(cells) :]):
                raise BadInputError(
                    f"this row has {counted(len(cells), 'cell')}, but the header has {len(names)}"
                    + "; put the mines in double quotes" * (len(cells) > len(names))
                )
            fields = dict(zip(names, cells, strict=False))
            board = board_from_fields(fields, choices)
        yield ParsedBoard(board, origin, fields)


def _rows(text: str, header: Line, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the origin and cells of each row, from the header on."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    table = (line[0] for line in islice(re.finditer(r".*\n|.+", text), header.number - 1, None))
    reader = csv.reader(table, delimiter=delimiter, skipinitialspace="\\x" not in text)
    line = header
    try:
        for cells in reader:
            yield line.origin, cells
            line = header._replace(number=header.number + reader.line_num)
    except csv.Error as error:
        raise BadInputError(f"{line.origin}: this is not valid CSV: {error}") from error

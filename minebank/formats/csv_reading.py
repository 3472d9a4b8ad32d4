"""Reading CSV with a header."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from minebank.engine.board import MAX_SIDE
from minebank.engine.errors import BadInputError
from minebank.formats.fields import NEEDED, board_from_fields, field_name
from minebank.formats.parsed_board import Line, ParsedBoard, located
from minebank.pipeline.number_text import counted

_DELIMITERS = ",;\t|"
_LONGEST_CELL = MAX_SIDE**2 * len("[254, 254], ")
_READ = (*NEEDED, "start", "start_x", "start_y", "mine_count")


def header_delimiter(line: Line) -> str | None:
    """Return what parts the cells, if this line is a table's header."""
    if re.search("mines|width|height", line.text, re.IGNORECASE):
        for delimiter in _DELIMITERS:
            names = {field_name(cell.strip("\"' ")) for cell in line.text.split(delimiter)}
            if len(names.intersection(NEEDED)) > 1:
                return delimiter
    return None


def read_csv(text: str, header: Line, delimiter: str) -> Iterator[ParsedBoard]:
    rows = _rows(text, header, delimiter)
    names = [field_name(cell.strip("\"'")) for cell in next(rows)[1]]
    for name in _READ:
        if names.count(name) > 1 or (name in NEEDED and name not in names):
            raise BadInputError(f"{header.origin}: the header needs exactly one {name} column")
    for origin, cells in rows:
        if not any(cells) or list(map(field_name, cells[:3])) == names[:3]:
            continue  # an empty row, or the header again where two files were joined
        with located(origin):
            if any(cells[len(names) :]) or any(name in _READ for name in names[len(cells) :]):
                raise BadInputError(
                    f"this row has {counted(len(cells), 'cell')}, but the header has {len(names)}"
                    + "; put the mines in double quotes" * (len(cells) > len(names))
                )
            board = board_from_fields(fields := dict(zip(names, cells, strict=False)))
        yield ParsedBoard(board, origin, fields)


def _rows(text: str, header: Line, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the origin and cells of each row, from the header on."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    table = (line[0] for line in islice(re.finditer(r".*\n|.+", text), header.number - 1, None))
    reader = csv.reader(table, delimiter=delimiter, skipinitialspace=True)
    line = header
    try:
        for cells in reader:
            yield line.origin, [cell.strip() for cell in cells]
            line = header._replace(number=header.number + reader.line_num)
    except csv.Error as error:
        raise BadInputError(f"{line.origin}: this is not valid CSV: {error}") from error

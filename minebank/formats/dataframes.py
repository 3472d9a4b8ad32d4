"""How pandas, Polars and DuckDB write a bank's rows as text: its bytes, and a table in JSON."""

import ast
import base64
import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from minebank.engine.errors import BadInputError
from minebank.engine.packing import layout_ids, packed_size

_PYTHON_BYTES = re.compile(r"""b(['"])(?:(?!\1)[ -\[\]-~]|\\x[0-9a-fA-F]{2}|\\[\\'nrt])*+\1""")
_DUCKDB_BYTES = re.compile(r"(?:[ -\[\]-~]|\\x[0-9a-fA-F]{2})*+")
_ESCAPE = re.compile(rb"\\x(..)")
_HEX = re.compile(r"'?0?[xX]?[0-9a-fA-F]*")


def packed_mines(fields: Mapping[str, object], width: int, height: int) -> bytes | None:
    """Return the bank's bytes, if `mines` holds them in a dataframe's spelling, and is not hex."""
    mines, size, stated = fields["mines"], packed_size(width, height), fields.get("id")
    if isinstance(mines, list) and len(mines) == size and all(map(_is_byte, mines)):
        # They might be the numbers of squares, so only the id can tell.
        return bytes(mines) if _id_of(bytes(mines), width, height) == stated else None
    if not isinstance(mines, str):
        return None
    # Printable bytes stand for themselves, and can look like anything.
    plain = mines.encode(errors="replace")
    if len(plain) == size and _id_of(plain, width, height) == stated:
        return plain
    if "\\x" in mines and _DUCKDB_BYTES.fullmatch(mines):
        data = _ESCAPE.sub(lambda match: bytes([int(match[1], 16)]), plain)
        if len(data) == size:
            return data
    if _PYTHON_BYTES.fullmatch(mines.strip()):
        data = ast.literal_eval(mines.strip())
        if len(data) == size:
            return bytes(data)
    if "\\" in mines:
        raise BadInputError(
            f"mines looks like escaped bytes, but not the {size} of a {width}x{height} board"
        )
    with suppress(ValueError):
        data = base64.b64decode(mines.strip(), validate=True)
        if len(data) == size and (
            not _HEX.fullmatch(mines.strip()) or _id_of(data, width, height) == stated
        ):
            return data
    return None


def table_rows(value: object) -> list[object] | None:
    """Return the rows of a table that is one JSON object, or None if the value is no such table."""
    match value:
        case {"columns": list(names), "data": list(rows)} if "mines" in names:
            if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
                raise BadInputError(f"each row of data must have the {len(names)} columns")
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
        case {"schema": {"fields": list()}, "data": list(rows)}:
            return rows
        case {"width": dict() | list(), "height": dict() | list(), "mines": dict() | list()}:
            assert isinstance(value, dict)
            return _by_column(value)
        case dict() if value and all(_is_row(row) for row in value.values()):
            return list(value.values())
    return None


def _by_column(table: dict[str, object]) -> list[object]:
    columns = {
        name: dict(enumerate(cells)) if isinstance(cells, list) else cells
        for name, cells in table.items()
        if isinstance(cells, list | dict)
    }
    labels = columns["mines"].keys()
    for name in table:
        if name not in columns or columns[name].keys() != labels:
            raise BadInputError(f"the column {name[:40]} does not have the rows that mines has")
    return [{name: cells[label] for name, cells in columns.items()} for label in labels]


def _is_row(value: object) -> bool:
    return isinstance(value, dict) and {"width", "height", "mines"} <= value.keys()


def _is_byte(value: object) -> bool:
    return type(value) is int and 0 <= value <= 0xFF


def _id_of(data: bytes, width: int, height: int) -> str:
    return str(layout_ids(np.frombuffer(data, np.uint8)[None], width, height)[0].decode())

"""Rows to Arrow columns and back, by whole buffers."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.packing import packed_size
from minebank.pipeline.bank.rows import Rows, row_type

Arrow: TypeAlias = Any  # pyarrow has no type annotations

_NAMES = np.array([str(technique) for technique in Technique], "S8")


@cache
def schema(width: int, height: int) -> Arrow:
    """Return the columns of a bank of this size."""
    record = row_type(width, height)
    mines = pa.binary(packed_size(width, height))
    special = {"id": pa.string(), "technique": pa.string(), "mines": mines}
    return pa.schema(
        pa.field(name, special.get(name) or pa.from_numpy_dtype(record[name]), nullable=False)
        for name in record.names or ()
    )


def to_table(rows: Rows, width: int, height: int) -> Arrow:
    columns = []
    for field in schema(width, height):
        column = _NAMES[rows["technique"]] if field.name == "technique" else rows[field.name]
        column = np.ascontiguousarray(column)
        parts = _string_buffers(column) if field.type == pa.string() else [column]
        buffers = [None, *map(pa.py_buffer, parts)]
        columns.append(pa.Array.from_buffers(field.type, len(rows), buffers))
    return pa.Table.from_arrays(columns, schema=schema(width, height))


def from_table(table: Arrow, width: int, height: int) -> Rows:
    """Return a table's rows. Raises ValueError for a value that no bank can hold."""
    rows = np.empty(len(table), row_type(width, height))
    for name, column in zip(table.column_names, table.combine_chunks().columns, strict=True):
        array = column.chunk(0)
        if name == "technique":
            matches = _strings(array, _NAMES.itemsize)[:, None] == _NAMES
            if not matches.any(axis=1).all():
                raise ValueError("a row has an unknown technique")
            rows[name] = matches.argmax(axis=1)
        elif name == "id":
            rows[name] = _strings(array, rows.dtype[name].itemsize)
        else:
            rows[name] = np.frombuffer(array.buffers()[1], rows.dtype[name], len(rows))
    return rows


def _string_buffers(strings: NDArray[np.bytes_]) -> list[NDArray[Any]]:
    offsets = np.zeros(len(strings) + 1, np.int32)
    np.cumsum(np.strings.str_len(strings), out=offsets[1:])
    letters = strings.view(np.uint8)
    return [offsets, letters if offsets[-1] == len(letters) else letters[letters != 0]]


def _strings(array: Arrow, longest: int) -> NDArray[np.bytes_]:
    _, offsets, letters = array.buffers()
    lengths = np.diff(np.frombuffer(offsets, np.int32, len(array) + 1))
    if lengths.max() > longest:
        raise ValueError("a row has an overlong id or technique")
    padded = np.zeros((len(array), longest), np.uint8)
    padded[np.arange(longest) < lengths[:, None]] = np.frombuffer(letters, np.uint8, lengths.sum())
    return padded.view(f"S{longest}")[:, 0]

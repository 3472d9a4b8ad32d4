"""The columns of each format version, and rows to Arrow and back, by whole buffers."""

from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from minebank.engine.difficulty.facts import OPENED, RATED
from minebank.engine.difficulty.opened import opened_of
from minebank.engine.grades import GRADES, Fact
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import packed_size
from minebank.pipeline.bank.rows import Rows, row_type, row_type_on

Arrow: TypeAlias = Any  # pyarrow has no type annotations


@dataclass(frozen=True, eq=False)
class Format:
    """A version of the file. Once it is released, its digest never changes, and no column goes."""

    number: int
    rated: bool
    whole: Arrow = None  # the file's type for every whole number; None for the row's own

    @property
    def facts(self) -> tuple[Fact, ...]:
        return GRADES + RATED if self.rated else GRADES

    def schema(self, width: int, height: int, coded: bool = False) -> Arrow:
        """If `coded`, words are numbers in a dictionary. A file is the same, but written sooner."""
        return _schema(self, width, height, coded)

    def digested(self, rows: Rows) -> memoryview:
        """Return the bytes of some rows that the digest covers."""
        if not self.rated:
            return rows.data
        every = rows.view(np.uint8).reshape(len(rows), rows.itemsize)
        return every[:, : -OPENED.dtype.itemsize].ravel().data

    def to_table(self, rows: Rows, width: int, height: int, coded: bool = False) -> Arrow:
        columns = []
        for field in (schema := self.schema(width, height, coded)):
            column = rows[field.name]
            if (words := self._words(field.name)) is None:
                array = _array(column, field.type)
            elif coded:
                codes = _array(column, field.type.index_type)
                array = pa.DictionaryArray.from_arrays(codes, _array(words, pa.string()))
            else:
                array = _array(words[column], field.type)
            columns.append(array)
        return pa.Table.from_arrays(columns, schema=schema)

    def from_table(self, table: Arrow, grid: Grid) -> Rows:
        """Return the rows, taking columns by name. A value that no bank holds is a ValueError."""
        rows = np.empty(len(table), row_type_on(grid, self.rated))
        for name in self.stored(table.schema, *grid.size):
            array = table[name].combine_chunks()
            if array.null_count:
                raise ValueError(f"a row has no {name}")
            if (words := self._words(name)) is not None:
                matches = _strings(array, words.itemsize)[:, None] == words
                if not matches.any(axis=1).all():
                    raise ValueError(f"a row has an unknown {name}")
                rows[name] = matches.argmax(axis=1)
            elif name == "id":
                rows[name] = _strings(array, rows.dtype[name].itemsize)
            elif array.type == pa.int32():
                rows[name] = numbers = np.frombuffer(array.buffers()[1], np.int32, len(rows))
                if (rows[name] != numbers).any():
                    raise ValueError(f"a row has an impossible {name}")
            else:
                rows[name] = np.frombuffer(array.buffers()[1], rows.dtype[name], len(rows))
        if self.rated and OPENED.name not in table.schema.names:
            x, y = rows["start_x"], rows["start_y"]
            rows[OPENED.name] = opened_of(rows["mines"], grid, x, y)
        return rows

    def stored(self, found: Arrow, width: int, height: int) -> list[str]:
        """Name the columns to read from a file with this schema."""
        names = self.schema(width, height).names
        return [name for name in names if name != OPENED.name or name in found.names]

    def missing_column(self, found: Arrow, width: int, height: int) -> str | None:
        """Name a column that a file's schema lacks, or has with another type."""
        for field in map(self.schema(width, height).field, self.stored(found, width, height)):
            if found.names.count(field.name) != 1 or found.field(field.name).type != field.type:
                return str(field.name)
        return None

    def _words(self, name: str) -> NDArray[np.bytes_] | None:
        words = next((fact.words for fact in self.facts if fact.name == name), None)
        return np.array([words[code] for code in range(len(words))], "S") if words else None


FORMATS = {
    1: Format(1, rated=False),
    2: Format(2, rated=True, whole=pa.int32()),
    3: Format(3, rated=True, whole=pa.int32()),
}
_UNRATED_3 = Format(3, rated=False, whole=pa.int32())


def format_for(grid: Grid, rated: bool) -> Format:
    """Return the format that holds such boards."""
    if grid.plain:
        return FORMATS[2 if rated else 1]
    return FORMATS[3] if rated else _UNRATED_3


@cache
def _schema(version: Format, width: int, height: int, coded: bool) -> Arrow:
    record = row_type(width, height, version.rated)
    special = {name: version.whole for name in record.names or () if record[name].kind in "iu"}
    special |= {"id": pa.string(), "mines": pa.binary(packed_size(width, height))}
    word = pa.dictionary(pa.int8(), pa.string()) if coded else pa.string()
    special |= {fact.name: word for fact in version.facts if fact.words}
    return pa.schema(
        pa.field(name, special.get(name) or pa.from_numpy_dtype(record[name]), nullable=False)
        for name in record.names or ()
    )


def _array(column: NDArray[Any], kind: Arrow) -> Arrow:
    if column.ndim > 1:  # numpy would copy a layout byte by byte
        column = column.view(f"V{column.shape[1]}")
    column = np.ascontiguousarray(column, np.int32 if kind == pa.int32() else None)
    parts = _string_buffers(column) if kind == pa.string() else [column]
    return pa.Array.from_buffers(kind, len(column), [None, *map(pa.py_buffer, parts)])


def _string_buffers(strings: NDArray[np.bytes_]) -> list[NDArray[Any]]:
    letters = strings.view(np.uint8)
    if np.count_nonzero(letters) == len(letters):
        return [np.arange(0, len(letters) + 1, strings.itemsize, dtype=np.int32), letters]
    offsets = np.zeros(len(strings) + 1, np.int32)
    np.cumsum(np.strings.str_len(strings), out=offsets[1:])
    return [offsets, letters[letters != 0]]


def _strings(array: Arrow, longest: int) -> NDArray[np.bytes_]:
    _, offsets, letters = array.buffers()
    lengths = np.diff(np.frombuffer(offsets, np.int32, len(array) + 1))
    if lengths.max() > longest:
        raise ValueError("a row has an overlong id or technique")
    padded = np.zeros((len(array), longest), np.uint8)
    padded[np.arange(longest) < lengths[:, None]] = np.frombuffer(letters, np.uint8, lengths.sum())
    return padded.view(f"S{longest}")[:, 0]

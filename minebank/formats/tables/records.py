"""A bank's row as the named values that JSON, CSV and SQLite write."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.grades import GRADES
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import pack, unpack
from minebank.pipeline.bank.rows import Rows, grid_of, row_type

COLUMNS: tuple[str, ...] = row_type(1, 1).names or ()
_SQUARES_AT_ONCE = 100_000  # so that their text stays in the CPU's cache


@dataclass(slots=True)
class Record:
    """A board to write, and its row of the bank as plain values. Labels may follow those.

    Unless the board is plain, the column `grid` has the JSON of its grid, as text.
    """

    _board: Board | None  # made only for a format that asks
    columns: dict[str, Any]
    pairs: str | None = None  # its mines as JSON, if they were written along with others

    @property
    def board(self) -> Board:
        if self._board is None:
            row = self.columns
            layout = unpack(row["mines"], row["width"], row["height"])
            grid = _parsed_grid(row["width"], row["height"], row.get("grid") or "null")
            self._board = Board(layout, (row["start_x"], row["start_y"]), grid=grid)
        return self._board

    def labelled(self, labels: Mapping[str, Any]) -> "Record":
        return Record(self._board, {**self.columns, **labels}, self.pairs)


@lru_cache(maxsize=64)
def _parsed_grid(width: int, height: int, text: str) -> Grid:
    return Grid.from_json(width, height, json.loads(text))


@lru_cache(maxsize=64)
def _grid_column(grid: Grid) -> Mapping[str, str]:
    if grid.plain:
        return {}
    return {"grid": json.dumps(grid.as_json(), separators=(",", ":"))}


def records_of(batches: Iterable[Rows]) -> Iterator[Record]:
    """Yield each row. A batch holds one grid, but the next may hold another."""
    for batch in filter(len, batches):
        size = (grid := grid_of(batch)).size
        step = max(_SQUARES_AT_ONCE // (size[0] * size[1]), 1)
        for rows in np.split(batch, range(step, len(batch), step)):
            columns = _columns_of(rows)
            columns |= {name: [text] * len(rows) for name, text in _grid_column(grid).items()}
            each = map(dict, map(zip, repeat(list(columns)), zip(*columns.values(), strict=True)))
            yield from map(Record, repeat(None), each, pairs_texts(unpack(rows["mines"], *size)))


def _columns_of(rows: Rows) -> dict[str, list[Any]]:
    columns = {
        name: list(rows[name]) if name == "mines" else rows[name].tolist()
        for name in rows.dtype.names or ()
    }
    columns["id"] = list(map(bytes.decode, columns["id"]))
    for fact in GRADES:
        if fact.words:
            columns[fact.name] = [fact.words[number] for number in columns[fact.name]]
    return columns


def with_header(records: Iterable[Record]) -> tuple[list[str], Iterator[Record]]:
    """Return the columns of a table of these records, and the records, which all have those.

    Where only some have a grid, give them as a list, or through `with_grid_column`.
    """
    if isinstance(records, Sequence) and any("grid" in one.columns for one in records):
        records = with_grid_column(records)
    first = list(islice(records := iter(records), 1))
    names = list(first[0].columns if first else COLUMNS)

    def checked() -> Iterator[Record]:
        for record in chain(first, records):
            assert ("grid" in record.columns) == has_grid, "a table would lose a board's grid"
            yield record

    has_grid = "grid" in names
    return names, checked()


def with_grid_column(records: Iterable[Record]) -> Iterator[Record]:
    """Give every record a `grid` as its last column, which is None for a plain board."""
    for one in records:
        record = one.labelled({})
        record.columns["grid"] = record.columns.pop("grid", None)
        yield record


def cell_of(label: object) -> object:
    """Return a label as a table holds it, which for a list is JSON."""
    return json.dumps(label) if isinstance(label, list) else label


def record_of(board: Board, rated: Mapping[str, Any] | None = None) -> Record:
    """Return the record of a board that has a start, and its grades as attributes.

    `rated` holds its RATED facts, if they are to be written.
    """
    assert board.start
    x, y = board.start
    stored = {"start_x": x, "start_y": y, "mines": pack(board.layout[None])[0]}
    columns = {name: stored[name] if name in stored else getattr(board, name) for name in COLUMNS}
    return Record(board, {**columns, **(rated or {}), **_grid_column(board.grid)})


def mines_text(record: Record, compact: bool) -> str:
    """Return the mines as JSON pairs, or as the hex of the bank's bytes."""
    if compact:
        return str(record.columns["mines"].tobytes().hex())
    return record.pairs or pairs_texts(record.board.layout[None])[0]


def pairs_texts(layouts: NDArray[np.bool_], comma: str = ",") -> list[str]:
    """Return the mines of each layout as JSON pairs."""
    count, height, width = layouts.shape
    # A last square that is always set ends each board's text.
    marked = np.ones((count, height * width + 1), np.bool_)
    marked[:, :-1] = layouts.reshape(count, -1)
    pieces = np.tile(pair_pieces(width, height, comma), count).take(np.flatnonzero(marked))
    lines = pieces.tobytes().translate(None, b"\0").decode().split("\n")[:-1]
    return [f"[{line[: -len(comma)]}]" for line in lines]


@lru_cache(maxsize=16)
def pair_pieces(width: int, height: int, comma: str) -> NDArray[np.bytes_]:
    """Return each square as a pair and a comma, and then a line's end. Zeros pad them."""
    pairs = [f"[{x}{comma}{y}]{comma}" for y in range(height) for x in range(width)]
    return np.array([*pairs, "\n"], "S")

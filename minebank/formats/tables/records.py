"""A bank's row as the named values that JSON, CSV and SQLite write."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from minebank.engine.board import Board
from minebank.engine.grades import GRADES, plain_facts
from minebank.engine.packing import pack, unpack
from minebank.pipeline.bank.rows import Rows, row_type

COLUMNS: tuple[str, ...] = row_type(1, 1).names or ()
_WORDED = [fact for fact in GRADES if fact.words]


class Record(NamedTuple):
    """A board to write, and its row of the bank as plain values. Labels may follow those."""

    board: Board
    columns: dict[str, Any]


def records_of(batches: Iterable[Rows]) -> Iterator[Record]:
    """Yield each row. A batch holds one size, but the next may hold another."""
    for rows in batches:
        if not len(rows):
            continue
        width, height = int(rows["width"][0]), int(rows["height"][0])
        for values in rows.tolist():
            columns = dict(zip(rows.dtype.names or (), values, strict=True))
            columns["id"] = columns["id"].decode()
            columns |= plain_facts(_WORDED, columns)
            layout = unpack(columns["mines"][None], width, height)[0]
            yield Record(Board(layout, (columns["start_x"], columns["start_y"])), columns)


def with_header(records: Iterable[Record]) -> tuple[list[str], Iterator[Record]]:
    """Return the columns of a table of these records, which all have the same, and the records."""
    first = list(islice(records := iter(records), 1))
    return list(first[0].columns if first else COLUMNS), chain(first, records)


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
    return Record(board, {**columns, **(rated or {})})


def mines_text(record: Record, compact: bool) -> str:
    """Return the mines as JSON pairs, or as the hex of the bank's bytes."""
    if compact:
        return str(record.columns["mines"].tobytes().hex())
    pairs = _pair_texts(record.board.width, record.board.height)
    return f"[{','.join(pairs[record.board.layout.ravel()].tolist())}]"


@lru_cache(maxsize=16)
def _pair_texts(width: int, height: int) -> Any:
    return np.array([f"[{x},{y}]" for y in range(height) for x in range(width)], object)

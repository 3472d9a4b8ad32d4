"""SQLite: one table, `boards`, in the pack's order and indexed by start."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from minebank.engine.errors import BadInputError, JobFailedError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import NoBoardsError, ParsedBoard, located, shorten
from minebank.formats.tables.fields import board_from_fields
from minebank.formats.tables.records import Record, cell_of, mines_text, with_header
from minebank.pipeline.packs import LABELS

MAGIC = b"SQLite format 3\0"

_WAL, _NO_WAL = b"\2\2", b"\1\1"  # in the header: whether there is a write-ahead log

_TYPES = {  # of the columns that are not INTEGER NOT NULL
    **dict.fromkeys(("id", "mines", "technique"), "TEXT NOT NULL"),
    **dict.fromkeys(("par_seconds", "rating", "opened"), "REAL NOT NULL"),
    **dict.fromkeys((*LABELS, "grid"), "TEXT"),
    "level": "INTEGER",
}


def write_sqlite(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    names, records = with_header(records)
    columns = ", ".join(f"{name} {_TYPES.get(name, 'INTEGER NOT NULL')}" for name in names)
    insert = f"INSERT INTO boards VALUES (NULL, {', '.join(f':{name}' for name in names)})"
    rows = (
        one.columns
        | {"mines": mines_text(one, compact), "replaces": cell_of(one.columns.get("replaces"))}
        for one in records
    )
    # SQLite writes only to a path of its own, and `file` may be a pipe.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "boards.sqlite")
        try:
            with closing(sqlite3.connect(path)) as database, database:
                database.execute("PRAGMA journal_mode = OFF")
                database.execute("PRAGMA synchronous = OFF")
                database.execute(f"CREATE TABLE boards (position INTEGER PRIMARY KEY, {columns})")
                database.executemany(insert, rows)
                database.execute("CREATE INDEX boards_by_start ON boards (start_x, start_y)")
        except sqlite3.OperationalError as error:
            raise JobFailedError(f"cannot build the database in {folder}: {error}") from error
        with path.open("rb") as built:
            shutil.copyfileobj(built, file)


def read_sqlite(data: bytes, source: str, choices: Choices) -> Iterator[ParsedBoard]:
    """Read a pack back, so that a later one can leave its boards out."""
    if data[18:20] == _WAL:  # which SQLite cannot open in memory
        if (log := Path(f"{source}-wal")).is_file() and log.stat().st_size:
            raise BadInputError(f"{source} has changes in {log}; close the program that uses it")
        data = data[:18] + _NO_WAL + data[20:]
    table = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'boards'"
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data)
            database.row_factory = sqlite3.Row
            if not database.execute(table).fetchone():
                raise NoBoardsError(f"{source} is a database with no table called boards")
            for number, row in enumerate(database.execute("SELECT * FROM boards"), 1):
                origin = f"{source}, row {number}"
                fields = {choices.field_name(name): value for name, value in dict(row).items()}
                with located(origin):
                    board = board_from_fields(fields, choices)
                yield ParsedBoard(board, origin, fields)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise BadInputError(f"{source} is a damaged database: {shorten(str(error))}") from error

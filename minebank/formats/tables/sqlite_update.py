"""An export into a SQLite database that is there already: only the table `boards` is replaced."""

import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from minebank.engine.errors import BadInputError, JobFailedError
from minebank.formats.parsed_board import shorten
from minebank.pipeline.bank.rows import row_type
from minebank.pipeline.outputs.rule import refusal

_OUR_NAMES = {"boards", "boards_by_start"}
_WAIT_SECONDS = 10  # for another program's transaction


def check_table(path: Path) -> None:
    """Refuse a database whose `boards` is not a table that an export wrote."""
    with _opened(path) as database:
        columns = {row[1] for row in database.execute("PRAGMA table_info(boards)")}
    least, most = ({"position", *(row_type(1, 1, rated=r).names or ())} for r in (False, True))
    if columns and not least <= columns <= most | {"grid"}:
        raise refusal(f"{path} has a table called boards, whose columns no export wrote")


def holds_only_an_export(path: Path) -> bool:
    """Whether the whole file can be replaced, with nothing lost."""
    with suppress(BadInputError):
        check_table(path)
        with _opened(path) as database:
            names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            pragmas = ("journal_mode", "user_version", "application_id")
            settings = [database.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas]
        return names == _OUR_NAMES and settings == ["delete", 0, 0]
    return False


def replace_table(path: Path, write: Callable[[BinaryIO], None]) -> None:
    """Put the table of the database that `write` gives into this one, in one transaction."""
    with tempfile.TemporaryDirectory() as folder:
        with (built := Path(folder, "boards.sqlite")).open("wb") as file:
            write(file)
        with _opened(path) as database:
            database.execute("ATTACH ? AS built", [str(built)])
            database.execute("BEGIN IMMEDIATE")
            table, *ours = _definitions(database, "built").values()
            theirs = [sql for name, sql in _definitions(database).items() if name not in _OUR_NAMES]
            database.execute("DROP TABLE IF EXISTS main.boards")
            database.execute(table)
            database.execute("INSERT INTO main.boards SELECT * FROM built.boards")
            for index_or_trigger in ours + theirs:
                database.execute(index_or_trigger)
            database.execute("COMMIT")


def _definitions(database: sqlite3.Connection, schema: str = "main") -> dict[str, str]:
    """Return the SQL of the table, and then of its indexes and triggers."""
    query = (
        f"SELECT lower(name), sql FROM {schema}.sqlite_master "
        "WHERE lower(tbl_name) = 'boards' AND sql IS NOT NULL ORDER BY type != 'table'"
    )
    return dict(database.execute(query))


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a database. What is not committed by the end is rolled back."""
    name = os.fsencode(path.absolute())  # a relative name might be taken for a URI
    try:
        with closing(sqlite3.connect(name, _WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        failed = isinstance(error, sqlite3.OperationalError)  # such as a lock, or a full disk
        raise (JobFailedError if failed else BadInputError)(
            f"cannot replace the table boards in {path}: {shorten(str(error), 200)}; "
            "nothing has changed"
        ) from error

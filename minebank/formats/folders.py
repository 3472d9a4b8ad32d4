"""An export's folder: the names of its files, and whether an export wrote all that it holds."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.formats.tables import sqlite_update
from minebank.formats.tables.records import Record
from minebank.pipeline.outputs.switch import LOCK, OUTBOX, aside, locked, switch

# An export has no marker, since programs read every file in it. So a file is known to be an
# export's if it has one of the names below, and holds the board that its name says.
_START = r"(?P<x>\d{1,3})-(?P<y>\d{1,3})"
_BOARD_FILE = re.compile(rf"\d+-(?P<id>[0-9a-f]{{16}})-start-{_START}\.(mbf|mine|svg)")
_START_FILE = re.compile(rf"{_START}\.(json|jsonl|csv|sqlite|txt)")
_FIRST_BYTES = {".json": b'[\n{"width":', ".jsonl": b'{"width":', ".csv": b"id,width,height,"}


def board_name(number: int, record: Record) -> str:
    """Name a board's own file. The number keeps the pack's order, and MBF has no other start."""
    return "{:06}-{id}-start-{start_x}-{start_y}".format(number, **record.columns)


def start_name(record: Record) -> str:
    return "{start_x}-{start_y}".format_map(record.columns)


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written, or whose replacement would lose a user's files."""
    if folder.exists() and not folder.is_dir():
        raise BadInputError(f"cannot write {folder}: it is a file, and this export is a folder")
    with locked(folder):
        _exported_files(folder)


@contextmanager
def write_export(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files then take the place of all those in `folder`."""
    with locked(folder), aside(folder) as new:
        yield new
        switch(folder, gone=_exported_files(folder))


def _exported_files(folder: Path) -> list[str]:
    """Name a locked folder's files, or refuse it if an export did not write them all."""
    tops = [path for path in folder.iterdir() if path.name not in (LOCK, OUTBOX)]
    names = []
    for path in chain(tops, *(top.rglob("*") for top in tops if top.is_dir())):
        if not _is_exported(path):
            raise BadInputError(
                f"cannot write {folder}: it holds {path.relative_to(folder)}, which no export "
                "wrote; name a new or empty folder"
            )
        if path.is_file():
            names.append(path.relative_to(folder).as_posix())
    return names


def _is_exported(path: Path) -> bool:
    if path.is_symlink():
        return False
    if path.is_dir():  # whose files are judged in their turn
        return bool(re.fullmatch(_START, path.name)) and any(path.iterdir())
    name = _BOARD_FILE.fullmatch(path.name) or _START_FILE.fullmatch(path.name)
    if not name or not path.is_file():
        return False
    from minebank.formats.reading import read_boards  # all the readers, which take a while

    with suppress(BadInputError, OSError):
        with path.open("rb") as file:
            if not file.read(32).startswith(_FIRST_BYTES.get(path.suffix, b"")):
                return False
        if path.suffix == ".sqlite" and not sqlite_update.holds_only_an_export(path):
            return False
        board = next(read_boards([path])).board
        if name.re is _BOARD_FILE:
            return board.id == name["id"]
        return board.start == (int(name["x"]), int(name["y"]))
    return False

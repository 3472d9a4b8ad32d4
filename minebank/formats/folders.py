"""An export's folder: the names of its files, and whether an export wrote all that it holds."""

import re
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.reading import read_boards
from minebank.formats.tables import sqlite_update
from minebank.formats.tables.records import Record
from minebank.pipeline.outputs.whole import beside, check_writable, write_whole_folder

# An export has no marker, since programs read every file in it. So a file is known to be an
# export's if it has one of the names below, and holds the board that its name says.
_START = r"(?P<x>\d{1,3})-(?P<y>\d{1,3})"
_BOARD_FILE = re.compile(rf"\d+-(?P<id>[0-9a-f]{{16}})-start-{_START}\.(mbf|mine)")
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
    if folder.resolve() == Path.cwd():
        raise BadInputError(
            f"cannot replace the current folder; name a new one, as in {option('out', 'pack')}"
        )
    probe = beside(folder.resolve())
    try:
        check_writable(probe)
    except BadInputError as error:
        raise BadInputError(str(error).replace(str(probe), str(folder))) from error
    _check_contents(folder)


def _check_contents(folder: Path) -> None:
    for path in folder.rglob("*"):
        if not _is_exported(path):
            raise BadInputError(
                f"cannot write {folder}: it holds {path.relative_to(folder)}, which no export "
                "wrote; name a new or empty folder"
            )


def _is_exported(path: Path) -> bool:
    if path.is_symlink():
        return False
    if path.is_dir():  # whose files are judged in their turn
        return bool(re.fullmatch(_START, path.name)) and any(path.iterdir())
    name = _BOARD_FILE.fullmatch(path.name) or _START_FILE.fullmatch(path.name)
    if not name or not path.is_file():
        return False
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


def write_folder(folder: Path) -> AbstractContextManager[Path]:
    """Give an empty folder to fill, which then takes the place of `folder`."""
    return write_whole_folder(folder, _check_contents)

"""Folders of boards, which appear whole or not at all."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.records import Record
from minebank.pipeline.files import beside, check_writable, sync_folder

# The names below, by which a folder is known to hold an earlier export and nothing else.
_EXPORTED = re.compile(
    r"\d+-[0-9a-f]{16}-start-\d+-\d+\.(mbf|mine)|\d+-\d+(\.(json|jsonl|csv|sqlite|txt))?"
)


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
    for path in folder.rglob("*"):
        if not _EXPORTED.fullmatch(path.name):
            raise BadInputError(
                f"cannot write {folder}: it holds {path.name}, which no export wrote; "
                "name a new or empty folder"
            )


@contextmanager
def write_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which then takes the place of `folder`."""
    folder = folder.resolve()
    new, old = beside(folder), beside(folder)
    new.mkdir(parents=True)
    try:
        yield new
        for path in [*new.rglob("*"), new]:
            sync_folder(path)  # files too, now that all are written: one by one is far slower
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        for path in (new, old):
            shutil.rmtree(path, ignore_errors=True)
    sync_folder(folder.parent)

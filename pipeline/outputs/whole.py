"""Writing a file or a folder whole, or not at all."""

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from minebank.engine.errors import BadInputError
from minebank.pipeline.files import reason

_OWN_FILES = Path("/proc/self/fd")


def nearest_folder(path: Path) -> Path:
    """Return the nearest folder above a path that exists."""
    return next(folder for folder in path.absolute().parents if folder.exists())


def link_target(path: Path) -> Path:
    """Return the file that a link leads to, which need not exist. Any other path is its own."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def check_writable(path: Path) -> None:
    """Refuse an output file that cannot be written, before any work is spent on it."""
    try:
        if path.is_dir():
            raise BadInputError(f"cannot write {path}: it is a folder; name a file")
        if path.exists() and not path.is_file():
            raise BadInputError(f"cannot write {path}: it is not a regular file")
        if (target := link_target(path)).is_symlink():
            raise BadInputError(f"cannot write {path}: it is a link that leads in a circle")
        tempfile.TemporaryFile(dir=nearest_folder(target)).close()
    except OSError as error:
        raise BadInputError(f"cannot write {path}: {reason(error)}") from error


@contextmanager
def write_whole(path: Path) -> Iterator[BinaryIO]:
    """Open a file that appears whole or not at all: written beside, synced, then renamed.

    A link stays a link, and the file that it leads to is replaced.
    """
    path = link_target(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = beside(path)
    try:
        with _open_unnamed(path.parent) or temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if not temporary.exists():
                _give_name(file, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    sync_folder(path.parent)


@contextmanager
def write_whole_folder(folder: Path, check: Callable[[Path], None]) -> Iterator[Path]:
    """Yield an empty folder to fill, which then takes the place of `folder`.

    `check` raises if the folder that is there must not be lost.
    """
    folder = folder.resolve()
    new, old = beside(folder), beside(folder)
    new.mkdir(parents=True)
    try:
        yield new
        for path in [*new.rglob("*"), new]:
            sync_folder(path)  # files too, now that all are written: one by one is far slower
        if folder.exists():
            check(folder)
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        for path in (new, old):
            shutil.rmtree(path, ignore_errors=True)
    sync_folder(folder.parent)


def beside(path: Path) -> Path:
    """Return a new hidden name in the same folder, for something not yet whole."""
    return path.parent / f".{path.name[:100]}.{secrets.token_hex(4)}.partial"


def _open_unnamed(folder: Path) -> BinaryIO | None:
    """Open a file that even kill -9 cannot leave behind, where the system has such files."""
    if sys.platform == "linux" and _OWN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def _give_name(file: BinaryIO, name: Path) -> None:
    own_files = os.open(_OWN_FILES, os.O_RDONLY)
    try:
        os.link(str(file.fileno()), name, src_dir_fd=own_files)
    finally:
        os.close(own_files)


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, on systems that can sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

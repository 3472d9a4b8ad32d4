"""Writing a file whole, or not at all."""

import errno
import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from minebank.engine.errors import BadInputError
from minebank.pipeline.files import reason
from minebank.pipeline.outputs.lock import holding

NO_SPACE = errno.ENOSPC, errno.EDQUOT

_OWN_FILES = Path("/proc/self/fd")
_LONGEST_NAME = 100  # of those characters that are repeated in a hidden name beside a file
_PARTIAL = re.compile(r"\.(.+)\.(?:minebank|[0-9a-f]{8})\.partial")  # 1.1.0 drew the digits


def nearest_folder(path: Path) -> Path:
    """Return the nearest folder above a path that exists."""
    return next(folder for folder in path.absolute().parents if folder.exists())


def link_target(path: Path) -> Path:
    """Return the file that a link leads to, which need not exist. Any other path is its own."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def are_equal(one: Path, other: Path) -> bool:
    """Whether both are files, with the same bytes. filecmp would trust its cache."""
    if not (one.is_file() and other.is_file() and one.stat().st_size == other.stat().st_size):
        return False
    return one.samefile(other) or one.read_bytes() == other.read_bytes()


def check_writable(path: Path) -> None:
    """Refuse an output file that cannot be written, before any work is spent on it."""
    with refusing_to_write(path):
        if path.is_dir():
            raise BadInputError(f"cannot write {path}: it is a folder; name a file")
        if path.exists() and not path.is_file():
            raise BadInputError(f"cannot write {path}: it is not a regular file")
        if (target := link_target(path)).is_symlink():
            raise BadInputError(f"cannot write {path}: it is a link that leads in a circle")
        tempfile.TemporaryFile(dir=nearest_folder(target)).close()


@contextmanager
def refusing_to_write(path: Path) -> Iterator[None]:
    """Take what the system refuses as bad input. A full disk is no fault of the input."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_SPACE:
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise BadInputError(f"cannot write {path}: {reason(error)}") from error


@contextmanager
def write_whole(path: Path) -> Iterator[BinaryIO]:
    """Open a file that appears whole or not at all: written beside, synced, then renamed.

    A link stays a link, and the file that it leads to is replaced.
    """
    path = link_target(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = f".{path.name[:_LONGEST_NAME]}.minebank"
    partial = path.with_name(f"{hidden}.partial")
    with ExitStack() as stack:

        def claim_partial() -> Path:
            stack.enter_context(holding(path.with_name(f"{hidden}.lock"), path))
            clear_partials([path])
            stack.callback(partial.unlink, missing_ok=True)
            return partial

        unnamed = _open_unnamed(path.parent)
        with unnamed or claim_partial().open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed:
                _give_name(file, claim_partial())
        partial.replace(path)
    sync_folder(path.parent)


def clear_partials(paths: Iterable[Path]) -> None:
    """Delete what killed runs left of these files. The caller holds their lock."""
    names = defaultdict(set)
    for path in paths:
        names[path.parent].add(path.name[:_LONGEST_NAME])
    for folder, own in names.items():
        for left in folder.glob(".*.partial"):
            if (found := _PARTIAL.fullmatch(left.name)) and found[1] in own:
                with suppress(OSError):
                    left.unlink()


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


def sync_file(path: Path) -> None:
    """Make a file outlast a power cut. Some systems tell only now that the disk is full."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, on systems that can sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

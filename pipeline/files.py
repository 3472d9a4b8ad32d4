"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from minebank.engine.errors import BadInputError

_OWN_FILES = Path("/proc/self/fd")
_MARKS = [  # UTF-32's mark begins with UTF-16's, so it goes first.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def user_path(path: str | os.PathLike[str]) -> Path:
    """Return the path that a user means, for input or output. A leading ~ is the home folder."""
    if not isinstance(path, str | os.PathLike):
        raise BadInputError(f"a path must be text or a Path, not {type(path).__name__}")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's raises for an unknown ~name


def reason(error: OSError) -> str:
    """Return the system's words for what went wrong, such as "permission denied"."""
    return (os.strerror(error.errno) if error.errno else str(error)).lower()


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"cannot read {path}: {reason(error)}") from error
    if len(data) > limit:
        raise BadInputError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def decode(data: bytes) -> str | None:
    """Return UTF-8, -16, -32 or Windows text with plain newlines, or None if it is not text."""
    encodings = [name for mark, name in _MARKS if data.startswith(mark)][:1]
    if not encodings:
        wide = ["utf-16-be" if data[:1] == b"\0" else "utf-16-le"]
        encodings = wide if b"\0" in data[:2] else ["utf-8", "cp1252"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding).replace("\ufeff", "").rstrip("\x1a")
            return None if "\0" in text else text.replace("\r\n", "\n").replace("\r", "\n")
    return None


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

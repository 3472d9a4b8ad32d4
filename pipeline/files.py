"""Reading a user's file: its path, its bytes and its text."""

import codecs
import os
from contextlib import suppress
from pathlib import Path

from minebank.engine.errors import BadInputError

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

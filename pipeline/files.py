"""Reading a user's file: its path, its bytes and its text."""

import io
import math
import os
from pathlib import Path

from minebank.engine.errors import BadInputError

# Where several fit, the first counts. The library's own choice is the one that reads most like
# prose, and a board's rows do not: it would take `X_X` for Chinese.
_ENCODINGS = {"utf_32": 0, "utf_16": 0, "utf_8": 1, "cp1252": 2, "utf_16_le": 3, "utf_16_be": 3}


def user_path(path: str | os.PathLike[str]) -> Path:
    """Return the path that a user means, for input or output. A leading ~ is the home folder."""
    if not isinstance(path, str | os.PathLike):
        raise BadInputError(f"a path must be text or a Path, not {type(path).__name__}")
    whole = os.path.expanduser(path)  # noqa: PTH111 - Path's raises for an unknown ~name
    if whole.startswith("~/"):
        raise BadInputError(f"{whole} is in the home folder, but this user has none")
    return Path(whole)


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
    from charset_normalizer import from_bytes  # slow to import, and a preset does without it

    fitting = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=math.inf)
    for text in map(str, sorted(fitting, key=lambda each: _ENCODINGS[each.encoding])):
        if "\0" not in text:
            newlines = io.IncrementalNewlineDecoder(None, translate=True)
            text = newlines.decode(text.rstrip("\x1a"), final=True)  # from DOS
            return text.removeprefix("\ufeff").replace("\n\ufeff", "\n")  # from joined files
    return None

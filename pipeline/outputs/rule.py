"""The one rule on what an output may replace. Every command asks here before it does any work.

- A file that the user names is replaced, unless it is an input, or a bank or database that
  something of another kind would replace.
- In a folder, only what minebank wrote is replaced or deleted. That is known by a file's content,
  or by the folder's marker, and never by a name.
- `force` lets a file be replaced all the same. It never deletes one.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import TypeAlias

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.whole import check_writable

MARKER = ".minebank-files"

# What a command reads. Anything that names no file, such as None, a preset or a board, is ignored.
Inputs: TypeAlias = Iterable[object]

_SIGNED_WITHIN = 2**26  # bytes


class Kind(Enum):
    """What a file is, as far as the rule cares."""

    BANK = "a bank"
    SQLITE = "a database"
    DUCKDB = "a DuckDB database"
    OTHER = "another kind of file"


def kind_of(path: Path) -> Kind:
    """Tell a file's kind by its first bytes. Any Parquet file counts as a bank."""
    head = _head(path, 16)
    if head.startswith(b"PAR1"):
        return Kind.BANK
    if head == b"SQLite format 3\0":
        return Kind.SQLITE
    return Kind.DUCKDB if head[8:12] == b"DUCK" and head[13:] == bytes(3) else Kind.OTHER


def check_file(
    path: Path, kind: Kind = Kind.OTHER, *, inputs: Inputs = (), force: bool = False
) -> None:
    """Refuse to write a file of this `kind` at a path that the user named, if the rule says so."""
    check_writable(path)
    if force:
        return
    check_not_an_input(path, inputs)
    if (found := kind_of(path)) not in (kind, Kind.OTHER):
        raise refusal(f"{path} is {found.value}, and {kind.value} would replace it")


def is_signed(path: Path, signature: bytes) -> bool:
    return signature in _head(path, _SIGNED_WITHIN)


def check_not_an_input(out: Path, inputs: Inputs) -> None:
    """Refuse a file or folder that is an input, holds one, or lies in a folder that is one."""
    for source in _paths_of(inputs):
        if _lies_in(source, out):
            raise refusal(f"writing {out} would replace {source}, which is an input")
        if _lies_in(out, source):
            raise refusal(f"writing {out} would replace a part of {source}, which is an input")


def check_not_in_an_input(folder: Path, inputs: Inputs) -> None:
    """Refuse a folder that is an input or lies in one, since a rerun would read it."""
    for source in _paths_of(inputs):
        if folder.resolve().is_relative_to(source.resolve()):
            raise refusal(f"writing in {folder} would add to {source}, which is an input")


def _paths_of(inputs: Inputs) -> Iterator[Path]:
    """Yield the inputs that exist. A campaign's folder is only the campaign's own files."""
    for source in inputs:
        # Unlike Path's, this answers False for an ID that is too long to be a file's name.
        path = isinstance(source, str | os.PathLike) and os.fspath(source) and user_path(source)
        if path and os.path.exists(path):  # noqa: PTH110
            yield from [path / name for name in read_marker(path).get("campaign", {})] or [path]


def refusal(fault: str) -> BadInputError:
    """Return the error for an output that only `force` may replace."""
    return BadInputError(f"{fault}; choose another name, or add {option('force', True)}")


def read_marker(folder: Path) -> dict[str, dict[str, list[str]]]:
    """Return the SHA-256 of each file that each command wrote. A damaged marker owns nothing."""
    with suppress(OSError, ValueError, AttributeError, TypeError, RecursionError):
        return {
            command: {name: list(hashes) for name, hashes in files.items()}
            for command, files in json.loads((folder / MARKER).read_bytes()).items()
        }
    return {}


def _lies_in(path: Path, holder: Path) -> bool:
    """Whether a path exists, and is `holder` or is below it, however either is spelt or linked."""
    if not (os.path.exists(path) and os.path.exists(holder)):  # noqa: PTH110 - as in _paths_of
        return False
    if holder.is_dir() and path.parent.resolve().is_relative_to(holder.resolve()):
        return path.name != ".." or _lies_in(path.resolve(), holder)
    return any(map(holder.samefile, [path, *path.resolve().parents]))


def _head(path: Path, size: int) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(size)
    return b""

"""The one rule on what an output may replace. Every command asks here before it does any work.

- A file that the user names is replaced, unless it is an input, or a bank or database that
  something of another kind would replace.
- In a folder, only what minebank wrote is replaced or deleted. That is known by a file's content,
  or by the folder's marker, and never by a name.
- `force` lets a file be replaced all the same. It never deletes one.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import TypeAlias

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.whole import check_writable, link_target, write_whole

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


def check_signed_files(
    folder: Path, signatures: Mapping[str, bytes], *, inputs: Inputs = (), force: bool = False
) -> None:
    """Refuse to write these files in a folder, if one is there and lacks its signature.

    A signature is some bytes that every version of minebank has put in the file of that name.
    """
    inputs = list(inputs)
    for name, signature in signatures.items():
        check_file(path := folder / name, inputs=inputs, force=force)
        if not force and _has_content(path) and not is_signed(path, signature):
            raise _not_ours(path)


def is_signed(path: Path, signature: bytes) -> bool:
    return signature in _head(path, _SIGNED_WITHIN)


def check_not_an_input(out: Path, inputs: Inputs) -> None:
    """Refuse a file or folder that is an input, holds one, or lies in a folder that is one."""
    for source in _paths_of(inputs):
        if _lies_in(source, out):
            raise refusal(f"writing {out} would replace {source}, which is an input")
        if _lies_in(out, source):
            raise refusal(f"writing {out} would replace a part of {source}, which is an input")


def _paths_of(inputs: Inputs) -> Iterator[Path]:
    """Yield the inputs that exist. A campaign's folder is only the campaign's own files."""
    for source in inputs:
        # Unlike Path's, this answers False for an ID that is too long to be a file's name.
        path = isinstance(source, str | os.PathLike) and os.fspath(source) and user_path(source)
        if path and os.path.exists(path):  # noqa: PTH110
            yield from [path / name for name in _read_marker(path).get("campaign", {})] or [path]


def refusal(fault: str) -> BadInputError:
    """Return the error for an output that only `force` may replace."""
    return BadInputError(f"{fault}; choose another name, or add {option('force', True)}")


class OutputFolder:
    """A folder that a command writes files in, perhaps among the user's own.

    Its marker lists the SHA-256 of each file that each `command` wrote, so a file that the user
    has put there, or changed since, is theirs. Names are relative, with forward slashes.
    """

    def __init__(
        self, out: str | os.PathLike[str], command: str, *, inputs: Inputs = (), force: bool = False
    ) -> None:
        if out in ("", "-"):  # an unset variable, or a wish to print
            raise BadInputError(f"{option('out')} takes a folder; name one, or . for this one")
        self.path, self._command = user_path(out), command
        self._inputs, self._force = list(inputs), force

    def check(self, names: Iterable[str]) -> None:
        """Refuse now, before any work, what `write` would refuse of these files."""
        if self.path.exists() and not self.path.is_dir():
            raise BadInputError(f"cannot write in {self.path}: it is a file; name a folder")
        if any(link_target(each).is_symlink() for each in [self.path, *self.path.parents]):
            raise BadInputError(f"cannot write in {self.path}: a link leads in a circle")
        check_writable(self.path / MARKER)
        for source in () if self._force else _paths_of(self._inputs):
            if self.path.resolve().is_relative_to(source.resolve()):  # a rerun would read it
                raise refusal(f"writing in {self.path} would add to {source}, which is an input")
        ours = _read_marker(self.path).get(self._command, {})
        for name in names:
            if os.path.lexists(path := self.path / name):
                check_file(path, kind_of(path), inputs=self._inputs, force=self._force)
                if not self._force and _has_content(path) and not _is_among(path, ours.get(name)):
                    raise _not_ours(path, f"minebank {self._command}")

    def write(self, files: Mapping[str, bytes], *, keep_earlier: bool = False) -> None:
        """Write each file whole, in order. Then delete what only an earlier run wrote."""
        self.check(
            name for name, data in files.items() if _head(self.path / name, len(data) + 1) != data
        )
        earlier = _read_marker(self.path).get(self._command, {})
        new = {name: [hashlib.sha256(data).hexdigest()] for name, data in files.items()}
        # Until all are written, the marker owns both versions, so that a killed run can be rerun.
        self._mark(earlier | {name: earlier.get(name, []) + new[name] for name in new})
        for name, data in files.items():
            with write_whole(self.path / name) as file:
                file.write(data)
        if not keep_earlier:
            for name in earlier.keys() - new.keys():
                self._delete(self.path / name, earlier[name])
        self._mark(earlier | new if keep_earlier else new)

    def _delete(self, path: Path, hashes: list[str]) -> None:
        if path.is_symlink() or not _is_among(path, hashes) or not _lies_in(path, self.path):
            return
        with suppress(BadInputError):
            check_not_an_input(path, self._inputs)
            path.unlink()

    def _mark(self, files: dict[str, list[str]]) -> None:
        text = json.dumps(
            _read_marker(self.path) | {self._command: files}, indent=1, sort_keys=True
        )
        with write_whole(self.path / MARKER) as file:
            file.write(text.encode() + b"\n")


def _read_marker(folder: Path) -> dict[str, dict[str, list[str]]]:
    """Return each command's files and their hashes. A damaged marker owns nothing."""
    with suppress(OSError, ValueError, AttributeError, TypeError, RecursionError):
        return {
            command: {name: list(hashes) for name, hashes in files.items()}
            for command, files in json.loads((folder / MARKER).read_bytes()).items()
        }
    return {}


def _not_ours(path: Path, writer: str = "minebank") -> BadInputError:
    return BadInputError(
        f"{path} was not written by {writer}, or has been changed since; name another folder, "
        f"or add {option('force', True)} to replace it"
    )


def _lies_in(path: Path, holder: Path) -> bool:
    """Whether a path exists, and is `holder` or is below it, however either is spelt or linked."""
    if not (os.path.exists(path) and os.path.exists(holder)):  # noqa: PTH110 - as in _paths_of
        return False
    if holder.is_dir() and path.parent.resolve().is_relative_to(holder.resolve()):
        return path.name != ".." or _lies_in(path.resolve(), holder)
    return any(map(holder.samefile, [path, *path.resolve().parents]))


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _is_among(path: Path, hashes: list[str] | None) -> bool:
    with suppress(OSError):
        if hashes and path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() in hashes
    return False


def _head(path: Path, size: int) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(size)
    return b""

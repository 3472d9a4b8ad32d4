"""Writing a command's files in a folder, perhaps among the user's own."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs import rule
from minebank.pipeline.outputs.switch import aside, locked, names_below, switch
from minebank.pipeline.outputs.whole import are_equal

# Whether minebank wrote a file, to judge by its content. The second path is the file that is to
# replace it, which at the first check is not there yet.
Known: TypeAlias = Callable[[Path, Path], bool]


def signed(signatures: Mapping[str, bytes]) -> Known:
    """Know each of these files by some bytes that every version of minebank has put in it."""
    return lambda old, new: rule.is_signed(old, signatures[old.name])


@contextmanager
def write_folder(
    out: str | os.PathLike[str],
    names: Iterable[str],
    *,
    command: str | None = None,
    known: Known = lambda old, new: False,
    keep_earlier: bool = False,
    inputs: rule.Inputs = (),
    force: bool = False,
) -> Iterator[Path]:
    """Lock the folder `out`, and yield an empty one. Its files then enter `out`, all or none.

    What would be refused of `names` is refused at once, before any work. A file may be replaced if
    it is `known`, or if the marker says that this `command` wrote it. Those that it wrote before,
    and not now, are deleted, unless `keep_earlier`. With no `command` there is no marker.
    """
    if out in ("", "-"):  # an unset variable, or a wish to print
        raise BadInputError(f"{option('out')} takes a folder; name one, or . for this one")
    folder, inputs = user_path(out), list(inputs)

    def check(name: str) -> None:
        old, coming = folder / name, new / name
        if not os.path.lexists(old) or are_equal(old, coming):
            return
        rule.check_file(old, rule.kind_of(old), inputs=inputs, force=force)
        if force or not old.is_file() or not old.stat().st_size or _is_listed(old, ours.get(name)):
            return
        # One that differs from the marker may yet equal the new one. If not, it was edited.
        if (name in ours and coming.exists()) or not known(old, coming):
            raise BadInputError(
                f"{old} was not written by {f'minebank {command}' if command else 'minebank'}, "
                f"or has been changed since; name another folder, or add {option('force', True)} "
                "to replace it"
            )

    with locked(folder), aside(folder) as new:
        if command and not force:
            rule.check_not_in_an_input(folder, inputs)
        marker = rule.read_marker(folder)
        ours = marker.get(command, {}) if command else {}
        for name in names:
            check(name)
        yield new
        for name in (written := names_below(new)):
            check(name)
        stale = [] if keep_earlier else ours.keys() - set(written)
        gone = [name for name in stale if _may_go(folder, name, ours[name], inputs)]
        if command:
            hashes = {name: [_sha256(new / name)] for name in written}
            marker[command] = ours | hashes if keep_earlier else hashes
            text = json.dumps(marker, indent=1, sort_keys=True)
            (new / rule.MARKER).write_bytes(text.encode() + b"\n")
        switch(folder, gone)


def put_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Fill the folder that `write_folder` yields. Names have forward slashes."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _may_go(folder: Path, name: str, hashes: list[str], inputs: rule.Inputs) -> bool:
    """Whether a file is as the marker says, lies in the folder itself, and is no input."""
    path = folder.resolve() / name
    if not _is_listed(path, hashes) or path.resolve() != path or Path(name).anchor:
        return False
    with suppress(BadInputError):
        rule.check_not_an_input(path, inputs)
        return True
    return False


def _is_listed(path: Path, hashes: list[str] | None) -> bool:
    with suppress(OSError):
        if hashes and path.is_file():
            return _sha256(path) in hashes
    return False


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

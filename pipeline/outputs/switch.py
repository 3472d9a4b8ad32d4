"""The one way to change a folder: take the lock, write everything aside, then switch.

The folder itself is never replaced, since it may hold the user's files, or be a mount point or
someone's current folder. So the switch happens inside it, through the outbox:

    new/     the files to come
    old/     the files that they replace, and those that go
    shown    the set that counts: a link to old, and then to new

Each name first becomes a link through `shown`, which changes nothing that a reader sees. One rename
of `shown` then switches them all, and the links become files again. Where links cannot be used,
new/ itself is renamed to `shown`, and the files change one by one. Either way, whoever next takes
the lock only has to make the folder hold what `shown` holds.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.pipeline.outputs.lock import PATIENCE, holding
from minebank.pipeline.outputs.whole import (
    NO_SPACE,
    are_equal,
    clear_partials,
    link_target,
    refusing_to_write,
    sync_file,
    sync_folder,
)

LOCK, OUTBOX = ".minebank-lock", ".minebank-outbox"

_NEW, _OLD, _SHOWN = (f"{OUTBOX}/{name}" for name in ("new", "old", "shown"))
_NEXT = ".minebank-next"  # about to be renamed over a file beside it


@contextmanager
def locked(folder: Path, patience: float = PATIENCE) -> Iterator[None]:
    """Have a folder to ourselves, with a killed run's switch finished or undone.

    A folder that is made here, and stays empty, is removed again.
    """
    with ExitStack() as stack:
        with refusing_to_write(folder):
            if folder.exists() and not folder.is_dir():
                raise BadInputError(f"cannot write in {folder}: it is a file; name a folder")
            if any(link_target(each).is_symlink() for each in [folder, *folder.parents]):
                raise BadInputError(f"cannot write in {folder}: a link leads in a circle")
            real = _real(folder)
            missing = takewhile(lambda each: not each.exists(), [real, *real.parents])
            stack.callback(_remove_if_empty, list(missing))
            stack.enter_context(holding(real / LOCK, folder, patience))
        _settle(real)
        yield


@contextmanager
def aside(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, closed to others, to fill for a `locked` one."""
    try:
        (folder / OUTBOX).mkdir(mode=0o700)
        (folder / _NEW).mkdir()
        yield folder / _NEW
    finally:
        _settle(_real(folder))


def switch(folder: Path, gone: Iterable[str] = ()) -> None:
    """Put the files that lie `aside` in the folder, and delete those named `gone`, all at once."""
    folder = _real(folder)
    new, old, shown = folder / _NEW, folder / _OLD, folder / _SHOWN
    names = sorted({*names_below(new), *gone})
    clear_partials(folder / name for name in names)
    _make_folders(old, names)
    for name in names:
        if (folder / name).is_file():
            _clone(_real(folder / name), old / name)
    _sync_tree(new)
    _sync_parents(old, names)
    if not _can_link(folder, names):
        new.rename(shown)
        return
    shutil.copymode(new, folder / OUTBOX)  # a web server must be able to follow the links
    sync_folder(folder / OUTBOX)
    _make_folders(folder, names)
    for name in names:
        _link(folder / name, _way_to_shown(name))
    _sync_parents(folder, names)
    _link(shown, new.name)


def move_in(folder: Path, *names: str) -> None:
    """Rename files or folders in from `aside`, in turn.

    This is the switch for a set that readers find through its last file, such as a manifest.
    """
    _sync_tree(folder / _NEW)
    clear_partials(folder / name for name in names)
    for name in names:
        (folder / _NEW / name).replace(folder / name)
        sync_folder(folder)


def check_not_half_switched(folder: Path) -> None:
    """Refuse to read a folder that may hold files of two runs."""
    if os.path.isdir(shown := folder / _SHOWN) and not shown.is_symlink():  # noqa: PTH112
        raise BadInputError(
            f"{folder} is only half written; run the command that writes it again, to finish it"
        )


def names_below(folder: Path) -> list[str]:
    """Name each file in a folder and below it, with forward slashes."""
    return [
        (below / name).as_posix()
        for parent, _, files in os.walk(folder)
        for below in [Path(parent).relative_to(folder)]
        for name in files
    ]


def _settle(folder: Path) -> None:
    """Make the folder hold what `shown` holds, and clear the outbox. A kill here does no harm."""
    if (shown := folder / _SHOWN).is_dir():
        sync_folder(folder / OUTBOX)
        staying = set(names_below(shown))
        going = {*names_below(folder / _OLD), *names_below(folder / _NEW)} - staying
        # A page at the top comes after the files that it leads to, and before the old ones go.
        for name in [*sorted(staying, key=lambda name: (-name.count("/"), name)), *going]:
            _settle_file(folder, name, name in staying)
        for parent in {folder / name.rpartition("/")[0] for name in staying | going}:
            _delete(parent / _NEXT)
        emptied = {folder / above for name in going for above in Path(name).parents[:-1]}
        _remove_if_empty(sorted(emptied, reverse=True))
        _sync_parents(folder, staying | going)
        shown.rename(folder / OUTBOX / "settled")
    shutil.rmtree(folder / OUTBOX, ignore_errors=True)


def _settle_file(folder: Path, name: str, stays: bool) -> None:
    path, right = folder / name, folder / _SHOWN / name
    if not (path.is_symlink() and path.readlink() == Path(_way_to_shown(name))):
        path = _real(path)  # the user's link stays a link
        if path.exists() and (are_equal(path, right) or not are_equal(path, folder / _OLD / name)):
            return  # it is done, or else the user has put it there since the kill
    if not stays:
        _delete(path)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # The file stays in the outbox too, for a reader who has just followed the link.
    _clone(right, path.with_name(_NEXT)).replace(path)


def _can_link(folder: Path, names: list[str]) -> bool:
    """Link `shown` to the old set, unless the system has no links or the user's are in the way."""
    parents = {(folder / name).parent for name in names}
    if os.name != "posix" or any(_real(parent) != parent for parent in parents):
        return False
    if any((folder / name).is_symlink() for name in names):
        return False
    try:
        (folder / _SHOWN).symlink_to(Path(_OLD).name)
    except OSError as error:
        if error.errno in NO_SPACE:
            raise
        return False
    return True


def _way_to_shown(name: str) -> str:
    return f"{'../' * name.count('/')}{_SHOWN}/{name}"


def _link(path: Path, target: str) -> None:
    if not os.path.lexists(path):
        path.symlink_to(target)
        return
    _delete(link := path.with_name(_NEXT))
    link.symlink_to(target)
    link.replace(path)


def _clone(source: Path, target: Path) -> Path:
    """Give a file a second name, or else copy it."""
    _delete(target)
    try:
        target.hardlink_to(source)
    except OSError:
        sync_file(Path(shutil.copyfile(source, target)))
    return target


def _delete(path: Path) -> None:
    if os.path.lexists(path):
        path.unlink()


def _make_folders(folder: Path, names: Iterable[str]) -> None:
    for parent in {folder, *((folder / name).parent for name in names)}:
        parent.mkdir(parents=True, exist_ok=True)


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def _sync_tree(folder: Path) -> None:
    """Sync files once all are written: one by one is far slower."""
    for name in (names := names_below(folder)):
        sync_file(folder / name)
    _sync_parents(folder, names)


def _sync_parents(folder: Path, names: Iterable[str]) -> None:
    for parent in {name.rpartition("/")[0] for name in names} | {""}:
        sync_folder(folder / parent)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))

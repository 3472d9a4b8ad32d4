"""The owner's folder beside the site. The site's lock gives one run the use of both."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.options import option
from minebank.pipeline.files import reason
from minebank.pipeline.nightly.index import listed_levels
from minebank.pipeline.outputs import switch
from minebank.pipeline.outputs.whole import NO_SPACE, sync_folder

_LEVELS = "levels"
_SPARE_BYTES = 131_072


class Workspace:
    """What a run keeps out of the site's sight."""

    def __init__(self, site: Path) -> None:
        self.site = site = resolved(site)
        if not site.name:
            raise BadInputError(f"nothing can be kept beside {site}; name a folder inside it")
        self.folder = _private_folder(site)
        self.levels = self.folder / _LEVELS  # the workspaces of a game's levels
        self.seed, self.withdrawn = self.folder / "seed", self.folder / "withdrawn.json"
        self.journal, self.layouts = self.folder / "journal.json", self.folder / "layouts"
        self._work, self._spare = self.folder / "work", self.folder / "spare"
        self._next = self.folder / "next"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Take the site's lock, or leave at once: the run that has it is doing the same job."""
        self._make_folders()
        with switch.locked(self.site, patience=0):
            shutil.rmtree(self.folder / "outbox", ignore_errors=True)  # where 1.1.0 had it
            self._next.unlink(missing_ok=True)
            with suppress(OSError):
                self._spare.write_bytes(os.urandom(_SPARE_BYTES))  # zeros might be compressed
            yield

    def write(self, path: Path, data: bytes) -> None:
        """Write one of the workspace's files whole, and never open to others."""
        with open(self._next, "wb", opener=lambda name, how: os.open(name, how, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._next.replace(path)
        sync_folder(path.parent)

    def work_on(self, name: str) -> Path:
        """Return the folder for one bank's unfinished work, and drop any other bank's."""
        folder = self._work / name
        folder.mkdir(parents=True, exist_ok=True)
        for other in set(self._work.iterdir()) - {folder}:
            shutil.rmtree(other, ignore_errors=True)
        return folder

    def drop_work(self) -> None:
        shutil.rmtree(self._work, ignore_errors=True)

    def make_room(self) -> None:
        """Free enough of a full disk for the manifest and the page that say so."""
        self._spare.unlink(missing_ok=True)

    def _make_folders(self) -> None:
        if self.site.exists() and not self.site.is_dir():
            raise BadInputError(f"{self.site} is a file; {option('folder')} takes a folder")
        try:
            self.site.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise _cannot_make(self.site, error, "name a folder that you can write") from error
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            cure = "it holds the base seed, so create it for this user"
            raise _cannot_make(self.folder, error, cure) from error
        self._check_owner()
        if self.folder.stat().st_mode & 0o077:
            self.folder.chmod(0o700)

    def _check_owner(self) -> None:
        """Refuse root too, whose files would stop the owner's later runs. Root may make a link."""
        if not hasattr(os, "geteuid"):
            return
        user = os.geteuid()
        if self.folder.stat().st_uid != user or self.folder.lstat().st_uid not in (user, 0):
            raise BadInputError(f"{self.folder} belongs to another user; run this as that user")


def resolved(folder: Path) -> Path:
    """Return the real folder, so that every way to name it leads to the same lock and seed."""
    return Path(os.path.realpath(folder))


def _private_folder(site: Path) -> Path:
    """Return the folder beside a site. Beside a game's level all is public, so it goes further."""
    beside, game = site.with_name(f".{site.name}.minebank"), site.parent
    if os.path.lexists(beside) or not game.name:
        return beside
    within = _private_folder(game) / _LEVELS / site.name
    is_level = os.path.lexists(within) or site.name in (listed_levels(game) or [])
    return within if is_level else beside


def _cannot_make(folder: Path, error: OSError, cure: str) -> Exception:
    if error.errno in NO_SPACE:
        return JobFailedError(f"cannot make {folder}: {reason(error)}")
    return BadInputError(f"cannot make {folder}: {reason(error)}; {cure}")

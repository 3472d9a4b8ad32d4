"""The published folder.

Which night is live follows from the nights and the withdrawn dates alone. So wherever a run was
killed, the next one sees what current.parquet and the manifest should be, and makes them so.
"""

import logging
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.options import option
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.files import reason
from minebank.pipeline.nightly import withdrawals
from minebank.pipeline.nightly.manifest import MANIFEST, Manifest, Run
from minebank.pipeline.nightly.nights import (
    BANK,
    Night,
    find_nights,
    remove,
    sha256_of,
    write_object,
)
from minebank.pipeline.nightly.workspace import Workspace
from minebank.pipeline.outputs.switch import aside, move_in

CURRENT = "current.parquet"

_log = logging.getLogger("minebank")


class Site:
    """What the folder holds. Make one only under the lock."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.folder = workspace, workspace.site
        self.manifest = Manifest.read(self.folder)
        self.nights = {night.date: night for night in find_nights(self.folder)}
        self._current = sha256_of(self.folder / CURRENT)
        self._soundness: dict[str, bool] = {}
        self._refuse_foreign_files()
        if self.manifest:
            self.withdrawn = {day for day in self.nights if day in self.manifest.withdrawn}
        else:
            served = self.served
            self.withdrawn = {day for day in self.nights if served and day > served.date}
        self.withdrawn |= withdrawals.recall(workspace, self.nights.values())

    @property
    def live(self) -> Night | None:
        """The night that should be live."""
        newest_first = (self.nights[day] for day in sorted(self.nights, reverse=True))
        standing = (night for night in newest_first if night.date not in self.withdrawn)
        return next(filter(self.is_sound, standing), None)

    @property
    def served(self) -> Night | None:
        """The night whose bank current.parquet is."""
        return next((n for n in self.nights.values() if n.sha256 == self._current), None)

    @property
    def is_settled(self) -> bool:
        """Whether current.parquet and the manifest are what they should be."""
        live, shown = self.live, self.manifest
        if shown is None:
            return live is None
        # An old night leaves the list just before it is pruned, and a kill may come between.
        unlisted = {
            d for d in self.withdrawn if live and d < live.date and d not in shown.withdrawn
        }
        right = self._describe(live, self.folder, unlisted)
        return (
            shown == right
            and shown.bytes in (None, right.bytes)
            and (shown.size is None or (shown.size, shown.grid) == (right.size, right.grid))
            and (not live or live.sha256 == self._current)
        )

    @property
    def shown_grid(self) -> Grid | None:
        """The grid that front ends were last told of."""
        return (self.manifest and self.manifest.live_grid) or grid_of(self.folder / CURRENT)

    def staying(self, tonight: str, keep: int) -> list[Night]:
        """Return the sound nights that will still be kept once tonight's is live."""
        days = sorted({*self.nights, tonight})[-keep:]
        return [one for one in self.nights.values() if one.date in days and self.is_sound(one)]

    def remember_withdrawn(self) -> None:
        withdrawn = (night for night in self.nights.values() if night.date in self.withdrawn)
        withdrawals.remember(self.workspace, withdrawn)

    def bank_of(self, night: Night) -> Path:
        return self.folder / night.date / BANK

    def is_sound(self, night: Night) -> bool:
        if night.date not in self._soundness:
            self._soundness[night.date] = sha256_of(self.bank_of(night)) == night.sha256
            if not self._soundness[night.date]:
                _log.info(f"The bank of {night.date} is damaged or missing.")
        return self._soundness[night.date]

    def restore_dated_bank(self) -> bool:
        """Mend the served night's bank from current.parquet. Return whether there was need."""
        night = self.served
        if night is None or self.is_sound(night):
            return False
        with aside(self.folder) as outbox:
            (outbox / night.date).mkdir()
            copy_file(self.folder / CURRENT, outbox / night.date / BANK)
            move_in(self.folder, f"{night.date}/{BANK}")
        self._soundness[night.date] = True
        return True

    def settle(self, run: Run) -> None:
        with aside(self.folder) as outbox:
            self._switch(outbox, self._describe(self.live, self.folder), run, self.folder)

    def publish(self, night: Night, outbox: Path, run: Run, keep: int) -> None:
        """Move a night in from the outbox, and make it live."""
        self.nights[night.date], self._soundness[night.date] = night, True
        self.withdrawn.discard(night.date)
        self._switch(outbox, self._describe(night, outbox, self.surplus(keep)), run, outbox)

    def note_failure(self, run: Run) -> None:
        """Change `last_run` alone."""
        with aside(self.folder) as outbox:
            manifest = self.manifest or self._describe(self.served, self.folder)
            self._prepare_manifest(outbox, manifest, run)
            move_in(self.folder, MANIFEST)

    def prune(self, keep: int) -> None:
        """Remove old nights. The live bank is in place by now, so trouble here fails nothing."""
        for day in self.surplus(keep):
            try:
                self.remove(self.nights[day])
                _log.info(f"Pruned {day}.")
            except OSError as error:
                _log.info(f"Could not prune {day}: {reason(error)}.")

    def remove(self, night: Night) -> None:
        with aside(self.folder) as outbox:
            remove(self.folder, night, outbox)
        del self.nights[night.date]
        self.withdrawn.discard(night.date)

    def surplus(self, keep: int) -> list[str]:
        """Return the dates before the newest `keep`, but for the live one."""
        live = self.live
        return [day for day in sorted(self.nights)[:-keep] if not live or day != live.date]

    def _switch(self, outbox: Path, manifest: Manifest, run: Run, holder: Path) -> None:
        """Make the manifest's night, whose folder is in `holder`, the live night."""
        # All is written before the first rename, so a full disk cannot stop this half-way.
        names = [manifest.date] if manifest.date and holder == outbox else []
        if manifest.bank and manifest.sha256 != self._current:
            names.append(copy_file(holder / manifest.bank, outbox / CURRENT).name)
        manifest = self._prepare_manifest(outbox, manifest, run)
        self.remember_withdrawn()
        move_in(self.folder, *names, MANIFEST)
        self.manifest, self._current = manifest, manifest.sha256 or self._current

    def _describe(self, live: Night | None, holder: Path, unlisted: Iterable[str] = ()) -> Manifest:
        manifest = Manifest.of(live, sorted(self.withdrawn.difference(unlisted)))
        if live is None:
            return manifest
        bank = holder / live.date / BANK if self.is_sound(live) else self.folder / CURRENT
        grid, before = grid_of(bank), self.shown_grid
        if self.manifest and self.manifest.date == live.date:
            before = self.manifest.replaced_grid
        manifest = replace(manifest, bytes=bank.stat().st_size)
        return manifest.with_grids(grid, before) if grid else manifest

    def _prepare_manifest(self, outbox: Path, manifest: Manifest, run: Run) -> Manifest:
        manifest = replace(manifest, last_run=asdict(run))
        write_object(outbox / MANIFEST, manifest.as_json())
        return manifest

    def _refuse_foreign_files(self) -> None:
        """A web app may have a manifest.json of its own, and it must not be overwritten."""
        for path in self.folder / MANIFEST, self.folder / CURRENT:
            if path.is_dir() or (path.exists() and not (self.manifest or self.nights)):
                raise BadInputError(
                    f"{path} was not written by minebank nightly; move it away, or give "
                    f"{option('folder')} a folder of its own"
                )


def metadata_of(bank: Path) -> Metadata | None:
    """Return what a bank says of itself, or None if it cannot be read."""
    with suppress(BadInputError), BankFile(bank) as file:
        return file.metadata
    return None


def grid_of(bank: Path) -> Grid | None:
    metadata = metadata_of(bank)
    return metadata.grid if metadata else None


def copy_file(source: Path, target: Path) -> Path:
    """Copy a file. With a hard link, damage to one would be damage to both."""
    shutil.copyfile(source, target)
    return target

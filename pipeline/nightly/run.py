"""A night's run from lock to log, and the rollback."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeAlias

from minebank.engine.errors import BadInputError, JobFailedError, MinebankError
from minebank.engine.grids.grid import other_grid
from minebank.engine.native.ahead import PLAYER, RATER, compiling_ahead
from minebank.engine.options import option
from minebank.pipeline.files import reason
from minebank.pipeline.nightly.failures import explain, for_the_public
from minebank.pipeline.nightly.generate import Order, make_bank, make_night
from minebank.pipeline.nightly.journal import Journal, record
from minebank.pipeline.nightly.manifest import Manifest, Outcome, Run
from minebank.pipeline.nightly.memory import memorise
from minebank.pipeline.nightly.nights import STARTER, Night
from minebank.pipeline.nightly.page import warn_of_a_foreign_page, write_page
from minebank.pipeline.nightly.seeds import night_seed, stored_base_seed, warn_if_guessable
from minebank.pipeline.nightly.site import CURRENT, Site, grid_of, metadata_of
from minebank.pipeline.nightly.workspace import Workspace
from minebank.pipeline.outputs.lock import BusyError
from minebank.pipeline.outputs.switch import aside
from minebank.pipeline.pages.words import grid_change
from minebank.pipeline.settings.grids import GRID_KEYS
from minebank.pipeline.settings.model import Settings

Announce: TypeAlias = Callable[[], bool]

_BEGUN = "the {} began and has not ended, so it is still going or was killed"

_log = logging.getLogger("minebank")


class Ending(NamedTuple):
    run: Run
    manifest: Manifest | None


def run_night(order: Order, folder: Path, keep: int, dated: bool, announce: Announce) -> Ending:
    """Make a night live. The settings' seed, if any, is the base seed.

    Once the folder is locked, any failure ends in the manifest, and in the result. If the caller
    `dated` the night, one before the live night is bad input instead. `announce` brings the game's
    index and page up to date, and says whether it could. Until then, they may name an old night.
    """
    workspace = Workspace(folder)
    with workspace.locked():
        site = Site(workspace)
        if dated:
            _check_not_past(order.date, site)
        warn_of_a_foreign_page(workspace.site)
        try:
            run = _run(order, site, keep, announce)
        except BaseException as error:
            why = for_the_public(error, workspace)
            _note_failure(workspace, Run(Outcome.FAILED, why, order.date))
            if not isinstance(error, MinebankError | OSError | MemoryError):
                raise
            run = Run(Outcome.FAILED, explain(error), order.date)
        return Ending(run, Manifest.read(workspace.site))


def note_refusal(
    folder: Path, day: str, error: Exception, named: Sequence[Path], in_game: bool
) -> None:
    """Show that a night could not begin, unless the site has it, or another run is making it."""
    workspace = Workspace(folder)
    manifest = Manifest.if_known(workspace.site)
    if manifest and (day <= str(manifest.date or "") or day in manifest.withdrawn):
        return
    run = Run(Outcome.FAILED, for_the_public(error, workspace, named), day)
    try:
        with workspace.locked():
            Journal.read(workspace).noting(run).write(workspace)
            if manifest:
                write_page(workspace.site)
    except BusyError:
        return
    except (MinebankError, OSError):
        if in_game:  # whose page can tell of a level with an unusable folder
            with suppress(OSError):
                Journal.read(workspace).noting(run).write(workspace)


def roll_back(folder: Path, announce: Announce) -> Ending:
    """Withdraw the live night, and make the one before it live again."""
    workspace = Workspace(folder)
    if not workspace.site.is_dir():
        raise BadInputError(f"there is no folder {folder} to roll back")
    with workspace.locked():
        site = Site(workspace)
        # After a kill, the manifest and current.parquet may differ. Players may have had either.
        shown = [known.date for known in (site.manifest, site.served) if known]
        bad = max(filter(None, shown), default=site.live.date if site.live else "")
        site.withdrawn |= {day for day in site.nights if day >= bad}
        if (live := site.live) is None:
            raise JobFailedError(f"{folder} keeps no earlier night to go back to; nothing changed")
        why = f"withdrew {bad}, so {live.date} is live again"
        run = Run(Outcome.ROLLED_BACK, why + _grid_change(site, site.bank_of(live)), bad)
        warn_of_a_foreign_page(site.folder)
        _show(site, Run(Outcome.UNFINISHED, _BEGUN.format("rollback"), bad))
        with suppress(OSError):  # nothing may stand in a rollback's way
            announce()
        site.settle(run)
        _show_at_last(site)
        return Ending(run, site.manifest)


def _run(order: Order, site: Site, keep: int, announce: Announce) -> Run:
    site.remember_withdrawn()  # the first release kept them in the manifest alone
    run = _heal(site, order.date)
    night, differences = site.nights.get(order.date), ""
    if night and order.date not in site.withdrawn and not site.is_sound(night):
        _show(site)
        announce()
        site.remove(night)
    if order.date not in site.nights:
        _show(site, Run(Outcome.UNFINISHED, _BEGUN.format("run"), order.date))
        announce()
        with compiling_ahead(PLAYER, RATER, workers=order.settings.workers):
            run = _make_and_publish(order, site, keep)
    elif differences := _differences(order, site, site.nights[order.date]):
        _log.warning(
            f"Warning: {order.date} was made with other settings, and these apply only from the "
            f"next night. Give each level its own {option('folder')}."
        )
    site.workspace.drop_work()
    memorise(site, order.date, order.remember)
    is_shown = _show_at_last(site, site.surplus(keep))
    if announce() and is_shown:
        site.prune(keep)
    fate = "was rolled back" if order.date in site.withdrawn else "is finished"
    why = f"{order.date} {fate}, and is not made again"
    if differences:
        why += f", though its settings differ: {differences}"
    elif night and (
        missing := [
            one.format if one.format not in night.exports else one.name
            for one in order.exports
            if night.exports.get(one.format) != one.name
        ]
    ):
        why += f", though it has no export as {' or '.join(missing)}"
    elif night and order.starter and STARTER not in night.files:
        why += ", though it has no starter"
    return run or Run(Outcome.UNCHANGED, why, order.date)


def _differences(order: Order, site: Site, night: Night) -> str:
    """Say how a finished night's settings differ from those asked for now."""
    metadata = metadata_of(site.bank_of(night))
    if not (metadata and metadata.settings):
        return ""
    made, asked = (
        {key: value for key, value in settings.as_table().items() if key not in GRID_KEYS}
        for settings in (metadata.settings, order.settings)
    )
    if (grid := order.settings.grid).as_json() != metadata.grid.as_json():
        made["grid"], asked["grid"] = metadata.grid, other_grid(grid, metadata.grid)
    return "; ".join(
        f"{key} is {made.get(key, 'unset')}, not {asked.get(key, 'unset')}"
        for key in made | asked
        if made.get(key) != asked.get(key)
    )


def _grid_change(site: Site, bank: Path) -> str:
    """Warn if a bank's grid is not the live one's, and return a clause for the run's reason."""
    old, new = site.shown_grid, grid_of(bank)
    if not (old and new) or old == new:
        return ""
    what, change = grid_change(old, new)
    _log.warning(
        f"Warning: THE BOARD'S {what.upper()} CHANGES {change}, which a front end may not "
        f"expect. If that is a mistake, roll back, and give each level its own {option('folder')}."
    )
    return f"; THE {what.upper()} CHANGED {change}"


def _heal(site: Site, tonight: str) -> Run | None:
    """Finish what a dead run left half done, and mend damage. Return how, if there was need."""
    restored, live = site.restore_dated_bank(), site.live
    last = site.manifest.last_run if site.manifest else {}
    failed_late = (last.get("outcome"), last.get("date")) == (Outcome.FAILED, live and live.date)
    if site.is_settled and not restored and not failed_late:
        return None
    why = f"restored the bank, {CURRENT} and the manifest of {live.date}" if live else ""
    run = Run(Outcome.REPAIRED, why or "no night has a sound bank", tonight)
    site.settle(run)
    if not live or live.date != tonight:
        _log.info(f"Repaired the folder: {run.reason}.")
    return run


def _make_and_publish(order: Order, site: Site, keep: int) -> Run:
    _check_not_past(order.date, site)
    place = site.folder / order.date
    if os.path.lexists(place) and (place.is_symlink() or place.is_file() or any(place.iterdir())):
        raise JobFailedError(f"{place} is in the way, and holds no night; move it elsewhere")
    order = replace(order, settings=_tonights(order, site.workspace))
    settings = order.settings
    _log.info(
        f"Making {order.date} in {site.folder}: {settings.grid}, {settings.mines} mines, "
        f"logic {settings.logic}, {settings.per_start} boards a start."
    )
    bank = make_bank(order, site, keep)
    with aside(site.folder) as outbox:
        night = make_night(order, bank, site, outbox)
        why = f"{order.date} is live, with {night.boards:,} boards that passed every check"
        run = Run(Outcome.PUBLISHED, why + _grid_change(site, bank), order.date)
        site.publish(night, outbox, run, keep)
    return run


def _tonights(order: Order, workspace: Workspace) -> Settings:
    """Return the settings with the night's seed in place of the base seed."""
    base = order.settings.seed
    if base is None:
        base = stored_base_seed(workspace)
    warn_if_guessable(base)
    return replace(order.settings, seed=night_seed(base, date.fromisoformat(order.date)))


def _check_not_past(day: str, site: Site) -> None:
    live = site.live
    if live and day < live.date and not (day in site.nights and site.is_sound(site.nights[day])):
        raise BadInputError(
            f"{day} is before the live night, {live.date}; make an old night in another "
            f"{option('folder')}, or if {live.date} is a mistake, delete its folder"
        )


def _show(site: Site, begun: Run | None = None, going: list[str] | None = None) -> bool:
    """Bring the journal and the page up to date, and say whether that could be done."""
    try:
        record(site, begun, going)
    except OSError as error:
        _log.info(f"Could not write the journal: {reason(error)}.")
        write_page(site.folder)  # the manifest may have news for it
        return False
    return write_page(site.folder)


def _show_at_last(site: Site, going: list[str] | None = None) -> bool:
    """As `_show`, but with the spare room if need be: pruning a full disk waits for this."""
    if _show(site, going=going):
        return True
    site.workspace.make_room()
    return _show(site, going=going)


def _note_failure(workspace: Workspace, run: Run) -> None:
    try:
        workspace.make_room()
        # A new Site, since the run may have stopped in the midst of a change.
        Site(workspace).note_failure(run)
        _show(Site(workspace))
    except OSError as error:
        _log.info(f"Could not put the failure in the manifest: {reason(error)}.")

"""A night's run from lock to log, and the rollback."""

import logging
import os
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from minebank.engine.errors import BadInputError, JobFailedError, MinebankError
from minebank.engine.native.ahead import PLAYER, RATER, compiling_ahead
from minebank.engine.options import option
from minebank.pipeline.files import reason
from minebank.pipeline.nightly.failures import explain
from minebank.pipeline.nightly.generate import Order, make_bank, make_night
from minebank.pipeline.nightly.manifest import Manifest, Outcome, Run
from minebank.pipeline.nightly.nights import Night
from minebank.pipeline.nightly.seeds import night_seed, stored_base_seed, warn_if_guessable
from minebank.pipeline.nightly.site import CURRENT, Site, metadata_of, size_of
from minebank.pipeline.nightly.workspace import Workspace
from minebank.pipeline.outputs.switch import aside
from minebank.pipeline.settings.model import Settings

_ADDRESS = re.compile(r"\w+://[^\s;]+|(\[[\w:]+\]|[\w.-]+):\d+\b")
_PATH = re.compile(r'(?<![^\s"])/[^\s":;]+')

_log = logging.getLogger("minebank")


class Ending(NamedTuple):
    run: Run
    manifest: Manifest | None


def run_night(
    order: Order, folder: Path, keep: int, dated: bool, announce: Callable[[], bool]
) -> Ending:
    """Make a night live. The settings' seed, if any, is the base seed.

    Once the folder is locked, any failure ends in the manifest, and in the result. If the caller
    `dated` the night, one before the live night is bad input instead. `announce` brings the game's
    index up to date, and says whether it could. Until then, the index may name an old night.
    """
    workspace = Workspace(folder)
    with workspace.locked():
        site = Site(workspace)
        if dated:
            _check_not_past(order.date, site)
        try:
            run = _run(order, site, keep, announce)
        except BaseException as error:
            why = explain(error)
            _note_failure(
                workspace, Run(Outcome.FAILED, _for_the_public(why, workspace), order.date)
            )
            if not isinstance(error, MinebankError | OSError | MemoryError):
                raise
            run = Run(Outcome.FAILED, why, order.date)
        return Ending(run, Manifest.read(workspace.site))


def roll_back(folder: Path) -> Ending:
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
        run = Run(Outcome.ROLLED_BACK, why + _size_change(site, site.bank_of(live)), bad)
        site.settle(run)
        return Ending(run, site.manifest)


def _run(order: Order, site: Site, keep: int, announce: Callable[[], bool]) -> Run:
    site.remember_withdrawn()  # the first release kept them in the manifest alone
    run = _heal(site, order.date)
    night, differences = site.nights.get(order.date), ""
    if night and order.date not in site.withdrawn and not site.is_sound(night):
        announce()
        site.remove(night)
    if order.date not in site.nights:
        with compiling_ahead(PLAYER, RATER, workers=order.settings.workers):
            run = _make_and_publish(order, site, keep)
    elif differences := _differences(order, site, site.nights[order.date]):
        _log.warning(
            f"Warning: {order.date} was made with other settings, and these apply only from the "
            f"next night. Give each level its own {option('folder')}."
        )
    site.workspace.drop_work()
    if announce():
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
    return run or Run(Outcome.UNCHANGED, why, order.date)


def _differences(order: Order, site: Site, night: Night) -> str:
    """Say how a finished night's settings differ from those asked for now."""
    metadata = metadata_of(site.bank_of(night))
    if not (metadata and metadata.settings):
        return ""
    made, asked = metadata.settings.as_table(), order.settings.as_table()
    return "; ".join(
        f"{key} is {made.get(key, 'unset')}, not {asked.get(key, 'unset')}"
        for key in made | asked
        if made.get(key) != asked.get(key)
    )


def _size_change(site: Site, bank: Path) -> str:
    """Warn if a bank's size is not the live one's, and return a clause for the run's reason."""
    old, new = site.shown_size, size_of(bank)
    if old in (None, new):
        return ""
    _log.warning(
        f"Warning: THE BOARD'S SIZE CHANGES from {old} to {new}, which a front end may not "
        f"expect. If that is a mistake, roll back, and give each level its own {option('folder')}."
    )
    return f"; THE SIZE CHANGED from {old} to {new}"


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
        f"Making {order.date} in {site.folder}: {settings.size_text}, {settings.mines} mines, "
        f"logic {settings.logic}, {settings.per_start} boards a start."
    )
    bank = make_bank(order, site, keep)
    with aside(site.folder) as outbox:
        night = make_night(order, bank, site, outbox)
        why = f"{order.date} is live, with {night.boards:,} boards that passed every check"
        run = Run(Outcome.PUBLISHED, why + _size_change(site, bank), order.date)
        site.publish(night, outbox, run, keep)
    return run


def _tonights(order: Order, workspace: Workspace) -> Settings:
    """Return the settings with the night's seed in place of the base seed."""
    base = order.settings.seed
    if base is None:
        base = stored_base_seed(workspace.seed)
    warn_if_guessable(base)
    return replace(order.settings, seed=night_seed(base, date.fromisoformat(order.date)))


def _check_not_past(day: str, site: Site) -> None:
    live = site.live
    if live and day < live.date and not (day in site.nights and site.is_sound(site.nights[day])):
        raise BadInputError(
            f"{day} is before the live night, {live.date}; make an old night in another "
            f"{option('folder')}, or if {live.date} is a mistake, delete its folder"
        )


def _for_the_public(message: str, workspace: Workspace) -> str:
    """Leave out this machine's paths and the cluster's addresses."""
    message = message.replace(str(workspace.folder), "(private folder)")
    message = message.replace(f"{workspace.site}{os.sep}", "")
    return _PATH.sub("(path)", _ADDRESS.sub("(address)", message))


def _note_failure(workspace: Workspace, run: Run) -> None:
    try:
        workspace.make_room()
        # A new Site, since the run may have stopped in the midst of a change.
        Site(workspace).note_failure(run)
    except OSError as error:
        _log.info(f"Could not put the failure in the manifest: {reason(error)}.")

"""One run for a list of levels.

Each of several levels is a site of its own, in the game's folder, whose index lists them. A lone
level's site is the folder itself.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from minebank.engine.errors import BadInputError, MinebankError
from minebank.engine.options import option
from minebank.pipeline.nightly.failures import explain
from minebank.pipeline.nightly.generate import Order
from minebank.pipeline.nightly.index import INDEX, check_index, listed_levels, write_index
from minebank.pipeline.nightly.manifest import MANIFEST, Manifest, Outcome, Run
from minebank.pipeline.nightly.page import warn_of_a_foreign_page, write_page
from minebank.pipeline.nightly.run import Announce, Ending, note_refusal, roll_back, run_night
from minebank.pipeline.nightly.seeds import level_seed, warn_if_guessable
from minebank.pipeline.nightly.workspace import Workspace, resolved
from minebank.pipeline.outputs.lock import BusyError
from minebank.pipeline.outputs.switch import locked
from minebank.pipeline.settings.parse import suggest

ALONE = ""  # in place of the name of a lone level, which has no folder of that name

_log = logging.getLogger("minebank")


def run_levels(
    orders: Mapping[str, Order], folder: Path, keep: int, dated: bool
) -> dict[str, Ending]:
    """Run each level's night, whatever becomes of the others."""
    endings = {}
    with _prepared(folder, list(orders)) as listed:
        for name, order in orders.items():
            level = name if listed else ALONE
            job = partial(_night, _seeded(order, level), keep, dated, bool(listed))
            endings[level] = _attempt(job, folder, level, listed, order.date)
    return endings


@contextmanager
def showing_refusals(folder: Path, day: str, named: Sequence[Path]) -> Iterator[None]:
    """Put bad input on the pages of a folder that has nights, since it costs them one."""
    try:
        yield
    except BadInputError as error:
        with suppress(MinebankError, OSError):
            if listed := listed_levels(folder):
                with Workspace(folder).locked():
                    for name in listed:
                        if (folder / name).is_dir():
                            note_refusal(folder / name, day, error, [folder, *named], in_game=True)
                    _update_index(folder, listed)
            elif Manifest.read(folder):
                note_refusal(folder, day, error, [folder, *named], in_game=False)
                _update_index(folder, [])
        raise


def roll_back_levels(folder: Path, chosen: Sequence[str]) -> dict[str, Ending]:
    """Roll back some levels, or else all those on which the newest night is live."""
    if not listed_levels(folder):
        return {ALONE: _attempt(roll_back, folder, ALONE, [], "")}
    workspace = Workspace(folder)
    check_index(workspace.site, had_levels=True)
    with workspace.locked():
        listed = listed_levels(folder) or []
        warn_of_a_foreign_page(workspace.site)
        for name in chosen:
            if name not in listed:
                raise BadInputError(f"{folder} has no level {name}; {suggest(name, listed)}")
        live = {name: (Manifest.read(folder / name) or Manifest()).date or "" for name in listed}
        names = dict.fromkeys(chosen) or [n for n in listed if live[n] == max(live.values())]
        return {name: _attempt(roll_back, folder, name, listed, live[name]) for name in names}


@contextmanager
def _prepared(folder: Path, named: list[str]) -> Iterator[list[str]]:
    """Make the folder ready for these levels. Yield those for its index, under the index's lock."""
    if len(named) == 1:
        if levels := listed_levels(folder):
            raise BadInputError(
                f"{folder} holds the levels {', '.join(levels)}; name them all, or run one alone "
                f"with {option('folder', folder / named[0])}"
            )
        yield []
        return
    workspace = Workspace(folder)
    check_index(workspace.site, workspace.levels.is_dir())
    with workspace.locked():
        listed = _all_levels(workspace, named)
        for name in named:
            (workspace.levels / name).mkdir(mode=0o700, parents=True, exist_ok=True)
            _warn_of_a_public_workspace(workspace, name)
        if Manifest.read(folder):
            _log.warning(
                f"Warning: {folder / MANIFEST} is of a single level, and no longer changes. "
                f"Point front ends at {INDEX}."
            )
        warn_of_a_foreign_page(workspace.site)
        yield listed


def _night(
    order: Order, keep: int, dated: bool, in_game: bool, folder: Path, announce: Announce
) -> Ending:
    try:
        return run_night(order, folder, keep, dated, announce)
    except (MinebankError, OSError) as error:  # from before the manifest could be written
        if in_game:
            note_refusal(folder, order.date, error, [folder.parent], in_game)
        raise


def _attempt(
    job: Callable[[Path, Announce], Ending], folder: Path, name: str, listed: list[str], day: str
) -> Ending:
    """Run one level's job. The index follows at once, however that ends."""
    real = resolved(folder)
    try:
        return job(real / name if listed else folder, partial(_update_index, folder, listed))
    except Exception as error:
        if name == ALONE:  # there is no other level to go on with
            raise
        if not isinstance(error, MinebankError | OSError):
            _log.exception(f"The level {name} met an unexpected error.")
        return Ending(Run(Outcome.FAILED, explain(error), day), Manifest.if_known(real / name))
    finally:
        _update_index(folder, listed)


def _update_index(folder: Path, listed: list[str]) -> bool:
    """Write the index and page of these levels, or of a lone level's game. Say if that is done."""
    real = resolved(folder)
    if listed:
        return _write_both(real, listed)
    if real.name in (listed_levels(real.parent) or []):
        try:
            with locked(real.parent, patience=0):
                return _write_both(real.parent, listed_levels(real.parent) or [])
        except BusyError:  # the run that holds the lock writes the index itself
            return False
    return True


def _write_both(folder: Path, listed: list[str]) -> bool:
    try:
        write_index(folder, listed)
    finally:
        is_shown = write_page(folder, listed)
    return is_shown


def _all_levels(workspace: Workspace, named: list[str]) -> list[str]:
    """Return the index's levels. One that is not named stays for as long as its folder does."""
    earlier = listed_levels(workspace.site) or []
    others = [name for name in earlier if name not in named and (workspace.site / name).is_dir()]
    for name in others:
        _log.warning(f"Warning: {name} is not named, and stays as it is. Delete it to retire it.")
    kept = [name for name in earlier if name in named or name in others] if others else []
    return list(dict.fromkeys([*kept, *named]))


def _seeded(order: Order, name: str) -> Order:
    """Give a level its own base seed, or two of one size would share their layouts."""
    if name == ALONE or (base := order.settings.seed) is None:
        return order
    warn_if_guessable(base)
    return replace(order, settings=replace(order.settings, seed=level_seed(base, name)))


def _warn_of_a_public_workspace(game: Workspace, name: str) -> None:
    if (own := Workspace(game.site / name).folder).parent == game.site:
        _log.warning(
            f"Warning: {own} holds a secret seed, and lies in the folder to publish. "
            f"Move its files to {game.levels / name}, and delete it."
        )

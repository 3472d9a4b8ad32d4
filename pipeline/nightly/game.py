"""One run for a list of levels.

Each of several levels is a site of its own, in the game's folder, whose index lists them. A lone
level's site is the folder itself.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from minebank.engine.errors import BadInputError, MinebankError
from minebank.engine.options import option
from minebank.pipeline.nightly.failures import explain
from minebank.pipeline.nightly.generate import Order
from minebank.pipeline.nightly.index import INDEX, check_index, listed_levels, write_index
from minebank.pipeline.nightly.manifest import MANIFEST, Manifest, Outcome, Run
from minebank.pipeline.nightly.run import Ending, roll_back, run_night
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
            announce = partial(_update_index, folder, listed)
            job = partial(
                run_night, _seeded(order, level), keep=keep, dated=dated, announce=announce
            )
            endings[level] = _attempt(job, folder, level, listed, order.date)
    return endings


def roll_back_levels(folder: Path, chosen: Sequence[str]) -> dict[str, Ending]:
    """Roll back some levels, or else all those on which the newest night is live."""
    if not listed_levels(folder):
        return {ALONE: _attempt(roll_back, folder, ALONE, [], "")}
    workspace = Workspace(folder)
    check_index(workspace.site, had_levels=True)
    with workspace.locked():
        listed = listed_levels(folder) or []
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
        yield listed


def _attempt(
    job: Callable[[Path], Ending], folder: Path, name: str, listed: list[str], day: str
) -> Ending:
    """Run one level's job. The index follows at once, however that ends."""
    real = resolved(folder)
    try:
        return job(real / name if listed else folder)
    except Exception as error:
        if name == ALONE:  # there is no other level to go on with
            raise
        if not isinstance(error, MinebankError | OSError):
            _log.exception(f"The level {name} met an unexpected error.")
        return Ending(Run(Outcome.FAILED, explain(error), day), Manifest.if_known(real / name))
    finally:
        _update_index(folder, listed)


def _update_index(folder: Path, listed: list[str]) -> bool:
    """Write the index of these levels, or the one that lists a lone level. Say if it is right."""
    real = resolved(folder)
    if listed:
        write_index(real, listed)
    elif real.name in (listed_levels(real.parent) or []):
        try:
            with locked(real.parent, patience=0):
                write_index(real.parent, listed_levels(real.parent) or [])
        except BusyError:  # the run that holds the lock writes the index itself
            return False
    return True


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

"""One run for all of a game's levels. Each level is a site of its own, in the game's folder."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from minebank.engine.errors import BadInputError, JobFailedError, MinebankError
from minebank.engine.options import option
from minebank.pipeline.nightly import run
from minebank.pipeline.nightly.failures import explain
from minebank.pipeline.nightly.generate import Order
from minebank.pipeline.nightly.index import INDEX, check_index, listed_levels, write_index
from minebank.pipeline.nightly.manifest import MANIFEST, Manifest, Outcome, Run
from minebank.pipeline.nightly.run import Ending, resolved
from minebank.pipeline.nightly.seeds import level_seed, warn_if_guessable
from minebank.pipeline.nightly.workspace import Workspace
from minebank.pipeline.settings.parse import suggest

_log = logging.getLogger("minebank")


def run_levels(
    orders: Mapping[str, Order], folder: Path, keep: int, dated: bool
) -> dict[str, Ending]:
    """Run each level's night, whatever becomes of the others, and keep the index true."""
    workspace = Workspace(resolved(folder))
    check_index(workspace.site, workspace.levels.is_dir())
    with workspace.locked():
        names = _all_levels(workspace, list(orders))
        for name in orders:
            (workspace.levels / name).mkdir(mode=0o700, parents=True, exist_ok=True)
            _warn_of_a_public_workspace(workspace, name)
        if Manifest.read(workspace.site):
            _log.warning(
                f"Warning: {folder / MANIFEST} is of a single level, and no longer changes. "
                f"Point front ends at {INDEX}."
            )
        endings = {}
        for name, order in orders.items():
            job = partial(run.run_night, _seeded(order, name), workspace.site / name, keep, dated)
            endings[name] = _attempt(job, workspace.site, name, names, order.date)
        return endings


def roll_back_levels(folder: Path, chosen: Sequence[str]) -> dict[str, Ending]:
    """Roll back some levels, or else all those on which the newest night is live."""
    workspace = Workspace(resolved(folder))
    check_index(workspace.site, had_levels=True)
    with workspace.locked():
        names = listed_levels(workspace.site) or []
        for name in chosen:
            if name not in names:
                raise BadInputError(f"{folder} has no level {name}; {suggest(name, names)}")
        live = {n: (Manifest.read(workspace.site / n) or Manifest()).date or "" for n in names}
        endings = {}
        for name in chosen or [name for name in names if live[name] == max(live.values())]:
            job = partial(run.roll_back, workspace.site / name)
            endings[name] = _attempt(job, workspace.site, name, names, live[name])
        return endings


def check_not_a_game(folder: Path, name: str) -> None:
    if levels := listed_levels(folder):
        raise BadInputError(
            f"{folder} holds the levels {', '.join(levels)}; name them all, or run one alone "
            f"with {option('folder', folder / name)}"
        )


@contextmanager
def updating_index(site: Path) -> Iterator[None]:
    """Around a run on one site, which may be a level of a game."""
    try:
        yield
    finally:
        game = resolved(site).parent
        if resolved(site).name in (names := listed_levels(game) or []):
            # A run that holds the lock writes the index itself.
            with suppress(JobFailedError), Workspace(game).locked():
                write_index(game, names)


def _attempt(
    job: Callable[[], Ending], folder: Path, name: str, names: Sequence[str], day: str
) -> Ending:
    """Run one level's job. The index follows at once, since its old night may have been pruned."""
    try:
        ending = job()
    except Exception as error:
        if not isinstance(error, MinebankError | OSError):
            _log.exception(f"The level {name} met an unexpected error.")
        manifest = None
        with suppress(BadInputError):
            manifest = Manifest.read(folder / name)
        ending = Ending(Run(Outcome.FAILED, explain(error), day), manifest)
    finally:
        write_index(folder, names)
    return ending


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
    if (base := order.settings.seed) is None:
        return order
    warn_if_guessable(base)
    return replace(order, settings=replace(order.settings, seed=level_seed(base, name)))


def _warn_of_a_public_workspace(game: Workspace, name: str) -> None:
    if (own := Workspace(game.site / name).folder).parent == game.site:
        _log.warning(
            f"Warning: {own} holds a secret seed, and lies in the folder to publish. "
            f"Move its files to {game.levels / name}, and delete it."
        )

"""What to tell someone whose settings give too few boards."""

from collections.abc import Mapping
from dataclasses import replace

from minebank.engine.board import Logic
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.settings.filters import FILTERS
from minebank.pipeline.settings.model import SIDES, Method, Settings

# A run sees only a sample, so it cannot know that no such board exists.
HOPELESS = "these settings look hopeless (such boards may exist, but too few turn up)"

_STRONGER = {Logic.SIMPLE: Logic.PAIR, Logic.PAIR: Logic.BOTH, Logic.BOTH: Logic.COUNT}


def advice(settings: Settings, method: Method, rejected: Mapping[Rejection, int]) -> str:
    """Return a sentence on what to change, from the last filter that any candidate reached."""
    if rejected.get(Rejection.REPEAT) or rejected.get(Rejection.EXCLUDED):
        return (
            "The layouts found are taken already, mirrored or not, so there may be no more: "
            f"{_any_of(_fewer_repeats(settings))}."
        )
    loosened = [name for name in FILTERS if getattr(settings.filters, name) is not None]
    if "needs" in loosened and rejected.get(Rejection.OUTSIDE_3BV):
        loosened.remove("needs")
    cures = [f"{FILTERS[name].looser} {option(name)}" for name in loosened]
    by_3bv = rejected.get(Rejection.OUTSIDE_3BV) and not rejected.get(Rejection.OUTSIDE_DIFFICULTY)
    if by_3bv and not settings.filters.bbbv:
        any_3bv = option("bbbv", "1-9")
        cures += _toward_half_full(settings)
        cures.append(f"{any_3bv}, which allows boards that the first click wins")
    elif cures:
        cures += _other_mines(settings)
    else:
        cures += _other_mines(settings, more=False) or [f"a larger {option('size')}"]
        if stronger := _STRONGER.get(settings.logic):
            cures.append(option("logic", stronger))
    if method == Method.UNIFORM:
        cures.append(option("method", Method.WALK))
    return f"Try {_any_of(cures)}."


def _any_of(cures: list[str]) -> str:
    return f"{', '.join(cures[:-1])}{' or ' * (len(cures) > 1)}{cures[-1]}"


def _fewer_repeats(settings: Settings) -> list[str]:
    cures = {
        f"lower {option('per_start')}": settings.per_start.low > 1,
        "name fewer starts": len(settings.start_squares) > 1,
        f"use a larger {option('size')}": min(settings.size) < SIDES.high,
    }
    mines = [f"use {cure}" for cure in _toward_half_full(settings)]
    return [cure for cure, possible in cures.items() if possible] + mines or ["use other settings"]


def _toward_half_full(settings: Settings) -> list[str]:
    """Both a nearly empty and a nearly full board have few layouts, which one click often wins."""
    crowded = 2 * settings.mines > settings.width * settings.height
    return _other_mines(settings, fewer=crowded, more=not crowded) or _other_mines(settings)


def _other_mines(settings: Settings, *, fewer: bool = True, more: bool = True) -> list[str]:
    """Return the advice to change the number of mines, in a direction that would be accepted."""
    fewer = fewer and _accepts(settings, settings.mines - 1)
    more = more and _accepts(settings, settings.mines + 1)
    if fewer and more:
        return ["another number of mines"]
    return ["fewer mines"] * fewer + ["more mines"] * more


def _accepts(settings: Settings, mines: int) -> bool:
    try:
        replace(settings, mines=mines)
    except BadInputError:
        return False
    return mines > 0

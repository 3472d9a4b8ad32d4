"""What to tell someone whose settings give too few boards."""

from collections.abc import Mapping
from dataclasses import replace

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.settings.filters import FILTERS
from minebank.pipeline.settings.like import REACH
from minebank.pipeline.settings.model import SIDES, Method, Settings

# A run sees only a sample, so it cannot know that no such board exists.
HOPELESS = "these settings look hopeless (such boards may exist, but too few turn up)"

_USUAL_DENSITY = 0.2  # about expert's


def advice(settings: Settings, rejected: Mapping[Rejection, int]) -> str:
    """Return a sentence on what to change, from the last filter that any candidate reached."""
    if rejected.get(Rejection.REPEAT) or rejected.get(Rejection.EXCLUDED):
        return (
            "The layouts found are taken already, mirrored or not, so there may be no more: "
            f"{_any_of(_fewer_repeats(settings))}."
        )
    loosened = [name for name in FILTERS if getattr(settings.filters, name) is not None]
    if "needs" in loosened and rejected.get(Rejection.OUTSIDE_3BV):
        loosened.remove("needs")
    if settings.filters.like:  # its ranges cannot be made wider while it is given
        loosened = [name for name in loosened if name not in REACH]
    cures, why = [f"{FILTERS[name].looser} {option(name)}" for name in loosened], ""
    if settings.filters.like:
        cures.append(f"ranges of your own in its place (it asks for {_ranges(settings)})")
    elif settings.filters.par:  # which follows the size more than the mines
        cures.append(f"another {_size(settings)}")
    by_3bv = rejected.get(Rejection.OUTSIDE_3BV) and not rejected.get(Rejection.OUTSIDE_DIFFICULTY)
    if by_3bv and not settings.filters.bbbv:
        why = "Where no guess is needed, the first click wins. "
        cures += _toward_half_full(settings)
    else:
        cures += _other_mines(settings, more=bool(cures))
    # With `auto`, the walk has been tried or is not needed.
    if settings.method == Method.UNIFORM and not (why or _is_crowded(settings)):
        cures.append(option("method", Method.WALK))
    cures = cures or [f"a larger {_size(settings)}"]
    return f"{why}Try {_any_of(cures)}."


def _size(settings: Settings) -> str:
    return option("shape" if settings.grid.gaps else "size")


def _ranges(settings: Settings) -> str:
    return " ".join(map(settings.filters.spelt, REACH))


def _is_crowded(settings: Settings) -> bool:
    """Whether the mines are so many that only having fewer is sure to help."""
    return 2 * settings.mines > settings.grid.cell_count


def crowded_advice(settings: Settings) -> str | None:
    cures = _toward_half_full(settings) if _is_crowded(settings) else None
    return f"Try {_any_of(cures)}." if cures else None


def _any_of(cures: list[str]) -> str:
    return f"{', '.join(cures[:-1])}{' or ' * (len(cures) > 1)}{cures[-1]}"


def _fewer_repeats(settings: Settings) -> list[str]:
    can_grow = min(settings.size) < SIDES.high and settings.mines > 1
    cures = {
        f"lower {option('per_start')}": settings.per_start.low > 1,
        "name fewer starts": len(settings.start_squares) > 1,
        f"use a larger {_size(settings)}": can_grow and not settings.filters.like,
        f"use another board for {option('like')}": bool(settings.filters.like),
    }
    mines = [f"use {cure}" for cure in _toward_half_full(settings)]
    return [cure for cure, possible in cures.items() if possible] + mines or ["use other settings"]


def _toward_half_full(settings: Settings) -> list[str]:
    """Both a nearly empty and a nearly full board have few layouts, which one click often wins."""
    crowded = _is_crowded(settings)
    return _other_mines(settings, fewer=crowded, more=not crowded) or _other_mines(settings)


def _other_mines(settings: Settings, *, fewer: bool = True, more: bool = True) -> list[str]:
    """Return the advice to change the number of mines, in a direction that would be accepted."""
    fewer = fewer and _accepts(settings, settings.mines - 1)
    more = more and _accepts(settings, settings.mines + 1)
    if fewer and more:
        return ["another number of mines"]
    usual, example = round(_USUAL_DENSITY * settings.grid.cell_count), ""
    on_the_way = usual < settings.mines if fewer else usual > settings.mines
    if on_the_way and not settings.filters and _accepts(settings, usual):
        example = f" (such as {option('mines', usual)})"
    return [f"fewer mines{example}"] * fewer + [f"more mines{example}"] * more


def _accepts(settings: Settings, mines: int) -> bool:
    try:
        replace(settings, mines=mines)
    except BadInputError:
        return False
    return mines > 0

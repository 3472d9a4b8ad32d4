"""What to tell someone whose settings give too few boards."""

from collections.abc import Mapping

from minebank.engine.board import Logic
from minebank.engine.options import option
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.settings.model import Method, Settings

_STRONGER = {Logic.SIMPLE: Logic.PAIR, Logic.PAIR: Logic.BOTH, Logic.BOTH: Logic.COUNT}


def advice(settings: Settings, method: Method, rejected: Mapping[Rejection, int]) -> str:
    """Return a sentence on what to change, from the last filter that any candidate reached."""
    if rejected.get(Rejection.REPEAT) or rejected.get(Rejection.EXCLUDED):
        return (
            "The layouts found are taken already, mirrored or not, so there may be no more: "
            f"lower {option('per_start')}, name fewer starts, or use a larger {option('size')}."
        )
    cures = []
    if settings.filters.bbbv:
        cures.append(f"a wider {option('bbbv')}")
    if settings.filters.needs and not rejected.get(Rejection.OUTSIDE_3BV):
        cures.append(f"a looser {option('needs')}")
    if rejected.get(Rejection.OUTSIDE_3BV) and not settings.filters.bbbv:
        any_3bv = option("bbbv", "1-9")
        cures += ["more mines", f"{any_3bv}, which allows boards that the first click wins"]
    elif cures:
        cures.append("another number of mines")
    else:
        cures.append("fewer mines")
        if stronger := _STRONGER.get(settings.logic):
            cures.append(option("logic", stronger))
    if method == Method.UNIFORM:
        cures.append(option("method", Method.WALK))
    return f"Try {', '.join(cures[:-1])}{' or ' * (len(cures) > 1)}{cures[-1]}."

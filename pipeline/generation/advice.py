"""What to tell someone whose settings give too few boards."""

from collections.abc import Mapping

from minebank.engine.board import Logic
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.settings.model import Method, Settings


def advice(settings: Settings, method: Method, rejected: Mapping[Rejection, int]) -> str:
    """Return a sentence on what to change, from the last filter that any candidate reached."""
    if rejected.get(Rejection.REPEAT) or rejected.get(Rejection.EXCLUDED):
        return (
            "The layouts found are taken already, mirrored or not, so there may be no more: "
            "lower --per-start, name fewer starts, or use a larger --size."
        )
    cures = []
    if settings.bbbv:
        cures.append("a wider --3bv")
    if settings.needs and not rejected.get(Rejection.OUTSIDE_3BV):
        cures.append("a looser --needs")
    if rejected.get(Rejection.OUTSIDE_3BV) and not settings.bbbv:
        cures += ["more mines", "--3bv 1-9, which allows boards that the first click wins"]
    elif cures:
        cures.append("another number of mines")
    else:
        cures.append("fewer mines")
        if settings.logic != Logic.COUNT:
            cures.append(f"--logic {list(Logic)[settings.logic.hardest + 1]}")
    if method == Method.UNIFORM:
        cures.append("--method walk")
    return f"Try {', '.join(cures[:-1])}{' or ' * (len(cures) > 1)}{cures[-1]}."

"""What `hint` found: as data, in a few words, and as an SVG file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from minebank.describe.svg import Panel, sheet
from minebank.engine.drawing import COVERED, Drawing
from minebank.engine.grids.squares import Square
from minebank.engine.hints import Hint, reason_lines
from minebank.engine.options import option
from minebank.pipeline.number_text import counted, risk_percent

_COLOURS = {"safest": "#a9e5bb"}
_KEY = "A green ring is safe, a cross is a mine, and the next step's clues have a frame."
_ODDS_KEY = "A percentage is the odds of a mine, and the safest square is green."


@dataclass(frozen=True, kw_only=True)
class PositionHints:
    """Every hidden square that a position settles, row by row, and the simplest next step.

    `next` passes over mines that are flagged already. `is_guess` says that some hidden square may
    be safe, but none is sure to be. `may_be_more` says that some clues were too tangled to search.
    Then the squares are still sure, but may not be all, and `is_guess` is False.

    On request, `odds` is as `Game.odds()` gives it, and `safest` is the first square with the
    lowest odds, unless all are mines. Both are None if the clues are too tangled.
    """

    width: int
    height: int
    mine_count: int | None
    safe: tuple[Square, ...]
    mines: tuple[Square, ...]
    wrong_flags: tuple[Square, ...]
    is_guess: bool
    next: Hint | None
    may_be_more: bool = False
    odds: list[list[float | None]] | None = None
    safest: Square | None = None

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank hint --json` prints."""
        return dict(json.loads(json.dumps(vars(self), default=asdict)))


def with_odds(
    drawing: Drawing, odds: Sequence[Sequence[float | None]], safest: Square | None
) -> Drawing:
    """Write its odds on each square that is in doubt, in place of any flag."""
    notes = {
        (x, y): risk_percent(risk, "<", ">")
        for y, row in enumerate(odds)
        for x, risk in enumerate(row)
        if risk and risk < 1
    }
    shown, green = drawing.shown.copy(), np.zeros(drawing.shown.shape, np.bool_)
    for x, y in notes:
        shown[y, x] = COVERED
    if safest:
        green[safest[::-1]] = True
    return replace(drawing, shown=shown, notes=notes, classes={"safest": green})


def findings(found: PositionHints, odds_asked: bool) -> Iterator[str]:
    """Yield whether the position is a guess, and then the safest square."""
    if found.safe:
        yield f"No guess needed: {counted(len(found.safe), 'safe square')} can be deduced."
    elif found.may_be_more:
        yield "No safe square was found, but it is not known whether this is a guess."
    elif not found.is_guess:
        yield "Nothing is left to open: every hidden square is a mine."
    elif found.mine_count is None:
        yield (
            f"By the numbers alone, this is a guess. Give {option('mines')}: the total may settle "
            "a square."
        )
    else:
        yield "This is a guess: no square is sure to be safe."
    if found.may_be_more:
        yield "Some clues are too tangled to search, so more squares may be sure than are listed."
    if odds_asked and found.odds is None:
        yield "The clues are too tangled to work out the odds."
    if found.odds and found.safest:
        x, y = found.safest
        risk = found.odds[y][x]
        yield f"Safest: {x},{y}, " + (
            f"with a risk of {risk_percent(risk)}." if risk else "at no risk."
        )


def position_svg(found: PositionHints, drawing: Drawing, odds_asked: bool) -> str:
    heading, *caption = findings(found, odds_asked)
    if found.next:
        first, *steps = reason_lines(found.next)
        caption += [f"Next: {first}", *steps]
    caption.append(_KEY + f" {_ODDS_KEY}" * bool(found.odds))
    return sheet(heading, [Panel(heading, drawing, caption)], _COLOURS)

"""What `hint` found, in a few words and as an SVG file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from minebank.describe.svg import Panel, sheet
from minebank.engine.board import Square
from minebank.engine.drawing import COVERED, Drawing
from minebank.engine.options import option
from minebank.pipeline.number_text import counted, risk_percent

if TYPE_CHECKING:
    from minebank.api.hint import PositionHints

_COLOURS = {"safest": "#a9e5bb"}
_KEY = "A green ring is safe, a cross is a mine, and the next step's clues have a frame."
_ODDS_KEY = "A percentage is the odds of a mine, and the safest square is green."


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


def findings(found: "PositionHints", odds_asked: bool) -> Iterator[str]:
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


def position_svg(found: "PositionHints", drawing: Drawing, odds_asked: bool) -> str:
    heading, *caption = findings(found, odds_asked)
    caption += [f"Next: {found.next.reason}"] if found.next else []
    caption.append(_KEY + f" {_ODDS_KEY}" * bool(found.odds))
    return sheet(heading, [Panel(heading, drawing, caption)], _COLOURS)

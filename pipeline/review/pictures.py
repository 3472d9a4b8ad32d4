"""Drawings of a position in a reviewed game."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minebank.engine.drawing import FLAG, FOUND_MINE, FOUND_SAFE, Drawing
from minebank.engine.grids.squares import Square
from minebank.engine.hints import Hint
from minebank.pipeline.review.judging import JudgedGame


def position(game: JudgedGame, number: int, offer: Sequence[Hint] = ()) -> Drawing:
    """Draw what the player saw before a move, with a deduction that was there."""
    drawing = Drawing.of_position(game.shown(number), game.flags(number))
    for x, y in (mine for hint in offer for mine in hint.known_mines):
        if drawing.shown[y, x] != FLAG:
            drawing.shown[y, x] = FOUND_MINE
    for hint in offer:
        drawing.shown[hint.square[::-1]] = FOUND_MINE if hint.mine else FOUND_SAFE
    judgement = game.steps[number - 1].judgement if offer and number < game.end else None
    if judgement and judgement.verdict == "blunder":
        drawing.shown[judgement.square[::-1]] = FOUND_MINE
    return replace(drawing, highlighted=sorted({clue for hint in offer for clue in hint.clues}))


def close_up(
    drawing: Drawing, squares: Sequence[Square], least: int
) -> tuple[Drawing, range, range]:
    """Return the part around some squares, and its columns and rows: `least` of each, or more."""
    spans = []
    for along, side in zip(np.transpose(squares).tolist(), drawing.shown.shape[::-1], strict=True):
        length = min(max(max(along) - min(along) + 3, least), side)
        first = min(max((min(along) + max(along) + 1 - length) // 2, 0), side - length)
        spans.append(range(first, first + length))
    xs, ys = spans
    window = np.ix_(ys, xs)
    lit = [(x - xs[0], y - ys[0]) for x, y in drawing.highlighted if x in xs and y in ys]
    classes = {name: marked[window] for name, marked in drawing.classes.items()}
    return Drawing(drawing.shown[window], None, lit, classes), xs, ys

"""Drawings of a position in a reviewed game."""

from collections.abc import Sequence
from dataclasses import replace

from minebank.engine.drawing import FLAG, FOUND_MINE, FOUND_SAFE, Drawing
from minebank.engine.grids.grid import tiling_of
from minebank.engine.grids.squares import Square
from minebank.engine.hints import Hint
from minebank.pipeline.review.judging import JudgedGame


def position(game: JudgedGame, number: int, offer: Sequence[Hint] = ()) -> Drawing:
    """Draw what the player saw before a move, with a deduction that was there."""
    drawing = Drawing.of_position(game.shown(number), game.flags(number), game.board.grid)
    for x, y in (mine for hint in offer for mine in hint.known_mines):
        if drawing.shown[y, x] != FLAG:
            drawing.shown[y, x] = FOUND_MINE
    for hint in offer:
        drawing.shown[hint.square[::-1]] = FOUND_MINE if hint.mine else FOUND_SAFE
    judgement = game.steps[number - 1].judgement if offer and number < game.end else None
    if judgement and judgement.verdict == "blunder":
        drawing.shown[judgement.square[::-1]] = FOUND_MINE
    return replace(drawing, highlighted=sorted({clue for hint in offer for clue in hint.clues}))


def close_up(drawing: Drawing, squares: Sequence[Square], least: int) -> Drawing:
    """Return the part around some squares, with `least` columns and rows, or more."""
    grid, (xs, ys) = drawing.places.grid, zip(*squares, strict=True)
    touches = [touch for each in tiling_of(grid).touches.values() for touch in each]
    across = max((touch.dx for touch in touches), default=0)
    down = max((touch.dy for touch in touches), default=0)
    window = (
        _span(xs, across, least, grid.width, grid.wrap),
        _span(ys, down, least, grid.height, grid.wrap),
    )
    return replace(drawing, window=window)


def _span(along: Sequence[int], reach: int, least: int, side: int, wrap: bool) -> range:
    """Return the columns, or rows, that hold some squares and their neighbours."""
    low, high = min(along), max(along)
    if wrap:  # the short way may be across the edge
        ways = ((first, first + max((at - first) % side for at in along)) for first in set(along))
        low, high = min(ways, key=lambda way: way[1] - way[0])
    length = min(max(high - low + 1 + 2 * reach, least), side)
    first = (low + high + 1 - length) // 2
    if not wrap:
        first = min(max(first, 0), side - length)
    elif length + reach > side:
        return range(side)
    return range(first, first + length)

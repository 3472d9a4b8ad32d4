"""The covers and marks that a review's script lays on the board."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from minebank.engine.drawing import COVERED, FLAG, FOUND_MINE, FOUND_SAFE, SCREEN, Drawing
from minebank.engine.grids.grid import Grid, tiling_of
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.places import Places
from minebank.engine.polygons import Point

MOVE_COLOUR = "#ffd54a"

_CODES = {"covered": COVERED, "flag": FLAG, "mine": FOUND_MINE, "safe": FOUND_SAFE}
_MOVE = f'fill="{MOVE_COLOUR}" fill-opacity=".6" stroke="#8f4200" stroke-width=".7"'


class Stamps(NamedTuple):
    shapes: Markup  # a set for each cell of the tiling's block, lying on that cell
    box: str  # the view box of the first set
    places: dict[str, Any]  # how the script moves them to other cells


def stamps_for(places: Places) -> Stamps:
    grid, (across, down) = places.grid, tiling_of(places.grid).block
    block = Grid.from_json(across, down, (grid.as_json() or {}) | {"wrap": False, "gaps": []})
    groups = []
    for number, cell in enumerate(squares_of(block.cells)):
        moved = "translate({:.1f} {:.1f})".format(*_corner(places, cell))
        for name, shapes in _set(block, cell).items():
            groups.append(f'<g id="{name}{number or ""}" transform="{moved}">{shapes}</g>')
    (left, top), (right, bottom) = _corner(places, (0, 0)), _corner(places, (across, down))
    width, height = _alone(block, (0, 0), 0).places.extent
    every = {"{},{}".format(*cell): places.of([cell])[1:] for cell in squares_of(grid.cells)}
    return Stamps(
        Markup("".join(groups)),
        f"{left:.1f} {top:.1f} {width} {height}",
        {
            "block": [across, down],
            "repeat": [round(right - left, 4), round(bottom - top, 4)],
            "again": {cell: again for cell, again in every.items() if again},
        },
    )


def _set(block: Grid, cell: Square) -> dict[str, str]:
    clue = replace(_alone(block, cell, 0), highlighted=[cell])
    return {name: _alone(block, cell, code).shapes() for name, code in _CODES.items()} | {
        "clue": "".join(mark.svg() for mark in clue.marks(SCREEN)),
        "move": f'<path d="{clue.places.ground}" {_MOVE}/>',
    }


def _alone(block: Grid, cell: Square, code: int) -> Drawing:
    (x, y), shown = cell, np.full(block.cells.shape, code, np.int8)
    return Drawing(shown, grid=block, window=(range(x, x + 1), range(y, y + 1)))


def _corner(places: Places, place: Square) -> Point:
    xs, ys = zip(*places.outline(place), strict=True)
    return min(xs), min(ys)

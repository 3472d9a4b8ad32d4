"""Whether some outlines overlap.

Level lines through all the corners cut the drawing into bands. In each, the edges must keep their
order from left to right, and go into a cell and out of it by turns.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np


def crossed_or_overlapping(
    outlines: Sequence[Sequence[tuple[int, int]]],
) -> tuple[int, int] | None:
    """Return the places of two that overlap, or one place twice if it is flat or crosses itself."""
    edges = []
    for place, corners in enumerate(outlines):
        sides = list(pairwise([*corners, corners[0]]))
        area = sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in sides)
        if not area:
            return place, place
        edges += [(*a, *b, place, (b[1] < a[1]) == (area > 0)) for a, b in sides if a[1] != b[1]]
    table = np.array(edges)
    tops, bottoms = np.sort(table[:, [1, 3]]).T
    for top, bottom in pairwise(np.unique([tops, bottoms])):
        x, y, far_x, far_y, cell, enters = table[(tops <= top) & (bottoms >= bottom)].T
        # With one division, places that are equal as fractions are equal as floats.
        high, low = ((x * (far_y - at) + far_x * (at - y)) / (far_y - y) for at in (top, bottom))
        order = np.lexsort((enters, low, high))
        cell, enters, low = cell[order], enters[order], low[order]
        wrong = (low[1:] < low[:-1]) | (enters[1:] == enters[:-1])
        wrong |= (enters[:-1] == 1) & (cell[1:] != cell[:-1])
        if len(cell) and not enters[0]:
            return int(cell[0]), int(cell[0])
        for at in np.flatnonzero(wrong):
            return int(min(cell[at : at + 2])), int(max(cell[at : at + 2]))
    return None

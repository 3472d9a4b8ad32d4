"""Grids for tests, and their neighbours worked out plainly, from the drawing."""

import random
from collections import defaultdict

from minebank.engine.grids.grid import Grid, tiling_of
from minebank.engine.grids.neighbours import parts_of

# Octagons, with a diamond where four meet.
OCTAGONS = {
    "unit": [1, 1],
    "repeat": [3, 3],
    "rows": [
        [
            [[1, 0], [2, 0], [3, 1], [3, 2], [2, 3], [1, 3], [0, 2], [0, 1]],
            [[3, 2], [4, 3], [3, 4], [2, 3]],
        ]
    ],
}
SQUARES = {"repeat": [1, 1], "rows": [[[[0, 0], [1, 0], [1, 1], [0, 1]]]]}
RING = Grid(12, 12, gaps=[(x, y) for x in range(4, 8) for y in range(4, 8)])


def cells(grid):
    return {(x, y) for y in range(grid.height) for x in range(grid.width)} - set(grid.gaps)


def random_shape(seed, width, height, kind="square", wrap=False):
    """Return a grid in one part, less some random blocks and single cells."""
    draw = random.Random(seed)
    while True:
        gaps = set()
        for _ in range(width * height // 16):
            x, y, side = draw.randrange(width), draw.randrange(height), draw.choice([1, 1, 2, 3])
            gaps |= {
                (min(x + i // side, width - 1), min(y + i % side, height - 1))
                for i in range(side**2)
            }
        if len(parts_of(grid := Grid(width, height, kind, wrap, gaps))) == 1:
            return grid


class Drawn:
    """Stands for `oracle.around` on any grid."""

    def __init__(self, grid):
        tiling, self.cells = tiling_of(grid), cells(grid)
        across, down = (
            n // b * r for n, b, r in zip(grid.size, tiling.block, tiling.repeat, strict=True)
        )
        self.near, self.edges, at_corner = defaultdict(set), {}, defaultdict(set)
        for cell in self.cells:
            corners = tiling.corners(cell)
            corners = [(x % across, y % down) for x, y in corners] if grid.wrap else corners
            self.edges[cell] = {frozenset((corners[i - 1], at)) for i, at in enumerate(corners)}
            for corner in corners:
                at_corner[corner].add(cell)
        for meeting in at_corner.values():
            for cell in meeting:
                self.near[cell] |= meeting - {cell}
        self.grid = grid

    def __call__(self, square, squares):
        return self.near[square] & squares

    def side_by_side(self, one, other):
        return bool(self.edges[one] & self.edges[other])

    def at(self, x, y):
        return (x % self.grid.width, y % self.grid.height) if self.grid.wrap else (x, y)

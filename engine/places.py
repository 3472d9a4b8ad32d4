"""Where a grid's cells lie in a drawing, in units of which a square has 10."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import minebank.engine.polygons as polygons
from minebank.engine.grids.grid import Grid, tiling_of
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.grids.tiling import Tiling
from minebank.engine.polygons import Point

Window: TypeAlias = tuple[range, range]  # columns and rows. They may run past a wrapped edge
Spot: TypeAlias = tuple[float, float, float]  # a cell's middle, and its room: 1 is a square's


class Places:
    """The places of the cells in a window, with the top-left corner at 0,0.

    A place is named like a cell, but lies on the tiling that has no end. So a cell of a wrapped
    board has more than one, if `beyond` asks for what lies across the edges.

    To colour cells, as in a heat map, fill `area(squares)` for each colour and stroke `lines`.
    """

    def __init__(self, grid: Grid, window: Window, beyond: bool) -> None:
        self.grid, self.window, self._tiling = grid, window, tiling_of(grid)
        self._beyond = beyond and grid.wrap

    @cached_property
    def extent(self) -> Point:
        """The width and height of all that is drawn."""
        (left, top), (right, bottom) = self._bounds
        return round(right - left, 1), round(bottom - top, 1)

    def of(self, squares: Iterable[Square]) -> list[Square]:
        """List the places where some cells are drawn."""
        return [place for square in squares for place in self._places.get(square, ())]

    def spot(self, place: Square) -> Spot:
        (x, y, room), (left, top) = _spot(self._tiling, place), self._bounds[0]
        return round(x - left, 1), round(y - top, 1), room

    def spots(self, squares: Iterable[Square]) -> dict[float, list[tuple[float, float, Square]]]:
        """Group the places of some cells by their room. Each has its middle, and its cell."""
        by_room = defaultdict(list)
        for square in squares:
            for x, y, room in map(self.spot, self.of([square])):
                by_room[room].append((x, y, square))
        # Letters on one line share an SVG element.
        return {room: sorted(each, key=lambda one: one[1]) for room, each in by_room.items()}

    def outline(self, place: Square) -> list[Point]:
        left, top = self._bounds[0]
        return [(x - left, y - top) for x, y in _outline(self._tiling, place)]

    def area(self, squares: Iterable[Square]) -> str:
        """Return the steps of an SVG path around some cells."""
        return self._around(self.of(squares))

    def frames(self, squares: Iterable[Square]) -> str:
        """Return the steps of a line just inside each of some cells."""
        frames = (polygons.inset(self.outline(p), 0.7 * self.spot(p)[2]) for p in self.of(squares))
        return "".join(polygons.path(polygons.edges_of(frame)) for frame in frames)

    @cached_property
    def ground(self) -> str:
        """The steps around every cell."""
        return self.area(self._places)

    @cached_property
    def lines(self) -> str:
        """The steps along every edge, once."""
        outlines = map(self.outline, self.of(self._places))
        edges = {(min(e), max(e)) for corners in outlines for e in polygons.edges_of(corners)}
        return polygons.path(sorted(edges))

    @cached_property
    def across_edges(self) -> str:
        """The steps around the places that only repeat a cell."""
        return self._around(place for place in self._repeats if self._cell(place) in self._places)

    @cached_property
    def edge(self) -> str:
        """The steps around the cells, less those repeats."""
        return self._around(places[0] for places in self._places.values())

    @cached_property
    def names(self) -> tuple[list[int], list[int]]:
        """The numbers of the window's columns, and of its rows."""
        (xs, ys), (width, height) = self.window, self.grid.size
        return [x % width for x in xs], [y % height for y in ys]

    def rulers(self) -> tuple[dict[int, float], dict[int, float]]:
        """Return the x of each column, as in the top row, and the y of each row."""
        (xs, ys), (width, height) = self.window, self.grid.size
        block = xs[: self._tiling.block[0]]
        return {x % width: self.spot((x, ys[0]))[0] for x in xs}, {
            y % height: round(sum(self.spot((x, y))[1] for x in block) / len(block), 1) for y in ys
        }

    @cached_property
    def shifts(self) -> list[float]:
        """How far each row lies to the right of the leftmost, in columns."""
        tiling, (xs, ys) = self._tiling, self.window
        starts = [sum(_spot(tiling, (x, y))[0] for x in range(tiling.block[0])) for y in ys]
        repeat = _spot(tiling, (xs[0] + tiling.block[0], 0))[0] - _spot(tiling, (xs[0], 0))[0]
        return [(start - min(starts)) / repeat for start in starts]

    def _around(self, places: Iterable[Square]) -> str:
        return polygons.path(polygons.border(map(self.outline, places)))

    def _cell(self, place: Square) -> Square:
        return place[0] % self.grid.width, place[1] % self.grid.height

    def _within(self) -> Iterator[Square]:
        return ((x, y) for y in self.window[1] for x in self.window[0])

    @cached_property
    def _repeats(self) -> list[Square]:
        """The places that touch the window, across an edge where it has come full circle."""
        if not self._beyond:
            return []
        (across, down), within = self._tiling.block, set(self._within())
        cells = set(map(self._cell, within))
        near = {
            (x + dx, y + dy)
            for x, y in within
            for dy, dx, _ in self._tiling.touches[x % across, y % down]
        }
        return sorted(place for place in near - within if self._cell(place) in cells)

    @cached_property
    def _places(self) -> dict[Square, list[Square]]:
        places, cells = defaultdict(list), set(squares_of(self.grid.cells))
        for place in (*self._within(), *self._repeats):
            if (cell := self._cell(place)) in cells:
                places[cell].append(place)
        return dict(places)

    @cached_property
    def _bounds(self) -> tuple[Point, Point]:
        every = (*self._within(), *self._repeats)
        xs, ys = zip(*(c for place in every for c in _outline(self._tiling, place)), strict=True)
        return (min(xs), min(ys)), (max(xs), max(ys))


class _PlainPlaces(Places):
    """The same for a plain grid, without tracing: it may have 65,000 squares."""

    @cached_property
    def extent(self) -> Point:
        return 10 * len(self.window[0]), 10 * len(self.window[1])

    def of(self, squares: Iterable[Square]) -> list[Square]:
        xs, ys = self.window
        if (len(xs), len(ys)) == self.grid.size:
            return list(squares)
        return [(x, y) for x, y in squares if x in xs and y in ys]

    def spot(self, place: Square) -> Spot:
        return 10 * (place[0] - self.window[0][0]) + 5, 10 * (place[1] - self.window[1][0]) + 5, 1

    def spots(self, squares: Iterable[Square]) -> dict[float, list[tuple[float, float, Square]]]:
        left, top, _ = self.spot((0, 0))
        spots = [(left + 10 * at[0], top + 10 * at[1], at) for at in self.of(squares)]
        return {1: spots} if spots else {}

    def area(self, squares: Iterable[Square]) -> str:
        return self._repeated(squares, "h10v10h-10z")

    def frames(self, squares: Iterable[Square]) -> str:
        return self._repeated(squares, "m.7 .7h8.6v8.6h-8.6z")

    @cached_property
    def ground(self) -> str:
        return "M0 0h{0}v{1}h-{0}z".format(*self.extent)

    @cached_property
    def edge(self) -> str:
        return self.ground

    @cached_property
    def lines(self) -> str:
        width, height = map(int, self.extent)
        lines = "".join(f"M{x} 0v{height}" for x in range(0, width + 1, 10))
        return lines + "".join(f"M0 {y}h{width}" for y in range(0, height + 1, 10))

    def _repeated(self, squares: Iterable[Square], shape: str) -> str:
        left, top = self.window[0][0], self.window[1][0]
        return "".join(f"M{10 * (x - left)} {10 * (y - top)}{shape}" for x, y in self.of(squares))


@lru_cache(maxsize=16)
def places_of(grid: Grid, window: Window | None = None, beyond: bool = False) -> Places:
    window = window or (range(grid.width), range(grid.height))
    return (_PlainPlaces if grid.plain else Places)(grid, window, beyond)


@lru_cache(maxsize=16)
def _measured(tiling: Tiling) -> tuple[Point, NDArray[np.float64]]:
    """Return the unit that gives the average cell a square's room, and the spots of the block."""
    across, down = tiling.unit
    cells = [[[(x * across, y * down) for x, y in cell] for cell in row] for row in tiling.rows]
    circles = np.array([[polygons.roomiest(polygons.clockwise(c)) for c in row] for row in cells])
    scale = round(5 / float(circles[..., 2].mean()), 3)
    return (across * scale, down * scale), circles * [scale, scale, scale / 5]


def _outline(tiling: Tiling, place: Square) -> list[Point]:
    across, down = _measured(tiling)[0]
    return [(x * across, y * down) for x, y in polygons.clockwise(tiling.corners(place))]


def _spot(tiling: Tiling, place: Square) -> Spot:
    (unit, spots), ((across, x), (down, y)) = _measured(tiling), map(divmod, place, tiling.block)
    left, top, room = spots[y, x].tolist()
    return (
        left + across * tiling.repeat[0] * unit[0],
        top + down * tiling.repeat[1] * unit[1],
        max(round(room, 2), 0.05),
    )

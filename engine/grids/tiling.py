"""A tiling: a block of cells that repeats across and down, and which cells then touch."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeAlias

from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.overlap import crossed_or_overlapping
from minebank.engine.grids.squares import MOST_NEIGHBOURS, Square

Corner: TypeAlias = tuple[int, int]
Corners: TypeAlias = tuple[Corner, ...]

KINDS, DRAWN = ("square", "hex", "triangle"), "drawn"
KEYS = ("unit", "repeat", "rows")

MOST_CELLS, MOST_CORNERS, FARTHEST = 64, 24, 255  # of a block, a cell, and a corner from 0
MOST_REPEATS = 3  # that a block may span
UNITS = 0.01, 100


class Touch(NamedTuple):
    """Where a cell's neighbour is, by their names."""

    dy: int
    dx: int
    side_by_side: bool  # they share an edge


@dataclass(frozen=True)
class Tiling:
    kind: str
    unit: tuple[float, float]
    repeat: tuple[int, int]
    rows: tuple[tuple[Corners, ...], ...]

    @property
    def block(self) -> tuple[int, int]:
        """Its cells across and down."""
        return len(self.rows[0]), len(self.rows)

    def corners(self, square: Square) -> Corners:
        (across, x), (down, y) = map(divmod, square, self.block)
        left, top = across * self.repeat[0], down * self.repeat[1]
        return tuple((left + cx, top + cy) for cx, cy in self.rows[y][x])

    def as_json(self) -> dict[str, Any]:
        rows = [[list(map(list, cell)) for cell in row] for row in self.rows]
        return {"unit": list(self.unit), "repeat": list(self.repeat), "rows": rows}

    @cached_property
    def touches(self) -> dict[Square, list[Touch]]:
        """The neighbours of each cell of the block, row by row, where the tiling has no end."""
        (width, height), (across, down) = self.block, self.repeat
        at_corner = defaultdict(list)
        for x, y in self._cells():
            for cx, cy in self.rows[y][x]:
                at_corner[cx % across, cy % down].append(
                    (x - cx // across * width, y - cy // down * height)
                )
        touches = {}
        for x, y in self._cells():
            others = {
                (ox + cx // across * width, oy + cy // down * height)
                for cx, cy in self.rows[y][x]
                for ox, oy in at_corner[cx % across, cy % down]
            }
            edges = _edges(self.rows[y][x])
            touches[x, y] = sorted(
                Touch(oy - y, ox - x, bool(edges & _edges(self.corners((ox, oy)))))
                for ox, oy in others - {(x, y)}
            )
        return touches

    def _cells(self) -> Iterator[Square]:
        return ((x, y) for y, row in enumerate(self.rows) for x in range(len(row)))


def _edges(corners: Corners) -> set[frozenset[Corner]]:
    return {frozenset((corners[place - 1], corner)) for place, corner in enumerate(corners)}


@cache
def builtin_tiling(kind: str) -> Tiling:
    text = (files("minebank.configs") / "grids" / f"{kind}.toml").read_text("utf-8")
    return _parse(kind, tomllib.loads(text))


def drawn_tiling(keys: Mapping[str, Any]) -> Tiling:
    """Return a user's tiling from the keys of its file, or refuse it."""
    return _checked(_parse(DRAWN, keys))


def _parse(kind: str, keys: Mapping[str, Any]) -> Tiling:
    if unknown := [key for key in keys if key not in KEYS]:
        raise BadInputError(f"a tiling has no key {shown(unknown[0])}, only {', '.join(KEYS)}")
    given: list[Any] = [keys.get("unit", (1, 1)), keys.get("repeat"), keys.get("rows")]
    unit, repeat, rows = given
    if not _is_pair(unit, *UNITS, whole=False):
        raise BadInputError(
            f"a tiling's unit is two lengths from {UNITS[0]} to {UNITS[1]}, such as [0.866, 0.5], "
            f"not {shown(unit)}"
        )
    if not _is_pair(repeat, 1, FARTHEST):
        raise BadInputError(
            f"a tiling needs repeat: two whole numbers from 1 to {FARTHEST}, such as [2, 6]"
            + f", not {shown(repeat)}" * (repeat is not None)
        )
    if not (_is_list(rows) and all(_is_list(row) and len(row) == len(rows[0]) for row in rows)):
        raise BadInputError("a tiling needs rows: lists of cells, with as many cells in each")
    if (count := len(rows) * len(rows[0])) > MOST_CELLS:
        raise BadInputError(
            f"the tiling's block has {count:,} cells, past the limit of {MOST_CELLS}"
        )
    cells = tuple(
        tuple(_corners(cell, x, y) for x, cell in enumerate(row)) for y, row in enumerate(rows)
    )
    return Tiling(kind, (float(unit[0]), float(unit[1])), (int(repeat[0]), int(repeat[1])), cells)


def _corners(cell: Any, x: int, y: int) -> Corners:
    if not (_is_list(cell) and 3 <= len(cell) <= MOST_CORNERS):
        raise BadInputError(
            f"the tiling's cell {x},{y} must list 3 to {MOST_CORNERS} corners, not {shown(cell)}"
        )
    for corner in cell:
        if not _is_pair(corner, -FARTHEST, FARTHEST):
            raise BadInputError(
                f"the tiling's cell {x},{y} has the corner {shown(corner)}, but a corner is two "
                f"whole numbers from -{FARTHEST} to {FARTHEST}"
            )
    corners = tuple((int(cx), int(cy)) for cx, cy in cell)
    if len(set(corners)) < len(corners):
        raise BadInputError(f"the tiling's cell {x},{y} lists a corner twice")
    return corners


def _is_list(value: Any) -> Any:
    return isinstance(value, list | tuple) and value


def _is_pair(value: Any, least: float, most: float, whole: bool = True) -> Any:
    """Some programs write every 7 in JSON as 7.0."""
    return (
        _is_list(value)
        and len(value) == 2
        and all(type(n) in (int, float) and least <= n <= most for n in value)
        and not (whole and any(n % 1 for n in value))
    )


@lru_cache(maxsize=16)  # each board of a file brings its tiling again
def _checked(tiling: Tiling) -> Tiling:
    width, height = tiling.block
    every = [corner for row in tiling.rows for cell in row for corner in cell]
    for way, along, repeat in zip(
        ("across", "down"), zip(*every, strict=True), tiling.repeat, strict=True
    ):
        if (span := max(along) - min(along)) > MOST_REPEATS * repeat:
            raise BadInputError(
                f"the tiling's cells span {span} {way}, but it repeats after {repeat}; "
                f"a block may span {MOST_REPEATS} repeats at most"
            )
    copies = MOST_REPEATS + 1
    patch = [(x, y) for y in range(copies * height) for x in range(copies * width)]
    if wrong := crossed_or_overlapping(list(map(tiling.corners, patch))):
        one, other = ("{},{}".format(*patch[place]) for place in wrong)
        if one == other:
            raise BadInputError(
                f"the tiling's cell {one} is flat or crosses itself; list its corners in order "
                "around it"
            )
        raise BadInputError(
            f"the tiling's cells {one} and {other} overlap; check their corners, and repeat"
        )
    for (x, y), touches in tiling.touches.items():
        if len(touches) > MOST_NEIGHBOURS:
            raise BadInputError(
                f"the tiling's cell {x},{y} shares a corner with {len(touches)} others, but a "
                f"cell may have {MOST_NEIGHBOURS} neighbours at most"
            )
    return tiling

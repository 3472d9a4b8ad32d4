"""The grid, which travels with a board, settings and a bank."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.squares import BLANK, HIDDEN, Square, check_size, check_within
from minebank.engine.grids.tiling import DRAWN, KINDS, Tiling, builtin_tiling, drawn_tiling

MAX_GRID_SIDE = 64  # of any but a plain grid
PLAIN_JSON = {"kind": "square", "wrap": False, "gaps": []}  # where leaving it out will not do


class Grid:
    """The cells of a board, and which are neighbours. It cannot be changed.

    `kind` is `square`, `hex`, `triangle`, or a mapping with the keys of a tiling's file.
    `wrap` joins opposite edges. `gaps` are the places x,y where there is no cell.
    """

    __slots__ = "_gaps", "_key", "_size", "_tiling", "_wrap"
    _gaps: tuple[Square, ...]
    _key: str
    _size: tuple[int, int]
    _tiling: Tiling
    _wrap: bool

    def __init__(
        self,
        width: int,
        height: int,
        kind: str | Mapping[str, Any] = "square",
        wrap: bool = False,
        gaps: Iterable[Square] = (),
    ) -> None:
        if not all(isinstance(side, Integral) for side in (width, height)):
            raise BadInputError(f"a size is two whole numbers, not {shown((width, height))}")
        check_size(width, height)
        self._size, self._tiling, self._wrap = (int(width), int(height)), _tiling(kind), wrap
        if not isinstance(wrap, bool):
            raise BadInputError(f"a grid's wrap is true or false, not {shown(wrap)}")
        places = {check_within("the gap", gap, width, height) for gap in gaps}
        self._gaps = tuple(sorted(places, key=lambda gap: gap[::-1]))
        self._key = f"{self._size}{id_text(self)}{self._tiling.unit}"
        if not self.plain and max(self._size) > MAX_GRID_SIDE:
            raise BadInputError(
                f"the size is {self}, but only a plain rectangle of squares may have a side "
                f"above {MAX_GRID_SIDE}"
            )
        if not self.cell_count:
            raise BadInputError("the shape has no cell: all of it is gaps")
        if wrap:
            _check_wrap(self._tiling, self._size)

    @classmethod
    def from_json(cls, width: int, height: int, value: object) -> Self:
        """Make the grid that a board's JSON has under `grid`. None gives a plain one."""
        if value is None:
            return cls(width, height)
        if not isinstance(value, Mapping) or not isinstance(value.get("gaps", ()), list | tuple):
            raise BadInputError(
                'a grid is like {"kind": "hex", "wrap": false, "gaps": [[0, 0]]}, '
                f"not {shown(value)}"
            )
        keys = dict(value)
        kind, wrap, gaps = keys.pop("kind", "square"), keys.pop("wrap", False), keys.pop("gaps", ())
        if kind == DRAWN:
            kind = keys
        elif kind not in KINDS:
            raise _unknown(kind, DRAWN)
        elif keys:
            raise BadInputError(
                f"a {kind} grid has no key {shown(next(iter(keys)))}, only kind, wrap and gaps"
            )
        return cls(width, height, kind, wrap, map(_whole, gaps))

    def as_json(self) -> dict[str, Any] | None:
        """Return what a board's JSON has under `grid`, which is nothing for a plain one."""
        if self.plain:
            return None
        drawn = self._tiling.as_json() if self.kind == DRAWN else {}
        return {"kind": self.kind, "wrap": self._wrap, "gaps": list(map(list, self._gaps))} | drawn

    @property
    def width(self) -> int:
        return self._size[0]

    @property
    def height(self) -> int:
        return self._size[1]

    @property
    def size(self) -> tuple[int, int]:
        return self._size

    @property
    def kind(self) -> str:
        """`square`, `hex`, `triangle`, or `drawn` for a user's own tiling."""
        return self._tiling.kind

    @property
    def wrap(self) -> bool:
        return self._wrap

    @property
    def gaps(self) -> tuple[Square, ...]:
        """Row by row."""
        return self._gaps

    @property
    def plain(self) -> bool:
        """Whether this is a full rectangle of squares that does not wrap."""
        return self._tiling.kind == "square" and not (self._wrap or self._gaps)

    @property
    def cell_count(self) -> int:
        return self.width * self.height - len(self._gaps)

    @property
    def cells(self) -> NDArray[np.bool_]:
        """Where there is a cell, indexed [y, x]."""
        return _cells(self)

    def neighbours(self, square: Square) -> list[Square]:
        """List the cells that share a corner with one, row by row."""
        (x, y), (width, height), (across, down) = square, self._size, self._tiling.block
        near = [(y + dy, x + dx) for dy, dx, _ in self._tiling.touches[x % across, y % down]]
        if self._wrap:
            near = sorted((ny % height, nx % width) for ny, nx in near)
        near = [(nx, ny) for ny, nx in near if 0 <= nx < width and 0 <= ny < height]
        if self._gaps:
            cells = self.cells
            return [(nx, ny) for nx, ny in near if cells[ny, nx] and cells[y, x]]
        return near

    def outline(self, square: Square) -> list[tuple[float, float]]:
        """List a cell's corners as they are drawn, in order around it. y grows downwards."""
        across, down = self._tiling.unit
        return [(x * across, y * down) for x, y in self._tiling.corners(square)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<Grid {self}>"

    def __str__(self) -> str:
        """Return `30x16`, or such as `10x10 hex, wrapped, with 4 gaps`."""
        count = len(self._gaps)
        words = [f"{self.width}x{self.height}" + f" {self.kind}" * (self.kind != "square")]
        words += ["wrapped"] * self._wrap + [f"with {count:,} gap{'s' * (count > 1)}"] * (count > 0)
        return ", ".join(words) if words[2:] else " ".join(words)


@lru_cache(maxsize=256)
def plain_grid(width: int, height: int) -> Grid:
    """Return `Grid(width, height)`, sooner."""
    return Grid(width, height)


def tiling_of(grid: Grid) -> Tiling:
    return grid._tiling


def is_tabled(grid: Grid) -> bool:
    """Whether the filter needs a table of neighbours. On squares that do not wrap, shifts do."""
    return grid.wrap or grid.kind != "square"


def grid_field(grid: Grid | None) -> dict[str, Any]:
    """Return what a grid adds to an object of JSON, which is nothing for a plain one."""
    return {} if grid is None or grid.plain else {"grid": grid.as_json()}


def id_text(grid: Grid) -> str:
    """Return what a board's id takes from its grid. Banks store ids, so this must not change."""
    if grid.plain:
        return ""
    tiling = tiling_of(grid)
    drawn = [tiling.repeat, tiling.rows] if grid.kind == DRAWN else []
    return json.dumps([grid.kind, grid.wrap, grid.gaps, *drawn], separators=(",", ":"))


def other_grid(grid: Grid, unlike: Grid) -> str:
    """Name a grid beside another. Two shapes, or two tilings, may go by the same words."""
    return "another " * (grid != unlike and str(grid) == str(unlike)) + str(grid)


def check_square(what: str, square: Square, grid: Grid) -> Square:
    """Return a cell of a grid as plain numbers. `what` names it, such as "the start"."""
    width, height = grid._size
    x, y = check_within(what, square, width, height)
    if grid._gaps and not grid.cells[y, x]:
        raise BadInputError(f"{what} {x},{y} is in a gap, where the board has no cell")
    return x, y


def covered(grid: Grid) -> NDArray[np.int8]:
    """Return the position before any click."""
    return np.where(grid.cells, np.int8(HIDDEN), np.int8(BLANK))


@lru_cache(maxsize=64)
def _cells(grid: Grid) -> NDArray[np.bool_]:
    cells = np.ones((grid.height, grid.width), np.bool_)
    for x, y in grid.gaps:
        cells[y, x] = False
    cells.setflags(write=False)
    return cells


def _tiling(kind: object) -> Tiling:
    if isinstance(kind, Mapping):
        return drawn_tiling(kind)
    if kind not in KINDS:
        raise _unknown(kind, "a mapping with the keys of a tiling's file")
    return builtin_tiling(kind)


def _unknown(kind: object, other: str) -> BadInputError:
    return BadInputError(f"unknown grid {shown(kind)}; choose {', '.join(KINDS)} or {other}")


def _whole(pair: Any) -> Any:
    """Some programs write every 7 in JSON as 7.0."""
    if not isinstance(pair, list):
        return pair
    return [int(n) if isinstance(n, float) and n.is_integer() else n for n in pair]


def _check_wrap(tiling: Tiling, size: tuple[int, int]) -> None:
    (width, height), (across, down) = size, tiling.block
    what = f"a {tiling.kind} grid of {width}x{height}"
    whole = width + -width % across, height + -height % down
    if whole != size:
        raise BadInputError(
            f"{what} cannot wrap: its pattern repeats every {across}x{down} cells, and the size "
            f"must be whole blocks of that, such as {whole[0]}x{whole[1]}"
        )
    for (x, y), touches in tiling.touches.items():
        met = {(0, 0), *((dx % width, dy % height) for dy, dx, _ in touches)}
        if len(met) <= len(touches):
            raise BadInputError(
                f"{what} is too small to wrap: the cell {x},{y} would meet itself, or one "
                "neighbour on two sides"
            )

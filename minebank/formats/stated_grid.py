"""What a file or its user says of a grid. Each may say only a part, and the two must agree."""

import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, plain_grid, tiling_of
from minebank.engine.grids.squares import Square
from minebank.engine.grids.tiling import DRAWN, Tiling
from minebank.engine.options import option
from minebank.pipeline.settings.grids import grid_from
from minebank.pipeline.settings.parse import parse_switch

GridKind: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Grid | None
Shape: TypeAlias = str | os.PathLike[str] | None

_ANY_SIZE = 12, 12  # a tiling is the same at every size


class StatedGrid(NamedTuple):
    """None is a part that is not stated. If nothing else states it, it is as on a plain grid."""

    tiling: Tiling | None = None
    wrap: bool | None = None
    gaps: tuple[Square, ...] | None = None  # row by row
    size: tuple[int, int] | None = None

    @classmethod
    def of(cls, grid: Grid) -> "StatedGrid":
        return cls(tiling_of(grid), grid.wrap, grid.gaps, grid.size)

    @classmethod
    def by_options(cls, grid: GridKind, wrap: bool | None, shape: Shape) -> "StatedGrid":
        if grid is None and wrap is None and shape is None:
            return UNSTATED
        if isinstance(grid, Grid):
            return cls.of(grid_from(None, grid, wrap, shape))
        wrap = None if wrap is None else parse_switch("wrap", wrap)
        made = cls.of(grid_from(_ANY_SIZE if shape is None else None, grid, None, shape))
        tiling = None if grid is None else made.tiling
        return cls(tiling, wrap) if shape is None else cls(tiling, wrap, made.gaps, made.size)

    @property
    def has_squares(self) -> bool:
        return self.tiling is None or self.tiling.kind == "square"

    @property
    def plain(self) -> bool:
        return self.has_squares and not (self.wrap or self.gaps)

    @property
    def most_neighbours(self) -> int:
        return max(map(len, self.tiling.touches.values())) if self.tiling else 8

    def joined(self, other: "StatedGrid", by: str = "another key") -> "StatedGrid":
        """Return what both say. `by` names the other, for where they differ."""
        for part, mine, theirs in zip(self._fields, self, other, strict=True):
            if mine is not None and theirs is not None and mine != theirs:
                raise BadInputError(
                    f"this states a grid {self.words_for(part)}, but {by} gives "
                    + ("other gaps" if part == "gaps" and mine else f"one {other.words_for(part)}")
                )
        parts: list[Any] = [b if a is None else a for a, b in zip(self, other, strict=True)]
        return StatedGrid(*parts)

    def under(self, given: "StatedGrid") -> "StatedGrid":
        """Return what a file says, with what its user has given."""
        if given is UNSTATED or self is UNSTATED:
            return self if given is UNSTATED else given
        return self.joined(given, f"{option('grid')}, {option('wrap')} or {option('shape')}")

    def on(self, width: int, height: int) -> Grid:
        """Return the grid of a board of this size."""
        return plain_grid(width, height) if self is UNSTATED else _on(self, width, height)

    def words_for(self, part: str) -> str:
        return {
            "tiling": f"of the kind {self.tiling and self.tiling.kind}",
            "wrap": "that wraps" if self.wrap else "that does not wrap",
            "gaps": "with gaps" if self.gaps else "with no gaps",
            "size": "of {}x{}".format(*self.size or (0, 0)),
        }[part]


UNSTATED = StatedGrid()


@lru_cache(maxsize=64)
def _on(stated: StatedGrid, width: int, height: int) -> Grid:
    if stated.size not in (None, (width, height)):
        raise BadInputError(
            "this is {}x{}, but its grid is given as {}x{}".format(
                width, height, *stated.size or ()
            )
        )
    tiling = stated.tiling
    kind = "square" if not tiling else tiling.as_json() if tiling.kind == DRAWN else tiling.kind
    return Grid(width, height, kind, bool(stated.wrap), stated.gaps or ())

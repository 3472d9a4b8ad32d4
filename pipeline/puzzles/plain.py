"""The rules, labels and page sizes on paper are those of plain rectangles of squares."""

from collections.abc import Mapping
from typing import Any

from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.tiling import DRAWN


def check_plain(grid: Grid) -> None:
    if not grid.plain:
        raise _refusal(str(grid))


def check_plain_settings(fields: Mapping[str, Any]) -> None:
    """Refuse what `parse_table` gave, before its size or mines can bring some other error."""
    if isinstance(kind := fields.get("grid", "square"), Grid):
        check_plain(kind)
    elif kind != "square":
        raise _refusal(kind if isinstance(kind, str) else DRAWN)
    if fields.get("wrap"):
        raise _refusal("wrapped")
    if (shape := fields.get("shape")) and shape.gaps:
        raise _refusal("a shape with gaps")
    if like := fields.get("like"):
        check_plain(like.board.grid)


def _refusal(grid: str) -> BadInputError:
    return BadInputError(
        f"the grid is {grid}, but kits and paper puzzles take only a plain rectangle of squares; "
        "minebank show draws a board of any grid as SVG"
    )

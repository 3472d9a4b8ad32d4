"""The settings `grid`, `wrap` and `shape`, which together with the size give a `Grid`."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.grid import Grid, plain_grid, tiling_of
from minebank.engine.grids.tiling import DRAWN, KEYS, KINDS, drawn_tiling
from minebank.engine.options import option
from minebank.pipeline.files import user_path
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.shape import Shape, parse_shape
from minebank.pipeline.settings.toml_file import names_a_file, read_toml

GRID_KEYS = ("grid", "wrap", "shape")

Kind: TypeAlias = str | Mapping[str, Any]


def grid_from(
    size: tuple[int, int] | None,
    grid: object = None,
    wrap: object = None,
    shape: object = None,
    folder: Path | None = None,
) -> Grid:
    """Return the grid that some settings give. Paths are relative to `folder`.

    A shape, or a `Grid` as `grid`, gives the size. Whatever else is given must agree with it.
    """
    if size and grid is wrap is shape is None:
        return plain_grid(*size)
    kind = "square" if grid is None else parse_grid(grid, folder)
    wraps = wrap is not None and parse.parse_switch("wrap", wrap)
    drawn = None if shape is None else parse_shape(shape, folder)
    if isinstance(kind, Grid):
        agreed = {
            "size": not size or tuple(size) == kind.size,
            "wrap": wrap is None or wraps == kind.wrap,
            "shape": not drawn or drawn == (kind.size, kind.gaps),
        }
        if name := next((name for name, agrees in agreed.items() if not agrees), None):
            raise BadInputError(
                f"the grid is {kind}, which {option(name)} contradicts; leave out {option(name)}"
            )
        return kind
    if drawn and size and tuple(size) != drawn.size:
        raise BadInputError(
            "the shape is {}x{}, but the size is {}x{}; ".format(*drawn.size, *size)
            + f"leave out {option('size')}, which a shape gives"
        )
    if not (size := drawn.size if drawn else size):
        raise BadInputError(f"a grid needs {option('size')} or {option('shape')}")
    return Grid(*size, kind, wraps, drawn.gaps if drawn else ())


def parse_grid(value: object, folder: Path | None = None) -> Kind | Grid:
    """Return a kind's name, or the keys of a tiling, which are read from its file if need be."""
    if isinstance(value, Grid):
        return value
    if isinstance(value, str) and value.startswith("{"):  # as in the command that remakes a bank
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, Mapping):
        if "kind" in value:
            raise BadInputError(
                "grid takes a kind or a tiling's keys, and a board's JSON needs its size too; "
                "in Python, give Grid.from_json(width, height, value)"
            )
        return drawn_tiling(value).as_json()
    if not isinstance(value, str | os.PathLike):
        raise BadInputError(f"grid must be {', '.join(KINDS)} or a .toml file, not {shown(value)}")
    if isinstance(value, str) and not names_a_file("grid", value):
        if (word := value.strip().lower()) in KINDS:
            return word
        raise BadInputError(
            f"unknown grid {shown(value)}; choose {', '.join(KINDS)} or a tiling's .toml file"
        )
    path = (folder or Path()) / user_path(value)
    keys = read_toml(path, KEYS, "repeat = [2, 6]")
    try:
        return drawn_tiling(keys).as_json()
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def grid_table(grid: Grid) -> dict[str, Any]:
    """Return a grid but for its size as a settings file has it, which then needs no other file."""
    kind = tiling_of(grid).as_json() if grid.kind == DRAWN else grid.kind
    shape = Shape.of(grid)
    table = {"grid": kind != "square" and kind, "wrap": grid.wrap, "shape": shape and str(shape)}
    return {key: value for key, value in table.items() if value}


def grid_files(table: Mapping[str, object]) -> tuple[object, ...]:
    """Return the tilings and shapes that some settings name by their paths."""
    return tuple(value for key, value in table.items() if names_a_file(key.strip().lower(), value))

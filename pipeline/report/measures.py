"""The numbers that each board has, by which two sets of boards are compared."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.difficulty.patterns import OFFERED
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.neighbours import with_neighbours
from minebank.engine.grids.squares import squares_of
from minebank.pipeline.bank.rows import Rows, hard_rounds
from minebank.pipeline.pages.summary import TIERS
from minebank.pipeline.report import geometry

Measures: TypeAlias = dict[str, NDArray[Any]]  # a value for each board
Layouts: TypeAlias = NDArray[np.bool_]  # indexed [board, y, x]

LEANS = ("lean to the right", "lean to the bottom")
_TOUCHING = ("mines side by side", "mines one above another", "mines corner to corner")
_NEAR = 3  # steps from the start
_UNITS = {"3BV": "clicks", "par": "s", "rating": "points"} | dict.fromkeys(LEANS, "squares")


def unit(name: str, is_share: bool) -> str:
    """Return what follows a measure's mean. A share has its percent sign."""
    return "" if is_share else _UNITS.get(name, "per board")


def grades(rows: Rows) -> Measures:
    techniques = [technique for technique in Technique if technique < Technique.GUESS]
    return {
        "3BV": rows["bbbv"],
        "openings": rows["openings"],
        "hard rounds": hard_rounds(rows),
        **{f"{technique} boards": rows["technique"] == technique for technique in techniques},
    }


def difficulty(rows: Rows) -> Measures:
    """Return the grades, and their tails: a bank can lose those and keep its means."""
    low, high = np.percentile(rows["bbbv"], [5, 95])
    many = np.percentile(rounds := hard_rounds(rows), 95)
    return grades(rows) | {
        f"boards with 3BV up to {int(low)}": rows["bbbv"] <= int(low),
        f"boards with 3BV from {int(high)}": rows["bbbv"] >= int(high),
        f"boards with {int(many)} or more hard rounds": rounds >= int(many),
    }


def ratings(rows: Rows) -> Measures:
    """Return the measures of rated rows."""
    return {
        "stalls": rows["stalls"],
        "par": rows["par_seconds"],
        "rating": rows["rating"],
        **{f"tier {tier} boards": rows["tier"] == tier for tier in TIERS},
        **{f"{pattern} offered": rows[pattern.column] > 0 for pattern in OFFERED},
    }


def leans(layouts: NDArray[Any], grid: Grid) -> Measures:
    """Sum how far the mines lie past the middle, in squares. Layouts may hold mine frequencies."""
    flat = layouts.reshape(len(layouts), -1)
    return {
        name: np.einsum("bs,s->b", flat, offsets).round(6)
        for name, offsets in zip(LEANS, geometry.offsets(grid), strict=True)
    }


def places(layouts: NDArray[Any], grid: Grid) -> Measures:
    """Return the measures that add up square by square, so layouts may hold mine frequencies."""
    flat, (edge, corners) = layouts.reshape(len(layouts), -1), geometry.rim(grid)
    return leans(layouts, grid) | {
        "mines on the edge": flat[:, edge].sum(axis=1),
        "mines in the corners": flat[:, corners].sum(axis=1),
    }


def patterns(layouts: Layouts, rows: Rows, grid: Grid) -> Measures:
    """Return the places, and what stripes, clumps and a cleared start would change."""
    flat = layouts.reshape(len(layouts), -1)
    touching = (_both_mined(flat, pairs) for pairs in geometry.touching(grid))
    return {
        **places(layouts, grid),
        **dict(zip(_TOUCHING, touching, strict=True)),
        "mines near the start": _count(flat & _near_start(rows, grid)),
    }


def squares(layouts: Layouts, grid: Grid) -> tuple[list[str], NDArray[np.uint8]]:
    """Return names, and the mines [board, measure] in each row, column and cell."""
    names = [
        *(f"mines in row {y}" for y in range(grid.height)),
        *(f"mines in column {x}" for x in range(grid.width)),
        *(f"mines on square {x},{y}" for x, y in squares_of(grid.cells)),
    ]
    mines = layouts.view(np.uint8)
    cells = mines[:, grid.cells] if grid.gaps else mines.reshape(len(mines), -1)
    parts = np.einsum("byx->by", mines), np.einsum("byx->bx", mines), cells
    return names, np.concatenate(parts, axis=1)


def _count(marked: NDArray[np.bool_]) -> NDArray[np.uint16]:
    counts: NDArray[np.uint16] = marked.sum(axis=1, dtype=np.uint16)
    return counts


def _both_mined(flat: NDArray[np.bool_], pairs: NDArray[np.int64]) -> NDArray[np.uint16]:
    """Count the pairs with two mines. Those equally far apart go together, as one shift."""
    counts, apart = np.zeros(len(flat), np.uint16), pairs[1] - pairs[0]
    for step in np.unique(apart):
        both = flat[:, :-step] & flat[:, step:]
        both &= np.isin(np.arange(both.shape[1]), pairs[0, apart == step])
        counts += _count(both)
    return counts


def _near_start(rows: Rows, grid: Grid) -> NDArray[np.bool_]:
    squares = rows["start_y"].astype(np.int64) * grid.width + rows["start_x"]
    starts, which = np.unique(squares, return_inverse=True)
    near: NDArray[np.bool_] = np.arange(grid.cells.size)[:, None] == starts
    for _ in range(_NEAR):
        near = with_neighbours(near, grid)
    return np.ascontiguousarray(near.T)[which]

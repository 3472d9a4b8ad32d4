"""The numbers that each board has, by which two sets of boards are compared."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.difficulty.patterns import OFFERED
from minebank.pipeline.bank.rows import Rows, hard_rounds
from minebank.pipeline.pages.summary import TIERS

Measures: TypeAlias = dict[str, NDArray[Any]]  # a value for each board
Layouts: TypeAlias = NDArray[np.bool_]  # indexed [board, y, x]

LEANS = ("lean to the right", "lean to the bottom")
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


def leans(grids: NDArray[Any]) -> Measures:
    """Sum how far the mines lie past the middle, in squares. Grids may hold mine frequencies."""
    grids = grids.view(np.uint8) if grids.dtype == np.bool_ else grids  # a side is below 256
    lines = np.einsum("byx->bx", grids), np.einsum("byx->by", grids)
    return {
        name: (mines * (np.arange(mines.shape[1]) - (mines.shape[1] - 1) / 2)).sum(axis=1)
        for name, mines in zip(LEANS, lines, strict=True)
    }


def places(grids: NDArray[Any]) -> Measures:
    """Return the measures that add up square by square, so grids may hold mine frequencies."""
    _, height, width = grids.shape
    y, x = np.indices((height, width))
    sides = (x % max(width - 1, 1) == 0).astype(int) + (y % max(height - 1, 1) == 0)
    return leans(grids) | {
        "mines on the edge": grids[:, sides > 0].sum(axis=1),
        "mines in the corners": grids[:, sides > 1].sum(axis=1),
    }


def patterns(layouts: Layouts, rows: Rows) -> Measures:
    """Return the places, and what stripes, clumps and a cleared start would change."""
    return places(layouts) | {
        "mines side by side": _count(layouts[:, :, 1:] & layouts[:, :, :-1]),
        "mines one above another": _count(layouts[:, 1:] & layouts[:, :-1]),
        "mines corner to corner": _count(layouts[:, 1:, 1:] & layouts[:, :-1, :-1])
        + _count(layouts[:, 1:, :-1] & layouts[:, :-1, 1:]),
        "mines near the start": _count(layouts & _near_start(layouts, rows)),
    }


def squares(layouts: Layouts) -> tuple[list[str], NDArray[np.uint8]]:
    """Return names, and the mines [board, measure] in each row, column and square."""
    count, height, width = layouts.shape
    names = [
        *(f"mines in row {y}" for y in range(height)),
        *(f"mines in column {x}" for x in range(width)),
        *(f"mines on square {x},{y}" for y in range(height) for x in range(width)),
    ]
    mines = layouts.view(np.uint8)
    parts = np.einsum("byx->by", mines), np.einsum("byx->bx", mines), mines.reshape(count, -1)
    return names, np.concatenate(parts, axis=1)


def _count(marked: Layouts) -> NDArray[np.uint16]:
    counts: NDArray[np.uint16] = marked.reshape(len(marked), -1).sum(axis=1, dtype=np.uint16)
    return counts


def _near_start(layouts: Layouts, rows: Rows, reach: int = 3) -> Layouts:
    _, height, width = layouts.shape
    across = abs(np.arange(width, dtype=np.int16) - rows["start_x"][:, None]) <= reach
    down = abs(np.arange(height, dtype=np.int16) - rows["start_y"][:, None]) <= reach
    near: Layouts = down[:, :, None] & across[:, None, :]
    return near

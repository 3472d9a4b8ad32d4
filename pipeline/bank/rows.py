"""A bank's rows in memory: a numpy record for each board, with the file's columns as fields."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.grades import GRADES, Fact, record_fields
from minebank.engine.packing import Packed, layout_ids, packed_size, unpack

Rows: TypeAlias = NDArray[np.void]


def row_type(width: int, height: int, facts: tuple[Fact, ...] = GRADES) -> np.dtype[np.void]:
    """Return the record of one row. Its bytes, as they lie, are what format 1's digest covers."""
    return np.dtype(
        [
            ("id", "S16"),
            *((name, "u1") for name in ("width", "height", "start_x", "start_y")),
            ("mine_count", "<u2"),
            ("mines", "u1", (packed_size(width, height),)),
            *record_fields(facts),
        ]
    )


def make_rows(width: int, height: int, mines: Packed, **columns: Any) -> Rows:
    """Make rows from packed layouts. `columns` gives the start, mine count and grade."""
    rows = np.empty(len(mines), row_type(width, height))
    columns |= {"width": width, "height": height, "mines": mines}
    columns["id"] = layout_ids(mines, width, height)
    for name in rows.dtype.names or ():
        rows[name] = columns[name]
    return rows


def join(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Concatenate records as plain bytes, which numpy copies many times faster than by field."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)


def select(rows: Rows, chosen: NDArray[np.bool_]) -> Rows:
    """Return the chosen rows, copied as plain bytes."""
    return np.compress(chosen, rows.view(f"V{rows.itemsize}")).view(rows.dtype)


def board_of(row: np.void) -> Board:
    """Return the board that one row holds."""
    layout = unpack(row["mines"][None], int(row["width"]), int(row["height"]))[0]
    return Board(layout, (int(row["start_x"]), int(row["start_y"])))


def hard_rounds(rows: Rows) -> NDArray[np.int64]:
    """Count each board's rounds that needed more than one clue."""
    rounds = [rows[f"{technique}_rounds"] for technique in ("pair", "search", "count")]
    total: NDArray[np.int64] = np.sum(rounds, axis=0, dtype=np.int64)
    return total

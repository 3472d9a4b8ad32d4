"""A bank's rows in memory: a numpy record for each board, with the file's columns as fields.

No column holds the grid. The record's type does, so a row keeps its grid wherever it is taken.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.difficulty.facts import RATED
from minebank.engine.grades import GRADES, record_fields
from minebank.engine.grading import Grading, grade_packed
from minebank.engine.grids.grid import Grid, plain_grid
from minebank.engine.packing import Packed, layout_ids, pack, packed_size, unpack

Rows: TypeAlias = NDArray[np.void]


@lru_cache(maxsize=64)
def row_type(width: int, height: int, rated: bool = False) -> np.dtype[np.void]:
    """Return the record of one row. A bank's digest covers its bytes as they lie, but `opened`.

    A rated row is a plain row, followed by the RATED facts.
    """
    return np.dtype(
        [
            ("id", "S16"),
            *((name, "u1") for name in ("width", "height", "start_x", "start_y")),
            ("mine_count", "<u2"),
            ("mines", "u1", (packed_size(width, height),)),
            *record_fields(GRADES + RATED if rated else GRADES),
        ]
    )


def row_type_on(grid: Grid, rated: bool = False) -> np.dtype[np.void]:
    """Return the record of a row that knows its grid. `row_type` is that of a plain one."""
    record = row_type(*grid.size, rated)
    return record if grid.plain else np.dtype(record, metadata={"grid": grid})


def grid_of(rows: Rows | np.void) -> Grid:
    """Return the grid of a row, or of one or more rows of a bank."""
    if about := rows.dtype.metadata:
        grid: Grid = about["grid"]
        return grid
    return plain_grid(int(rows["width"].flat[0]), int(rows["height"].flat[0]))


def _retyped(rows: Rows, fields: list[Any]) -> np.dtype[np.void]:
    """Return another record for rows on the same grid."""
    about = rows.dtype.metadata
    return np.dtype(fields, metadata=dict(about)) if about else np.dtype(fields)


def make_rows(grid: Grid, mines: Packed, **columns: Any) -> Rows:
    """Make rows from packed layouts. `columns` gives the start, mine count and grade.

    If it has the RATED facts too, the rows are rated.
    """
    rows = np.empty(len(mines), row_type_on(grid, rated="tier" in columns))
    columns |= {"width": grid.width, "height": grid.height, "mines": mines}
    columns["id"] = layout_ids(mines, grid)
    for name in rows.dtype.names or ():
        rows[name] = columns[name]
    return rows


def graded_rows(boards: Sequence[Board], **wanted: Any) -> tuple[Rows, Grading]:
    """Make rows of boards of one grid that have starts. `wanted` goes to `grade_packed`."""
    packed = pack(np.array([board.layout for board in boards]))
    (grid,) = {board.grid for board in boards}
    x, y = np.array([board.start for board in boards]).T
    grading = grade_packed(packed, grid, x, y, **wanted)
    columns = {name: grading.facts[name] for name in grading.facts.dtype.names or ()}
    return make_rows(grid, packed, start_x=x, start_y=y, **columns), grading


def is_rated(rows: Rows | np.void) -> bool:
    return "tier" in (rows.dtype.names or ())


def rated(rows: Rows, ratings: NDArray[np.void] | None = None) -> Rows:
    """Return rows of one grid with the RATED facts, from their RATING records if those are known.

    Rows that have the facts come back as they are. Only working them out loads the solver.
    """
    if is_rated(rows):
        return rows
    wider = np.zeros(len(rows), _retyped(rows, [*rows.dtype.descr, *record_fields(RATED)]))
    if len(rows):
        bytes_of(wider)[:, : rows.itemsize] = bytes_of(rows)
        ratings = ratings_of(rows) if ratings is None else ratings
        for fact in RATED:
            wider[fact.name] = ratings[fact.name]
    return wider


def unrated(rows: Rows) -> Rows:
    """Return rows without the RATED facts."""
    if not is_rated(rows):
        return rows
    record = _retyped(rows, rows.dtype.descr[: -len(RATED)])
    return np.ascontiguousarray(bytes_of(rows)[:, : record.itemsize]).view(record)[:, 0]


def ratings_of(rows: Rows, unplayed: dict[int, str] | None = None) -> NDArray[np.void]:
    """Work out the RATING records of some rows of one grid, which need no grading again."""
    from minebank.engine.difficulty.rater import rate_many

    return rate_many(
        rows["mines"], grid_of(rows), rows["start_x"], rows["start_y"], unplayed=unplayed
    )


def bytes_of(rows: Rows) -> NDArray[np.uint8]:
    return np.ascontiguousarray(rows).view(np.uint8).reshape(len(rows), rows.itemsize)


def join(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Concatenate records as plain bytes, which numpy copies many times faster than by field."""
    if len(arrays) == 1:
        return arrays[0].view(np.uint8).copy().view(arrays[0].dtype)
    record = next((array for array in arrays if len(array)), arrays[0]).dtype
    assert all(each.dtype.metadata == record.metadata for each in arrays if len(each)), "two grids"
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(record)


def select(rows: Rows, chosen: NDArray[np.bool_]) -> Rows:
    """Return the chosen rows, copied as plain bytes."""
    return np.compress(chosen, rows.view(f"V{rows.itemsize}")).view(rows.dtype)


def board_of(row: np.void) -> Board:
    """Return the board that one row holds."""
    layout = unpack(row["mines"], int(row["width"]), int(row["height"]))
    return Board(layout, (int(row["start_x"]), int(row["start_y"])), grid=grid_of(row))


def hard_rounds(rows: Rows) -> NDArray[np.int64]:
    """Count each board's rounds that needed more than one clue."""
    rounds = [rows[f"{technique}_rounds"] for technique in ("pair", "search", "count")]
    total: NDArray[np.int64] = np.sum(rounds, axis=0, dtype=np.int64)
    return total


def evenly(count: int, among: int) -> NDArray[np.int64]:
    """Return `count` evenly spaced numbers below `among`, or all of them."""
    count = min(count, among)
    return (2 * np.arange(count) + 1) * among // max(2 * count, 1)

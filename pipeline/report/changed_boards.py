"""Which levels of a campaign, or dates of a calendar, are not those of an older one."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from minebank.engine.grids.grid import grid_field
from minebank.pipeline.bank.rows import grid_of
from minebank.pipeline.packs.board_set import BoardSet


def changed_boards(new: BoardSet, old: BoardSet) -> dict[str, Any]:
    """Return the keys that `against` gains if both packs name every board by level, or by date."""
    for by, kind in ("level", int), ("date", str):
        names = [[labels.get(by) for labels in pack.labels or ()] for pack in (new, old)]
        if all(each and all(isinstance(name, kind) for name in each) for each in names):
            changed = list(_changed(new, old, by, set(names[0])))
            shared = len(set(names[0]) & set(names[1]))
            return {"by": by, "shared": shared, "changed": changed}
    return {}


def _changed(new: BoardSet, old: BoardSet, by: str, stated: set[Any]) -> Iterator[dict[str, Any]]:
    now, was = ({labels[by]: _board(row) for row, labels in pack.levels()} for pack in (new, old))
    # One that is stated but not proved fails a check, and is not gone.
    for name in sorted(now.keys() | (was.keys() - stated)):
        if now.get(name) != was.get(name):
            yield {by: name, "old": was.get(name), "new": now.get(name)}


def _board(row: np.void) -> dict[str, Any]:
    grid = grid_of(row)
    return {
        "id": row["id"].decode(),
        "start": [int(row["start_x"]), int(row["start_y"])],
        "size": f"{row['width']}x{row['height']}",
        **grid_field(grid),
        **{name: row[name].item() for name in ("mine_count", "tier", "rating")},
    }

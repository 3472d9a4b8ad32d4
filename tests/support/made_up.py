"""Banks of random layouts with made-up grades, for tests that never solve them."""

import numpy as np

from minebank import Grid
from minebank.engine.board import Logic
from minebank.engine.packing import pack
from minebank.pipeline.bank.file import write_bank
from minebank.pipeline.bank.metadata import IMPORTED, Metadata, StartRecord
from minebank.pipeline.bank.rows import make_rows


def made_up_rows(width, height, starts, per_start, seed=0, density=0.2):
    """Return rows in a bank's order. Each start shows a zero."""
    rng = np.random.default_rng(seed)
    count = len(starts) * per_start
    layouts = rng.random((count, height, width)) < density
    for i, (x, y) in enumerate(starts):
        own = layouts[i * per_start : (i + 1) * per_start]
        own[:, max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2] = False
    start_x, start_y = np.repeat(starts, per_start, axis=0).T
    return make_rows(
        *(Grid(width, height), pack(layouts)),
        start_x=start_x,
        start_y=start_y,
        mine_count=layouts.sum(axis=(1, 2)),
        technique=rng.integers(0, 4, count),
        bbbv=rng.integers(10, 60, count),
        openings=rng.integers(1, 9, count),
        **{f"{name}_rounds": rng.integers(0, 3, count) for name in ("pair", "search", "count")},
    )


def made_up_bank(path, width, height, starts, per_start, **options):
    """Write such a bank, and return its rows."""
    rows = made_up_rows(width, height, starts, per_start, **options)
    records = tuple(StartRecord(start, per_start) for start in starts)
    write_bank(path, Metadata(Grid(width, height), Logic.COUNT, IMPORTED, records), [rows])
    return rows

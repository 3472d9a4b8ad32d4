"""`single` and `pair` for many layouts in step.

Each round of a board waits for the one before, and a stall comes as a surprise to the CPU. Taking a
round of each board in turn, with no branch on its outcome, leaves nothing to wait for.
"""

import numpy as np

from minebank.engine.filter.any_grid import around, by_pair, by_single
from minebank.engine.filter.solver import PAIR, Solver, is_doomed
from minebank.engine.filter.table import Table
from minebank.engine.native.intrinsics import keep_apart, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, some
from minebank.engine.native.scratch import Scratch, array

BATCH = 288  # enough to keep the CPU busy, and few enough for its nearest cache


class Batch(Scratch):
    mines = array(Plane, BATCH)
    undecided = array(Plane, BATCH)
    doomed = array(np.int8, BATCH)
    pair_rounds = array(np.int16, BATCH)
    # Lists of places in the batch.
    moving = array(np.int64, BATCH + 1)
    stalled = array(np.int64, BATCH + 1)


@subkernel
def solve_in_step(batch: Batch, solver: Solver, count: int, hardest: int) -> None:
    """Play the first `count` layouts that are not doomed, as far as `single` and `pair` go."""
    keep_apart()
    table, board = solver.table, solver.board
    moving = begin_batch(batch, solver, count, hardest)
    while moving:
        moving, stalled = single_sweep(batch, table, board, moving)
        if hardest >= PAIR:
            moving = pair_sweep(batch, table, board, moving, stalled)


@inlined
def begin_batch(batch: Batch, solver: Solver, count: int, hardest: int) -> int:
    """Open the start on each board. Those that are not doomed move; return how many."""
    undecided, moving = solver.board & ~around(solver.table, solver.start), wide(0)
    for place in range(count):
        batch.undecided[place], batch.pair_rounds[place] = undecided, 0
        batch.doomed[place] = is_doomed(solver, batch.mines[place], hardest)
        batch.moving[moving] = place
        moving += 1 - batch.doomed[place]
    return moving


@inlined
def single_sweep(batch: Batch, table: Table, board: Plane, count: int) -> tuple[int, int]:
    """Give each moving board a round. Return how many still move, and how many have stalled."""
    moving = stalled = 0
    for i in range(count):
        place = batch.moving[i]
        mines, undecided = batch.mines[place], batch.undecided[place]
        safe = undecided & ~mines
        settled = by_single(table, board & ~mines & ~undecided, mines & undecided, safe)
        batch.undecided[place] = undecided ^ settled
        batch.moving[moving] = batch.stalled[stalled] = place
        moved, unsolved = some(settled), some(safe)
        moving += moved
        stalled += unsolved > moved
    return moving, stalled


@inlined
def pair_sweep(batch: Batch, table: Table, board: Plane, moving: int, stalled: int) -> int:
    """Give each stalled board a round. Those that it helps move on; return how many now do."""
    for i in range(stalled):
        place = batch.stalled[i]
        mines, undecided = batch.mines[place], batch.undecided[place]
        settled = by_pair(table, board & ~mines & ~undecided, mines & undecided, undecided & ~mines)
        batch.undecided[place] = undecided ^ settled
        batch.pair_rounds[place] += some(settled)
        batch.moving[moving] = place
        moving += some(settled)
    return moving

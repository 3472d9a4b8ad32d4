"""Finding few clues that force a deduction, by covering up the others and deducing again."""

import numpy as np

from minebank.engine.links import CELLS
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.scratch import Scratch, array, number
from minebank.engine.player.counting import by_count
from minebank.engine.player.diagram import FIRST_ROOM, Diagram
from minebank.engine.player.position import CLUE, NO_FIT, SAFE, Position
from minebank.engine.player.rounds import by_search

CLASH = -1  # in place of a cell: keep the clues that no layout fits
NO_TOTAL = -1  # in place of the number of mines

# A `count` deduction can rest on the whole frontier. After this many clues have been weighed,
# paring stops: the clues that are left still force the deduction, but may not be few.
_BUDGET = 30_000


class Parer(Scratch):
    mine_count = number()
    budget = number()
    count = number()
    clues = array(np.int32, CELLS)  # those that are kept
    live = array(np.int32, CELLS)  # the position's own, while it holds a trial's


@subkernel
def pare(parer: Parer, position: Position, diagram: Diagram, cell: int, mine_count: int) -> None:
    """Leave in `clues` some live clues that settle a cell, the nearest first."""
    keep_apart()
    keep_loops_plain()
    live, room = position.live_count, diagram.room
    for index in range(live):
        parer.clues[index] = parer.live[index] = position.live[index]
        position.state[position.live[index]] = SAFE
    # With a fixed room, the answer does not depend on how much the caller happened to need.
    position.probed, parer.mine_count, diagram.room = cell, mine_count, FIRST_ROOM
    parer.count = live
    if cell != CLASH and mine_count == NO_TOTAL:
        _keep_enough_nearest(parer, position, diagram)
    _drop_spare(parer, position, diagram)
    position.probed, position.live_count, diagram.room = 0, live, room
    for index in range(live):
        position.live[index] = parer.live[index]
        position.state[position.live[index]] = CLUE


@inlined
def distance(position: Position, cell: int, other: int) -> int:
    """Return the square of the distance between two cells."""
    down = cell // position.stride - other // position.stride
    across = cell - other - down * position.stride
    return down * down + across * across


@inlined
def _keep_enough_nearest(parer: Parer, position: Position, diagram: Diagram) -> None:
    clues, live, cell = parer.clues, parer.count, position.probed
    for count in range(1, live + 1):
        nearest, least = count - 1, 1 << 62
        for index in range(count - 1, live):
            rank = distance(position, wide(clues[index]), cell) * CELLS + clues[index]
            if rank < least:
                nearest, least = index, rank
        clues[count - 1], clues[nearest] = clues[nearest], clues[count - 1]
        parer.count = count
        if count >= 4 and count & count - 1 == 0 and _holds(parer, position, diagram, count, count):
            return


@inlined
def _drop_spare(parer: Parer, position: Position, diagram: Diagram) -> None:
    """Drop clues from the last to the first, many at a time and then one by one."""
    run, parer.budget = parer.count, _BUDGET
    while run:
        end = parer.count
        while end > 0 and parer.budget >= 0:
            begin = max(end - run, 0)
            if _holds(parer, position, diagram, begin, end):
                for index in range(end, parer.count):
                    parer.clues[begin + index - end] = parer.clues[index]
                parer.count -= end - begin
            end = begin
        run //= 2


@subkernel
def _holds(parer: Parer, position: Position, diagram: Diagram, begin: int, end: int) -> bool:
    """Whether the kept clues are enough without those from `begin` to before `end`."""
    keep_apart()
    keep_loops_plain()
    position.live_count, position.probe_settled = 0, False
    for index in range(parer.count):
        if not begin <= index < end:
            position.live[position.live_count] = parer.clues[index]
            position.state[parer.clues[index]] = CLUE
            position.live_count += 1
    parer.budget -= position.live_count + 1
    # Fewer clues can need more room. Then the answer is no, and keeping them is always true.
    if parer.mine_count == NO_TOTAL:
        failure = by_search(position, diagram)
    else:
        failure = by_count(position, diagram, parer.mine_count)
    for index in range(position.live_count):
        position.state[position.live[index]] = SAFE
    return failure == NO_FIT if position.probed == CLASH else position.probe_settled != 0

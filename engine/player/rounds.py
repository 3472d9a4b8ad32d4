"""One round of `single`, `pair` or `search`. Nothing here can see a hidden square."""

import numpy as np

from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.player.diagram import CAN_BE_MINE, CAN_BE_SAFE, NO_FIT, Diagram, draw
from minebank.engine.player.position import (
    AROUND,
    CLUE,
    FOUND,
    GUESS,
    MINE,
    PAIR,
    SAFE,
    SEARCH,
    SINGLE,
    SIZE_OF_MASK,
    Position,
    empty_queue,
    enqueue,
    step,
)

# Where a second clue can lie, and which neighbours of the first it shares. 23 - n is opposite n.
_NEARBY = np.array([(x, y) for y in range(-2, 3) for x in range(-2, 3) if x or y])
_SHARED = (np.abs(_NEARBY[:, None] - AROUND).max(axis=2) == 1) @ (1 << np.arange(8))


@kernel
def find_round(position: Position, diagram: Diagram, hardest: int) -> int:
    """Queue the deductions of the weakest technique that has any, and return that technique.

    Return GUESS if none up to `search` has any. After NO_ROOM the call can be made again.
    """
    for technique in range(min(hardest, SEARCH) + 1):
        diagram.visit[0] += 1
        for index in range(position.lengths[technique]):
            clue = np.int64(position.queues[technique, index])
            if not position.cells[clue].undecided:
                continue
            if technique == SINGLE:
                failure = _by_single(position, int(clue))
            elif technique == PAIR:
                failure = _by_pair(position, int(clue))
            else:
                failure = _by_search(position, diagram, int(clue))
            if failure:
                return failure
        empty_queue(position, technique)
        if position.lengths[FOUND]:
            return technique
    return GUESS


@inlined
def _by_single(position: Position, clue: int) -> int:
    need, undecided = position.cells[clue].need, position.cells[clue].undecided
    if need == 0 or need == SIZE_OF_MASK[undecided]:
        return _find_around(position, clue, undecided, need > 0, clue)
    return 0


@inlined
def _by_pair(position: Position, clue: int) -> int:
    cells, failure = position.cells, 0
    for place in range(len(_NEARBY)):
        other = clue + _NEARBY[place, 1] * position.stride + _NEARBY[place, 0]
        if cells[other].state != CLUE or not cells[clue].undecided & _SHARED[place]:
            continue
        own = np.uint8(cells[clue].undecided & ~_SHARED[place])
        others = np.uint8(cells[other].undecided & ~_SHARED[len(_NEARBY) - 1 - place])
        # The shared squares give both the same, so a greater need is met from a clue's own part.
        surplus = cells[clue].need - cells[other].need
        own_are_mines = surplus == SIZE_OF_MASK[own]
        if own_are_mines or -surplus == SIZE_OF_MASK[others]:
            failure |= _find_around(position, clue, own, own_are_mines, other)
            failure |= _find_around(position, other, others, not own_are_mines, clue)
    return failure


@inlined
def _by_search(position: Position, diagram: Diagram, clue: int) -> int:
    if diagram.marks[clue].visit == diagram.visit[0]:
        return 0
    size = draw(position, diagram, clue)
    for layer in range(size):
        if diagram.options[layer] != CAN_BE_SAFE | CAN_BE_MINE:
            square = diagram.squares[layer]
            position.cells[square].verdict = MINE if diagram.options[layer] == CAN_BE_MINE else SAFE
            enqueue(position, FOUND, square)
    return min(size, 0)


@subkernel
def _find_around(position: Position, clue: int, mask: np.uint8, mine: bool, other: int) -> int:
    """Give a verdict on some of a clue's neighbours. Return NO_FIT if one has the opposite."""
    verdict = MINE if mine else SAFE
    for direction in range(8):
        if mask >> direction & 1:
            square = clue + step(position.stride, direction)
            cell = position.cells[square]
            if not cell.verdict:
                cell.verdict, cell.clue, cell.other_clue = verdict, clue, other
                enqueue(position, FOUND, square)
            elif cell.verdict != verdict:
                return NO_FIT
    return 0

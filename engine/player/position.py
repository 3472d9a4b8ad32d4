"""What a player knows, and the deductions that are found but not yet applied."""

from typing import Any

import numpy as np

from minebank.engine.grids.squares import BLANK, MOST_NEIGHBOURS
from minebank.engine.links import (
    CELLS,
    NO_CELL,
    Links,
    backs_of,
    cell_at,
    cells_of,
    plain_step,
    steps_of,
)
from minebank.engine.native.intrinsics import (
    keep_apart,
    keep_loops_plain,
    lowest_bit,
    ones,
    pick,
    wide,
)
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.scratch import Scratch, array, link, number

OUTSIDE, UNDECIDED, MINE, SAFE, CLUE = range(5)
NO_ROOM, NO_FIT = -1, -2  # what a kernel returns when it fails
REASONS = 4  # the most clues that a deduction is noted with

_NEED, _SPARE, _SQUARES = 24, 16, 0xFFFF  # where a tally has each
_NO_SPARE = 32 << _SPARE  # stands for zero, so that a clue which cannot be met borrows nothing
_NO_NEED = 64  # the need of a square that is no clue, which no rule can match
_NO_CLUE = _NO_NEED << _NEED | 0xFF << _SPARE
_PARTNERS = MOST_NEIGHBOURS**2


class Position(Scratch):
    links = link(Links)
    width = number()
    height = number()
    stride = number()
    spacing = number()
    state = array(np.int8, CELLS)
    shown = array(np.int8, CELLS)
    # A clue's need, the safe squares that it has to spare, and a bit for each undecided square.
    tally = array(np.int32, CELLS)

    live_count = number()
    live = array(np.int32, CELLS)  # the clues, less some that have no undecided square left
    pairs = array(np.int16, CELLS)  # by place in `live`: the pairs that settle something
    ready_count = number()
    ready = array(np.int32, 2 * CELLS)  # clues that came to settle their squares alone

    # Some clues that share undecided squares with one, and the directions of those from each side.
    partners = array(np.int32, _PARTNERS)
    shared = array(np.int32, _PARTNERS)
    others_shared = array(np.int32, _PARTNERS)
    place_of = array(np.uint8, CELLS)  # where a clue would be among them

    clash = number()  # whether the clues were seen to contradict each other
    found_count = number()
    found = array(np.int32, CELLS)
    verdict = array(np.int8, CELLS)  # MINE or SAFE, for a cell that is found
    pattern = array(np.int8, CELLS)
    reasons = array(np.int32, REASONS * CELLS)  # its clues, then zeros

    # While a cell is probed, nothing is noted but whether that cell would have been.
    probed = number()
    probe_settled = number()


@subkernel
def clear(position: Position, links: Links) -> None:
    """Make every square undecided."""
    keep_apart()
    width, height, position.links = links.width, links.height, links
    position.width, position.height, position.stride = width, height, width + 2
    position.live_count = position.ready_count = position.found_count = 0
    position.clash = position.probed = 0
    position.spacing = links.spacing
    for cell in range(cells_of(width, height)):
        position.state[cell] = OUTSIDE
        position.verdict[cell] = 0
        position.tally[cell] = _NO_CLUE
    if links.spacing:
        for cell in range(cells_of(width, height)):
            if links.around[cell] != NO_CELL:
                position.state[cell] = UNDECIDED
                position.tally[cell] |= links.around[cell]
        return
    for y in range(height):
        first = cell_at(width, wide(0), y)
        around = 0xFF ^ 0x07 * (y == 0) ^ 0xE0 * (y == height - 1)
        for cell in range(first, first + width):
            position.state[cell] = UNDECIDED
            position.tally[cell] = _NO_CLUE | around
        position.tally[first] &= ~0x29
        position.tally[first + width - 1] &= ~0x94


@inlined
def copy_stall(source: Position, copy: Position, cells: int) -> None:
    """Copy what play changes, from a position in which nothing is found or ready."""
    for cell in range(cells):
        copy.state[cell], copy.verdict[cell] = source.state[cell], source.verdict[cell]
    for cell in range(cells):
        copy.tally[cell] = source.tally[cell]
    for index in range(source.live_count):
        copy.live[index] = source.live[index]
    copy.live_count, copy.found_count = source.live_count, 0


@inlined
def need_of(position: Position, clue: int) -> int:
    return wide(position.tally[clue] >> _NEED)


@inlined
def squares_of(position: Position, clue: int) -> int:
    """Return a bit for each direction in which a clue has an undecided square."""
    return wide(position.tally[clue] & _SQUARES)


@inlined
def first_square(position: Position, clue: int, squares: int) -> int:
    """Return the cell in the first of some directions from a clue."""
    return wide(clue + steps_of(position.links, clue)[lowest_bit(squares)])


@inlined
def settle(position: Position, cell: int, shows: int) -> None:
    """Reveal an undecided cell's number or BLANK, or mark a mine if `shows` is negative."""
    # The compiler folds the second call into code for a plain grid.
    if position.spacing:
        _settle_by_links(position, cell, shows)
    else:
        _settle(position, cell, shows, wide(0))


@subkernel
def _settle_by_links(position: Position, cell: int, shows: int) -> None:
    keep_apart()
    keep_loops_plain()
    _settle(position, cell, shows, position.spacing)


@inlined
def _settle(position: Position, cell: int, shows: int, spacing: int) -> None:
    tallies, ready, count = position.tally, position.ready, position.ready_count
    steps, backs, mine = steps_of(position.links, cell), backs_of(position.links, cell), shows < 0
    # A mine can leave a clue with no need, and a safe square can leave it with none to spare.
    one, none = pick(mine, 1 << _NEED, 1 << _SPARE), pick(mine, 0, _NO_SPARE)
    stride, watched = position.stride, 0xFF * one | _SQUARES
    for direction in range(spacing or 8):
        beside = cell + (steps[direction] if spacing else plain_step(stride, direction))
        back = backs[direction] if spacing else 0x80 >> direction
        tally = tallies[beside] = (tallies[beside] & ~back) - one
        ready[count] = beside
        # One comparison tells that the watched count has run out, and that a square is left.
        count += bool(np.uint32((tally & watched) - none - 1) < _SQUARES)
    # Mines and numbers come in no order that the CPU could foresee, so nothing here branches.
    is_clue, squares = (shows >= 0) & (shows < BLANK), squares_of(position, cell)
    need = need_of(position, cell) + shows - _NO_NEED
    spare = ones(squares) - need
    position.state[cell] = pick(is_clue, CLUE, pick(mine, MINE, SAFE))
    as_clue = need << _NEED | (spare << _SPARE) + _NO_SPARE | squares
    position.shown[cell], tallies[cell] = shows, pick(is_clue, as_clue, tallies[cell])
    position.live[position.live_count] = ready[count] = cell
    position.live_count += is_clue
    position.ready_count = count + (is_clue & (squares != 0) & ((need == 0) | (spare == 0)))


@inlined
def find_ready(position: Position) -> None:
    """Make the `ready` clues' squares all that is found, with no patterns or reasons."""
    count = wide(0)
    for index in range(position.ready_count):
        clue = wide(position.ready[index])
        squares, verdict = squares_of(position, clue), pick(need_of(position, clue) > 0, MINE, SAFE)
        while squares:
            # Three at a time, or the last one again: most clues then take no branch.
            for _ in range(3):
                cell, rest = first_square(position, clue, squares), squares & squares - 1
                position.found[count] = cell
                count += position.verdict[cell] == 0
                position.verdict[cell], squares = verdict, pick(rest != 0, rest, squares)
            squares = rest
    position.found_count, position.ready_count = count, 0


@subkernel
def drop_spent_clues(position: Position) -> None:
    """Keep only the clues that have an undecided square, and notice any that cannot be met."""
    keep_apart()
    count, clash = 0, False
    for index in range(position.live_count):
        clue = wide(position.live[index])
        need, squares = need_of(position, clue), squares_of(position, clue)
        clash |= (need < 0) | (need > ones(squares))
        position.live[count] = clue
        count += squares != 0
    position.live_count = count
    position.clash |= clash


@subkernel
def note(position: Position, cell: int, mine: bool, pattern: int) -> bool:
    """Note a deduction, with no reasons yet. Return whether it is the cell's first."""
    keep_apart()
    verdict = MINE if mine else SAFE
    if position.probed:
        position.probe_settled |= cell == position.probed
        return False
    if position.verdict[cell]:
        position.clash |= position.verdict[cell] != verdict
        return False
    position.verdict[cell], position.pattern[cell] = verdict, pattern
    give_reasons(position, cell, (wide(0), wide(0), wide(0), wide(0)))
    position.found[position.found_count] = cell
    position.found_count += 1
    return True


@subkernel
def note_around(
    position: Position, clue: int, squares: int, mine: bool, pattern: int, other: int
) -> None:
    """Note a clue's squares in some directions, for which it and any other are the reasons."""
    keep_apart()
    keep_loops_plain()
    while squares:
        cell = first_square(position, clue, squares)
        squares &= squares - 1
        if note(position, cell, mine, pattern):
            give_reasons(position, cell, (clue, other, wide(0), wide(0)))


@inlined
def give_reasons(position: Position, cell: int, clues: Any) -> None:
    for place in range(REASONS):
        position.reasons[REASONS * cell + place] = clues[place]


@subkernel
def forget_found(position: Position) -> None:
    for index in range(position.found_count):
        position.verdict[position.found[index]] = 0
    position.found_count = 0

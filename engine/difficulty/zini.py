"""Greedy ZiNi, as Minesweeper Arbiter counts it: the clicks that win with flags and chords.

A number's premium is the clicks saved by opening it, flagging its mines and chording it.
"""

import numpy as np

from minebank.engine.board import Layout
from minebank.engine.grids.grid import Grid
from minebank.engine.links import CELLS, Links, cells_of, links_of, plain_step, steps_of
from minebank.engine.minefield import MINE, Minefield, count_all_marks, load_layout
from minebank.engine.native.intrinsics import keep_apart, lowest_bit, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.per_thread import own_scratch
from minebank.engine.native.scratch import Scratch, array, number, part
from minebank.engine.packing import Packed, pack
from minebank.engine.scores import LONE, ZERO, Patches, find_kinds, flood, of_kind

_NEVER = -100  # the premium of a mine or the margin, which no update can lift to zero
# A rank is a premium, then the column and the row counted down: ties go to the first by columns.
_POINT, _LAST = 1 << 18, 511


class Clicks(Scratch):
    unsolved = number()  # points of 3BV
    rank = array(np.int32, CELLS)
    done = array(np.int8, CELLS)  # opened or flagged
    patches = part(Patches)


def zini(layout: Layout, grid: Grid) -> int:
    return _zini(own_scratch(Minefield), own_scratch(Clicks), links_of(grid), pack(layout[None])[0])


@kernel
def _zini(field: Minefield, clicks: Clicks, links: Links, packed: Packed) -> int:
    load_layout(field, links, packed)
    return count_clicks(clicks, field)


@subkernel
def count_clicks(clicks: Clicks, field: Minefield) -> int:
    """Always chord where the premium is highest; when no chord pays, click the first unsolved.

    The layout's 3BV and openings are left in `patches`.
    """
    keep_apart()
    _begin(clicks, field)
    stride, cells = field.width + 2, cells_of(field.width, field.height)
    count, waiting = 0, stride + 1
    while clicks.unsolved:
        best = np.int32(-1)
        for cell in range(cells):
            best = max(best, clicks.rank[cell])
        if best >= 0:
            count += _chord(clicks, field, int((~best & _LAST) * stride + (~best >> 9 & _LAST)))
            continue
        while clicks.done[waiting] or not clicks.patches.kind[waiting]:
            waiting += stride if waiting + stride < cells else stride + 1 - cells
        _open(clicks, field, waiting)
        count += 1
    return count


@inlined
def _begin(clicks: Clicks, field: Minefield) -> None:
    patches, stride = clicks.patches, field.width + 2
    lone_count = find_kinds(patches, field)
    # A chord earns a point for each lone number and each opening that it would solve.
    cells, lone = cells_of(field.width, field.height), field.marks
    for cell in range(cells):
        lone[cell] = patches.kind[cell] == LONE
    count_all_marks(field)
    for y in range(field.height + 2):
        for x in range(stride):
            cell = y * stride + x
            shows, earned = field.numbers[cell], lone[cell] + field.counts[cell]
            premium = _NEVER if shows < 0 else earned - 2 - shows  # 1 to open, 1 to chord, 1 a flag
            clicks.rank[cell] = premium * _POINT + ((_LAST - x) << 9) + _LAST - y
            clicks.done[cell] = shows < MINE
    for first in range(0, cells, 64):
        zeros = of_kind(patches, wide(ZERO), first, cells)
        while zeros:
            cell, zeros = first + lowest_bit(zeros), zeros & zeros - 1
            for index in range(0 if patches.flood_of[cell] else flood(patches, field, cell)):
                clicks.rank[patches.reached[index]] += _POINT
    patches.openings = patches.floods
    clicks.unsolved = patches.bbbv = patches.openings + lone_count


@inlined
def _chord(clicks: Clicks, field: Minefield, cell: int) -> int:
    """Open, flag and chord a cell, and return the clicks that this takes."""
    count, steps = 2 - clicks.done[cell], steps_of(field.links, cell)
    _open(clicks, field, cell)
    for direction in range(field.links.degree):
        beside = cell + steps[direction]
        if clicks.done[beside]:
            continue
        if field.numbers[beside] == MINE:
            clicks.done[beside] = True
            _add_around(clicks, field.links, beside, wide(_POINT))
            count += 1
        else:
            _open(clicks, field, beside)
    return wide(count)


@subkernel
def _open(clicks: Clicks, field: Minefield, cell: int) -> None:
    patches = clicks.patches
    if clicks.done[cell]:
        return
    clicks.unsolved -= patches.kind[cell] != 0
    if patches.kind[cell] == ZERO:
        for index in range(flood(patches, field, cell)):
            reached = patches.reached[index]
            # It loses the opening's point, and gains one if that spares it its own click.
            clicks.rank[reached] -= _POINT * clicks.done[reached]
            clicks.done[reached] = True
        return
    clicks.done[cell] = True
    clicks.rank[cell] += _POINT
    if patches.kind[cell] == LONE:
        _add_around(clicks, field.links, cell, wide(-_POINT))


@inlined
def _add_around(clicks: Clicks, links: Links, cell: int, change: int) -> None:
    own, stride = clicks.rank[cell], links.width + 2
    if links.spacing:
        for direction in range(links.degree):
            clicks.rank[cell + steps_of(links, cell)[direction]] += change
    else:
        for direction in range(8):
            clicks.rank[cell + plain_step(stride, direction)] += change
    clicks.rank[cell] = own + change  # once, however many of its steps are 0

"""Greedy ZiNi, as Minesweeper Arbiter counts it: the clicks that win with flags and chords.

A number's premium is the clicks saved by opening it, flagging its mines and chording it.
"""

import numpy as np

from minebank.engine.board import Layout
from minebank.engine.grid import CELLS, MINE, Grid, cells_of, load_layout, step
from minebank.engine.native.intrinsics import keep_apart, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.per_thread import own_scratch
from minebank.engine.native.scratch import Scratch, array, number, part
from minebank.engine.packing import Packed, pack
from minebank.engine.scores import LONE, ZERO, Patches, find_patches, flood

_NEVER = -100  # the premium of a mine or the margin, which no update can lift to zero
# A rank is a premium, then the column and the row counted down: ties go to the first by columns.
_POINT, _LAST = 1 << 18, 511


class Clicks(Scratch):
    unsolved = number()  # points of 3BV
    rank = array(np.int32, CELLS)
    done = array(np.int8, CELLS)  # opened or flagged
    patches = part(Patches)


def zini(layout: Layout) -> int:
    height, width = layout.shape
    return _zini(own_scratch(Grid), own_scratch(Clicks), pack(layout[None])[0], width, height)


@kernel
def _zini(grid: Grid, clicks: Clicks, packed: Packed, width: int, height: int) -> int:
    load_layout(grid, packed, width, height)
    return count_clicks(clicks, grid)


@subkernel
def count_clicks(clicks: Clicks, grid: Grid) -> int:
    """Always chord where the premium is highest; when no chord pays, click the first unsolved.

    The layout's 3BV and openings are left in `patches`.
    """
    keep_apart()
    _begin(clicks, grid)
    stride, cells = grid.width + 2, cells_of(grid.width, grid.height)
    count, waiting = 0, stride + 1
    while clicks.unsolved:
        best = np.int32(-1)
        for cell in range(cells):
            best = max(best, clicks.rank[cell])
        if best >= 0:
            count += _chord(clicks, grid, int((~best & _LAST) * stride + (~best >> 9 & _LAST)))
            continue
        while clicks.done[waiting] or not clicks.patches.kind[waiting]:
            waiting += stride if waiting + stride < cells else stride + 1 - cells
        _open(clicks, grid, waiting)
        count += 1
    return count


@inlined
def _begin(clicks: Clicks, grid: Grid) -> None:
    patches, stride = clicks.patches, grid.width + 2
    find_patches(patches, grid)
    clicks.unsolved, counted = patches.bbbv, patches.floods
    for y in range(grid.height + 2):
        for x in range(stride):
            shows = grid.numbers[y * stride + x]
            premium = _NEVER if shows < 0 else -2 - shows  # 1 to open, 1 to chord, 1 a flag
            clicks.rank[y * stride + x] = premium * _POINT + ((_LAST - x) << 9) + _LAST - y
            clicks.done[y * stride + x] = shows < MINE
    # A chord earns a point for each opening and each lone number that it would solve.
    for cell in range(cells_of(grid.width, grid.height)):
        if patches.kind[cell] == LONE:
            _add_around(clicks, stride, cell, wide(_POINT))
        elif patches.kind[cell] == ZERO and patches.flood_of[cell] <= counted:
            for index in range(flood(patches, grid, cell)):
                clicks.rank[patches.reached[index]] += _POINT


@inlined
def _chord(clicks: Clicks, grid: Grid, cell: int) -> int:
    """Open, flag and chord a cell, and return the clicks that this takes."""
    count, stride = 2 - clicks.done[cell], grid.width + 2
    _open(clicks, grid, cell)
    for direction in range(8):
        beside = cell + step(stride, direction)
        if clicks.done[beside]:
            continue
        if grid.numbers[beside] == MINE:
            clicks.done[beside] = True
            _add_around(clicks, stride, beside, wide(_POINT))
            count += 1
        else:
            _open(clicks, grid, beside)
    return wide(count)


@subkernel
def _open(clicks: Clicks, grid: Grid, cell: int) -> None:
    patches = clicks.patches
    if clicks.done[cell]:
        return
    clicks.unsolved -= patches.kind[cell] != 0
    if patches.kind[cell] == ZERO:
        for index in range(flood(patches, grid, cell)):
            reached = patches.reached[index]
            # It loses the opening's point, and gains one if that spares it its own click.
            clicks.rank[reached] -= _POINT * clicks.done[reached]
            clicks.done[reached] = True
        return
    clicks.done[cell] = True
    clicks.rank[cell] += _POINT
    if patches.kind[cell] == LONE:
        _add_around(clicks, grid.width + 2, cell, wide(-_POINT))


@inlined
def _add_around(clicks: Clicks, stride: int, cell: int, change: int) -> None:
    clicks.rank[cell] += change
    for direction in range(8):
        clicks.rank[cell + step(stride, direction)] += change

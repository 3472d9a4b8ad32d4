"""How much work a layout is: 3BV, openings and islands."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout
from minebank.engine.grids.grid import Grid
from minebank.engine.links import CELLS, Links, by_square, cells_of, links_of, plain_step, steps_of
from minebank.engine.minefield import Minefield, batches, count_all_marks, load_layout
from minebank.engine.native.intrinsics import keep_apart, lowest_bit, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.lanes import lanes_at, passed, within
from minebank.engine.native.per_thread import own_scratch
from minebank.engine.native.scratch import Scratch, array, number
from minebank.engine.packing import Packed, pack

SCORES = np.dtype([("bbbv", "i4"), ("openings", "i4"), ("islands", "i4")])
ZERO, LONE = 1, 2  # the kinds of square that take a click: in an opening, or in an island


@dataclass(frozen=True)
class Scores:
    """An opening is a patch of zeros, and an island a patch of numbers that touch no zero.

    3BV is the fewest clicks that win: one for each opening, and one for each square of an island.
    """

    bbbv: int
    openings: int
    islands: int


class Patches(Scratch):
    bbbv = number()
    openings = number()
    floods = number()
    kind = array(np.int8, CELLS)
    flood_of = array(np.int32, CELLS)  # the last flood that reached each cell
    reached = array(np.int32, CELLS)  # by the last flood
    stack = array(np.int32, CELLS)


def score(layout: Layout, grid: Grid) -> Scores:
    return Scores(*score_packed(pack(layout[None]), grid, islands=True)[0].item())


def score_packed(packed: Packed, grid: Grid, islands: bool = False) -> NDArray[Any]:
    """Return the SCORES of packed layouts. Islands are counted only on request."""
    field, patches, links = own_scratch(Minefield), own_scratch(Patches), links_of(grid)
    packed, scores = np.array(packed, order="C"), np.zeros(len(packed), SCORES)
    for run in batches(len(packed), *grid.size):
        _score_each(field, patches, links, packed[run], islands, scores[run])
    return scores


def opening_labels(layout: Layout, grid: Grid) -> NDArray[np.int32]:
    """Number the openings from 1, row by row. Each zero gets its opening's number, the rest 0."""
    score_packed(pack(layout[None]), grid)
    patches = own_scratch(Patches)
    zeros = by_square(patches.kind, *grid.size) == ZERO
    labels: NDArray[np.int32] = by_square(patches.flood_of, *grid.size) * zeros
    return labels


@kernel
def _score_each(
    field: Minefield,
    patches: Patches,
    links: Links,
    packed: Packed,
    islands: bool,
    scores: NDArray[Any],
) -> None:
    for board in range(len(scores)):
        load_layout(field, links, packed[board])
        find_patches(patches, field)
        scores[board].bbbv, scores[board].openings = patches.bbbv, patches.openings
        if islands:
            scores[board].islands = count_islands(patches, field)


@subkernel
def find_patches(patches: Patches, field: Minefield) -> None:
    """Give each square its kind, and count the openings and the 3BV."""
    lone = find_kinds(patches, field)
    patches.openings = _flood_all(patches, field, wide(ZERO))
    patches.bbbv = patches.openings + lone


@subkernel
def find_kinds(patches: Patches, field: Minefield) -> int:
    """Give each square its kind, and forget all floods. Return how many are lone."""
    keep_apart()
    numbers, zeros, kind = field.numbers, field.marks, patches.kind
    cells, lone = cells_of(field.width, field.height), 0
    for cell in range(cells):
        zeros[cell] = kind[cell] = numbers[cell] == 0
    for cell in range(cells):
        patches.flood_of[cell] = 0
    count_all_marks(field)
    for cell in range(cells):
        kind[cell] |= LONE * ((numbers[cell] > 0) & (field.counts[cell] == 0))
    for cell in range(cells):
        lone += kind[cell] >> 1
    patches.floods = 0
    return lone


@inlined
def count_islands(patches: Patches, field: Minefield) -> int:
    """This follows `find_patches`."""
    return _flood_all(patches, field, wide(LONE))


@subkernel
def _flood_all(patches: Patches, field: Minefield, kind: int) -> int:
    before, cells = patches.floods, cells_of(field.width, field.height)
    for first in range(0, cells, 64):
        found = of_kind(patches, kind, first, cells)
        while found:
            cell, found = first + lowest_bit(found), found & found - 1
            if patches.flood_of[cell] <= before:
                flood(patches, field, cell)
    return patches.floods - before


@inlined
def of_kind(patches: Patches, kind: int, first: int, end: int) -> int:
    """Return a bit for each of 64 cells from `first` that is of a kind, and before `end`."""
    alike = passed(within(lanes_at(patches.kind, first) - kind, 1))
    return alike & ~(-2 << min(end - first, 64) - 1)


@subkernel
def flood(patches: Patches, field: Minefield, first: int) -> int:
    """List in `reached` the patch of a cell, and all that touches it. Return how many that is."""
    keep_apart()
    # The compiler folds the second call into code for a plain grid.
    if field.links.spacing:
        return _flood(patches, field, first, field.links.spacing)
    return _flood(patches, field, first, wide(0))


@inlined
def _flood(patches: Patches, field: Minefield, first: int, spacing: int) -> int:
    patches.floods += 1
    stride = field.width + 2
    this, kind, links = patches.floods, patches.kind[first], field.links
    patches.flood_of[first], patches.reached[0], patches.stack[0] = this, first, first
    depth = count = 1
    while depth:
        depth -= 1
        cell = patches.stack[depth]
        steps = steps_of(links, cell)
        for direction in range(spacing or 8):
            beside = cell + (steps[direction] if spacing else plain_step(stride, direction))
            new = patches.flood_of[beside] != this
            patches.flood_of[beside] = this
            patches.reached[count] = patches.stack[depth] = beside
            count += new
            depth += new & (patches.kind[beside] == kind)
    return count

"""How much work a layout is: 3BV, openings and islands."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout
from minebank.engine.grid import (
    CELLS,
    Grid,
    batches,
    by_square,
    cells_of,
    count_marks,
    load_layout,
    step,
)
from minebank.engine.native.intrinsics import keep_apart, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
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


def score(layout: Layout) -> Scores:
    height, width = layout.shape
    return Scores(*score_packed(pack(layout[None]), width, height, islands=True)[0].item())


def score_packed(packed: Packed, width: int, height: int, islands: bool = False) -> NDArray[Any]:
    """Return the SCORES of packed layouts. Islands are counted only on request."""
    grid, patches = own_scratch(Grid), own_scratch(Patches)
    packed, scores = np.array(packed, order="C"), np.zeros(len(packed), SCORES)
    for run in batches(len(packed), width, height):
        _score_each(grid, patches, packed[run], int(width), int(height), islands, scores[run])
    return scores


def opening_labels(layout: Layout) -> NDArray[np.int32]:
    """Number the openings from 1, row by row. Each zero gets its opening's number, the rest 0."""
    height, width = layout.shape
    score_packed(pack(layout[None]), width, height)
    patches = own_scratch(Patches)
    zeros = by_square(patches.kind, width, height) == ZERO
    labels: NDArray[np.int32] = by_square(patches.flood_of, width, height) * zeros
    return labels


@kernel
def _score_each(
    grid: Grid,
    patches: Patches,
    packed: Packed,
    width: int,
    height: int,
    islands: bool,
    scores: NDArray[Any],
) -> None:
    for board in range(len(scores)):
        load_layout(grid, packed[board], width, height)
        find_patches(patches, grid)
        scores[board].bbbv, scores[board].openings = patches.bbbv, patches.openings
        if islands:
            scores[board].islands = count_islands(patches, grid)


@subkernel
def find_patches(patches: Patches, grid: Grid) -> None:
    """Give each square its kind, and count the openings and the 3BV."""
    keep_apart()
    numbers, zeros, kind = grid.numbers, grid.marks, patches.kind
    stride, cells, lone = grid.width + 2, cells_of(grid.width, grid.height), 0
    for cell in range(cells):
        zeros[cell] = kind[cell] = numbers[cell] == 0
    for cell in range(cells):
        patches.flood_of[cell] = 0
    for cell in range(stride + 1, cells - stride - 1):
        kind[cell] |= LONE * ((numbers[cell] > 0) & (count_marks(zeros, cell, stride) & 15 == 0))
    for cell in range(cells):
        lone += kind[cell] >> 1
    patches.floods = 0
    patches.openings = _flood_all(patches, grid, wide(ZERO))
    patches.bbbv = patches.openings + lone


@inlined
def count_islands(patches: Patches, grid: Grid) -> int:
    """This follows `find_patches`."""
    return _flood_all(patches, grid, wide(LONE))


@subkernel
def _flood_all(patches: Patches, grid: Grid, kind: int) -> int:
    before = patches.floods
    for cell in range(cells_of(grid.width, grid.height)):
        if (patches.kind[cell] == kind) & (patches.flood_of[cell] <= before):
            flood(patches, grid, cell)
    return patches.floods - before


@subkernel
def flood(patches: Patches, grid: Grid, first: int) -> int:
    """List in `reached` the patch of a cell, and all that touches it. Return how many that is."""
    keep_apart()
    patches.floods += 1
    this, kind, stride = patches.floods, patches.kind[first], grid.width + 2
    patches.flood_of[first], patches.reached[0], patches.stack[0] = this, first, first
    depth = count = 1
    while depth:
        depth -= 1
        cell = patches.stack[depth]
        for direction in range(8):
            beside = cell + step(stride, direction)
            new = patches.flood_of[beside] != this
            patches.flood_of[beside] = this
            patches.reached[count] = patches.stack[depth] = beside
            count += new
            depth += new & (patches.kind[beside] == kind)
    return count

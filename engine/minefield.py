"""A layout's numbers in flat scratch memory, for the kernels that go square by square."""

from typing import Any

import numpy as np

from minebank.engine.grids.squares import MAX_SIDE
from minebank.engine.links import CELLS, NO_CELL, Links, cell_at, cells_of, steps_of
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.scratch import Scratch, array, link, number
from minebank.engine.packing import packed_size

MINE, MARGIN = -1, -2  # in place of a number. A gap is margin too

_CELLS_A_CALL = 500_000  # keeps a kernel call short, since Ctrl-C waits for it


class Minefield(Scratch):
    links = link(Links)
    width = number()
    height = number()
    mines = number()
    packed = array(np.uint8, packed_size(MAX_SIDE, MAX_SIDE))
    marks = array(np.int8, CELLS)
    counts = array(np.int8, CELLS)  # of the marks around each cell
    numbers = array(np.int8, CELLS)


@inlined
def load_layout(field: Minefield, links: Links, packed: Any) -> None:
    """Take a packed layout from an array or from scratch memory, and work out its numbers."""
    field.links, field.width, field.height = links, links.width, links.height
    for byte in range((field.width * field.height + 7) >> 3):
        field.packed[byte] = packed[byte]
    _count_mines(field)


@subkernel
def _count_mines(field: Minefield) -> None:
    width, height, marks, numbers = field.width, field.height, field.marks, field.numbers
    stride, cells, mines = width + 2, cells_of(width, height), 0
    for cell in range(cells):
        marks[cell] = 0
    for y in range(height):
        for x in range(width):
            square = y * width + x
            mine = wide(field.packed[square >> 3]) >> (~square & 7) & 1
            marks[cell_at(width, x, y)] = mine
            mines += mine
    field.mines = mines
    count_all_marks(field)
    for cell in range(cells):
        numbers[cell] = field.counts[cell] | -marks[cell]
    for x in range(stride):
        numbers[x] = numbers[cells - stride + x] = MARGIN
    for y in range(1, height + 1):
        numbers[y * stride] = numbers[y * stride + width + 1] = MARGIN
    for cell in range(cells if field.links.spacing else 0):
        if field.links.around[cell] == NO_CELL:
            numbers[cell] = MARGIN


@subkernel
def count_all_marks(field: Minefield) -> None:
    keep_apart()
    if field.links.spacing:
        _count_by_links(field)
        return
    marks, counts, stride = field.marks, field.counts, field.width + 2
    for cell in range(stride + 1, cells_of(field.width, field.height) - stride - 1):
        counts[cell] = count_marks(marks, cell, stride)


@subkernel
def _count_by_links(field: Minefield) -> None:
    keep_apart()
    keep_loops_plain()
    links = field.links
    for cell in range(cells_of(field.width, field.height)):
        steps, count = steps_of(links, cell), 0
        for direction in range(links.degree):
            count += field.marks[cell + steps[direction]] & (steps[direction] != 0)
        field.counts[cell] = count


@inlined
def count_marks(marks: Any, cell: int, stride: int) -> int:
    """Add up the marks around a cell of a plain grid, in a form that a loop can vectorize."""
    above = marks[cell - stride - 1] + marks[cell - stride] + marks[cell - stride + 1]
    below = marks[cell + stride - 1] + marks[cell + stride] + marks[cell + stride + 1]
    return wide(above + marks[cell - 1] + marks[cell + 1] + below)


def batches(count: int, width: int, height: int) -> list[slice]:
    """Cut a number of boards into runs for one kernel call each."""
    most = max(_CELLS_A_CALL // (width * height), 1)
    return [slice(first, first + most) for first in range(0, count, most)]

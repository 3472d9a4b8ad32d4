"""The WebAssembly module's `grid`, and the links that its other calls use.

This fills `Links` as `links_of` does, but from a host's table, of which it trusts nothing.
"""

from typing import Any

from minebank.engine.filter.table import MOST_MOVES
from minebank.engine.grids.grid import MAX_GRID_SIDE
from minebank.engine.grids.squares import MAX_SIDE, MOST_NEIGHBOURS
from minebank.engine.links import (
    AROUND,
    NO_CELL,
    SIDES,
    Links,
    cell_at,
    cells_of,
    plain_step,
    steps_of,
)
from minebank.engine.native.intrinsics import from_index, keep_apart, keep_loops_plain, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.web.memory import BAD_ARGUMENT, DONE, STATE_AT, State, state_at

_STEPS = 2 * MAX_GRID_SIDE  # that there can be, across or down


def grid(width: int, height: int, degree: int, of_squares: int) -> int:
    keep_loops_plain()
    state = state_at(STATE_AT)
    links = state.links
    links.spacing = 0
    if not degree:
        return DONE
    if not (
        1 <= min(width, height) <= max(width, height) <= MAX_GRID_SIDE
        and 1 <= degree <= MOST_NEIGHBOURS
        and (degree == len(AROUND) or not of_squares)
    ):
        return BAD_ARGUMENT
    state.grids += 1
    links.width, links.height, links.serial = width, height, state.grids
    links.degree, links.spacing, links.of_squares = degree, degree, of_squares != 0
    if _take_table(links, state.results) and _link_back(links) and _has_few_moves(links, state):
        return DONE
    links.spacing = 0
    return BAD_ARGUMENT


@inlined
def _take_table(links: Links, table: Any) -> bool:
    keep_loops_plain()
    width, height, degree = links.width, links.height, links.degree
    for cell in range(cells_of(width, height)):
        links.around[cell] = NO_CELL
        for direction in range(degree):
            steps_of(links, cell)[direction] = 0
    for y in range(MAX_GRID_SIDE):
        links.gaps[y] = 0
    links.cell_count = 0
    for square in range(width * height):
        y, x = divmod(square, width)
        row, cell = from_index(table, square * (degree + 1)), cell_at(width, x, y)
        if row[degree] < 0:
            links.gaps[y] |= 1 << x
            continue
        links.around[cell], links.sides[cell] = 0, row[degree]
        links.cell_count += 1
        for direction in range(degree):
            other = wide(row[direction])
            if not 0 <= other < width * height:
                return False
            steps_of(links, cell)[direction] = cell_at(width, other % width, other // width) - cell
            links.around[cell] |= (other != square) << direction
    return links.cell_count > 0


@inlined
def _link_back(links: Links) -> bool:
    """Return whether each neighbour has just one way back."""
    keep_loops_plain()
    for place in range(cells_of(links.width, links.height) * links.degree):
        step, back = wide(links.steps[place]), 0
        for direction in range(links.degree * (step != 0)):
            back |= (steps_of(links, place // links.degree + step)[direction] == -step) << direction
        links.backs[place] = back
        if step and (not back or back & back - 1):
            return False
    return True


@inlined
def _has_few_moves(links: Links, state: State) -> bool:
    keep_loops_plain()
    stride, seen, moves = links.width + 2, state.buffer, 0
    for step in range(_STEPS * _STEPS):
        seen[step] = False
    for place in range(cells_of(links.width, links.height) * links.degree):
        cell = place // links.degree
        other = cell + links.steps[place]
        down, across = other // stride - cell // stride, other % stride - cell % stride
        step = (down + MAX_GRID_SIDE) * _STEPS + across + MAX_GRID_SIDE
        moves += other != cell and not seen[step]
        seen[step] = True
    return moves <= MOST_MOVES


@subkernel
def take_size(links: Links, width: int, height: int) -> bool:
    """Return whether a size is the grid's. Where there is none, make the links a plain grid's."""
    keep_apart()
    keep_loops_plain()
    if links.spacing:
        return width == links.width and height == links.height
    links.width, links.height, links.cell_count = width, height, width * height
    links.degree, links.of_squares, links.sides[0] = len(AROUND), True, SIDES
    for direction in range(len(AROUND)):
        links.steps[direction] = plain_step(width + 2, direction)
        links.backs[direction] = 0x80 >> direction
    for y in range(MAX_GRID_SIDE):
        links.gaps[y] = 0
    return 1 <= min(width, height) <= max(width, height) <= MAX_SIDE


@inlined
def copy_links(links: Links, copy: Links) -> None:
    keep_loops_plain()
    copy.spacing, copy.serial = links.spacing, links.serial
    if not links.spacing:
        take_size(copy, links.width, links.height)
        return
    copy.width, copy.height, copy.cell_count = links.width, links.height, links.cell_count
    copy.degree, copy.of_squares = links.degree, links.of_squares
    # LLVM's back end crashes on a bare copy of words, which it would do two at a time.
    for y in range(MAX_GRID_SIDE):
        copy.gaps[y] = links.gaps[y] * (y < links.height)
    for cell in range(cells_of(links.width, links.height)):
        copy.around[cell], copy.sides[cell] = links.around[cell], links.sides[cell]
        for place in range(cell * links.degree, (cell + 1) * links.degree):
            copy.steps[place], copy.backs[place] = links.steps[place], links.backs[place]


@subkernel
def is_cell(links: Links, x: int, y: int) -> bool:
    if not (0 <= x < links.width and 0 <= y < links.height):
        return False
    return not (links.spacing and links.gaps[y] >> x & 1)


@inlined
def is_one_part(links: Links, state: State) -> bool:
    """Whether every cell can be reached from every other."""
    keep_loops_plain()
    if not links.spacing:
        return True
    seen, reached = state.buffer, state.results
    for cell in range(cells_of(links.width, links.height)):
        seen[cell] = False
        if links.around[cell] != NO_CELL:
            reached[0] = cell
    seen[reached[0]], place, count = True, 0, 1
    while place < count:
        cell, place = wide(reached[place]), place + 1
        for direction in range(links.degree):
            other = reached[count] = cell + steps_of(links, cell)[direction]
            count += not seen[other]
            seen[other] = True
    return count == links.cell_count

"""What a player knows, in flat arrays that kernels can change.

A cell is a square's index in the grid once a margin is put around it, so no step checks an edge.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, Square, Technique
from minebank.engine.native.jit import inlined, kernel, subkernel

HIDDEN = -1
MARGIN = 2  # two clues that share a square lie at most this far apart

OUTSIDE, UNDECIDED, MINE, SAFE, CLUE = range(5)  # SAFE is proved, but shows no number
SINGLE, PAIR, SEARCH, COUNT, GUESS = map(int, Technique)

# Queues SINGLE, PAIR and SEARCH hold the clues that changed since that technique last looked.
# The other clues have nothing new to tell it. The last queue holds this round's deductions.
FOUND = 3

# The eight directions. Direction 7 - d is the opposite of d.
AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y])
SIZE_OF_MASK = np.array([mask.bit_count() for mask in range(256)], np.int8)

CELL = np.dtype(
    [
        ("state", "u1"),
        ("need", "i1"),
        ("undecided", "u1"),  # a bit for each direction in which an undecided square lies
        ("queued", "u1"),  # a bit for each queue that holds the cell
        ("verdict", "u1"),  # MINE or SAFE, once a round has found it
        ("settled_by", "u1"),
        ("clue", "i4"),  # the clues behind a `single` or `pair` verdict
        ("other_clue", "i4"),
    ],
    align=True,
)

Scalar = TypeVar("Scalar", bound=np.generic)


class Position(NamedTuple):
    cells: NDArray[Any]
    queues: NDArray[np.int32]
    lengths: NDArray[np.int64]
    stride: int


def new_position(width: int, height: int) -> Position:
    """Return the position in which every square is undecided."""
    cells = blank_cells(width, height).view(np.uint8).copy().view(CELL)
    queues = np.empty((FOUND + 1, len(cells)), np.int32)
    return Position(cells, queues, np.zeros(FOUND + 1, np.int64), width + 2 * MARGIN)


@lru_cache(maxsize=8)
def blank_cells(width: int, height: int) -> NDArray[Any]:
    inside = with_margin(np.ones((height, width), np.bool_))
    cells = np.zeros(len(inside), CELL)
    cells["state"] = np.where(inside, UNDECIDED, OUTSIDE)
    cells["settled_by"] = GUESS
    for direction, (x, y) in enumerate(AROUND):
        beside = np.roll(inside, -(y * (width + 2 * MARGIN) + x))
        cells["undecided"] |= beside.astype(np.uint8) << direction
    return cells


def position_of(shown: NDArray[np.int8], known_mines: Layout) -> Position:
    height, width = shown.shape
    position = new_position(width, height)
    _load(position, with_margin(shown), with_margin(known_mines))
    return position


def with_margin(grids: NDArray[Scalar]) -> NDArray[Scalar]:
    """Turn the last two axes, y and x, into one of cells."""
    *others, height, width = grids.shape
    padded = np.zeros((*others, height + 2 * MARGIN, width + 2 * MARGIN), grids.dtype)
    padded[..., MARGIN:-MARGIN, MARGIN:-MARGIN] = grids
    return padded.reshape(*others, padded.shape[-2] * padded.shape[-1])


def grid_of(position: Position, field: str) -> NDArray[Any]:
    """Return one field of the cells, indexed [y, x]."""
    return position.cells[field].reshape(-1, position.stride)[MARGIN:-MARGIN, MARGIN:-MARGIN]


def squares_at(position: Position, cells: Iterable[int]) -> tuple[Square, ...]:
    stride = position.stride
    return tuple((cell % stride - MARGIN, cell // stride - MARGIN) for cell in cells)


def live_clues(position: Position) -> list[int]:
    """List the clues that touch an undecided square."""
    cells = position.cells
    live: list[int] = np.flatnonzero((cells["state"] == CLUE) & (cells["undecided"] > 0)).tolist()
    return live


@inlined
def step(stride: int, direction: int) -> int:
    """Return how many cells away the neighbour in a direction is."""
    return int(AROUND[direction, 1] * stride + AROUND[direction, 0])


@inlined
def enqueue(position: Position, queue: int, cell: int) -> None:
    if not position.cells[cell].queued >> queue & 1:
        position.cells[cell].queued |= 1 << queue
        position.queues[queue, position.lengths[queue]] = cell
        position.lengths[queue] += 1


@subkernel
def empty_queue(position: Position, queue: int) -> None:
    for index in range(position.lengths[queue]):
        position.cells[position.queues[queue, index]].queued &= ~(1 << queue)
    position.lengths[queue] = 0


@subkernel
def settle(position: Position, cell: int, number: int) -> None:
    """Reveal a number, or mark a mine if the number is negative."""
    cells = position.cells
    if number < 0:
        cells[cell].state = MINE
    else:
        cells[cell].state = CLUE
        cells[cell].need += number
        _note_change(position, cell)
    for direction in range(8):
        beside = cell + step(position.stride, direction)
        cells[beside].undecided &= ~(0x80 >> direction)
        cells[beside].need -= number < 0
        if cells[beside].state == CLUE:
            _note_change(position, beside)


@inlined
def _note_change(position: Position, clue: int) -> None:
    if position.cells[clue].undecided:
        for queue in range(FOUND):
            enqueue(position, queue, clue)


@kernel
def _load(position: Position, shown: NDArray[np.int8], known_mines: Layout) -> None:
    for cell in range(len(shown)):
        if position.cells[cell].state == UNDECIDED and (known_mines[cell] or shown[cell] >= 0):
            settle(position, cell, shown[cell])

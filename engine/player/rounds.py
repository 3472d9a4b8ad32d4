"""The deductions of `single`, `pair` and `search`. Nothing here can see a hidden square."""

import numpy as np

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.grid import AROUND, step
from minebank.engine.native.intrinsics import keep_apart, lowest_bit, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.diagram import CAN_BE_MINE, CAN_BE_SAFE, Diagram, draw
from minebank.engine.player.position import (
    NO_ROOM,
    Position,
    give_reasons,
    need_of,
    note,
    squares_of,
)

_SINGLE, _CHAIN = int(Pattern.SINGLE), int(Pattern.CHAIN)

# Where another clue can lie, and which neighbours of the first it shares. 23 - n is opposite n.
NEARBY = np.array([(x, y) for y in range(-2, 3) for x in range(-2, 3) if x or y])
SHARED = (np.abs(NEARBY[:, None] - AROUND).max(axis=2) == 1) @ (1 << np.arange(8))
_LATER = 12  # the places from here on come later row by row, so each pair is met once


@inlined
def nearby(position: Position, clue: int, place: int) -> int:
    return wide(clue + NEARBY[place, 1] * position.stride + NEARBY[place, 0])


@subkernel
def by_single(position: Position) -> None:
    for index in range(position.live_count):
        clue = wide(position.live[index])
        need, squares = need_of(position, clue), squares_of(position, clue)
        if need == 0 or need == ones(squares):
            _note_around(position, clue, squares, need > 0, wide(_SINGLE), wide(0))


@subkernel
def find_pairs(position: Position) -> None:
    """Give each live clue a bit for each later place whose clue settles something with it."""
    keep_apart()
    for index in range(position.live_count):
        clue, places = wide(position.live[index]), 0
        need, squares = need_of(position, clue), squares_of(position, clue)
        for place in range(_LATER, len(NEARBY)):
            other = nearby(position, clue, place)
            own = ones(squares & ~SHARED[place])
            others = ones(squares_of(position, other) & ~SHARED[23 - place])
            # The shared squares give both the same, so a greater need is met from a clue's own.
            surplus = need - need_of(position, other)
            settles = ((surplus == own) | (-surplus == others)) & (own + others > 0)
            places |= (settles & (squares & SHARED[place] != 0)) << (place - _LATER)
        position.pairs[index] = places


@inlined
def first_place(places: int) -> int:
    """Return the first place in a set of `find_pairs`."""
    return lowest_bit(places) + _LATER


@subkernel
def note_pair(position: Position, clue: int, place: int, pattern: int) -> None:
    keep_apart()
    other = nearby(position, clue, place)
    own = squares_of(position, clue) & ~SHARED[place]
    others = squares_of(position, other) & ~SHARED[23 - place]
    own_are_mines = need_of(position, clue) - need_of(position, other) == ones(own)
    _note_around(position, clue, own, own_are_mines, pattern, other)
    _note_around(position, other, others, not own_are_mines, pattern, clue)


@subkernel
def by_pair(position: Position) -> None:
    """Note what any two clues settle, whatever its pattern."""
    find_pairs(position)
    for index in range(position.live_count):
        places = wide(position.pairs[index])
        while places:
            note_pair(position, wide(position.live[index]), first_place(places), wide(0))
            places &= places - 1


@subkernel
def by_search(position: Position, diagram: Diagram) -> int:
    """Note what all the arrangements agree on. Return 0, NO_ROOM or NO_FIT."""
    keep_apart()
    diagram.visit += 1
    for index in range(position.live_count):
        clue = wide(position.live[index])
        if diagram.visited[clue] == diagram.visit:
            continue
        size = draw(position, diagram, clue)
        if size == NO_ROOM and diagram.partly:
            continue
        if size < 0:
            return size
        for layer in range(size):
            options = diagram.options[layer]
            if options != CAN_BE_SAFE | CAN_BE_MINE:
                note(position, wide(diagram.squares[layer]), options == CAN_BE_MINE, wide(_CHAIN))
    return 0


@subkernel
def _note_around(
    position: Position, clue: int, squares: int, mine: bool, pattern: int, other: int
) -> None:
    keep_apart()
    while squares:
        cell = clue + step(position.stride, lowest_bit(squares))
        squares &= squares - 1
        if note(position, cell, mine, pattern):
            give_reasons(position, cell, (clue, other, wide(0), wide(0)))

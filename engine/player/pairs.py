"""The clues that share undecided squares with one, and what two of them settle."""

import numpy as np

from minebank.engine.links import AROUND, backs_of, steps_of
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, lowest_bit, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.position import CLUE, Position, need_of, note_around, squares_of

# On a plain grid: where another clue can lie, and which neighbours of the first it shares.
# Place 23 - n is opposite n.
_NEARBY = np.array([(x, y) for y in range(-2, 3) for x in range(-2, 3) if x or y])
_SHARED = (np.abs(_NEARBY[:, None] - AROUND).max(axis=2) == 1) @ (1 << np.arange(8))
_ACROSS, _DOWN = _NEARBY.T.copy()  # each in one piece, which a vector loads at once
_LATER = 12  # the places from here on come later row by row, so each pair is met once


@subkernel
def list_partners(position: Position, clue: int) -> int:
    """Fill `partners` with the clues that share an undecided square with one. Return how many."""
    keep_apart()
    keep_loops_plain()
    links, squares, count = position.links, squares_of(position, clue), wide(0)
    if not links.spacing:
        for place in range(len(_NEARBY)):
            if squares & _SHARED[place]:
                _put_partner(position, count, clue, place)
                count += position.state[position.partners[count]] == CLUE
        return count
    while squares:
        bit, cell = squares & -squares, clue + steps_of(links, clue)[lowest_bit(squares)]
        squares ^= bit
        steps, backs = steps_of(links, cell), backs_of(links, cell)
        for direction in range(links.degree):
            other = cell + steps[direction]
            if position.state[other] == CLUE and other != clue:
                at = wide(position.place_of[other])
                if at >= count or position.partners[at] != other:
                    at, count = count, count + 1
                    position.partners[at], position.place_of[other] = other, at
                    position.shared[at] = position.others_shared[at] = 0
                position.shared[at] |= bit
                position.others_shared[at] |= backs[direction]
    return count


@inlined
def _put_partner(position: Position, at: int, clue: int, place: int) -> None:
    position.partners[at] = _nearby(position, clue, place)
    position.shared[at] = squares_of(position, clue) & _SHARED[place]
    position.others_shared[at] = _SHARED[23 - place]


@inlined
def _nearby(position: Position, clue: int, place: int) -> int:
    return wide(clue + _DOWN[place] * position.stride + _ACROSS[place])


@subkernel
def find_pairs(position: Position) -> None:
    """Mark in `pairs` each live clue that settles something with a later one."""
    keep_apart()
    if position.links.spacing:
        for index in range(position.live_count):
            position.pairs[index] = _keep_settling(position, wide(position.live[index])) > 0
        return
    for index in range(position.live_count):
        clue, places = wide(position.live[index]), 0
        for place in range(_LATER, len(_NEARBY)):
            other, shared = _nearby(position, clue, place), wide(_SHARED[place])
            settles = _settles(position, clue, shared, other, wide(_SHARED[23 - place]))
            places |= (settles & (squares_of(position, clue) & shared != 0)) << (place - _LATER)
        position.pairs[index] = places


@inlined
def _settles(position: Position, clue: int, shared: int, other: int, others_shared: int) -> bool:
    own = ones(squares_of(position, clue) & ~shared)
    others = ones(squares_of(position, other) & ~others_shared)
    # The shared squares give both the same, so a greater need is met from a clue's own.
    surplus = need_of(position, clue) - need_of(position, other)
    return ((surplus == own) | (-surplus == others)) & (own + others > 0)


@subkernel
def _keep_settling(position: Position, clue: int) -> int:
    keep_apart()
    keep_loops_plain()
    count = wide(0)
    for at in range(list_partners(position, clue)):
        other, shared = wide(position.partners[at]), wide(position.shared[at])
        others_shared = wide(position.others_shared[at])
        position.partners[count], position.shared[count] = other, shared
        position.others_shared[count] = others_shared
        count += (other > clue) & _settles(position, clue, shared, other, others_shared)
    return count


@inlined
def list_pairs(position: Position, index: int) -> int:
    """Fill `partners` with those that `find_pairs` found for a live clue. Return how many."""
    clue, places, count = wide(position.live[index]), wide(position.pairs[index]), wide(0)
    if places and position.links.spacing:
        return _keep_settling(position, clue)
    while places:
        _put_partner(position, count, clue, lowest_bit(places) + _LATER)
        places, count = places & places - 1, count + 1
    return count


@subkernel
def note_pair(position: Position, clue: int, at: int, pattern: int) -> None:
    """Note what a clue settles with one of its `partners`."""
    keep_apart()
    other = wide(position.partners[at])
    own = squares_of(position, clue) & ~position.shared[at]
    others = squares_of(position, other) & ~position.others_shared[at]
    own_are_mines = need_of(position, clue) - need_of(position, other) == ones(own)
    note_around(position, clue, own, own_are_mines, pattern, other)
    note_around(position, other, others, not own_are_mines, pattern, clue)


@subkernel
def by_pair(position: Position) -> None:
    """Note what any two clues settle, whatever its pattern."""
    find_pairs(position)
    for index in range(position.live_count):
        for at in range(list_pairs(position, index)):
            note_pair(position, wide(position.live[index]), at, wide(0))

"""The patterns that a stall offers. Like the player, this sees only revealed numbers."""

import numpy as np

from minebank.engine.board import Technique
from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.difficulty.triples import by_three
from minebank.engine.grid import AROUND, step
from minebank.engine.native.intrinsics import keep_apart, lowest_bit, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.counting import by_count
from minebank.engine.player.diagram import Diagram
from minebank.engine.player.position import CLUE, Position, give_reasons, need_of, squares_of
from minebank.engine.player.rounds import (
    SHARED,
    by_search,
    find_pairs,
    first_place,
    nearby,
    note_pair,
)

_ONE_ONE, _ONE_TWO = int(Pattern.ONE_ONE), int(Pattern.ONE_TWO)
_ONE_TWO_ONE, _ONE_TWO_TWO_ONE = int(Pattern.ONE_TWO_ONE), int(Pattern.ONE_TWO_TWO_ONE)
_ONE_ONE_REDUCED, _ONE_TWO_REDUCED = int(Pattern.ONE_ONE_REDUCED), int(Pattern.ONE_TWO_REDUCED)
_HOLE, _TRIANGLE, _THREE = int(Pattern.HOLE), int(Pattern.TRIANGLE), int(Pattern.THREE)
_CHAIN, _COUNT = int(Pattern.CHAIN), int(Pattern.COUNT)

TIER_OF = np.array([Pattern(number).tier for number in range(len(Pattern))])
# Sets of patterns, with a bit for each: those up to a tier, and those up to a technique.
UP_TO_TIER = np.array(
    [sum(1 << p for p in Pattern if p.tier <= tier) for tier in range(TOP_TIER + 1)]
)
UP_TO_TECHNIQUE = np.array([sum(1 << p for p in Pattern if p.technique <= t) for t in Technique])

_SIDE_BY_SIDE = np.zeros(256, np.bool_)
for _one, _other in np.argwhere(np.abs(AROUND[:, None] - AROUND).sum(axis=2) == 1):
    _SIDE_BY_SIDE[1 << _one | 1 << _other] = True
_ABOVE, _BELOW, _LEFT, _RIGHT = 0x07, 0xE0, 0x29, 0x94  # a clue's three squares on one side


@subkernel
def find_stall(position: Position, diagram: Diagram, mine_count: int, allowed: int) -> int:
    """Note the deductions of the lowest tier that has any, among the allowed patterns.

    Return the set of their patterns, which is empty if there are none; or NO_ROOM or NO_FIT.
    """
    keep_apart()
    offered, tier = _by_pairs(position, allowed)
    if tier >= TIER_OF[_THREE] and allowed >> _THREE & 1:
        offered |= by_three(position) << _THREE
    if not offered and allowed >> _CHAIN & 1:
        offered = by_search(position, diagram) or (position.found_count > 0) << _CHAIN
    if not offered and allowed >> _COUNT & 1:
        offered = by_count(position, diagram, mine_count) or (position.found_count > 0) << _COUNT
    return offered


@inlined
def _by_pairs(position: Position, allowed: int) -> tuple[int, int]:
    """Note the pairs of the lowest tier. Return their patterns, and that tier or the top one."""
    find_pairs(position)
    offered, tier = 0, TOP_TIER
    for noting in range(2):
        for index in range(position.live_count):
            clue, places = wide(position.live[index]), wide(position.pairs[index])
            while places:
                pattern = _pattern_of(position, clue, first_place(places))
                if allowed >> pattern & 1 and TIER_OF[pattern] <= tier:
                    tier = TIER_OF[pattern]
                    if noting:
                        note_pair(position, clue, first_place(places), pattern)
                        offered |= 1 << pattern
                places &= places - 1
    if offered >> _ONE_TWO & 1:
        for index in range(position.live_count):
            offered |= _name_run(position, wide(position.live[index]))
    return offered, tier


@inlined
def _pattern_of(position: Position, clue: int, place: int) -> int:
    other, shared = nearby(position, clue, place), squares_of(position, clue) & SHARED[place]
    if ones(shared) > 2:
        return _TRIANGLE
    if not _SIDE_BY_SIDE[shared]:
        return _HOLE
    need, others_need = need_of(position, clue), need_of(position, other)
    if need == position.shown[clue] and others_need == position.shown[other]:
        return _ONE_ONE if need == others_need else _ONE_TWO
    return _ONE_ONE_REDUCED if need == others_need else _ONE_TWO_REDUCED


@subkernel
def _name_run(position: Position, two: int) -> int:
    """If a clue is the first 2 of a 1-2-1 or a 1-2-2-1, give that name to the run's deductions."""
    keep_apart()
    side = squares_of(position, two)
    if side in (_ABOVE, _BELOW):
        along = 1
    elif side in (_LEFT, _RIGHT):
        along = position.stride
    else:
        return 0
    if not (_shows(position, two, wide(2)) and _shows(position, two - along, wide(1))):
        return 0
    pattern, last = _ONE_TWO_ONE, two + along
    if _shows(position, last, wide(2)) and squares_of(position, last) == side:
        pattern, last = _ONE_TWO_TWO_ONE, last + along
    if not _shows(position, last, wide(1)):
        return 0
    clues = two - along, two, two + along, last * (last != two + along)
    for clue in range(two - along, last + 1, along):
        squares = squares_of(position, clue)
        while squares:
            cell = clue + step(position.stride, lowest_bit(squares))
            squares &= squares - 1
            if position.verdict[cell]:
                position.pattern[cell] = pattern
                give_reasons(position, cell, clues)
    return 1 << pattern


@inlined
def _shows(position: Position, cell: int, number: int) -> bool:
    """Whether a cell is a clue that shows a number, and touches no proved mine."""
    is_clue = position.state[cell] == CLUE
    return bool(is_clue and position.shown[cell] == number == need_of(position, cell))

"""The patterns that a stall offers. Like the player, this sees only revealed numbers."""

import numpy as np

from minebank.engine.board import Technique
from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.difficulty.triples import by_three
from minebank.engine.links import are_side_by_side
from minebank.engine.native.intrinsics import keep_apart, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.counting import by_count
from minebank.engine.player.diagram import Diagram
from minebank.engine.player.pairs import find_pairs, list_pairs, note_pair
from minebank.engine.player.position import (
    CLUE,
    Position,
    first_square,
    give_reasons,
    need_of,
    squares_of,
)
from minebank.engine.player.rounds import by_search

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

_ABOVE, _BELOW, _LEFT, _RIGHT = 0x07, 0xE0, 0x29, 0x94  # a clue's three squares on one side
_UP, _DOWN, _TO_LEFT, _TO_RIGHT = 0x02, 0x40, 0x08, 0x10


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
            clue = wide(position.live[index])
            for at in range(list_pairs(position, index)):
                pattern = _pattern_of(position, clue, at)
                if allowed >> pattern & 1 and TIER_OF[pattern] <= tier:
                    tier = TIER_OF[pattern]
                    if noting:
                        note_pair(position, clue, at, pattern)
                        offered |= 1 << pattern
    if offered >> _ONE_TWO & 1 and position.links.of_squares:
        for index in range(position.live_count):
            offered |= _name_run(position, wide(position.live[index]))
    return offered, tier


@inlined
def _pattern_of(position: Position, clue: int, at: int) -> int:
    other, shared = wide(position.partners[at]), wide(position.shared[at])
    if ones(shared) > 2:
        return _TRIANGLE
    last = shared & shared - 1 or shared
    two = first_square(position, clue, shared), first_square(position, clue, last)
    if not are_side_by_side(position.links, *two):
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
        back, on = _TO_LEFT, _TO_RIGHT
    elif side in (_LEFT, _RIGHT):
        back, on = _UP, _DOWN
    else:
        return 0
    first, third = first_square(position, two, wide(back)), first_square(position, two, wide(on))
    if not (_shows(position, two, wide(2)) and _shows(position, first, wide(1))):
        return 0
    pattern, last = _ONE_TWO_ONE, third
    if _shows(position, last, wide(2)) and squares_of(position, last) == side:
        pattern, last = _ONE_TWO_TWO_ONE, first_square(position, last, wide(on))
    if not _shows(position, last, wide(1)):
        return 0
    clues = first, two, third, last * (last != third)
    for place in range(3 + (last != third)):
        clue = clues[place]
        squares = squares_of(position, clue)
        while squares:
            cell = first_square(position, clue, squares)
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

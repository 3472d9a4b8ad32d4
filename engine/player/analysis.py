"""Kernels that look at a position from anywhere: its next deductions, and the best for a hint."""

import numpy as np

from minebank.engine.difficulty.patterns import RUN_BITS, Pattern
from minebank.engine.difficulty.stalls import TIER_OF, find_stall
from minebank.engine.grids.squares import BLANK, HIDDEN, MAX_SIDE
from minebank.engine.links import Links, cell_at
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.scratch import Scratch, array, link, number, part
from minebank.engine.player.counting import by_count
from minebank.engine.player.diagram import FIRST_ROOM, Diagram, clear_visits
from minebank.engine.player.paring import CLASH, NO_TOTAL, Parer, distance, pare
from minebank.engine.player.position import (
    MINE,
    NO_FIT,
    REASONS,
    SAFE,
    UNDECIDED,
    Position,
    clear,
    drop_spent_clues,
    forget_found,
    settle,
)
from minebank.engine.player.rounds import by_search, by_single
from minebank.engine.player.weighing import Weigher, weigh

# In a view, beside the numbers, HIDDEN and BLANK. A flag proves nothing.
FLAGGED, PROVED = -2, -3

_CHAIN, _COUNT = int(Pattern.CHAIN), int(Pattern.COUNT)

# What `analyse` can be asked.
ROUND, CLUES, HINT, DIRECT_HINT, ALL, CLASHING, ODDS, TIER = range(8)


class Analysis(Scratch):
    links = link(Links)
    mine_count = number()  # or NO_TOTAL
    allowed = number()  # a bit for each pattern
    squares = array(np.int8, MAX_SIDE * MAX_SIDE)  # the view, row by row
    parer = part(Parer)
    weigher = part(Weigher)
    position = part(Position)
    diagram = part(Diagram)


@kernel
def analyse(analysis: Analysis, room: int, question: int, cell: int) -> int:
    analysis.diagram.room = room
    return answer(analysis, question, cell)


@inlined
def answer(analysis: Analysis, question: int, cell: int) -> int:
    """Answer a question about the view. Return 0 or a hint's cell; or NO_ROOM or NO_FIT.

    ROUND        note the deductions of the lowest tier that has any
    CLUES        after ROUND, leave in `parer` the clues behind a cell's deduction
    HINT         do both, for the simplest deduction near a cell; flags that it proves become PROVED
    DIRECT_HINT  the same, but go past the mines that one clue settles
    ALL          settle or note every square on which all layouts agree
    CLASHING     after NO_FIT, leave in `parer` few clues that no layout fits
    ODDS         leave in `weigher` each hidden cell's odds
    TIER         return the tier that it takes to prove a cell safe, or 0 if it may be a mine
    """
    position, diagram = analysis.position, analysis.diagram
    if question == CLUES:
        _find_clues(analysis, cell)
        return 0
    _load(analysis)
    if question == CLASHING:
        pare(analysis.parer, position, diagram, wide(CLASH), analysis.mine_count)
        return 0
    if question == ROUND:
        return _find_round(analysis)
    if question == ALL:
        return _find_all(analysis)
    if question == ODDS:
        return _find_odds(analysis)
    if question == TIER:
        return _find_tier(analysis, cell)
    return _find_hint(analysis, question == DIRECT_HINT, cell)


@inlined
def _load(analysis: Analysis) -> None:
    position, width = analysis.position, analysis.links.width
    clear(position, analysis.links)
    clear_visits(analysis.diagram, position)
    for square in range(width * position.height):
        shows, cell = (
            wide(analysis.squares[square]),
            cell_at(width, square % width, square // width),
        )
        if (shows >= 0 or shows == PROVED) and position.state[cell] == UNDECIDED:
            _settle(position, cell, shows)
    drop_spent_clues(position)


@subkernel
def _settle(position: Position, cell: int, shows: int) -> None:
    keep_apart()
    settle(position, cell, shows)


@subkernel
def _find_round(analysis: Analysis) -> int:
    keep_apart()
    position, offered = analysis.position, 0
    drop_spent_clues(position)
    by_single(position)
    if not (position.found_count or position.clash):
        offered = find_stall(position, analysis.diagram, analysis.mine_count, analysis.allowed)
    return NO_FIT if position.clash else min(offered, 0)


@subkernel
def _find_clues(analysis: Analysis, cell: int) -> None:
    keep_apart()
    position, parer = analysis.position, analysis.parer
    pattern = position.pattern[cell]
    if pattern in (_CHAIN, _COUNT):
        total = analysis.mine_count if pattern == _COUNT else NO_TOTAL
        pare(parer, position, analysis.diagram, cell, total)
        return
    parer.count = 0
    for place in range(REASONS):
        parer.clues[parer.count] = position.reasons[REASONS * cell + place]
        parer.count += parer.clues[parer.count] != 0


@inlined
def _find_hint(analysis: Analysis, direct: bool, near: int) -> int:
    position = analysis.position
    while True:
        failure = _find_round(analysis)
        if failure:
            return failure
        if not _accept_mines(analysis, direct):
            break
        forget_found(position)
    # Safe squares are not put first, or the mark alone would tell what it covers.
    best, least = wide(0), 1 << 62
    for index in range(position.found_count):
        cell, clues = wide(position.found[index]), 0
        # A run is seen at a glance, and count's clues are too dear to find for every square.
        if not (RUN_BITS | 1 << _COUNT) >> position.pattern[cell] & 1:
            _find_clues(analysis, cell)
            clues = analysis.parer.count
        rank = clues << 40 | distance(position, cell, near) << 20 | cell
        if rank < least:
            best, least = cell, rank
    if best:
        _find_clues(analysis, best)
    return best


@inlined
def _accept_mines(analysis: Analysis, direct: bool) -> bool:
    """Settle the found mines that need no hint. Return whether there was any."""
    keep_loops_plain()
    position, any_settled = analysis.position, False
    for index in range(position.found_count):
        cell = wide(position.found[index])
        square = (cell // position.stride - 1) * position.width + cell % position.stride - 1
        flagged = analysis.squares[square] == FLAGGED
        if position.verdict[cell] == MINE and (flagged or (direct and not position.pattern[cell])):
            _settle(position, cell, wide(HIDDEN))
            analysis.squares[square] = PROVED if flagged else HIDDEN
            any_settled = True
    return any_settled


@subkernel
def _settle_rounds(analysis: Analysis, until: int) -> int:
    """Settle round after round, up to one that finds a cell. Return their top tier or a failure."""
    keep_apart()
    keep_loops_plain()
    position, tier = analysis.position, wide(0)
    while True:
        failure = _find_round(analysis)
        if failure or not position.found_count:
            return failure or tier
        tier = max(tier, TIER_OF[position.pattern[position.found[0]]])
        if position.verdict[until]:
            return tier
        for index in range(position.found_count):
            cell = wide(position.found[index])
            _settle(position, cell, wide(HIDDEN if position.verdict[cell] == MINE else BLANK))
        forget_found(position)


@inlined
def _find_all(analysis: Analysis) -> int:
    position = analysis.position
    # The allowed patterns come first, since what they settle can part a group too large to search.
    failure = min(_settle_rounds(analysis, wide(0)), 0) or by_search(position, analysis.diagram)
    if failure or analysis.mine_count == NO_TOTAL:
        return failure
    return by_count(position, analysis.diagram, analysis.mine_count)


@inlined
def _find_odds(analysis: Analysis) -> int:
    if analysis.diagram.room == FIRST_ROOM:
        analysis.allowed = 0  # patterns cost more than they save, unless a group is large
    failure = min(_settle_rounds(analysis, wide(0)), 0)
    position, diagram = analysis.position, analysis.diagram
    return failure or weigh(analysis.weigher, position, diagram, analysis.mine_count)


@inlined
def _find_tier(analysis: Analysis, cell: int) -> int:
    tier = _settle_rounds(analysis, cell)
    return tier if tier < 0 or analysis.position.verdict[cell] == SAFE else 0

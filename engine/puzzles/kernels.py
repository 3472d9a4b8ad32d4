"""Solving a puzzle with the player, and making one by taking numbers away.

What `_make` draws, and the order in which it takes numbers away, decide a seed's puzzles. So they
can never change.
"""

import numpy as np

from minebank.engine.difficulty.patterns import RUN_BITS, TOP_TIER, Pattern
from minebank.engine.difficulty.stalls import UP_TO_TIER, find_stall
from minebank.engine.difficulty.tally import Tally, add_stall, clear_tally
from minebank.engine.grids.squares import BLANK, HIDDEN
from minebank.engine.links import CELLS, Links, cell_at, cells_of
from minebank.engine.minefield import count_marks
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.scratch import Scratch, array, link, number, part
from minebank.engine.player.diagram import Diagram, clear_visits
from minebank.engine.player.paring import NO_TOTAL
from minebank.engine.player.position import (
    MINE,
    NO_FIT,
    Position,
    clear,
    drop_spent_clues,
    first_square,
    forget_found,
    need_of,
    settle,
    squares_of,
)
from minebank.engine.sampling.layouts import next_below, stream

SOLVE, MAKE = range(2)  # what `run` can be asked

_COUNT, _LONG_RUN = 1 << Pattern.COUNT, 1 << Pattern.ONE_TWO_TWO_ONE
_UNREDUCED_TIER = Pattern.ONE_ONE.tier
_WORK_A_CLUE = np.array([0, 0, 1, 1, 16, 32])  # at a stall, by the top tier; a square costs 1
_WORK_A_CALL = 1 << 20


class Workshop(Scratch):
    links = link(Links)  # of a plain grid
    width = number()
    height = number()
    givens = array(np.int8, CELLS)

    # What MAKE is asked for.
    mines = number()
    seed = number()
    wanted_tier = number()
    wanted_lessons = number()  # a bit for the pattern to teach, or none
    index = number()  # the next candidate
    work = number()  # counted and not timed, so that every machine gives up at the same point
    marks = array(np.int8, CELLS)  # the candidate's mines
    order = array(np.int32, CELLS)  # its mines, then its safe cells in the order of taking away
    turn = array(np.int8, CELLS)  # by cell: -1 is taken away before the others, and 1 after

    total = number()  # of mines, for SOLVE to use; or NO_TOTAL

    # What solving finds.
    undecided = number()
    tally = part(Tally)

    position = part(Position)
    diagram = part(Diagram)


@kernel
def run(shop: Workshop, room: int, job: int) -> int:
    """Return the tier of the puzzle in `givens`, or 0; or NO_ROOM or NO_FIT.

    SOLVE  solve it; 0 means that it has several solutions
    MAKE   try candidates from `index` on, and stop just past a wanted one; 0 means none yet
    """
    shop.diagram.room = room
    if job == SOLVE:
        return _solve(shop, wide(TOP_TIER), shop.total)
    pause = shop.work + _WORK_A_CALL
    while shop.work < pause:
        tier = _make(shop)
        if tier < 0:
            return tier
        shop.index += 1
        if tier == shop.wanted_tier and not shop.wanted_lessons & ~shop.tally.lessons:
            return tier
    return 0


@subkernel
def _solve(shop: Workshop, top_tier: int, total: int) -> int:
    """Settle every square, mines too. Return the tier, 0 if stuck, or a failure.

    This reads `givens` and never `marks`.
    """
    keep_apart()
    position = shop.position
    _load(shop)
    while True:
        _play_on(shop)
        drop_spent_clues(position)
        if position.clash:
            return NO_FIT
        if not shop.undecided:
            return shop.tally.tier
        shop.work += position.live_count * _WORK_A_CLUE[top_tier]
        allowed = UP_TO_TIER[top_tier] & ~(_COUNT if total == NO_TOTAL else 0)
        offered = find_stall(position, shop.diagram, total, allowed)
        if offered <= 0:
            return NO_FIT if position.clash else offered
        add_stall(shop.tally, position, offered)


@inlined
def _load(shop: Workshop) -> None:
    keep_loops_plain()
    clear(shop.position, shop.links)
    clear_visits(shop.diagram, shop.position)
    shop.undecided = shop.width * shop.height
    shop.work += shop.undecided
    clear_tally(shop.tally)
    for cell in range(cells_of(shop.width, shop.height)):
        if shop.givens[cell] != HIDDEN:
            _settle(shop, cell, wide(shop.givens[cell]))


@inlined
def _play_on(shop: Workshop) -> None:
    """Apply the deductions that are found, and then single clues for as long as any settles."""
    position = shop.position
    for index in range(position.found_count):
        cell = wide(position.found[index])
        _settle(shop, cell, wide(HIDDEN if position.verdict[cell] == MINE else BLANK))
    forget_found(position)
    while position.ready_count:
        position.ready_count -= 1
        clue = wide(position.ready[position.ready_count])
        squares, shows = squares_of(position, clue), HIDDEN if need_of(position, clue) else BLANK
        while squares:
            _settle(shop, first_square(position, clue, squares), wide(shows))
            squares &= squares - 1


@subkernel
def _settle(shop: Workshop, cell: int, shows: int) -> None:
    keep_apart()
    shop.undecided -= 1
    settle(shop.position, cell, shows)


@subkernel
def _make(shop: Workshop) -> int:
    """Make candidate `index`, which can spare no number. Return what `_solve` says of it."""
    keep_apart()
    keep_loops_plain()
    _draw(shop)
    if shop.wanted_lessons & RUN_BITS and not _favour_a_run(shop):
        return 0
    # With every number given, a mine that no number touches is still not settled.
    tier = _solve(shop, shop.wanted_tier, wide(NO_TOTAL))
    if tier <= 0:
        return tier
    while True:
        taken = _take_numbers(shop)
        if taken < 0:
            return taken
        # Fewer numbers never help, so one pass is enough. Tier 2 is the exception: a mine that is
        # proved later can leave a pair unreduced.
        if not taken or shop.wanted_tier != _UNREDUCED_TIER:
            return _solve(shop, shop.wanted_tier, wide(NO_TOTAL))


@inlined
def _draw(shop: Workshop) -> None:
    """Shuffle the squares, put mines on the first, and give the numbers of all the others."""
    width, order, squares = shop.width, shop.order, shop.width * shop.height
    shop.work += squares
    for cell in range(cells_of(width, shop.height)):
        shop.givens[cell], shop.marks[cell], shop.turn[cell] = HIDDEN, 0, 0
    state = stream(shop.seed, shop.wanted_tier, wide(0), shop.index)
    for square in range(squares):
        state, place = next_below(state, square + 1)
        order[square] = order[place]
        order[place] = cell_at(width, square % width, square // width)
    for place in range(shop.mines):
        shop.marks[order[place]] = 1
    for place in range(shop.mines, squares):
        shop.givens[order[place]] = count_marks(shop.marks, wide(order[place]), width + 2)


@inlined
def _take_numbers(shop: Workshop) -> int:
    """Take away each number that can be spared. Return how many, or a failure."""
    taken = 0
    for turn in range(-1, 2):
        for place in range(shop.mines, shop.width * shop.height):
            cell = shop.order[place]
            given = shop.givens[cell]
            if given != HIDDEN and shop.turn[cell] == turn:
                shop.givens[cell] = HIDDEN
                tier = _solve(shop, shop.wanted_tier, wide(NO_TOTAL))
                if tier < 0:
                    return tier
                shop.givens[cell] = HIDDEN if tier else given
                taken += tier > 0
    return taken


@inlined
def _favour_a_run(shop: Workshop) -> bool:
    """Find the run that is to be taught. Its numbers go last, and those on its mines' side first.

    By chance alone, hardly any puzzle keeps three or four numbers in a row.
    """
    stride, long = shop.width + 2, shop.wanted_lessons == _LONG_RUN
    for place in range(shop.mines, shop.width * shop.height):
        first = wide(shop.order[place])
        for way in range(4):
            along, side = (1, stride) if way & 1 else (stride, 1)
            side *= (way & 2) - 1
            if _is_run(shop, first, along, side, long):
                for offset in range(3 + long):
                    shop.turn[first + offset * along] = 1
                    shop.turn[first + offset * along + side] = -1
                return True
    return False


@inlined
def _is_run(shop: Workshop, first: int, along: int, side: int, long: bool) -> bool:
    """Whether 1-2-1 or 1-2-2-1 begins at a cell, with its mines on this side."""
    for offset in range(3 + long):
        cell, end = first + offset * along, offset == 0 or offset == 2 + long
        if shop.givens[cell] != 2 - end or shop.marks[cell + side] != (end != long):
            return False
    return True

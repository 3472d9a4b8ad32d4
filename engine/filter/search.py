"""`search`: flip one square of the true layout, and try to repair the clues that this breaks.

A repair that works is a second arrangement that fits every clue, so each square that it flipped
is in doubt. A square that no repair frees is settled. Every repair is tried: there is no cut-off.
"""

import numpy as np

from minebank.engine.filter.rows import SQUARES, add, bit_rows, first_in, has, toggle, window
from minebank.engine.filter.rules import around, swappable
from minebank.engine.jit import inlined, subkernel
from minebank.engine.vector.planes import Plane, from_rows, some, to_rows
from minebank.engine.vector.scratch import Scratch, array, number
from minebank.engine.vector.words import lowest_bit, ones

_NOTHING_BROKEN = 99


class Search(Scratch):
    steps_left = number()  # below zero, the candidate is too hard and the answer means nothing
    most_added = number()  # the most mines that a repair added, and that one removed
    most_removed = number()

    seen = bit_rows()
    mine = bit_rows()
    asked = bit_rows()
    in_doubt = bit_rows()
    loose_safe = bit_rows()  # the squares that the repair in hand may still flip
    loose_mine = bit_rows()
    excess = array(np.int8, SQUARES)  # how many mines each clue has too many

    held = array(np.int16, SQUARES)  # the squares that are no longer loose, oldest first
    # For each flip of the repair in hand:
    place = array(np.int16, SQUARES)  # where it is in `held`
    clue = array(np.int16, SQUARES)  # the broken clue to mend next
    fixes = array(np.int16, SQUARES)  # the window of that clue's untried fixes
    tries = array(np.int16, SQUARES)  # how many more of them can come first
    broken_end = array(np.int32, SQUARES, margin=2)  # where its list ends in `broken`
    broken = array(np.int16, SQUARES * SQUARES // 4)


@subkernel
def by_search(search: Search, seen: Plane, mine: Plane, safe: Plane, mines_too: bool) -> Plane:
    """Return the undecided squares on which all arrangements agree.

    Mines alone bring no new clue, so unless `mines_too`, they are found only beside safe squares.
    """
    frontier = around(seen)
    settled = safe & frontier & ~swappable(seen, mine, safe)
    search.most_added = search.most_removed = 0
    if not (mines_too or some(settled)):
        return settled
    to_rows(seen, search.seen)
    to_rows(mine, search.mine)
    to_rows(mine, search.loose_mine)
    to_rows(safe, search.loose_safe)
    to_rows(seen ^ seen, search.in_doubt)
    _find_doubts(search, to_rows(settled, search.asked))
    settled &= ~from_rows(seen, search.in_doubt)
    if mines_too or some(settled):
        _find_doubts(search, to_rows(mine & frontier, search.asked))
        settled |= mine & frontier & ~from_rows(seen, search.in_doubt)
    return settled


@subkernel
def _find_doubts(search: Search, filled_rows: int) -> None:
    """Try to flip each square that is asked about, unless an earlier repair did."""
    while filled_rows:
        y = lowest_bit(filled_rows)
        unanswered = search.asked[y] & ~search.in_doubt[y]
        if unanswered:
            square = y << 6 | lowest_bit(unanswered)
            toggle(search.asked, square)
            _repair(search, square)
            if search.steps_left < 0:
                return
        more = search.asked[y] & ~search.in_doubt[y] != 0
        filled_rows ^= (not more) << y


@inlined
def _repair(search: Search, square: int) -> None:
    """Flip a square, and others until every clue fits. A square that fails stays held."""
    depth = held = 0
    while search.steps_left >= 0:
        search.steps_left -= 1
        search.place[depth], search.held[held] = held, square
        held += 1
        _hold_or_loosen(search, square)
        if _flip(search, square, depth) == _NOTHING_BROKEN:
            _accept(search, depth, held)
            return
        while search.tries[depth] <= 0:
            # A dead end. The square stays held, so that the next fix is tried without it.
            while held > search.place[depth] + 1:
                held -= 1
                _hold_or_loosen(search, search.held[held])
            _unflip(search, search.held[held - 1])
            if depth == 0:
                return
            depth -= 1
        fixes = search.fixes[depth]
        square = first_in(fixes, search.clue[depth])
        search.fixes[depth] = fixes & fixes - 1
        search.tries[depth] -= 1
        depth += 1


@inlined
def _flip(search: Search, square: int, depth: int) -> int:
    """Flip a square, and choose the broken clue with the fewest ways to begin. Return how few."""
    begin = end = search.broken_end[depth - 1]
    suspects = begin
    # The clues that this flip breaks go first, since they are the likeliest dead ends.
    step, clues = 1 - 2 * has(search.mine, square), window(search.seen, square)
    while clues:
        clue = first_in(clues, square)
        clues &= clues - 1
        search.broken[suspects] = clue
        suspects += search.excess[clue] == 0
        search.excess[clue] += step
    older = search.broken_end[depth - 2]
    fresh = suspects - begin
    fewest, tightest, its_fixes = _NOTHING_BROKEN, 0, 0
    for i in range(fresh + begin - older):
        clue = search.broken[begin + i if i < fresh else older + i - fresh]
        excess = search.excess[clue]
        search.broken[end] = clue
        end += excess != 0
        fixes = window(search.loose_mine if excess > 0 else search.loose_safe, clue)
        ways = ones(fixes) - abs(excess) + 1 if excess else _NOTHING_BROKEN
        if ways < fewest:
            fewest, tightest, its_fixes = ways, clue, fixes
    search.broken_end[depth] = end
    search.tries[depth], search.clue[depth], search.fixes[depth] = fewest, tightest, its_fixes
    return fewest


@inlined
def _unflip(search: Search, square: int) -> None:
    step, clues = 1 - 2 * has(search.mine, square), window(search.seen, square)
    while clues:
        search.excess[first_in(clues, square)] -= step
        clues &= clues - 1


@inlined
def _accept(search: Search, depth: int, held: int) -> None:
    """Put a finished repair's squares in doubt. No clue has an excess, so none needs undoing."""
    added = 0
    for flip in range(depth + 1):
        square = search.held[search.place[flip]]
        add(search.in_doubt, square)
        added += 1 - 2 * has(search.mine, square)
    search.most_added = max(search.most_added, added)
    search.most_removed = max(search.most_removed, -added)
    for i in range(held):
        _hold_or_loosen(search, search.held[i])


@inlined
def _hold_or_loosen(search: Search, square: int) -> None:
    toggle(search.loose_mine if has(search.mine, square) else search.loose_safe, square)

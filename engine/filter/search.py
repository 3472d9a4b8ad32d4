"""`search`: flip one square of the true layout, and try to repair the clues that this breaks.

A repair that works is a second arrangement that fits every clue, so each square that it flipped
is in doubt. A square that no repair frees is settled. Every repair is tried: there is no cut-off.
"""

import numpy as np

from minebank.engine.filter.rows import SIDE, SQUARES, bit_rows, first_in, has, toggle, window
from minebank.engine.filter.rules import around, copies, swappable
from minebank.engine.jit import inlined, subkernel
from minebank.engine.vector.planes import Plane, first_square, from_rows, only, some, to_rows
from minebank.engine.vector.scratch import Scratch, array, number
from minebank.engine.vector.words import from_index, keep_apart, keep_loops_rolled, ones, pick

# A choice is a broken clue, as one number that sorts the narrowest first: the ways to begin mending
# it from bit 32 up, the clue from bit 16, and the window of its untried fixes.
_ONE_WAY = 1 << 32
_NOTHING_BROKEN = 99 * _ONE_WAY

_MINE_ROWS = SIDE + 1  # where the mines begin in `loose`
_AS_MINE = _MINE_ROWS * SIDE


class Search(Scratch):
    steps_left = number()  # below zero, the candidate is too hard and the answer means nothing
    most_added = number()  # the most mines that a repair added, and that one removed
    most_removed = number()

    seen = bit_rows()
    mine = bit_rows()
    flipped = bit_rows()
    loose = array(np.int64, 2 * _MINE_ROWS, margin=1)  # still to flip: safe squares, then mines
    excess = array(np.int8, SQUARES)  # how many mines each clue has too many

    held = array(np.int16, SQUARES)  # the squares that are no longer loose, oldest first
    # For each flip of the repair in hand:
    place = array(np.int16, SQUARES)  # where it is in `held`
    choice = array(np.int64, SQUARES)
    broken_end = array(np.int32, SQUARES, margin=2)  # where its list ends in `broken`
    broken = array(np.int16, SQUARES * SQUARES // 4)


@subkernel
def by_search(search: Search, seen: Plane, mine: Plane, safe: Plane, whole: bool) -> Plane:
    """Return the undecided squares on which all arrangements agree.

    Unless the `whole` round is wanted, return just one safe square, if there is any. That is enough
    to tell whether a board is solvable, since settled mines bring no new clue.
    """
    keep_apart()
    asked = safe & ~swappable(seen, mine, safe)
    asked = around(seen) & (asked | mine if whole else asked & ~copies(seen, safe))
    to_rows(seen, search.seen)
    to_rows(mine, search.mine)
    search.most_added = search.most_removed = 0
    settled = nothing = seen ^ seen
    while some(asked):
        to_rows(safe & ~settled, search.loose)
        to_rows(mine & ~settled, from_index(search.loose, _MINE_ROWS))
        to_rows(nothing, search.flipped)
        square = first_square(asked)
        if _repair(search, square):
            asked &= ~from_rows(seen, search.flipped)
            continue
        if search.steps_left < 0:
            return nothing
        settled |= only(asked, square % SIDE, square // SIDE)
        asked = asked & ~settled if whole else nothing
    return settled


@subkernel
def _repair(search: Search, square: int) -> bool:
    """Flip a square, and others until every clue fits. Return whether that can be done."""
    keep_apart()
    keep_loops_rolled()
    depth = held = added = 0
    while search.steps_left >= 0:
        search.steps_left -= 1
        search.place[depth], search.held[held] = held, square
        held += 1
        _hold_or_loosen(search, square)
        added += _change(search, square)
        choice = _flip(search, square, depth)
        if choice == _NOTHING_BROKEN:
            # No clue has an excess, so there is nothing to undo.
            search.most_added = max(search.most_added, added)
            search.most_removed = max(search.most_removed, -added)
            return True
        while choice < _ONE_WAY:
            # A dead end. The square stays held, so that the next fix is tried without it.
            while held > search.place[depth] + 1:
                held -= 1
                _hold_or_loosen(search, search.held[held])
            added -= _change(search, search.held[held - 1])
            _unflip(search, search.held[held - 1])
            if depth == 0:
                return False
            depth -= 1
            choice = search.choice[depth]
        square = first_in(choice, choice >> 16 & 0xFFFF)
        search.choice[depth] = (choice & choice - 1) - _ONE_WAY
        depth += 1
    return False


@inlined
def _flip(search: Search, square: int, depth: int) -> int:
    """Flip a square, list the clues that are then broken, and return the narrowest choice."""
    keep_loops_rolled()
    toggle(search.flipped, square)
    older, begin = search.broken_end[depth - 2], search.broken_end[depth - 1]
    change, near = _change(search, square), window(search.seen, square)
    end, narrowest = begin, _NOTHING_BROKEN
    # First the square's own clues, then the older broken ones. Each loop's end costs a mispredicted
    # branch, so they share one.
    while near | (older - begin):
        clue = pick(near != 0, first_in(near | 256, square), search.broken[older])
        before = search.excess[clue]
        excess = before + pick(near != 0, change, 0)
        search.excess[clue], search.broken[end] = excess, clue
        end += pick(near != 0, before == 0, excess != 0)
        older += near == 0
        near &= near - 1
        fixes = window(search.loose, clue + pick(excess > 0, _AS_MINE, 0))
        choice = (ones(fixes) - abs(excess) + 1) * _ONE_WAY | clue << 16 | fixes
        narrowest = pick((excess != 0) & (choice < narrowest), choice, narrowest)
    search.broken_end[depth] = end
    return narrowest


@inlined
def _unflip(search: Search, square: int) -> None:
    toggle(search.flipped, square)
    change, clues = _change(search, square), window(search.seen, square)
    while clues:
        search.excess[first_in(clues, square)] -= change
        clues &= clues - 1


@inlined
def _change(search: Search, square: int) -> int:
    """Return what flipping a square adds to the number of mines."""
    return 1 - 2 * has(search.mine, square)


@inlined
def _hold_or_loosen(search: Search, square: int) -> None:
    toggle(search.loose, square + _AS_MINE * has(search.mine, square))

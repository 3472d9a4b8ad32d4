"""`search`: flip one square of the true layout, and try to repair the clues that this breaks.

A repair that works is a second arrangement that fits every clue, so each square that it flipped
is in doubt. A square that no repair frees is settled. Every repair is tried: there is no cut-off.
"""

import numpy as np

from minebank.engine.filter.frontier import (
    MAX_WORDS,
    Numbering,
    beside,
    number_members,
    pad_members,
)
from minebank.engine.filter.rows import SQUARES, bit_rows
from minebank.engine.filter.rules import around, copies, swappable
from minebank.engine.filter.tallies import DIGITS, SIGN, count, fill, zero, zero_or_one
from minebank.engine.native.intrinsics import (
    copy_words,
    from_index,
    keep_apart,
    keep_loops_plain,
    lowest_bit,
    ones,
    pick,
    wide,
)
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.lanes import in_each_lane, negatives
from minebank.engine.native.planes import Plane, from_rows, some, to_rows
from minebank.engine.native.scratch import Scratch, array, number, part

# The repair in hand has these for each word of clues and of squares.
_EXCESS = 0  # a tally of each clue's mines, less its number
_MINES_LEFT = DIGITS  # of its number, less the squares that are held as mines
_SAFE_LEFT = 2 * DIGITS  # and the same for its safe squares
_LOOSE = 3 * DIGITS  # the set of squares that are not held
_FLIPPED = _LOOSE + 1
_MENDED = _LOOSE + 2  # the set of squares beside a clue that has had a fix
_STATE = _LOOSE + 3

# How many ways there are to begin mending a clue. Past two, they are not told apart.
_NO_WAY, _ONE_WAY, _TWO_WAYS, _MANY_WAYS, _NOTHING_BROKEN = range(5)
_HOLD, _RELEASE = -1, 0


class Search(Scratch):
    whole = number()  # whether all of a round is wanted
    steps_left = number()  # below zero, the candidate is too hard and the answer means nothing
    most_added = number()  # the most mines that a repair added, and that one removed
    most_removed = number()

    squares = part(Numbering)
    clues = part(Numbering)
    repair = array(np.int64, MAX_WORDS * _STATE)
    before = array(np.int64, MAX_WORDS * _STATE)  # it began
    mine_rows = bit_rows()
    asked_rows = bit_rows()
    settled_rows = bit_rows()
    mines = array(np.int64, MAX_WORDS)
    asked = array(np.int64, MAX_WORDS)  # the squares that no repair has flipped yet
    held = array(np.int16, SQUARES)  # the squares that this repair has decided, in order
    forced = array(np.int8, SQUARES)  # whether each has no other value left to try


@subkernel
def by_search(search: Search, seen: Plane, mine: Plane, safe: Plane) -> Plane:
    """Return the undecided squares on which all arrangements agree.

    Unless the whole round is wanted, return just one safe square, if there is any. That is enough
    to tell whether a board is solvable, since settled mines bring no new clue.
    """
    keep_apart()
    frontier = (mine | safe) & around(seen)
    asked = safe & ~swappable(seen, mine, safe)
    asked = frontier & (asked | mine if search.whole else asked & ~copies(seen, safe))
    search.most_added = search.most_removed = 0
    if not some(asked):
        return asked
    search.squares.filled_rows = to_rows(frontier, search.squares.rows)
    search.clues.filled_rows = to_rows(seen & around(frontier), search.clues.rows)
    to_rows(mine, search.mine_rows)
    to_rows(asked, search.asked_rows)
    to_rows(seen ^ seen, search.settled_rows)
    _settle(search)
    return from_rows(seen, search.settled_rows)


@subkernel
def _settle(search: Search) -> None:
    keep_apart()
    keep_loops_plain()
    number_members(search.squares)
    number_members(search.clues)
    words = max(search.squares.count, search.clues.count) // 64 + 1
    # The same call twice: the compiler folds the first into code for sets of one word.
    if words == 1:
        _ask_each(search, wide(1))
    else:
        _ask_each(search, words)


@inlined
def _ask_each(search: Search, words: int) -> None:
    """Try to flip each square that is asked about, unless an earlier repair did."""
    keep_loops_plain()
    squares = search.squares
    pad_members(squares, words)
    pad_members(search.clues, words)
    for word in range(words):
        _begin(search, word, words)
    for word in range(words):
        while search.asked[word]:
            square = word * 64 + lowest_bit(search.asked[word])
            search.asked[word] &= search.asked[word] - 1
            copy_words(search.repair, search.before, words * _STATE)
            if _repair(search, square, words):
                _note_doubts(search, words)
                copy_words(search.before, search.repair, words * _STATE)
                continue
            search.settled_rows[squares.y[square]] |= 1 << squares.x[square]
            if not search.whole or search.steps_left < 0:
                return


@inlined
def _begin(search: Search, word: int, words: int) -> None:
    """Fill one word of each set and tally, for the true layout with every square loose."""
    keep_loops_plain()
    squares, clues, state = search.squares, search.clues, from_index(search.repair, word * _STATE)
    for clue in range(clues.count):
        clues.touches[clue * words + word] = negatives(beside(squares, word, clues, clue))
    mines = asked = 0
    all_near = mines_near = in_each_lane(0)
    for square in range(squares.count - 1, -1, -1):
        x, y = squares.x[square], squares.y[square]
        is_mine, near = search.mine_rows[y] >> x & 1, beside(clues, word, squares, square)
        squares.touches[square * words + word] = negatives(near)
        all_near, mines_near = all_near - near, mines_near + (near & is_mine)
        if words == 1 or square >> 6 == word:
            mines, asked = mines << 1 | is_mine, asked << 1 | search.asked_rows[y] >> x & 1
    search.mines[word], search.asked[word] = mines, asked
    fill(from_index(state, _EXCESS), in_each_lane(0))
    fill(from_index(state, _MINES_LEFT), mines_near)
    fill(from_index(state, _SAFE_LEFT), all_near - mines_near)
    state[_LOOSE], state[_FLIPPED], state[_MENDED] = -1, 0, 0


@inlined
def _repair(search: Search, square: int, words: int) -> bool:
    """Flip a square, and others until every clue fits. Return whether that can be done.

    If it cannot, the square is left held to its true value, which helps later repairs.
    """
    keep_loops_plain()
    depth, flipped = 0, wide(-1)
    search.held[0], search.forced[0] = square, False
    while search.steps_left >= 0:
        search.steps_left -= 1
        _change(search, square, flipped, wide(_HOLD), words)
        ways, clue = _narrowest(search, words)
        if ways == _NOTHING_BROKEN:
            return not search.forced[0]
        if ways != _NO_WAY:
            depth += 1
            square, flipped = _fix_for(search, clue, words), -1
            search.held[depth], search.forced[depth] = square, ways == _ONE_WAY
            continue
        # Undo all since the last free choice, and that too. This time it keeps its true value.
        while True:
            square = wide(search.held[depth])
            flipped = -(search.repair[(square >> 6) * _STATE + _FLIPPED] >> (square & 63) & 1)
            _change(search, square, flipped, wide(_RELEASE), words)
            if not search.forced[depth]:
                break
            depth -= 1
        search.forced[depth], flipped = True, 0
    return False


@inlined
def _change(search: Search, square: int, flipped: int, way: int, words: int) -> None:
    """Hold a square, or release it. `flipped` is -1, or 0 if it is held to its true value."""
    keep_loops_plain()
    its_word, bit = 0 if words == 1 else square >> 6, square & 63
    as_mine = -(search.mines[its_word] >> bit & 1) ^ flipped
    search.repair[its_word * _STATE + _LOOSE] ^= 1 << bit
    search.repair[its_word * _STATE + _FLIPPED] ^= 1 << bit & flipped
    for word in range(words):
        clues, at = search.squares.touches[square * words + word], word * _STATE
        count(from_index(search.repair, at + _EXCESS), clues & flipped, as_mine ^ way)
        count(from_index(search.repair, at + _MINES_LEFT), clues & as_mine, way)
        count(from_index(search.repair, at + _SAFE_LEFT), clues & ~as_mine, way)


@inlined
def _narrowest(search: Search, words: int) -> tuple[int, int]:
    """Return the fewest ways to begin mending a broken clue, and that clue."""
    keep_loops_plain()
    fewest, clue = _NOTHING_BROKEN, 0
    for word in range(words):
        excess = from_index(search.repair, word * _STATE + _EXCESS)
        mines, safe = from_index(excess, _MINES_LEFT), from_index(excess, _SAFE_LEFT)
        if mines[SIGN] | safe[SIGN]:
            return _NO_WAY, clue
        # A clue that lacks mines can pass over as many fixes as it has safe squares left.
        broken, lacking = ~zero(excess), excess[SIGN]
        one = broken & (zero(safe) | zero(mines))
        two = broken & (lacking & zero_or_one(safe) | ~lacking & zero_or_one(mines))
        ways = pick(one != 0, _ONE_WAY, pick(two != 0, _TWO_WAYS, _MANY_WAYS))
        if broken and ways < fewest:
            fewest = ways
            clue = 64 * word + lowest_bit(pick(one != 0, one, pick(two != 0, two, broken)))
    return fewest, clue


@inlined
def _fix_for(search: Search, clue: int, words: int) -> int:
    """Return a loose square whose flip helps a broken clue."""
    keep_loops_plain()
    clues, its_word, word = search.clues, 0 if words == 1 else clue >> 6, 0
    lacking = -(search.repair[its_word * _STATE + _EXCESS + SIGN] >> (clue & 63) & 1)
    while True:
        state, near = from_index(search.repair, word * _STATE), clues.touches[clue * words + word]
        fixes = near & state[_LOOSE] & (search.mines[word] ^ lacking)
        if words == 1 or fixes:
            # Any will do. Best is one that breaks no mended clue, and then one that is asked
            # about, which spares it its own repair.
            fixes = _preferring(_preferring(fixes, ~state[_MENDED]), wide(search.asked[word]))
            state[_MENDED] |= near
            return 64 * word + lowest_bit(fixes)
        word += 1


@inlined
def _preferring(members: int, preferred: int) -> int:
    return pick(members & preferred != 0, members & preferred, members)


@inlined
def _note_doubts(search: Search, words: int) -> None:
    keep_loops_plain()
    added = 0
    for word in range(words):
        flipped = search.repair[word * _STATE + _FLIPPED]
        search.asked[word] &= ~flipped
        added += ones(flipped) - 2 * ones(flipped & search.mines[word])
    search.most_added = max(search.most_added, added)
    search.most_removed = max(search.most_removed, -added)

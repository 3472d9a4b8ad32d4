"""`search`: flip one square of the true layout, and try to repair the clues that this breaks.

A repair that works is a second arrangement that fits every clue, so each square that it flipped
is in doubt. A square that no repair frees is settled. Every repair is tried: there is no cut-off.
"""

import numpy as np

from minebank.engine.filter.frontier import (
    MAX_WORDS,
    BitSet,
    Numbering,
    link,
    number_members,
    word_of_sets,
)
from minebank.engine.filter.rows import SQUARES, add, bit_rows
from minebank.engine.filter.rules import around, copies, swappable
from minebank.engine.native.intrinsics import (
    from_index,
    keep_apart,
    keep_loops_plain,
    lowest_bit,
    ones,
    pick,
)
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, from_rows, some, to_rows
from minebank.engine.native.scratch import Scratch, array, number, part

# The true layout, and each flip of the repair in hand, has a frame of these sets.
_MINES = 0  # the arrangement so far
_LOOSE = 1  # the squares that may still flip
_BROKEN = 2  # the clues that the arrangement does not fit
_FIXES = 3  # the untried flips that help the broken clue with the fewest ways to begin
_SETS = 4

_NOTHING_BROKEN = 99


class Search(Scratch):
    whole = number()  # whether all of a round is wanted
    steps_left = number()  # below zero, the candidate is too hard and the answer means nothing
    most_added = number()  # the most mines that a repair added, and that one removed
    most_removed = number()

    squares = part(Numbering)
    clues = part(Numbering)
    mine_rows = bit_rows()
    asked_rows = bit_rows()
    settled_rows = bit_rows()
    need = array(np.int8, SQUARES)  # each clue's undecided mines
    asked = array(np.int64, MAX_WORDS)  # the squares that no repair has flipped yet
    ways = array(np.int8, SQUARES + 1)  # how many more of a frame's fixes can come first
    frames = array(np.int64, lambda squares: (squares + 1) * _SETS * squares // 64)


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
        _ask_each(search, int(np.int64(1)))
    else:
        _ask_each(search, words)


@inlined
def _ask_each(search: Search, words: int) -> None:
    """Try to flip each square that is asked about, unless an earlier repair did."""
    keep_loops_plain()
    squares, clues, truth = search.squares, search.clues, search.frames
    link(squares, clues, words)
    link(clues, squares, words)
    for word in range(words):
        asked, mines = word_of_sets(squares, search.asked_rows, search.mine_rows, word)
        search.asked[word], truth[_MINES * words + word] = asked, mines
        truth[_LOOSE * words + word] = -1
        truth[_BROKEN * words + word] = 0
    for clue in range(clues.count):
        search.need[clue] = _mines_around(search, clue, truth, words)
    for word in range(words):
        while search.asked[word]:
            bit = lowest_bit(search.asked[word])
            search.asked[word] ^= 1 << bit
            if _repair(search, word * 64 + bit, words):
                truth[_LOOSE * words + word] |= 1 << bit
                continue
            add(search.settled_rows, squares.square[word * 64 + bit])
            if not search.whole or search.steps_left < 0:
                return


@inlined
def _repair(search: Search, square: int, words: int) -> bool:
    """Flip a square, and others until every clue fits. Return whether that can be done."""
    keep_loops_plain()
    size, depth = _SETS * words, 0
    while search.steps_left >= 0:
        search.steps_left -= 1
        frame = from_index(search.frames, depth * size)
        ways = _flip(search, frame, from_index(frame, size), square, words)
        if ways == _NOTHING_BROKEN:
            _note_doubts(search, from_index(frame, size), words)
            return True
        depth += 1
        while ways <= 0:
            depth -= 1
            if depth == 0:
                return False
            ways = search.ways[depth]
        search.ways[depth] = ways - 1
        square = _take_fix(search, from_index(search.frames, depth * size + _FIXES * words), words)
    return False


@inlined
def _flip(search: Search, frame: BitSet, child: BitSet, square: int, words: int) -> int:
    """Fill the frame that follows from a flip. Return its ways to begin, or _NOTHING_BROKEN."""
    keep_loops_plain()
    its_word, its_bit = 0 if words == 1 else square >> 6, 1 << (square & 63)
    # The frame's later fixes are tried without this square, so no arrangement is met twice.
    frame[_LOOSE * words + its_word] &= ~its_bit
    for word in range(_BROKEN * words):
        child[word] = frame[word]
    child[_MINES * words + its_word] ^= its_bit

    narrowest = _NOTHING_BROKEN << 16  # the ways, then the clue, then whether it lacks mines
    for word in range(words):
        suspects = frame[_BROKEN * words + word] | search.squares.touches[square * words + word]
        broken = 0
        while suspects:
            clue = word * 64 + lowest_bit(suspects)
            excess = _mines_around(search, clue, child, words) - search.need[clue]
            ways = 1 - abs(excess)
            for other in range(words):
                ways += ones(_fixes(search, clue, excess < 0, child, other, words))
            choice = pick(excess != 0, ways << 16 | clue << 1 | (excess < 0), narrowest)
            narrowest = pick(choice < narrowest, choice, narrowest)
            broken |= pick(excess != 0, suspects & -suspects, 0)
            suspects &= suspects - 1
        child[_BROKEN * words + word] = broken
    clue, lacking = narrowest >> 1 & 0x7FFF, narrowest & 1 != 0
    for word in range(words):
        child[_FIXES * words + word] = _fixes(search, clue, lacking, child, word, words)
    return narrowest >> 16


@inlined
def _mines_around(search: Search, clue: int, frame: BitSet, words: int) -> int:
    keep_loops_plain()
    count = 0
    for word in range(words):
        count += ones(search.clues.touches[clue * words + word] & frame[_MINES * words + word])
    return count


@inlined
def _fixes(search: Search, clue: int, lacking: bool, frame: BitSet, word: int, words: int) -> int:
    """Return one word of a clue's loose squares that are safe if it lacks mines, or else mines."""
    loose = search.clues.touches[clue * words + word] & frame[_LOOSE * words + word]
    return int(loose & (frame[_MINES * words + word] ^ -int(lacking)))


@inlined
def _take_fix(search: Search, fixes: BitSet, words: int) -> int:
    """Take a fix from a set. One that is asked about goes first, which spares it its own repair."""
    word = 0
    while words > 1 and not fixes[word]:
        word += 1
    asked = fixes[word] & search.asked[word]
    bit = lowest_bit(pick(asked != 0, asked, fixes[word]))
    fixes[word] ^= 1 << bit
    return word * 64 + bit


@inlined
def _note_doubts(search: Search, repaired: BitSet, words: int) -> None:
    keep_loops_plain()
    added = 0
    for word in range(_MINES * words, _LOOSE * words):
        search.asked[word] &= ~(repaired[word] ^ search.frames[word])
        added += ones(repaired[word]) - ones(search.frames[word])
    search.most_added = max(search.most_added, added)
    search.most_removed = max(search.most_removed, -added)

"""`search`: flip one square of the true layout, and try to repair the clues that this breaks.

A repair that works is a second arrangement that fits every clue, so each square that it flipped
is in doubt. A square that no repair frees is settled. Every repair is tried: there is no cut-off.
"""

import numpy as np

from minebank.engine.filter.any_grid import around, beside, note_members, worth_asking
from minebank.engine.filter.frontier import (
    MAX_WORDS,
    Numbering,
    number_members,
    pad_members,
)
from minebank.engine.filter.rows import SQUARES, bit_rows
from minebank.engine.filter.table import Table
from minebank.engine.filter.tallies import DIGITS, SIGN, count, not_zero, past_one
from minebank.engine.native.intrinsics import (
    from_index,
    keep_apart,
    keep_loops_plain,
    lowest_bit,
    ones,
    pick,
    wide,
)
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, from_rows, some, to_rows
from minebank.engine.native.scratch import Scratch, array, number, part

# The repair in hand has these for each word of clues and of squares.
_EXCESS = 0  # a tally of each clue's mines, less its number
_LOOSE = DIGITS  # the set of squares that may still flip
_FLIPPED = DIGITS + 1
_MENDED = DIGITS + 2  # the set of squares beside a clue that has had a fix
_STATE = DIGITS + 3

_NOTHING_BROKEN = 99
_UNSURE = -1
_LIGHT_STEPS, _CHOICE = 48, 5  # the most that a light repair takes; the words of an open choice


class Search(Scratch):
    whole = number()  # whether all of a round is wanted
    steps_left = number()  # below zero, the candidate is too hard and the answer means nothing
    most_added = number()  # the most mines that a repair added, and that one removed
    most_removed = number()

    squares = part(Numbering)
    clues = part(Numbering)
    repair = array(np.int64, MAX_WORDS * _STATE)
    mine_rows = bit_rows()
    asked_rows = bit_rows()
    settled_rows = bit_rows()
    mines = array(np.int64, MAX_WORDS)
    settled = array(np.int64, MAX_WORDS)
    asked = array(np.int64, MAX_WORDS)  # the squares that no repair has flipped yet
    held = array(np.int16, SQUARES)  # the squares that this repair has decided, in order
    forced = array(np.int8, SQUARES)  # whether each has no other value left to try
    choices = array(np.int64, _LIGHT_STEPS * _CHOICE)
    # The sets of each clue's squares and then of each square's clues. Only this field's size
    # depends on the plane, so WebAssembly needs the repairs' code just once.
    touches = array(np.int64, lambda squares: 2 * squares * squares // 64)


@subkernel
def by_search(search: Search, table: Table, seen: Plane, mine: Plane, safe: Plane) -> Plane:
    """Return the undecided squares on which all arrangements agree.

    Unless the whole round is wanted, return just one safe square, if there is any. That is enough
    to tell whether a board is solvable, since settled mines bring no new clue.
    """
    keep_apart()
    frontier = (mine | safe) & around(table, seen)
    asked = frontier & worth_asking(table, seen, mine, safe, search.whole)
    search.most_added = search.most_removed = 0
    if not some(asked):
        return asked
    search.squares.filled_rows = to_rows(frontier, search.squares.rows)
    search.clues.filled_rows = to_rows(seen & around(table, frontier), search.clues.rows)
    to_rows(mine, search.mine_rows)
    to_rows(asked, search.asked_rows)
    to_rows(seen ^ seen, search.settled_rows)
    _settle(search, table)
    return from_rows(seen, search.settled_rows)


@subkernel
def _settle(search: Search, table: Table) -> None:
    keep_apart()
    keep_loops_plain()
    number_members(search.squares)
    number_members(search.clues)
    note_members(table, search.squares)
    note_members(table, search.clues)
    words = max(search.squares.count, search.clues.count) // 64 + 1
    # The same call twice: the compiler folds the first into code for sets of one word.
    if words == 1:
        _ask_each(search, table, wide(1))
    else:
        _ask_each(search, table, words)


@inlined
def _ask_each(search: Search, table: Table, words: int) -> None:
    """Try to flip each square that is asked about, unless an earlier repair did."""
    keep_loops_plain()
    squares = search.squares
    pad_members(squares, words)
    pad_members(search.clues, words)
    for word in range(words):
        _link(search, table, word, words)
    for word in range(words):
        while search.asked[word]:
            square = word * 64 + lowest_bit(search.asked[word])
            search.asked[word] &= search.asked[word] - 1
            found = _repair_lightly(search, square) if words == 1 else _UNSURE
            if found == _UNSURE:
                found = _repair(search, square, words)
            if found:
                _note_doubts(search, words)
                continue
            search.settled[word] |= 1 << (square & 63)
            search.settled_rows[squares.y[square]] |= 1 << squares.x[square]
            if not search.whole or search.steps_left < 0:
                return


@inlined
def _link(search: Search, table: Table, word: int, words: int) -> None:
    """Fill one word of each set that repairs begin from."""
    keep_loops_plain()
    squares, clues = search.squares, search.clues
    for clue in range(clues.count):
        search.touches[clue * words + word] = beside(table, squares, word, clues, clue)
    mines = asked = 0
    for square in range(squares.count - 1, -1, -1):
        search.touches[(64 * words + square) * words + word] = beside(
            table, clues, word, squares, square
        )
        if words == 1 or square >> 6 == word:
            x, y = squares.x[square], squares.y[square]
            mines = mines << 1 | search.mine_rows[y] >> x & 1
            asked = asked << 1 | search.asked_rows[y] >> x & 1
    search.mines[word], search.asked[word], search.settled[word] = mines, asked, 0


@inlined
def _squares_of(search: Search, clue: int, word: int, words: int) -> int:
    return int(search.touches[clue * words + word])


@inlined
def _clues_of(search: Search, square: int, word: int, words: int) -> int:
    return int(search.touches[(64 * words + square) * words + word])


@inlined
def _repair_lightly(search: Search, square: int) -> int:
    """Try a repair with sets of one word, all in registers. Return True, False or _UNSURE.

    It mends the first broken clue and not the narrowest, and follows none that is two mines off.
    That decides nearly all repairs, and its steps cost less.
    """
    keep_loops_plain()
    mines, asked, loose = search.mines[0], search.asked[0], ~search.settled[0]
    # Of the broken clues, those in `under` lack a mine, and the others have one too many.
    broken = under = flipped = depth = answer = wide(0)
    fixes, steps = wide(1 << (square & 63)), wide(_LIGHT_STEPS)
    while steps:
        steps -= 1
        if not fixes:  # go back to the last choice
            if not depth:
                search.steps_left -= _LIGHT_STEPS - steps
                return answer
            depth -= _CHOICE
            choice = from_index(search.choices, depth)
            fixes, loose, flipped = choice[0], choice[1], choice[2]
            broken, under = choice[3], choice[4]
        # Each step waits for the last, so the way from one square to the next is kept short.
        square = pick(fixes & asked != 0, lowest_bit(fixes & asked), lowest_bit(fixes))
        bit, clues = 1 << (square & 63), search.touches[64 + square]
        fixes, loose, choice = fixes ^ bit, loose ^ bit, from_index(search.choices, depth)
        choice[0], choice[1], choice[2] = fixes, loose, flipped
        choice[3], choice[4] = broken, under
        depth += _CHOICE * (fixes != 0)
        flipped |= bit
        changed = (under ^ -(mines >> (square & 63) & 1)) & clues
        if clues & broken & ~changed:
            fixes, answer = 0, _UNSURE
            continue
        broken, under = broken ^ clues, under ^ changed
        if not broken:
            search.repair[_FLIPPED] = flipped
            search.steps_left -= _LIGHT_STEPS - steps
            return True
        clue = lowest_bit(broken)
        fixes = search.touches[clue] & loose & (mines ^ -(under >> (clue & 63) & 1))
    search.steps_left -= _LIGHT_STEPS
    return _UNSURE


@inlined
def _repair(search: Search, square: int, words: int) -> bool:
    """Flip a square, and others until every clue fits. Return whether that can be done."""
    keep_loops_plain()
    for word in range(words):
        state = from_index(search.repair, word * _STATE)
        state[0] = state[1] = state[2] = state[3] = state[SIGN] = 0
        state[_LOOSE], state[_FLIPPED], state[_MENDED] = ~search.settled[word], 0, 0
    depth = 0
    search.held[0], search.forced[0] = square, False
    _toggle(search, wide(_LOOSE), square, words)
    while search.steps_left >= 0:
        search.steps_left -= 1
        _flip(search, square, words)
        ways, clue = _narrowest(search, words)
        if ways == _NOTHING_BROKEN:
            return not search.forced[0]
        if ways > 0:
            depth += 1
            square = _fix_for(search, clue, words)
            search.held[depth], search.forced[depth] = square, ways == 1
            _toggle(search, wide(_LOOSE), square, words)
            continue
        # Undo all since the last free choice. The next step flips that back, and it stays so.
        while search.forced[depth]:
            square, depth = wide(search.held[depth]), depth - 1
            _toggle(search, wide(_LOOSE), square, words)
            if search.repair[(square >> 6) * _STATE + _FLIPPED] >> (square & 63) & 1:
                _flip(search, square, words)
        square, search.forced[depth] = wide(search.held[depth]), True
    return False


@inlined
def _toggle(search: Search, which: int, square: int, words: int) -> None:
    """Put a square in one of the repair's sets, or take it out."""
    search.repair[_word_of(square, words) * _STATE + which] ^= 1 << (square & 63)


@inlined
def _word_of(member: int, words: int) -> int:
    return 0 if words == 1 else member >> 6


@inlined
def _flip(search: Search, square: int, words: int) -> None:
    keep_loops_plain()
    its_word = _word_of(square, words)
    mines = search.mines[its_word] ^ search.repair[its_word * _STATE + _FLIPPED]
    was_mine = -(mines >> (square & 63) & 1)
    _toggle(search, wide(_FLIPPED), square, words)
    for word in range(words):
        excess = from_index(search.repair, word * _STATE + _EXCESS)
        count(excess, _clues_of(search, square, word, words), was_mine)


@inlined
def _narrowest(search: Search, words: int) -> tuple[int, int]:
    """Return the fewest ways to begin mending a broken clue, and that clue."""
    keep_loops_plain()
    narrowest = _NOTHING_BROKEN << 16
    for word in range(words):
        broken = not_zero(from_index(search.repair, word * _STATE + _EXCESS))
        while broken:
            # Two at a time, or the last one twice: most steps then take no branch.
            rest = broken & broken - 1
            first = _ranked(search, 64 * word + lowest_bit(broken), words)
            second = _ranked(search, 64 * word + lowest_bit(pick(rest != 0, rest, broken)), words)
            narrowest, broken = min(narrowest, first, second), rest & rest - 1
    return narrowest >> 16, narrowest & 0xFFFF


@inlined
def _ranked(search: Search, clue: int, words: int) -> int:
    """Return a broken clue's ways to begin, and then its number, in one word."""
    keep_loops_plain()
    # Where it takes two fixes, the last of them cannot come first.
    excess = from_index(search.repair, _word_of(clue, words) * _STATE + _EXCESS)
    ways = -(past_one(excess) >> (clue & 63) & 1)
    for word in range(words):
        ways += ones(_fixes(search, clue, word, words))
    return ways << 16 | clue


@inlined
def _fixes(search: Search, clue: int, word: int, words: int) -> int:
    """Return one word of a clue's loose squares that are safe if it lacks mines, or else mines."""
    signs = search.repair[_word_of(clue, words) * _STATE + _EXCESS + SIGN]
    loose = _squares_of(search, clue, word, words) & search.repair[word * _STATE + _LOOSE]
    return int(loose & (search.mines[word] ^ -(signs >> (clue & 63) & 1)))


@inlined
def _fix_for(search: Search, clue: int, words: int) -> int:
    """Return a loose square whose flip helps a broken clue."""
    keep_loops_plain()
    word = wide(0)
    while words > 1 and not _fixes(search, clue, word, words):
        word += 1
    # Any will do. Best is one that breaks no mended clue, and then one that is asked about, which
    # spares it its own repair.
    fixes = _preferring(_fixes(search, clue, word, words), ~search.repair[word * _STATE + _MENDED])
    search.repair[word * _STATE + _MENDED] |= _squares_of(search, clue, word, words)
    return 64 * word + lowest_bit(_preferring(fixes, wide(search.asked[word])))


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

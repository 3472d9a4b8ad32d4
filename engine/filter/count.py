"""`count`: what all arrangements agree on, given the number of mines left.

There can be millions of arrangements, so they are never listed. The frontier's squares are taken
one at a time. A state is what each half-decided clue has so far, and it carries the set of mine
totals that lead to it. Between independent groups of clues, only one state is left.
"""

import numpy as np

from minebank.engine.filter.any_grid import around, first_in, window
from minebank.engine.filter.rows import SIDE, SQUARES, add, bit_rows, has, toggle
from minebank.engine.filter.table import Table
from minebank.engine.grids.squares import MOST_NEIGHBOURS
from minebank.engine.native.intrinsics import (
    from_index,
    keep_apart,
    keep_loops_plain,
    lowest_bit,
    ones,
)
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, from_rows, size, to_rows
from minebank.engine.native.scratch import Scratch, array, number

# Past any of these limits the candidate is too hard, and fails the run.
_SLOTS = 64  # clues half-decided at once; each has four bits of a state's key
_STATES = 1 << 20
_TOTAL_WORDS = 1 << 22

_KEY_WORDS = _SLOTS // 16
_BUCKETS = 1 << 12
_ODD = 0x2545F4914F6CDD1D
_NONE = -1


class Count(Scratch):
    too_hard = number()
    words = number()  # in a set of totals
    slots_used = number()  # a bit for each

    seen = bit_rows()
    mine = bit_rows()
    waiting = bit_rows()  # the frontier's squares that are not yet taken
    settled = bit_rows()
    order = array(np.int16, SQUARES)
    first_state = array(np.int32, SQUARES + 2)  # for each square in `order`
    clue_in = array(np.int16, _SLOTS)
    slot_of = array(np.int8, SQUARES)

    bucket = array(np.int32, _BUCKETS)
    next_in_bucket = array(np.int32, _STATES)
    key = array(np.int64, _STATES * _KEY_WORDS)
    follower = array(np.int32, _STATES * 2)  # the next state if the square is safe, and if a mine
    totals = array(np.int64, _TOTAL_WORDS)


@subkernel
def by_count(count: Count, table: Table, seen: Plane, mine: Plane, safe: Plane) -> Plane:
    """Return the undecided squares on which all arrangements with the right total agree."""
    keep_apart()
    frontier = (mine | safe) & around(table, seen)
    interior = (mine | safe) & ~frontier
    to_rows(seen, count.seen)
    to_rows(mine, count.mine)
    to_rows(frontier, count.waiting)
    to_rows(seen ^ seen, count.settled)
    squares, most = size(frontier), size(mine)
    count.too_hard = not _go_forwards(count, table, squares)
    if count.too_hard:
        return seen ^ seen
    # The interior takes whatever mines the frontier leaves.
    fewest, last = most - size(interior), count.first_state[squares] * count.words
    can_be_mine = can_be_safe = False
    for total in range(squares + 1):
        if has(from_index(count.totals, last), total):
            if fewest <= total <= most:
                can_be_mine |= total < most
                can_be_safe |= total > fewest
            else:
                toggle(from_index(count.totals, last), total)
    _go_backwards(count, squares)
    settled = from_rows(seen, count.settled)
    return settled if can_be_mine and can_be_safe else settled | interior


@subkernel
def _go_forwards(count: Count, table: Table, squares: int) -> bool:
    """Find every state, and the totals that lead to it. Return False past a limit."""
    keep_apart()
    keep_loops_plain()
    count.words, count.slots_used = squares // 64 + 1, 0
    count.first_state[0], count.first_state[1] = 0, 1
    for word in range(_KEY_WORDS):
        count.key[word] = 0
    for word in range(count.words):
        count.totals[word] = word == 0
    room = min(_STATES, _TOTAL_WORDS // count.words)
    for i in range(squares):
        square = count.order[i] = _next_square(count, table)
        if not _open_slots(count, table, square):
            return False
        toggle(count.waiting, square)
        begin = end = count.first_state[i + 1]
        for state in range(count.first_state[i], begin):
            for is_mine in range(2):
                if end >= room:
                    return False
                follower = _NONE
                if _write_key(count, table, state, end, square, is_mine):
                    follower = _find_or_add(count, begin, end)
                    end += follower == end
                    _add_totals(count, state, follower, is_mine)
                count.follower[2 * state + is_mine] = follower
        count.first_state[i + 2] = end
        _close_slots(count, table, square)
    return True


@subkernel
def _go_backwards(count: Count, squares: int) -> None:
    """Keep the totals that can be completed, and settle the squares that then go one way only."""
    keep_apart()
    keep_loops_plain()
    for i in range(squares - 1, -1, -1):
        as_safe = as_mine = 0
        for state in range(count.first_state[i], count.first_state[i + 1]):
            for word in range(count.words):
                totals = count.totals[state * count.words + word]
                if_safe = totals & _completed(count, count.follower[2 * state], word, 0)
                if_mine = totals & _completed(count, count.follower[2 * state + 1], word, 1)
                count.totals[state * count.words + word] = if_safe | if_mine
                as_safe, as_mine = as_safe | if_safe, as_mine | if_mine
        if not (as_safe and as_mine):
            add(count.settled, count.order[i])


@inlined
def _completed(count: Count, follower: int, word: int, is_mine: int) -> int:
    """Return one word of the totals from which a follower's totals come."""
    if follower == _NONE:
        return 0
    totals = from_index(count.totals, follower * count.words)
    if not is_mine:
        return int(totals[word])
    carry = totals[word + 1] << 63 if word + 1 < count.words else 0
    return int(totals[word] >> 1 & (1 << 63) - 1 | carry)


@inlined
def _add_totals(count: Count, state: int, follower: int, is_mine: int) -> None:
    carry = 0
    for word in range(count.words):
        totals = count.totals[state * count.words + word]
        count.totals[follower * count.words + word] |= totals << is_mine | carry
        carry = totals >> 63 & is_mine


@inlined
def _next_square(count: Count, table: Table) -> int:
    """Choose a square of the clue that is nearest to done, which keeps the states few."""
    fewest, square, slots = MOST_NEIGHBOURS + 1, _NONE, count.slots_used
    while slots:
        clue = count.clue_in[lowest_bit(slots)]
        slots &= slots - 1
        waiting = window(table, count.waiting, clue)
        if ones(waiting) < fewest:
            fewest, square = ones(waiting), first_in(table, waiting, clue)
    for y in range(SIDE):
        if square == _NONE and count.waiting[y]:
            square = y * SIDE + lowest_bit(count.waiting[y])
    return square


@inlined
def _open_slots(count: Count, table: Table, square: int) -> bool:
    """Give a slot to each of a square's clues that has none. Return False if they run out."""
    clues = window(table, count.seen, square)
    while clues:
        clue = first_in(table, clues, square)
        clues &= clues - 1
        slot = count.slot_of[clue]
        if not (count.slots_used >> slot & 1 and count.clue_in[slot] == clue):
            if count.slots_used == -1:
                return False
            slot = lowest_bit(~count.slots_used)
            count.slots_used |= 1 << slot
            count.slot_of[clue], count.clue_in[slot] = slot, clue
    return True


@inlined
def _close_slots(count: Count, table: Table, square: int) -> None:
    clues = window(table, count.seen, square)
    while clues:
        clue = first_in(table, clues, square)
        clues &= clues - 1
        if not window(table, count.waiting, clue):
            count.slots_used &= ~(1 << count.slot_of[clue])


@inlined
def _write_key(count: Count, table: Table, state: int, new: int, square: int, is_mine: int) -> bool:
    """Write the state that follows from deciding a square. Return False if a clue forbids it."""
    key = from_index(count.key, new * _KEY_WORDS)
    for word in range(_KEY_WORDS):
        key[word] = count.key[state * _KEY_WORDS + word]
    clues = window(table, count.seen, square)
    while clues:
        clue = first_in(table, clues, square)
        clues &= clues - 1
        word, shift = count.slot_of[clue] >> 4, (count.slot_of[clue] & 15) * 4
        placed = (key[word] >> shift & 15) + is_mine
        waiting = ones(window(table, count.waiting, clue))
        if not placed <= ones(window(table, count.mine, clue)) <= placed + waiting:
            return False
        key[word] = key[word] & ~(15 << shift) | (placed if waiting else 0) << shift
    return True


@inlined
def _find_or_add(count: Count, begin: int, new: int) -> int:
    """Return the state from `begin` on that has the key just written; `new` if it is the first."""
    mixed = np.uint64(0)
    for word in range(_KEY_WORDS):
        mixed = (mixed ^ np.uint64(count.key[new * _KEY_WORDS + word])) * np.uint64(_ODD)
    bucket = int(np.int64(mixed >> np.uint64(52)))
    # Buckets are never cleared: a link counts only if it leads to an earlier state of this square.
    state, later = int(count.bucket[bucket]), new
    while begin <= state < later:
        differs = 0
        for word in range(_KEY_WORDS):
            differs |= count.key[state * _KEY_WORDS + word] ^ count.key[new * _KEY_WORDS + word]
        if not differs:
            return state
        state, later = count.next_in_bucket[state], state
    count.next_in_bucket[new], count.bucket[bucket] = count.bucket[bucket], new
    for word in range(count.words):
        count.totals[new * count.words + word] = 0
    return new

"""The frontier's squares and their clues, numbered row by row, so that sets of them are short.

A set is `words` words with a bit for each member. Nearly always one word is enough.
"""

import numpy as np

from minebank.engine.filter.rows import SQUARES, bit_rows
from minebank.engine.native.intrinsics import keep_loops_plain, lowest_bit, ones
from minebank.engine.native.jit import inlined
from minebank.engine.native.lanes import lanes_at, passed, set_lanes, within
from minebank.engine.native.scratch import Scratch, array, number

MAX_WORDS = SQUARES // 64

_NOWHERE = -9  # a row that is beside none of the board's


class Numbering(Scratch):
    x = array(np.int8, SQUARES + 64)  # of each member
    y = array(np.int8, SQUARES + 64)
    rows = bit_rows()  # the members
    filled_rows = number()
    count = number()


@inlined
def number_members(numbering: Numbering) -> None:
    keep_loops_plain()
    filled_rows, count = numbering.filled_rows, 0
    while filled_rows:
        y = lowest_bit(filled_rows)
        filled_rows &= filled_rows - 1
        row, member = numbering.rows[y], count
        set_lanes(numbering.y, count, y)
        count += ones(row)
        while row:
            # Four at a time, past the row's end if need be: most rows then take no branch.
            row = _number_first(numbering, member + 1, _number_first(numbering, member, row))
            row = _number_first(numbering, member + 3, _number_first(numbering, member + 2, row))
            member += 4
    numbering.count = count


@inlined
def _number_first(numbering: Numbering, member: int, row: int) -> int:
    """Give a row's first square a number, and return the rest."""
    numbering.x[member] = lowest_bit(row)
    return row & row - 1


@inlined
def pad_members(numbering: Numbering, words: int) -> None:
    """Put the lanes past the last member beside nothing."""
    keep_loops_plain()
    set_lanes(numbering.y, numbering.count, _NOWHERE)
    for word in range(1, words):
        set_lanes(numbering.y, max(64 * word, numbering.count), _NOWHERE)


@inlined
def beside(these: Numbering, word: int, those: Numbering, member: int) -> int:
    """Return one word of the set of these that are beside one of those."""
    across = lanes_at(these.x, 64 * word) + 1 - those.x[member]
    down = lanes_at(these.y, 64 * word) + 1 - those.y[member]
    return passed(within(across, 3) & within(down, 3))

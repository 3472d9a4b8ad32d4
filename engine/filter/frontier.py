"""The frontier's squares and their clues, numbered row by row, so that sets of them are short.

A set is `words` words with a bit for each member. Nearly always one word is enough.
"""

import numpy as np

from minebank.engine.filter.rows import SQUARES, bit_rows
from minebank.engine.native.intrinsics import (
    items_of,
    keep_loops_plain,
    lowest_bit,
    ones,
    rotate_right,
)
from minebank.engine.native.jit import inlined
from minebank.engine.native.lanes import lanes_at, passed, set_lanes, within
from minebank.engine.native.scratch import Scratch, array, number

MAX_WORDS = SQUARES // 64

_NOWHERE = -9  # a row that is beside none of the board's
# Eight bytes for each byte, which begin with the places of its bits. The last lanes need some more.
_UNSET = ~np.arange(256 + 8)[:, None] >> np.arange(8) & 1
_BITS_IN = np.argsort(_UNSET, kind="stable").astype(np.int8).ravel()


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
        row = numbering.rows[y]
        set_lanes(numbering.y, count, y)
        while row:
            # Sixteen columns at a time: most rows then take no branch.
            x = lowest_bit(row)
            bits = rotate_right(row, x) & 0xFFFF  # which brings in only zeros
            count = _number_eight(numbering, count, bits & 0xFF, x)
            count = _number_eight(numbering, count, bits >> 8, x + 8)
            row ^= bits << x
    numbering.count = count


@inlined
def _number_eight(numbering: Numbering, count: int, byte: int, x: int) -> int:
    """Number the members among eight columns from x on. Return how many have a number now."""
    set_lanes(numbering.x, count, lanes_at(items_of(_BITS_IN), 8 * byte) + x)
    return count + ones(byte)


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

"""The frontier's squares and their clues, numbered row by row, so that sets of them are short.

A set is `words` words with a bit for each member. Nearly always one word is enough.
"""

from typing import Any, TypeAlias

import numpy as np

from minebank.engine.filter.rows import SIDE, SQUARES, BitRows, bit_rows, has
from minebank.engine.native.intrinsics import keep_loops_plain, lowest_bit, ones
from minebank.engine.native.jit import inlined
from minebank.engine.native.scratch import Scratch, array, number

BitSet: TypeAlias = Any

MAX_WORDS = SQUARES // 64


class Numbering(Scratch):
    rows = bit_rows()  # the members
    filled_rows = number()
    count = number()
    first = array(np.int64, SIDE, margin=1)  # the number of each row's first member
    square = array(np.int16, SQUARES + 4)  # each member's square
    touches = array(np.int64, lambda n: n * n // 64)  # each member's set in the other numbering


@inlined
def number_members(numbering: Numbering) -> None:
    keep_loops_plain()
    filled_rows, count = numbering.filled_rows, 0
    while filled_rows:
        y = lowest_bit(filled_rows)
        filled_rows &= filled_rows - 1
        row, member = numbering.rows[y], count
        numbering.first[y] = count
        count += ones(row)
        while row:
            # Four at a time, past the row's end if need be: most rows then take no branch.
            for ahead in range(4):
                numbering.square[member + ahead] = y * SIDE + lowest_bit(row)
                row &= row - 1
            member += 4
    numbering.count = count


@inlined
def link(these: Numbering, those: Numbering, words: int) -> None:
    """Give each of these the set of those beside it."""
    keep_loops_plain()
    for member in range(these.count):
        y, x = these.square[member] >> 6, these.square[member] & 63
        before, through = ~(-1 << x) >> 1, ~(-4 << x)
        for word in range(words):
            these.touches[member * words + word] = (
                _run(those, y - 1, before, through, word, words)
                | _run(those, y, before, through, word, words)
                | _run(those, y + 1, before, through, word, words)
            )


@inlined
def _run(numbering: Numbering, y: int, before: int, through: int, word: int, words: int) -> int:
    """Return one word of the set of a row's members that are in `through` but not `before`."""
    row, first = numbering.rows[y], numbering.first[y] - 64 * word
    begin, end = first + ones(row & before), first + ones(row & through)
    if words == 1:
        return int((1 << (end & 63)) - (1 << (begin & 63)))
    return _below(end) ^ _below(begin)


@inlined
def _below(bit: int) -> int:
    return -1 if bit > 63 else ~(-1 << max(bit, 0))


@inlined
def word_of_sets(
    numbering: Numbering, these: BitRows, those: BitRows, word: int
) -> tuple[int, int]:
    """Return one word of the set of members that these rows have, and that those have."""
    keep_loops_plain()
    first = second = 0
    for member in range(64 * word, min(64 * word + 64, numbering.count)):
        first |= has(these, numbering.square[member]) << (member & 63)
        second |= has(those, numbering.square[member]) << (member & 63)
    return first, second

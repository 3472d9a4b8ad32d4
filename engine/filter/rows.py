"""Planes as rows of bits in memory, for the techniques that go square by square.

Here a square is one number, y * SIDE + x, and a window is the nine bits of its block.
"""

from typing import Any, TypeAlias

import numpy as np

from minebank.engine.native.intrinsics import lowest_bit, rotate_right
from minebank.engine.native.jit import inlined
from minebank.engine.native.scratch import array

SIDE = 64
SQUARES = SIDE * SIDE

BitRows: TypeAlias = Any

_STEPS = np.array([dy * SIDE + dx for dy in (-1, 0, 1) for dx in (-1, 0, 1)], np.int8)
_ON_BOARD = np.array([0o666] + [0o777] * (SIDE - 2) + [0o333], np.int16)


def bit_rows() -> BitRows:
    """Declare a scratch field of rows. An empty row on each side spares windows a bounds check."""
    return array(np.int64, SIDE, margin=1)


@inlined
def window(rows: BitRows, square: int) -> int:
    y, left = square >> 6, square - 1
    top, middle = rotate_right(rows[y - 1], left), rotate_right(rows[y], left)
    bits = top & 7 | (middle & 7) << 3 | (rotate_right(rows[y + 1], left) & 7) << 6
    # Rotating brings the far edge in beside the near one.
    return bits & int(_ON_BOARD[square & 63])


@inlined
def first_in(bits: int, square: int) -> int:
    """Return the first square of a window around `square`."""
    return square + int(_STEPS[np.uint64(lowest_bit(bits))])


@inlined
def has(rows: BitRows, square: int) -> int:
    return int(rows[square >> 6] >> (square & 63) & 1)


@inlined
def add(rows: BitRows, square: int) -> None:
    rows[square >> 6] |= 1 << (square & 63)


@inlined
def toggle(rows: BitRows, square: int) -> None:
    rows[square >> 6] ^= 1 << (square & 63)

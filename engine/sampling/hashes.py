"""Ids and mirror keys as `packing.py` defines them, compiled for the pace of generating."""

import numpy as np
from numpy.typing import NDArray

from minebank.engine.native.intrinsics import from_index, items_of
from minebank.engine.native.jit import kernel
from minebank.engine.packing import FNV_BASIS, FNV_PRIME, MirrorKeys, Packed, byte_weights, size_key

_HEX_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)


def ids_and_keys(packed: Packed, width: int, height: int) -> tuple[NDArray[np.bytes_], MirrorKeys]:
    """Return `layout_ids` and `mirror_keys` of layouts that fit a plane."""
    digits, keys = np.empty((len(packed), 16), np.uint8), np.empty(len(packed), np.uint64)
    weights = byte_weights(width, height, 0)
    _hash_each(packed, width, height, weights, weights.shape[2], digits, keys)
    return digits.view("S16")[:, 0], keys + size_key(width, height)


@kernel
def _hash_each(
    packed: Packed,
    width: int,
    height: int,
    weights: NDArray[np.uint64],
    copies: int,
    digits: NDArray[np.uint8],
    keys: MirrorKeys,
) -> None:
    of_size = ((FNV_BASIS ^ np.uint64(width)) * FNV_PRIME ^ np.uint64(height)) * FNV_PRIME
    table = items_of(weights)
    for i in range(len(packed)):
        fnv, key = of_size, ~np.uint64(0)
        for copy in range(0, copies, 4):
            fnv = of_size  # each of its steps waits for the last, so here it costs nothing
            plain = across = down = both = np.uint64(0)
            for place in range(packed.shape[1]):
                byte = packed[i, place]
                fnv = (fnv ^ byte) * FNV_PRIME
                added = from_index(table, (place * 256 + byte) * copies + copy)
                plain, across = plain + added[0], across + added[1]
                down, both = down + added[2], both + added[3]
            key = min(key, plain, across, down, both)
        keys[i] = key
        for digit in range(16):
            digits[i, digit] = _HEX_DIGITS[fnv >> np.uint64(60 - 4 * digit) & np.uint64(15)]

"""Layouts as bytes, many at a time, and the hashes that name them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Packed: TypeAlias = NDArray[np.uint8]  # a layout a line: its squares row by row, high bit first
MirrorKeys: TypeAlias = NDArray[np.uint64]

FNV_BASIS, FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_BITS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.uint64)
_BLOCK = 512  # bytes that share one look-up table, of 8 MB at most


def packed_size(width: int, height: int) -> int:
    """Return the bytes that one layout takes."""
    return (width * height + 7) // 8


def pack(layouts: NDArray[np.bool_]) -> Packed:
    """Pack layouts indexed [board, y, x]."""
    count, height, width = layouts.shape
    return np.packbits(layouts.reshape(count, height * width), axis=1)


def unpack(packed: Packed, width: int, height: int) -> NDArray[np.bool_]:
    """Return the layouts, indexed [board, y, x], or [y, x] for the bytes of one."""
    bits = np.unpackbits(packed, axis=-1, count=width * height)
    return np.ndarray((*packed.shape[:-1], height, width), np.bool_, np.ascontiguousarray(bits))


def safe_starts(packed: Packed, width: int, height: int, x: Any, y: Any) -> NDArray[np.bool_]:
    """Return which layouts have their start on the board, and not on a mine."""
    safe: NDArray[np.bool_] = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    square = (y * np.int64(width) + x) * safe
    safe &= packed[np.arange(len(packed)), square >> 3] >> (~square & 7) & 1 == 0
    return safe


def game_id(
    packed: bytes, width: int, height: int, start: Sequence[int] | None, kind: str = "u"
) -> str:
    """Return a board's ID as Tatham's Mines writes it. `kind` is `m` if the bytes are masked."""
    where = "" if start is None else "{},{},".format(*start)
    return f"{width}x{height}:{where}{kind}{packed.hex()[: (width * height + 3) // 4]}"


def layout_id(packed: bytes, width: int, height: int) -> str:
    """Return one of `layout_ids`, for which numpy would take far longer."""
    fnv, prime = int(FNV_BASIS), int(FNV_PRIME)
    for byte in (width, height, *packed):
        fnv = (fnv ^ byte) * prime & 0xFFFFFFFFFFFFFFFF
    return f"{fnv:016x}"


def layout_ids(packed: Packed, width: int, height: int) -> NDArray[np.bytes_]:
    """Return each layout's id: 64-bit FNV-1a of width, height and the packed bytes, in hex."""
    hashes = np.full(len(packed), FNV_BASIS, np.uint64)
    for byte in (np.uint8(width), np.uint8(height), *np.ascontiguousarray(packed.T)):
        hashes ^= byte
        hashes *= FNV_PRIME
    return np.frombuffer(hashes.astype(">u8").tobytes().hex().encode(), "S16")


def mirror_keys(packed: Packed, width: int, height: int) -> MirrorKeys:
    """Return a 64-bit key for each layout, which its mirrored and turned copies share.

    Each square has a random weight. A layout's hash is the sum over its mines, and its key is
    the least hash among its copies. A nightly's memory stores keys, so they must not change.
    """
    sums = np.zeros((len(packed), 8 if width == height else 4), np.uint64)
    weights = np.empty_like(sums)
    for first in range(0, packed.shape[1], _BLOCK):
        block = np.ascontiguousarray(packed.T[first : first + _BLOCK])
        for table, byte in zip(byte_weights(width, height, first), block, strict=True):
            sums += table.take(byte, axis=0, out=weights, mode="clip")
    keys: MirrorKeys = np.minimum.reduce(list(sums.T))
    return keys + size_key(width, height)


def size_key(width: int, height: int) -> np.uint64:
    """Return the part of a mirror key that tells sizes apart."""
    return np.uint64(max(width, height) << 8 | min(width, height))


@lru_cache(maxsize=4)
def byte_weights(width: int, height: int, first: int) -> NDArray[np.uint64]:
    """Return what each value of each byte adds to each copy's hash: [byte, value, copy]."""
    short, long = sorted((width, height))
    weights = np.random.PCG64([short, long]).random_raw((short, long))
    upright = [w for w in (weights, weights.T) if w.shape == (height, width)]
    copies = [w[::down, ::across] for w in upright for down in (1, -1) for across in (1, -1)]
    by_square = np.stack([copy.ravel() for copy in copies], axis=1)
    by_bit = np.pad(by_square, [(0, -len(by_square) % 8), (0, 0)]).reshape(-1, 8, len(copies))
    table: NDArray[np.uint64] = _BITS_OF_BYTE @ by_bit[first : first + _BLOCK]
    return np.ascontiguousarray(table)

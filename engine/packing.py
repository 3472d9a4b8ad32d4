"""Layouts as bytes, many at a time, and the hashes that name them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.grids.grid import Grid, id_text
from minebank.engine.grids.symmetries import symmetries

Packed: TypeAlias = NDArray[np.uint8]  # a layout a line: its squares row by row, high bit first
MirrorKeys: TypeAlias = NDArray[np.uint64]

_FNV_BASIS, FNV_PRIME = 0xCBF29CE484222325, np.uint64(0x100000001B3)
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


def safe_starts(packed: Packed, grid: Grid, x: Any, y: Any) -> NDArray[np.bool_]:
    """Return which layouts have their start on a cell, and not on a mine."""
    safe: NDArray[np.bool_] = (x >= 0) & (x < grid.width) & (y >= 0) & (y < grid.height)
    square = (y * np.int64(grid.width) + x) * safe
    safe &= packed[np.arange(len(packed)), square >> 3] >> (~square & 7) & 1 == 0
    return safe & grid.cells.ravel()[square] if grid.gaps else safe


def game_id(
    packed: bytes, width: int, height: int, start: Sequence[int] | None, kind: str = "u"
) -> str:
    """Return a board's ID as Tatham's Mines writes it. `kind` is `m` if the bytes are masked."""
    where = "" if start is None else "{},{},".format(*start)
    return f"{width}x{height}:{where}{kind}{packed.hex()[: (width * height + 3) // 4]}"


def layout_id(packed: bytes, grid: Grid) -> str:
    """Return one of `layout_ids`, for which numpy would take far longer."""
    return f"{_fnv(id_basis(grid), packed):016x}"


def layout_ids(packed: Packed, grid: Grid) -> NDArray[np.bytes_]:
    """Return each layout's id: 64-bit FNV-1a of width, height, `id_text` and its bytes, in hex."""
    hashes = np.full(len(packed), id_basis(grid), np.uint64)
    for byte in np.ascontiguousarray(packed.T):
        hashes ^= byte
        hashes *= FNV_PRIME
    return np.frombuffer(hashes.astype(">u8").tobytes().hex().encode(), "S16")


@lru_cache(maxsize=64)
def id_basis(grid: Grid) -> int:
    """Return an id's hash before the layout's bytes."""
    return _fnv(_FNV_BASIS, bytes(grid.size) + id_text(grid).encode())


def _fnv(fnv: int, data: bytes) -> int:
    prime = int(FNV_PRIME)
    for byte in data:
        fnv = (fnv ^ byte) * prime & 0xFFFFFFFFFFFFFFFF
    return fnv


def mirror_keys(packed: Packed, grid: Grid) -> MirrorKeys:
    """Return a 64-bit key for each layout, which its mirrored and turned copies share.

    Each square has a random weight. A layout's hash is the sum over its mines, and its key is
    the least hash among its copies. A nightly's memory stores keys, so they must not change.
    """
    sums = np.zeros((len(packed), byte_weights(grid, 0).shape[2]), np.uint64)
    weights = np.empty_like(sums)
    for first in range(0, packed.shape[1], _BLOCK):
        block = np.ascontiguousarray(packed.T[first : first + _BLOCK])
        for table, byte in zip(byte_weights(grid, first), block, strict=True):
            sums += table.take(byte, axis=0, out=weights, mode="clip")
    keys: MirrorKeys = np.minimum.reduce(list(sums.T))
    return keys + size_key(grid)


def size_key(grid: Grid) -> np.uint64:
    """Return the part of a mirror key that tells sizes apart."""
    return np.uint64(max(grid.size) << 8 | min(grid.size))


@lru_cache(maxsize=4)
def byte_weights(grid: Grid, first: int) -> NDArray[np.uint64]:
    """Return what each value of each byte adds to each copy's hash: [byte, value, copy].

    The copies come in fours, with some twice if need be.
    """
    copies = _plain_weights(*grid.size) if grid.plain else _weights(grid)
    by_square = np.stack([copy.ravel() for copy in copies], axis=1)
    by_bit = np.pad(by_square, [(0, -len(by_square) % 8), (0, 0)]).reshape(-1, 8, len(copies))
    table: NDArray[np.uint64] = _BITS_OF_BYTE @ by_bit[first : first + _BLOCK]
    return np.ascontiguousarray(table)


def _plain_weights(width: int, height: int) -> list[NDArray[np.uint64]]:
    """A plain board also shares its key with its copies of the other size, turned on their side."""
    short, long = sorted((width, height))
    weights = np.random.PCG64([short, long]).random_raw((short, long))
    upright = [w for w in (weights, weights.T) if w.shape == (height, width)]
    return [w[::down, ::across] for w in upright for down in (1, -1) for across in (1, -1)]


def _weights(grid: Grid) -> list[NDArray[np.uint64]]:
    weights = np.random.PCG64(id_basis(grid)).random_raw(grid.cells.size)
    copies = list(weights[symmetries(grid)])
    return copies + copies[:1] * (-len(copies) % 4)

"""A task's rows and mirror keys: what `make_rows` and `mirror_keys` give, but compiled."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.grades import GRADES
from minebank.engine.grids.grid import Grid
from minebank.engine.native.intrinsics import from_index, items_of
from minebank.engine.native.jit import inlined, kernel
from minebank.engine.native.words import four_words, least
from minebank.engine.packing import FNV_PRIME, MirrorKeys, Packed, byte_weights, id_basis, size_key
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import RESULT
from minebank.pipeline.bank.rows import Rows, row_type, row_type_on


def _offset(record: np.dtype[np.void], name: str) -> int:
    assert record.fields
    return int(record.fields[name][1])


# Places in a row's bytes. The id comes first, and the grades follow the mines.
_SIZE, _START, _COUNT, _MINES = (
    _offset(row_type(1, 1), name) for name in ("width", "start_x", "mine_count", "mines")
)
# Where a result has each byte of those grades.
_GRADES = np.array(
    [_offset(RESULT, fact.name) + byte for fact in GRADES for byte in range(fact.dtype.itemsize)]
)
_HEX_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)


def rows_and_keys(
    recipe: Recipe, chunks: NDArray[np.void], results: NDArray[np.void], layouts: Packed
) -> tuple[Rows, MirrorKeys]:
    """Return an unrated row and a mirror key for each result of these chunks."""
    record, weights, of_size, basis = _for_grid(recipe.grid)
    rows, keys = np.empty(len(results), record), np.empty(len(results), np.uint64)
    shape = *recipe.grid.size, recipe.mines, weights, of_size, basis
    _fill(rows.view(np.uint8), keys, chunks, results, results.view(np.uint8), layouts, *shape)
    return rows, keys


@lru_cache(maxsize=16)
def _for_grid(grid: Grid) -> tuple[np.dtype[np.void], NDArray[np.uint64], int, int]:
    # A byte weighs what its two halves do, and a table of those stays in the CPU's cache.
    # For each byte of a layout it has 128 words: 2 halves, of 16 values, in 4 copies.
    by_byte = byte_weights(grid, 0)
    weights = np.concatenate([by_byte[:, :16], by_byte[:, ::16]], axis=1)
    by_fours = np.stack(np.split(weights, weights.shape[2] // 4, axis=2))
    return row_type_on(grid), by_fours, int(size_key(grid)), int(id_basis(grid))


@kernel
def _fill(
    rows: NDArray[np.uint8],
    keys: MirrorKeys,
    chunks: Any,
    results: Any,
    result_bytes: NDArray[np.uint8],
    layouts: Packed,
    width: int,
    height: int,
    mines: int,
    weights: NDArray[np.uint64],
    of_size: int,
    basis: int,
) -> None:
    size, chunk = layouts.shape[1], 0
    for i in range(len(results)):
        while chunks[chunk].start != results[i].start:
            chunk += 1
        row = from_index(items_of(rows), i * (_MINES + size + len(_GRADES)))
        layout = from_index(items_of(layouts), i * size)
        key = _copy_and_name(row, layout, size, np.uint64(basis), items_of(weights), len(weights))
        keys[i] = key + np.uint64(of_size)
        row[_SIZE], row[_SIZE + 1], row[_COUNT], row[_COUNT + 1] = width, height, mines, mines >> 8
        row[_START], row[_START + 1] = chunks[chunk].x, chunks[chunk].y
        result = from_index(items_of(result_bytes), i * results.itemsize)
        for byte in range(len(_GRADES)):
            row[_MINES + size + byte] = result[_GRADES[np.uint64(byte)]]


@inlined
def _copy_and_name(
    row: Any, layout: Any, size: int, basis: np.uint64, weights: Any, fours: int
) -> np.uint64:
    """Write a layout and its id. Return the least hash among its copies."""
    fnv, key = basis, ~np.uint64(0)
    for four in range(fours):
        fnv = basis  # each of its steps waits for the last, so here it costs nothing
        hashes = four_words(weights, 0)  # of no mines, so zeros
        halves = from_index(weights, four * size * 128)
        for place in range(size):
            row[_MINES + place] = byte = layout[place]
            fnv = (fnv ^ byte) * FNV_PRIME
            hashes += four_words(halves, 4 * (byte & 15)) + four_words(halves, 64 + 4 * (byte >> 4))
            halves = from_index(halves, 128)
        key = min(key, np.uint64(least(hashes)))
    for digit in range(16):
        row[digit] = _HEX_DIGITS[fnv >> np.uint64(60 - 4 * digit) & np.uint64(15)]
    return key

"""Telling whether a layout is like one that is taken already."""

import copy
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.symmetries import symmetries
from minebank.engine.packing import id_basis


class Taken:
    """Layouts, by their grid. One that is given with no grid lies on a plain one."""

    def __init__(self) -> None:
        self._shelves: dict[Hashable, _Shelf] = {}

    def copy(self) -> "Taken":
        return copy.deepcopy(self)

    def add(self, layout: Layout, grid: Grid | None = None) -> None:
        name, copies = _copies(layout, grid)
        [words] = _words(copies[:1])
        if name not in self._shelves:
            self._shelves[name] = _Shelf(len(words))
        self._shelves[name].add(words, _least_shared(layout))

    def has_like(self, layout: Layout, grid: Grid | None = None) -> bool:
        """Whether moving a quarter of the mines, or fewer, makes a taken layout, turned or not.

        Where the numbers of mines differ, it is a quarter of the smaller, and the rest are added.
        """
        name, copies = _copies(layout, grid)
        shelf = self._shelves.get(name)
        return shelf is not None and shelf.shares(_words(copies), _least_shared(layout))


class _Shelf:
    """Layouts on one grid, each a column of words, so that numpy compares them all at once."""

    def __init__(self, words: int) -> None:
        self._words, self._least = np.zeros((words, 1), np.uint64), np.zeros(1, np.uint16)
        self._count = 0

    def add(self, words: NDArray[np.uint64], least: int) -> None:
        if self._count == len(self._least):
            self._words, self._least = np.tile(self._words, 2), np.tile(self._least, 2)
        self._words[:, self._count], self._least[self._count] = words, least
        self._count += 1

    def shares(self, copies: NDArray[np.uint64], least: int) -> bool:
        """Whether one of the copies has enough mines in common with a layout here."""
        shared = np.zeros((len(copies), self._count), np.uint16)
        for own, taken in zip(copies.T, self._words, strict=True):
            shared += np.bitwise_count(own[:, None] & taken[: self._count])
        return bool((shared >= np.minimum(self._least[: self._count], least)).any())


def canonical(layout: Layout, grid: Grid) -> tuple[Hashable, bytes]:
    """Return what a layout shares with its mirrored and turned copies, and with no other."""
    name, copies = _copies(layout, grid)
    return name, min(words.tobytes() for words in _words(copies))


def _least_shared(layout: Layout) -> int:
    mines = int(np.count_nonzero(layout))
    return max(mines - mines // 4, 1)


def _copies(layout: Layout, grid: Grid | None) -> tuple[Hashable, list[Layout]]:
    """Return a name for a layout's grid, and its mirrored and turned copies there."""
    if grid is not None and not grid.plain:
        return id_basis(grid), list(layout.ravel()[symmetries(grid)])
    # A plain board is laid on its long side, since 9x6 is 6x9 turned.
    lying = layout.T if layout.shape[0] > layout.shape[1] else layout
    turns = [lying, lying.T] if lying.shape[0] == lying.shape[1] else [lying]
    return lying.shape, [one[::y, ::x] for one in turns for y in (1, -1) for x in (1, -1)]


def _words(layouts: list[Layout]) -> NDArray[np.uint64]:
    """Return a row of words for each layout, with a bit for each square."""
    size = layouts[0].size
    bits = np.zeros((len(layouts), size + -size % 64), np.bool_)
    bits[:, :size] = np.reshape(layouts, (-1, size))
    return np.packbits(bits, axis=1).view(np.uint64)

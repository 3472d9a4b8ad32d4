"""Telling whether a layout is like one that is taken already."""

import copy

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout


class Taken:
    """Layouts, by their size when laid on the long side."""

    def __init__(self) -> None:
        self._by_size: dict[tuple[int, ...], _Shelf] = {}

    def copy(self) -> "Taken":
        return copy.deepcopy(self)

    def add(self, layout: Layout) -> None:
        [words] = _words([lying := _lying(layout)])
        if lying.shape not in self._by_size:
            self._by_size[lying.shape] = _Shelf(len(words))
        self._by_size[lying.shape].add(words, _least_shared(layout))

    def has_like(self, layout: Layout) -> bool:
        """Whether moving a quarter of the mines, or fewer, makes a taken layout, turned or not.

        Where the numbers of mines differ, it is a quarter of the smaller, and the rest are added.
        """
        shelf = self._by_size.get((lying := _lying(layout)).shape)
        return shelf is not None and shelf.shares(_words(_copies(lying)), _least_shared(layout))


class _Shelf:
    """Layouts of one size, each a column of words, so that numpy compares them all at once."""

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


def canonical(layout: Layout) -> tuple[tuple[int, ...], bytes]:
    """Return what a layout shares with its mirrored and turned copies, and with no other."""
    lying = _lying(layout)
    return lying.shape, min(words.tobytes() for words in _words(_copies(lying)))


def _least_shared(layout: Layout) -> int:
    mines = int(np.count_nonzero(layout))
    return max(mines - mines // 4, 1)


def _lying(layout: Layout) -> Layout:
    return layout.T if layout.shape[0] > layout.shape[1] else layout


def _copies(lying: Layout) -> list[Layout]:
    turns = [lying, lying.T] if lying.shape[0] == lying.shape[1] else [lying]
    return [one[::down, ::across] for one in turns for down in (1, -1) for across in (1, -1)]


def _words(layouts: list[Layout]) -> NDArray[np.uint64]:
    """Return a row of words for each layout, with a bit for each square."""
    size = layouts[0].size
    bits = np.zeros((len(layouts), size + -size % 64), np.bool_)
    bits[:, :size] = np.reshape(layouts, (-1, size))
    return np.packbits(bits, axis=1).view(np.uint64)

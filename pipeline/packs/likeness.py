"""Telling whether a layout is like one that is taken already."""

from collections import defaultdict

import numpy as np

from minebank.engine.board import Layout


class Taken:
    """Layouts, each as the bits of a number, by their size when laid on the long side."""

    def __init__(self) -> None:
        self._by_size: dict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)

    def copy(self) -> "Taken":
        other = Taken()
        other._by_size.update({size: list(each) for size, each in self._by_size.items()})
        return other

    def add(self, layout: Layout) -> None:
        bits = _bits(lying := _lying(layout))
        self._by_size[lying.shape].append((bits, _least_shared(bits)))

    def has_like(self, layout: Layout) -> bool:
        """Whether moving a quarter of the mines, or fewer, makes a taken layout, turned or not.

        Where the numbers of mines differ, it is a quarter of the smaller, and the rest are added.
        """
        copies = _copies(lying := _lying(layout))
        own = _least_shared(copies[0])
        for bits, least in self._by_size[lying.shape]:
            enough = min(own, least)
            for copy in copies:
                if (bits & copy).bit_count() >= enough:
                    return True
        return False


def canonical(layout: Layout) -> tuple[tuple[int, ...], int]:
    """Return what a layout shares with its mirrored and turned copies, and with no other."""
    lying = _lying(layout)
    return lying.shape, min(_copies(lying))


def _least_shared(bits: int) -> int:
    mines = bits.bit_count()
    return max(mines - mines // 4, 1)


def _lying(layout: Layout) -> Layout:
    return layout.T if layout.shape[0] > layout.shape[1] else layout


def _copies(lying: Layout) -> list[int]:
    turns = [lying, lying.T] if lying.shape[0] == lying.shape[1] else [lying]
    return [_bits(one[::down, ::across]) for one in turns for down in (1, -1) for across in (1, -1)]


def _bits(layout: Layout) -> int:
    return int.from_bytes(np.packbits(layout).tobytes(), "big")

"""How much work a layout is: 3BV, openings and islands."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, count_around
from minebank.engine.native.jit import kernel

SCORES = np.dtype([("bbbv", "i4"), ("openings", "i4")])


@dataclass(frozen=True)
class Scores:
    """An opening is a patch of zeros, and an island a patch of numbers that touch no zero.

    3BV is the fewest clicks that win: one for each opening, and one for each square of an island.
    """

    bbbv: int
    openings: int
    islands: int


def score(layout: Layout) -> Scores:
    zeros, lonely = _zeros_and_lonely(layout[None])
    openings, islands = (int(_label(marked).max()) for marked in (zeros, lonely))
    return Scores(openings + int(lonely.sum()), openings, islands)


def score_many(layouts: NDArray[np.bool_]) -> NDArray[Any]:
    """Return the SCORES of layouts indexed [board, y, x]."""
    zeros, lonely = _zeros_and_lonely(layouts)
    scores = np.empty(len(layouts), SCORES)
    scores["openings"] = _label(zeros).max(axis=(1, 2))
    scores["bbbv"] = scores["openings"] + lonely.sum(axis=(1, 2))
    return scores


def opening_labels(layout: Layout) -> NDArray[np.int32]:
    """Number the openings from 1, row by row. Each zero gets its opening's number, the rest 0."""
    labels: NDArray[np.int32] = _label(_zeros_and_lonely(layout[None])[0])[0]
    return labels


def _zeros_and_lonely(layouts: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the zeros, and the safe numbers that touch none."""
    zeros = ~layouts & (count_around(layouts) == 0)
    return zeros, ~layouts & ~zeros & (count_around(zeros) == 0)


def _label(marked: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Number each board's 8-connected patches of marked squares from 1."""
    count, height, width = marked.shape
    labels = np.zeros((count, height + 2, width + 2), np.int32)
    labels[:, 1:-1, 1:-1] = -marked.astype(np.int8)
    cells = (height + 2) * (width + 2)
    _flood(labels.reshape(count, cells), width + 2, np.empty(cells, np.int32))
    return labels[:, 1:-1, 1:-1]


@kernel
def _flood(boards: NDArray[np.int32], stride: int, stack: NDArray[np.int32]) -> None:
    """Replace each -1 by the number of its patch. The boards have a margin of zeros."""
    for board in range(len(boards)):
        labels, patches = boards[board], 0
        for first in range(len(labels)):
            if labels[first] >= 0:
                continue
            patches += 1
            labels[first], stack[0], depth = patches, first, 1
            while depth:
                depth -= 1
                cell = stack[depth]
                for row in (cell - stride, cell + 0, cell + stride):
                    for beside in range(row - 1, row + 2):
                        if labels[beside] < 0:
                            labels[beside], stack[depth] = patches, beside
                            depth += 1

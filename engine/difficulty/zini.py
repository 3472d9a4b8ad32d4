"""Greedy ZiNi, as Minesweeper Arbiter counts it: the clicks that win with flags and chords.

A number's premium is the clicks saved by opening it, flagging its mines and chording it.
"""

import numpy as np

from minebank.engine.board import Layout, count_around
from minebank.engine.scores import opening_labels

_NEVER = -100  # the premium of a mine or the margin, which no update can lift to zero


def zini(layout: Layout) -> int:
    """Always chord where the premium is highest; when no chord pays, click the first unsolved."""
    play = _Play(layout)
    clicks = 0
    waiting = iter(play.units)
    while play.unsolved:
        best = int(play.premium.argmax())
        if play.premium[best] >= 0:
            clicks += play.chord(best)
        else:
            play.reveal(next(cell for cell in waiting if not play.opened[cell]))
            clicks += 1
    return clicks


class _Play:
    """A game whose cells are numbered column by column, since ties go to the first that way."""

    def __init__(self, layout: Layout) -> None:
        stride = layout.shape[0] + 2
        self.steps = [dx * stride + dy for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        numbers, labels = count_around(layout), opening_labels(layout)
        lonely = ~layout & (labels == 0) & (count_around(labels > 0) == 0)
        premium = np.where(layout, _NEVER, -2 - numbers)  # 1 to open, 1 to chord, 1 a flag
        self.premium = np.pad(premium, 1, constant_values=_NEVER).T.ravel()
        self.unflagged: list[bool] = np.pad(layout, 1).T.ravel().tolist()
        self.opened: list[bool] = np.pad(layout, 1, constant_values=True).T.ravel().tolist()
        # A unit is one point of 3BV: an opening, or a square of an island.
        keys = np.where(lonely, -1 - np.arange(layout.size).reshape(layout.shape), labels)
        flat = np.pad(keys, 1).T.ravel()
        self.units: dict[int, int] = {cell: key for cell, key in enumerate(flat.tolist()) if key}
        # For each unit, the cells whose chord would solve it.
        self.unsolved: dict[int, set[int]] = {}
        for cell, key in self.units.items():
            self.unsolved.setdefault(key, set()).update(self.around(cell))
        for cells in self.unsolved.values():
            self.premium[list(cells)] += 1

    def around(self, cell: int) -> list[int]:
        """Return a cell and its neighbours."""
        return [cell + step for step in self.steps]

    def chord(self, cell: int) -> int:
        """Open, flag and chord a cell, and return the clicks that this takes."""
        clicks = 1 + (not self.opened[cell])
        for beside in self.around(cell):
            if self.unflagged[beside]:
                self.unflagged[beside] = False
                self.premium[self.around(beside)] += 1
                clicks += 1
            self.reveal(beside)
        return clicks

    def reveal(self, cell: int) -> None:
        if self.opened[cell]:
            return
        key = self.units.get(cell, 0)
        reach = list(self.unsolved.pop(key, ()))
        self.premium[reach] -= 1
        for square in reach if key > 0 else [cell]:
            if not self.opened[square]:
                self.opened[square] = True
                self.premium[square] += 1

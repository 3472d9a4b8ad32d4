"""A deduction in plain words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, Square, neighbours
from minebank.engine.player.deductions import Deduction
from minebank.engine.player.position import HIDDEN

_MOST_NAMED = 8  # a longer list is cut short


def explain(
    deduction: Deduction,
    shown: NDArray[np.int8],
    known_mines: Layout | None,
    mine_count: int,
    name: Callable[[Square], str],
    noun: str = "mine",
) -> str:
    """Say in one sentence why a deduction holds, in the position that it was made from."""
    mines = np.zeros(shown.shape, np.bool_) if known_mines is None else known_mines
    teller = _Teller(deduction, shown, mines, mine_count, name, noun)
    reason = (teller.single, teller.pair, teller.search, teller.count)[deduction.technique]()
    return f"{reason}, so {name(deduction.square)} is {teller.one if deduction.mine else 'safe'}."


@dataclass(frozen=True)
class _Teller:
    deduction: Deduction
    shown: NDArray[np.int8]
    known_mines: Layout
    mine_count: int
    name: Callable[[Square], str]
    noun: str

    def single(self) -> str:
        (clue,) = self.deduction.clues
        shows = f"{self.name(clue)} shows {self.shown[clue[::-1]]}"
        if self.deduction.mine:
            hidden = self._hidden(clue)
            squares = "neighbour is" if len(hidden) == 1 else "neighbours are"
            return f"{shows} and its only unopened {squares} {self._list(hidden)}"
        if mines := self._mines(clue):
            nouns = self.noun if len(mines) == 1 else f"{self.noun}s"
            return f"{shows} and already touches the {nouns} at {self._list(mines)}"
        return shows

    def pair(self) -> str:
        near, far = self.deduction.clues
        if self.deduction.square not in self._undecided(near):
            near, far = far, near
        shared = [square for square in self._undecided(near) if square in self._undecided(far)]
        if self.deduction.mine:
            own = [square for square in self._undecided(near) if square not in shared]
            return (
                f"{self._needs(near)}, but {self.name(far)} allows only {self._need(far)} among "
                f"{self._list(shared)}, which leaves just {self._list(own)}"
            )
        others = len(self._undecided(far)) - len(shared)
        them = "them" if self._need(far) > 1 else "it"
        where = f"and at least {self._need(near)} of {them} must lie among" if others else "among"
        still = "still " if self._mines(near) else ""
        return (
            f"{self._needs(far)} {where} {self._list(shared)}, "
            f"which is all that {self.name(near)} {still}needs"
        )

    def search(self) -> str:
        return f"The numbers at {self._list(self.deduction.clues)} cannot all be met {self._else()}"

    def count(self) -> str:
        left, clues = self.mine_count - int(self.known_mines.sum()), self.deduction.clues
        if not left:
            return f"No {self.noun}s are left to find"
        if not clues:
            return f"There are just as many undecided squares as {self.noun}s left to find"
        remain = f"{self._many(left)} {'is' if left == 1 else 'are'} left to find"
        numbers = f"the number{'' if len(clues) == 1 else 's'} at {self._list(clues)}"
        touched = any(self.deduction.square in self._undecided(clue) for clue in clues)
        if touched or self.deduction.mine:
            return f"Exactly {remain}, and that total cannot fit {numbers} {self._else()}"
        account = "accounts" if len(clues) == 1 else "account"
        return f"Only {remain}, and {numbers} {account} for {'it' if left == 1 else 'them all'}"

    @property
    def one(self) -> str:
        return f"{'an' if self.noun[0] in 'aeiou' else 'a'} {self.noun}"

    def _else(self) -> str:
        square = self.name(self.deduction.square)
        return f"{'without' if self.deduction.mine else 'with'} {self.one} at {square}"

    def _needs(self, clue: Square) -> str:
        more = "more " if self._mines(clue) else ""
        return f"{self.name(clue)} needs {self._many(self._need(clue), more)}"

    def _many(self, count: int, more: str = "") -> str:
        return f"{count} {more}{self.noun}{'' if count == 1 else 's'}"

    def _list(self, squares: Sequence[Square]) -> str:
        names = [self.name(square) for square in squares[:_MOST_NAMED]]
        if len(squares) > _MOST_NAMED:
            names[-1] = f"{len(squares) - _MOST_NAMED + 1} more"
        # Commas between names such as 3,4 would be hard to read.
        between = "; " if "," in names[0] else ", "
        return " and ".join(filter(None, [between.join(names[:-1]), names[-1]]))

    def _hidden(self, clue: Square) -> list[Square]:
        height, width = self.shown.shape
        return [(x, y) for x, y in neighbours(clue, width, height) if self.shown[y, x] == HIDDEN]

    def _mines(self, clue: Square) -> list[Square]:
        return [(x, y) for x, y in self._hidden(clue) if self.known_mines[y, x]]

    def _undecided(self, clue: Square) -> list[Square]:
        return [(x, y) for x, y in self._hidden(clue) if not self.known_mines[y, x]]

    def _need(self, clue: Square) -> int:
        return int(self.shown[clue[::-1]]) - len(self._mines(clue))

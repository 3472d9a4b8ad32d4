"""One round from any position, with the clues behind each deduction."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, Square, Technique, check_size
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.player.counting import Verdicts, by_count
from minebank.engine.player.diagram import (
    CAN_BE_MINE,
    CAN_BE_SAFE,
    Diagram,
    after_failure,
    draw,
    impossible,
    new_diagram,
)
from minebank.engine.player.position import (
    AROUND,
    CLUE,
    FOUND,
    GUESS,
    HIDDEN,
    MINE,
    SAFE,
    SIZE_OF_MASK,
    Position,
    live_clues,
    position_of,
    squares_at,
)
from minebank.engine.player.rounds import find_round

# A `count` deduction can rest on the whole frontier. After this many clues have been weighed for
# a round, paring stops: the clues that are left still force the deductions, but may not be few.
_PARING_BUDGET = 30_000


@dataclass(frozen=True)
class Deduction:
    """A settled square. `clues` force it, given the known mines, and for `count` the total."""

    square: Square
    mine: bool
    technique: Technique
    clues: tuple[Square, ...]


def deduce(
    shown: NDArray[np.int8],
    mine_count: int,
    known_mines: Layout | None = None,
    hardest: Technique = Technique.COUNT,
) -> list[Deduction]:
    """Return the next round's deductions, row by row, or none if the position is stuck.

    `shown[y, x]` is a number or HIDDEN. `known_mines` are mines already proved, not mere flags.
    """
    position = _checked_position(shown, known_mines)
    diagram = new_diagram(position)
    while (technique := find_round(position, diagram, int(hardest))) < 0:
        diagram = after_failure(position, diagram, technique)
    if technique != GUESS:
        found = position.queues[FOUND, : position.lengths[FOUND]].tolist()
        verdicts = {cell: bool(position.cells["verdict"][cell] == MINE) for cell in found}
    elif hardest >= Technique.COUNT:
        technique, verdicts = Technique.COUNT, by_count(position, diagram, mine_count)
    else:
        return []
    cells = sorted(verdicts)
    if technique <= Technique.PAIR:
        reasons = [set(position.cells[["clue", "other_clue"]][cell].item()) for cell in cells]
    elif technique == Technique.SEARCH:
        reasons = list(map(_Parer(position, diagram).for_search, cells))
    else:
        reasons = _Parer(position, diagram).for_count(verdicts, mine_count)
    return [
        Deduction(square, verdicts[cell], Technique(technique), squares_at(position, sorted(clues)))
        for cell, square, clues in zip(cells, squares_at(position, cells), reasons, strict=True)
    ]


def _checked_position(shown: NDArray[np.int8], known_mines: Layout | None) -> Position:
    if shown.ndim != 2 or ((shown < HIDDEN) | (shown > 8)).any():
        raise BadInputError(f"a position is a grid of numbers from 0 to 8, or {HIDDEN} if hidden")
    check_size(shown.shape[1], shown.shape[0])
    mines = np.zeros(shown.shape, np.bool_) if known_mines is None else known_mines.astype(np.bool_)
    if mines.shape != shown.shape or (shown[mines] != HIDDEN).any():
        raise BadInputError("known mines must be hidden squares of the same grid")
    position = position_of(shown.astype(np.int8), mines)
    clues = position.cells[position.cells["state"] == CLUE]
    if ((clues["need"] < 0) | (clues["need"] > SIZE_OF_MASK[clues["undecided"]])).any():
        raise impossible()
    return position


class _Parer:
    """Finds few clues that force a deduction, by covering up the others and deducing again."""

    def __init__(self, position: Position, diagram: Diagram) -> None:
        self.position, self.diagram = position, diagram
        self.clues = live_clues(position)
        self.steps: list[int] = (AROUND @ (1, position.stride)).tolist()
        self.budget = _PARING_BUDGET
        self.states = position.cells["state"]
        self.states[self.clues] = SAFE

    def for_search(self, square: int) -> set[int]:
        forces = partial(self._search_settles, square)
        clues = np.array(self.clues)
        rows, columns = np.divmod(clues, self.position.stride)
        y, x = divmod(square, self.position.stride)
        nearest = clues[np.argsort((columns - x) ** 2 + (rows - y) ** 2, kind="stable")].tolist()
        enough = 4
        while enough < len(nearest) and not self._holds(forces, nearest[:enough]):
            enough *= 2
        self.budget = _PARING_BUDGET
        return set(self._pare(forces, nearest[:enough]))

    def for_count(self, verdicts: Verdicts, mine_count: int) -> list[set[int]]:
        def settles(squares: set[int]) -> bool:
            return squares <= by_count(self.position, self.diagram, mine_count).keys()

        if not verdicts:
            return []
        for_all = self._pare(partial(settles, set(verdicts)), self.clues)
        # Squares that touch the same clues are interchangeable, so they share their reasons.
        touched = {square + step for square in for_all for step in self.steps}
        by_kind: dict[int | None, set[int]] = {}
        reasons = []
        for square in sorted(verdicts):
            kind = square if square in touched else None
            if kind not in by_kind:
                by_kind[kind] = set(self._pare(partial(settles, {square}), for_all))
            reasons.append(by_kind[kind])
        return reasons

    def _pare(self, forces: Callable[[], bool], clues: list[int]) -> list[int]:
        """Drop clues from the last to the first, many at a time and then one by one."""
        run = len(clues)
        while run:
            for end in range(len(clues), 0, -run):
                if self.budget < 0:
                    return clues
                fewer = clues[: max(end - run, 0)] + clues[end:]
                if self._holds(forces, fewer):
                    clues = fewer
            run //= 2
        return clues

    def _holds(self, forces: Callable[[], bool], clues: list[int]) -> bool:
        self.budget -= len(clues) + 1
        self.states[clues] = CLUE
        try:
            return forces()
        except TooHardError:
            return False  # fewer clues can allow more arrangements; keeping them is always true
        finally:
            self.states[clues] = SAFE

    def _search_settles(self, square: int) -> bool:
        beside = [square + step for step in self.steps if self.states[square + step] == CLUE]
        if not beside:
            return False
        self.diagram.visit[0] += 1
        while (size := draw(self.position, self.diagram, beside[0])) < 0:
            self.diagram = after_failure(self.position, self.diagram, size)
            self.diagram.visit[0] += 1
        layer = self.diagram.squares[:size].tolist().index(square)
        return bool(self.diagram.options[layer] != CAN_BE_SAFE | CAN_BE_MINE)

"""The player's way through a map, one square a step, as on paper, where nothing spreads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from minebank.engine.board import Board, Technique
from minebank.engine.grids.neighbours import count_around
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.player import HIDDEN
from minebank.engine.player.deductions import Deduction, deduce
from minebank.engine.player.sentences import explain, reason
from minebank.formats.labels import label

_HINTS_TRIED = 12
_LONGEST_FOLD = 100  # steps; a row of a table cannot run over pages


@dataclass(frozen=True)
class Step:
    """A square that is opened, or flagged if it has no count. A hint's technique is GUESS.

    It is `obvious` if it takes one clue, in a way that an earlier step has shown.
    """

    square: Square
    count: int | None
    technique: Technique
    sentence: str
    obvious: bool = False


def walk_through(board: Board) -> list[Step]:
    """Settle every square. Where logic ends, take a hint and go on."""
    assert board.start is not None
    walk = _Walk(board)
    walk.take(
        board.start, Technique.SINGLE, f"{walk.name(board.start)} is the start, so it is safe."
    )
    clues: tuple[Square, ...] = ()
    ways_shown = set()
    found: list[Deduction] = []
    while len(walk.steps) < board.layout.size:
        # What one clue settles stays true as others are opened. The rest is deduced afresh, so
        # that a sentence is true of the grid as it then stands.
        found = [each for each in found if each.technique == Technique.SINGLE]
        found = found or deduce(board.grid, walk.shown, board.mine_count, walk.flagged)
        if not found:
            walk.take_hint()
            continue
        deduction = min(found, key=partial(_effort, walk.steps[-1].square, clues))
        found.remove(deduction)
        clues = deduction.clues
        square, technique = deduction.square, deduction.technique
        if technique != Technique.SINGLE:
            walk.take(square, technique, explain(deduction, walk.name, "hazard"))
            continue
        verdict = "a hazard" if deduction.mine else "safe"
        why = f"{reason(deduction, walk.name, 'hazard')}, so {walk.name(square)} is {verdict}."
        way = deduction.mine, deduction.numbers == (0,)
        walk.take(square, technique, why, obvious=way in ways_shown)
        ways_shown.add(way)
    return walk.steps


def folded(steps: Sequence[Step]) -> list[list[Step]]:
    """Gather each run of obvious steps. Any other step stands alone."""
    runs: list[list[Step]] = []
    for step in steps:
        if step.obvious and runs[-1][-1].obvious and len(runs[-1]) < _LONGEST_FOLD:
            runs[-1].append(step)
        else:
            runs.append([step])
    return runs


def _effort(last: Square, last_clues: tuple[Square, ...], deduction: Deduction) -> tuple[int, ...]:
    """Rank deductions as a person would come to them: the same clues, then few, then near."""
    distance = sum(abs(a - b) for a, b in zip(deduction.square, last, strict=True))
    return deduction.clues != last_clues, len(deduction.clues), distance


class _Walk:
    def __init__(self, board: Board) -> None:
        self.board, self.numbers = board, board.numbers
        self.name = partial(label, height=board.height)
        self.shown = np.full(board.layout.shape, HIDDEN, np.int8)
        self.flagged = np.zeros_like(board.layout)
        self.steps: list[Step] = []

    def take(
        self, square: Square, technique: Technique, sentence: str, obvious: bool = False
    ) -> None:
        at = square[::-1]
        self.shown[at], self.flagged[at] = self.numbers[at], self.board.layout[at]
        count = None if self.flagged[at] else int(self.numbers[at])
        self.steps.append(Step(square, count, technique, sentence, obvious))

    def take_hint(self) -> None:
        safe = (self.shown == HIDDEN) & ~self.board.layout
        near = squares_of(
            safe & (count_around(self.shown != HIDDEN, self.board.grid) > 0)
        ) or squares_of(safe)
        hint = max(near[:_HINTS_TRIED], key=self._unlocked_by)
        sentence = (
            "Nothing proves any square safe, so each request would be a guess: "
            f"give {self.name(hint)} as the hint."
        )
        self.take(hint, Technique.GUESS, sentence)

    def _unlocked_by(self, square: Square) -> int:
        shown = self.shown.copy()
        shown[square[::-1]] = self.numbers[square[::-1]]
        return len(deduce(self.board.grid, shown, self.board.mine_count, self.flagged))

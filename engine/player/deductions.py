"""What can be deduced in any position, as data."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Layout, Technique
from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.difficulty.stalls import UP_TO_TECHNIQUE, UP_TO_TIER
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, covered
from minebank.engine.grids.neighbours import count_around
from minebank.engine.grids.squares import BLANK, HIDDEN, Square, squares_of
from minebank.engine.links import by_square, cell_of, links_of
from minebank.engine.player import analysis as ask
from minebank.engine.player.analysis import FLAGGED, PROVED, Analysis, analyse
from minebank.engine.player.diagram import MOST_ROOM, impossible, with_room
from minebank.engine.player.paring import NO_TOTAL
from minebank.engine.player.position import MINE, NO_FIT, SAFE

Shown = NDArray[np.int8]  # [y, x]: a number, HIDDEN, or BLANK, which a gap has too

_NEARBY = UP_TO_TIER[Pattern.THREE.tier]  # the patterns of a few clues, which take no search


@dataclass(frozen=True)
class Deduction:
    """A settled square. `clues` force it, given the known mines, and for `count` the total.

    `numbers`, `needs` and `own` have an entry for each clue. Squares are listed row by row.
    """

    grid: Grid
    square: Square
    mine: bool
    pattern: Pattern
    clues: tuple[Square, ...]
    numbers: tuple[int, ...]
    needs: tuple[int, ...]
    shared: tuple[Square, ...]  # the undecided squares that two or more of the clues touch
    own: tuple[tuple[Square, ...], ...]  # those that one alone touches
    known_mines: tuple[Square, ...]  # the proved mines that the clues touch
    mines_left: int
    # For `count` alone: all the proved mines, and how many squares are undecided.
    found_mines: tuple[Square, ...] = ()
    undecided: int = 0

    @property
    def technique(self) -> Technique:
        return self.pattern.technique


def deduce(
    grid: Grid,
    shown: Shown,
    mine_count: int,
    known_mines: Layout | None = None,
    hardest: Technique = Technique.COUNT,
    top_tier: int = TOP_TIER,
) -> list[Deduction]:
    """Return the deductions of the lowest tier that has any, row by row; none if it is stuck.

    `known_mines` are mines already proved, not mere flags.
    """
    allowed = UP_TO_TECHNIQUE[hardest] & UP_TO_TIER[top_tier]
    analysis, _ = analysed(grid, ask.ROUND, _view(grid, shown, known_mines), mine_count, allowed)
    position, reader = analysis.position, _Reader(grid, analysis)
    by_clue, found = count_around(shown > HIDDEN, grid), []
    far_clues = None  # squares that touch no clue are all alike, and there can be thousands
    for cell in sorted(position.found[: position.found_count].tolist()):
        far = not by_clue[reader.square(cell)[::-1]]
        if far and far_clues is not None:
            clues = far_clues
        else:
            analyse(analysis, analysis.diagram.room, ask.CLUES, cell)
            clues = reader.clues()
            far_clues = clues if far else far_clues
        found.append(reader.deduction(cell, clues))
    return found


def best_deduction(
    grid: Grid,
    shown: Shown,
    mine_count: int,
    flags: Layout,
    proved: Layout,
    hardest: Technique,
    near: Square,
    direct: bool = False,
    partly: bool = False,
) -> Deduction | None:
    """Return the simplest deduction that is not a flagged mine. `proved` gains the flags it proves.

    A flag counts as a mine only once the numbers prove it. Until then it only says that the
    player has no need of that hint. `direct` also passes over the mines that one clue settles.
    For `partly`, see `forced`.
    """
    view = _view(grid, shown, proved & flags)
    view[flags & ~proved] = FLAGGED
    question, near_cell = ask.DIRECT_HINT if direct else ask.HINT, cell_of(near, grid.width)
    analysis, cell = analysed(
        grid, question, view, mine_count, UP_TO_TECHNIQUE[hardest], near_cell, partly
    )
    proved |= analysis.squares[: view.size].reshape(view.shape) == PROVED
    reader = _Reader(grid, analysis)
    return reader.deduction(cell, reader.clues()) if cell else None


def forced(
    grid: Grid, shown: Shown, mine_count: int | None, partly: bool = False
) -> dict[Square, bool]:
    """Map each hidden square on which all layouts agree to whether it is a mine, row by row.

    A group that is too tangled to search raises TooHardError. `partly` passes over such groups,
    and goes with no `mine_count`, which takes them all.
    """
    analysis, _ = analysed(grid, ask.ALL, _view(grid, shown), mine_count, _NEARBY, partly=partly)
    position, size = analysis.position, shown.shape[::-1]
    states, verdicts = by_square(position.state, *size), by_square(position.verdict, *size)
    known = np.where(verdicts, verdicts, states)
    squares = squares_of((shown == HIDDEN) & ((known == MINE) | (known == SAFE)))
    return {(x, y): bool(known[y, x] == MINE) for x, y in squares}


def clashing_clues(
    grid: Grid, shown: Shown, mine_count: int | None, partly: bool = False
) -> tuple[tuple[Square, ...], bool] | None:
    """Return few clues that no layout fits, and whether that takes the total; None if one fits."""
    view = _view(grid, shown)
    if overfull := squares_of((view < BLANK) & (view > count_around(view == HIDDEN, grid))):
        return (overfull[0],), False
    for total in dict.fromkeys([None, mine_count]):
        if _run(grid, ask.ALL, view, total, _NEARBY, partly=partly)[1] == NO_FIT:
            return _Reader(
                grid, _run(grid, ask.CLASHING, view, total)[0]
            ).clues(), total is not None
    return None


def solution_rounds(board: Board) -> Iterator[tuple[Shown, Layout, list[Deduction]]]:
    """Play from the start's opening, as the rater does, until the board is won or needs a guess.

    Yield what is shown, the proved mines, and the deductions that are then all applied. Zeros
    spread by themselves. A round is a stall if its patterns are not `single`.
    """
    if board.start is None:
        raise BadInputError("the board has no start square; give it one")
    grid, numbers, known = board.grid, board.numbers, np.zeros_like(board.layout)
    shown, opening = covered(grid), [board.start]
    while True:
        while opening:
            x, y = square = opening.pop()
            if shown[y, x] == HIDDEN:
                shown[y, x] = numbers[y, x]
                opening += [] if numbers[y, x] else grid.neighbours(square)
        if (shown == numbers)[grid.cells].all() or not (
            found := deduce(grid, shown, board.mine_count, known)
        ):
            return
        yield shown.copy(), known.copy(), found
        for each in found:
            known[each.square[::-1]] = each.mine
        opening = [each.square for each in found if not each.mine]


def _view(grid: Grid, shown: Shown, known_mines: Layout | None = None) -> Shown:
    if shown.shape[::-1] != grid.size or ((shown < HIDDEN) | (shown > BLANK)).any():
        raise BadInputError(f"a position has a number for each square, or {HIDDEN} if it is hidden")
    mines = np.zeros(shown.shape, np.bool_) if known_mines is None else known_mines.astype(np.bool_)
    if mines.shape != shown.shape or (shown[mines] != HIDDEN).any():
        raise BadInputError("known mines must be hidden squares of the same grid")
    return np.where(grid.cells, np.where(mines, PROVED, shown), BLANK).astype(np.int8)


def _run(
    grid: Grid,
    question: int,
    view: Shown,
    mine_count: int | None,
    allowed: int = 0,
    cell: int = 0,
    partly: bool = False,
) -> tuple[Analysis, int]:
    def call(analysis: Analysis, room: int) -> int:
        analysis.links = links_of(grid)
        analysis.mine_count = NO_TOTAL if mine_count is None else mine_count
        analysis.allowed = allowed
        # A clash is a clash whatever the other groups hold.
        analysis.diagram.partly = question == ask.CLASHING or (partly and room == MOST_ROOM)
        analysis.squares[: view.size] = view.ravel()
        return analyse(analysis, room, question, int(cell))

    return with_room(Analysis, call)


def analysed(
    grid: Grid,
    question: int,
    view: Shown,
    mine_count: int | None,
    allowed: int = 0,
    cell: int = 0,
    partly: bool = False,
) -> tuple[Analysis, int]:
    """Put a question to the analysis, and return it with the answer. A clash is an error."""
    analysis, answer = _run(grid, question, view, mine_count, allowed, cell, partly)
    if answer == NO_FIT:
        raise impossible()
    return analysis, answer


class _Reader:
    """Reads deductions out of an analysis."""

    def __init__(self, grid: Grid, analysis: Analysis) -> None:
        position, self._grid, self._size = analysis.position, grid, grid.size
        self._parer, self._verdicts = analysis.parer, position.verdict
        self._patterns = position.pattern
        self._mines = by_square(position.state, *self._size) == MINE
        self._view = analysis.squares[: self._mines.size].reshape(self._mines.shape)
        self._mines_left = analysis.mine_count - int(self._mines.sum())

    @cached_property
    def _totals(self) -> tuple[tuple[Square, ...], int]:
        return tuple(squares_of(self._mines)), int(((self._view < 0) & ~self._mines).sum())

    def square(self, cell: int) -> Square:
        y, x = divmod(cell, self._size[0] + 2)
        return x - 1, y - 1

    def clues(self) -> tuple[Square, ...]:
        return tuple(map(self.square, sorted(self._parer.clues[: self._parer.count].tolist())))

    def deduction(self, cell: int, clues: tuple[Square, ...]) -> Deduction:
        numbers = [int(self._view[y, x]) for x, y in clues]
        hidden = [
            [(x, y) for x, y in self._grid.neighbours(clue) if self._view[y, x] < 0]
            for clue in clues
        ]
        mines = {(x, y) for around in hidden for x, y in around if self._mines[y, x]}
        touches = Counter(square for around in hidden for square in around if square not in mines)
        pattern = Pattern(self._patterns[cell])
        found_mines, undecided = self._totals if pattern == Pattern.COUNT else ((), 0)
        return Deduction(
            grid=self._grid,
            square=self.square(cell),
            mine=bool(self._verdicts[cell] == MINE),
            pattern=pattern,
            clues=clues,
            numbers=tuple(numbers),
            needs=tuple(n - len(mines & {*each}) for n, each in zip(numbers, hidden, strict=True)),
            shared=in_rows(square for square, count in touches.items() if count > 1),
            own=tuple(tuple(s for s in around if touches[s] == 1) for around in hidden),
            known_mines=in_rows(mines),
            mines_left=self._mines_left,
            found_mines=found_mines,
            undecided=undecided,
        )


def in_rows(squares: Iterable[Square]) -> tuple[Square, ...]:
    return tuple(sorted(squares, key=lambda square: square[::-1]))

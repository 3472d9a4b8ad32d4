"""A board's solution, stall by stall, as steps and as panels. Importing this loads LLVM."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from minebank.describe.svg import Panel
from minebank.engine.board import Board, Layout
from minebank.engine.difficulty.patterns import PATTERNS, RUNS, Pattern
from minebank.engine.drawing import FOUND_MINE, FOUND_SAFE, Drawing
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square
from minebank.engine.hints import Hint, hint_of, square_text
from minebank.engine.player import solve
from minebank.engine.player.deductions import Shown, solution_rounds
from minebank.pipeline.number_text import counted

_MOST_NAMED = 8  # squares; a count can settle thousands


class Solution:
    """Every step from the start, until the board is won or needs a guess."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.steps: list[tuple[int | None, Hint]] = []  # each with its stall's number, if any
        self._stalls: list[tuple[Drawing, list[Hint]]] = []
        self._singles = [0]  # the squares that single clues settle before each stall, and after
        for shown, known_mines, found in solution_rounds(board):
            hints, stall = list(map(hint_of, found)), None
            if found[0].pattern == Pattern.SINGLE:
                self._singles[-1] += len(found)
            else:
                self._stalls.append((_marked(board.grid, shown, known_mines, hints), hints))
                self._singles.append(0)
                stall = len(self._stalls)
            # A count can settle thousands of squares, all with the same thousands of mines found.
            hints = hints[:1] + [replace(hint, found_mines=()) for hint in hints[1:]]
            self.steps += [(stall, hint) for hint in hints]

    def opening_words(self) -> str:
        return f"Click the start. {self._after(0)}"

    def panels(self) -> Iterator[Panel]:
        """Yield a panel for each stall."""
        for number, (drawing, hints) in enumerate(self._stalls, 1):
            used = {hint.pattern for hint in hints}
            names = ", ".join(name for name in PATTERNS if name in used)
            heading = f"Stall {number} of {len(self._stalls)}, tier {hints[0].tier}: {names}"
            yield Panel(heading, drawing, [*_told(hints), self._after(number)])

    def _after(self, stall: int) -> str:
        count = self._singles[stall]
        singles = f"Single clues then settle {counted(count, 'square')}" if count else ""
        if stall < len(self._stalls):
            return f"{singles}." if singles else "The next stall comes at once."
        won = (solve(self._board).shown == self._board.numbers)[self._board.grid.cells].all()
        end = "the board is won" if won else "the next move is a guess"
        return f"{singles}, and {end}." if singles else f"With that, {end}."


def lesson(board: Board, pattern: Pattern) -> Panel:
    """Draw one use of a pattern, in the first round that offers no other. Some round must."""
    shown, known_mines, found = next(
        each for each in solution_rounds(board) if {one.pattern for one in each[2]} == {pattern}
    )
    hints = max(_by_clues(list(map(hint_of, found))), key=len)
    heading = f"{pattern}, tier {pattern.tier}"
    return Panel(heading, _marked(board.grid, shown, known_mines, hints), _told(hints))


def _marked(grid: Grid, shown: Shown, known_mines: Layout, hints: Sequence[Hint]) -> Drawing:
    drawing, shared = Drawing.of_position(shown, known_mines, grid), np.zeros_like(known_mines)
    for hint in hints:
        drawing.shown[hint.square[::-1]] = FOUND_MINE if hint.mine else FOUND_SAFE
    for x, y in {square for hint in hints for square in hint.shared}:
        shared[y, x] = True
    clues = sorted({clue for hint in hints for clue in hint.clues})
    return replace(drawing, highlighted=clues, classes={"shared": shared})


def _by_clues(hints: Sequence[Hint]) -> list[list[Hint]]:
    groups = defaultdict(list)
    for hint in hints:
        groups[hint.pattern, hint.clues].append(hint)
    return list(groups.values())


def _told(hints: Sequence[Hint]) -> list[str]:
    """Give one reason for each set of clues, and list what else those clues settle."""
    told = []
    for group in _by_clues(hints):
        first, *rest = sorted(group, key=lambda hint: (len(hint.proof), not hint.mine))
        if first.pattern in set(map(str, RUNS)):  # its reason settles both of its mines
            rest = [hint for hint in rest if not hint.mine]
        mines, safe = ([x.square for x in rest if x.mine == mine] for mine in (True, False))
        also = [_verdict(mines, "is a mine", "are mines"), _verdict(safe, "is safe", "are safe")]
        more = f" Likewise, {', and '.join(filter(None, also))}." if rest else ""
        told.append(f"{first.reason}{more}")
    return told


def _verdict(squares: Sequence[Square], of_one: str, of_several: str) -> str:
    names = list(map(square_text, squares))
    if len(names) > _MOST_NAMED:
        return f"{len(names):,} more squares {of_several}"
    if len(names) > 1:
        return f"{', '.join(names[:-1])} and {names[-1]} {of_several}"
    return f"{names[0]} {of_one}" if names else ""

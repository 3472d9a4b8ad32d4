"""Where a board that came without a start can be started."""

from collections.abc import Iterable, Iterator

import numpy as np

from minebank.engine.board import Board, Layout, Technique
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.engine.player import HIDDEN, Solution, solve
from minebank.engine.scores import opening_labels, score

MOST_SQUARES_TRIED = 10**9  # about 100,000 expert boards; any one board is within it


def check_openings(boards: Iterable[tuple[str, Board]]) -> None:
    """Refuse boards, each with its origin, that would take too long to play from every opening."""
    squares = 0
    for origin, board in boards:
        if board.start is None:
            squares += board.layout.size * score(board.layout, board.grid).openings
            if squares > MOST_SQUARES_TRIED:
                raise BadInputError(
                    f"{origin}: a board with no start is played from each of its openings, and by "
                    f"this one that passes the limit of {MOST_SQUARES_TRIED:,} squares; give "
                    f"{option('start')}, or fewer boards at a time"
                )


def easiest_start(layout: Layout, grid: Grid) -> Square | None:
    """Return the start for a board that has none, or None if every opening needs a guess.

    Of the openings that need the weakest technique, it is the first, row by row. Imported banks
    store this choice, so it must not change.
    """
    easiest, hardest = None, Technique.COUNT
    # A win costs a whole game, so after each, look only for a weaker one.
    while way := next(solvable_openings(layout, grid, hardest), None):
        easiest, solution = way
        if solution.technique == Technique.SINGLE:
            break
        hardest = Technique(solution.technique - 1)
    return easiest


def solvable_openings(
    layout: Layout, grid: Grid, hardest: Technique = Technique.COUNT
) -> Iterator[tuple[Square, Solution]]:
    """Yield the first zero of each opening from which logic wins, and how it does."""
    labels, firsts = np.unique(opening_labels(layout, grid), return_index=True)
    hopeless = np.zeros(layout.shape, np.bool_)
    for first in firsts[labels > 0].tolist():
        y, x = divmod(first, layout.shape[1])
        if hopeless[y, x]:
            continue
        solution = solve(Board(layout, (x, y), grid=grid), hardest)
        if solution.technique == Technique.GUESS:
            # From any opening that this game reached, a player knows no more than it did.
            hopeless |= solution.shown != HIDDEN
        else:
            yield (x, y), solution

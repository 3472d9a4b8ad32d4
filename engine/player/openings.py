"""Where a board that came without a start can be started."""

from collections.abc import Iterator

import numpy as np

from minebank.engine.board import Board, Layout, Square, Technique
from minebank.engine.player import HIDDEN, Solution, solve
from minebank.engine.scores import opening_labels


def easiest_start(layout: Layout) -> Square | None:
    """Return the start for a board that has none, or None if every opening needs a guess.

    Of the openings that need the weakest technique, it is the first, row by row. Imported banks
    store this choice, so it must not change.
    """
    easiest = min(solvable_openings(layout), key=lambda way: way[1].technique, default=None)
    return None if easiest is None else easiest[0]


def solvable_openings(
    layout: Layout, hardest: Technique = Technique.COUNT
) -> Iterator[tuple[Square, Solution]]:
    """Yield the first zero of each opening from which logic wins, and how it does."""
    labels, firsts = np.unique(opening_labels(layout), return_index=True)
    hopeless = np.zeros(layout.shape, np.bool_)
    for first in firsts[labels > 0].tolist():
        y, x = divmod(first, layout.shape[1])
        if hopeless[y, x]:
            continue
        solution = solve(Board(layout, (x, y)), hardest)
        if solution.technique == Technique.GUESS:
            # From any opening that this game reached, a player knows no more than it did.
            hopeless |= solution.shown != HIDDEN
        else:
            yield (x, y), solution

"""The one way to grade boards, many at a time. The solver loads at the first call."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.difficulty.facts import RATING
from minebank.engine.grades import GRADE_FIELDS
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import Packed


class Grading(NamedTuple):
    """A record of facts for each board, and why some could not be played, by their places.

    Such a board is too hard, or has no safe start. It is graded as needing a guess.
    """

    facts: NDArray[np.void]
    unplayed: dict[int, str]


def grade_packed(
    packed: Packed,
    grid: Grid,
    start_x: NDArray[np.integer[Any]],
    start_y: NDArray[np.integer[Any]],
    *,
    hardest: Technique = Technique.COUNT,
    rated: bool = False,
    islands: bool = False,
) -> Grading:
    """Find each board's `mine_count` and GRADES, and on request its RATING and `islands`."""
    facts, unplayed = grading = Grading(np.zeros(len(packed), _record(rated, islands)), {})
    asked = packed, grid, start_x, start_y, hardest, islands, unplayed
    if rated:
        from minebank.engine.difficulty.rater import rate_and_solve

        found = rate_and_solve(*asked)
    else:
        from minebank.engine.player.solving import solve_packed

        found = [solve_packed(*asked)]
    for records in found:
        for name in set(records.dtype.names or ()).intersection(facts.dtype.names or ()):
            facts[name] = records[name]
    return grading


@cache
def _record(rated: bool, islands: bool) -> np.dtype[np.void]:
    fields: list[Any] = [("mine_count", "<u2"), *GRADE_FIELDS]
    fields += RATING.descr * rated + [("islands", "<u2")] * islands
    return np.dtype(list(dict(fields).items()))

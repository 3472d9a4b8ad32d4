"""How likely a square is to be a mine, and how hard it is to prove that it is not."""

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.difficulty.stalls import UP_TO_TIER
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square
from minebank.engine.links import by_square, cell_of
from minebank.engine.player.analysis import ODDS, TIER
from minebank.engine.player.deductions import analysed


def odds(grid: Grid, shown: NDArray[np.int8], mine_count: int) -> NDArray[np.float64]:
    """Return each square's odds, indexed [y, x]. `shown` holds a number, or HIDDEN.

    They are exactly 0 or 1 only where all layouts agree, and so 0 for a revealed square.
    """
    analysis, _ = analysed(grid, ODDS, shown, mine_count, UP_TO_TIER[Pattern.THREE.tier])
    return by_square(analysis.weigher.odds, *grid.size)


def odds_as_rows(grid: Grid, shown: NDArray[np.int8], mine_count: int) -> list[list[float | None]]:
    """Return the odds as lists, with None for a revealed square or a gap."""
    rows, hidden = np.empty(shown.shape, object), (shown < 0) & grid.cells
    rows[hidden] = odds(grid, shown, mine_count)[hidden]
    return list(rows.tolist())


def tier_of_proof(
    grid: Grid, shown: NDArray[np.int8], mine_count: int, square: Square
) -> int | None:
    """Return the lowest tier whose patterns prove a hidden square safe, or None if none does."""
    cell = cell_of(square, grid.width)
    return analysed(grid, TIER, shown, mine_count, UP_TO_TIER[TOP_TIER], cell)[1] or None

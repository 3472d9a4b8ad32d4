"""How likely a square is to be a mine, and how hard it is to prove that it is not."""

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Square
from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.difficulty.stalls import UP_TO_TIER
from minebank.engine.grid import by_square
from minebank.engine.player.analysis import ODDS, TIER, Analysis, analyse
from minebank.engine.player.diagram import impossible, with_room
from minebank.engine.player.position import NO_FIT


def odds(shown: NDArray[np.int8], mine_count: int) -> NDArray[np.float64]:
    """Return each square's odds, indexed [y, x]. `shown` holds a number, or HIDDEN.

    They are exactly 0 or 1 only where all layouts agree, and so 0 for a revealed square.
    """
    analysis, _ = _ask(ODDS, shown, mine_count, Pattern.THREE.tier)
    return by_square(analysis.weigher.odds, *shown.shape[::-1])


def odds_as_rows(shown: NDArray[np.int8], mine_count: int) -> list[list[float | None]]:
    """Return the odds as lists, with None for a revealed square."""
    rows, hidden = np.empty(shown.shape, object), shown < 0
    rows[hidden] = odds(shown, mine_count)[hidden]
    return list(rows.tolist())


def tier_of_proof(shown: NDArray[np.int8], mine_count: int, square: Square) -> int | None:
    """Return the lowest tier whose patterns prove a hidden square safe, or None if none does."""
    cell = (square[1] + 1) * (shown.shape[1] + 2) + square[0] + 1
    return _ask(TIER, shown, mine_count, TOP_TIER, cell)[1] or None


def _ask(
    question: int, shown: NDArray[np.int8], mine_count: int, top_tier: int, cell: int = 0
) -> tuple[Analysis, int]:
    def call(analysis: Analysis, room: int) -> int:
        analysis.height, analysis.width = shown.shape
        analysis.mine_count, analysis.allowed = mine_count, UP_TO_TIER[top_tier]
        analysis.diagram.partly = False
        analysis.squares[: shown.size] = shown.ravel()
        return analyse(analysis, room, question, cell)

    analysis, answer = with_room(Analysis, call)
    if answer == NO_FIT:
        raise impossible()
    return analysis, answer

"""A puzzle's grid, and what solving it shows. Nothing here loads LLVM."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout
from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.grids.squares import BLANK, squares_of

Givens: TypeAlias = NDArray[np.int8]  # [y, x]: a number, or one of these two
EMPTY = -1
UNTOLD = BLANK  # given as safe, with no number: the question mark of others' puzzles, or a gap


@dataclass(frozen=True, eq=False)
class Solved:
    """A puzzle's only solution, and how logic reaches it."""

    givens: Givens
    layout: Layout
    tier: int
    stalls: int
    patterns: Mapping[Pattern, int]  # the stalls that offer each
    thought: int


def clues_of(givens: Givens) -> list[tuple[int, int, int]]:
    """Return (x, y, number) for each given number, row by row."""
    return [(x, y, int(givens[y, x])) for x, y in squares_of((givens > EMPTY) & (givens < UNTOLD))]

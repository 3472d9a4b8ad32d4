"""Filling the kernel cache, by running each kernel on a tiny board. See native/ahead.py."""

from collections.abc import Callable

import numpy as np

from minebank.engine.board import Board
from minebank.engine.difficulty.rater import rate_many
from minebank.engine.native.ahead import HINTS, PLAYER, RATER, SCORES
from minebank.engine.packing import pack
from minebank.engine.player import HIDDEN, solve
from minebank.engine.player.deductions import forced
from minebank.engine.scores import score

_BOARD = Board.from_mines(3, 2, [(2, 0)], (0, 0))
_CORNER = np.zeros(1, np.int64)
_RUNS: dict[str, Callable[[], object]] = {
    PLAYER: lambda: solve(_BOARD),
    SCORES: lambda: score(_BOARD.layout),
    RATER: lambda: rate_many(pack(_BOARD.layout[None]), 3, 2, _CORNER, _CORNER),
    HINTS: lambda: forced(np.full((2, 3), HIDDEN, np.int8), 1),
}


def precompile(module: str) -> None:
    _RUNS[module]()

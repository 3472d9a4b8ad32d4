"""Filling the kernel cache, by running each kernel on a tiny board. See native/ahead.py."""

from collections.abc import Callable

from minebank.engine.board import Board
from minebank.engine.difficulty.rater import rate_board
from minebank.engine.grids.grid import covered
from minebank.engine.native.ahead import HINTS, PLAYER, RATER
from minebank.engine.player import solve
from minebank.engine.player.deductions import forced

_BOARD = Board.from_mines(3, 2, [(2, 0)], (0, 0))
_RUNS: dict[str, Callable[[], object]] = {
    PLAYER: lambda: solve(_BOARD),
    RATER: lambda: rate_board(_BOARD),
    HINTS: lambda: forced(_BOARD.grid, covered(_BOARD.grid), 1),
}


def precompile(module: str) -> None:
    _RUNS[module]()

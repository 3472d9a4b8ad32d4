"""What the game must know of a board that was made elsewhere."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from minebank.engine.board import Board, Technique
from minebank.engine.errors import TooHardError
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.player import solve
from minebank.engine.player.openings import easiest_start
from minebank.engine.scores import score


@lru_cache(maxsize=8)
def graded(board: Board) -> tuple[Board, Technique, int]:
    """Return the board with a start, its technique from there, and its 3BV."""
    start, technique = board.start, Technique.GUESS  # also for a board that is too hard to prove
    with suppress(TooHardError):
        start = start or easiest_start(board.layout, board.grid) or _any_start(board)
        technique = solve(Board(board.layout, start, grid=board.grid)).technique
    return (
        Board(board.layout, start or _any_start(board), grid=board.grid),
        technique,
        score(board.layout, board.grid).bbbv,
    )


def _any_start(board: Board) -> Square:
    """Return the first safe square that shows the lowest number."""
    return squares_of(board.numbers == np.min(board.numbers[board.numbers >= 0]))[0]

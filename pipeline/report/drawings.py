"""The report's picture of a board, with each square coloured by what settled it."""

import numpy as np

from minebank.engine.board import Technique
from minebank.engine.drawing import Drawing
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.player import solve
from minebank.pipeline.bank.rows import board_of


def draw(row: np.void) -> Drawing | None:
    """Return None for a row that cannot be played, which the checks report."""
    try:
        board = board_of(row)
        settled_by = solve(board).settled_by
    except (BadInputError, TooHardError):
        return None
    classes = {str(technique): settled_by == technique for technique in Technique}
    return Drawing(board.numbers, board.start, classes=classes)

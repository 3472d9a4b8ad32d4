"""How long a game may be. Each move is judged on the whole board."""

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError

WORK_LIMIT = 200_000_000  # moves times squares


def check_work(board: Board, moves: int) -> None:
    if moves * board.layout.size > WORK_LIMIT:
        raise BadInputError(
            f"{moves:,} moves on {board.layout.size:,} squares are past the limit of "
            f"{WORK_LIMIT:,} for the one times the other"
        )

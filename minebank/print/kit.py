"""From boards to the three files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from minebank.engine.board import Board
from minebank.engine.difficulty.facts import Difficulty, difficulty_of
from minebank.engine.difficulty.rater import rate_board
from minebank.print.codes import codes_for
from minebank.print.document import Sheet
from minebank.print.host_key import Key, host_key_pdf
from minebank.print.maps import Choice
from minebank.print.page import page_for
from minebank.print.players import players_pdf, shared_pages_pdf
from minebank.print.teacher_key import teacher_key_pdf
from minebank.print.tiles import players_tiling, teacher_tiling
from minebank.print.walkthrough import walk_through

_LONGEST_UNFOLDED = 20  # steps; more would not fit on the map's page of the key


@dataclass(frozen=True)
class Printing:
    """How the maps go on paper."""

    paper: str = "a4"
    per_page: int = 1
    copies: int = 1
    all_steps: bool = False


def write_kit(
    choice: Choice,
    printing: Printing,
    files: Sequence[Path],
    progress: Callable[[int, int], None] | None = None,
) -> list[Key]:
    """Write the players' file, the host's key and the teacher's key. Return each map's key."""
    boards, paper = choice.boards, printing.paper
    tiling = players_tiling(boards, paper, printing.per_page) if printing.per_page > 1 else None
    rated = [(board, _difficulty(board)) for board in boards]
    if choice.easiest_first:
        rated.sort(key=lambda pair: pair[1].rating if pair[1] else np.inf)
    keys: list[Key] = []
    codes = codes_for(len(boards), choice.seed, choice.request)
    for code, (board, difficulty) in zip(codes, rated, strict=True):
        assert board.start is not None
        size = board.width, board.height
        page = tiling.page if tiling else page_for(*size, paper)
        sheet = Sheet(len(keys) + 1, code, *size, board.mine_count, board.start, page)
        key = Key(sheet, board, walk_through(board), difficulty)
        long = tiling is not None or len(key.steps) > _LONGEST_UNFOLDED
        keys.append(replace(key, folded=long and not printing.all_steps))
        if progress:
            progress(len(keys), len(boards))
    sheets, copies = [key.sheet for key in keys], printing.copies
    documents = (
        shared_pages_pdf(sheets, copies, tiling) if tiling else players_pdf(sheets, copies),
        host_key_pdf(keys, run_on=tiling is not None),
        teacher_key_pdf(keys, teacher_tiling(boards, paper)),
    )
    for path, document in zip(files, documents, strict=True):
        path.write_bytes(document)
    return keys


def _difficulty(board: Board) -> Difficulty | None:
    """Return None for a map that needs a guess."""
    rating = rate_board(board)
    return difficulty_of(rating) if rating["tier"] else None

"""From boards to the two files."""

import secrets
from collections.abc import Callable, Sequence
from pathlib import Path

from minebank.engine.board import Board
from minebank.pipeline.files import write_whole
from minebank.print.drawing import Sheet
from minebank.print.host_key import Key, host_key_pdf
from minebank.print.page import page_for
from minebank.print.players import players_pdf
from minebank.print.walkthrough import walk_through

_CODE_SIGNS = "CDFHJKMNPRTVWXY3479"  # no look-alikes, and no vowels to spell a word with
_CODE_LENGTH = 5


def write_kit(
    boards: Sequence[Board],
    paper: str,
    players: Path,
    host_key: Path,
    progress: Callable[[int, int], None] | None = None,
) -> list[Key]:
    """Write both PDFs, and return each map's key."""
    sheets = []
    for number, (board, code) in enumerate(zip(boards, _codes(len(boards)), strict=True), 1):
        assert board.start is not None
        size = board.width, board.height
        sheets.append(
            Sheet(number, code, *size, board.mine_count, board.start, page_for(*size, paper))
        )
    keys = []
    for sheet, board in zip(sheets, boards, strict=True):
        keys.append(Key(sheet, board, walk_through(board)))
        if progress:
            progress(len(keys), len(boards))
    documents = players_pdf(sheets), host_key_pdf(keys)
    # Both are written before either replaces an older file, so a failure leaves a matching pair.
    with write_whole(players) as players_file, write_whole(host_key) as key_file:
        players_file.write(documents[0])
        players_file.flush()
        key_file.write(documents[1])
    return keys


def _codes(count: int) -> set[str]:
    """Draw codes by pure chance. One made from the layout or the seed could be worked backwards."""
    codes: set[str] = set()
    while len(codes) < count:
        codes.add("".join(secrets.choice(_CODE_SIGNS) for _ in range(_CODE_LENGTH)))
    return codes

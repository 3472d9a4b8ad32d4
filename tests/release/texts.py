"""Boards and positions as people type them, and what a release read in each."""

from pathlib import Path

import minebank


def reading_of(kind, text):
    Path("typed").write_bytes(text.encode())
    if kind == "board":
        return [f"{board.id} {board.start}" for board in minebank.read_boards("typed")]
    found = minebank.hint("typed")
    lists = (found.safe, found.mines, found.wrong_flags)
    return [found.width, found.height, *(" ".join(f"{x},{y}" for x, y in each) for each in lists)]

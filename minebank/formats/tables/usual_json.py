"""A short cut for a board's object as minebank writes it, whose pairs are most of the text.

It refuses nothing: whatever it does not know for a sound board is left to the full reader.
"""

import json
import re
from functools import cache
from operator import itemgetter

import numpy as np

from minebank.engine.board import Board
from minebank.engine.difficulty.facts import RATED
from minebank.engine.errors import BadInputError
from minebank.engine.grades import GRADES
from minebank.pipeline.packs import LABELS

_SIDE = 64  # a larger board would need a larger table of pairs
_HEAD = re.compile(
    r'\{"width": ?([1-9]\d?), ?"height": ?([1-9]\d?), ?'
    r'"start": ?\[(0|[1-9]\d?), ?(0|[1-9]\d?)\], ?"mines": ?\[\[',
    re.ASCII,
)
_LONGEST_PAIRS, _LONGEST_REST = len("[63, 63], ") * _SIDE**2, 800
_OTHER_KEYS = {"id", "mine_count", "patterns", *(fact.name for fact in GRADES + RATED), *LABELS}


def usual_board(
    text: str, position: int, decoder: json.JSONDecoder
) -> tuple[Board, dict[str, object], int] | None:
    """Return the board whose object begins here, the fields after its mines, and where it ends."""
    if not (head := _HEAD.match(text, position)):
        return None
    close = text.find("]]", head.end(), head.end() + _LONGEST_PAIRS)
    if close < 0 or not text.startswith(('"', ' "'), close + 3) or text[close + 2] != ",":
        return None
    width, height, x, y = map(int, head.groups())
    pairs = text[head.end() : close].replace(", ", ",").split("],[")
    layout = np.zeros((height, width), np.bool_)
    try:
        fields, length = decoder.raw_decode("{" + text[close + 3 : close + _LONGEST_REST])
        squares = np.frombuffer(b"".join(itemgetter(*pairs)(_pair_bytes())), np.uint8)
        layout[squares[1::2], squares[::2]] = True
        board = Board(layout, (x, y))
    except (BadInputError, ValueError, LookupError, TypeError, RecursionError):
        return None
    stated = fields.get("mine_count", len(pairs))
    is_sound = type(stated) is int and stated == len(pairs) == board.mine_count
    return (
        (board, fields, close + 2 + length) if is_sound and fields.keys() <= _OTHER_KEYS else None
    )


@cache
def _pair_bytes() -> dict[str, bytes]:
    return {f"{x},{y}": bytes((x, y)) for x in range(_SIDE) for y in range(_SIDE)}

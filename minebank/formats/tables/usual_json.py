"""A short cut for boards' objects as minebank writes them, whose pairs are most of the text.

It refuses nothing: whatever it does not know for a sound board is left to the full reader.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board
from minebank.engine.difficulty.facts import RATED
from minebank.engine.errors import BadInputError
from minebank.engine.grades import GRADES
from minebank.formats.tables.records import pair_pieces
from minebank.pipeline.packs import LABELS

_SIDE = 64  # a larger board would need a larger table of pairs
_AT_ONCE = 100
_LONGEST_PAIRS, _LONGEST_REST = len("[63, 63], ") * _SIDE**2, 800
_HEAD = re.compile(
    r'[ \n,]*+(\{)"width": ?([1-9]\d?), ?"height": ?([1-9]\d?), ?'
    r'"start": ?\[(0|[1-9]\d?), ?(0|[1-9]\d?)\], ?"mines": ?\[(?=\[)',
    re.ASCII,
)
_OTHER_KEYS = {"id", "mine_count", "patterns", *(fact.name for fact in GRADES + RATED), *LABELS}


class Usual(NamedTuple):
    board: Board
    fields: dict[str, object]  # those after its mines
    end: int


def usual_boards(
    text: str, position: int, decoder: json.JSONDecoder
) -> tuple[dict[int, Usual], int]:
    """Return some boards from here on, by where their objects begin, and how far it has looked."""
    objects, found = list(islice(_objects(text, position, decoder), _AT_ONCE)), {}
    if not objects:
        return {}, position
    layouts = _layouts([pairs for _, pairs, _, _ in objects])
    for (layout, count), (head, _, fields, end) in zip(layouts, objects, strict=False):
        width, height, x, y = map(int, head.groups()[1:])
        try:
            board, stated = Board(layout[:height, :width], (x, y)), fields.get("mine_count", count)
        except BadInputError:
            continue
        is_sound = type(stated) is int and stated == count == board.mine_count
        if is_sound and max(width, height) <= _SIDE:
            found[head.start(1)] = Usual(board, fields, end)
    return found, objects[-1][-1]


def _objects(
    text: str, position: int, decoder: json.JSONDecoder
) -> Iterator[tuple[re.Match[str], str, dict[str, object], int]]:
    """Yield each object's head, its pairs with a comma after each, its other fields and its end."""
    while head := _HEAD.match(text, position):
        rest = text.find('"', head.end(), head.end() + _LONGEST_PAIRS)
        if rest < 0:
            return
        pairs = text[head.end() : rest]
        pairs = pairs.replace(", ", ",") if pairs.endswith(" ") else pairs
        try:
            fields, length = decoder.raw_decode("{" + text[rest : rest + _LONGEST_REST])
        except (BadInputError, ValueError, RecursionError):
            return
        if not (pairs.endswith("]],") and fields.keys() <= _OTHER_KEYS):
            return
        position = rest + length - 1
        yield head, pairs[:-2] + ",", fields, position


def _layouts(texts: list[str]) -> Iterator[tuple[NDArray[np.bool_], int]]:
    """Yield each text's layout and number of pairs; or nothing, if any is not as we write it."""
    data = "".join(texts).encode(errors="replace")
    letters = np.frombuffer(data + b"[00,0", np.uint8)  # so that no look goes past the end
    begins = np.flatnonzero(letters == ord("["))[:-1]
    x = _number_at(letters, begins + 1)
    squares = _number_at(letters, begins + 3 + (x > 9)) % _SIDE * _SIDE + x % _SIDE
    if pair_pieces(_SIDE, _SIDE, ",").take(squares).tobytes().translate(None, b"\0") == data:
        counts = np.diff(begins.searchsorted(np.cumsum([0, *map(len, texts)])))
        layouts = np.zeros((len(texts), _SIDE, _SIDE), np.bool_)
        layouts.put(np.repeat(np.arange(len(texts)) * _SIDE**2, counts) + squares, True)
        yield from zip(layouts, counts.tolist(), strict=True)


def _number_at(letters: NDArray[np.uint8], places: NDArray[np.intp]) -> NDArray[np.uint16]:
    """Read one digit or two at each place. Other letters give any number."""
    first, second = (letters.take(places + n) - np.uint8(ord("0")) for n in (0, 1))
    return np.asarray(first + (second < 10) * (9 * first + second), np.uint16)

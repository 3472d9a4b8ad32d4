"""Links of JSMinesweeper, LlamaSweeper and the PTTACGfans ZiNi calculator: `b=43&m=008`."""

import base64
import re
from difflib import get_close_matches

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import Square
from minebank.formats.parsed_board import check_length, layout_of, shorten

LONGEST_SIDE = 100

_SITE = "https://davidnhill.github.io/JSMinesweeper/index.html?"
_LEVELS = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}
_CODES = {size: code for code, size in _LEVELS.items()}
_FIELD = re.compile(r"(?:^|[?&;])(b|m|start)=([^&#]*)")
_FRAGMENT = re.compile(r"#start[-=](\d{1,9})[-,](\d{1,9})$")


def link(board: Board) -> str:
    """Return the link that opens this board in JSMinesweeper."""
    digits = len(str(max(board.width, board.height)))
    size = _CODES.get((board.width, board.height)) or (
        f"{board.width:0{digits}}{board.height:0{digits}}"
    )
    # Five squares to a character in 0-9a-v is what RFC 4648 calls base32hex.
    letters = base64.b32hexencode(np.packbits(board.layout).tobytes()).decode().lower()
    query = f"b={size}&m={letters[: (board.layout.size + 4) // 5]}"
    if board.start is not None:
        # No site reads the fragment. Given start= in the query, JSMinesweeper plays the board.
        query += "#start-{}-{}".format(*board.start)
    return _SITE + query


def parse_link(text: str) -> Board:
    """Return the board of a link, or of its query alone."""
    pairs = _FIELD.findall(text.lower())
    fields = dict(pairs)
    if not {"b", "m"} <= fields.keys():
        raise BadInputError("this link holds no layout: it needs both b= and m=")
    if len(fields) < len(pairs):
        raise BadInputError("this link gives b=, m= or start= twice")
    width, height = _parse_size(fields["b"])
    letters = fields["m"]
    if stray := re.search("[^0-9a-v]", letters):
        raise BadInputError(f"the layout has {stray[0]!r}, but its digits are 0-9 and a-v")
    check_length(letters, (width * height + 4) // 5, width, height)
    packed = base64.b32hexdecode(letters + "0" * (-len(letters) % 8), casefold=True)
    layout = layout_of(packed, width, height)
    start = _start_in_fragment(text.lower())
    if "start" not in fields:
        return Board(layout, start)
    if not re.fullmatch("[0-9]{1,9}", fields["start"]):
        raise BadInputError(f"start= must be y * width + x, not {shorten(fields['start'])!r}")
    y, x = divmod(int(fields["start"]), width)
    if start not in (None, (x, y)):
        raise BadInputError("this link gives two starts")
    return Board(layout, (x, y))


def _start_in_fragment(text: str) -> Square | None:
    if match := _FRAGMENT.search(text):
        return int(match[1]), int(match[2])
    for part in re.split("[&#;]", _FIELD.sub("", text)):
        if get_close_matches(part[:5], ["start"], 1, 0.8):
            raise BadInputError(f"{shorten(part)!r} is not a start; write #start-3-4 for 3,4")
    return None


def _parse_size(code: str) -> tuple[int, int]:
    if code in _LEVELS:
        return _LEVELS[code]
    if not re.fullmatch("[0-9]{2,6}", code):
        raise BadInputError(
            f"b= must be 1, 2, 3, or the width and then the height, not {shorten(code)!r}"
        )
    return int(code[: len(code) // 2]), int(code[len(code) // 2 :])

"""Game IDs of Simon Tatham's Mines: `WxH:x,y,u<hex>`, or with `m` and a masked layout."""

import hashlib
import re

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import check_mine_count, hex_bytes, layout_of

# The game's own parameters may follow the size: n and a mine count, a, and X and Y for a click.
_ID = re.compile(
    r"(?P<width>\d{1,9})(?:x(?P<height>\d{1,9})(?!\d*y))?(?:n(?P<count>\d{1,9}))?"
    r"[a-z]?(?:x\d{1,9}y\d{1,9}a?)?(?P<mark>[:#])"
    r"(?:(?P<x>\d{1,9}),(?P<y>\d{1,9}),)?(?P<kind>[umr]?)(?P<digits>.*)"
)


def tatham_id(board: Board, masked: bool = False) -> str:
    """Return the ID that opens this board in Mines. A masked one hides the mines from a reader."""
    squares = board.layout.size
    packed = np.packbits(board.layout).tobytes()
    digits = (_mask(packed, squares) if masked else packed).hex()[: (squares + 3) // 4]
    start = "" if board.start is None else "{},{},".format(*board.start)
    return f"{board.width}x{board.height}:{start}{'m' if masked else 'u'}{digits}"


def parse_id(text: str) -> Board:
    """Return the board of an ID, masked or not, in either letter case."""
    match = _ID.fullmatch(text.lower())
    if not match:
        raise BadInputError("this is not a Mines ID, which looks like 4x3:0,0,u001")
    if match["mark"] == "#" or match["kind"] == "r":
        raise BadInputError(
            "this ID is a random seed, and holds no layout; make the first click in the game, "
            "then copy its game ID"
        )
    width, height = int(match["width"]), int(match["height"] or match["width"])
    packed = hex_bytes(match["digits"], (width * height + 3) // 4, width, height)
    if match["kind"] == "m":
        packed = _unmask(packed, width * height)
    start = (int(match["x"]), int(match["y"])) if match["x"] else None
    board = Board(layout_of(packed, width, height), start)
    if match["count"]:
        check_mine_count(int(match["count"]), board)
    return board


def _mask(packed: bytes, squares: int) -> bytes:
    left, right = packed[: len(packed) // 2], packed[len(packed) // 2 :]
    left = _scramble(left, right)
    return left + _clear_spare(_scramble(right, left), squares)


def _unmask(packed: bytes, squares: int) -> bytes:
    left, right = packed[: len(packed) // 2], packed[len(packed) // 2 :]
    right = _clear_spare(_scramble(right, left), squares)
    return _scramble(left, right) + right


def _scramble(data: bytes, seed: bytes) -> bytes:
    """XOR with a stream of SHA-1 digests, so that doing it twice undoes it."""
    blocks = range(len(data) // hashlib.sha1().digest_size + 1)
    stream = b"".join(hashlib.sha1(seed + b"%d" % block).digest() for block in blocks)
    return bytes(a ^ b for a, b in zip(data, stream, strict=False))


def _clear_spare(data: bytes, squares: int) -> bytes:
    spare = -squares % 8
    return data[:-1] + bytes([data[-1] >> spare << spare])

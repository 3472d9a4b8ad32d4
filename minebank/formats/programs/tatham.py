"""Simon Tatham's Mines: game IDs, and saved games.

An ID is `WxH:x,y,u<hex>`, or has `m` and a masked layout. A save has a `KEY:length:value` a line.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import (
    NoBoardsError,
    ParsedBoard,
    check_mine_count,
    hex_bytes,
    layout_of,
    located,
    shorten,
)
from minebank.formats.text.lines import Line
from minebank.formats.text.remarks import check_remarks
from minebank.formats.text.sections import split_at

# The game's own parameters may follow the size: n and a mine count or p and a percentage, t and a
# grid, a, and X and Y for a click.
_ID = re.compile(
    r"(?P<width>\d{1,9})(?:x(?P<height>\d{1,9})(?!\d*y))?"
    r"(?:n(?P<count>\d{1,9})|p[\d.]{1,20})?(?:[a-z]?t(?P<grid>\d{1,9}))?[a-z]?(?:x\d{1,9}y\d{1,9}a?)?(?:t(?P<last>\d{1,9}))?"
    r"(?P<mark>[:#])"
    r"(?:(?P<x>\d{1,9}),(?P<y>\d{1,9}),)?(?P<kind>[umr]?)(?P<digits>.*)"
)
_GRIDS = {1: "wrapping grid", 2: "honeycomb grid of hexagons"}
_SIGNATURE = re.compile(r"savefile:.*", re.I)
_RECORD = re.compile(r"([a-z]{2,8}) *:(\d{1,9}):(.*)", re.I)
_KEYS = (
    "SAVEFILE VERSION GAME PARAMS CPARAMS SEED HEXSEED DESC PRIVDESC AUXINFO UI TIME NSTATES "
    "STATEPOS MOVE SOLVE RESTART"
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
    if grid := int(match["grid"] or match["last"] or 0):
        name = _GRIDS.get(grid, "grid other than plain squares")
        raise BadInputError(
            f"this ID is for a {name} (t{grid}); minebank reads Mines' IDs only for plain squares"
        )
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


def is_save_file(head: list[Line]) -> bool:
    return any(re.match(r"(?:savefile|privdesc|cparams ?):\d+:", line.text, re.I) for line in head)


def read_save_file(lines: Iterable[Line]) -> Iterator[ParsedBoard]:
    for save in split_at(lines, _SIGNATURE):
        first = next(save)
        records = dict(_records(chain([first], save)))
        game = records.get("GAME", ("mines",))[0]
        if game.lower() != "mines":
            raise NoBoardsError(f"{first.source} is a saved game of {shorten(game)}, not Mines")
        params = records.get("CPARAMS") or records.get("PARAMS")
        if not params or "DESC" not in records:
            raise BadInputError(f"{first.origin}: this saved game lacks its PARAMS or its DESC")
        # For a game that was opened by its ID, the stored count is made up.
        size = re.sub(r"n\d+", "", params[0], count=1, flags=re.I)
        boards: list[Board] = []
        for description, line in (records[key] for key in ("DESC", "PRIVDESC") if key in records):
            with located(line.origin):
                boards.append(parse_id(f"{size}:{description}"))
                if not np.array_equal(boards[0].layout, boards[-1].layout):
                    raise BadInputError("PRIVDESC holds another layout than DESC")
        yield ParsedBoard(boards[0], records["DESC"][1].origin)


def _records(lines: Iterable[Line]) -> Iterator[tuple[str, tuple[str, Line]]]:
    for line in lines:
        record = _RECORD.fullmatch(line.text)
        if record and record[1].upper() in _KEYS.split():
            if len(record[3]) != int(record[2]):
                raise line.fault(
                    f"{record[1]} should have {record[2]} characters, but has {len(record[3])}"
                )
            yield record[1].upper(), (record[3], line)
        elif re.search(r"^.{8}(?::\d|.\d+:)", line.text):
            raise line.fault(f"{shorten(line.text)!r} is not a whole record")
        else:
            check_remarks([line], "this saved game")

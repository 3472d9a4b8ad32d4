"""Minesweeper Board Format: width, height, a big-endian count, then each mine's x and y."""

import re
import struct
from collections.abc import Iterable, Iterator

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import ParsedBoard, located
from minebank.formats.text.lines import Line
from minebank.formats.text.remarks import DATE, check_remarks
from minebank.pipeline.number_text import counted

_HEADER = struct.Struct(">BBH")
_SPACING = re.compile(r"\b0x(?=[0-9a-f]{2})|[\s,;:-]", re.IGNORECASE)
_HEX = re.compile("[0-9a-fA-F]+")
_BYTE = re.compile("[0-9a-fA-F]{2}")


def mbf_bytes(board: Board) -> bytes:
    pairs = np.argwhere(board.layout)[:, ::-1].astype(np.uint8)
    return _HEADER.pack(board.width, board.height, len(pairs)) + pairs.tobytes()


def is_whole_mbf(data: bytes) -> bool:
    """Whether these bytes are as many as their own header says."""
    return len(data) == _HEADER.size + 2 * int.from_bytes(data[2 : _HEADER.size])


def resembles_mbf(data: bytes) -> bool:
    """Whether these bytes could be an MBF board with a fault, and not some other kind of file."""
    if len(data) < _HEADER.size:
        return False
    width, height, count = map(int, _HEADER.unpack_from(data))
    return 0 < count <= width * height and len(data) <= _HEADER.size + 2 * width * height


def parse_mbf(data: bytes) -> Board:
    if len(data) < _HEADER.size:
        raise BadInputError("this MBF board is cut off before its mine count")
    width, height, count = _HEADER.unpack_from(data)
    pairs = data[_HEADER.size :]
    if len(pairs) != 2 * count:
        raise BadInputError(
            f"this MBF board's count is {counted(count, 'mine')}, which take "
            f"{counted(2 * count, 'byte')}, but {len(pairs):,} follow"
        )
    return Board.from_mines(width, height, zip(pairs[::2], pairs[1::2], strict=True))


def is_hex(text: str) -> bool:
    return bool(_HEX.fullmatch(_SPACING.sub("", text)))


def may_begin_a_board(text: str) -> bool:
    """Whether it is hex with a whole byte, as no line of a grid with one column is."""
    return is_hex(text) and bool(_BYTE.search(text)) and not DATE.fullmatch(text)


def read_hex(lines: Iterable[Line]) -> Iterator[ParsedBoard]:
    """Read MBF as hex text. A board may wrap, and the next one begins on a new line."""
    first, digits = None, ""
    for line in lines:
        if line.is_blank:
            continue
        if first is None and not may_begin_a_board(line.text):
            check_remarks([line], "the hex in this file")
            continue
        if not is_hex(line.text):
            raise line.fault("this is not hex, and the board above is not whole")
        first = first or line
        digits += _SPACING.sub("", line.text)
        if len(digits) >= 2 * _HEADER.size:
            wanted = 2 * _HEADER.size + 4 * int(digits[4:8], 16)
            if len(digits) >= wanted:
                yield _hex_board(digits, first)
                first, digits = None, ""
    if first:
        yield _hex_board(digits, first)


def _hex_board(digits: str, first: Line) -> ParsedBoard:
    with located(first.origin):
        if len(digits) % 2:
            raise BadInputError("read as MBF in hex, this has an odd number of digits")
        return ParsedBoard(parse_mbf(bytes.fromhex(digits)), first.origin)

"""The bank's bytes for a layout, in the forms that dataframes and databases give them."""

import ast
import base64
import re
import warnings
from contextlib import suppress

from minebank.engine.errors import BadInputError
from minebank.engine.packing import packed_size
from minebank.formats.parsed_board import hex_bytes, shorten

_REPR = re.compile(r"""(?:bytearray\()?(b'.*'|b".*")\)?""")
_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{2})")
_BYTE_LIST = re.compile(r"\[\s*\d{1,3}(?:[\s,]+\d{1,3})*\s*\]")


def stored_bytes(value: object, width: int, height: int, mine_count: int | None) -> bytes | None:
    """Return the bytes that a `mines` value stands for, or None if it lists squares.

    A mine count will be held against them, so a doubtful form may be tried.
    """
    size, counted = packed_size(width, height), mine_count is not None
    if isinstance(value, str):
        if (found := _from_text(value, size, mine_count)) is not None:
            return _of_size(found, size, width, height)
        if _BYTE_LIST.fullmatch(value.strip()):
            numbers = [int(number) for number in re.findall(r"\d+", value)]
            if len(numbers) != 2 or (size == 2 and counted and "," not in value):  # else a square
                return _from_numbers(numbers, width, height, counted)
        return None if re.search(r"[,\[]", value) else _from_hex(value, size, width, height)
    if isinstance(value, list) and value and all(type(each) is int for each in value):
        return _from_numbers(value, width, height, counted)
    return _of_size(value, size, width, height) if isinstance(value, bytes) else None


def _from_text(text: str, size: int, mine_count: int | None) -> bytes | None:
    if match := _REPR.fullmatch(text.strip()):  # pandas
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            if isinstance(found := ast.literal_eval(match[1]), bytes):
                return found
    if re.fullmatch(rf"\\x[0-9a-fA-F]{{{2 * size}}}", text):  # PostgreSQL
        return bytes.fromhex(text[2:])
    if text.isascii() and _ESCAPE.search(text):  # DuckDB escapes only what cannot be printed
        return _ESCAPE.sub(lambda byte: chr(int(byte[1], 16)), text).encode("latin-1")
    # Bytes that all print can look like a square, as 1,2 does. They have more mines than it.
    raw = text.encode(errors="replace")
    if len(raw) == size and int.from_bytes(raw).bit_count() == mine_count:
        return raw
    if mine_count is not None or not re.fullmatch("[xX]?[0-9a-fA-F]*", text):
        with suppress(ValueError):
            found = base64.b64decode(text.strip(), b"-_" if re.search("[-_]", text) else None, True)
            return found if len(found) == size else None
    return None


def _from_numbers(numbers: list[int], width: int, height: int, counted: bool) -> bytes:
    size = packed_size(width, height)
    may_be_indexes = len(set(numbers)) == len(numbers) and max(numbers) < width * height
    are_bytes = len(numbers) == size and all(0 <= number <= 255 for number in numbers)
    if not are_bytes or (may_be_indexes and not counted):
        raise BadInputError(
            f"mines must be [x, y] pairs, or the bank's {size} bytes beside a mine_count, not "
            f"{shorten(str(numbers))}"
        )
    return bytes(numbers)


def _from_hex(text: str, size: int, width: int, height: int) -> bytes:
    if re.search(r"\.\d|e[+-]", text, re.IGNORECASE):
        raise BadInputError(
            f"mines is {shorten(text)}: a spreadsheet has turned the hex into a number, and the "
            "layout is lost; export the boards again"
        )
    return hex_bytes(re.sub("^'?0?[xX]?(?<!0)", "", text.strip()), 2 * size, width, height)


def _of_size(packed: bytes, size: int, width: int, height: int) -> bytes:
    if len(packed) != size:
        raise BadInputError(
            f"a {width}x{height} layout takes {size:,} bytes, but mines has {len(packed):,}"
        )
    return packed

"""JSON and JSON Lines: an object a board."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import ParsedBoard, located, shorten
from minebank.formats.records import COLUMNS, Record, board_from_fields, field_name, mines_text

# A title may stand above, but one such as "[Level 1]" does not begin the data.
JSON_START = re.compile(r'^[ \t]*+(?:\{\s*+["\'“}]|\[\s*+[{\]])', re.MULTILINE)

_GAP = re.compile(r"[\s,]*")
_LEADING = ("width", "height", "start_x", "start_y", "mines")
_TRAILING = [name for name in COLUMNS if name not in _LEADING]


def object_text(record: Record, compact: bool) -> str:
    head = '{{"width":{width},"height":{height},"start":[{start_x},{start_y}],"mines":'
    mines = mines_text(record, compact)
    tail = json.dumps({name: record.columns[name] for name in _TRAILING}, separators=(",", ":"))
    return head.format_map(record.columns) + (f'"{mines}",' if compact else f"{mines},") + tail[1:]


def write_json(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    file.write(b"[")
    for i, record in enumerate(records):
        file.write((",\n" if i else "\n").encode() + object_text(record, compact).encode())
    file.write(b"\n]\n")


def read_json(text: str, position: int, source: str) -> Iterator[ParsedBoard]:
    """Read objects, or lists of them, from `position` on."""
    line, counted = 1, 0
    try:
        for begin, value in _values(text, position):
            line, counted = line + text.count("\n", counted, begin), begin
            origin = f"{source}, line {line}"
            boards = value.get("boards") if isinstance(value, dict) else None
            for i, fields in enumerate(boards if isinstance(boards, list) else [value]):
                yield _found(fields, origin if fields is value else f"{origin}, board {i + 1}")
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise BadInputError(
            f"{source}, line {error.lineno}: this is not valid JSON: {cause} "
            f"at column {error.colno}"
        ) from error


def _found(fields: object, origin: str) -> ParsedBoard:
    with located(origin):
        if not isinstance(fields, dict):
            raise BadInputError(f"a board is a JSON object, not {shorten(json.dumps(fields))}")
        return ParsedBoard(board_from_fields(fields), origin)


def _values(text: str, position: int) -> Iterator[tuple[int, object]]:
    """Yield each value and where it begins. A list's come one by one, so each has its line."""
    decoder = json.JSONDecoder(object_pairs_hook=_fields)
    in_list = False
    while (position := _after_gap(text, position)) < len(text):
        if text[position] == "[]"[in_list]:
            in_list, position = not in_list, position + 1
            continue
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError:
            raise
        except BadInputError as error:
            raise json.JSONDecodeError(f"{error} in the object", text, position) from error
        except (ValueError, RecursionError) as error:
            raise json.JSONDecodeError("too long or deep a value", text, position) from error
        yield position, value
        position = end
    if in_list:
        raise json.JSONDecodeError("the list is cut off", text, position)


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _fields(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        name = field_name(key)
        if name in fields and fields[name] != value:
            raise BadInputError(f"{shorten(name)} is given twice")
        fields[name] = value
    return fields

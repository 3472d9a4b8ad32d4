"""Reading JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator

from minebank.engine.errors import BadInputError
from minebank.formats.fields import board_from_fields, field_name
from minebank.formats.parsed_board import ParsedBoard, located, shorten

# A title may stand above, but one such as "[Level 1]" does not begin the data.
JSON_START = re.compile(r'^[ \t]*+(?:\{\s*+["\'“}]|\[\s*+[{\]])', re.MULTILINE)

_GAP = re.compile(r"[\s,]*")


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
        return ParsedBoard(board_from_fields(fields), origin, fields)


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

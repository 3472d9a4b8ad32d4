"""Reading JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, pairwise

from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.bank_ids import look_up
from minebank.formats.choices import NO_CHOICES, Choices
from minebank.formats.parsed_board import ParsedBoard, located, shorten, tidy
from minebank.formats.tables.fields import board_from_fields, holds_layout
from minebank.formats.tables.json_shapes import OUTER_GRID, records_in
from minebank.formats.tables.usual_json import Usual, usual_boards
from minebank.pipeline.bank.ids import id_in

# A title may stand above, but one such as "[Level 1]" does not begin the data.
JSON_START = re.compile(
    r"""^[ \t]*+(?:\{\s*+["'“}]|\[\s*+(?:[{\]]|"[^"\n]{2,}"\s*+[,\]]"""
    r"""|\[\s*+(?:-?[\d.]++\s*+[,\]]|["\[{]|true|false|null)))""",
    re.MULTILINE,
)

_LIST_OF_OBJECTS = re.compile(r"\[\s*+[{\]]")
_STRING_OR_WIDE = re.compile(r'(")(?:\\.|[^"\\\n])*+"|[^\x00-\x7f]+')
_GAP = re.compile(r"[\s,]*")

_MOST_ITEMS = MAX_SIDE**2
_KEYED_LIST = re.compile(r":\s*+\[")
# Nothing that could be a whole board, as an ID, a link or a bank's id is.
_PART = (
    r"[-.\w]++|\[[-.\w\s,]*+\]"  # a number, a square or a row
    r'|\{(?:\s*+"\w{1,6}"\s*+:[\d\s,]++)++\}'  # a square by its names
    r'|"(?!x?[\da-fA-F]{16}")[^":=%\\]*+"'  # either as text
)
_LONG_LIST = re.compile(rf"[:\s]*+\[(?:\s*+(?:{_PART})\s*+,){{{_MOST_ITEMS}}}+")
_COLUMN = re.compile(r'"width"\s*+:\s*+\[', re.IGNORECASE)


def tidy_around_strings(text: str) -> str:
    """Tidy what a word processor did to the syntax. A string may be a name, and stays as it is."""
    if text.isascii():
        return text
    return _STRING_OR_WIDE.sub(lambda part: part[0] if part[1] else tidy(part[0]), text)


def read_json(text: str, position: int, source: str, choices: Choices) -> Iterator[ParsedBoard]:
    """Read the boards of each value from `position` on."""
    ids: list[tuple[str, str]] = []  # looked up together, since that reads a whole bank
    _check_lists(text, position, source)
    is_usual = not choices.read_as and choices.grid.plain
    for origin, value in values_of(text, position, source, choices, is_usual):
        if isinstance(value, Usual):
            yield from look_up(ids, choices) if ids else ()
            ids = []
            yield ParsedBoard(value.board, origin, value.fields)
            continue
        with located(origin):
            try:
                records = list(records_in(value))
            except RecursionError:
                raise BadInputError("this value is nested too deeply") from None
        for number, fields in enumerate(records, 1):
            listed = len(records) > 1 or (isinstance(value, dict) and "boards" in value)
            where = f"{origin}, board {number}" if listed else origin
            name = "mines" not in fields and id_in(str(fields.get("id")))
            if name and not holds_layout(fields) and "width" not in fields:
                ids.append((name, where))
                continue
            if ids:
                yield from look_up(ids, choices)
                ids = []
            with located(where):
                board = board_from_fields(fields, choices)
            if OUTER_GRID in fields:
                fields = {key: each for key, each in fields.items() if key != OUTER_GRID}
            yield ParsedBoard(board, where, fields)
    if ids:
        yield from look_up(ids, choices)


def _check_lists(text: str, position: int, source: str) -> None:
    """Refuse a list that is too long for a board, before decoding takes 20 times its size."""
    keyed = (each.start() for each in _KEYED_LIST.finditer(text, position))
    for begin, end in pairwise(chain([position], keyed, [len(text)])):
        if end - begin > 2 * _MOST_ITEMS and _LONG_LIST.match(text, begin):
            if _COLUMN.search(text):  # a table by columns, whose lists have an item for each board
                return
            line = text.count("\n", 0, begin) + 1
            problem = f"this list is past the limit of {_MOST_ITEMS:,} items"
            raise BadInputError(f"{source}, line {line}: {problem}")


def values_of(
    text: str, position: int, source: str, choices: Choices = NO_CHOICES, boards: bool = False
) -> Iterator[tuple[str, object]]:
    """Yield each value from `position` on, with its origin.

    With `boards`, an object that `usual_boards` reads comes as a `Usual`.
    """
    line, counted = 1, 0
    try:
        for begin, value in _values(text, position, choices, boards):
            line, counted = line + text.count("\n", counted, begin), begin
            yield f"{source}, line {line}", value
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise BadInputError(
            f"{source}, line {error.lineno}: this is not valid JSON: {cause} "
            f"at column {error.colno}"
        ) from error


def _values(
    text: str, position: int, choices: Choices, boards: bool
) -> Iterator[tuple[int, object]]:
    """Yield each value and where it begins. Objects in a list come singly, each with its line."""
    decoder = json.JSONDecoder(object_pairs_hook=partial(_fields, cache(choices.field_name)))
    in_list, looked = False, 0
    ahead: dict[int, Usual] = {}
    while (position := _after_gap(text, position)) < len(text):
        if boards and position >= looked:
            ahead, looked = usual_boards(text, position, decoder)
        if usual := ahead.get(position):
            yield position, usual
            position = usual.end
            continue
        if text[position] == "]" if in_list else _LIST_OF_OBJECTS.match(text, position):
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


def _fields(name_of: Callable[[str], str], pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        name = name_of(key)
        if name in fields and fields[name] != value:
            raise BadInputError(f"{shorten(name)} is given twice")
        fields[name] = value
    return fields

"""A board from named fields, which JSON, CSV and SQLite share."""

import re
from collections.abc import Mapping
from decimal import Decimal

from minebank.engine.board import MAX_SIDE, Board, Square
from minebank.engine.errors import BadInputError
from minebank.engine.packing import packed_size
from minebank.formats.parsed_board import check_mine_count, hex_bytes, layout_of, shorten
from minebank.pipeline.settings.parse import parse_square, parse_whole

NEEDED = ("width", "height", "mines")

_SPREADSHEET_NUMBER = re.compile(r"'?(\d{1,9}(?:[.,]\d{1,2})?(?:[eE]\+?0?\d)?)")
_PAIR = re.compile(r"(-?\d{1,9})\s*[,;]\s*(-?\d{1,9})")


def field_name(text: str) -> str:
    """Return a key or column heading as minebank spells it: `Start X` is `start_x`."""
    return re.sub(r"[\s_-]+", "_", text.strip().lower())


def board_from_fields(fields: Mapping[str, object]) -> Board:
    """Return the board that a JSON object or a table's row describes. Scores are not read."""
    fields = {name: value for name, value in fields.items() if value is not None and value != ""}
    for name in NEEDED:
        if name not in fields:
            raise BadInputError(f"{name} is missing; a board needs width, height and mines")
    width, height = (_whole(name, fields[name], 1, MAX_SIDE) for name in ("width", "height"))
    mines, start = fields["mines"], _start(fields)
    if isinstance(mines, str) and not re.search(r"[,\[]", mines):
        board = Board(layout_of(_packed(mines, width, height), width, height), start)
    else:
        board = Board.from_mines(width, height, _squares(mines), start)
    if "mine_count" in fields:
        check_mine_count(_whole("mine_count", fields["mine_count"], 0, MAX_SIDE**2), board)
    return board


def _whole(name: str, value: object, low: int, high: int) -> int:
    """Return a whole number, which a spreadsheet may have written as 30,00 or 3E+01."""
    if isinstance(value, str | float) and (match := _SPREADSHEET_NUMBER.fullmatch(str(value))):
        number = Decimal(match[1].replace(",", "."))
        value = value if number % 1 else int(number)
    return parse_whole(name, value, low, high)


def _start(fields: Mapping[str, object]) -> Square | None:
    halves = [name for name in ("start_x", "start_y") if name in fields]
    if len(halves) == 1:
        raise BadInputError(f"only {halves[0]} is given; a start needs start_x and start_y")
    starts = {_square(fields["start"], "start")} if "start" in fields else set()
    if halves:
        x, y = (_whole(name, fields[name], 0, MAX_SIDE) for name in halves)
        starts.add((x, y))
    if len(starts) > 1:
        raise BadInputError("start disagrees with start_x and start_y; keep one of them")
    return starts.pop() if starts else None


def _square(value: object, what: str) -> Square:
    match value:
        case [x, y] if type(x) is type(y) is int:
            return x, y
        case [x, y] | {"x": x, "y": y}:
            return _whole(f"{what}'s x", x, 0, MAX_SIDE), _whole(f"{what}'s y", y, 0, MAX_SIDE)
    return parse_square(shorten(value.strip()) if isinstance(value, str) else value, what)


def _packed(text: str, width: int, height: int) -> bytes:
    if re.search(r"\.\d|e[+-]", text, re.IGNORECASE):
        raise BadInputError(
            f"mines is {shorten(text)}: a spreadsheet has turned the hex into a number, and the "
            "layout is lost; export the boards again"
        )
    digits = re.sub("^'?0?[xX]?(?<!0)", "", text.strip())
    return hex_bytes(digits, 2 * packed_size(width, height), width, height)


def _squares(mines: object) -> list[Square]:
    if isinstance(mines, str):
        if re.search(r"[^\s\[\](),;]", _PAIR.sub("", mines)):
            raise BadInputError(f"mines must be [x, y] pairs, not {shorten(mines)!r}")
        return [(int(x), int(y)) for x, y in _PAIR.findall(mines)]
    if not isinstance(mines, list):
        raise BadInputError(
            f"mines must say where the mines are, as [x, y] pairs, not {shorten(str(mines))}"
        )
    return [_square(mine, "a mine") for mine in mines]

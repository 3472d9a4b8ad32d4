"""A board as named fields, which JSON, CSV and SQLite share."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from minebank.engine.board import MAX_SIDE, Board, Square
from minebank.engine.errors import BadInputError
from minebank.engine.grades import GRADES, plain_facts
from minebank.engine.packing import pack, packed_size, unpack
from minebank.formats.parsed_board import check_mine_count, hex_bytes, layout_of, shorten
from minebank.pipeline.bank.rows import Rows, row_type
from minebank.pipeline.settings.parse import parse_square, parse_whole

COLUMNS: tuple[str, ...] = row_type(1, 1).names or ()
_WORDED = [fact for fact in GRADES if fact.words]
NEEDED = ("width", "height", "mines")

_SPREADSHEET_NUMBER = re.compile(r"'?(\d{1,9}(?:[.,]\d{1,2})?(?:[eE]\+?0?\d)?)")
_PAIR = re.compile(r"(-?\d{1,9})\s*[,;]\s*(-?\d{1,9})")


class Record(NamedTuple):
    """A board to write, and its row of the bank as plain values."""

    board: Board
    columns: dict[str, Any]


def records_of(batches: Iterable[Rows]) -> Iterator[Record]:
    """Yield each row. A batch holds one size, but the next may hold another."""
    for rows in batches:
        if not len(rows):
            continue
        width, height = int(rows["width"][0]), int(rows["height"][0])
        for values in rows.tolist():
            columns = dict(zip(COLUMNS, values, strict=True))
            columns["id"] = columns["id"].decode()
            columns |= plain_facts(_WORDED, columns)
            layout = unpack(columns["mines"][None], width, height)[0]
            yield Record(Board(layout, (columns["start_x"], columns["start_y"])), columns)


def record_of(board: Board) -> Record:
    """Return the record of a board that has a start, and its grades as attributes."""
    assert board.start
    x, y = board.start
    stored = {"start_x": x, "start_y": y, "mines": pack(board.layout[None])[0]}
    columns = {name: stored[name] if name in stored else getattr(board, name) for name in COLUMNS}
    return Record(board, columns)


def mines_text(record: Record, compact: bool) -> str:
    """Return the mines as JSON pairs, or as the hex of the bank's bytes."""
    if compact:
        return str(record.columns["mines"].tobytes().hex())
    pairs = _pair_texts(record.board.width, record.board.height)
    return f"[{','.join(pairs[record.board.layout.ravel()].tolist())}]"


@lru_cache(maxsize=16)
def _pair_texts(width: int, height: int) -> Any:
    return np.array([f"[{x},{y}]" for y in range(height) for x in range(width)], object)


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

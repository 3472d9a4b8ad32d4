"""A board from named fields, which JSON, CSV, SQLite and Parquet share."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from difflib import get_close_matches
from itertools import chain, product
from typing import TypeGuard

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import MAX_SIDE, Square
from minebank.engine.grids.tiling import KINDS
from minebank.engine.options import option
from minebank.formats.choices import NO_CHOICES, Choices
from minebank.formats.parsed_board import (
    ParsedBoard,
    PositionError,
    ReadingError,
    TwoReadingsError,
    check_mine_count,
    layout_of,
    shorten,
    tidy,
)
from minebank.formats.programs.pasted import is_pasted, parse_pasted
from minebank.formats.stated_grid import StatedGrid
from minebank.formats.tables.geometry import check_no_mask, stated_in
from minebank.formats.tables.names import FIELDS, NEEDED, meaning_of
from minebank.formats.tables.stored_mines import stored_bytes
from minebank.formats.text.lines import LINE_LIMIT
from minebank.formats.text.matrices import is_matrix, matrix_board
from minebank.pipeline.bank.ids import id_in
from minebank.pipeline.settings.parse import parse_size, parse_square, parse_whole

_SPREADSHEET_NUMBER = re.compile(r"'?(\d{1,9}(?:[.,]\d{1,2})?(?:[eE]\+?0?\d)?)")
_PAIR = re.compile(r"(-?\d{1,9})\s*[,;]\s*(-?\d{1,9})")
_OTHER_PAIR = re.compile(r"^(\d{1,3})[-:_ ](\d{1,3})$")
_LAYOUT_KEY = re.compile("mine|bomb|solution|answer|layout|real")


def board_from_fields(fields: Mapping[str, object], choices: Choices = NO_CHOICES) -> Board:
    """Return the board that a JSON object or a table's row describes. Scores are not read."""
    for name, value in fields.items():
        if isinstance(value, list) and len(value) > MAX_SIDE**2:
            raise BadInputError(f"{shorten(name)} is past the limit of {MAX_SIDE**2:,} items")
        if isinstance(value, str) and len(value) > LINE_LIMIT and meaning_of(name):
            raise BadInputError(f"{shorten(name)} is past the limit of {LINE_LIMIT:,} characters")
    fields = {
        name: tidy(value) if isinstance(value, str) else value
        for name, value in fields.items()
        if value is not None and value != ""
    }
    choices = choices.stating(stated_in(fields))
    if "row-column" in choices and fields.get("gaps") and choices.grid.gaps:
        raise BadInputError('gaps are x, y pairs; with rows first, put them in a "grid" object')
    board = _board(fields, choices)
    check_no_mask(fields, board, choices)
    return board


def _board(fields: Mapping[str, object], choices: Choices) -> Board:
    known = _known_fields(fields)
    if "start" not in known and "start_x" not in known:
        _check_no_near_start(fields)
    whole = _whole_board(fields, known, choices)
    if not whole:
        _check_needed(fields, known)
    # Only our own keys promise x before y. Beside rows and cols, pairs may be either way round.
    if "row-column" in choices or "x-y" in choices or "width" in fields or not _has_rows(fields):
        return _build(known, whole, "row-column" in choices, choices.grid)
    readings = []
    for swapped in (False, True):
        with suppress(BadInputError):
            readings.append(_build(known, whole, swapped, choices.grid))
    if len(set(readings)) > 1:
        raise TwoReadingsError("each pair may be x and y, or row and column", "x-y", "row-column")
    return readings[0] if readings else _build(known, whole, False, choices.grid)


def check_bank_id(found: ParsedBoard, choices: Choices) -> None:
    """A bank keeps its grid in its metadata, which a dataframe drops. Then only the ids tell."""
    board, stated = found.board, id_in(str(found.fields.get("id")))
    if not stated or "start_x" not in found.fields or stated == board.id:
        return
    for kind, wrap in product(KINDS, (False, True)):
        with suppress(BadInputError):  # such as a size that cannot wrap
            grid = Grid(board.width, board.height, kind, wrap, board.grid.gaps)
            if Board(board.layout, grid=grid).id == stated:
                break
    else:
        choices.warn(
            f"{found.origin}: its id is not that of this layout on the grid {board.grid}. If it "
            f"comes from a bank on another grid, give that with {option('grid')}, "
            f"{option('wrap')} and {option('shape')}"
        )
        return
    raise BadInputError(
        f"{found.origin}: its id is that of this layout on the grid {grid}, not {board.grid}; "
        f"give that with {option('grid')} and {option('wrap')}, which audit and import take"
    )


def holds_layout(fields: Mapping[str, object]) -> bool:
    """Whether these fields say where mines are, and not just how many."""
    return any(
        (meaning_of(key) == "mines" and isinstance(value, list | str | bytes))
        or _is_id(value)
        or _is_grid(key, value)
        for key, value in fields.items()
    )


def is_square(value: object) -> bool:
    if isinstance(value, list):
        return len(value) == 2 and all(map(_is_number, value))
    if isinstance(value, str):
        return bool(_PAIR.fullmatch(value.strip(" ()[]")) or _OTHER_PAIR.match(value))
    return isinstance(value, dict) and ({"x", "y"} <= value.keys() or "row" in value)


def _is_number(value: object) -> bool:
    """Whether this is a number, or one as text. Longer digits are a layout's hex."""
    is_text = isinstance(value, str) and value.isdecimal() and len(value) <= len(str(MAX_SIDE**2))
    return is_text or type(value) in (int, float)


def _has_rows(fields: Mapping[str, object]) -> bool:
    return any("row" in key and meaning_of(key) == "height" for key in fields)


def _known_fields(fields: Mapping[str, object]) -> dict[str, object]:
    """Return the fields under our names. Our own key wins over another word for it."""
    known = {name: fields[name] for name in FIELDS if name in fields}
    lists = [key for key in fields if meaning_of(key) == "mines" and not _is_number(fields[key])]
    if lists and _is_number(known.get("mines")):  # a count, beside such a key as mine_positions
        if known.setdefault("mine_count", known["mines"]) != known["mines"]:
            raise BadInputError("mines disagrees with the mine count")
        known["mines"] = fields[lists[0]]
    for key, value in fields.items():
        name = meaning_of(key)
        is_number = _is_number(value)
        if name == "mines" and is_number and key != "mines":
            name = "mine_count"
        if name is None or key in FIELDS or name in fields or name == "size":
            continue
        is_usable = is_square(value) if name == "start" else is_number or name == "mines"
        if is_usable and known.setdefault(name, value) != value:
            raise BadInputError(f"{shorten(key)} disagrees with another key for {name}")
    for key, value in fields.items():
        if meaning_of(key) == "size" and "width" not in known and "height" not in known:
            with suppress(BadInputError):  # such as "large"
                known["width"], known["height"] = parse_size(
                    (value, value) if type(value) is int else value
                )
    return known


def _check_needed(fields: Mapping[str, object], known: Mapping[str, object]) -> None:
    """Refuse fields that lack one which a board needs, and offer the keys that may stand for it."""
    for name in NEEDED:
        is_count = name == "mines" and type(known.get(name)) is int
        if name not in known or is_count:
            free = [key for key in fields if not meaning_of(key) and key[:1] != "("]
            fitting = [key for key in free if _is_number(fields[key]) == (name != "mines")]
            fault = "must say where the mines are" if is_count else "is missing"
            problem = f"{name} {fault}; a board needs width, height, and mines as [x, y] pairs"
            raise ReadingError(problem, *(f"{name}={shorten(key)}" for key in fitting[:8]))


def _check_no_near_start(fields: Mapping[str, object]) -> None:
    for key, value in fields.items():
        if (
            key[:1] != "("
            and is_square(value)
            and ("start" in key or get_close_matches(key, ["start"], 1, 0.75))
        ):
            raise near_start("key", key)


def near_start(kind: str, key: str) -> ReadingError:
    problem = f"unknown {kind} {shorten(key)!r}; did you mean start?"
    return ReadingError(problem, f"start={shorten(key)}", f"ignore={shorten(key)}")


def _is_id(value: object) -> bool:
    return isinstance(value, str) and is_pasted(value)


def _are_pairs(value: object) -> TypeGuard[list[Square]]:
    """Whether this is a list of [x, y] in whole numbers, as most are. It takes no Python loop."""
    if type(value) is not list or set(map(type, value)) != {list} or set(map(len, value)) != {2}:
        return False
    return set(map(type, chain.from_iterable(value))) == {int}


def _is_grid(key: str, value: object) -> bool:
    pairs = isinstance(value, list) and all(map(is_square, value))
    return (not pairs or key in ("grid", "board", "matrix")) and is_matrix(value)


def _whole_board(
    fields: Mapping[str, object], known: dict[str, object], choices: Choices
) -> Board | None:
    """Return the board of an ID or a matrix among the fields, unless `mines` gives the layout."""
    mines = known.get("mines")
    is_count = _is_number(mines)
    lists = _are_pairs(mines) or not (
        mines is None or is_count or _is_grid("mines", mines) or _is_id(mines)
    )
    if lists and "width" in known and "height" in known:
        return None
    ids = {key: value for key, value in fields.items() if _is_id(value)}
    grids = {key: value for key, value in fields.items() if _is_grid(key, value)}
    if not ids and not grids:
        return None
    if is_count and known.setdefault("mine_count", mines) != mines:
        raise BadInputError("mines disagrees with the mine count")
    if not lists:
        known.pop("mines", None)
    found = ids | grids
    keys = [key for key in found if key in choices.values("key")]
    keys = keys or [*ids, *filter(_LAYOUT_KEY.search, grids)] or list(grids)
    boards: dict[str, Board] = {}
    for key in keys:
        try:
            several = (
                parse_pasted(str(ids[key])) if key in ids else [matrix_board(grids[key], choices)]
            )
        except PositionError:
            if boards or key != keys[-1]:  # what the player sees, beside the layout
                continue
            raise
        if len(several) > 1:
            raise BadInputError(f"{shorten(key)} holds several boards; give each its own entry")
        boards[key] = several[0]
    first, *others = sorted(boards.values(), key=lambda board: board.start is None)
    if any(not np.array_equal(first.layout, other.layout) for other in others):
        offers = (f"key={shorten(key)}" for key in list(boards)[:4])
        raise TwoReadingsError("several keys hold a layout, and they differ", *offers)
    return first


def _build(
    known: Mapping[str, object], whole: Board | None, swapped: bool, stated: StatedGrid
) -> Board:
    sides = {"width": whole.width, "height": whole.height} if whole else {}
    width, height = (
        whole_number(name, known.get(name, sides.get(name)), 1, MAX_SIDE)
        for name in ("width", "height")
    )
    start = _start(known, swapped)
    if whole and (width, height) != (whole.width, whole.height):
        raise BadInputError(
            f"the size is given as {width}x{height}, but the layout is {whole.width}x{whole.height}"
        )
    if whole and start and whole.start not in (None, start):
        raise BadInputError("the start disagrees with the one in the layout")
    count = None
    if "mine_count" in known:
        count = whole_number("mine_count", known["mine_count"], 0, MAX_SIDE**2)
    if whole and "mines" not in known:
        layout = whole.layout
    elif (packed := stored_bytes(known["mines"], width, height, count)) is not None:
        layout = layout_of(packed, width, height)
    else:
        layout = Board.from_mines(width, height, _squares(known["mines"], swapped)).layout
    if whole and not np.array_equal(layout, whole.layout):
        raise BadInputError("the list of mines disagrees with the grid")
    # An ID has a grid of its own.
    grid = StatedGrid.of(whole.grid).joined(stated, "a key or an option") if whole else stated
    board = Board(layout, start or (whole.start if whole else None), grid=grid.on(width, height))
    if count is not None:
        check_mine_count(count, board)
    return board


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """Return a whole number, which a spreadsheet may have written as 30,00 or 3E+01."""
    if isinstance(value, str | float) and (match := _SPREADSHEET_NUMBER.fullmatch(str(value))):
        number = Decimal(match[1].replace(",", "."))
        value = value if number % 1 else int(number)
    return parse_whole(name, value, low, high)


def _start(fields: Mapping[str, object], swapped: bool) -> Square | None:
    halves = [name for name in ("start_x", "start_y") if name in fields]
    if len(halves) == 1:
        raise BadInputError(f"only {halves[0]} is given; a start needs start_x and start_y")
    starts = {_square(fields["start"], "start", swapped)} if "start" in fields else set()
    if halves:
        x, y = (whole_number(name, fields[name], 0, MAX_SIDE) for name in halves)
        starts.add((x, y))
    if len(starts) > 1:
        raise BadInputError("start disagrees with start_x and start_y; keep one of them")
    return starts.pop() if starts else None


def _square(value: object, what: str, swapped: bool) -> Square:
    match value:
        case [x, y] if type(x) is type(y) is int:
            pass
        case {"x": x, "y": y} | {"col": x, "row": y} | {"column": x, "row": y} | {"c": x, "r": y}:
            return _square([x, y], what, False)
        case [x, y]:
            x, y = (
                whole_number(f"{what}'s x", x, 0, MAX_SIDE),
                whole_number(f"{what}'s y", y, 0, MAX_SIDE),
            )
        case _:
            if isinstance(value, str):
                value = shorten(_OTHER_PAIR.sub(r"\1,\2", value.strip()))
            x, y = parse_square(value, what)
    return (y, x) if swapped else (x, y)


def _squares(mines: object, swapped: bool) -> list[Square]:
    if not swapped and _are_pairs(mines):
        return mines
    if isinstance(mines, str):
        if re.search(r"[^\s\[\](),;]", _PAIR.sub("", mines)):
            raise BadInputError(f"mines must be [x, y] pairs, not {shorten(mines)!r}")
        pairs = [(int(x), int(y)) for x, y in _PAIR.findall(mines)]
        return [(y, x) for x, y in pairs] if swapped else pairs
    if not isinstance(mines, list):
        raise BadInputError(
            f"mines must say where the mines are, as [x, y] pairs, not {shorten(str(mines))}"
        )
    return [_square(mine, "a mine", swapped) for mine in mines]

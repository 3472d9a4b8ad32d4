"""Finding the boards in a JSON value, however they are nested or a dataframe laid them out."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import shorten
from minebank.formats.programs.pasted import is_pasted
from minebank.formats.stated_grid import UNSTATED
from minebank.formats.tables.fields import holds_layout, is_square
from minebank.formats.tables.geometry import is_our_grid, stated_in
from minebank.formats.tables.names import field_name, meaning_of
from minebank.formats.tables.records import COLUMNS
from minebank.formats.text.matrices import is_matrix
from minebank.formats.text.remarks import BROKEN_ID
from minebank.pipeline.bank.ids import id_in

Fields = Mapping[str, object]

OUTER_GRID = "(outer grid)"  # among the fields: what enclosing objects say of it

_COUNTS = ("count", "board_count", "boardcount", "n_boards", "num_boards")


def records_in(value: object, shared: Fields | None = None) -> Iterator[Fields]:
    """Yield the fields of each board. `shared` is what an enclosing object says of them all."""
    shared = shared or {}
    if isinstance(value, dict):
        yield from _in_object(value, shared)
    elif _is_id(value):
        yield {**shared, "id": value}
    elif isinstance(value, list) and _is_bank_row(value):
        grids = [each for each in value[len(COLUMNS) :] if re.match("{.kind", str(each))]
        # A bank's row, without its names.
        row = dict(zip((*COLUMNS, "grid"), value[: len(COLUMNS)] + grids, strict=False))
        yield {**_outer_grid(shared), **row}
    elif isinstance(value, list) and is_matrix(value) and not _is_bank_row(value[0]):
        yield {**shared, "grid": value}
    elif isinstance(value, list):
        has_ids = any(map(_is_id, value))
        for item in value:
            is_label = not isinstance(item, list | dict) and not _is_id(item)
            if not (has_ids and is_label) or BROKEN_ID.search(str(item)):
                yield from records_in(item, shared)
    else:
        raise BadInputError(
            f"a board is a JSON object, a matrix or an ID, not {shorten(json.dumps(value))}"
        )


def _in_object(value: dict[str, Any], shared: Fields) -> Iterator[Fields]:
    if isinstance(value.get("mines"), list | str) and type(value.get("width")) is int:
        yield {**shared, **value}
        return
    if (rows := _table_rows(value)) is not None:
        yield from ({**_outer_grid(shared), **row} for row in rows)
        return
    inner = {key: each for key, each in value.items() if _holds_boards(each)}
    if is_our_grid(value.get("grid")):  # whose drawn rows may look like a matrix
        inner.pop("grid", None)
    if isinstance(value.get("boards"), list):
        inner = {key: each for key, each in value.items() if key in inner or key == "boards"}
    elif not inner or (holds_layout(value) and ("width" in value or "mines" in value)):
        ids = [each for each in value.values() if isinstance(each, str) and is_pasted(each)]
        if len(ids) > 1 and len(ids) == len(value):  # IDs by name
            yield from ({**shared, "id": each} for each in ids)
        else:
            yield {**shared, **value}
        return
    elif holds_layout(own := {key: each for key, each in value.items() if key not in inner}):
        yield {**shared, **own}
    # An entry shaped like its neighbours is a board too, even if a slip hides its layout.
    shapes = [each.keys() for each in list(inner.values())[:1] if isinstance(each, dict)]
    shared = {**shared, **{key: each for key, each in value.items() if _is_shared(key, each)}}
    around = {key: each for key, each in value.items() if key not in inner}
    if (stated := stated_in({**_outer_grid(shared), **around})) is not UNSTATED:
        shared = {**shared, OUTER_GRID: stated}
    count = 0
    for key, each in value.items():
        alike = isinstance(each, dict) and any(
            len(each.keys() ^ shape) <= 2 < len(each) and each.keys() != shape for shape in shapes
        )
        if key in inner or alike:
            for record in records_in(each, shared):
                count += 1
                yield record
    for key in _COUNTS:
        if type(value.get(key)) is int and value[key] != count:
            raise BadInputError(f"{key} is {value[key]:,}, but the boards number {count:,}")


def _outer_grid(shared: Fields) -> Fields:
    return {key: each for key, each in shared.items() if key == OUTER_GRID}


def _is_shared(key: str, value: object) -> bool:
    name = meaning_of(key)
    if name in ("width", "height", "start_x", "start_y"):
        return type(value) is int
    return name == "size" or (name == "start" and is_square(value))


def _holds_boards(value: object) -> bool:
    """Whether boards lie inside a value, which is not itself a matrix or an ID."""
    if isinstance(value, dict):
        return holds_layout(value) or any(map(_holds_boards, value.values()))
    return (
        isinstance(value, list)
        and not is_matrix(value)
        and any(_is_id(item) or is_matrix(item) or _holds_boards(item) for item in value)
    )


def _is_bank_row(value: object) -> bool:
    if not isinstance(value, list) or len(value) < len(COLUMNS):
        return False
    return bool(id_in(value[0])) and type(value[1]) is int


def _is_id(value: object) -> bool:
    return isinstance(value, str) and (is_pasted(value) or bool(id_in(value)))


def _table_rows(value: dict[str, Any]) -> list[Fields] | None:
    """Return the rows of a table that is stored by column, or as `columns` and `data`."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list):
        if not all(isinstance(row, list) and len(row) == len(names) for row in data):
            raise BadInputError(f"each row of data needs {len(names)} values, as columns has")
        return [
            dict(zip((field_name(str(name)) for name in names), row, strict=True)) for row in data
        ]
    width = value.get("width")
    if not isinstance(width, list | dict):
        return None
    columns = {
        key: dict(enumerate(each)) if isinstance(each, list) else each
        for key, each in value.items()
    }
    for key, each in columns.items():
        if not isinstance(each, dict) or each.keys() != columns["width"].keys():
            raise BadInputError(f"the column {shorten(key)} has other rows than the column width")
    return [{key: each[row] for key, each in columns.items()} for row in columns["width"]]

"""JSON and JSON Lines: an object a board."""

import json
from collections.abc import Iterable
from typing import BinaryIO

from minebank.engine.difficulty.facts import rated_json
from minebank.formats.tables.records import COLUMNS, Record, mines_text
from minebank.pipeline.packs import LABELS

_LEADING = ("width", "height", "start_x", "start_y", "mines")
_TRAILING = [name for name in COLUMNS if name not in _LEADING]


def object_text(record: Record, compact: bool) -> str:
    head = '{{"width":{width},"height":{height},"start":[{start_x},{start_y}],"mines":'
    mines = mines_text(record, compact)
    columns = record.columns
    fields = {name: columns[name] for name in _TRAILING}
    if "tier" in columns:
        fields |= rated_json(columns)
    fields |= {name: columns[name] for name in LABELS if name in columns}
    if not fields.get("replaces"):  # a level that was never replaced stays as it was
        fields.pop("replaces", None)
    tail = json.dumps(fields, separators=(",", ":"))
    return head.format_map(columns) + (f'"{mines}",' if compact else f"{mines},") + tail[1:]


def write_json(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    file.write(b"[")
    for i, record in enumerate(records):
        file.write((",\n" if i else "\n").encode() + object_text(record, compact).encode())
    file.write(b"\n]\n")

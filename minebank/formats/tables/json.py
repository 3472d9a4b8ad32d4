"""JSON and JSON Lines: an object a board."""

import json
from collections.abc import Iterable
from itertools import islice, repeat
from operator import itemgetter
from typing import BinaryIO

from minebank.engine.difficulty.facts import rated_json
from minebank.engine.grades import GRADES
from minebank.formats.tables.records import COLUMNS, Record, mines_text
from minebank.pipeline.packs import LABELS

_BOARDS_A_WRITE = 100
_LEADING = ("width", "height", "start_x", "start_y")
_TRAILING = [name for name in COLUMNS if name not in (*_LEADING, "mines")]
_WORDS = {"id", *(fact.name for fact in GRADES if fact.words)}  # none of which needs escaping
_HEAD, _TAIL = itemgetter(*_LEADING), itemgetter(*_TRAILING)
# Filling this in takes a fifth of the time of `json.dumps`.
_PLAIN = '{"width":%d,"height":%d,"start":[%d,%d],"mines":%s,' + ",".join(
    f'"{name}":"%s"' if name in _WORDS else f'"{name}":%d' for name in _TRAILING
)


def object_text(record: Record, compact: bool) -> str:
    columns, mines = record.columns, mines_text(record, compact)
    plain = _PLAIN % (*_HEAD(columns), f'"{mines}"' if compact else mines, *_TAIL(columns))
    if len(columns) == len(COLUMNS):
        return plain + "}"
    more = rated_json(columns) if "tier" in columns else {}
    more |= {name: columns[name] for name in LABELS if name in columns}
    if not more.get("replaces"):  # a level that was never replaced stays as it was
        more.pop("replaces", None)
    if grid := columns.get("grid"):
        plain += f',"grid":{grid}'
    return plain + "," * bool(more) + json.dumps(more, separators=(",", ":"))[1:]


def write_json(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    texts, before = map(object_text, records, repeat(compact)), "\n"
    file.write(b"[")
    while some := list(islice(texts, _BOARDS_A_WRITE)):
        file.write((before + ",\n".join(some)).encode())
        before = ",\n"
    file.write(b"\n]\n")

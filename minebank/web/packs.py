"""The boards that the static game holds: its packs, and the backup bank."""

import json
import logging
from collections.abc import Collection, Iterable
from datetime import date
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.packs import open_boards
from minebank.formats.reading import CAMPAIGN_FILE
from minebank.formats.tables.json import write_json
from minebank.formats.tables.records import Record, mines_text, records_of
from minebank.pipeline.bank.file import BankFile, builtin_path
from minebank.pipeline.bank.rows import rated
from minebank.pipeline.bank.sample import read_rows
from minebank.pipeline.pace.file import Pace
from minebank.pipeline.packs.board_set import BoardSet

_BACKUPS = 3  # for each start
_MOST_BOARDS = 20_000

_log = logging.getLogger(__name__)


class Pack(NamedTuple):
    listing: dict[str, Any]  # in site.json
    files: dict[str, bytes]
    held_back: int  # days that are still to come


def backup_bank() -> bytes:
    """Return a few of the built-in boards for each start. The package proves one as it deals it."""
    with BankFile(builtin_path()) as bank:
        size = dict(zip(("width", "height"), bank.metadata.size, strict=True))
        firsts = bank.metadata.first_rows()
        rows = read_rows(bank, np.add.outer(firsts, np.arange(_BACKUPS)).ravel())
    boards = [
        size | {"start": one.board.start, "mines": mines_text(one, compact=True)}
        for one in records_of([rows])
    ]
    return json.dumps(boards, separators=(",", ":")).encode()


def read_pack(
    source: str, path: str, *, taken: Collection[str], last_day: date, pace: Pace, out: Path
) -> Pack:
    """Prove a pack, and return its files under `path`, without the days after `last_day`."""
    with open_boards(source, pace=pace) as boards:
        if not 0 < len(boards) <= _MOST_BOARDS:
            raise BadInputError(
                f"{source} holds {len(boards):,} boards, and a page takes 1 to {_MOST_BOARDS:,}; "
                "minebank export makes a smaller pack"
            )
        name, records = _name_of(boards, taken), _records(boards, pace)
    days = [_day_of(record, source) for record in records]
    due = [
        (day, one) for day, one in zip(days, records, strict=True) if (day or last_day) <= last_day
    ]
    held_back = len(records) - len(due)
    if held_back and boards.path.resolve().is_relative_to(out.resolve()):
        raise BadInputError(
            f"{source} lies in {out}, so its days would be published before their dates; "
            f"move it out, or add {option('future', True)}"
        )
    listing = {"level": name, "boards": len(due)}
    if not all(days):
        kind = "campaign" if any(one.columns.get("level") for one in records) else "pack"
        files = {f"{path}.json": _as_json(due)}
        return Pack(listing | {"kind": kind, "path": f"{path}.json", "days": []}, files, held_back)
    if len(set(days)) < len(days):
        twice = next(day for day in days if days.count(day) > 1)
        raise BadInputError(f"{source} has two boards for {twice}, and a calendar takes one")
    if not due:
        _log.warning(
            "%s begins on %s, so the game has none of it yet.", source, min(map(str, days))
        )
    # A month to a file, since a host may limit their number: itch.io takes 1,000.
    months = groupby(sorted(due, key=lambda pair: str(pair[0])), lambda pair: str(pair[0])[:7])
    files = {f"{path}/{month}.json": _as_json(its) for month, its in months}
    listing |= {"kind": "calendar", "path": path, "days": sorted(str(day) for day, _ in due)}
    return Pack(listing, files, held_back)


def _as_json(dated: Iterable[tuple[date | None, Record]]) -> bytes:
    # The page finds a day by its date, which a pack may spell in another way.
    records = (
        Record(one.board, one.columns | {"date": str(day)}) if day else one for day, one in dated
    )
    write_json(file := BytesIO(), records, compact=True)
    return file.getvalue()


def _records(boards: BoardSet, pace: Pace) -> list[Record]:
    levels = list(boards.levels())
    rows = (pace.applied(rated(np.array([row]))) for row, _ in levels)
    return [
        Record(record.board, record.columns | dict(labels))
        for record, (_, labels) in zip(records_of(rows), levels, strict=True)
    ]


def _name_of(boards: BoardSet, taken: Collection[str]) -> str:
    """Return the file's or the folder's name, with a number if the menu has that name already."""
    if boards.name == CAMPAIGN_FILE:
        name = boards.path.resolve().parent.name or "pack"
    else:
        name = (boards.path.stem if boards.path.is_file() else boards.name) or "pack"
    names = (f"{name} {number}" if number > 1 else name for number in range(1, len(taken) + 2))
    return next(one for one in names if one not in taken)


def _day_of(record: Record, source: str) -> date | None:
    if (text := record.columns.get("date")) is None:
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise BadInputError(
            f"{source} has a board with the date {text[:40]!r}; write it such as 2031-03-01"
        ) from None

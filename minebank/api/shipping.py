"""What a campaign and a calendar do alike once their boards are chosen."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from minebank.engine.errors import JobFailedError
from minebank.formats.tables.json import object_text
from minebank.formats.tables.records import Record, records_of
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.pace.file import Pace

REPORT_FILE = "report.html"

_log = logging.getLogger(__name__)


def proved_records(
    batches: Iterable[Rows], labels: Iterable[Mapping[str, Any]], pace: Pace
) -> list[Record]:
    """Label each row, once the player has proved the board and all that its JSON will state."""
    from minebank.pipeline.packs.proving import Entry, prove_pack  # loads LLVM

    records = [
        Record(record.board, record.columns | dict(own))
        for record, own in zip(records_of(batches), labels, strict=True)
    ]
    entries = [
        Entry(record.board, f"board {number}", json.loads(object_text(record, compact=True)))
        for number, record in enumerate(records, 1)
    ]
    if problems := prove_pack(Path(), entries, pace)[1].problems:
        raise JobFailedError(f"a board failed its proof, so nothing was written: {problems[0]}")
    return records


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        _log.warning("Warning: %s", warning)

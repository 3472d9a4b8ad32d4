"""CSV: a row a board, with the bank's columns."""

import csv
from collections.abc import Iterable
from typing import BinaryIO

from minebank.formats.tables.csv_rows import guarded
from minebank.formats.tables.records import Record, cell_of, mines_text, with_header
from minebank.pipeline.packs import LABELS

_HEX_MARK = "x"  # without it, a spreadsheet takes hex such as 12e4 for a number
_PLACEHOLDER = "@"


class _Echo:
    """Makes `writerow` return its line."""

    def write(self, line: str) -> str:
        return line


def write_csv(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    line_of = csv.writer(_Echo(), lineterminator="\n").writerow
    names, records = with_header(records)
    labels = [name for name in names if name in LABELS]
    file.write(line_of(names).encode())
    for record in records:
        cells = record.columns | {"id": _HEX_MARK + record.columns["id"], "mines": _PLACEHOLDER}
        cells |= {name: cell_of(cells[name]) for name in labels}
        cells |= {name: guarded(cells[name]) for name in labels if isinstance(cells[name], str)}
        # The csv module would take twice as long over this long cell, and leave [] unquoted.
        mines = mines_text(record, compact)
        mines = _HEX_MARK + mines if compact else f'"{mines}"'
        file.write(line_of(cells.values()).replace(_PLACEHOLDER, mines, 1).encode())

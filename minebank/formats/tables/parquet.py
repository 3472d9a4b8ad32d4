"""Boards from Parquet: a bank, or any table that a dataframe wrote from a bank's rows."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import NoBoardsError, ParsedBoard, located, shorten
from minebank.formats.stated_grid import StatedGrid
from minebank.formats.tables.fields import board_from_fields, check_bank_id
from minebank.formats.tables.geometry import is_about_geometry
from minebank.formats.tables.names import FIELDS, NEEDED, field_name
from minebank.pipeline.bank.file import (
    GROUP_ROWS,
    BankFile,
    NotABankError,
    RewrittenBankError,
    open_local,
)
from minebank.pipeline.bank.rows import board_of


def read_parquet(path: Path, source: str, choices: Choices) -> Iterator[ParsedBoard]:
    """Yield each row's board. Of the metadata, only the grid counts."""
    bank = None
    with suppress(NotABankError, RewrittenBankError):
        bank = BankFile(path, check_index=False)
    if bank is not None:
        with bank:
            if not bank.rewritten:
                yield from _read_bank(bank, source)
                return
            if not bank.metadata.grid.plain:
                with located(source):
                    choices = choices.stating(StatedGrid.of(bank.metadata.grid))
    ignored = set(map(field_name, choices.values("ignore")))
    choices = Choices(is_trial=choices.is_trial, grid=choices.grid)  # pairs are as in a bank
    for number, fields in enumerate(_read_table(path, ignored)):
        with located(origin := f"{source}, row {number}"):
            board = board_from_fields(fields, choices)
        if not number:
            check_bank_id(ParsedBoard(board, origin, fields), choices)
        yield ParsedBoard(board, origin)


def _read_bank(bank: BankFile, source: str) -> Iterator[ParsedBoard]:
    for number, row in enumerate(row for rows in bank.batches() for row in rows):
        with located(origin := f"{source}, row {number}"):
            board = board_of(row)
        yield ParsedBoard(board, origin)


def _read_table(path: Path, ignored: set[str]) -> Iterator[dict[str, object]]:
    try:
        with open_local(path) as local:
            file = pq.ParquetFile(local, page_checksum_verification=True)
            names = [name for name in file.schema_arrow.names if field_name(name) not in ignored]
            columns = _board_columns(path, names)
            for batch in file.iter_batches(GROUP_ROWS, columns=columns, use_threads=False):
                for row in batch.to_pylist():
                    yield {
                        field_name(name): value.hex() if isinstance(value, bytes) else value
                        for name, value in row.items()
                    }
    except (pa.ArrowException, OSError, UnicodeError) as error:
        detail = shorten(str(error).partition("\n")[0], 120)
        raise BadInputError(f"{path} is damaged: cannot read its rows ({detail})") from error


def _board_columns(path: Path, names: list[str]) -> list[str]:
    fields = [field_name(name) for name in names]
    if missing := [name for name in NEEDED if name not in fields]:
        raise NoBoardsError(
            f"{path} is a Parquet file, but not a bank: it has no column {missing[0]}; "
            "a board needs width, height and mines"
        )
    if repeated := [name for name in FIELDS if fields.count(name) > 1]:
        raise BadInputError(f"{path} has two columns named {repeated[0]}; keep one of them")
    return [
        name for name in names if field_name(name) in (*FIELDS, "id") or is_about_geometry(name)
    ]

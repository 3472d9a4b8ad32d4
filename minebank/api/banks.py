"""Open a bank, and take boards from it. Nothing here imports numba."""

import os
import re
from collections.abc import Iterator, MutableSet
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from minebank.engine.board import Board, Square, check_square
from minebank.engine.errors import BadInputError
from minebank.engine.grades import GRADES, Grades
from minebank.formats.records import records_of
from minebank.formats.sources import BUILTIN, bank_path
from minebank.pipeline.bank.file import GROUP_ROWS, BankFile
from minebank.pipeline.bank.query import NoMatchError, Query
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.bank.sample import pick_row
from minebank.pipeline.settings.parse import parse_seed


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ProvedBoard(Board, Grades[str, int]):
    """A board that needs no guess from its start, with its grade."""

    start: Square

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank pick` prints, ready for `json.dumps`."""
        return {
            "width": self.width,
            "height": self.height,
            "start": list(self.start),
            "mines": [list(mine) for mine in self.mines],
            "id": self.id,
            "mine_count": self.mine_count,
        } | {fact.name: getattr(self, fact.name) for fact in GRADES}


def proved_boards(rows: Rows) -> Iterator[ProvedBoard]:
    for board, columns in records_of([rows]):
        start = columns["start_x"], columns["start_y"]
        yield ProvedBoard(board.layout, start=start, **{f.name: columns[f.name] for f in GRADES})


class Bank:
    """An open bank, from `open_bank` or `generate`. Threads may share it."""

    def __init__(self, _file: BankFile) -> None:
        self._file = _file
        self._closed = False

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def width(self) -> int:
        return self._file.metadata.size[0]

    @property
    def height(self) -> int:
        return self._file.metadata.size[1]

    @property
    def mine_count(self) -> int | None:
        """The mines of each board; None for an imported bank, whose boards may differ."""
        settings = self._file.metadata.settings
        return settings.mines if settings else None

    @property
    def logic(self) -> str:
        """What a board may need: simple, pair, both or count."""
        return str(self._file.metadata.logic)

    @property
    def seed(self) -> int | None:
        """The seed that makes these boards again; None for an imported bank."""
        settings = self._file.metadata.settings
        return settings.seed if settings else None

    @property
    def starts(self) -> list[Square]:
        """The squares that have boards, row by row."""
        return [start.square for start in self._file.metadata.starts if start.count]

    def pick(
        self,
        start: Square | None = None,
        *,
        bbbv: int | tuple[int, int] | None = None,
        needs: str | tuple[str, str] | None = None,
        served: MutableSet[str] | None = None,
        seed: int | None = None,
    ) -> ProvedBoard:
        """Return a random board for a clicked square, or for any start, or raise `NoMatchError`.

        `bbbv` is a 3BV or (low, high). `needs` is the least technique or (least, hardest).
        A board whose id is in `served` is never picked, and the picked board's id is added.
        """
        if served is not None and not isinstance(served, MutableSet):
            raise BadInputError("served must be a set of ids, such as set()")
        wanted = Query.parse([] if start is None else [start], bbbv, needs)
        seed = None if seed is None else parse_seed(seed)
        return next(proved_boards(pick_row(self._open_file(), wanted, seed, served)))

    def boards(
        self,
        start: Square | None = None,
        *,
        bbbv: int | tuple[int, int] | None = None,
        needs: str | tuple[str, str] | None = None,
    ) -> Iterator[ProvedBoard]:
        """Yield the boards that match, in the bank's order, reading as it goes."""
        wanted = Query.parse([] if start is None else [start], bbbv, needs)
        file = self._open_file()
        first, count = 0, len(file)
        for square in wanted.starts:
            check_square("the start", square, self.width, self.height)
            first, count = file.span_of(square)
        return self._matching(first, first + count, wanted)

    def find(self, id: str) -> ProvedBoard:
        """Return the board with this id, or raise `NoMatchError`. It reads until it finds it."""
        # A CSV export writes an x before the digits.
        match = isinstance(id, str) and re.fullmatch("x?([0-9a-f]{16})", id.strip().lower())
        if not match:
            raise BadInputError(f"a board's id is text of 16 hex digits, not {id!r:.60}")
        for rows in self._open_file().batches():
            for board in proved_boards(rows[rows["id"] == match[1].encode()]):
                return board
        raise NoMatchError(f"{self.path} has no board with the id {match[1]}")

    def to_arrow(self) -> Any:
        """Return every row as a `pyarrow.Table`.

        Whole numbers are int32, because `width * height` would wrap in the file's one-byte columns.
        """
        file = self._open_file()
        size = file.metadata.size
        wide = pa.schema(
            column.with_type(pa.int32()) if pa.types.is_integer(column.type) else column
            for column in file.format.schema(*size)
        )
        parts = [file.format.to_table(rows, *size).cast(wide) for rows in file.batches()]
        return pa.concat_tables(parts) if parts else wide.empty_table()

    def close(self) -> None:
        self._closed = True
        self._file.close()

    def __iter__(self) -> Iterator[ProvedBoard]:
        return self.boards()

    def __len__(self) -> int:
        return len(self._file)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        size = f"{self.width}x{self.height}"
        return f"<Bank {self.path.name}: {len(self):,} boards, {size}, logic {self.logic}>"

    def _matching(self, first: int, end: int, wanted: Query) -> Iterator[ProvedBoard]:
        while first < end:
            count = min(end - first, GROUP_ROWS - first % GROUP_ROWS)
            rows = self._open_file().read(first, count)
            yield from proved_boards(rows[wanted.matches(rows)])
            first += count

    def _open_file(self) -> BankFile:
        if self._closed:
            raise BadInputError(f"{self.path} has been closed; open it again")
        return self._file


def open_bank(path: str | os.PathLike[str] = BUILTIN) -> Bank:
    """Open a bank's file, or the built-in expert bank. Only its footer is read."""
    return Bank(BankFile(bank_path(path)))

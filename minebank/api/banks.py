"""Open a bank, and take boards from it. Only working out the rated facts imports LLVM."""

import json
import os
from collections.abc import Iterator, Mapping, MutableSet
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, Unpack

import numpy as np
import pyarrow as pa

from minebank.engine.board import Board, Technique
from minebank.engine.difficulty.facts import RATED, difficulty_of, rated_json
from minebank.engine.errors import BadInputError
from minebank.engine.grades import GRADES, Grades, plain_facts
from minebank.engine.grids.grid import Grid, check_square, grid_field, plain_grid
from minebank.engine.grids.squares import Square
from minebank.engine.packing import unpack
from minebank.formats.sources import BUILTIN, bank_path
from minebank.formats.tables.records import Record, record_of
from minebank.pipeline.bank.file import GROUP_ROWS, BankFile
from minebank.pipeline.bank.ids import checked_id
from minebank.pipeline.bank.query import NoMatchError, Query
from minebank.pipeline.bank.rows import grid_of
from minebank.pipeline.bank.sample import pick_row
from minebank.pipeline.settings.keywords import FilterOptions
from minebank.pipeline.settings.parse import parse_seed

_TECHNIQUES = [str(technique) for technique in Technique]
_NUMBERS = [fact.name for fact in GRADES[1:]]  # the grades that follow the technique in a row


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ProvedBoard(Board, Grades[str, int]):
    """A board that needs no guess from its start, with its grade.

    Unless it came rated, its tier, stalls, patterns, par and rating are worked out at first use.
    """

    start: Square
    _stored: Mapping[str, Any] | None = None  # the RATED facts, if its row had them

    @property
    def tier(self) -> int:
        """The highest tier of pattern that it needs, from 1 to 5."""
        return int(self._rated["tier"])

    @property
    def stalls(self) -> int:
        """How often no single clue settles a square."""
        return int(self._rated["stalls"])

    @property
    def patterns(self) -> dict[str, int]:
        """Each pattern that it offers, with the number of stalls that do."""
        return dict(difficulty_of(self._rated).patterns)

    @property
    def par_seconds(self) -> float:
        """How long a skilled player takes."""
        return float(self._rated["par_seconds"])

    @property
    def rating(self) -> float:
        """One number that orders boards of any size by how hard they are."""
        return float(self._rated["rating"])

    @property
    def opened(self) -> float:
        """The percentage of the safe squares that the first click reveals."""
        return float(self._rated["opened"])

    @cached_property
    def _rated(self) -> Mapping[str, Any]:
        if self._stored:
            return self._stored
        from minebank.engine.difficulty.rater import rate_board  # loads LLVM

        return plain_facts(RATED, rate_board(self))

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank pick` prints, ready for `json.dumps`."""
        plain = {
            "width": self.width,
            "height": self.height,
            **grid_field(self.grid),
            "start": list(self.start),
            "mines": [list(mine) for mine in self.mines],
            "id": self.id,
            "mine_count": self.mine_count,
        } | {fact.name: getattr(self, fact.name) for fact in GRADES}
        return plain | rated_json(self._stored) if self._stored else plain


def proved_board(row: np.void) -> ProvedBoard:
    values: Any = row.item()
    _, width, height, x, y, _, mines, technique, *facts = values
    grades = dict(zip(_NUMBERS, facts, strict=False))
    if rated := facts[len(_NUMBERS) :]:
        grades["_stored"] = dict(zip((fact.name for fact in RATED), rated, strict=True))
    layout = unpack(mines, width, height)
    grid = grid_of(row) if row.dtype.metadata else plain_grid(width, height)  # which is sooner
    return ProvedBoard(layout, start=(x, y), grid=grid, technique=_TECHNIQUES[technique], **grades)


def proved_record(board: ProvedBoard, rated: bool | None) -> Record:
    """Return a board for a writer. With `rated` None, it has the rated facts if its row had."""
    if rated is None:
        return record_of(board, board._stored)
    return record_of(board, board._rated if rated else None)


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
    def grid(self) -> Grid:
        return self._file.metadata.grid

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
    def rated(self) -> bool:
        """Whether the file stores each board's tier, stalls, patterns, par and rating."""
        return self._file.format.rated

    @property
    def starts(self) -> list[Square]:
        """The squares that have boards, row by row."""
        return [start.square for start in self._file.metadata.starts if start.count]

    def pick(
        self,
        start: Square | None = None,
        *,
        served: MutableSet[str] | None = None,
        seed: int | None = None,
        **filters: Unpack[FilterOptions],
    ) -> ProvedBoard:
        """Return a random board for a clicked square, or for any start, or raise `NoMatchError`.

        A filter is a value or (low, high), as in `bbbv=(120, 150)` or `tier=3`; `needs` alone is
        the least technique. Rated facts are worked out if the bank does not store them.
        A board whose id is in `served` is never picked, and the picked board's id is added.
        """
        if served is not None and not isinstance(served, MutableSet):
            raise BadInputError("served must be a set of ids, such as set()")
        wanted = Query.parse([] if start is None else [start], **filters)
        seed = None if seed is None else parse_seed(seed)
        return proved_board(pick_row(file_of(self), wanted, seed, served)[0])

    def boards(
        self, start: Square | None = None, **filters: Unpack[FilterOptions]
    ) -> Iterator[ProvedBoard]:
        """Yield the boards that match, in the bank's order, reading as it goes."""
        wanted = Query.parse([] if start is None else [start], **filters)
        file = file_of(self)
        first, count = 0, len(file)
        for square in wanted.starts:
            check_square("the start", square, self.grid)
            first, count = file.metadata.span_of(square)
        return self._matching(first, first + count, wanted)

    def find(self, id: str) -> ProvedBoard:
        """Return the board with this id, or raise `NoMatchError`. It reads until it finds it."""
        wanted = checked_id(id)
        for rows in file_of(self).batches():
            for row in rows[rows["id"] == wanted.encode()]:
                return proved_board(row)
        raise NoMatchError(f"{self.path} has no board with the id {wanted}")

    def to_arrow(self) -> Any:
        """Return every row as a `pyarrow.Table`.

        Whole numbers are int32, because `width * height` would wrap in format 1's one-byte columns.
        Unless the grid is plain, the last column is `grid`, with its JSON as text.
        """
        file = file_of(self)
        size = file.metadata.size
        wide = pa.schema(
            column.with_type(pa.int32()) if pa.types.is_integer(column.type) else column
            for column in file.format.schema(*size)
        )
        parts = [file.format.to_table(rows, *size).cast(wide) for rows in file.batches()]
        table = pa.concat_tables(parts) if parts else wide.empty_table()
        if self.grid.plain:
            return table
        # As a dictionary, since a shape's text may be far longer than a row.
        text = [json.dumps(self.grid.as_json(), separators=(",", ":"))]
        grids = pa.DictionaryArray.from_arrays(np.zeros(len(table), np.int32), text)
        return table.append_column("grid", grids)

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
        return f"<Bank {self.path.name}: {len(self):,} boards, {self.grid}, logic {self.logic}>"

    def _matching(self, first: int, end: int, wanted: Query) -> Iterator[ProvedBoard]:
        while first < end:
            count = min(end - first, GROUP_ROWS - first % GROUP_ROWS)
            rows = file_of(self).read(first, count)
            yield from map(proved_board, wanted.narrow(rows)[1])
            first += count


def file_of(bank: Bank) -> BankFile:
    if bank._closed:
        raise BadInputError(f"{bank.path} has been closed; open it again")
    return bank._file


def path_of(bank: Bank | str | os.PathLike[str]) -> Path:
    return bank.path if isinstance(bank, Bank) else bank_path(bank)


def open_bank(path: str | os.PathLike[str] = BUILTIN) -> Bank:
    """Open a bank's file, or the built-in expert bank. Only its footer is read."""
    return Bank(BankFile(bank_path(path)))

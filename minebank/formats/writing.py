"""The writable formats, and streaming a pack of boards into one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import MAX_SIDE
from minebank.engine.options import option
from minebank.formats import folders, svg
from minebank.formats.programs import links, mbf, tatham
from minebank.formats.tables import csv, json, sqlite_update
from minebank.formats.tables.records import Record, records_of
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.outputs.rule import Inputs, Kind, check_file, check_not_an_input, kind_of
from minebank.pipeline.outputs.whole import write_whole
from minebank.pipeline.settings.parse import parse_choice

Writer: TypeAlias = Callable[[BinaryIO, Iterable[Record], bool], None]  # the flag is `compact`


@dataclass(frozen=True)
class Format:
    """A writable format."""

    name: str
    suffix: str
    write: Writer
    folder: bool = False  # a file holds one board, so a pack is a folder
    has_compact: bool = False
    longest_side: int = MAX_SIDE
    kind: Kind = Kind.OTHER
    only_plain: bool = False  # as other programs' formats are

    @property
    def has_fields(self) -> bool:
        """Whether it holds facts beside the layout. Just those formats have a compact form."""
        return self.has_compact

    def check_rated(self, rated: bool | None) -> None:
        if rated and not self.has_fields:
            names = ", ".join(form.name for form in FORMATS.values() if form.has_fields)
            raise BadInputError(
                f"the {self.name} format has no fields for a board's rating; use one of {names}"
            )

    def check_grid(self, grid: Grid) -> None:
        if self.only_plain and not grid.plain:
            names = ", ".join(form.name for form in FORMATS.values() if not form.only_plain)
            raise BadInputError(
                f"the {self.name} format holds only plain rectangles of squares, and not the "
                f"grid {grid}; use one of {names}"
            )
        if max(grid.size) > self.longest_side:
            raise BadInputError(
                f"the {self.name} format cannot hold a {grid} board, since its sides "
                f"go up to {self.longest_side}; use {option('format', 'json')} or mbf"
            )

    def check_compact(self, compact: bool) -> None:
        if compact and not self.has_compact:
            names = [form.name for form in FORMATS.values() if form.has_compact]
            raise BadInputError(
                f"{option('compact')} is for {', '.join(names)}, and not for {self.name}"
            )

    def check_out(
        self, out: Path, split: bool = False, inputs: Inputs = (), force: bool = False
    ) -> None:
        """Refuse an output that cannot be written, or that would destroy something."""
        if self.folder or split:
            if not force:
                check_not_an_input(out, inputs)
            folders.check_folder(out)
            return
        check_file(out, self.kind, inputs=inputs, force=force)
        if not force and self.kind is kind_of(out) is Kind.SQLITE:
            sqlite_update.check_table(out)


def _each(text: Callable[[Board], str], end: str = "") -> Writer:
    def write(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
        file.writelines((text(record.board) + end).encode() for record in records)

    return write


# The next three modules bring their readers, which would slow every other format's start.
def _write_sqlite(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    from minebank.formats.tables import sqlite

    sqlite.write_sqlite(file, records, compact)


def _mine_text(board: Board) -> str:
    from minebank.formats.programs import jsminesweeper

    return jsminesweeper.mine_text(board)


def _write_text(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    from minebank.formats.text import boards

    with_grid = False
    for place, record in enumerate(records):
        with_grid |= not record.board.grid.plain
        file.write(("\n" * bool(place) + boards.grid_text(record.board, with_grid)).encode())


def _write_jsonl(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    file.writelines(json.object_text(record, compact).encode() + b"\n" for record in records)


def _write_mbf(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
    file.writelines(mbf.mbf_bytes(record.board) for record in records)


def _theirs(name: str, suffix: str, write: Writer, **keys: Any) -> Format:
    """Return another program's format, whose writer never drops a grid."""

    def checked(records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            FORMATS[name].check_grid(record.board.grid)
            yield record

    def write_plain(file: BinaryIO, records: Iterable[Record], compact: bool) -> None:
        write(file, checked(records), compact)

    return Format(name, suffix, write_plain, only_plain=True, **keys)


FORMATS = {
    form.name: form
    for form in [
        Format("json", ".json", json.write_json, has_compact=True),
        Format("jsonl", ".jsonl", _write_jsonl, has_compact=True),
        Format("csv", ".csv", csv.write_csv, has_compact=True),
        Format("sqlite", ".sqlite", _write_sqlite, has_compact=True, kind=Kind.SQLITE),
        Format("text", ".txt", _write_text),
        Format("svg", ".svg", _each(svg.svg_text), folder=True),
        _theirs("mbf", ".mbf", _write_mbf, folder=True),
        _theirs("mine", ".mine", _each(_mine_text), folder=True),
        _theirs("tatham", ".txt", _each(tatham.tatham_id, end="\n")),
        _theirs("url", ".txt", _each(links.link, end="\n"), longest_side=links.LONGEST_SIDE),
    ]
}


def find_format(name: str) -> Format:
    """Return the format that a user names."""
    return FORMATS[parse_choice("format", name, FORMATS)]


def export_bank(
    bank: Path, format_name: str, out: Path, *, compact: bool = False, split: bool = False
) -> None:
    """Write all of a bank's boards to a file, or to a folder if the format needs one."""
    from minebank.pipeline.bank.file import BankFile

    form = find_format(format_name)
    with BankFile(bank) as source:
        form.check_grid(source.metadata.grid)
        form.check_out(out, split)
        write_pack(source.batches(), form, out, compact=compact, split=split)


def write_pack(
    batches: Iterable[Rows], form: Format, out: Path, *, compact: bool = False, split: bool = False
) -> None:
    """Write rows whole or not at all, at an `out` that `check_out` has passed.

    To `split` them, each start's rows must come together.
    """
    write_records(records_of(batches), form, out, compact, split)


def write_records(
    records: Iterable[Record], form: Format, out: Path, compact: bool, split: bool
) -> None:
    if not (form.folder or split):
        _write_file(lambda file: form.write(file, records, compact), form.kind, out)
        return
    with folders.write_export(out) as folder:
        parts = groupby(records, folders.start_name) if split else [("", records)]
        for name, part in parts:
            if form.folder:
                _write_one_a_file(part, form, folder / name)
            else:
                with (folder / (name + form.suffix)).open("xb") as file:
                    form.write(file, part, compact)


def _write_file(write: Callable[[BinaryIO], None], kind: Kind, out: Path) -> None:
    if kind is kind_of(out) is Kind.SQLITE and not sqlite_update.holds_only_an_export(out):
        sqlite_update.replace_table(out, write)
        return
    with write_whole(out) as file:
        write(file)


def _write_one_a_file(records: Iterable[Record], form: Format, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for number, record in enumerate(records, 1):
        with (folder / (folders.board_name(number, record) + form.suffix)).open("xb") as file:
            form.write(file, [record], False)

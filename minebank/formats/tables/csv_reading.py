"""Boards from CSV with a header."""

from collections.abc import Iterator
from difflib import get_close_matches

from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ParsedBoard, ReadingError, located, shorten
from minebank.formats.programs.pasted import is_pasted
from minebank.formats.tables.csv_rows import (
    LONGEST_CELL,
    csv_rows,
    delimiter_of,
    trimmed,
    unguarded,
)
from minebank.formats.tables.fields import board_from_fields, near_start
from minebank.formats.tables.names import FIELDS, NEEDED, meaning_of
from minebank.formats.text.lines import Line
from minebank.pipeline.number_text import counted
from minebank.pipeline.packs import LABELS

_LAYOUTS = ("board", "grid", "layout")


def header_delimiter(line: Line, has_ids: bool, choices: Choices) -> str | None:
    """Return what parts the cells, if this line is a table's header."""

    def is_header(cells: list[str]) -> bool:
        names = {meaning_of(name) for name in map(choices.field_name, cells) if len(name) > 1}
        # Beside IDs, a column of starts must not be lost.
        has_starts = has_ids and bool(names & {"start", "start_x"})
        return has_starts or len(names.intersection(NEEDED)) > 1

    return None if is_pasted(line.text) else delimiter_of(line.text, is_header)


def read_csv(text: str, header: Line, delimiter: str, choices: Choices) -> Iterator[ParsedBoard]:
    rows = csv_rows(text, header.source, header.number, delimiter)
    names = [choices.field_name(cell.strip("\"' ")) for cell in next(rows)[1]]
    meant = {meaning_of(name) for name in names}
    has_layouts = is_pasted(text[:LONGEST_CELL]) or any(name in _LAYOUTS for name in names)
    for name in FIELDS:
        if names.count(name) > 1 or (name in NEEDED and name not in meant and not has_layouts):
            free = [each for each in names if each and not meaning_of(each) and name not in names]
            raise ReadingError(
                f"{header.origin}: the header needs exactly one {name} column",
                *(f"{name}={shorten(each)}" for each in free[:8]),
            )
    for name in () if meant & {"start", "start_x", "start_y"} else names:
        if (
            name not in ("stars", "started")
            and name[:1] != "("
            and get_close_matches(name, ["start"], 1, 0.8)
        ):
            with located(header.origin):
                raise near_start("column", name)
    for line, cells in rows:
        with located(origin := f"{header.source}, line {line}"):
            if any(name in FIELDS for name in names[len(cells) :]):
                raise BadInputError(
                    f"this row has {counted(len(cells), 'cell')}, but the header has {len(names)}"
                )
            fields = {
                name: unguarded(cell) if name in LABELS else trimmed(cell)
                for name, cell in zip(names, cells, strict=False)
            }
            board = board_from_fields(fields, choices)
        yield ParsedBoard(board, origin, fields)

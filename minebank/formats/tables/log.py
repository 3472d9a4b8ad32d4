"""A CSV that a game has logged: columns that go by several names, and times in several units."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from math import inf
from pathlib import Path
from typing import NamedTuple

from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import located, shorten, tidy
from minebank.formats.reading import FILE_LIMIT
from minebank.formats.tables.csv_rows import csv_rows, delimiter_of, plain_name
from minebank.pipeline.bank.ids import id_in
from minebank.pipeline.files import decode, read_bytes

_HEAD_LINES, _HEAD_WIDTH = 1000, 10_000
_LONGEST_GAME = 10**6  # seconds; more is a date, not a duration

_SECONDS = ("seconds", "secs", "sec", "s")
_MILLISECONDS = ("milliseconds", "millis", "ms")
_TIMED = ("time", "duration", "elapsed", "solvetime")
_IN_MILLISECONDS = [what + unit for what in ("", *_TIMED) for unit in _MILLISECONDS]
TIME_NAMES = [
    *(what + unit for what in ("", *_TIMED) for unit in _SECONDS),
    *_IN_MILLISECONDS,
    *reversed(_TIMED),
]
NOTHING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}

_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_UNIT = re.compile(r"(.*?\d\.?) *(ms|s|secs?|seconds?)")


class Shape(NamedTuple):
    """What a table holds. It must have a column from each group in `needed`."""

    known: dict[str, list[str]]
    needed: list[list[str]]
    rows: str = "times"
    header: str = "id,player,seconds"
    if_too_long: str = "keep all the rows of fewer players"


class _Table(NamedTuple):
    columns: Collection[str]
    rows: Iterator[tuple[int, dict[str, str]]]  # each line, and its cells by column
    seconds: Callable[[str], float]  # reads a cell, by the unit and decimal mark of its column


def read_table(path: Path, shape: Shape, most: float = inf) -> _Table:
    text = decode(read_bytes(path, FILE_LIMIT))
    if text is None:
        raise BadInputError(f"{path} is not a text file; save the {shape.rows} as CSV")
    first, delimiter = _find_header(text, path, shape)
    if text.count("\n") - first > most:
        raise BadInputError(f"{path} has over {most:,} rows; {shape.if_too_long}")
    records = csv_rows(text, str(path), first, delimiter)
    names = [plain_name(cell) for cell in next(records)[1]]
    with located(f"{path}, line {first}"):
        columns = _columns(names, shape)
    lines, cells = [], {column: list[str]() for column in columns}
    # Most cells come up often, so each is cleaned once, and held once.
    name, tidied = cache(str.strip), cache(lambda cell: tidy(cell).strip())
    for line, record in records:
        lines.append(line)
        for column, at in columns.items():
            cell = record[at] if at < len(record) else ""
            cells[column].append(name(cell) if column == "player" else tidied(cell))
    unit = 0.001 if "seconds" in columns and names[columns["seconds"]] in _IN_MILLISECONDS else 1
    mark = _decimal_mark(cells.get("seconds", []), delimiter, unit)
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*cells.values(), strict=True))
    seconds = cache(lambda cell: _seconds(cell, unit, mark))
    return _Table(columns, zip(lines, rows, strict=True), seconds)


def _find_header(text: str, path: Path, shape: Shape) -> tuple[int, str]:
    """Return the header's line and what parts its cells. Lines above it are a title."""

    def is_header(cells: list[str]) -> bool:
        names = set(map(plain_name, cells))
        return sum(not names.isdisjoint(each) for each in shape.known.values()) > 1

    for number, line in enumerate(text.split("\n", _HEAD_LINES)[:_HEAD_LINES], 1):
        if delimiter := delimiter_of(tidy(line[:_HEAD_WIDTH]), is_header):
            return number, delimiter
        if delimiter_of(tidy(line[:_HEAD_WIDTH]), lambda cells: any(map(id_in, cells))):
            raise BadInputError(
                f"{path}, line {number}: no header comes before this row; "
                f"name the columns, as in {shape.header}"
            )
    raise BadInputError(f"{path} holds no {shape.rows}: it needs a header such as {shape.header}")


def _columns(names: Sequence[str], shape: Shape) -> dict[str, int]:
    columns = {}
    for column, spellings in shape.known.items():
        if name := next((name for name in spellings if name in names), None):
            if names.count(name) > 1:
                raise BadInputError(f"the header has more than one {name} column")
            columns[column] = names.index(name)
    for group in shape.needed:
        if columns.keys().isdisjoint(group):
            raise BadInputError(
                f"the header has no {' or '.join(group)} column; it needs {shape.header}"
            )
    return columns


def _decimal_mark(cells: Sequence[str], delimiter: str, unit: float) -> str | None:
    """Return the decimal mark that a column shows, or None if `1,234` could be read either way."""
    for cell in cells:
        # Thousands come in threes, after one to three digits.
        if shown := re.search(
            r"([.,])(?:\d{1,2}|\d{4,})(?![\d.,])|(?:^0|\d{4}|[.,]\d{3})([.,])", cell
        ):
            return shown[1] or shown[2]
    if not any("," in cell for cell in cells):
        return "." if unit == 1 else None  # 1.400 ms is more likely 1,400 than not
    return "," if delimiter == ";" else None


def _seconds(cell: str, unit: float, mark: str | None) -> float:
    text = cell.lower().lstrip("'+")
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, rest = (float(part.replace(",", ".")) for part in clock.groups("0"))
        seconds = 3600 * hours + 60 * minutes + rest
    else:
        if with_unit := _UNIT.fullmatch(text):
            text, unit = with_unit[1], 0.001 if with_unit[2] == "ms" else 1
        if mark is None and "," in text:
            raise BadInputError(
                f"the comma in {shorten(cell)!r} may mark decimals or thousands; write a point for "
                "decimals, and nothing for thousands"
            )
        if mark is None and unit != 1 and re.fullmatch(r"\d+(\.\d{3})+", text):
            raise BadInputError(
                f"the point in {shorten(cell)!r} may mark decimals or thousands; write whole "
                "milliseconds, with nothing for thousands"
            )
        thousands = "." if mark == "," else ","
        text = re.sub(rf"(?<=\d)[{thousands} '\u2019](?=\d{{3}}(?!\d))", "", text).replace(",", ".")
        if not re.fullmatch(r"(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text):
            raise BadInputError(
                f"{shorten(cell)!r} is not a time; write seconds, as 83.5 or 1:23.5"
            )
        seconds = float(text) * unit
    if seconds > _LONGEST_GAME:
        raise BadInputError(
            f"{shorten(cell)!r} is too long for a game; write how long it took, and name a column "
            "of milliseconds ms"
        )
    return seconds

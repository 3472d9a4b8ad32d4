"""A game's own CSV of results: a board, a player, seconds and how it ended in each row."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import inf
from pathlib import Path
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import located, shorten, tidy
from minebank.formats.reading import FILE_LIMIT
from minebank.formats.tables.csv_rows import csv_rows, delimiter_of, plain_name
from minebank.pipeline.bank.ids import id_in
from minebank.pipeline.feedback.attempts import LOST, QUIT, WON
from minebank.pipeline.files import decode, read_bytes

_Names: TypeAlias = dict[str, list[str]]
_Game = TypeVar("_Game")

MOST_ATTEMPTS = 3_000_000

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
# Each column's names, without case or punctuation. Where a file has several, the first counts:
# beside `board_id`, an `id` is the row's own, and beside `seconds`, a `time` is the time of day.
_NAMES = {
    "id": ["boardid", "board", "layoutid", "id"],
    "player": ["player", "playerid", "playername", "user", "userid", "username", "name"],
    "seconds": TIME_NAMES,
    "result": ["won", "win", "result", "outcome"],
}
_MORE_NAMES = {
    "level": ["level", "levelnumber", "levelno", "levelid"],
    "date": ["boarddate", "puzzledate", "date", "day"],
    "hints": ["hints", "hintsused", "hintcount", "hint"],
}
_YES, _NO = {"1", "true", "t", "yes", "y"}, {"0", "false", "f", "no", "n"}
_RESULTS = {
    WON: {*_YES, "won", "win", "w"},
    LOST: {*_NO, "lost", "loss", "lose", "l"},
    QUIT: {"quit", "q", "givenup", "gaveup", "abandoned"},
}
NOTHING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}

_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_UNIT = re.compile(r"(.*?\d\.?) *(ms|s|secs?|seconds?)")


class Time(NamedTuple):
    line: int
    id: str
    player: str
    seconds: float


@dataclass
class Played(Generic[_Game]):
    """Games, and for each reason the lines of the rows that were left out."""

    games: list[_Game] = field(default_factory=list)
    left_out: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    has_players: bool = True


class Attempt(NamedTuple):
    line: int
    board: tuple[str, str, str]  # its id, level and date, as the row has them
    player: str
    result: int  # a place in RESULTS
    seconds: float  # 0 if none were logged
    hints: float


class Shape(NamedTuple):
    """What a table holds. It must have a column from each group in `needed`."""

    known: _Names
    needed: list[list[str]]
    rows: str = "times"
    header: str = "id,player,seconds"
    if_too_long: str = "keep all the rows of fewer players"


class _Table(NamedTuple):
    columns: Collection[str]
    rows: Iterator[tuple[int, dict[str, str]]]  # each line, and its cells by column
    seconds: Callable[[str], float]  # reads a cell, by the unit and decimal mark of its column


def read_times(path: Path) -> Played[Time]:
    """Read the won games. Each row that is not empty is one, is left out, or is refused."""
    table = read_table(path, Shape(_NAMES, [["id"], ["seconds"]]))
    times = Played[Time](has_players="player" in table.columns)
    for line, row in table.rows:
        with located(f"{path}, line {line}"):
            if reason := _reason_to_leave_out(row):
                times.left_out[reason].append(line)
            elif seconds := table.seconds(row["seconds"]):
                game = Time(line, id_in(row["id"]) or "", row.get("player", ""), seconds)
                times.games.append(game)
            else:
                times.left_out["with a time of zero"].append(line)
    return times


def read_attempts(path: Path) -> Played[Attempt]:
    """Read every game, however it ended. With no player column, each has a player of its own."""
    needed = [["id", "level", "date"], ["seconds", "result"]]
    table = read_table(path, Shape(_NAMES | _MORE_NAMES, needed), MOST_ATTEMPTS)
    attempts = Played[Attempt](has_players="player" in table.columns)
    for line, row in table.rows:
        board = row.get("id", ""), row.get("level", ""), row.get("date", "")
        time, player = row.get("seconds", ""), row.get("player", str(line))
        try:
            result, hints = _result(row.get("result", "won")), _hints(row.get("hints", ""))
            seconds = 0 if time.lower() in NOTHING else table.seconds(time)
        except BadInputError:
            with located(f"{path}, line {line}"):  # too slow to enter for every row
                raise
        if not player or result is None:
            attempts.left_out["with no result" if player else "with no player"].append(line)
        else:
            attempts.games.append(Attempt(line, board, player, result, seconds, hints))
    return attempts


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
    mark = _decimal_mark(cells.get("seconds", []), delimiter)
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


def _reason_to_leave_out(row: dict[str, str]) -> str | None:
    if id_in(row["id"]) is None:
        return "with no board id of 16 hex digits"
    if row["seconds"].lower() in NOTHING:
        return "with no time"
    if row.get("player") == "":
        return "with no player"
    return None if _result(row.get("result", "won")) == WON else "whose game was not won"


@lru_cache
def _result(cell: str) -> int | None:
    if (word := plain_name(cell)) in ("", "playing") or cell.lower() in NOTHING:
        return None
    for result, words in _RESULTS.items():
        if word in words:
            return result
    raise BadInputError(f"cannot tell if {shorten(cell)!r} is a win; write won, lost or quit")


@lru_cache
def _hints(cell: str) -> float:
    word = cell.lower().lstrip("'+")
    if count := re.fullmatch(r"(\d{1,6})(?:[.,]0+)?", word):
        return float(count[1])
    if word in NOTHING | _YES | _NO:
        return float(word in _YES)
    raise BadInputError(f"{shorten(cell)!r} is not a number of hints; write one such as 0 or 2")


def _decimal_mark(cells: Sequence[str], delimiter: str) -> str | None:
    """Return the decimal mark that a column shows, or None if `1,234` could be read either way."""
    for cell in cells:
        # Thousands come in threes, after one to three digits.
        if shown := re.search(
            r"([.,])(?:\d{1,2}|\d{4,})(?![\d.,])|(?:^0|\d{4}|[.,]\d{3})([.,])", cell
        ):
            return shown[1] or shown[2]
    if not any("," in cell for cell in cells):
        return "."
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
        thousands = "." if mark == "," else ","
        text = re.sub(rf"(?<=\d)[{thousands} '\u2019](?=\d{{3}}(?!\d))", "", text).replace(",", ".")
        if not re.fullmatch(r"(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text):
            raise BadInputError(
                f"{shorten(cell)!r} is not a time; write seconds, as 83.5 or 1:23.5"
            )
        seconds = float(text) * unit
    if seconds > _LONGEST_GAME:
        raise BadInputError(f"{shorten(cell)!r} is too long for a game; write how long it took")
    return seconds

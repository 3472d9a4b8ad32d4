"""A game's own CSV of times: a board's id, a player and seconds in each row."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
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
# Each column's names, without case or punctuation. Where a file has several, the first counts:
# beside `board_id`, an `id` is the row's own, and beside `seconds`, a `time` is the time of day.
_NAMES = {
    "id": ["boardid", "board", "layoutid", "id"],
    "player": ["player", "playerid", "playername", "user", "userid", "username", "name"],
    "seconds": [
        *(what + unit for what in ("", *_TIMED) for unit in _SECONDS),
        *_IN_MILLISECONDS,
        *reversed(_TIMED),
    ],
    "result": ["won", "win", "result", "outcome"],
}
_WON = {"1", "true", "t", "yes", "y", "won", "win", "w"}
_LOST = {"0", "false", "f", "no", "n", "lost", "loss", "lose", "l", "givenup", "playing"}
_NOTHING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}

_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_UNIT = re.compile(r"(.*?\d\.?) *(ms|s|secs?|seconds?)")


class Time(NamedTuple):
    line: int
    id: str
    player: str
    seconds: float


@dataclass
class Times:
    """The won games, and for each reason the lines of the rows that were left out."""

    games: list[Time] = field(default_factory=list)
    left_out: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    has_players: bool = True


def read_times(path: Path) -> Times:
    """Read the file. Each row that is not empty is a game, is left out, or is refused."""
    text = decode(read_bytes(path, FILE_LIMIT))
    if text is None:
        raise BadInputError(f"{path} is not a text file; save the times as CSV")
    first, delimiter = _find_header(text, path)
    (_, header), *rows = csv_rows(text, str(path), first, delimiter)
    names = [plain_name(cell) for cell in header]
    with located(f"{path}, line {first}"):
        columns = _columns(names)
    at = columns["seconds"]
    unit = 0.001 if names[at] in _IN_MILLISECONDS else 1
    mark = _decimal_mark([tidy(cells[at]) for _, cells in rows if len(cells) > at], delimiter)
    times = Times(has_players="player" in columns)
    for line, cells in rows:
        with located(f"{path}, line {line}"):
            row = {name: "".join(cells[index : index + 1]) for name, index in columns.items()}
            row = {
                name: (cell if name == "player" else tidy(cell)).strip()
                for name, cell in row.items()
            }
            if reason := _reason_to_leave_out(row):
                times.left_out[reason].append(line)
            elif seconds := _seconds(row["seconds"], unit, mark):
                game = Time(line, id_in(row["id"]) or "", row.get("player", ""), seconds)
                times.games.append(game)
            else:
                times.left_out["with a time of zero"].append(line)
    return times


def _find_header(text: str, path: Path) -> tuple[int, str]:
    """Return the header's line and what parts its cells. Lines above it are a title."""
    for number, line in enumerate(islice(io.StringIO(text), _HEAD_LINES), 1):
        if delimiter := delimiter_of(tidy(line[:_HEAD_WIDTH]), _is_header):
            return number, delimiter
        if delimiter_of(tidy(line[:_HEAD_WIDTH]), lambda cells: any(map(id_in, cells))):
            raise BadInputError(
                f"{path}, line {number}: no header comes before this row; "
                "name the columns, as in id,player,seconds"
            )
    raise BadInputError(f"{path} holds no times: it needs a header such as id,player,seconds")


def _is_header(cells: list[str]) -> bool:
    names = set(map(plain_name, cells))
    return sum(not names.isdisjoint(known) for known in _NAMES.values()) > 1


def _columns(names: Sequence[str]) -> dict[str, int]:
    columns = {}
    for column, known in _NAMES.items():
        if name := next((name for name in known if name in names), None):
            if names.count(name) > 1:
                raise BadInputError(f"the header has more than one {name} column")
            columns[column] = names.index(name)
        elif column in ("id", "seconds"):
            raise BadInputError(f"the header has no {column} column; it needs id,player,seconds")
    return columns


def _reason_to_leave_out(row: dict[str, str]) -> str | None:
    if id_in(row["id"]) is None:
        return "with no board id of 16 hex digits"
    if row["seconds"].lower() in _NOTHING:
        return "with no time"
    if row.get("player") == "":
        return "with no player"
    result = plain_name(row.get("result", "won"))
    if result in _LOST or not result:
        return "whose game was not won"
    if result not in _WON:
        raise BadInputError(
            f"cannot tell if {shorten(row['result'])!r} is a win; write won or lost"
        )
    return None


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

"""A game's own CSV of results: a board, a player, seconds and how it ended in each row."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import located, shorten
from minebank.formats.tables.csv_rows import plain_name
from minebank.formats.tables.log import NOTHING, TIME_NAMES, Shape, read_table
from minebank.pipeline.bank.ids import id_in
from minebank.pipeline.feedback.attempts import LOST, QUIT, WON

_Game = TypeVar("_Game")

MOST_ATTEMPTS = 3_000_000

# Each column's names, without case or punctuation. Where a file has several, the first counts:
# beside `board_id`, an `id` is the row's own, and beside `seconds`, a `time` is the time of day.
_NAMES = {
    "id": ["boardid", "board", "layoutid", "id"],
    "player": ["player", "playerid", "playername", "user", "userid", "username", "name"],
    "seconds": TIME_NAMES,
    "result": ["won", "win", "result", "outcome"],
    "level": ["level", "levelnumber", "levelno", "levelid"],
    "date": ["boarddate", "puzzledate", "date", "day"],
}
_HINTS = {"hints": ["hints", "hintsused", "hintcount", "hint"]}
_BOARD = ["id", "level", "date"]
_YES, _NO = {"1", "true", "t", "yes", "y"}, {"0", "false", "f", "no", "n"}
_RESULTS = {
    WON: {*_YES, "won", "win", "w"},
    LOST: {*_NO, "lost", "loss", "lose", "l"},
    QUIT: {"quit", "q", "givenup", "gaveup", "abandoned"},
}


class BoardName(NamedTuple):
    """How a row names its board. Any of the three may be empty."""

    id: str
    level: str
    date: str


class Time(NamedTuple):
    line: int
    board: BoardName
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
    board: BoardName
    player: str
    result: int  # a place in RESULTS
    seconds: float  # 0 if none were logged
    hints: float


def read_times(path: Path) -> Played[Time]:
    """Read the won games. Each row that is not empty is one, is left out, or is refused."""
    table = read_table(path, Shape(_NAMES, [_BOARD, ["seconds"]]))
    times = Played[Time](has_players="player" in table.columns)
    for line, row in table.rows:
        with located(f"{path}, line {line}"):
            if reason := _reason_to_leave_out(row):
                times.left_out[reason].append(line)
            elif seconds := table.seconds(row["seconds"]):
                times.games.append(Time(line, _board(row), row.get("player", ""), seconds))
            else:
                times.left_out["with a time of zero"].append(line)
    return times


def read_attempts(path: Path) -> Played[Attempt]:
    """Read every game, however it ended. With no player column, each has a player of its own."""
    table = read_table(path, Shape(_NAMES | _HINTS, [_BOARD, ["seconds", "result"]]), MOST_ATTEMPTS)
    attempts = Played[Attempt](has_players="player" in table.columns)
    for line, row in table.rows:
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
            attempts.games.append(Attempt(line, _board(row), player, result, seconds, hints))
    return attempts


def _board(row: dict[str, str]) -> BoardName:
    return BoardName(row.get("id", ""), row.get("level", ""), row.get("date", ""))


def _reason_to_leave_out(row: dict[str, str]) -> str | None:
    name = _board(row)
    if not (id_in(name.id) or name.level or name.date):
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

"""What `calibrate` and `feedback` do alike with a game's results."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from minebank.api.arguments import listed
from minebank.api.banks import Bank
from minebank.engine.errors import BadInputError
from minebank.formats.tables.times import Attempt, BoardName, Time
from minebank.pipeline.bank.ids import id_in
from minebank.pipeline.number_text import counted
from minebank.pipeline.packs.stated import labels_of

_LINES_NAMED = 5
_log = logging.getLogger(__name__)


class Skip(NamedTuple):
    why: str


_UNKNOWN = Skip("whose board is not in the bank")
_UNNAMED = Skip("with no id, level or date (YYYY-MM-DD) that the bank knows")
_ZERO = Skip("for level 0 (levels count from 1; if yours count from 0, every board is off by one)")
_REPLACED = Skip("whose board has since been replaced")
_UNCLEAR = Skip("with no id, for a level or date that has had more than one board")


def ids_named(games: Iterable[Time | Attempt]) -> set[str]:
    return set(filter(None, map(id_in, {game.board.id for game in games})))


def board_finder(
    boards: Sequence[tuple[str, Mapping[str, Any]]],
) -> Callable[[BoardName], str | Skip]:
    """From each board's id and labels, make the function that gives the id that a row means."""
    ids: dict[object, str | Skip] = {("level", 0): _ZERO}
    for name, labels in boards:
        earlier = labels.get("replaces") or ()
        ids[name] = name
        for old in earlier:
            ids.setdefault(old, _REPLACED)
        for key in ("level", labels.get("level")), ("date", _day(labels.get("date") or "")):
            if key[1] is not None and (ids.setdefault(key, name) != name or earlier):
                ids[key] = _UNCLEAR
    has_levels = any(labels.get("level") for _, labels in boards)

    @cache
    def find(name: BoardName) -> str | Skip:
        if found := id_in(name.id):
            return ids.get(found, _UNKNOWN)
        if name.level and has_levels:  # then a date is only the day of play
            return ids.get(("level", labels_of({"level": name.level})["level"]), _UNNAMED)
        return ids.get(("date", _day(name.date)), _UNNAMED)

    return find


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    return None


def sources_of(bank: Any) -> list[Any]:
    """Return one source or several as a list, with a path for each open bank."""
    named: list[Any] = [bank] if isinstance(bank, Bank) else listed(bank)
    return [each.path if isinstance(each, Bank) else each for each in named]


def told_of(left_out: Mapping[str, list[int]], path: Path, used: int) -> dict[str, list[int]]:
    """Warn of the rows that were left out, and return their lines. Refuse a file with no others."""
    skipped = {why: sorted(lines) for why, lines in left_out.items()}
    notes = [f"{counted(len(at), 'row')} {why} ({_lines(at)})" for why, at in skipped.items()]
    if not used:
        found = f"it has only {' and '.join(notes)}" if notes else "it has a header, but no rows"
        raise BadInputError(f"{path} has no game to fit: {found}")
    for note in notes:
        _log.warning("%s: skipped %s.", path, note)
    return skipped


def _lines(numbers: list[int]) -> str:
    more = len(numbers) - _LINES_NAMED
    named = ", ".join(map(str, numbers[:_LINES_NAMED])) + f" and {more:,} more" * (more > 0)
    return f"line{'s' * (len(numbers) > 1)} {named}"

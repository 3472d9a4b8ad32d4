"""What `calibrate` and `feedback` do alike with a game's results."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from minebank.api.arguments import listed
from minebank.api.banks import Bank
from minebank.engine.errors import BadInputError
from minebank.pipeline.number_text import counted

_LINES_NAMED = 5
_log = logging.getLogger(__name__)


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

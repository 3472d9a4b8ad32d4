"""Files that have a header of keys, and then sections under headings."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import MAX_SIDE
from minebank.formats.parsed_board import shorten
from minebank.formats.tables.names import meaning_of
from minebank.formats.text.lines import Line
from minebank.formats.text.remarks import Statement, check_plain, check_prose, keys_in
from minebank.formats.text.rows import Row, row_of

GAME_LIMIT = 250_000  # lines of one replay or saved game

_KEY = re.compile(r"([A-Za-z3][\w /]*?) ?:\s*(.*)")


def split_at(lines: Iterable[Line], signature: re.Pattern[str]) -> Iterator[Iterator[Line]]:
    """Part files that were joined, each of which begins with the signature."""
    seen = 0

    def file_of(line: Line) -> int:
        nonlocal seen
        seen += bool(signature.fullmatch(line.text))
        return max(seen, 1)

    for _, file in groupby((line for line in lines if not line.is_blank), file_of):
        yield _limited(file)


def _limited(lines: Iterator[Line]) -> Iterator[Line]:
    yield from islice(lines, GAME_LIMIT)
    for line in lines:
        raise BadInputError(f"{line.origin}: this game is past the limit of {GAME_LIMIT:,} lines")


def split_sections(
    lines: Iterable[Line], heading: re.Pattern[str]
) -> tuple[list[Line], dict[str, list[Line]]]:
    """Return the header, and each section by name, with its heading as its first line."""
    header: list[Line] = []
    sections: dict[str, list[Line]] = {}
    current, is_grid = header, False
    for line in lines:
        if match := heading.fullmatch(line.text):
            if match[1].lower() in sections:
                raise line.fault(f"{line.text} comes twice")
            current = sections[match[1].lower()] = []
            is_grid = match[1].lower() != "events"
        if is_grid and len(current) > MAX_SIDE:
            problem = f"this grid is past the limit of {MAX_SIDE} rows"
            raise BadInputError(f"{current[1].origin}: {problem}")
        current.append(line)
    return header, sections


def header_keys(header: list[Line], others: str) -> list[Statement]:
    """Return what a header says of the board. Keys for other things may hold anything."""
    stated: list[Statement] = []
    for line in header:
        if not (pair := _KEY.fullmatch(line.text)):
            check_prose(line, others)
        elif meaning_of(pair[1]) in ("width", "height", "mines", "mine_count"):
            if not pair[2].isdecimal() or not (keys := list(keys_in(line))):
                raise line.fault(f"{pair[1]} must be a whole number, not {shorten(pair[2])!r}")
            stated += keys
        else:
            check_plain(line, others)
    return stated


def section_rows(section: list[Line]) -> list[Row]:
    heading, *lines = section
    if not lines:
        raise heading.fault(f"no rows follow {heading.text}")
    return [row_of(line) for line in lines]

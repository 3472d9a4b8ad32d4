"""Files that have a header of keys, and then sections under headings."""

import re
from itertools import pairwise

from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import shorten
from minebank.formats.tables.names import meaning_of
from minebank.formats.text.lines import Line
from minebank.formats.text.remarks import Statement, check_prose, keys_in
from minebank.formats.text.rows import Row, row_of

_KEY = re.compile(r"([A-Za-z3][\w /]*?) ?:\s*(.*)")


def split_at(lines: list[Line], signature: re.Pattern[str]) -> list[list[Line]]:
    """Part files that were joined, each of which begins with the signature."""
    lines = [line for line in lines if not line.is_blank]
    firsts = [at for at, line in enumerate(lines) if signature.fullmatch(line.text)]
    return [lines[begin:end] for begin, end in pairwise([0, *firsts[1:], len(lines)])]


def split_sections(
    lines: list[Line], heading: re.Pattern[str]
) -> tuple[list[Line], dict[str, list[Line]]]:
    """Return the header, and each section by name, with its heading as its first line."""
    header: list[Line] = []
    sections: dict[str, list[Line]] = {}
    current = header
    for line in lines:
        if match := heading.fullmatch(line.text):
            if match[1].lower() in sections:
                raise BadInputError(f"{line.origin}: {line.text} comes twice")
            current = sections[match[1].lower()] = []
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
                raise BadInputError(
                    f"{line.origin}: {pair[1]} must be a whole number, not {shorten(pair[2])!r}"
                )
            stated += keys
    return stated


def section_rows(section: list[Line]) -> list[Row]:
    heading, *lines = section
    if not lines:
        raise BadInputError(f"{heading.origin}: no rows follow {heading.text}")
    return [row_of(line) for line in lines]

"""One reading for a whole text. Its top tells the format, and every line is held to it."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice

from minebank.engine.errors import BadInputError
from minebank.formats import bank_ids
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import Line, ParsedBoard
from minebank.formats.programs import jsminesweeper, mbf, metasweeper, pasted, rawvf, tatham_save
from minebank.formats.tables import csv_reading, json_reading
from minebank.formats.text import grids
from minebank.formats.text.grid_finding import has_common_row
from minebank.formats.text.remarks import BROKEN_ID, check_remarks
from minebank.formats.text.rows import row_of
from minebank.pipeline.bank.ids import BANK_ID

LINE_LIMIT = 2**20  # characters, which the largest board stays under; JSON has no limit

# Only so much is searched for the format, so that a huge file of something else is refused quickly.
_HEAD_LINES, _HEAD_WIDTH = 1000, 2000
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\xad]")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around what was copied from a chat


def tidy(text: str) -> str:
    """Undo a word processor's ellipses and no-break spaces, and a chat's fences."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return _FENCE.sub("", text) if "```" in text else text


def lines_of(text: str, source: str) -> Iterator[Line]:
    """Yield the lines that are not empty. One of spaces or empty cells may be a grid's row."""
    number, counted = 1, 0
    for match in re.finditer(".+", text):
        number, counted = number + text.count("\n", counted, match.start()), match.end()
        line = Line(number, match[0].strip(), source, match[0])
        if len(line.raw) > LINE_LIMIT:
            raise BadInputError(
                f"{line.origin}: this is past the limit of {LINE_LIMIT:,} characters"
            )
        yield line


def head_of(text: str, source: str) -> list[Line]:
    top = islice((line for line in lines_of(text, source) if not line.is_blank), _HEAD_LINES)
    return [line._replace(text=line.text[:_HEAD_WIDTH], raw=line.raw[:_HEAD_WIDTH]) for line in top]


def read_text(
    text: str,
    source: str,
    choices: Choices,
    named: Callable[[Iterator[ParsedBoard]], Iterator[ParsedBoard]],
) -> Iterator[ParsedBoard]:
    """Yield a text's boards. `named` gives formats that lack a start the one in the file's name."""
    text = tidy(text)
    if begin := json_reading.JSON_START.search(text, endpos=_HEAD_LINES * _HEAD_WIDTH):
        check_remarks(lines_of(text[: begin.start()], source), "the JSON below")
        return json_reading.read_json(text, begin.start(), source, choices)
    head, lines = head_of(text, source), lines_of(text, source)
    if tatham_save.is_save_file(head):
        return tatham_save.read_save_file(list(lines))
    if rawvf.is_rawvf(head):
        return rawvf.read_rawvf(list(lines), choices)
    if metasweeper.is_board_file(head):
        return metasweeper.read_board_file(list(lines), choices)
    has_ids = any(pasted.is_pasted(line.text) for line in head)
    for at, line in enumerate(head):
        if delimiter := csv_reading.header_delimiter(line, has_ids):
            check_remarks(head[:at], "the table below")
            return csv_reading.read_csv(text, line, delimiter, choices)
    if has_ids or any(BROKEN_ID.search(line.text) for line in head[:1]):
        return pasted.read_pasted(lines)
    if jsminesweeper.is_mine_file(head):
        return named(jsminesweeper.read_mine(lines))
    if "grid" in choices or ("hex" not in choices and has_common_row(head)):
        return grids.read_grids(list(lines), choices)
    if any(re.search(r"\d", line.text) or row_of(line).is_whole for line in head):
        return _read_digits(list(lines), head, choices, named)
    return iter(())


def _read_digits(
    lines: list[Line],
    head: list[Line],
    choices: Choices,
    named: Callable[[Iterator[ParsedBoard]], Iterator[ParsedBoard]],
) -> Iterator[ParsedBoard]:
    """Read what may be MBF in hex, a grid of numbers, or a bank's ids, by which of them fits."""
    hexes = [line.text for line in head if mbf.is_hex(line.text)]
    as_hex = _attempt(mbf.read_hex(lines)) if hexes else []
    like_hex = any(re.search(r"[a-fA-F]|\b0\d\b.\d\d\b", text) for text in hexes)
    is_hex = "hex" in choices or (like_hex and isinstance(as_hex, list) and as_hex)
    as_grids = [] if is_hex else _attempt(grids.read_grids(lines, choices))
    if isinstance(as_hex, list) and as_hex:
        if isinstance(as_grids, list) and as_grids:
            problem = f"{as_hex[0].origin}: these digits may be a grid, or MBF in hex"
            raise choices.refusal(problem, "grid", "hex")
        return named(iter(as_hex))
    if isinstance(as_grids, list) and as_grids:
        return iter(as_grids)
    ids = [each for line in head for each in BANK_ID.findall(line.text)]
    like_ids = any(re.search("[a-fA-F]", each) for each in ids) or (ids and not as_grids)
    if like_ids and any(BANK_ID.match(line.text.lstrip('",; \t')) for line in head):
        return bank_ids.read_bank_ids(lines, choices)
    for outcome in (as_hex, as_grids) if like_hex else (as_grids, as_hex):
        if isinstance(outcome, BadInputError):
            raise outcome
    return iter(())


def _attempt(boards: Iterator[ParsedBoard]) -> list[ParsedBoard] | BadInputError:
    try:
        return list(boards)
    except BadInputError as error:
        return error

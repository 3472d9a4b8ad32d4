"""One reading for a whole text. Its top tells the format, and every line is held to it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from minebank.engine.errors import BadInputError
from minebank.formats import bank_ids, svg
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import NoBoardsError, ParsedBoard, TwoReadingsError, tidy
from minebank.formats.programs import jsminesweeper, mbf, metasweeper, pasted, rawvf, tatham
from minebank.formats.stated_grid import UNSTATED
from minebank.formats.tables import csv_reading, json_reading
from minebank.formats.text import boards, shapes
from minebank.formats.text.frames import unwrapped
from minebank.formats.text.habits import is_sure_row
from minebank.formats.text.lines import HEAD_LINES, HEAD_WIDTH, Lines
from minebank.formats.text.remarks import BROKEN_ID, check_remarks
from minebank.formats.text.rows import row_of
from minebank.pipeline.bank.ids import BANK_ID


def read_text(
    text: str,
    source: str,
    choices: Choices,
    named: Callable[[Iterator[ParsedBoard]], Iterator[ParsedBoard]],
) -> Iterator[ParsedBoard]:
    """Yield a text's boards. `named` gives formats that lack a start the one in the file's name."""
    lines = Lines(svg.json_in(text) or text, source, choices)
    text = lines.text
    if json_reading.JSON_START.search(tidy(text[: HEAD_LINES * HEAD_WIDTH])):
        text = json_reading.tidy_around_strings(text)
        if begin := json_reading.JSON_START.search(text):
            check_remarks(Lines(text[: begin.start()], source), "the JSON below")
            return json_reading.read_json(text, begin.start(), source, choices)
    head = lines.head
    if any(shapes.HEADER.match(line.text) for line in head):
        return boards.read_grids(lines, choices)
    if tatham.is_save_file(head):
        return tatham.read_save_file(lines)
    if rawvf.is_rawvf(head):
        return rawvf.read_rawvf(lines, replace(choices, grid=UNSTATED))
    if metasweeper.is_board_file(head):
        return metasweeper.read_board_file(lines, replace(choices, grid=UNSTATED))
    has_ids = any(pasted.is_pasted(line.text) for line in head)
    for at, line in enumerate(head):
        if delimiter := csv_reading.header_delimiter(line, has_ids, choices):
            check_remarks(head[:at], "the table below")
            return csv_reading.read_csv(text, line, delimiter, choices)
    if has_ids or any(BROKEN_ID.search(line.text) for line in head[:1]):
        return pasted.read_pasted(lines)
    if jsminesweeper.is_mine_file(head):
        return named(jsminesweeper.read_mine(lines))
    head = list(unwrapped(head))
    if (
        "grid" in choices
        or choices.marks
        or shapes.is_known(choices)
        or ("hex" not in choices and any(map(is_sure_row, map(row_of, head))))
    ):
        return boards.read_grids(lines, choices)
    if any(re.search(r"\d", line.text) or not row_of(line).stray() for line in head):
        return _read_digits(lines, choices, named)
    return _no_boards(lines)


def _no_boards(lines: Lines) -> Iterator[ParsedBoard]:
    if len(lines.head) == HEAD_LINES:
        raise NoBoardsError(
            f"{lines.source} holds no board in its first {HEAD_LINES:,} lines, which is the limit "
            "for what stands above one"
        )
    return iter(())


def _read_digits(
    lines: Lines,
    choices: Choices,
    named: Callable[[Iterator[ParsedBoard]], Iterator[ParsedBoard]],
) -> Iterator[ParsedBoard]:
    """Read what may be MBF in hex, a grid of numbers, or a bank's ids, by which of them fits."""
    head = lines.head
    hexes = [line.text for line in head if mbf.may_begin_a_board(line.text)]
    as_hex = _attempt(mbf.read_hex(lines)) if hexes else []
    like_hex = any(re.search(r"[a-fA-F]|\b0\d\b.\d\d\b", text) for text in hexes)
    is_hex = "hex" in choices or (like_hex and isinstance(as_hex, list) and as_hex)
    as_grids = [] if is_hex else _attempt(boards.read_grids(lines, choices))
    if isinstance(as_hex, list) and as_hex:
        if isinstance(as_grids, list) and as_grids:
            problem = f"{as_hex[0].origin}: these digits may be a grid, or MBF in hex"
            raise TwoReadingsError(problem, "grid", "hex")
        # Any eight digits that end in four zeros would pass for a board with no mines.
        if isinstance(as_grids, BadInputError) and not all(one.board.mines for one in as_hex):
            raise as_grids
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
    return _no_boards(lines)


def _attempt(boards: Iterator[ParsedBoard]) -> list[ParsedBoard] | BadInputError:
    try:
        return list(boards)
    except BadInputError as error:
        return error

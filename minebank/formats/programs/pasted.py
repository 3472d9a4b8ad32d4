"""Boards that fit on a line, as people paste them: Tatham IDs and links."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.tiling import DRAWN, KINDS
from minebank.formats.parsed_board import ParsedBoard, shorten
from minebank.formats.programs.links import parse_link
from minebank.formats.programs.own_links import CHECK_DIGITS, parse_shared
from minebank.formats.programs.tatham import parse_id
from minebank.formats.tables.geometry import OTHER_GRID
from minebank.formats.text.lines import Line
from minebank.formats.text.remarks import BROKEN_ID, check_remarks

_PARAMETERS = (
    r"(?:n\d{1,9}|p[\d.]{1,20})?(?:[a-z]?t\d{1,9})?[a-z]?(?:x\d{1,9}y\d{1,9}a?)?(?:t\d{1,9})?"
)
_COMMA = "(?:,|%2c)"
_START = rf"\d{{1,9}}{_COMMA}\d{{1,9}}{_COMMA}"
_ID_HEAD = (
    rf"(?<![0-9a-z])(?:\d{{1,9}}(?:x\d{{1,9}}|(?=n\d)){_PARAMETERS}(?:[:#]|%3a|%23)"
    # One number is a square's size only before a layout: 12:30 is a time.
    rf"|\d{{1,9}}{_PARAMETERS}(?::|%3a)(?={_START}[um]|[um][a-f]*\d))"
)
# What our own ID has before its size, or any part of that: without it, the board would be plain.
_GRID = (
    rf"(?:#[0-9a-f]{{{CHECK_DIGITS}}}/(?:[^\s:#-]*+-)+"
    rf"|(?<![0-9a-z])(?:{'|'.join(KINDS)}|{DRAWN}(?:-[0-9a-z.,%]++){{3}}|wrap|gaps[0-9a-f]++"
    rf"|(?:{OTHER_GRID})[a-z]*+|[a-z]++(?=-wrap-|-gaps[0-9a-f]++-))"
    r"(?:-wrap)?(?:-gaps\w++)?-)"
)
# Our own link, cut short before its layout, and perhaps inside its first word.
_BEGUN = "|".join(kind[: end + 1] for kind in (*KINDS, DRAWN) for end in range(len(kind)))
_CUT = rf"#[0-9a-f]{{{CHECK_DIGITS}}}/(?:{_BEGUN})\b\S*"
_PASTED = re.compile(
    rf"(?P<own>{_GRID}{_ID_HEAD}(?:{_START})?[^\s;|,\"]+|{_CUT})"
    rf"|(?P<id>{_ID_HEAD}(?:{_START})?[^\s;|,\"]+)"
    r"|(?P<link>(?=[bm]=|start=)(?:(?<=[?&])|(?<![^\s\"'<(,;])(?=\S{0,4000}[&;][bm]=))"
    r"(?:b|m|start(?==\d+&\S{0,4000}m=))=(?:&amp;|#start=\d+,|[^\s\",;|])+)",
    re.IGNORECASE,
)
# An ID whose commas gained a space, or that a spreadsheet cut into three cells.
_SPLIT_ID = re.compile(
    rf'({_ID_HEAD}) ?(\d{{1,9}})"?[,;\t] ?"?(\d{{1,9}})"?[,;\t] ?"?(?=\w)', re.IGNORECASE
)
_AROUND = "\"'`<>()[],;.\u201c\u201d\u2018\u2019"
_OWN_CHECK = re.compile(f"#[0-9a-f]{{{CHECK_DIGITS}}}/", re.IGNORECASE)  # in a static game's link
_LONG_HEX = re.compile("[0-9a-f]{17}", re.IGNORECASE)  # what is left of a board that lost its size


def is_pasted(text: str) -> bool:
    """Whether this text holds an ID or a link."""
    has_mark = any(mark in text for mark in ":#=%")  # spares long rows of numbers the search
    return has_mark and bool(_PASTED.search(text) or _SPLIT_ID.search(text))


def parse_pasted(text: str) -> list[Board]:
    """Return the boards of the IDs and links in a line, whatever words stand around them."""
    text = _SPLIT_ID.sub(r"\1\2,\3,", text)
    boards = []
    for match in _PASTED.finditer(text):
        bare, before = match[0].strip(_AROUND), text[max(match.start() - 8, 0) : match.start()]
        if match["own"]:
            board = parse_shared(bare)
        elif match["id"] and _OWN_CHECK.fullmatch(before):
            board = parse_shared(before + bare)
        else:
            board = (parse_id if match["id"] else parse_link)(unquote(bare))
        if match["id"] and not re.match(r"\d+x", match[0], re.IGNORECASE):
            _check_not_cut(before[-4:], board)
        boards.append(board)
    if BROKEN_ID.search(rest := _PASTED.sub(" ", text)) or (not boards and _LONG_HEX.search(rest)):
        raise BadInputError(f"{shorten(rest.strip())!r} is not a whole ID or link")
    return boards


def _check_not_cut(before: str, board: Board) -> None:
    """Refuse `4 3:...`, which may be a 3x3 board after a number, or 4x3 with a slip."""
    number = re.search(r"(\d+)\D$", before)
    width = int(number[1]) if number else board.width
    if width != board.width and (width * board.height + 3) // 4 == (board.layout.size + 3) // 4:
        raise BadInputError("this ID's size is not clear; write it as WxH")


def read_pasted(lines: Iterable[Line]) -> Iterator[ParsedBoard]:
    for line in lines:
        with line.blamed():
            boards = parse_pasted(line.text)
        if not boards:
            check_remarks([line], "the IDs and links in this file")
        yield from (ParsedBoard(board, line.origin) for board in boards)

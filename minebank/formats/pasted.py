"""Boards that fit on a line, as people paste them: Tatham IDs and links."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.links import parse_link
from minebank.formats.parsed_board import Line, ParsedBoard, located, shorten
from minebank.formats.tatham import parse_id

_ID_HEAD = r"(?<![0-9a-z])\d{1,9}x\d{1,9}(?:n\d{1,9})?[a-z]?(?:[:#]|%3a|%23)"
_PASTED = re.compile(
    rf"(?P<id>{_ID_HEAD}[^\s;|]+)|(?P<link>(?<![^\s?&\"'<(])(?:b|m|start)=\S+)", re.IGNORECASE
)
# An ID whose commas gained a space, or that a spreadsheet cut into three cells.
_SPLIT_ID = re.compile(
    rf'({_ID_HEAD}) ?(\d{{1,9}})"?[,;\t] ?"?(\d{{1,9}})"?[,;\t] ?"?(?=\w)', re.IGNORECASE
)
_AROUND = "\"'`<>()[],;.\u201c\u201d\u2018\u2019"
# What is left of a board whose size was lost, or a board in another format: never a title.
_REMAINS = re.compile(r"\d,[um][0-9a-f]{3}|[0-9a-f]{17}|[.*]\*\.|\.\*[.*]", re.IGNORECASE)


def is_pasted(text: str) -> bool:
    """Whether this text holds an ID or a link."""
    return bool(_PASTED.search(text) or _SPLIT_ID.search(text))


def parse_pasted(text: str) -> list[Board]:
    """Return the boards of the IDs and links in a line, whatever words stand around them."""
    return [
        (parse_id if match["id"] else parse_link)(unquote(match[0].strip(_AROUND)))
        for match in _PASTED.finditer(_SPLIT_ID.sub(r"\1\2,\3,", text))
    ]


def read_pasted(lines: Iterable[Line]) -> Iterator[ParsedBoard]:
    for line in lines:
        with located(line.origin):
            boards = parse_pasted(line.text)
            if not boards and _REMAINS.search(line.text):
                raise BadInputError(
                    f"{shorten(line.text)!r} is not a whole ID or link, as the other lines are"
                )
        yield from (ParsedBoard(board, line.origin) for board in boards)

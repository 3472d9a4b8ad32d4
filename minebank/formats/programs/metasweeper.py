"""Metasweeper's `.board` files: keys, a layout under `[real]`, and a position under `[view]`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ParsedBoard, PositionError
from minebank.formats.text.lines import Line
from minebank.formats.text.marks import board_of, check_clues, letters_of
from minebank.formats.text.remarks import Statement, as_stated
from minebank.formats.text.rows import Row
from minebank.formats.text.sections import header_keys, section_rows, split_at, split_sections

VIEW_MARKS = "012345678UF?X@#*."

_SIGNATURE = re.compile(r"# ?minesweeper-board\b.*", re.I)
_HEADING = re.compile(r"\[(real|view)\]", re.I)
_COMMENT = re.compile(r"#\s.*|#.*[a-z]{3}.*")  # a view's row may begin with #, a wrong flag


def is_board_file(head: list[Line]) -> bool:
    return any(_SIGNATURE.fullmatch(line.text) or _HEADING.fullmatch(line.text) for line in head)


def board_files(lines: Iterable[Line]) -> Iterator[tuple[list[Statement], dict[str, list[Row]]]]:
    """Yield what each file's header states, and the rows of its sections."""
    for file in split_at(lines, _SIGNATURE):
        first = next(file)
        kept = (line for line in chain([first], file) if not _COMMENT.fullmatch(line.text))
        header, sections = split_sections(kept, _HEADING)
        stated = header_keys(header, "this .board file")
        if not sections:
            raise BadInputError(f"{first.origin}: this .board file has no [real] or [view]")
        yield stated, {name: section_rows(section) for name, section in sections.items()}


def read_board_file(lines: Iterable[Line], choices: Choices) -> Iterator[ParsedBoard]:
    for stated, sections in board_files(lines):
        real, view = sections.get("real"), sections.get("view", [])
        if not real:
            raise PositionError.at(view[0].line.origin)
        board = as_stated(board_of(real, choices)[0], stated)
        if view:
            letters = letters_of(view, board.width, VIEW_MARKS)
            if len(view) != board.height:
                raise view[0].line.fault(
                    f"[view] has {len(view)} rows, but [real] has {board.height}"
                )
            check_clues(letters, board.layout, view)
        yield ParsedBoard(board, real[0].line.origin)

"""From what a user names to puzzles, or else to boards."""

import os
from collections.abc import Sequence
from dataclasses import replace

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats import reading
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ParsedBoard, PositionError
from minebank.formats.programs.puzz_link import PUZZLES_FILE, ParsedPuzzle, read_puzzles
from minebank.formats.sources import BUILTIN, is_bank_file
from minebank.formats.stated_grid import StatedGrid
from minebank.formats.text.positions import read_positions
from minebank.pipeline.files import decode, read_bytes, user_path

_PASTED = "the pasted text"


def read_puzzles_or_boards(
    source: str | os.PathLike[str], choices: Choices, has_total: bool = False
) -> Sequence[ParsedPuzzle | ParsedBoard]:
    """Read one source. A folder that `minebank puzzles` wrote stands for its puzzles.json."""
    path = user_path(source)
    if source and reading.stands_for_its_folder(path / PUZZLES_FILE, "clues"):
        path /= PUZZLES_FILE
    # Unlike Path's, this answers False for a link that is too long to be a file's name.
    exists = source and source != BUILTIN and os.path.exists(path)  # noqa: PTH110
    is_pasted = isinstance(source, str) and not exists
    if source == "-":
        data, origin, name = reading.read_stdin(), "standard input", ""
    elif exists and not path.is_dir() and not is_bank_file(path):
        data, origin, name = read_bytes(path, reading.FILE_LIMIT), str(path), path.name.lower()
    elif is_pasted and (puzzles := read_puzzles(str(source), _PASTED, False)):
        return [puzzle.on(choices.grid) for puzzle in puzzles]
    elif is_pasted and "\n" in str(source).strip():
        data, origin, name = str(source).encode(errors="replace"), _PASTED, ""
    else:
        return list(reading.read_boards([source], choices))
    # A pipe can be read only once, so every reading comes from the same bytes.
    if puzzles := read_puzzles(decode(data) or "", origin):
        return [puzzle.on(choices.grid) for puzzle in puzzles]
    if "puzzle" in choices or choices.values("hidden") or choices.values("flag"):
        return _drawn_puzzles(data, origin, choices)
    choices = replace(choices, warned=set())
    try:
        boards = reading.at_least_one(reading.read_data(data, origin, name, choices), origin)
        return list(reading.on_given_grid(boards, choices))
    except PositionError as error:
        return _drawn_puzzles(data, origin, choices, None if has_total else error)


def _drawn_puzzles(
    data: bytes, origin: str, choices: Choices, if_played: BadInputError | None = None
) -> list[ParsedPuzzle]:
    """Read grids of numbers as puzzles. One that a game could have left is taken only if asked."""
    text = decode(data) or ""
    if if_played and text.lstrip().startswith(("{", "[[")):
        raise if_played
    puzzles = []
    for found in read_positions(text, origin, choices):
        if if_played and found.could_be_played:
            raise PositionError(
                f"{if_played}, and {option('read_as', 'puzzle')} grades it as a puzzle"
            )
        puzzle = ParsedPuzzle(found.shown, found.origin, mine_count=found.mine_count)
        puzzles.append(puzzle.on(StatedGrid.of(found.grid)))
    return puzzles

"""From what a user names to puzzles, or else to boards."""

import os
from collections.abc import Sequence

from minebank.formats import reading
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ParsedBoard
from minebank.formats.programs.puzz_link import PUZZLES_FILE, ParsedPuzzle, read_puzzles
from minebank.formats.sources import BUILTIN, is_bank_file
from minebank.pipeline.files import decode, read_bytes, user_path


def read_puzzles_or_boards(
    source: str | os.PathLike[str], choices: Choices
) -> Sequence[ParsedPuzzle | ParsedBoard]:
    """Read one source. A folder that `minebank puzzles` wrote stands for its puzzles.json."""
    path = user_path(source)
    if source and reading.stands_for_its_folder(path / PUZZLES_FILE, "clues"):
        path /= PUZZLES_FILE
    # Unlike Path's, this answers False for a link that is too long to be a file's name.
    exists = source and source != BUILTIN and os.path.exists(path)  # noqa: PTH110
    if source == "-":
        data, origin, name = reading.read_stdin(), "standard input", ""
    elif exists and not path.is_dir() and not is_bank_file(path):
        data, origin, name = read_bytes(path, reading.FILE_LIMIT), str(path), path.name.lower()
    else:
        is_pasted = isinstance(source, str) and not exists
        puzzles = read_puzzles(str(source), "the pasted text", False) if is_pasted else []
        return puzzles or list(reading.read_boards([source], choices))
    # A pipe can be read only once, so the boards come from the same bytes.
    return read_puzzles(decode(data) or "", origin) or list(
        reading.at_least_one(reading.read_data(data, origin, name, choices), origin)
    )

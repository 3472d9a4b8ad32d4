"""From what a user names to boards. A file's content, not its name, tells its format."""

import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats import bank_ids
from minebank.formats.advice import advised
from minebank.formats.choices import NO_CHOICES, Choices
from minebank.formats.parsed_board import NoBoardsError, ParsedBoard, located, shorten
from minebank.formats.programs import mbf, pasted, toollib
from minebank.formats.programs.puzz_link import PUZZLES_FILE, read_puzzles
from minebank.formats.sources import (
    BUILTIN,
    PARQUET_MAGIC,
    bank_path,
    is_bank_file,
)
from minebank.formats.stated_grid import UNSTATED, StatedGrid
from minebank.formats.tables import sqlite
from minebank.formats.tables.fields import check_bank_id
from minebank.formats.text.reading import read_text
from minebank.pipeline.bank.ids import id_in
from minebank.pipeline.files import decode, read_bytes, user_path
from minebank.pipeline.outputs.rule import is_signed
from minebank.pipeline.outputs.switch import check_not_half_switched
from minebank.pipeline.report import PAGE, SIGNATURES

FILE_LIMIT = 2**27  # bytes; a bank is read in pieces, and has no limit
SQUARE_LIMIT = 2**27  # in a file's boards, which a few bytes could otherwise make endless
CAMPAIGN_FILE = "levels.json"

_MEANINGS = ["mine", "safe"]
_BOARD_SUFFIXES = (".mbf", ".abf")
_PAGE_SUFFIXES = (".html", ".pdf", ".svg")
_CONTROLS = [chr(code) for code in range(32) if chr(code) not in "\t\n\v\f\r\x1b"]
_START_IN_NAME = re.compile(r"start[-_ =]?x?(\d{1,3})[-_,xy]{1,2}(\d{1,3})(?!\d)", re.IGNORECASE)

_log = logging.getLogger(__name__)


def read_boards(
    sources: Iterable[str | os.PathLike[str] | Board], choices: Choices = NO_CHOICES
) -> Iterator[ParsedBoard]:
    """Yield the boards of files, folders, banks, pasted IDs and links, and `-`, standard input.

    A `Board` is named by its place among the sources. A grid comes with the `choices`.
    """
    for number, source in enumerate(sources, 1):
        if isinstance(source, Board):
            yield from on_given_grid([ParsedBoard(source, f"board {number}")], choices)
        else:
            name = "standard input" if source == "-" else str(source)
            yield from on_given_grid(at_least_one(_read_source(source, choices), name), choices)


def on_given_grid(boards: Iterable[ParsedBoard], choices: Choices) -> Iterator[ParsedBoard]:
    """Refuse a board whose format has put it on another grid than the user gave."""
    for found in boards:
        if choices.grid is not UNSTATED:
            with located(found.origin):
                StatedGrid.of(found.board.grid).under(choices.grid)
        yield found


def read_data(
    data: bytes, source: str, name: str = "", choices: Choices = NO_CHOICES
) -> Iterator[ParsedBoard]:
    """Yield the boards in a file's bytes. Its `name` may give the start that MBF lacks."""
    most = max(SQUARE_LIMIT, 8 * len(data))  # a large file may hold a bit for each square
    squares = 0
    for found in advised(partial(_read_data, data, source, name), choices, len(data), _MEANINGS):
        if not squares:
            check_bank_id(found, choices)
        if (squares := squares + found.board.layout.size) > most:
            raise BadInputError(
                f"{found.origin}: the boards up to here are past the limit of {most:,} squares "
                "for a file of this size"
            )
        yield found


def _read_data(data: bytes, source: str, name: str, choices: Choices) -> Iterator[ParsedBoard]:
    if data.startswith(sqlite.MAGIC):
        return sqlite.read_sqlite(data, source, choices)
    if data.startswith(PARQUET_MAGIC):
        raise BadInputError(f"{source} is a bank, which cannot come through a pipe; name its file")
    if data.startswith(b"%PDF-"):  # which can be all text, with long runs of hex
        return iter(())
    if mbf.is_whole_mbf(data):
        with suppress(BadInputError):  # it may be text of just that length
            return _with_start([ParsedBoard(mbf.parse_mbf(data), source)], name)
    if text := as_text(data):
        return read_text(text, source, choices, lambda boards: _with_start(boards, name))
    if suffix := toollib.replay_suffix(data, name):
        return iter([ParsedBoard(toollib.read_binary(data, suffix, source).board, source)])
    if not (mbf.is_whole_mbf(data) or mbf.resembles_mbf(data) or name.endswith(_BOARD_SUFFIXES)):
        return iter(())
    with located(source):  # MBF with a fault, in itself or in its name, which this names
        found = ParsedBoard(mbf.parse_mbf(data), source)
    return _with_start([found], name)


def as_text(data: bytes) -> str | None:
    """Return a file's text, or None if it is binary."""
    text = decode(data)
    if not text or any(control in text for control in _CONTROLS):
        return None
    # A short MBF board passes for UTF-16, but then has no ASCII in it.
    return text if b"\0" not in data or re.search("[\n -~]", text) else None


def _read_source(source: str | os.PathLike[str], choices: Choices) -> Iterator[ParsedBoard]:
    path = user_path(source)
    if not isinstance(source, str):  # a Path is never a word or pasted text
        return _read_folder(path, choices) if path.is_dir() else _read_file(path, choices)
    if source == "-":
        return read_data(read_stdin(), "standard input", choices=choices)
    if source == BUILTIN:
        return _read_bank(bank_path(source), source, choices)
    # Unlike Path's, these answer False for an ID that is too long to be a file's name.
    if source and os.path.isdir(path):  # noqa: PTH112
        return _read_folder(path, choices)
    if source and os.path.exists(path):  # noqa: PTH110
        return _read_file(path, choices)
    origin = shorten(source)
    is_text = "\n" in source.strip() or re.match(r'\s*(?:\{|\[\s*[{\["])', source)
    if pasted.is_pasted(source) and not is_text:
        with located(origin):
            return iter([ParsedBoard(board, origin) for board in pasted.parse_pasted(source)])
    if (name := id_in(source)) and not mbf.is_whole_mbf(bytes.fromhex(name)):
        return bank_ids.look_up([(name, origin)], choices)
    if is_text or source.lstrip().startswith("[") or _is_pasted_hex(source):
        return read_data(source.encode(errors="replace"), "the pasted text", choices=choices)
    if read_puzzles(source, "the pasted text", False):
        raise BadInputError(f"{origin} is a puzzle, not a board; minebank audit grades it")
    if re.match("https?://", source):
        raise BadInputError(f"{origin}: this link holds no layout, and minebank fetches nothing")
    raise BadInputError(
        f"cannot read {shorten(source, 200)}: there is no such file or folder, and it is not an "
        "ID or a link"
    )


def _is_pasted_hex(text: str) -> bool:
    return len(text) >= len("04030000") and mbf.is_hex(text)


def at_least_one(boards: Iterator[ParsedBoard], source: str) -> Iterator[ParsedBoard]:
    first = next(boards, None)
    if first is None:
        raise NoBoardsError(
            f"{shorten(source, 200)} holds no board: minebank reads banks, JSON, CSV, text grids, "
            "MBF, .mine and .board files, replays, Tatham IDs and saved games, and links. "
            f"Other marks and names go with {option('read_as')}, such as mine=% or width=x_size"
        )
    yield first
    yield from boards


def read_stdin() -> bytes:
    data = sys.stdin.buffer.read(FILE_LIMIT + 1) if sys.stdin else b""
    if len(data) > FILE_LIMIT:
        raise BadInputError(f"standard input is larger than the limit of {FILE_LIMIT:,} bytes")
    return data


def _read_folder(folder: Path, choices: Choices) -> Iterator[ParsedBoard]:
    """Read every file below a folder, passing over hidden ones and those that hold no board.

    Of a campaign's folder, only the levels are read. A calendar's report needs no mention.
    """
    if stands_for_its_folder(folder / CAMPAIGN_FILE, "chapter"):
        yield from _read_file(folder / CAMPAIGN_FILE, choices)
        return
    if stands_for_its_folder(folder / PUZZLES_FILE, "clues"):
        raise BadInputError(f"{folder} holds puzzles, not boards; minebank audit grades them")
    files = _files_below(folder)
    if any(path.name == "night.json" for path in files):
        live = next((path for path in files if path.name == "current.parquet"), None)
        bank = live or next((path for path in files if path.suffix == ".parquet"), None)
        if bank:
            raise BadInputError(f"{folder} is a nightly folder; name a bank in it, such as {bank}")
    for path in files:
        try:
            yield from at_least_one(_read_file(path, choices), str(path))
        except toollib.NoLibraryError as error:
            _log.warning("Passed over: %s.", shorten(str(error), 400))
        except NoBoardsError:
            if not (path.name == PAGE and is_signed(path, SIGNATURES[PAGE])):
                _log.warning("Passed over %s, which holds no board.", shorten(str(path), 200))


def stands_for_its_folder(file: Path, key: str) -> bool:
    """Whether a file is a campaign's or a booklet's, known by a JSON `key` and not by its name.

    If so it alone is read, and a warning names any other file that may hold boards.
    """
    if not os.path.isfile(file):  # noqa: PTH113 - Path's raises for a link that is too long
        return False
    if f'"{key}"' not in (decode(read_bytes(file, FILE_LIMIT)) or ""):
        return False
    others = [
        str(path.relative_to(file.parent))
        for path in _files_below(file.parent)
        if path != file and path.suffix not in _PAGE_SUFFIXES
    ]
    if others:
        _log.warning("Only %s is read. Passed over: %s.", file, shorten(", ".join(others), 200))
    return True


def _files_below(folder: Path) -> list[Path]:
    check_not_half_switched(folder)
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]


def _read_file(path: Path, choices: Choices) -> Iterator[ParsedBoard]:
    if is_bank_file(path):
        return _read_bank(path, str(path), choices)
    return read_data(read_bytes(path, FILE_LIMIT), str(path), path.name.lower(), choices)


def _read_bank(path: Path, source: str, choices: Choices) -> Iterator[ParsedBoard]:
    from minebank.formats.tables.parquet import read_parquet  # pyarrow is slow to load

    return advised(partial(read_parquet, path, source), choices, path.stat().st_size, [])


def _with_start(boards: Iterable[ParsedBoard], name: str) -> Iterator[ParsedBoard]:
    """Give a file's only board the start in the file's name, as in `level-start-3-4.mbf`."""
    if not (match := _START_IN_NAME.search(name)):
        return iter(boards)
    found = list(boards)
    if len(found) == 1:
        with located(f"{found[0].origin}, by its name"):
            board = Board(
                found[0].board.layout, (int(match[1]), int(match[2])), grid=found[0].board.grid
            )
        found = [ParsedBoard(board, found[0].origin)]
    return iter(found)

"""From what a user names to boards. A file's content, not its name, tells its format."""

import logging
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats import csv_reading, grids, json_reading, mbf, mine, pasted, sqlite
from minebank.formats.parsed_board import Line, NoBoardsError, ParsedBoard, located, shorten
from minebank.formats.sources import (
    BUILTIN,
    PARQUET_MAGIC,
    bank_path,
    is_bank_file,
)
from minebank.pipeline.files import decode, read_bytes, user_path

FILE_LIMIT = 2**27  # bytes; a bank is read in pieces, and has no limit
LINE_LIMIT = 2**20  # characters, which the largest board stays under; JSON has no limit
CAMPAIGN_FILE = "levels.json"

# The top of a text tells its format, so that a huge file of something else is refused quickly.
_HEAD_LINES, _HEAD_WIDTH = 1000, 2000
_FILLED = re.compile(r"\S.*")
_BOARD_SUFFIXES = (".mbf", ".abf")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\xad]")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around what was copied from a chat
_START_IN_NAME = re.compile(r"start[-_ =]?x?(\d{1,3})[-_,xy]{1,2}(\d{1,3})(?!\d)", re.IGNORECASE)

_log = logging.getLogger(__name__)


def read_boards(sources: Iterable[str | os.PathLike[str]]) -> Iterator[ParsedBoard]:
    """Yield the boards of files, folders, banks, pasted IDs and links, and `-`, standard input."""
    for source in sources:
        yield from _at_least_one(
            _read_source(source), "standard input" if source == "-" else str(source)
        )


def read_data(data: bytes, source: str, name: str = "") -> Iterator[ParsedBoard]:
    """Yield the boards in a file's bytes. Its `name` may give the start that MBF lacks."""
    if data.startswith(sqlite.MAGIC):
        return sqlite.read_sqlite(data, source)
    if data.startswith(PARQUET_MAGIC):
        raise BadInputError(f"{source} is a bank, which cannot come through a pipe; name its file")
    if mbf.is_whole_mbf(data):
        with suppress(BadInputError):  # it may be text of just that length
            return _with_start([ParsedBoard(mbf.parse_mbf(data), source)], name)
    text = decode(data)
    if text is not None and not _CONTROLS.search(text):
        return _read_text(text, source, name)
    if not (mbf.is_whole_mbf(data) or mbf.resembles_mbf(data) or name.endswith(_BOARD_SUFFIXES)):
        return iter(())
    with located(source):  # MBF with a fault, in itself or in its name, which this names
        found = ParsedBoard(mbf.parse_mbf(data), source)
    return _with_start([found], name)


def _read_source(source: str | os.PathLike[str]) -> Iterator[ParsedBoard]:
    path = user_path(source)
    if not isinstance(source, str):  # a Path is never a word or pasted text
        return _read_folder(path) if path.is_dir() else _read_file(path)
    if source == "-":
        return read_data(_read_stdin(), "standard input")
    if source == BUILTIN:
        return _read_bank(bank_path(source), source)
    # Unlike Path's, these answer False for an ID that is too long to be a file's name.
    if source and os.path.isdir(path):  # noqa: PTH112
        return _read_folder(path)
    if source and os.path.exists(path):  # noqa: PTH110
        return _read_file(path)
    origin = shorten(source)
    if pasted.is_pasted(source):
        with located(origin):
            return iter([ParsedBoard(board, origin) for board in pasted.parse_pasted(source)])
    if "\n" in source.strip() or source.lstrip().startswith(("{", "[")) or _is_pasted_hex(source):
        return read_data(source.encode(errors="replace"), "the pasted text")
    if re.match("https?://", source):
        raise BadInputError(f"{origin}: this link holds no layout, and minebank fetches nothing")
    raise BadInputError(
        f"cannot read {shorten(source, 200)}: there is no such file or folder, and it is not an "
        "ID or a link"
    )


def _is_pasted_hex(text: str) -> bool:
    return len(text) >= len("04030000") and mbf.is_hex(text)


def _at_least_one(boards: Iterator[ParsedBoard], source: str) -> Iterator[ParsedBoard]:
    first = next(boards, None)
    if first is None:
        raise NoBoardsError(
            f"{shorten(source, 200)} holds no board: minebank reads banks, JSON, CSV, text grids, "
            "MBF, .mine files, Tatham IDs and links"
        )
    yield first
    yield from boards


def _read_stdin() -> bytes:
    data = sys.stdin.buffer.read(FILE_LIMIT + 1) if sys.stdin else b""
    if len(data) > FILE_LIMIT:
        raise BadInputError(f"standard input is larger than the limit of {FILE_LIMIT:,} bytes")
    return data


def _read_folder(folder: Path) -> Iterator[ParsedBoard]:
    """Read every file below a folder, passing over hidden ones and those that hold no board.

    Of a campaign's folder, only the levels are read.
    """
    if (folder / CAMPAIGN_FILE).is_file():
        yield from _read_file(folder / CAMPAIGN_FILE)
        return
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts):
            try:
                yield from _at_least_one(_read_file(path), str(path))
            except NoBoardsError:
                _log.warning("Passed over %s, which holds no board.", shorten(str(path), 200))


def _read_file(path: Path) -> Iterator[ParsedBoard]:
    if is_bank_file(path):
        return _read_bank(path, str(path))
    return read_data(read_bytes(path, FILE_LIMIT), str(path), path.name.lower())


def _read_bank(path: Path, source: str) -> Iterator[ParsedBoard]:
    from minebank.formats.parquet import read_parquet  # pyarrow is slow to load

    return read_parquet(path, source)


def _read_text(text: str, source: str, name: str) -> Iterator[ParsedBoard]:
    if not text.isascii():  # undo a word processor's ellipses and no-break spaces
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    if "```" in text:
        text = _FENCE.sub("", text)
    if begin := json_reading.JSON_START.search(text, endpos=_HEAD_LINES * _HEAD_WIDTH):
        return json_reading.read_json(text, begin.start(), source)
    lines = _lines(text, source)
    top = islice(_lines(text, source), _HEAD_LINES)
    head = [line._replace(text=line.text[:_HEAD_WIDTH]) for line in top]
    for line in head:
        if delimiter := csv_reading.header_delimiter(line):
            return csv_reading.read_csv(text, line, delimiter)
    if any(pasted.is_pasted(line.text) for line in head):
        return pasted.read_pasted(lines)
    if mine.is_mine_file(head):
        return _with_start(mine.read_mine(lines), name)
    if grids.has_grid(head):
        return grids.read_grids(lines, head)
    if any(mbf.is_hex(line.text) for line in head):
        return _with_start(mbf.read_hex(lines), name)
    return iter(())


def _lines(text: str, source: str) -> Iterator[Line]:
    """Yield the lines that hold more than spaces and a spreadsheet's empty cells."""
    number, counted = 1, 0
    for match in _FILLED.finditer(text):
        number, counted = number + text.count("\n", counted, match.start()), match.end()
        line = Line(number, match[0].rstrip(), source)
        if len(line.text) > LINE_LIMIT:
            raise BadInputError(
                f"{line.origin}: this is past the limit of {LINE_LIMIT:,} characters"
            )
        if line.text.strip(',;"\t '):
            yield line


def _with_start(boards: Iterable[ParsedBoard], name: str) -> Iterator[ParsedBoard]:
    """Give a file's only board the start in the file's name, as in `level-start-3-4.mbf`."""
    if not (match := _START_IN_NAME.search(name)):
        return iter(boards)
    found = list(boards)
    if len(found) == 1:
        with located(f"{found[0].origin}, by its name"):
            board = Board(found[0].board.layout, (int(match[1]), int(match[2])))
        found = [ParsedBoard(board, found[0].origin)]
    return iter(found)

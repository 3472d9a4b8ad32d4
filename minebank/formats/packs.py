"""The one way in for a command that takes a bank, a pack or a campaign.

A pack is any file or folder of boards that minebank reads. A campaign is a pack in levels.json.
"""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.formats.parsed_board import NoBoardsError, ParsedBoard, shorten
from minebank.formats.sources import PARQUET_MAGIC, bank_path
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.verify import PackVerification
from minebank.pipeline.number_text import counted
from minebank.pipeline.pace.file import Pace
from minebank.pipeline.packs.board_set import BoardSet

_log = logging.getLogger(__name__)


def is_pack(source: str | os.PathLike[str]) -> bool:
    """Whether a source is to be read as a pack. A missing file or a damaged bank is not."""
    if source == "-":
        return True
    path = bank_path(source)
    with suppress(OSError):
        if not path.is_file():
            return path.exists()  # a folder, or a pipe
        with path.open("rb") as file:
            head = file.read(len(PARQUET_MAGIC))
            file.seek(max(file.seek(0, os.SEEK_END) - len(PARQUET_MAGIC), 0))
            return not (PARQUET_MAGIC.startswith(head) or file.read() == PARQUET_MAGIC)
    return False


def open_boards(
    source: str | os.PathLike[str],
    progress: Callable[[int, int], None] | None = None,
    read: Sequence[ParsedBoard] = (),
    pace: Pace | None = None,
) -> BoardSet:
    """Open a bank, or read a pack. A pack is refused unless every board of it is proved.

    `read` is the pack's boards, if the caller has them: a pipe can be read only once. `pace` is
    that at which the caller gives par, if it does. The pack may have been made at any pace, so its
    par brings a warning only where the default one would take its place unasked.
    """
    if not read and not is_pack(source):
        return BoardSet.of(BankFile(bank_path(source)))
    read = read or _read_pack(source)
    if pace != Pace():
        read = [replace(one, fields={**one.fields, "par_seconds": None}) for one in read]
    boards, found = check_pack(source, None, progress, read)
    if unproved := found.counts["solvability"]:
        first = next(problem for problem in found.problems if problem.promise == "solvability")
        raise BadInputError(
            f"{boards.path} has {counted(unproved, 'board')} that cannot be proved, such as "
            f"{first}; minebank import makes a bank of those that can"
        )
    if wrong := found.counts["scores"] + found.counts["file"] + found.counts["filters"]:
        _log.warning(
            "%s states %s that minebank finds otherwise; minebank verify lists them.",
            boards.path,
            counted(wrong, "fact"),
        )
    return boards


def check_pack(
    source: str | os.PathLike[str],
    pace: Pace | None = None,
    progress: Callable[[int, int], None] | None = None,
    read: Sequence[ParsedBoard] = (),
) -> tuple[BoardSet, PackVerification]:
    """Return those of a pack's boards that are proved, and all that is wrong with it."""
    path, found = bank_path(source), read or _read_pack(source)

    from minebank.pipeline.packs.proving import Entry, prove_pack  # loads LLVM

    entries = [Entry(one.board, _within(path, one.origin), one.fields) for one in found]
    return prove_pack(path, entries, pace or Pace(), progress)


def _read_pack(source: str | os.PathLike[str]) -> list[ParsedBoard]:
    from minebank.formats.reading import read_boards  # all the readers, which a bank does without

    path = bank_path(source)
    try:
        return list(read_boards(["-" if source == "-" else path]))
    except NoBoardsError as error:
        raise BadInputError(
            f"{shorten(str(path), 200)} is not a bank or a pack: it is not a Parquet file, "
            "and holds no board"
        ) from error


def _within(pack: Path, origin: str) -> str:
    """Return an origin without the pack's own folder, since a report may be published."""
    folder = pack if pack.is_dir() else pack.parent
    return shorten(origin.removeprefix(f"{folder}{os.sep}"), 200)

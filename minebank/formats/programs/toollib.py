"""Binary replays, which ms-toollib reads for us. One other process serves all the files."""

import atexit
import json
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError, JobFailedError
from minebank.engine.native.ahead import _can_start_python
from minebank.formats.parsed_board import NoBoardsError, located
from minebank.formats.programs.mouse import Event, Replay
from minebank.pipeline.extras import how_to_add

SUFFIXES = (".avf", ".rmv", ".mvf", ".evf")
REPLAY_LIMIT = 2**22  # bytes
SECONDS, MEMORY = 20, 2**30  # for one replay

_SCRIPT = Path(__file__).with_name("toollib_process.py")
_lock = threading.Lock()
_children: dict[int, "subprocess.Popen[bytes]"] = {}  # by parent, so that a fork starts its own
_folders: dict[int, str] = {}  # where they run: the library writes crash.log there as it aborts


class NoLibraryError(NoBoardsError):
    """A binary replay, where the library that reads it is not installed."""


def replay_suffix(data: bytes, name: str) -> str | None:
    """Return the suffix of a binary replay's format. Only RMV says in its bytes what it is."""
    if data.startswith(b"*rmv"):
        return ".rmv"
    return next((suffix for suffix in SUFFIXES if name.endswith(suffix)), None)


def read_binary(data: bytes, suffix: str, source: str) -> Replay:
    what = f"{source} is a binary replay"
    if not find_spec("ms_toollib"):
        raise NoLibraryError(f"{what}, which needs ms-toollib; {how_to_add('replays')}")
    if len(data) > REPLAY_LIMIT:
        raise BadInputError(f"{what} that is larger than the limit of {REPLAY_LIMIT:,} bytes")
    with _lock:
        began = time.monotonic()
        answer = _ask(suffix, data)
    found = json.loads(answer) if answer else {}
    if not any(found.get("layout", ())):  # it takes some junk for a board with no squares
        if time.monotonic() - began > SECONDS:
            raise BadInputError(f"{what} that ms-toollib did not read within {SECONDS} seconds")
        raise BadInputError(
            f"{what} that ms-toollib cannot read: it is damaged, or is of a version of "
            f"{suffix} that the library does not know"
        )
    with located(source):
        board = Board(found["layout"])
    return Replay(board, [Event(ms, what, (x, y)) for ms, what, (x, y) in found["events"]])


def _ask(suffix: str, data: bytes) -> bytes:
    """Return the child's answer, or nothing if the file ended it."""
    answer = b""
    try:
        child = _running_child()
        assert child.stdin and child.stdout
        with suppress(OSError):
            pickle.dump((suffix, data), child.stdin)
            child.stdin.flush()
            answer = child.stdout.readline()
    finally:
        if not answer.endswith(b"\n"):  # after Ctrl-C too, or the next file would get this answer
            answer = b""
            _stop_child()
    return answer


def _running_child() -> "subprocess.Popen[bytes]":
    if (child := _children.get(os.getpid())) and child.poll() is None:
        return child
    _stop_child()
    if _can_start_python():
        folder = _folders[os.getpid()] = mkdtemp(prefix="minebank-replays-")
        paths = (Path(each).absolute() for each in sys.path)
        child = _children[os.getpid()] = subprocess.Popen(
            [sys.executable, "-P", _SCRIPT, str(SECONDS), str(MEMORY), *paths],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if child.stdout and child.stdout.readline():
            return child
    raise JobFailedError("binary replays need ms-toollib in a second Python, which did not start")


@atexit.register
def _stop_child() -> None:
    if child := _children.pop(os.getpid(), None):
        with suppress(OSError), child:
            child.kill()
    if folder := _folders.pop(os.getpid(), None):
        rmtree(folder, ignore_errors=True)

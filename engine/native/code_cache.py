"""Compiled kernels on disk.

numba's own cache goes stale when a kernel in another file changes. Here each compiled kernel is
one file, named by a hash of its module and of all that the module imports. The files lie outside
the package, which may be read-only.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from minebank.engine.native import machine
from minebank.engine.native.source_hash import hash_of_sources

_CHECKSUM = 32  # bytes


def path_for(function: Callable[..., Any], kinds: object) -> Path | None:
    """Return where a kernel's code for these kinds of argument belongs, if it can be kept."""
    module, folder = function.__module__, _folder()
    if folder is None or not module.startswith("minebank."):
        return None
    with suppress(OSError):
        key = repr((hash_of_sources(module), module, kinds, machine.identity()))
        digest = hashlib.sha256(key.encode()).hexdigest()[:24]
        return folder / f"{function.__qualname__}-{digest}.kernel"
    return None


def load(path: Path) -> bytes | None:
    """A file is a checksum and then the code: damaged machine code would crash the process."""
    with suppress(OSError):
        data = path.read_bytes()
        if _checksum(path, data[_CHECKSUM:]) == data[:_CHECKSUM]:
            return data[_CHECKSUM:]
    return None


def save(path: Path, code: bytes) -> None:
    partial = path.with_suffix(f".{os.urandom(4).hex()}.partial")
    try:
        partial.write_bytes(_checksum(path, code) + code)
        partial.replace(path)
    except OSError:  # a full disk costs only the cache
        with suppress(OSError):
            partial.unlink()


def _checksum(path: Path, code: bytes) -> bytes:
    """The name counts too, so that one kernel's file is never run as another's."""
    return hashlib.sha256(path.name.encode() + code).digest()


@cache
def _folder() -> Path | None:
    """Return the first writable cache folder. With none, every run compiles."""
    for root in _roots():
        folder = root / "kernels"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _roots() -> Iterator[Path]:
    if chosen := os.environ.get("MINEBANK_CACHE_DIR"):
        yield Path(chosen)
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen) / "minebank"
    with suppress(RuntimeError):  # there is no home folder
        # An older platformdirs leaves the ~ as it is.
        yield user_cache_path("minebank").expanduser()
    if hasattr(os, "getuid"):
        # The cache holds code, so a folder that someone else made or can write is not used.
        with suppress(OSError):
            private = Path(tempfile.gettempdir()) / f"minebank-{os.getuid()}"
            private.mkdir(mode=0o700, exist_ok=True)
            status = private.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o077:
                yield private

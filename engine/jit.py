"""The decorators through which kernels are compiled, and their cache on disk.

numba's own cache goes stale when a kernel in another file changes. This one lives in a folder
named by a hash of all the engine's sources, outside the package, which may be read-only.
"""

import logging
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from numba.core.caching import FunctionCache
from platformdirs import user_cache_path

from minebank import engine
from minebank.engine.background import in_background
from minebank.engine.sources import hash_of_sources

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached."""
    compiled = _compile(function)
    # LLVM is deaf to Ctrl-C for seconds at a time, so the caller only waits for it.
    compile_now = compiled._compile_for_args
    compiled._compile_for_args = lambda *args: in_background(lambda: compile_now(*args)).result()
    folder = _cache_folder()
    if folder is not None:
        compiled._cache = _KernelCache(function, folder)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """Compile a function that only kernels call. It is cached as a part of them."""
    return cast(Function, _compile(function, no_cpython_wrapper=True, forceinline=False))


def inlined(function: Function) -> Function:
    """Compile a subkernel into each of its callers, so that planes stay in registers."""
    return cast(Function, _compile(function, no_cpython_wrapper=True, forceinline=True))


def _compile(function: Callable[..., Any], **options: bool) -> Any:
    # Without numba's runtime a kernel cannot allocate, and passing an array costs no atomic count.
    return numba.njit(
        function, nogil=True, _nrt=False, no_cfunc_wrapper=True, error_model="numpy", **options
    )


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        others, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = others
        self._lock = FileLock(folder / "lock")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all of its compiler, which takes longer than a small bank.
        # Only a miss needs that, and compiling does it anyway.
        compiled = None
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            compiled = self._load_overload(signature, context)
        if compiled is None:
            _say_compiling()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Two processes that save two plane sizes at once would pick the same file name.
        # A full disk costs only the cache.
        with suppress(OSError), self._lock:
            try:
                super().save_overload(signature, compiled)
            except (EOFError, pickle.UnpicklingError):  # a power cut tore the index
                self.flush()
                super().save_overload(signature, compiled)


@cache
def _say_compiling() -> None:
    logging.getLogger("minebank").info("Compiling for this machine. Later runs use the cache.")


@cache
def _cache_folder() -> Path | None:
    """Return the first writable cache folder. With none, every run compiles."""
    name = hash_of_sources(engine)[:16]
    for root in _cache_roots():
        folder = root / name
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    _say_compiling()
    return None


def _cache_roots() -> Iterator[Path]:
    if chosen := os.environ.get("MINEBANK_CACHE_DIR"):
        yield Path(chosen)
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR) / "minebank"
    yield user_cache_path("minebank")
    if hasattr(os, "getuid"):
        # The cache holds code, so a folder that someone else made or can write is not used.
        with suppress(OSError):
            private = Path(tempfile.gettempdir()) / f"minebank-{os.getuid()}"
            private.mkdir(mode=0o700, exist_ok=True)
            status = private.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o077:
                yield private

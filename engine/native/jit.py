"""The decorators through which kernels are compiled, and their cache on disk.

numba's own cache goes stale when a kernel in another file changes. Here each compiled kernel is
one file, named by a hash of its module and of all that the module imports. The files lie outside
the package, which may be read-only.
"""

import hashlib
import logging
import os
import pickle
import secrets
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from minebank.engine.background import delaying_forks, in_background
from minebank.engine.errors import BadInputError
from minebank.engine.native.ahead import wait_for_child
from minebank.engine.native.compiler import KernelCompiler, SubkernelCompiler
from minebank.engine.native.source_hash import hash_of_sources

Function = TypeVar("Function", bound=Callable[..., Any])

_CHECKSUM = 32  # bytes
_ONLY_FOR_KERNELS = {"no_cpython_wrapper": True, "pipeline_class": SubkernelCompiler}

if numba.config.DISABLE_JIT:
    raise BadInputError(
        "NUMBA_DISABLE_JIT is set, but minebank's solvers run only when compiled; unset it"
    )


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached."""
    compiled = _compile(function, pipeline_class=KernelCompiler)
    # LLVM is deaf to Ctrl-C for seconds at a time, so the caller only waits for it.
    compile_now = delaying_forks()(compiled._compile_for_args)
    compiled._compile_for_args = lambda *args: in_background(lambda: compile_now(*args)).result()
    compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """Compile a function that only kernels call. It is cached as a part of them."""
    return cast(Function, _compile(function, **_ONLY_FOR_KERNELS, forceinline=False))


def inlined(function: Function) -> Function:
    """Compile a subkernel into each of its callers, so that planes stay in registers."""
    return cast(Function, _compile(function, **_ONLY_FOR_KERNELS, forceinline=True))


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    # Without numba's runtime a kernel cannot allocate, and passing an array costs no atomic count.
    return numba.njit(
        function, nogil=True, _nrt=False, no_cfunc_wrapper=True, error_model="numpy", **options
    )


class _KernelCache(NullCache):  # type: ignore[misc]
    """A file is a checksum and then the kernel: damaged machine code would crash the process."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all of its compiler, which takes longer than a small bank.
        # Only a miss needs that, and compiling does it anyway.
        path = None
        with suppress(OSError):
            path = self._path(signature, context)
        if path and (compiled := _load(path, context)):
            return compiled
        _say_compiling()
        if path is None:
            return None
        wait_for_child(self._function.__module__, path.parents[1])
        return _load(path, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        path = self._path(signature, compiled.target_context)
        if path is None or compiled.library.has_dynamic_globals:
            return
        data = dumps(compiled._reduce())
        partial = path.with_suffix(f".{secrets.token_hex(4)}.partial")
        try:
            partial.write_bytes(_checksum(path, data) + data)
            partial.replace(path)
        except OSError:  # a full disk costs only the cache
            with suppress(OSError):
                partial.unlink()

    def _path(self, signature: Any, context: Any) -> Path | None:
        module, name = self._function.__module__, self._function.__qualname__
        folder = _cache_folder()
        if folder is None or not module.startswith("minebank."):
            return None
        versions = numba.__version__, llvmlite.__version__, sys.version
        machine = context.codegen().magic_tuple(), versions
        key = repr((hash_of_sources(module), module, str(signature), machine))
        return folder / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.kernel"


def _load(path: Path, context: Any) -> Any:
    with suppress(OSError):
        data = path.read_bytes()
        if _checksum(path, data[_CHECKSUM:]) == data[:_CHECKSUM]:
            return CompileResult._rebuild(context, *pickle.loads(data[_CHECKSUM:]))
    return None


def _checksum(path: Path, data: bytes) -> bytes:
    """The name counts too, so that one kernel's file is never run as another's."""
    return hashlib.sha256(path.name.encode() + data).digest()


@cache
def _say_compiling() -> None:
    logging.getLogger("minebank").info("Compiling for this machine. Later runs use the cache.")


@cache
def _cache_folder() -> Path | None:
    """Return the first writable cache folder. With none, every run compiles."""
    for root in _cache_roots():
        folder = root / "kernels"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _cache_roots() -> Iterator[Path]:
    if chosen := os.environ.get("MINEBANK_CACHE_DIR"):
        yield Path(chosen)
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR) / "minebank"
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

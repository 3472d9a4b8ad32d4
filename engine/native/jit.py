"""The decorators through which kernels are compiled, and the way that Python calls one.

A compiled kernel is plain machine code. numba, which takes longer to import than a small bank takes
to make, is needed only when that code is not in the cache.
"""

import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

from minebank.engine.background import delaying_forks, in_background
from minebank.engine.native import code_cache, machine
from minebank.engine.native.ahead import wait_for_child
from minebank.engine.native.scratch import Scratch

Function = TypeVar("Function", bound=Callable[..., Any])
# For each argument: int or None; a scratch's kind and shape; or an array's dtype, dimensions, and
# whether it is contiguous.
Kinds: TypeAlias = tuple[Any, ...]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached.

    It takes scratch, arrays, whole numbers and None, and returns a whole number.
    """
    return cast(Function, _Kernel(function))


def subkernel(function: Function) -> Function:
    """Compile a function that only kernels call. It is cached as a part of them."""
    return cast(Function, Subkernel(function))


def inlined(function: Function) -> Function:
    """Compile a subkernel into each of its callers, so that planes stay in registers."""
    return cast(Function, Subkernel(function, is_inlined=True))


class Subkernel:
    def __init__(self, function: Callable[..., Any], is_inlined: bool = False) -> None:
        self.function, self.is_inlined = function, is_inlined

    @property
    def _numba_type_(self) -> Any:
        """numba asks this of each global that a kernel names."""
        from minebank.engine.native.compiler import dispatcher_of

        return dispatcher_of(self)._numba_type_


class _Kernel(Subkernel):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._entries: dict[Kinds, machine.Entry] = {}
        self._lock = threading.Lock()

    def __call__(self, *arguments: Any) -> int:
        found: list[Any] = []
        words = []
        for each in arguments:
            if isinstance(each, np.ndarray):
                found.append((each.dtype, each.ndim, each.flags.c_contiguous))
                words.append(id(each))
            elif isinstance(each, Scratch):
                found.append((type(each), each.shape))
                words.append(each.address)
            else:
                found.append(None if each is None else int)
                words.append(each or 0)
        if (entry := self._entries.get(kinds := tuple(found))) is None:
            # LLVM is deaf to Ctrl-C for seconds at a time, so the caller only waits for it.
            entry = in_background(lambda: self._entry_for(kinds)).result()
        if (result := entry(*words)) == machine.FAILED:
            raise RuntimeError(f"the kernel {self.function.__name__} failed")
        return result

    def _entry_for(self, kinds: Kinds) -> machine.Entry:
        with delaying_forks(), self._lock:
            if kinds not in self._entries:
                self._entries[kinds] = machine.entry_of(self._code_for(kinds), len(kinds))
            return self._entries[kinds]

    def _code_for(self, kinds: Kinds) -> bytes:
        path = code_cache.path_for(self.function, kinds)
        if path and (code := code_cache.load(path)):
            return code
        _say_compiling()
        if path:
            wait_for_child(self.function.__module__, path.parents[1])
            if code := code_cache.load(path):
                return code
        from minebank.engine.native.compiler import machine_code

        code = machine_code(self, kinds)
        if path:
            code_cache.save(path, code)
        return code


@cache
def _say_compiling() -> None:
    logging.getLogger("minebank").info("Compiling for this machine. Later runs use the cache.")

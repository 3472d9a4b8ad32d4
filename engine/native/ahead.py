"""Compiling on a second core. numba compiles one function at a time, so that takes a process.

The child only fills the cache. If it cannot start, fails or hangs, this process compiles the
kernels itself. Nothing here imports LLVM.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from minebank.engine.background import cores, in_background

# The modules whose kernels engine/precompile.py can compile.
PLAYER = "minebank.engine.player.solving"
RATER, HINTS = "minebank.engine.difficulty.rater", "minebank.engine.player.analysis"

_LONGEST_WAIT = 120.0  # seconds, for one module

# Not multiprocessing, which would run the user's main module again. The child's input closes when
# its parent ends, however that comes about.
_CHILD = """
import sys
sys.path[:] = sys.argv[2:]
import gc, os, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
gc.disable()
from minebank.engine.precompile import precompile
for module in sys.argv[1].split():
    precompile(module)
    print(module, flush=True)
os._exit(0)
"""


class _Child:
    def __init__(self, modules: list[str]) -> None:
        self.done = {module: threading.Event() for module in modules}
        self._process: subprocess.Popen[bytes] | None = None
        self._may_start, self._lock = True, threading.Lock()

    def start(self, taken: str, cache_root: Path) -> None:
        """Start on all but the module that the parent has taken on. Only the first call counts."""
        with self._lock:
            if not self._may_start:
                return
            self._may_start = False
            modules = " ".join(module for module in self.done if module != taken)
            if taken in self.done:
                self.done[taken].set()
            with suppress(OSError, RuntimeError, ValueError):
                if modules and _can_start_python() and cores() > 1:
                    self._process = process = _start_python(modules, cache_root)
                    in_background(lambda: self._follow(process))
                    return
        self.stop()

    def stop(self) -> None:
        with self._lock:
            self._may_start = False
            if self._process:
                self._process.kill()
                self._process.wait()
        for event in self.done.values():
            event.set()

    def _follow(self, process: "subprocess.Popen[bytes]") -> None:
        with process:
            for line in process.stdout or ():
                if event := self.done.get(line.decode(errors="replace").strip()):
                    event.set()
            self.stop()


_children: list[_Child] = []
if hasattr(os, "register_at_fork"):  # a forked process lacks the threads that follow them
    os.register_at_fork(after_in_child=_children.clear)


@contextmanager
def compiling_ahead(*modules: str, workers: int | None = None) -> Iterator[None]:
    """Say which modules' kernels a job will need, in order.

    Once any kernel is missing from the cache, a child compiles them, unless one worker is asked
    for. With a warm cache this costs nothing.
    """
    promised = {module for child in list(_children) for module in child.done}
    child = _Child([module for module in modules if module not in promised and workers != 1])
    _children.append(child)
    try:
        yield
    finally:
        with suppress(ValueError):  # in a forked process, the child is another's
            _children.remove(child)
            child.stop()


def wait_for_child(module: str, cache_root: Path) -> None:
    """Report that a module's kernel is missing. If a child is compiling it, wait for that."""
    for child in list(_children):
        child.start(module, cache_root)
        if module in child.done and not child.done[module].wait(_LONGEST_WAIT):
            child.stop()


def _start_python(modules: str, cache_root: Path) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-c", _CHILD, modules, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"MINEBANK_CACHE_DIR": str(cache_root), "OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _can_start_python() -> bool:
    """In a frozen or embedding program, the executable is that program."""
    name = Path(sys.executable or "").name.lower()
    return name.startswith("python") and not getattr(sys, "frozen", False)

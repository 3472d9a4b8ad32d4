"""Scratch memory that each thread keeps, so that its pages are touched only once."""

import threading
from typing import Any, TypeVar

from minebank.engine.native.planes import PlaneShape
from minebank.engine.native.scratch import NO_PLANES, Scratch

Work = TypeVar("Work", bound=Scratch)

_threads = threading.local()


def own_scratch(kind: type[Work], extra: int = 0, shape: PlaneShape = NO_PLANES) -> Work:
    """Return this thread's scratch of a kind."""
    held: dict[Any, Work] = vars(_threads).setdefault("scratch", {})
    if (key := (kind, extra, shape)) not in held:
        held[key] = kind(shape, extra=extra)
    return held[key]


def drop_scratch() -> None:
    """Have this thread begin again with zeroed scratch."""
    vars(_threads).clear()

"""Scratch memory that each thread keeps, so that its pages are touched only once."""

import threading
from typing import Any, TypeVar

from minebank.engine.native.scratch import Scratch

Work = TypeVar("Work", bound=Scratch)

_threads = threading.local()


def own_scratch(kind: type[Work], extra: int = 0) -> Work:
    """Return this thread's scratch of a kind that holds no planes."""
    held: dict[Any, Work] = vars(_threads).setdefault("scratch", {})
    if (kind, extra) not in held:
        held[kind, extra] = kind(extra=extra)
    return held[kind, extra]

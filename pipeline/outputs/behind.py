"""Writing to a file on another thread, while the next bytes are made."""

import io
from concurrent.futures import Future
from functools import partial
from typing import Any, BinaryIO

from minebank.engine.background import in_background


class WrittenBehind(io.RawIOBase):
    """A write that fails is raised by the next, or by `close`, which leaves the file open."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._last: Future[int] | None = None

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.flush()
        self._last = in_background(partial(self._file.write, bytes(data)))
        return len(data)

    def flush(self) -> None:
        if self._last:
            self._last.result()

"""How a setting that names a board is read.

The readers of other programs' formats lie above the pipeline, so `minebank` hands them down.
"""

from collections.abc import Callable, Iterator
from typing import Any

read_boards: Callable[[Any], Iterator[Any]]

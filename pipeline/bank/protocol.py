"""What sampling, packs and reports need of a bank, whether it is a file or is held in memory."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.bank.rows import Rows


class AnyBank(Protocol):
    path: Path
    metadata: Metadata

    def __len__(self) -> int: ...

    def batches(self) -> Iterator[Rows]:
        """Yield all the rows in order, some thousands at a time."""

    def read(self, first: int, count: int) -> Rows:
        """Return `count` rows from row number `first` on, or as many as there are."""

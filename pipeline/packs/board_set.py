"""The boards of a bank, a pack or a campaign, behind one interface."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from minebank.engine.grids.grid import Grid
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.held import HeldBank
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.bank.query import Query
from minebank.pipeline.bank.sample import matching


class Level(NamedTuple):
    """A board's row, and those of the LABELS that its pack gives it."""

    row: np.void
    labels: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class BoardSet:
    """A bank's file; or a pack, as a rated bank in memory for each grid, in order of appearance."""

    path: Path
    banks: Sequence[AnyBank]
    rated: bool  # whether the source itself states the rated facts
    labels: Sequence[Mapping[str, Any]] | None = None  # by place in the pack; None for a bank
    unread: tuple[str, ...] = ()  # a pack's fields that mean nothing to minebank

    @classmethod
    def of(cls, bank: BankFile) -> Self:
        return cls(bank.path, [bank], bank.format.rated)

    @property
    def name(self) -> str:
        """The name of the file or folder, without its path."""
        return self.path.name if self.path.name not in ("", "..") else self.path.resolve().name

    @property
    def is_pack(self) -> bool:
        return self.labels is not None

    @property
    def file(self) -> BankFile | None:
        """A bank's file; None for a pack."""
        return next((bank for bank in self.banks if isinstance(bank, BankFile)), None)

    def bank_like(self, grid: Grid) -> AnyBank:
        """Return the boards of this grid, or if there are none, those of the commonest."""
        return max(self.banks, key=lambda bank: (bank.metadata.grid == grid, len(bank)))

    def levels(self, wanted: Query | None = None) -> Iterator[Level]:
        """Yield the boards that match, in the source's own order. A bank is read as this goes."""
        wanted = wanted or Query()
        if self.labels is None:
            return (Level(row, {}) for _, rows in matching(self.banks[0], wanted) for row in rows)
        found = {
            place: row
            for bank in self.banks
            if isinstance(bank, HeldBank)
            for numbers, rows in matching(bank, wanted)
            for place, row in zip(bank.places[numbers].tolist(), rows, strict=True)
        }
        return (Level(found[place], self.labels[place]) for place in sorted(found))

    def __len__(self) -> int:
        return sum(map(len, self.banks))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.file is not None:
            self.file.close()

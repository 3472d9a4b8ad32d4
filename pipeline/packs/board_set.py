"""The boards of a bank, a pack or a campaign, behind one interface."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.held import HeldBank


class Level(NamedTuple):
    """A board's row, and those of the LABELS that its pack gives it."""

    row: np.void
    labels: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class BoardSet:
    """A bank's file; or a pack, as a rated bank in memory for each size, in order of appearance."""

    path: Path
    banks: Sequence[BankFile]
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

    def levels(self) -> Iterator[Level]:
        """Yield the boards in the source's own order. A bank is read as this goes."""
        if self.labels is None:
            return (Level(row, {}) for rows in self.banks[0].batches() for row in rows)
        rows = {
            place: row
            for bank in self.banks
            if isinstance(bank, HeldBank)
            for place, row in zip(bank.places.tolist(), bank.read(0, len(bank)), strict=True)
        }
        return (Level(rows[place], self.labels[place]) for place in sorted(rows))

    def __len__(self) -> int:
        return sum(map(len, self.banks))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for bank in self.banks:
            bank.close()

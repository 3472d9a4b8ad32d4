"""One pass over a bank, in memory that does not grow with it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.packing import unpack
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.bank.rating import most_rated, rated_sample
from minebank.pipeline.bank.rows import Rows, evenly, hard_rounds, unrated
from minebank.pipeline.bank.sample import read_rows
from minebank.pipeline.pages.summary import PERCENTILES

_SAMPLE_BOARDS, _SAMPLE_SQUARES = 40_000, 20_000_000
_SQUARES_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Histogram:
    """How many boards have each whole value, from 0 up."""

    counts: NDArray[np.int64]

    @classmethod
    def of(cls, values: NDArray[Any]) -> Self:
        return cls(np.bincount(values))

    def __add__(self, other: "Histogram") -> "Histogram":
        length = max(len(self.counts), len(other.counts))
        mine, theirs = (np.pad(h.counts, (0, length - len(h.counts))) for h in (self, other))
        return Histogram(mine + theirs)

    @property
    def mean(self) -> float:
        return float(np.average(np.arange(len(self.counts)), weights=self.counts))

    @property
    def sd(self) -> float:
        squares = (np.arange(len(self.counts)) - self.mean) ** 2
        return float(np.average(squares, weights=self.counts) ** 0.5)

    @property
    def least(self) -> int:
        return int(np.flatnonzero(self.counts)[0])

    @property
    def most(self) -> int:
        return int(np.flatnonzero(self.counts)[-1])

    def percentile(self, percent: float) -> int:
        """Return the least value that so many of the boards do not exceed."""
        return int(np.searchsorted(100 * self.counts.cumsum(), percent * self.counts.sum()))

    def as_json(self) -> dict[str, Any]:
        return {
            "mean": self.mean,
            "sd": self.sd,
            "min": self.least,
            "max": self.most,
            "percentiles": {str(percent): self.percentile(percent) for percent in PERCENTILES},
            "histogram": {str(value): n for value, n in enumerate(self.counts.tolist()) if n},
        }


def technique_counts(counts: NDArray[np.int64]) -> dict[str, int]:
    """Name the counts of boards by technique. `guess` appears only if a board needs one."""
    padded = np.pad(counts, (0, len(Technique) - len(counts)))
    return {str(t): int(padded[t]) for t in Technique if t < Technique.GUESS or padded[t]}


class Tally:
    """The counts over a whole bank that has boards, and a sample of its rows."""

    def __init__(self, bank: AnyBank) -> None:
        self.metadata, self.boards = bank.metadata, len(bank)
        width, height = self.metadata.size
        empty = Histogram(np.zeros(0, np.int64))
        self.bbbv = self.openings = self.hard_rounds = self.techniques = self.mine_counts = empty
        self.mines = np.zeros((height, width), np.int64)  # on each square
        self._by_difficulty: dict[int, tuple[int, np.void]] = {}

        numbers = evenly(min(_SAMPLE_BOARDS, _SAMPLE_SQUARES // (width * height)), self.boards)
        for rows in bank.batches():
            self._count(rows)
            self._rank(rows)
        self._stored = read_rows(bank, numbers)
        # A row that misstates its size fails a check, and must not mislead the rater.
        self._stored["width"], self._stored["height"] = width, height
        self.sample: Rows = unrated(self._stored)
        ends = np.cumsum([start.count for start in self.metadata.starts])
        self.sample_starts = np.searchsorted(ends, numbers, side="right")  # in metadata.starts

    @cached_property
    def rated(self) -> Rows:
        """The sample with its RATED facts, or a part of it if the bank does not store them."""
        return rated_sample(self._stored, most_rated(*self.metadata.size))

    def examples(self) -> dict[str, np.void]:
        """Return the easiest, median and hardest board: by technique, hard rounds, then 3BV."""
        ranked = [self._by_difficulty[key] for key in sorted(self._by_difficulty)]
        median = Histogram(np.array([count for count, _ in ranked])).percentile(50)
        return {"easiest": ranked[0][1], "median": ranked[median][1], "hardest": ranked[-1][1]}

    def _count(self, rows: Rows) -> None:
        self.bbbv += Histogram.of(rows["bbbv"])
        self.openings += Histogram.of(rows["openings"])
        self.hard_rounds += Histogram.of(hard_rounds(rows))
        self.techniques += Histogram.of(rows["technique"])
        self.mine_counts += Histogram.of(rows["mine_count"])
        run = _SQUARES_AT_ONCE // self.mines.size
        for first in range(0, len(rows), run):
            layouts = unpack(rows["mines"][first : first + run], *self.metadata.size)
            self.mines += layouts.sum(axis=0, dtype=np.int32)

    def _rank(self, rows: Rows) -> None:
        """Count the boards of each difficulty, and keep the first."""
        keys = rows["technique"].astype(np.int64) << 40 | hard_rounds(rows) << 16 | rows["bbbv"]
        found = np.unique(keys, return_index=True, return_counts=True)
        for key, first, count in zip(*(column.tolist() for column in found), strict=True):
            before, row = self._by_difficulty.get(key) or (0, rows[first].copy())
            self._by_difficulty[key] = before + count, row

"""Which of a bank's boards are wanted. Only working out the rated facts imports LLVM."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.errors import JobFailedError
from minebank.engine.grids.squares import Square
from minebank.pipeline.bank.rows import Rows, rated, select
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.filters import Filters

_ANY = Filters()


class NoMatchError(JobFailedError, LookupError):
    """A bank has no board, or too few, of the kind that was asked for."""


@dataclass(frozen=True)
class Query:
    """The boards that are wanted. What is left out allows any."""

    starts: tuple[Square, ...] = ()
    filters: Filters = field(default_factory=Filters)
    mines: int | None = None

    @classmethod
    def parse(cls, starts: Iterable[object] = (), **filters: object) -> Self:
        """Read the starts that a user gave, and the filters as `Filters.parse` takes them."""
        squares = tuple(dict.fromkeys(map(parse.parse_square, starts)))
        return cls(squares, Filters.parse(**filters) if filters else _ANY)

    @property
    def unrated(self) -> Self:
        """The query without the filters for which a board must be rated."""
        return replace(self, filters=self.filters.unrated)

    def narrow(self, rows: Rows) -> tuple[NDArray[np.intp], Rows]:
        """Return the places of the rows that match, and those rows.

        If a filter needs the rated facts, the rows come back rated. They are worked out last, for
        as few rows as can be.
        """
        kept = self._matches_unrated(rows)
        places, rows = np.flatnonzero(kept), select(rows, kept)
        if not self.filters.rated:
            return places, rows
        rows = rated(rows)
        kept = self.filters.matches(rows) & (rows["tier"] > 0)
        return places[kept], select(rows, kept)

    def matches(self, rows: Rows) -> NDArray[np.bool_]:
        kept = np.zeros(len(rows), np.bool_)
        kept[self.narrow(rows)[0]] = True
        return kept

    def _matches_unrated(self, rows: Rows) -> NDArray[np.bool_]:
        kept = self.filters.unrated.matches(rows)
        if self.starts:
            kept &= np.isin(start_keys(rows), [y << 8 | x for x, y in self.starts])
        if self.mines is not None:
            kept &= rows["mine_count"] == self.mines
        return kept


def start_keys(rows: Rows) -> NDArray[np.uint16]:
    """Return a number for each row's start, which sorts as a bank's rows do."""
    keys: NDArray[np.uint16] = rows["start_y"].astype(np.uint16) << 8 | rows["start_x"]
    return keys

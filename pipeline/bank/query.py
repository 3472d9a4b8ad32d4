"""Which of a bank's boards are wanted, and one of them at random. Nothing here imports numba."""

import random
import threading
from collections.abc import Iterable, MutableSet
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Square, Technique, check_square
from minebank.engine.errors import JobFailedError
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.parse import Needs, Span

_serving = threading.Lock()  # one set of served ids may be shared between threads and banks


class NoMatchError(JobFailedError, LookupError):
    """A bank has no board, or too few, of the kind that was asked for."""


@dataclass(frozen=True)
class Query:
    """The boards that are wanted. What is left out allows any."""

    starts: tuple[Square, ...] = ()
    bbbv: Span | None = None
    needs: Needs | None = None

    @classmethod
    def parse(
        cls, starts: Iterable[object] = (), bbbv: object = None, needs: object = None
    ) -> Self:
        """Make a filter from flags or a call's arguments."""
        return cls(
            tuple(dict.fromkeys(map(parse.parse_square, starts))),
            None if bbbv is None else parse.parse_bbbv(bbbv),
            None if needs is None else parse.parse_needs(needs),
        )

    def matches(self, rows: Rows) -> NDArray[np.bool_]:
        kept = np.ones(len(rows), np.bool_)
        if self.starts:
            kept = np.isin(start_keys(rows), [y << 8 | x for x, y in self.starts])
        for name, span in (("bbbv", self.bbbv), ("technique", self.needs)):
            if span:
                kept &= (rows[name] >= int(span.low)) & (rows[name] <= int(span.high))
        return kept

    @property
    def grade_text(self) -> str:
        """The grade that is asked for, as words to follow "board"."""
        wants = [f"3bv {self.bbbv}"] * bool(self.bbbv) + [f"needs {self.needs}"] * bool(self.needs)
        return f" with {' and '.join(wants)}" if wants else ""


def start_keys(rows: Rows) -> NDArray[np.uint16]:
    """Return a number for each row's start, which sorts as a bank's rows do."""
    keys: NDArray[np.uint16] = rows["start_y"].astype(np.uint16) << 8 | rows["start_x"]
    return keys


def pick_row(
    bank: BankFile, wanted: Query, seed: int | None = None, served: MutableSet[str] | None = None
) -> Rows:
    """Return one random row that matches, and is not in `served`, to which its id is added.

    It is for the filter's one start, or for any start if it has none.
    """
    dice = random.Random(seed)  # without a seed it is fresh, even in a forked process
    first, count, where = 0, len(bank), ""
    for start in wanted.starts:
        check_square("the start", start, *bank.metadata.size)
        first, count = bank.span_of(start)
        where = " for the start {},{}".format(*start)
    if not count:
        raise NoMatchError(f"{bank.path} has no board{where}{_starts_text(bank)}")
    if not (wanted.bbbv or wanted.needs or served is not None):
        return bank.read(first + dice.randrange(count), 1)
    every = bank.read(first, count)
    rows = every[wanted.matches(every)]
    if not len(rows):
        raise NoMatchError(
            f"{bank.path} has no board{where}{wanted.grade_text}; {grades_text(every)}"
        )
    with _serving:
        ids = rows["id"].astype(str).tolist()
        unserved = [i for i, name in enumerate(ids) if served is None or name not in served]
        if not unserved:
            raise NoMatchError(
                f"every board{where}{wanted.grade_text} in {bank.path} has been served; "
                "use a new bank, or empty the set"
            )
        chosen = dice.choice(unserved)
        if served is not None:
            served.add(ids[chosen])
    return rows[chosen : chosen + 1]


def grades_text(rows: Rows) -> str:
    """Say what there is to choose from."""
    techniques = ", ".join(str(Technique(t)) for t in np.unique(rows["technique"]))
    bbbv = Span(rows["bbbv"].min(), rows["bbbv"].max())
    return f"those that it has are of 3bv {bbbv} and need {techniques}"


def _starts_text(bank: BankFile, most: int = 6) -> str:
    starts = ["{},{}".format(*start.square) for start in bank.metadata.starts if start.count]
    listed = " ".join(starts[:most]) + " and more" * (len(starts) > most)
    return f"; its starts are {listed}" if starts else ""

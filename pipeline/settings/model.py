"""Settings: what a bank is to hold."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from minebank.engine.board import Logic
from minebank.engine.difficulty.opened import opened_tenths
from minebank.engine.difficulty.par import PAR_MILLISECONDS, par_hundredths
from minebank.engine.difficulty.patterns import RUNS
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, check_square
from minebank.engine.grids.neighbours import all_are_twins, count_around, parts_of
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.options import option
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.filters import Filters
from minebank.pipeline.settings.grids import grid_table
from minebank.pipeline.settings.like import with_mines
from minebank.pipeline.settings.parse import Interval, Needs, Span

SIDES = Span(3, 64)  # the largest plane is 64 x 64


class Method(StrEnum):
    """How layouts are drawn."""

    AUTO = "auto"
    UNIFORM = "uniform"
    WALK = "walk"


@dataclass(frozen=True)
class Settings:
    """Checked settings. Make them with `load_settings`; vary them with `dataclasses.replace`."""

    name: str
    grid: Grid
    mines: int
    logic: Logic
    per_start: Span
    starts: tuple[Square, ...] = ()  # none means every square
    filters: Filters = field(default_factory=Filters)
    method: Method = Method.AUTO
    seed: int | None = None
    max_seconds: float | None = None
    workers: int | None = None  # none means every core
    scheduler: str | None = None
    rated: bool = False  # whether rows hold the RATED facts; a filter on one of those sets it
    grid_files: tuple[object, ...] = field(default=(), compare=False)  # what the grid was read from

    def __post_init__(self) -> None:
        self.filters.check_grid(self.grid, self.mines)
        check_sides(self.size)
        self._check_parts()
        for start in self.starts:
            check_square("the start", start, self.grid)
        self._check_mines()
        self._check_bbbv()
        self._check_logic()
        self._check_difficulty()
        self._check_opened()
        self._check_par()
        object.__setattr__(self, "rated", self.rated or self.filters.rated)

    @property
    def size(self) -> tuple[int, int]:
        return self.grid.size

    @property
    def width(self) -> int:
        return self.size[0]

    @property
    def height(self) -> int:
        return self.size[1]

    @property
    def size_text(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def files(self) -> list[object]:
        """What the grid and the filters were read from, which no output may replace."""
        return [*self.grid_files, *self.filters.files]

    @property
    def start_squares(self) -> list[Square]:
        """The starts that the bank covers, in the bank's order."""
        if self.starts:
            return sorted(set(self.starts), key=lambda square: square[::-1])
        return squares_of(self.grid.cells)

    @property
    def band(self) -> Span:
        """The 3BV that a board may have. One that the first click wins must be asked for."""
        return self.filters.bbbv or Span(2, parse.MAX_BBBV)

    @property
    def techniques(self) -> Needs:
        """The techniques that a board may have."""
        low, high = self.filters.techniques
        return Needs(low, min(high, self.logic.hardest))

    @property
    def allowed(self) -> Filters:
        """The filters, with what the logic and the defaults add to them."""
        return replace(self.filters, bbbv=self.band, needs=self.techniques)

    def as_table(self) -> dict[str, Any]:
        """Return the settings that decide what boards a bank holds, as a settings file has them."""
        table = {
            "size": self.size_text,
            **grid_table(self.grid),
            "mines": self.mines,
            "logic": str(self.logic),
            "per_start": str(self.per_start),
            "start": [list(start) for start in self.start_squares] if self.starts else None,
            **self.filters.as_table(),
            "method": str(self.method),
            "rated": True if self.rated and not self.filters.rated else None,
        }
        return {key: value for key, value in table.items() if value is not None}

    def _block_sizes(self) -> dict[int, Square]:
        """Map each number of squares that a start keeps clear to a start that does."""
        starts = self.starts or _kinds_of_start(self.grid)
        return {1 + len(self.grid.neighbours(start)): start for start in starts}

    def _check_parts(self) -> None:
        if not self.grid.plain and len(parts := parts_of(self.grid)) > 1:
            cure = (
                "join the parts"
                if self.grid.gaps
                else "list each corner for all the cells that meet there"
            )
            raise BadInputError(
                f"the board is in {len(parts):,} parts, and logic cannot cross from one to "
                "another: no neighbours lead from {},{} to {},{}; {}".format(
                    *parts[0], *parts[1], cure
                )
            )
        if self.grid.wrap and all_are_twins(self.grid):
            raise BadInputError(
                f"{self.grid} is too small to wrap: each cell touches just the same cells as one "
                f"of its neighbours, so no number tells them apart; use a larger {option('size')}"
            )

    def _check_mines(self) -> None:
        block, (x, y) = max(self._block_sizes().items())
        room = self.grid.cell_count - block
        if self.mines > room:
            cure = f"use {option('mines', room)} or fewer"
            if not room:
                cure = f"choose others with {option('start')}"
            raise BadInputError(
                f"too many mines: {self.grid} has room for {room}, not {self.mines}, since "
                f"the start {x},{y} and its neighbours stay clear; {cure}"
            )

    def _check_logic(self) -> None:
        if name := self.filters.beyond(self.logic.hardest):
            least = self.filters.techniques.low
            what = f"needs {least}" if name == "needs" else f"has {self.filters.spelt(name)}"
            raise BadInputError(
                f"logic {self.logic} stops at {self.logic.hardest}, so no board {what}; "
                f"use {option('logic', Logic.allowing(least))}"
            )

    def _check_difficulty(self) -> None:
        if (lesson := self.filters.teaches) in RUNS and self.grid.kind != "square":
            raise BadInputError(
                f"teaches {lesson} is impossible on a {self.grid.kind} grid: that pattern exists "
                f"on the square grid alone; use another pattern for {option('teaches')}"
            )
        stalls = self.filters.stalls
        # Each stall settles a square.
        most = self.grid.cell_count - min(self._block_sizes())
        if stalls and stalls.low > most:
            raise BadInputError(
                f"stalls {stalls} is impossible: {self.grid} cannot have more than {most}"
            )
        for name, asked in {"rating": self.filters.rating, "par": self.filters.par}.items():
            if asked and asked.hundredths.low > asked.hundredths.high:
                raise BadInputError(f"{name} {asked} is impossible: a {name} has two decimals")
            if asked and not asked.hundredths.high:
                raise BadInputError(f"{name} {asked} is impossible: every {name} is above 0")

    def _check_opened(self) -> None:
        """A first click reveals whole squares, and at least the start's block."""
        if not (asked := self.filters.opened):
            return
        (low, high), safe = asked.tenths, self.grid.cell_count - self.mines
        block, (x, y) = max(self._block_sizes().items())
        shares = opened_tenths(np.arange(block, safe + 1), safe)
        if ((shares >= low) & (shares <= high)).any():
            return
        what = f"opened {asked} is impossible on {with_mines(self.grid, self.mines)}"
        if high >= shares[0]:
            wider = Interval(shares[shares <= high][-1] / 10, shares[shares >= low][0] / 10)
            raise BadInputError(
                f"{what}: no number of squares gives it; use {option('opened', str(wider))}"
            )
        cures = [] if self.filters.like else [f"a wider {option('opened')}"]
        if self.grid.plain and opened_tenths(4, safe) <= high:
            cures.append(f"a corner, as in {option('start', '0,0')}")
        raise BadInputError(
            f"{what}: the start {x},{y} opens at least {shares[0] / 10}%; "
            f"use {' or '.join(cures) or 'another board for ' + option('like')}"
        )

    def _most_bbbv(self) -> int:
        # The start's block is one click. Among plain squares, any other is within two of a mine.
        by_squares = self.grid.cell_count - self.mines - min(self._block_sizes()) + 1
        return min(by_squares, 16 * self.mines) if self.grid.plain else by_squares

    def _check_par(self) -> None:
        if not (asked := self.filters.par):
            return
        clicks = openings = self._most_bbbv()  # ZiNi is no more
        if self.grid.plain:  # no two openings touch
            openings = min(clicks, (self.width + 1) // 2 * ((self.height + 1) // 2))
        most = par_hundredths(PAR_MILLISECONDS, *self.size, clicks, clicks, openings) / 100
        if asked.low > most:
            raise BadInputError(
                f"par {asked} is impossible: {with_mines(self.grid, self.mines)} stays "
                f"below {most} s; use a lower {option('par')}, or a larger size with more mines"
            )

    def _check_bbbv(self) -> None:
        bbbv, most = self.filters.bbbv, self._most_bbbv()
        if bbbv and bbbv.high < 1:
            raise BadInputError("3bv 0 is impossible: every board takes a click")
        if bbbv and bbbv.low > most:
            raise BadInputError(
                f"3bv {bbbv} is impossible: {with_mines(self.grid, self.mines)} "
                f"cannot have a 3BV above {most}"
            )


@lru_cache(maxsize=64)
def _kinds_of_start(grid: Grid) -> tuple[Square, ...]:
    """Return the first cell that has each number of neighbours."""
    cells = squares_of(grid.cells)
    _, firsts = np.unique(count_around(grid.cells, grid)[grid.cells], return_index=True)
    return tuple(cells[first] for first in firsts)


def check_sides(size: tuple[int, int]) -> None:
    if not SIDES.low <= min(size) <= max(size) <= SIDES.high:
        raise BadInputError(
            f"the size is {size[0]}x{size[1]}, but sides go from {SIDES.low} to {SIDES.high}"
        )


def default_path(settings: Settings) -> Path:
    """Return where a bank goes by default. With the seed in it, that is never the built-in bank."""
    return Path("datasets") / f"{settings.name}-{settings.seed}.parquet"

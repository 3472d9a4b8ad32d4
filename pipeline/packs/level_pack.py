"""Level packs: which boards of several banks go in, and in what order.

The banks are read twice: first for a small index entry for each match, and then, in the
pack's order, for the boards themselves. So a pack never has to fit in memory.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, check_square
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.engine.packing import MirrorKeys, mirror_keys
from minebank.pipeline.bank.file import GROUP_ROWS
from minebank.pipeline.bank.held import HeldBank
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.bank.query import NoMatchError, Query, start_keys
from minebank.pipeline.bank.rows import Rows, hard_rounds, is_rated, rated, unrated
from minebank.pipeline.bank.sample import in_turns, matching, read_rows
from minebank.pipeline.packs import LABELS
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.packs.stated import places_at
from minebank.pipeline.settings.parse import Span

Index: TypeAlias = NDArray[np.void]

# Each order's fields of an entry, the most significant first.
SORTS = {
    "difficulty": ("technique", "hard_rounds", "bbbv"),
    "3bv": ("bbbv",),
    "rating": ("rating",),
    "random": ("shuffle",),
}

_ENTRY = np.dtype(
    [
        *(("bank", "u4"), ("row", "i8"), ("grid", "u4"), ("start", "u2"), ("key", "u8")),
        *(("technique", "u1"), ("hard_rounds", "u4"), ("bbbv", "u2"), ("shuffle", "u8")),
        ("rating", "f8"),
    ]
)
_BYTES_HELD = 2**25  # of boards, while they are put in the pack's order
_ROWS_RATED = 10 * GROUP_ROWS  # at a time, so that progress shows


@dataclass(frozen=True)
class Request:
    """What goes into a pack. `limit` and `per_start` aim for their high end, and accept the low."""

    wanted: Query = field(default_factory=Query)
    limit: Span | None = None
    per_start: Span | None = None
    sort: str | None = None
    seed: int = 0
    by_start: bool = False  # keep each start's boards together, sorted among themselves
    size: tuple[int, int] | None = None
    levels: Span | None = None

    @property
    def by_chance(self) -> bool:
        return bool(self.limit or self.per_start or self.sort == "random")

    @property
    def rated(self) -> bool:
        """Whether choosing or ordering the boards takes their rated facts."""
        return self.wanted.filters.rated or self.sort == "rating"


@dataclass(frozen=True, eq=False)
class Pack:
    """The chosen boards, in order, and the counts of those that matched but were left out."""

    sources: Sequence[BoardSet]
    index: Index
    excluded: int
    repeats: int

    def __len__(self) -> int:
        return len(self.index)

    @property
    def banks(self) -> list[AnyBank]:
        """The sources' banks, as the index numbers them."""
        return [bank for source in self.sources for bank in source.banks]

    @property
    def label_names(self) -> list[str]:
        stated = {name for source in self.sources for own in source.labels or () for name in own}
        return [name for name in LABELS if name in stated]

    def labels(self) -> list[Mapping[str, Any]]:
        """Return each board's labels in order, with None for those that its source lacks."""
        owners = [(source, bank) for source in self.sources for bank in source.banks]
        blank: dict[str, Any] = dict.fromkeys(self.label_names)
        labels = []
        for number, row in self.index[["bank", "row"]].tolist():
            source, bank = owners[number]
            held = source.labels and isinstance(bank, HeldBank) and source.labels[bank.places[row]]
            labels.append({**blank, **(held or {})})
        levels = [own["level"] for own in labels if own.get("level") is not None]
        if len(set(levels)) < len(levels):  # two campaigns have become one
            return [own | {"level": level} for level, own in enumerate(labels, 1)]
        return list(labels)

    @property
    def grids(self) -> list[Grid]:
        """The grids of the chosen boards, by size."""
        grids = list(_numbered_grids(self.banks))
        return [grids[number] for number in np.unique(self.index["grid"]).tolist()]

    def batches(self, rate: bool = False) -> Iterator[Rows]:
        """Yield the rows in order, rated or plain, in batches of one grid each."""
        step = _BYTES_HELD // max(grid.width * grid.height // 8 + 120 for grid in self.grids)
        banks, step = self.banks, min(step, _ROWS_RATED) if rate else step
        for first in range(0, len(self), step):
            index = self.index[first : first + step]
            rows, places = {}, np.empty(len(index), np.int64)
            for bank in set(index["bank"].tolist()):
                own = index["bank"] == bank
                read = read_rows(banks[bank], index["row"][own])
                rows[bank] = _rated(banks[bank], read) if rate else unrated(read)
                places[own] = np.arange(len(rows[bank]))
            changes = np.flatnonzero(np.diff(index["bank"])) + 1
            cuts = sorted({*changes.tolist(), *range(0, len(index), GROUP_ROWS)})
            for begin, end in zip(cuts, [*cuts[1:], len(index)], strict=True):
                yield rows[index["bank"][begin]].take(places[begin:end])


def _numbered_grids(banks: Sequence[AnyBank]) -> dict[Grid, int]:
    """Number the grids for the index. A seed's choice depends on this order."""
    grids = sorted(dict.fromkeys(bank.metadata.grid for bank in banks), key=lambda grid: grid.size)
    return {grid: number for number, grid in enumerate(grids)}


def _has(grid: Grid, start: Square) -> bool:
    return start[0] < grid.width and start[1] < grid.height and bool(grid.cells[start[::-1]])


def _rated(bank: AnyBank, rows: Rows) -> Rows:
    rows = rated(rows)
    if not rows["tier"].all():
        raise BadInputError(
            f"{bank.path} holds a board that needs a guess, and so has no rating; "
            "minebank verify names it"
        )
    return rows


def choose_pack(sources: Sequence[BoardSet], request: Request, exclude: MirrorKeys) -> Pack:
    """Choose and order the boards. No layout comes twice, and none whose key is in `exclude`."""
    banks = [bank for source in sources for bank in source.banks]
    sizes = list(dict.fromkeys(bank.metadata.size for bank in banks))
    if request.size and request.size not in sizes:
        has = ", ".join("{}x{}".format(*size) for size in sizes)
        raise NoMatchError("no board is {}x{}".format(*request.size) + f"; these are {has}")
    grids = _numbered_grids(banks)
    for start in request.wanted.starts:
        if not any(_has(grid, start) for grid in grids):
            check_square("the start", start, banks[0].metadata.grid)
    found = np.concatenate([np.empty(0, _ENTRY), *_entries(sources, grids, request)])
    fresh = found.compress(~np.isin(found["key"], exclude))
    index = fresh.take(np.sort(np.unique(fresh["key"], return_index=True)[1]))
    excluded, repeats = len(found) - len(fresh), len(fresh) - len(index)
    note = f" once {excluded:,} from earlier packs are left out" if excluded else ""
    if not len(index):
        raise NoMatchError(f"no board matches{note}; loosen the filters, or add a bank")
    dice = np.random.PCG64(request.seed)  # its raw output is the same in every numpy
    if request.per_start:
        sized = [bank for bank in banks if request.size in (None, bank.metadata.size)]
        _check_starts(index, sized, grids, request.wanted, request.per_start, note)
    if request.limit or request.per_start:
        limit, each = (span.high if span else None for span in (request.limit, request.per_start))
        index = index.take(in_turns(_places(index), dice, limit, each))
    if request.limit and len(index) < request.limit.low:
        raise NoMatchError(
            f"too few boards match: {len(index):,}{note}, not {request.limit.low:,}; "
            f"use {option('limit', len(index))}, loosen the filters, or add a bank"
        )
    index["shuffle"] = dice.random_raw(len(index))
    if request.sort == "rating":
        _add_ratings(index, banks)
    fields = ("start",) * request.by_start + SORTS.get(request.sort or "", ())
    if fields:
        index = index[np.lexsort([index[name] for name in reversed(fields)])]
    return Pack(sources, index, excluded, repeats)


def _entries(
    sources: Sequence[BoardSet], grids: Mapping[Grid, int], request: Request
) -> Iterator[Index]:
    """Yield an entry for each match, source by source, and each in its own order."""
    numbers = itertools.count()
    for source in sources:
        held, places = [], []
        wanted = request.levels and places_at(request.levels, source.labels, str(source.path))
        for bank, number in zip(source.banks, numbers, strict=False):
            if request.size not in (None, bank.metadata.size):
                continue
            for index in _bank_entries(bank, request.wanted):
                index["bank"], index["grid"] = number, grids[bank.metadata.grid]
                if isinstance(bank, HeldBank):
                    index = index[np.isin(bank.places[index["row"]], wanted)] if wanted else index
                    held.append(index)
                    places.append(bank.places[index["row"]])
                else:
                    yield index
        if held:
            yield np.concatenate(held)[np.argsort(np.concatenate(places))]


def _bank_entries(bank: AnyBank, wanted: Query) -> Iterator[Index]:
    for numbers, rows in matching(bank, wanted):
        index = np.zeros(len(rows), _ENTRY)
        index["row"], index["start"] = numbers, start_keys(rows)
        index["key"] = mirror_keys(rows["mines"], bank.metadata.grid)
        index["technique"], index["bbbv"] = rows["technique"], rows["bbbv"]
        index["hard_rounds"] = hard_rounds(rows)
        index["rating"] = rows["rating"] if is_rated(rows) else np.nan
        yield index


def _add_ratings(index: Index, banks: Sequence[AnyBank]) -> None:
    """Work out the missing ratings only now, so that a small pack rates few boards."""
    for number, bank in enumerate(banks):
        own = np.flatnonzero((index["bank"] == number) & np.isnan(index["rating"]))
        for first in range(0, len(own), GROUP_ROWS):
            part = own[first : first + GROUP_ROWS]
            index["rating"][part] = rated(read_rows(bank, index["row"][part]))["rating"]


def _places(index: Index) -> NDArray[np.int64]:
    """Return a number for each entry's start. The same square of another grid is another start."""
    places: NDArray[np.int64] = index["grid"].astype(np.int64) << 16 | index["start"]
    return places


def _check_starts(
    index: Index,
    banks: Sequence[AnyBank],
    grids: Mapping[Grid, int],
    wanted: Query,
    per_start: Span,
    note: str,
) -> None:
    """Refuse a pack in which a start that was asked for, or that a bank has, falls short."""
    places, counts = np.unique(_places(index), return_counts=True)
    have = dict(zip(places.tolist(), counts.tolist(), strict=True))
    short = {}
    for bank in banks:
        grid = bank.metadata.grid
        for x, y in wanted.starts or [start.square for start in bank.metadata.starts]:
            count = have.get(grids[grid] << 16 | y << 8 | x, 0)
            if _has(grid, (x, y)) and count < per_start.low:
                short[x, y, grid] = count
    if short:
        (x, y, *_), fewest = min(short.items(), key=lambda item: item[1])
        others = f", and {len(short) - 1:,} more have too few" if len(short) > 1 else ""
        cure = option("per_start", f"{fewest}-{per_start.high}")
        raise NoMatchError(
            f"too few boards match{note}: the start {x},{y} has {fewest:,}, not "
            f"{per_start.low:,}{others}; use {cure} to take what "
            "there is, loosen the filters, or add a bank"
        )

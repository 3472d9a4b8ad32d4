"""Level packs: which boards of several banks go in, and in what order.

The banks are read twice: first for a small card about each matching board, and then, in the
pack's order, for the boards themselves. So a pack never has to fit in memory.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import check_square
from minebank.engine.packing import MirrorKeys, mirror_keys
from minebank.pipeline.bank.file import GROUP_ROWS, BankFile
from minebank.pipeline.bank.query import NoMatchError, Query, start_keys
from minebank.pipeline.bank.rows import Rows, hard_rounds
from minebank.pipeline.settings.parse import Span

Cards: TypeAlias = NDArray[np.void]

# Each order's fields of a card, the weightiest first.
SORTS = {
    "difficulty": ("technique", "hard_rounds", "bbbv"),
    "3bv": ("bbbv",),
    "random": ("shuffle",),
}

_CARD = np.dtype(
    [
        *(("bank", "u4"), ("row", "i8"), ("size", "u2"), ("start", "u2"), ("key", "u8")),
        *(("technique", "u1"), ("hard_rounds", "u4"), ("bbbv", "u2"), ("shuffle", "u8")),
    ]
)
_BYTES_HELD = 2**25  # of boards, while they are put in the pack's order


@dataclass(frozen=True)
class Request:
    """What goes into a pack. `limit` and `per_start` aim for their high end, and accept the low."""

    wanted: Query = field(default_factory=Query)
    limit: Span | None = None
    per_start: Span | None = None
    sort: str | None = None
    seed: int = 0
    by_start: bool = False  # keep each start's boards together, sorted among themselves


@dataclass(frozen=True, eq=False)
class Pack:
    """The chosen boards, in order, and the counts of those that matched but were left out."""

    banks: Sequence[BankFile]
    cards: Cards
    excluded: int
    repeats: int

    def __len__(self) -> int:
        return len(self.cards)

    @property
    def sizes(self) -> list[tuple[int, int]]:
        return [divmod(size, 256) for size in np.unique(self.cards["size"]).tolist()]

    def batches(self) -> Iterator[Rows]:
        """Yield the rows in order, in batches of one size each."""
        step = _BYTES_HELD // max(width * height // 8 + 40 for width, height in self.sizes)
        for first in range(0, len(self), step):
            cards = self.cards[first : first + step]
            rows, places = {}, np.empty(len(cards), np.int64)
            for bank in np.unique(cards["bank"]).tolist():
                own = cards["bank"] == bank
                numbers, places[own] = np.unique(cards["row"][own], return_inverse=True)
                rows[bank] = _read_rows(self.banks[bank], numbers)
            changes = np.flatnonzero(np.diff(cards["bank"])) + 1
            cuts = np.union1d(changes, np.arange(0, len(cards), GROUP_ROWS)).tolist()
            for begin, end in zip(cuts, [*cuts[1:], len(cards)], strict=True):
                yield rows[cards["bank"][begin]][places[begin:end]]


def choose_pack(banks: Sequence[BankFile], request: Request, exclude: MirrorKeys) -> Pack:
    """Choose and order the boards. No layout comes twice, and none whose key is in `exclude`."""
    for start in request.wanted.starts:
        sizes = [bank.metadata.size for bank in banks]
        fitting = [size for size in sizes if start[0] < size[0] and start[1] < size[1]]
        check_square("the start", start, *(fitting or sizes)[0])
    matching = np.concatenate([np.empty(0, _CARD), *_cards(banks, request.wanted)])
    fresh = matching[~np.isin(matching["key"], exclude)]
    cards = fresh[np.sort(np.unique(fresh["key"], return_index=True)[1])]
    excluded, repeats = len(matching) - len(fresh), len(fresh) - len(cards)
    note = f" once {excluded:,} from earlier packs are left out" if excluded else ""
    if not len(cards):
        raise NoMatchError(f"no board matches{note}; loosen the filters, or add a bank")
    dice = np.random.PCG64(request.seed)  # its raw output is the same in every numpy
    if request.per_start:
        _check_starts(cards, banks, request.wanted, request.per_start, note)
    cards = _sample(cards, request, dice)
    if request.limit and len(cards) < request.limit.low:
        raise NoMatchError(
            f"too few boards match: {len(cards):,}{note}, not {request.limit.low:,}; "
            f"use --limit {len(cards)}, loosen the filters, or add a bank"
        )
    cards["shuffle"] = dice.random_raw(len(cards))
    fields = ("start",) * request.by_start + SORTS.get(request.sort or "", ())
    if fields:
        cards = cards[np.lexsort([cards[name] for name in reversed(fields)])]
    return Pack(banks, cards, excluded, repeats)


def _cards(banks: Sequence[BankFile], wanted: Query) -> Iterator[Cards]:
    for number, bank in enumerate(banks):
        width, height = bank.metadata.size
        first = 0
        for batch in bank.batches():
            kept = np.flatnonzero(wanted.matches(batch))
            rows, cards = batch[kept], np.zeros(len(kept), _CARD)
            cards["bank"], cards["row"], cards["size"] = number, first + kept, width << 8 | height
            cards["start"] = start_keys(rows)
            cards["key"] = mirror_keys(rows["mines"], width, height)
            cards["technique"], cards["bbbv"] = rows["technique"], rows["bbbv"]
            cards["hard_rounds"] = hard_rounds(rows)
            first += len(batch)
            yield cards


def _places(cards: Cards) -> NDArray[np.uint32]:
    """Return a number for each card's start. The same square of another size is another start."""
    places: NDArray[np.uint32] = cards["size"].astype(np.uint32) << 16 | cards["start"]
    return places


def _sample(cards: Cards, request: Request, dice: np.random.PCG64) -> Cards:
    """Deal a random board from each start in turn, until the limits are reached."""
    if not (request.limit or request.per_start):
        return cards
    _, starts, counts = np.unique(_places(cards), return_inverse=True, return_counts=True)
    order = np.lexsort([dice.random_raw(len(cards)), starts])
    turns = np.empty(len(cards), np.int64)
    turns[order] = np.arange(len(cards)) - (np.cumsum(counts) - counts)[starts[order]]
    dealt = np.lexsort([dice.random_raw(len(cards)), turns])
    if request.per_start:
        dealt = dealt[turns[dealt] < request.per_start.high]
    return cards[np.sort(dealt[: request.limit.high if request.limit else None])]


def _check_starts(
    cards: Cards, banks: Sequence[BankFile], wanted: Query, per_start: Span, note: str
) -> None:
    """Refuse a pack in which a start that was asked for, or that a bank has, falls short."""
    places, counts = np.unique(_places(cards), return_counts=True)
    have = dict(zip(places.tolist(), counts.tolist(), strict=True))
    short = {}
    for bank in banks:
        width, height = bank.metadata.size
        for x, y in wanted.starts or [start.square for start in bank.metadata.starts]:
            count = have.get(width << 24 | height << 16 | y << 8 | x, 0)
            if x < width and y < height and count < per_start.low:
                short[x, y, width, height] = count
    if short:
        (x, y, *_), fewest = min(short.items(), key=lambda item: item[1])
        others = f", and {len(short) - 1:,} more fall short" if len(short) > 1 else ""
        raise NoMatchError(
            f"too few boards match{note}: the start {x},{y} has {fewest:,}, not "
            f"{per_start.low:,}{others}; use --per-start {fewest}-{per_start.high} to take what "
            "there is, loosen the filters, or add a bank"
        )


def _read_rows(bank: BankFile, numbers: NDArray[Any]) -> Rows:
    """Return the rows with these rising numbers, reading each row group once."""
    parts = np.split(numbers, np.flatnonzero(np.diff(numbers // GROUP_ROWS)) + 1)
    return np.concatenate(
        [bank.read(part[0], part[-1] - part[0] + 1)[part - part[0]] for part in parts]
    )

"""The one sampler of banks. Only working out the rated facts imports LLVM.

A query says which boards match, and a choice says which of those to take. The choices use different
random generators because each must keep giving the boards that its seeds have always given.
"""

import random
import threading
from collections.abc import Callable, Container, Iterator, MutableSet
from contextlib import nullcontext
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.grids.grid import check_square
from minebank.engine.options import option
from minebank.pipeline.bank.file import GROUP_ROWS
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.bank.query import NoMatchError, Query
from minebank.pipeline.bank.rows import Rows, join, rated
from minebank.pipeline.settings.parse import Interval, Span

Numbers: TypeAlias = NDArray[np.int64]
Choice: TypeAlias = Callable[[int], Numbers]  # takes how many boards match; gives places among them

_ROWS_HELD = 10 * GROUP_ROWS  # with more to look through, the chosen rows are read again

_FIRST_TRY = 16  # boards that a pick rates at first; each further try takes four times as many

_serving = threading.Lock()  # one set of served ids may be shared between threads and banks


def every(among: int) -> Numbers:
    return np.arange(among)


def at_random(count: int, seed: int) -> Choice:
    """Choose `count` different boards, or as many as there are, in random order."""
    return lambda among: np.random.default_rng(seed).choice(among, min(count, among), replace=False)


def in_turns(
    groups: NDArray[Any], dice: "np.random.PCG64", limit: int | None, per_group: int | None
) -> Numbers:
    """Take a random board from each group in turn, up to the limits. Return their rising places."""
    _, owners, counts = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.lexsort([dice.random_raw(len(groups)), owners])
    turns = np.empty(len(groups), np.int64)
    turns[order] = np.arange(len(groups)) - (np.cumsum(counts) - counts)[owners[order]]
    taken = np.lexsort([dice.random_raw(len(groups)), turns])
    if per_group is not None:
        taken = taken[turns[taken] < per_group]
    return np.sort(taken[:limit])


def sample(
    bank: AnyBank, wanted: Query, choose: Choice, skip_ids: Container[str] | None = None
) -> Rows:
    """Return the chosen rows among those that match, in the choice's order. There may be none."""
    first, count = _span(bank, wanted)
    if len(wanted.starts) < 2 and not wanted.filters and wanted.mines is None and skip_ids is None:
        return read_rows(bank, first + choose(count))
    numbers, held = [np.empty(0, np.int64)], []
    for found, rows in matching(bank, wanted):
        if skip_ids is not None:
            new = _not_among(skip_ids, rows)
            found, rows = found[new], rows[new]
        numbers.append(found)
        if count <= _ROWS_HELD:
            held.append(rows)
    places = choose(sum(map(len, numbers)))
    rows = join(held)[places] if held else read_rows(bank, np.concatenate(numbers)[places])
    return rated(rows) if wanted.filters.rated else rows


def _not_among(ids: Container[str], rows: Rows) -> NDArray[np.bool_]:
    return np.array([name not in ids for name in rows["id"].astype(str).tolist()], np.bool_)


def matching(bank: AnyBank, wanted: Query) -> Iterator[tuple[Numbers, Rows]]:
    """Yield the rows that match and their numbers, a row group at a time."""
    first, count = _span(bank, wanted)
    end = first + count
    while first < end:
        rows = bank.read(first, min(end - first, GROUP_ROWS - first % GROUP_ROWS))
        places, kept = wanted.narrow(rows)
        yield first + places, kept
        first += len(rows)


def read_rows(bank: AnyBank, numbers: NDArray[Any]) -> Rows:
    """Return the rows with these numbers, in that order, reading each row group once."""
    if len(numbers) < 2:
        return bank.read(int(numbers.sum()), len(numbers))
    rising, places = np.unique(numbers, return_inverse=True)
    parts = np.split(rising, np.flatnonzero(np.diff(rising // GROUP_ROWS)) + 1)
    # `take` copies whole rows, where indexing goes field by field.
    rows = [bank.read(part[0], part[-1] - part[0] + 1).take(part - part[0]) for part in parts]
    return join(rows).take(places)


def pick_row(
    bank: AnyBank, wanted: Query, seed: int | None = None, served: MutableSet[str] | None = None
) -> Rows:
    """Return one random row that matches, and is not in `served`, to which its id is added.

    It is for the query's one start, or for any start if it has none.
    """
    for start in wanted.starts:
        check_square("the start", start, bank.metadata.grid)
    dice = random.SystemRandom() if seed is None else random.Random(seed)

    def one(among: int) -> Numbers:
        return np.array([dice.randrange(among)] if among else [], np.int64)

    with nullcontext() if served is None else _serving:
        if wanted.filters.rated:
            rows = _first_match(bank, wanted, np.random.PCG64(dice.getrandbits(64)), served)
        else:
            rows = sample(bank, wanted, one, served)
        if served is not None and len(rows):
            served.add(rows["id"][0].decode())
    if not len(rows):
        raise NoMatchError(_why_none(bank, wanted))
    return rows


def _first_match(
    bank: AnyBank, wanted: Query, dice: "np.random.PCG64", skip_ids: Container[str] | None
) -> Rows:
    """Return the first row that matches in a random order, so that few boards need rating.

    Each match is as likely as any other, and a seed gives the same from either format.
    """
    parts = [np.empty(0, np.int64)]
    for found, rows in matching(bank, wanted.unrated):
        parts.append(found if skip_ids is None else found[_not_among(skip_ids, rows)])
    numbers = np.concatenate(parts)
    numbers, count = numbers[np.argsort(dice.random_raw(len(numbers)))], _FIRST_TRY
    while True:
        rows = wanted.narrow(read_rows(bank, numbers[:count]))[1]
        if len(rows) or count >= len(numbers):
            return rows[:1]
        numbers, count = numbers[count:], min(4 * count, _ROWS_HELD)


def _span(bank: AnyBank, wanted: Query) -> tuple[int, int]:
    """Return the first row that may match, and how many follow."""
    starts = wanted.starts
    return bank.metadata.span_of(starts[0]) if len(starts) == 1 else (0, len(bank))


def _why_none(bank: AnyBank, wanted: Query) -> str:
    where = "".join(f" for the start {x},{y}" for x, y in wanted.starts)
    rows = bank.read(*_span(bank, wanted))
    if not len(rows):
        return f"{bank.path} has no board{where}{_starts_text(bank)}"
    if (like := wanted.filters.like) and not like.shares_shape(rows).any():
        return f"{bank.path} has no board{where} of {like.shape_text}, as {option('like')} asks"
    where += f" with {wanted.filters}" if wanted.filters else ""
    if wanted.filters.rated:
        rows = rated(rows)
    if wanted.matches(rows).any():
        return (
            f"every board{where} in {bank.path} has been served; use a new bank, or empty the set"
        )
    techniques = ", ".join(str(Technique(t)) for t in np.unique(rows["technique"]))
    bbbv = Span(rows["bbbv"].min(), rows["bbbv"].max())
    has = f"those that it has are of 3bv {bbbv} and need {techniques}"
    if wanted.filters.rated:
        tier, stalls = (Span(rows[name].min(), rows[name].max()) for name in ("tier", "stalls"))
        rating, opened, par = (
            Interval(rows[name].min(), rows[name].max())
            for name in ("rating", "opened", "par_seconds")
        )
        has += f", with tier {tier}, stalls {stalls} and rating {rating}"
        has += f"; their par is {par}, and their opened {opened}"
    return f"{bank.path} has no board{where}; {has}"


def _starts_text(bank: AnyBank, most: int = 6) -> str:
    starts = ["{},{}".format(*start.square) for start in bank.metadata.starts if start.count]
    listed = " ".join(starts[:most]) + " and more" * (len(starts) > most)
    return f"; its starts are {listed}" if starts else ""

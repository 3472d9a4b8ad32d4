"""Deciding which results are kept: in order, each layout once, until a start is full."""

from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.native.intrinsics import from_index, items_of, prefetch
from minebank.engine.native.jit import inlined, kernel
from minebank.engine.packing import MirrorKeys
from minebank.engine.sampling.verdict import FILTERS, PASSED, Rejection

IGNORED = PASSED + 1  # the outcome of work done ahead, which leaves no trace

# Where one start stands.
COUNTER = np.dtype(
    [
        ("count", "i8"),
        ("scanned", "i8"),  # the next candidate to try
        ("candidates", "i8"),  # up to the last one kept
        ("rejected", "i8", (len(Rejection),)),  # among those
        ("since", "i8", (len(Rejection),)),  # after them
        ("count_at_milestone", "i8"),
    ]
)

_REPEAT, _EXCLUDED = int(Rejection.REPEAT), int(Rejection.EXCLUDED)
_FIRST_SLOTS = 1 << 12
_MOST_EXPECTED = 1 << 22  # since a run may end long before its goal
_AHEAD = 16  # how many results early a slot is fetched: a large table is not in the cache


class Repeats(Enum):
    """What to do with a layout that came up before."""

    KEEP = auto()  # for statistics, which need independent draws
    REJECT = auto()
    HALT = auto()


class Deduplicator:
    """A counter for each start, and the mirror keys of the layouts that are taken."""

    def __init__(self, starts: int) -> None:
        self.counters = np.zeros(starts, COUNTER)
        self._slots = np.zeros(_FIRST_SLOTS, np.uint64)
        self._taken = 0

    def enter(
        self,
        results: NDArray[np.void],
        keys: MirrorKeys,
        quotas: NDArray[np.int64],
        room: int,
        repeats: Repeats,
    ) -> tuple[NDArray[np.uint8], bool]:
        """Enter results in order of (index, start), until `room` more are kept.

        Return each one's outcome, and whether a repeat halted it. A result whose verdict is
        EXCLUDED takes its layout, but is not kept.
        """
        distinct = repeats != Repeats.KEEP
        if distinct:
            self._make_room(len(results))
        order = _in_order(results)
        outcomes = np.full(len(results), IGNORED, np.uint8)
        rules = room, distinct, repeats == Repeats.HALT
        halted = _enter(self.counters, self._slots, results, keys, order, outcomes, quotas, *rules)
        if distinct:
            self._taken += int(np.count_nonzero((outcomes == PASSED) | (outcomes == _EXCLUDED)))
        return outcomes, bool(halted)

    def take(self, keys: MirrorKeys) -> None:
        """Mark layouts as taken, with no entry in any counter."""
        self._make_room(len(keys))
        _take_all(self._slots, keys)
        self._taken += len(keys)

    def expect(self, boards: int) -> None:
        """Make room for many boards at once, which spares growing the table again and again."""
        self._make_room(min(boards, _MOST_EXPECTED))

    def _make_room(self, more: int) -> None:
        size = len(self._slots)
        while 4 * (self._taken + more) > 3 * size:
            size *= 2
        if size > len(self._slots):
            old, self._slots = self._slots, np.zeros(size, np.uint64)
            _take_all(self._slots, old)


def _in_order(results: NDArray[np.void]) -> NDArray[np.int64]:
    """Return the places of results, which come sorted by start, in order of (index, start)."""
    indexes = results["index"].copy()
    indexes -= indexes.min()
    # numpy sorts short numbers by counting, many times faster.
    return np.argsort(indexes.astype(np.min_scalar_type(indexes.max())), kind="stable")


@kernel
def _enter(
    counters: Any,
    slots: MirrorKeys,
    results: Any,
    keys: MirrorKeys,
    order: NDArray[np.int64],
    outcomes: NDArray[np.uint8],
    quotas: NDArray[np.int64],
    room: int,
    distinct: bool,
    halt_at_repeat: bool,
) -> bool:
    for place in range(len(order)):
        i, soon = order[place], order[min(place + _AHEAD, len(order) - 1)]
        prefetch(from_index(items_of(slots), int(np.int64(keys[soon])) & len(slots) - 1))
        result, counter = results[i], counters[results[i].start]
        quota = quotas[result.start]
        if counter.count >= quota:
            continue
        outcome = result.verdict
        if distinct and outcome >= FILTERS and not _take(slots, keys[i]):
            if halt_at_repeat:
                return True
            outcome = _REPEAT
        outcomes[i] = outcome
        _count(counter, result, outcome)
        room -= outcome == PASSED
        if not room:
            break
        if result.stopped and counter.count < quota:
            break  # this start has untried candidates, which come before the other results
    return False


@inlined
def _count(counter: Any, result: Any, outcome: int) -> None:
    counter.scanned = result.index + 1
    for why in range(FILTERS):
        counter.since[why] += result.rejected[why]
    if outcome != PASSED:
        counter.since[outcome] += 1
        return
    counter.count += 1
    counter.candidates = counter.scanned
    for why in range(PASSED):
        counter.rejected[why] += counter.since[why]
        counter.since[why] = 0


@kernel
def _take_all(slots: MirrorKeys, keys: MirrorKeys) -> None:
    for i in range(len(keys)):
        if keys[i]:
            _take(slots, keys[i])


@inlined
def _take(slots: MirrorKeys, key: np.uint64) -> bool:
    """Put a key in an open hash table, where 0 is an empty slot. Return whether it is new."""
    slot = np.int64(key) & len(slots) - 1
    while slots[slot] and slots[slot] != key:
        slot = slot + 1 & len(slots) - 1
    new = not slots[slot]
    slots[slot] = key
    return new

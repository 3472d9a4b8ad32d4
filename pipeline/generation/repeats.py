"""Deciding which findings a bank keeps: in order, each layout once, until a start is full."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.native.jit import inlined, kernel
from minebank.engine.packing import MirrorKeys
from minebank.engine.sampling.verdict import FILTERS, PASSED, Rejection

IGNORED = PASSED + 1  # the outcome of work done ahead, which leaves no trace

# Where one start stands.
ACCOUNT = np.dtype(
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


class Ledger:
    """An account for each start, and the mirror keys of the layouts that are taken."""

    def __init__(self, starts: int) -> None:
        self.accounts = np.zeros(starts, ACCOUNT)
        self._slots = np.zeros(_FIRST_SLOTS, np.uint64)
        self._taken = 0

    def enter(
        self, findings: NDArray[np.void], keys: MirrorKeys, quota: int, halt_at_repeat: bool
    ) -> tuple[NDArray[np.uint8], bool]:
        """Enter findings in order of (index, start). Return each one's outcome, and if it halted.

        A finding whose verdict is EXCLUDED takes its layout, but is not kept.
        """
        self._make_room(len(findings))
        order = np.argsort(findings["index"] * len(self.accounts) + findings["start"])
        outcomes = np.full(len(findings), IGNORED, np.uint8)
        halted = _enter(
            self.accounts, self._slots, findings, keys, order, outcomes, quota, halt_at_repeat
        )
        self._taken += int(np.isin(outcomes, (PASSED, _EXCLUDED)).sum())
        return outcomes, halted

    def take(self, keys: MirrorKeys) -> None:
        """Mark layouts as taken, with no entry in any account."""
        self._make_room(len(keys))
        _take_all(self._slots, keys)
        self._taken += len(keys)

    def _make_room(self, more: int) -> None:
        size = len(self._slots)
        while 4 * (self._taken + more) > 3 * size:
            size *= 2
        if size > len(self._slots):
            old, self._slots = self._slots, np.zeros(size, np.uint64)
            _take_all(self._slots, old)


@kernel
def _enter(
    accounts: Any,
    slots: MirrorKeys,
    findings: Any,
    keys: MirrorKeys,
    order: NDArray[np.int64],
    outcomes: NDArray[np.uint8],
    quota: int,
    halt_at_repeat: bool,
) -> bool:
    for place in range(len(order)):
        i = order[place]
        finding, account = findings[i], accounts[findings[i].start]
        if account.count >= quota:
            continue
        outcome = finding.verdict
        if outcome >= FILTERS and not _take(slots, keys[i]):
            if halt_at_repeat:
                return True
            outcome = _REPEAT
        outcomes[i] = outcome
        _book(account, finding, outcome)
        if finding.stopped and account.count < quota:
            break  # this start has untried candidates, which come before the other findings
    return False


@inlined
def _book(account: Any, finding: Any, outcome: int) -> None:
    account.scanned = finding.index + 1
    for why in range(FILTERS):
        account.since[why] += finding.rejected[why]
    if outcome != PASSED:
        account.since[outcome] += 1
        return
    account.count += 1
    account.candidates = account.scanned
    for why in range(PASSED):
        account.rejected[why] += account.since[why]
        account.since[why] = 0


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

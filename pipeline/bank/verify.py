"""Check a bank, with the solver that did not make it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from minebank.engine.packing import MirrorKeys, mirror_keys
from minebank.pipeline.bank.checks import (
    CHECKS,
    PACK_CHECKS,
    Problem,
    RowChecker,
    check_starts,
    id_text,
)
from minebank.pipeline.bank.file import GROUP_ROWS, BankFile, DamagedBankError
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.pool import thread_pool

__all__ = ["CHECKS", "Problem", "Verification", "verify"]

MOST_LISTED = 50_000  # for each check, so that memory stays flat; `counts` has them all

_SQUARES_AT_ONCE = 1_000_000


@dataclass
class Verification:
    """What `verify` found. `counts` says how many problems each check has."""

    _meanings: ClassVar[dict[str, str]] = CHECKS

    boards: int = 0
    checked: int = 0  # fewer than `boards` if a part of the file cannot be read
    problems: list[Problem] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CHECKS, 0))

    @property
    def ok(self) -> bool:
        return not self.problems

    def as_json(self) -> dict[str, Any]:
        return {"ok": self.ok} | asdict(self)

    def _add(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.counts[problem.promise] += 1
            if self.counts[problem.promise] <= MOST_LISTED:
                self.problems.append(problem)


class PackVerification(Verification):
    """The same for a pack, where the checks mean other things."""

    _meanings = PACK_CHECKS


def verify(
    path: Path, workers: int | None = None, progress: Callable[[int, int], None] | None = None
) -> Verification:
    """Run every check on a bank. Damage is a problem; a file that is no bank is an error."""
    found = Verification()
    try:
        bank = BankFile(path, check_index=False)  # each misplaced row is a problem of its own
    except DamagedBankError as error:
        found._add([_damage(error)])
        return found
    with bank:
        found.boards = len(bank)
        found._add(check_starts(bank.metadata))
        keys, readable = _check_rows(bank, found, workers, progress)
        found.checked = int(readable.sum())
        found._add(_repeats(bank, keys, readable))
        if found.checked == found.boards:
            try:
                bank.check_digest()
            except DamagedBankError as error:
                found._add([_damage(error)])
    found.problems.sort(key=lambda problem: -1 if problem.row is None else problem.row)
    return found


def _check_rows(
    bank: BankFile,
    found: Verification,
    workers: int | None,
    progress: Callable[[int, int], None] | None,
) -> tuple[MirrorKeys, NDArray[np.bool_]]:
    """Add the rows' problems. Return each row's mirror key, and whether it could be read."""
    keys, readable = np.zeros(len(bank), np.uint64), np.zeros(len(bank), np.bool_)
    firsts = range(0, len(bank), GROUP_ROWS)
    with thread_pool(workers) as pool:
        results = pool.map(_check_group, ((bank, first) for first in firsts))
        for (problems, group_keys), first in zip(results, firsts, strict=True):
            found._add(problems)
            keys[first : first + len(group_keys)] = group_keys
            readable[first : first + len(group_keys)] = True
            if progress:
                progress(min(first + GROUP_ROWS, len(bank)), len(bank))
    return keys, readable


def _check_group(bank: BankFile, first: int) -> tuple[list[Problem], MirrorKeys]:
    try:
        rows = bank.read(first, GROUP_ROWS)
    except DamagedBankError as error:
        return [_damage(error)], np.empty(0, np.uint64)
    width, height = bank.metadata.size
    run = _SQUARES_AT_ONCE // (width * height)
    problems = []
    for at in range(0, len(rows), run):
        problems += RowChecker(bank.metadata, rows[at : at + run], first + at).problems()
    return problems, mirror_keys(rows["mines"], width, height)


def _repeats(bank: BankFile, keys: MirrorKeys, readable: NDArray[np.bool_]) -> Iterator[Problem]:
    @lru_cache(maxsize=1)
    def group(number: int) -> Rows:
        return bank.read(number * GROUP_ROWS, GROUP_ROWS)

    ordered = np.sort(keys[readable])
    repeated = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    originals: dict[int, tuple[int, bytes]] = {}
    for number in np.flatnonzero(readable & np.isin(keys, repeated)).tolist():
        row = group(number // GROUP_ROWS)[number % GROUP_ROWS]
        original, mines = originals.setdefault(keys[number], (number, row["mines"].tobytes()))
        if original != number:
            how = "" if mines == row["mines"].tobytes() else ", mirrored or turned"
            message = f"it repeats the layout of row {original}{how}"
            yield Problem("repeats", number, id_text(row), message)


def _damage(error: DamagedBankError) -> Problem:
    return Problem("file", None, None, str(error))

"""Check a bank, with the solver that did not make it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.packing import MirrorKeys
from minebank.pipeline.bank.checks import (
    CHECKS,
    PACK_CHECKS,
    Part,
    Problem,
    check_parts,
    check_starts,
    id_text,
)
from minebank.pipeline.bank.file import GROUP_ROWS, BankFile, DamagedBankError
from minebank.pipeline.bank.rows import Rows, row_type_on
from minebank.pipeline.pool import Workers, thread_pool

__all__ = ["CHECKS", "Problem", "Verification", "verify"]

MOST_LISTED = 50_000  # for each check, so that memory stays flat; `counts` has them all


@dataclass
class Verification:
    """What `verify` found. `counts` says how many problems each check has."""

    boards: int = 0
    checked: int = 0  # fewer than `boards` if a part of the file cannot be read
    problems: list[Problem] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CHECKS, 0))

    @property
    def ok(self) -> bool:
        return not self.problems

    def as_json(self) -> dict[str, Any]:
        return {"ok": self.ok} | asdict(self)


class PackVerification(Verification):
    """The same for a pack, where the checks mean other things."""


def add_problems(found: Verification, problems: Iterable[Problem]) -> None:
    for problem in problems:
        found.counts[problem.promise] += 1
        if found.counts[problem.promise] <= MOST_LISTED:
            found.problems.append(problem)


def meanings_of(found: Verification) -> dict[str, str]:
    """Return what each check promises."""
    return PACK_CHECKS if isinstance(found, PackVerification) else CHECKS


def verify(
    path: Path,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    cluster: Workers | None = None,
) -> Verification:
    """Run every check on a bank. Damage is a problem; a file that is no bank is an error."""
    found = Verification()
    try:
        bank = BankFile(path, check_index=False)  # each misplaced row is a problem of its own
    except DamagedBankError as error:
        add_problems(found, [_damage(error)])
        return found
    with bank:
        found.boards = len(bank)
        add_problems(found, check_starts(bank.metadata))
        digest = hashlib.sha256()
        with nullcontext(cluster) if cluster else thread_pool(workers) as pool:
            keys, readable = _check_rows(bank, found, pool, digest, progress)
        found.checked = int(readable.sum())
        add_problems(found, _repeats(bank, keys, readable))
        if found.checked == found.boards:
            try:
                bank.finish_digest(digest)
            except DamagedBankError as error:
                add_problems(found, [_damage(error)])
    found.problems.sort(key=lambda problem: -1 if problem.row is None else problem.row)
    return found


def _check_rows(
    bank: BankFile,
    found: Verification,
    pool: Workers,
    digest: "hashlib._Hash",
    progress: Callable[[int, int], None] | None,
) -> tuple[MirrorKeys, NDArray[np.bool_]]:
    """Add the rows' problems. Return each row's mirror key, and whether it could be read."""
    keys, readable = np.zeros(len(bank), np.uint64), np.zeros(len(bank), np.bool_)
    damage: list[Problem] = []
    parts = _parts(bank, digest, damage)
    brief = replace(bank.metadata, starts=())  # that table is long, and each task takes a copy
    tasks = iter(lambda: list(islice(parts, pool.task_scale)), [])
    results = chain.from_iterable(pool.map(check_parts, ((brief, task) for task in tasks)))
    firsts = range(0, len(bank), GROUP_ROWS)
    for (problems, group_keys), first in zip(results, firsts, strict=True):
        add_problems(found, problems)
        keys[first : first + len(group_keys)] = group_keys
        readable[first : first + len(group_keys)] = True
        if progress:
            progress(min(first + GROUP_ROWS, len(bank)), len(bank))
    add_problems(found, damage)
    return keys, readable


def _parts(bank: BankFile, digest: "hashlib._Hash", damage: list[Problem]) -> Iterator[Part]:
    """Yield a part for each group. One that cannot be read is empty, and adds to `damage`."""
    ends = np.cumsum([start.count for start in bank.metadata.starts])
    squares = np.array([start.square for start in bank.metadata.starts])
    for first in range(0, len(bank), GROUP_ROWS):
        try:
            rows = bank.read(first, GROUP_ROWS)
        except DamagedBankError as error:
            damage.append(_damage(error))
            rows = np.empty(0, row_type_on(bank.metadata.grid, bank.format.rated))
        digest.update(bank.format.digested(rows))
        owners = np.searchsorted(ends, first + np.arange(len(rows)), side="right")
        yield Part(first, rows, squares[owners])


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

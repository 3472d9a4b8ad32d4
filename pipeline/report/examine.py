"""Everything that a report finds out about a bank."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.pipeline.bank.file import BankFile, DamagedBankError
from minebank.pipeline.bank.verify import Verification, verify
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.report.checks import Check, Skipped, promise_checks
from minebank.pipeline.report.fairness import fairness_checks, skip_fairness
from minebank.pipeline.report.fresh import Groups
from minebank.pipeline.report.tally import Tally


@dataclass(frozen=True)
class Examination:
    name: str
    verification: Verification
    checks: list[Check | Skipped]
    tally: Tally | None = None  # none if the bank cannot be read whole
    groups: Groups | None = None
    old: Tally | None = None
    old_name: str = ""
    labels: tuple[str, str] | None = None  # of this bank and the old one, which tell them apart


def examine(
    bank: Path,
    name: str,
    against: Path | BoardSet | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    old_name: str | None = None,
) -> Examination:
    """Check a bank. Damage to it is a failed check; damage to the older bank is bad input."""
    old = _tally(against) if isinstance(against, Path) else None
    found = verify(bank, workers, progress)
    found.problems = [
        replace(problem, message=problem.message.replace(str(bank), name, 1))
        if problem.promise == "file" and problem.row is None
        else problem
        for problem in found.problems
    ]
    unread = promise_checks(found, None) + skip_fairness("the bank cannot be read whole")
    if found.counts["file"] and (found.checked < found.boards or not found.boards):
        return Examination(name, found, unread)
    try:
        tally = _tally(bank)
    except DamagedBankError:
        if found.ok:
            raise
        return Examination(name, found, unread)  # verifying reads rows that are out of place, too
    fairness, groups = fairness_checks(tally, workers)
    checks = promise_checks(found, tally.metadata) + fairness
    if isinstance(against, BoardSet):
        old = Tally(against.bank_like(tally.metadata.grid))
    if not (against and old):
        return Examination(name, found, checks, tally, groups)
    old_name = old_name or against.name
    labels = name, old_name
    if isinstance(against, Path) and name == old_name:
        labels = _label(name, bank, tally), "the old " + _label(name, against, old)
    return Examination(name, found, checks, tally, groups, old, old_name, labels)


def _label(name: str, path: Path, tally: Tally) -> str:
    """Tell a bank from another of its name. A report may be published, so it names no folder."""
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()[:8]
    settings = tally.metadata.settings
    return f"{name} ({f'seed {settings.seed}' if settings else 'imported'}, SHA-256 {checksum})"


def _tally(path: Path) -> Tally:
    with BankFile(path) as bank:
        if not len(bank):
            raise BadInputError(f"{path} has no boards, so there is nothing to report on")
        return Tally(bank)

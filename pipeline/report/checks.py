"""Named checks, and those that come from verifying a bank."""

from dataclasses import dataclass

from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.bank.verify import CHECKS, Verification
from minebank.pipeline.number_text import counted


@dataclass(frozen=True)
class Check:
    """A check fails if its figure is above its threshold."""

    name: str
    figure: float
    threshold: float
    unit: str  # problems or sigma
    detail: str

    @property
    def ok(self) -> bool:
        return self.figure <= self.threshold


@dataclass(frozen=True)
class Skipped:
    """A check that does not apply to this bank."""

    name: str
    detail: str


def promise_checks(found: Verification, metadata: Metadata | None) -> list[Check | Skipped]:
    """Return a check for each promise. There is no metadata if the bank cannot be read whole."""
    checks: list[Check | Skipped] = []
    for name in CHECKS:
        if found.counts[name]:
            checks.append(verified_check(found, name))
        elif metadata is None:
            checks.append(Skipped(name, "the bank cannot be read whole"))
        elif name == "filters" and metadata.settings is None and not metadata.filters:
            checks.append(Skipped(name, "an imported bank has no settings"))
        else:
            checks.append(verified_check(found, name, _kept(name, metadata)))
    return checks


def verified_check(found: Verification, name: str, kept: str = "") -> Check:
    """Return one promise as a check, with its first problem, or else the words `kept`."""
    count = found.counts[name]
    first = next((problem for problem in found.problems if problem.promise == name), kept)
    return Check(
        name, count, 0, "problems", f"{first}" + f" (and {count - 1:,} more)" * (count > 1)
    )


def _kept(name: str, metadata: Metadata) -> str:
    if name == "solvability":
        return f"{counted(metadata.boards, 'board')} solved with logic {metadata.logic}, no guess"
    if name != "coverage":
        return CHECKS[name]
    counts = [start.count for start in metadata.starts] or [0]
    fewest, most = min(counts), max(counts)
    each = f"{fewest:,} to " * (fewest < most) + counted(most, "board")
    starts = f"each of {len(counts):,} starts" if len(counts) > 1 else "the one start"
    asked = f"; the settings ask for {metadata.settings.per_start}" if metadata.settings else ""
    missing = metadata.grid.cell_count - sum(map(bool, counts))
    return f"{each} for {starts}{asked}" + f"; none for the other {missing:,}" * bool(missing)

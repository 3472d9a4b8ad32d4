"""How a level and its nights are, as the page tells it. Any file that is read may be damaged."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from minebank.engine.errors import BadInputError
from minebank.pipeline.nightly.journal import MOST_NIGHTS, Journal, run_of
from minebank.pipeline.nightly.manifest import Manifest, Outcome, Run
from minebank.pipeline.nightly.nights import BANK, STARTER, find_nights, read_object
from minebank.pipeline.nightly.workspace import Workspace
from minebank.pipeline.report import NUMBERS, PAGE

LIVE, KEPT, WITHDRAWN = "live", "kept", "withdrawn"


class Figure(NamedTuple):
    """A measure's mean, and its 5th and 95th percentiles."""

    mean: float = math.nan
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True)
class Row:
    """A night, or a date on which one was tried."""

    date: str
    state: str  # live, kept, withdrawn, failed, unfinished or damaged
    setback: Run | None
    boards: int | None
    figures: dict[str, Figure]
    links: dict[str, str]


@dataclass(frozen=True)
class Status:
    name: str  # empty for a lone level
    manifest: Manifest
    last_run: Run | None
    rows: list[Row]  # the newest first
    unlisted: int  # older nights
    has_news: bool  # a folder from before there were pages is left as it is until it has some

    @property
    def head(self) -> Row | None:
        """The row that says how the level is: the newest, or an older one that just failed."""
        last = self.last_run
        failed = last.date if last and last.outcome == Outcome.FAILED else None
        newest = next(iter(self.rows), None)
        if newest and newest.state == LIVE:
            return next((row for row in self.rows if row.date == failed), newest)
        return newest

    @property
    def is_well(self) -> bool:
        return self.head is not None and self.head.state == LIVE


def status_of(folder: Path, name: str = "") -> Status:
    """Read a folder's lone level, or the one of this name in it."""
    workspace, nights = Workspace(folder / name), {}
    manifest = Manifest.if_known(workspace.site) or Manifest()
    journal = Journal.read(workspace).with_last_run(manifest)
    with suppress(BadInputError, OSError):  # the level's own run says why
        nights = {night.date: night for night in find_nights(workspace.site)}
    live = manifest.date or ""
    nights = {day: one for day, one in nights.items() if day == live or day not in journal.going}

    def row(day: str) -> Row:
        setback, night = journal.setbacks.get(day), nights.get(day)
        state = LIVE if day == live else KEPT if day < live else str(Outcome.UNFINISHED)
        if day in manifest.withdrawn or (setback and setback.outcome == Outcome.ROLLED_BACK):
            state = WITHDRAWN
        if setback and setback.outcome != Outcome.ROLLED_BACK:
            state = str(setback.outcome)
        if night is None or state == Outcome.DAMAGED:
            return Row(day, state, setback, None, {}, {})
        files = {"report": PAGE} | ({"bank": BANK, "starter": STARTER} if day == live else {})
        paths = {label: Path(name, day, file) for label, file in files.items()}
        links = {
            label: quote(os.fsencode(path.as_posix()))
            for label, path in paths.items()
            if os.path.isfile(folder / path)  # noqa: PTH113 - Path's raises without permission
        }
        return Row(day, state, setback, night.boards, _figures(workspace.site / day), links)

    days = sorted({*nights, *journal.setbacks}, reverse=True)
    listed = [day for place, day in enumerate(days) if place < MOST_NIGHTS or day == live]
    has_news = bool(journal.setbacks) or os.path.exists(workspace.journal)  # noqa: PTH110
    rows, last = list(map(row, listed)), run_of(manifest.last_run)
    return Status(name, manifest, last, rows, len(days) - len(listed), has_news)


def _figures(night: Path) -> dict[str, Figure]:
    figures = {}
    with suppress(BadInputError):
        report = read_object(night / NUMBERS)
        for key in "rating", "par_seconds", "bbbv":
            match report.get(key):
                case {"mean": mean, "percentiles": {"5": low, "95": high}} if all(
                    isinstance(value, int | float) and abs(value) < 1e9
                    for value in (mean, low, high)
                ):
                    figures[key] = Figure(mean, low, high)
    return figures

"""What the page needs beyond the manifest, which knows only how the last run ended."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from minebank.pipeline.nightly.manifest import Manifest, Outcome, Run
from minebank.pipeline.nightly.site import Site
from minebank.pipeline.nightly.workspace import Workspace

MOST_NIGHTS = 90  # on the page


@dataclass(frozen=True)
class Journal:
    setbacks: dict[str, Run] = field(default_factory=dict)  # by date, of nights that are not well
    going: Sequence[str] = ()  # about to be pruned, so no page may link to them

    @classmethod
    def read(cls, workspace: Workspace) -> Self:
        """Return the workspace's journal, or an empty one if it is lost."""
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            data = json.loads(workspace.journal.read_bytes())
            runs = filter(None, map(run_of, data["setbacks"]))
            return cls({run.date: run for run in runs}, tuple(map(str, data["going"])))
        return cls()

    def write(self, workspace: Workspace) -> None:
        runs = [asdict(self.setbacks[day]) for day in sorted(self.setbacks)[-MOST_NIGHTS:]]
        data = json.dumps({"setbacks": runs, "going": self.going})
        workspace.write(workspace.journal, data.encode())

    def noting(self, run: Run) -> Self:
        return replace(self, setbacks=self.setbacks | {run.date: run})

    def with_last_run(self, manifest: Manifest | None) -> Self:
        """Add the manifest's setback, unless there is later news of that night."""
        last = manifest and run_of(manifest.last_run)
        if not last or last.outcome not in (Outcome.FAILED, Outcome.ROLLED_BACK):
            return self
        return self if self.setbacks.get(last.date, last).time > last.time else self.noting(last)


def run_of(data: Any) -> Run | None:
    """Return a stored run, or None if it is damaged."""
    with suppress(LookupError, TypeError, ValueError):
        return Run(Outcome(data["outcome"]), *(str(data[k]) for k in ("reason", "date", "time")))
    return None


def record(site: Site, begun: Run | None = None, going: Sequence[str] | None = None) -> None:
    """Bring the journal up to date. A run notes what it has `begun`, since a kill notes nothing."""
    before = Journal.read(site.workspace)
    setbacks = dict(before.with_last_run(site.manifest).setbacks)
    served = (site.manifest and site.manifest.date) or ""
    for day, night in site.nights.items():
        if day in site.withdrawn:
            if day in setbacks and setbacks[day].outcome != Outcome.ROLLED_BACK:
                del setbacks[day]
        elif not site.is_sound(night):
            setbacks[day] = Run(Outcome.DAMAGED, "its bank is damaged or missing", day, "")
        elif day <= served:
            setbacks.pop(day, None)
    if begun and begun.date not in site.nights:
        # Or else a failure under a mistaken, later date would head the page for ever.
        setbacks = {d: run for d, run in setbacks.items() if d < begun.date or d in site.nights}
    if begun:
        setbacks[begun.date] = begun
    going = tuple(before.going if going is None else going)
    going = tuple(day for day in going if day in site.nights)
    setbacks = {day: run for day, run in setbacks.items() if day > max(going, default="")}
    if (after := Journal(setbacks, going)) != before:
        after.write(site.workspace)

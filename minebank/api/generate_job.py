"""All that `minebank generate` does: make a bank or make one again, and then report on it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from minebank.api import generate as making
from minebank.api.arguments import Progress, bank_out
from minebank.api.banks import file_of
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.report import default_folder
from minebank.pipeline.settings.loading import DEFAULT_PRESET

if TYPE_CHECKING:
    from minebank.api.report import Report


class Outcome(NamedTuple):
    summary: making.GenerationSummary
    report: "Report | None"

    def as_json(self) -> dict[str, Any]:
        judged = {"ok": self.report.ok, "report": str(self.report.page)} if self.report else {}
        return {**self.summary, **judged}


def run_job(
    source: str | None,
    *,
    stage: Callable[[], AbstractContextManager[Progress]],
    on_written: Callable[[making.GenerationSummary, Metadata], None],
    remake: str | None = None,
    out: str | None = None,
    report: bool = False,
    force: bool = False,
    **options: Any,
) -> Outcome:
    """Each `stage` takes its own progress. `on_written` hears of the bank before the report."""
    if remake and (source or options.keys() - {"workers", "scheduler"}):
        raise BadInputError(
            f"{option('remake')} takes its settings from the bank; leave the others out"
        )
    path = None if out is None else bank_out(out)
    if report:  # now, and not after a long run
        from minebank.api.report import report_folder

        with report_folder(default_folder(path or Path("bank")), [], force):
            pass
    with stage() as progress:
        options |= {"out": path, "force": force, "progress": progress}
        if remake:
            bank = making.remake(remake, **options)
        else:
            bank = making.generate(source or DEFAULT_PRESET, **options)
    with bank:
        summary = bank.summary()
        on_written(summary, file_of(bank).metadata)
    if not report:
        return Outcome(summary, None)

    from minebank.api.report import report as judge  # which a plain run need not load

    with stage() as progress:
        judged = judge(bank.path, workers=options.get("workers"), force=force, progress=progress)
    return Outcome(summary, judged)

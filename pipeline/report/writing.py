"""From a bank to its report's two files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from minebank.engine.native.ahead import RATER, compiling_ahead
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.report import NUMBERS, PAGE
from minebank.pipeline.report.examine import examine
from minebank.pipeline.report.summary import IdWriter, summarise


def write_report(
    bank: Path,
    out: Path,
    against: Path | BoardSet | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    name: str | None = None,
    old_name: str | None = None,
    id_of: IdWriter = None,
) -> dict[str, Any]:
    """Verify a bank, write report.html and report.json in the folder `out`, and return the JSON.

    Both call the banks `name` and `old_name`, by default as their files, and neither holds a path.
    """
    with compiling_ahead(RATER, workers=workers):
        examination = examine(bank, name or bank.name, against, workers, progress, old_name)
        summary = summarise(examination, id_of)

    # These load jinja2, which bad input need not wait for.
    from minebank.pipeline.pages.publishing import publish
    from minebank.pipeline.report.page import report_page

    publish(out / PAGE, report_page(examination, summary), out / NUMBERS, summary)
    return summary

"""Quality reports: whether a bank is fit to ship, and what it is like.

tally     the counts from one pass over a whole bank
sample    evenly spaced rows of a bank, so few that memory stays flat
fresh     boards drawn now, from the bank's settings and another seed
measure   a number that each board has, such as its 3BV or its mines on the edge
group     boards that are interchangeable if the bank is fair
gap       how far a measure is from what chance gives, in standard errors (sigma)
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

PAGE, NUMBERS = "report.html", "report.json"


def write_report(
    bank: Path,
    out: Path,
    against: Path | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    name: str | None = None,
) -> dict[str, Any]:
    """Verify a bank, write report.html and report.json in the folder `out`, and return the JSON.

    Both call the bank `name`, by default its file's name, and neither holds a path.
    """
    from minebank.pipeline.files import check_writable

    for file in (PAGE, NUMBERS):
        check_writable(out / file)

    from minebank.pipeline.report.examine import examine

    examination = examine(bank, name or bank.name, against, workers, progress)

    from minebank.pipeline.report.page import report_page
    from minebank.pipeline.report.publishing import publish
    from minebank.pipeline.report.summary import summarise

    summary = summarise(examination)
    publish(out / PAGE, report_page(examination, summary), out / NUMBERS, summary)
    return summary


def default_folder(bank: Path) -> Path:
    """Return where a bank's report goes by default."""
    return Path("reports") / bank.stem

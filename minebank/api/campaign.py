"""Make a campaign: levels that rise evenly, with a lesson for each pattern."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from minebank.api.arguments import PathLike, Progress, Sources, listed, read_boards
from minebank.api.shipping import REPORT_FILE, proved_records, warn
from minebank.formats.reading import CAMPAIGN_FILE
from minebank.formats.tables.json import write_json
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.folder import put_files, write_folder
from minebank.pipeline.pace.file import load_pace
from minebank.pipeline.packs.likeness import Taken
from minebank.pipeline.packs.plans import load_campaign
from minebank.pipeline.pool import thread_pool
from minebank.pipeline.settings.parse import parse_workers, seed_or_drawn, show_drawn


@dataclass(frozen=True)
class Campaign:
    """What `campaign` wrote."""

    file: Path  # levels.json
    report: Path
    seed: int
    levels: int
    chapters: int
    correlation: float | None  # Spearman's, of level and rating, without the lessons
    warnings: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        """Return what `minebank campaign --json` prints."""
        paths = {"file": str(self.file), "report": str(self.report)}
        return vars(self) | paths | {"warnings": list(self.warnings)}


def campaign(
    plan: PathLike | None = None,
    *,
    out: PathLike,
    seed: int | None = None,
    exclude: Sources = (),
    pace: PathLike | None = None,
    compact: bool = False,
    workers: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Campaign:
    """Write `levels.json` and `report.html` in the folder `out`, as `minebank campaign` does.

    With no plan it makes the default one's 200 levels. No level is like a board of `exclude`.
    A chapter that cannot be filled raises JobFailedError, and nothing is written.
    """
    heading, chapters = load_campaign(plan)
    given = heading.seed if seed is None else seed
    seed = seed_or_drawn(given)
    paced, exclude = load_pace(pace), listed(exclude)
    workers = parse_workers(workers) or heading.workers
    names, inputs = [CAMPAIGN_FILE, REPORT_FILE], [plan, pace, *exclude]
    with write_folder(out, names, command="campaign", inputs=inputs, force=force) as new:
        taken = Taken()
        for board in read_boards(exclude):
            taken.add(board.layout)
        show_drawn(seed, given)

        # These load numba.
        from minebank.pipeline.packs.campaign import fill_chapters
        from minebank.pipeline.packs.curve import curve_warnings, rank_correlation
        from minebank.pipeline.packs.pages import campaign_page

        with thread_pool(workers) as pool:
            filled = fill_chapters(chapters, seed, taken, pool, progress or (lambda *_: None))
        filled = [one._replace(rows=paced.applied(one.rows)) for one in filled]
        labels = [
            {"level": level} | one.labels
            for one in filled
            for level in range(one.first, one.first + len(one.rows))
        ]
        levels = io.BytesIO()
        write_json(levels, proved_records((one.rows for one in filled), labels, paced), compact)
        warnings = [*heading.warnings, *curve_warnings(filled)]
        page = campaign_page(heading.name, seed, filled, warnings)
        put_files(new, {CAMPAIGN_FILE: levels.getvalue(), REPORT_FILE: page.encode()})
    warn(warnings)
    return Campaign(
        user_path(out) / CAMPAIGN_FILE,
        user_path(out) / REPORT_FILE,
        seed,
        len(labels),
        len(chapters),
        rank_correlation(filled),
        tuple(warnings),
    )

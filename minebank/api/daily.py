"""Make a daily calendar: a board for each date."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from minebank.api.arguments import PathLike, Progress, read_boards
from minebank.api.shipping import REPORT_FILE, proved_records, warn
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError, JobFailedError, text_of
from minebank.engine.options import option
from minebank.formats.tables.json import object_text
from minebank.pipeline.outputs.rule import OutputFolder
from minebank.pipeline.pace.file import load_pace
from minebank.pipeline.packs.likeness import canonical
from minebank.pipeline.packs.plans import load_week
from minebank.pipeline.pool import thread_pool
from minebank.pipeline.settings.parse import parse_whole, parse_workers, seed_or_drawn

_MOST_DAYS = 18_000  # within a deck's 50 years
_GUESSABLE = 2**32
_DATE_FILES = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].json"


@dataclass(frozen=True)
class Calendar:
    """What `daily` wrote. The seed is in no file: keep it secret, and keep it to add dates."""

    folder: Path
    report: Path
    seed: int = field(repr=False)
    first: date
    last: date
    days: int
    warnings: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        """Return what `minebank daily --json` prints."""
        texts = {name: str(getattr(self, name)) for name in ("folder", "report", "first", "last")}
        return vars(self) | texts | {"warnings": list(self.warnings)}


def daily(
    plan: PathLike | None = None,
    *,
    first: date | str,
    days: int,
    out: PathLike,
    seed: int | None = None,
    pace: PathLike | None = None,
    compact: bool = False,
    workers: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Calendar:
    """Write `<date>.json` for `days` dates from `first`, and a report, as `minebank daily` does.

    Other dates in the folder `out` stay. Only `force` gives a date there another board.
    """
    heading, week = load_week(plan)
    dates, given = _dates(first, days), heading.seed if seed is None else seed
    seed, paced = seed_or_drawn(given), load_pace(pace)
    workers = parse_workers(workers) or heading.workers
    folder = OutputFolder(out, "daily", inputs=[plan, pace], force=force)
    names = [f"{day}.json" for day in dates]
    folder.check([*names, REPORT_FILE])
    earlier = _published(folder.path)
    if earlier and given is None and not force:
        raise BadInputError(
            f"{folder.path} holds a calendar already; to extend it, give its {option('seed')}, "
            f"or add {option('force', True)} to go on with a new one"
        )

    # These load numba.
    from minebank.pipeline.packs.daily import fill_dates
    from minebank.pipeline.packs.pages import daily_page

    with thread_pool(workers) as pool:
        rows, warnings = fill_dates(week, dates, seed, pool, progress or (lambda done, total: None))
    rows = [paced.applied(one) for one in rows]
    records = proved_records(rows, ({"date": str(day)} for day in dates), paced)
    by_name = dict(zip(names, records, strict=True))
    _check_against(earlier, {name: one.board for name, one in by_name.items()}, folder.path, force)
    warnings = [*heading.warnings, *warnings]
    files = {name: f"{object_text(one, compact)}\n".encode() for name, one in by_name.items()}
    files[REPORT_FILE] = daily_page(heading.name, dates, rows, warnings).encode()
    folder.write(files, keep_earlier=True)
    if given is not None and seed < _GUESSABLE:  # kept off the page, which may be published
        warnings.append(
            "So small a seed can be found by trying, and then gives away every date. Before you "
            f"publish, leave {option('seed')} out once, and keep the one that is drawn."
        )
    warn(warnings)
    report = folder.path / REPORT_FILE
    return Calendar(folder.path, report, seed, dates[0], dates[-1], len(dates), tuple(warnings))


def _dates(first: date | str, days: int) -> list[date]:
    count = parse_whole("days", days, 1, _MOST_DAYS)
    text = date.isoformat(first) if isinstance(first, date) else text_of(first).strip()
    try:
        parts = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text)
        day = date(*map(int, parts.groups())) if parts else date.fromisoformat(text)
    except ValueError:
        raise BadInputError(
            f"the first date must be a year, month and day, such as 2031-03-01, not {text[:40]!r}"
        ) from None
    if (date.max - day).days < count - 1:
        raise BadInputError(f"{count:,} days from {day} would pass the year {date.max.year}")
    return [day + timedelta(offset) for offset in range(count)]


def _published(folder: Path) -> dict[str, Board]:
    """Return the board of each date in the folder. A file that holds none is the user's own."""
    boards = {}
    for path in sorted(folder.glob(_DATE_FILES)):
        with suppress(BadInputError):
            boards[path.name] = next(read_boards(path))
    return boards


def _check_against(
    earlier: Mapping[str, Board], new: Mapping[str, Board], folder: Path, force: bool
) -> None:
    """Refuse to change a date that may be published, or to repeat its layout on another."""
    for name, board in new.items():
        old = earlier.get(name, board)
        if not force and (old.id, old.start) != (board.id, board.start):
            raise BadInputError(
                f"{folder / name} holds another board, so the plan or the seed is not the one that "
                f"made it; use those, begin at a later date, or add {option('force', True)}"
            )
    kept = {canonical(board.layout): name for name, board in earlier.items() if name not in new}
    for name, board in new.items():
        if twin := kept.get(canonical(board.layout)):
            raise JobFailedError(
                f"{name} would repeat the layout of {folder / twin}, so nothing was written. "
                "For the new dates, use a larger size, more mines or wider filters."
            )

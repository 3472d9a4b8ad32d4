"""Make a daily calendar: a board for each date."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from minebank.api.arguments import PathLike, Progress, parsed_boards, read_boards
from minebank.api.shipping import REPORT_FILE, proved_records, warn
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError, JobFailedError, text_of
from minebank.engine.options import option
from minebank.formats.parsed_board import ParsedBoard
from minebank.formats.reading import FILE_LIMIT
from minebank.formats.tables.json import object_text
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.files import read_bytes, user_path
from minebank.pipeline.number_text import counted
from minebank.pipeline.outputs.folder import put_files, write_folder
from minebank.pipeline.outputs.rule import is_signed
from minebank.pipeline.pace.file import Pace, load_pace
from minebank.pipeline.packs.likeness import canonical
from minebank.pipeline.packs.plans import load_week
from minebank.pipeline.pool import thread_pool
from minebank.pipeline.settings.parse import parse_whole, parse_workers, seed_or_drawn, show_drawn

_MOST_DAYS = 18_000  # within a deck's 50 years
_GUESSABLE = 2**32
_DATE_FILES = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].json"
_SIGNATURE = b"<h2>Each date's rating</h2>"  # in every version's report
_WORDING = "mines", "par_seconds", "opened"  # `compact` and `pace` change two; 1.1.0 lacks one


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
    replaced: int = 0  # the dates that `force` changed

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
    names = [f"{day}.json" for day in dates]
    with write_folder(
        out,
        [*names, REPORT_FILE],
        command="daily",
        known=_is_ours,
        keep_earlier=True,
        inputs=[plan, pace],
        force=force,
    ) as new:
        folder = user_path(out)
        earlier = _published(folder)
        if earlier and given is None and not force:
            raise BadInputError(
                f"{folder} holds a calendar already; to extend it, give its {option('seed')}, "
                f"or add {option('force', True)} to go on with a new one"
            )
        show_drawn(seed, given)

        # These load LLVM.
        from minebank.pipeline.packs.daily import fill_dates
        from minebank.pipeline.packs.pages import daily_page

        # One date of the folder is drawn again, which shows a mistyped seed.
        last = [] if force or earlier.keys() & set(names) else _last_date(earlier)
        with thread_pool(workers) as pool:
            rows, warnings = fill_dates(
                week, dates, seed, pool, progress or (lambda *_: None), last
            )
        for day in last:
            if board_of(rows.pop()[0]) != earlier[f"{day}.json"].board:
                warnings.append(
                    f"This plan and seed do not give the folder's board for {day}. Unless you "
                    f"changed the plan, check {option('seed')}."
                )
        rows = [paced.applied(one) for one in rows]
        records = proved_records(rows, ({"date": str(day)} for day in dates), paced)
        by_name = dict(zip(names, records, strict=True))
        boards = {name: one.board for name, one in by_name.items()}
        _check_against({name: one.board for name, one in earlier.items()}, boards, folder, force)
        kept, unproved = _rated({n: one for n, one in earlier.items() if n not in boards}, paced)
        warnings = [*heading.warnings, *warnings, *unproved]
        by_date = kept | {day: one[0] for day, one in zip(dates, rows, strict=True)}
        files = {name: f"{object_text(one, compact)}\n".encode() for name, one in by_name.items()}
        files[REPORT_FILE] = daily_page(heading.name, by_date, warnings).encode()
        put_files(new, files)
        there = [name for name in names if force and (folder / name).exists()]
        replaced = [name for name in there if not _is_ours(folder / name, new / name)]
    if replaced:
        warnings.append(f"{option('force', True)} replaced {_some_dates(replaced)}.")
    if given is not None and seed < _GUESSABLE:  # kept off the page, which may be published
        warnings.append(
            "So small a seed can be found by trying, and then gives away every date. Before you "
            f"publish, leave {option('seed')} out once, and keep the one that is drawn."
        )
    warn(warnings)
    report, span = folder / REPORT_FILE, (dates[0], dates[-1], len(dates))
    return Calendar(folder, report, seed, *span, tuple(warnings), len(replaced))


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


def _published(folder: Path) -> dict[str, ParsedBoard]:
    """Return the board of each date in the folder. A file that holds none is the user's own."""
    boards = {}
    for path in sorted(folder.glob(_DATE_FILES)):
        with suppress(BadInputError):
            boards[path.name] = next(parsed_boards([path]))
    return boards


def _last_date(names: Iterable[str]) -> list[date]:
    """Return the latest date that is named, or none."""
    for name in sorted(names, reverse=True):
        with suppress(ValueError):
            return [date.fromisoformat(Path(name).stem)]
    return []


def _rated(kept: Mapping[str, ParsedBoard], pace: Pace) -> tuple[dict[date, np.void], list[str]]:
    """Prove and rate the folder's other dates for its page. Warn of those that are left off."""
    from minebank.pipeline.packs.proving import Entry, prove_pack  # loads LLVM

    entries = [Entry(one.board, name, {"date": Path(name).stem}) for name, one in kept.items()]
    rows = {}
    for row, labels in prove_pack(Path(), entries, pace)[0].levels():
        with suppress(ValueError):
            rows[date.fromisoformat(labels["date"])] = pace.applied(np.array([row]))[0]
    if left_off := sorted(kept.keys() - {f"{day}.json" for day in rows}):
        return rows, [f"No board could be proved for {_some_dates(left_off)}; verify the folder."]
    return rows, []


def _is_ours(old: Path, new: Path) -> bool:
    """Know a calendar's file by its content, since a copy of the folder may lack the marker."""
    if old.name == REPORT_FILE:
        return is_signed(old, _SIGNATURE)
    with suppress(OSError, ValueError, TypeError, LookupError, RecursionError, BadInputError):
        was = json.loads(read_bytes(old, FILE_LIMIT))
        if not new.exists():
            return bool(was["date"] == old.stem)
        blank = dict.fromkeys(_WORDING)
        same_board = next(read_boards(old)) == next(read_boards(new))
        return same_board and was | blank == json.loads(new.read_bytes()) | blank
    return False


def _some_dates(names: list[str]) -> str:
    days = [name.removesuffix(".json") for name in names]
    span = days[0] if len(days) == 1 else f"from {days[0]} to {days[-1]}"
    return f"{counted(len(days), 'earlier date')}, {span}"


def _check_against(
    earlier: Mapping[str, Board], new: Mapping[str, Board], folder: Path, force: bool
) -> None:
    """Refuse to change a date that may be published, or to repeat its layout on another."""
    changed = [name for name, board in new.items() if earlier.get(name, board) != board]
    if changed and not force:
        raise BadInputError(
            f"{folder / changed[0]} holds another board, so the plan or the seed is not the one "
            f"that made it; use those, or begin at a later date. {option('force', True)} would "
            f"replace {_some_dates(changed)}"
        )
    kept = {canonical(b.layout, b.grid): name for name, b in earlier.items() if name not in new}
    for name, board in new.items():
        if twin := kept.get(canonical(board.layout, board.grid)):
            raise JobFailedError(
                f"{name} would repeat the layout of {folder / twin}, so nothing was written. "
                f"Check that {option('seed')} is the folder's own. If it is, give the new dates a "
                "larger size, more mines or wider filters."
            )

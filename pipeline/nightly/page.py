"""index.html, which tells people how a level is, or all those of a game."""

import hashlib
import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.pipeline.files import read_bytes, reason
from minebank.pipeline.nightly.index import INDEX
from minebank.pipeline.nightly.manifest import MANIFEST, Outcome
from minebank.pipeline.nightly.status import WITHDRAWN, Status, status_of
from minebank.pipeline.outputs.switch import aside, move_in
from minebank.pipeline.pages import words
from minebank.pipeline.pages.charts import ORANGE, Picture, Series, line_chart
from minebank.pipeline.pages.plot import Axis

INDEX_PAGE = "index.html"

_SEAL = b"\n<!-- minebank nightly "
_GREEN = b'<header class="verdict good">'
_MOST_BYTES = 2**26
_TRENDS = {"rating": ("Rating", "points"), "bbbv": ("3BV", "clicks")}

_log = logging.getLogger("minebank")


def warn_of_a_foreign_page(folder: Path) -> None:
    if _own_page(folder) is None:
        _log.warning(
            f"Warning: {folder / INDEX_PAGE} was not written by minebank nightly, or has been "
            "changed since, so it stays. Move it away to get a page that shows how the nights are."
        )


def write_page(folder: Path, names: Sequence[str] = ()) -> bool:
    """Write a locked folder's page, of these levels or its lone one. Say if no old page is left.

    A page that cannot be written fails no night.
    """
    if (old := _own_page(folder)) is None:
        return True
    levels = [status_of(folder, name) for name in names or [""]]
    if not (old or any(level.has_news for level in levels)):
        return True
    if (new := _sealed(_page(levels))) == old:
        return True
    try:
        with aside(folder) as outbox:
            (outbox / INDEX_PAGE).write_bytes(new)
            move_in(folder, INDEX_PAGE)
    except OSError as error:
        _log.warning(f"Warning: could not write {folder / INDEX_PAGE}: {reason(error)}.")
        outcomes = {level.last_run.outcome for level in levels if level.last_run}
        if _GREEN in old and outcomes & {Outcome.FAILED, Outcome.ROLLED_BACK}:
            with suppress(OSError):  # no page is better than one that the manifest belies
                (folder / INDEX_PAGE).unlink()
        return False
    return True


def _own_page(folder: Path) -> bytes | None:
    """Return the page, which is empty if there is none, or None if it is the user's."""
    if not os.path.lexists(path := folder / INDEX_PAGE):
        return b""
    with suppress(BadInputError):
        if path.is_file() and not path.is_symlink():
            page = read_bytes(path, _MOST_BYTES)
            return page if page == _sealed(page.rpartition(_SEAL)[0]) else None
    return None


def _sealed(page: bytes) -> bytes:
    """End a page with its own hash. A marker beside it could not change in the same step."""
    return page + _SEAL + hashlib.sha256(page).hexdigest().encode() + b" -->\n"


def _page(levels: list[Status]) -> bytes:
    from minebank.pipeline.pages.publishing import fill  # loads jinja2

    numbers = INDEX if levels[0].name else MANIFEST
    page = fill("nightly/page.html", levels=levels, trends=_trends, numbers=numbers, words=words)
    return page.encode(errors="replace")  # a level's name need not be valid Unicode


def _trends(level: Status) -> list[Picture]:
    rows = {}
    for row in reversed(level.rows):
        with suppress(ValueError):
            rows[date.fromisoformat(row.date).toordinal()] = row
    pictures = []
    for key, (title, unit) in _TRENDS.items():
        known = {day: row.figures[key] for day, row in rows.items() if key in row.figures}
        if len(known) < 2:
            continue
        means, lows, highs = zip(*known.values(), strict=True)
        series = [Series(list(known), means, band=(lows, highs))]
        if days := [day for day in known if rows[day].state == WITHDRAWN]:
            heights = [known[day].mean for day in days]
            series.append(Series(days, heights, WITHDRAWN, ORANGE, "ring", joined=False))
        chart = line_chart(series, Axis("night", _day_text, whole=True), Axis(f"{title}, {unit}"))
        pictures.append(Picture(title, "Each night's mean. The band holds 90% of boards.", chart))
    return pictures


def _day_text(ordinal: float) -> str:
    day = date.fromordinal(min(max(int(ordinal), 1), date.max.toordinal()))
    return f"{day.day} {day:%b}"

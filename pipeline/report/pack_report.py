"""The report on a pack or a campaign, whose boards have an order and may differ in size."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from minebank.pipeline.bank.metadata import IMPORTED
from minebank.pipeline.bank.rows import evenly
from minebank.pipeline.bank.verify import PackVerification, meanings_of
from minebank.pipeline.pace.file import Pace
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.packs.curve import Curve
from minebank.pipeline.packs.pages import calendar_of
from minebank.pipeline.pages import words
from minebank.pipeline.pages.charts import Picture
from minebank.pipeline.pages.plot import Axis
from minebank.pipeline.pages.publishing import fill, publish
from minebank.pipeline.pages.rated_pictures import curves, tiers_picture
from minebank.pipeline.pages.summary import (
    Levels,
    chapters_of,
    first_offered,
    first_taught,
    levels_of,
    part_cells,
    part_figures,
    rated_figures,
    spread,
)
from minebank.pipeline.report import NUMBERS, PAGE, verdict
from minebank.pipeline.report.changed_boards import changed_boards
from minebank.pipeline.report.changes import compare
from minebank.pipeline.report.checks import verified_check
from minebank.pipeline.report.fairness import skip_fairness
from minebank.pipeline.report.summary import judged
from minebank.pipeline.report.tally import Tally, technique_counts

_MOST_POINTS, _MOST_PARTS = 500, 100


def write_pack_report(
    pack: BoardSet, found: PackVerification, out: Path, against: BoardSet | None, pace: Pace
) -> dict[str, Any]:
    """Write report.html and report.json in the folder `out`, and return the JSON.

    The figures are those of the boards that were proved.
    """
    boards = [(pace.applied(np.array([row]))[0], labels) for row, labels in pack.levels()]
    levels, curve = levels_of(boards), Curve.stated(boards)
    checks = [verified_check(found, check, kept) for check, kept in meanings_of(found).items()]
    unfair = skip_fairness("a pack is chosen, and has no settings to say what is fair")
    summary = judged(pack.name, found, [*checks, *unfair])
    summary |= {"method": IMPORTED, "starts_missing": 0}
    summary["warnings"] = list(curve.warnings()) if curve else []
    summary["steepest"] = curve.steepest._asdict() if curve and curve.steepest else None
    if len(levels):
        summary |= _contents(levels)
        if against and len(against):
            summary["against"] = _compared(pack, against)
    page = fill(
        "report/pack.html",
        report=summary,
        verdict=verdict,
        words=words,
        sections={},
        calendar=calendar_of(_days(levels, [labels for _, labels in boards])),
        pictures=_pictures(levels, summary["parts"], curve) if len(levels) else [],
        parts=[_cells(part) for part in summary.get("parts", [])],
    )
    publish(out / PAGE, page, out / NUMBERS, summary)
    return summary


def _days(levels: Levels, labels: Sequence[Mapping[str, Any]]) -> dict[date, np.void]:
    """Return the levels by date, or none unless each has one."""
    with suppress(ValueError):
        dates = (date.fromisoformat(own.get("date") or "") for own in labels)
        return dict(zip(dates, levels, strict=True))
    return {}


def _contents(levels: Levels) -> dict[str, Any]:
    return rated_figures(levels) | {
        "sizes": Counter(levels["size"]),
        "techniques": technique_counts(np.bincount(levels["technique"])),
        "bbbv": spread(levels["bbbv"]),
        "first_offered": first_offered(levels),
        "first_taught": first_taught(levels),
        "parts": _parts(levels),
    }


def _parts(levels: Levels) -> list[dict[str, Any]]:
    """Describe each chapter in turn, or, if the pack has none, each grid."""
    chapters = chapters_of(levels)
    if any(levels["chapter"]) and len(chapters) <= _MOST_PARTS:
        return [{"chapter": each["chapter"][0]} | part_figures(each) for each in chapters]
    sizes = (levels[levels["size"] == size] for size in dict.fromkeys(levels["size"]))
    return [{"chapter": None} | part_figures(each) for each in sizes]


def _cells(part: dict[str, Any]) -> dict[str, str]:
    cells = part_cells(part)
    named = {} if part["chapter"] is None else {"Chapter": part["chapter"]}
    place = {"From board": f"{part['first']:,}", "Boards": f"{part['boards']:,}"}
    return named | {"Size": cells.pop("Size")} | place | cells


def _compared(pack: BoardSet, against: BoardSet) -> dict[str, Any]:
    old = against.bank_like(max(pack.banks, key=len).metadata.grid)
    new = pack.bank_like(old.metadata.grid)
    label = "the old " * (against.name == pack.name) + against.name
    by_name = changed_boards(pack, against)
    if len(pack.banks) + len(against.banks) > 2 and not by_name:
        label += f" (its boards of {old.metadata.grid})"
    compared = compare(Tally(new), Tally(old), against.name, label)
    return compared | by_name | ({"boards": len(against)} if by_name else {})


def _pictures(levels: Levels, parts: list[dict[str, Any]], curve: Curve | None) -> list[Picture]:
    if curve:
        return [*curve.pictures(), tiers_picture(levels, {})]
    shown = levels[evenly(_MOST_POINTS, len(levels))]
    chapters = [part["first"] - 0.5 for part in parts[1:] if part["chapter"] is not None]
    note = "Dashes part the chapters." * bool(chapters)
    note += f" Of the boards, {len(shown)} are drawn." * (len(shown) < len(levels))
    across = Axis("board, in order", whole=True)
    in_order = curves(shown, shown["number"], across, note, dividers=chapters)
    return [*in_order, tiers_picture(levels, {})]

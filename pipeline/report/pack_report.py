"""The report on a pack or a campaign, whose boards have an order and may differ in size."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.facts import RATED
from minebank.engine.difficulty.patterns import OFFERED
from minebank.pipeline.bank.metadata import IMPORTED
from minebank.pipeline.bank.rows import evenly
from minebank.pipeline.bank.verify import PackVerification
from minebank.pipeline.pace.file import Pace
from minebank.pipeline.packs.board_set import BoardSet, Level
from minebank.pipeline.pages import charts, words
from minebank.pipeline.pages.charts import Picture, Series
from minebank.pipeline.pages.plot import Axis
from minebank.pipeline.pages.publishing import fill, publish
from minebank.pipeline.report import NUMBERS, PAGE, verdict
from minebank.pipeline.report.changes import compare
from minebank.pipeline.report.checks import verified_check
from minebank.pipeline.report.fairness import skip_fairness
from minebank.pipeline.report.rating import pattern_counts, tier_counts
from minebank.pipeline.report.summary import MOST_PROBLEMS
from minebank.pipeline.report.tally import Tally, technique_counts

_MEASURES = ("bbbv", "stalls", "par_seconds", "rating")
_MOST_POINTS, _MOST_PARTS = 500, 100


def write_pack_report(
    pack: BoardSet, found: PackVerification, out: Path, against: BoardSet | None, pace: Pace
) -> dict[str, Any]:
    """Write report.html and report.json in the folder `out`, and return the JSON.

    The figures are those of the boards that were proved.
    """
    levels = [Level(pace.applied(np.array([row]))[0], labels) for row, labels in pack.levels()]
    summary = _verdict(pack.name, found)
    if levels:
        summary |= _contents(levels)
        if against and len(against):
            summary["against"] = _compared(pack, against)
    page = fill(
        "report/pack.html",
        report=summary,
        verdict=verdict,
        words=words,
        sections={},
        pictures=_pictures(levels, summary) if levels else [],
    )
    publish(out / PAGE, page, out / NUMBERS, summary)
    return summary


def _verdict(name: str, found: PackVerification) -> dict[str, Any]:
    checks = [verified_check(found, check, kept) for check, kept in found._meanings.items()]
    unfair = skip_fairness("a pack is chosen, and has no settings to say what is fair")
    return {
        "ok": found.ok,
        "name": name,
        "label": name,
        "method": IMPORTED,
        "boards": found.boards,
        "checks": [{"name": check.name, "ok": check.ok} | asdict(check) for check in checks],
        "skipped": list(map(asdict, unfair)),
        "problems": list(map(asdict, found.problems[:MOST_PROBLEMS])),
        "bbbv": {"mean": None},
        "techniques": {},
        "fresh_boards": 0,
        "starts_missing": 0,
        "against": None,
    }


def _contents(levels: Sequence[Level]) -> dict[str, Any]:
    facts = {fact.name: _column(levels, fact.name) for fact in RATED}
    offers = {str(each): np.flatnonzero(facts[each.column]) for each in OFFERED}
    lessons: dict[str, int] = {}
    for number, level in enumerate(levels, 1):
        lessons.setdefault(level.labels.get("teaches") or "", number)
    return {
        "rated_boards": len(levels),
        "sizes": Counter(map(_size, levels)),
        "techniques": technique_counts(np.bincount(_column(levels, "technique"))),
        "tiers": tier_counts(facts),
        **{name: _spread(_column(levels, name)) for name in _MEASURES},
        "patterns": pattern_counts(facts),
        "first_offered": {name: int(at[0]) + 1 for name, at in offers.items() if len(at)},
        "first_taught": {name: number for name, number in lessons.items() if name},
        "parts": _parts(levels),
    }


def _parts(levels: Sequence[Level]) -> list[dict[str, Any]]:
    """Describe each chapter in turn, or, if the pack has none, each size."""
    numbered = list(enumerate(levels, 1))
    if any(level.labels.get("chapter") for level in levels):
        runs = groupby(numbered, lambda each: each[1].labels.get("chapter") or "")
        parts = [(name, list(run)) for name, run in runs]
        if len(parts) <= _MOST_PARTS:
            return [{"chapter": name} | _part(run) for name, run in parts]
    by_size: dict[str, list[tuple[int, Level]]] = {}
    for each in numbered:
        by_size.setdefault(_size(each[1]), []).append(each)
    return [{"chapter": None} | _part(run) for run in by_size.values()]


def _part(run: Sequence[tuple[int, Level]]) -> dict[str, Any]:
    levels = [level for _, level in run]
    spreads = {name: _spread(_column(levels, name)) for name in ("mine_count", "tier", *_MEASURES)}
    sizes = list(dict.fromkeys(map(_size, levels)))
    return {"first": run[0][0], "boards": len(run), "sizes": sizes} | spreads


def _compared(pack: BoardSet, against: BoardSet) -> dict[str, Any]:
    old = against.bank_like(max(pack.banks, key=len).metadata.size)
    new = pack.bank_like(old.metadata.size)
    label = "the old " * (against.name == pack.name) + against.name
    if len(pack.banks) + len(against.banks) > 2:
        label += " (its {}x{} boards)".format(*old.metadata.size)
    return compare(Tally(new), Tally(old), against.name, label)


def _pictures(levels: Sequence[Level], summary: dict[str, Any]) -> list[Picture]:
    shown = evenly(_MOST_POINTS, len(levels))
    chapters = [part["first"] - 0.5 for part in summary["parts"][1:] if part["chapter"] is not None]
    note = " Dashes part the chapters." * bool(chapters)
    note += f" Of the boards, {len(shown)} are drawn." * (len(shown) < len(levels))

    def curve(title: str, column: str, label: str, caption: str) -> Picture:
        marker = charts.dots_for(len(shown))
        line = Series(shown + 1, _column(levels, column)[shown], marker=marker)
        axes = Axis("board, in order", whole=True), Axis(label, reaches=(0,))
        return Picture(title, caption + note, charts.line_chart([line], *axes, dividers=chapters))

    tiers = {f"tier {tier}": count for tier, count in summary["tiers"].items()}
    colours = list(charts.TIER_COLOURS.values())
    return [
        curve("Rating", "rating", "rating", words.RATING),
        curve("Par", "par_seconds", "par, in seconds", words.PAR),
        Picture("Tiers", words.TIERS, charts.bars(tiers, len(levels), colours)),
    ]


def _column(levels: Sequence[Level], name: str) -> NDArray[Any]:
    return np.array([level.row[name] for level in levels])


def _size(level: Level) -> str:
    return f"{level.row['width']}x{level.row['height']}"


def _spread(values: NDArray[Any]) -> dict[str, Any]:
    return {"mean": float(values.mean()), "min": values.min().item(), "max": values.max().item()}

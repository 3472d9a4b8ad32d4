"""The report's page: its pictures, and the template that holds them."""

from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.drawing import Drawing
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.player import solve
from minebank.pipeline.bank.rows import board_of, hard_rounds
from minebank.pipeline.number_text import counted, percent
from minebank.pipeline.pages import charts, plot, words
from minebank.pipeline.pages.charts import FRESH, OLD, Picture, Spread
from minebank.pipeline.pages.publishing import fill
from minebank.pipeline.pages.rated_pictures import distributions
from minebank.pipeline.report import verdict
from minebank.pipeline.report.examine import Examination
from minebank.pipeline.report.tally import Histogram, Tally, technique_counts

_REASONS = {
    "unreached": "never arrived",
    "unsolved": "not solved",
    "too_easy": "too easy",
    "outside_3bv": "outside 3BV",
    "repeat": "repeat",
    "excluded": "used before",
}
_NOISE = 5  # standard errors that the mine map's colours span at least, so that chance looks pale


def report_page(examination: Examination, summary: dict[str, Any]) -> str:
    sections, drawings = {}, {}
    if tally := examination.tally:
        bbbv, *others = _histograms(examination, tally)
        sections = {"Difficulty": _difficulty(examination, tally)} if len(tally.rated) else {}
        sections |= {
            "Length and logic": [bbbv, _techniques(tally, examination.old), *others],
            "Mines and starts": [_mine_map(tally), *_funnel(summary), *_start_maps(tally)],
        }
        drawings = {which: draw(row) for which, row in tally.examples().items()}
    return fill(
        "report/report.html",
        report=summary,
        verdict=verdict,
        skipped_layouts=tally and tally.metadata.skipped,
        words=words,
        grid=tally and tally.metadata.grid,
        sections=sections,
        drawings=drawings,
        colours=charts.TECHNIQUE_COLOURS,
    )


def draw(row: np.void) -> Drawing | None:
    """Colour each square by what settled it. None if it cannot be played, as the checks say."""
    try:
        board = board_of(row)
        settled_by = solve(board).settled_by
    except (BadInputError, TooHardError):
        return None
    classes = {str(technique): settled_by == technique for technique in Technique}
    return Drawing(board.numbers, board.start, classes=classes, grid=board.grid)


def _difficulty(examination: Examination, tally: Tally) -> list[Picture]:
    if examination.old:
        return distributions(tally.rated, {OLD: examination.old.rated})
    groups = examination.groups
    return distributions(tally.rated, {FRESH: groups.rated.fresh.ravel()} if groups else {})


def _spread(counts: Histogram) -> Spread:
    values = np.flatnonzero(counts.counts)
    return Spread(values, counts.counts[values])


def _histograms(examination: Examination, tally: Tally) -> list[Picture]:
    def chart(name: str, label: str, marks: tuple[int, ...] = ()) -> Markup:
        others = {}
        if examination.old:
            others[OLD] = _spread(getattr(examination.old, name))
        elif examination.groups:
            fresh = examination.groups.fresh.ravel()
            values = hard_rounds(fresh) if name == "hard_rounds" else fresh[name]
            others[FRESH] = Spread(values)
        own = getattr(tally, name)
        return charts.histogram(_spread(own), label, others, [*map(own.percentile, marks)])

    def spread(counts: Histogram, unit: str) -> str:
        return f"Mean {counts.mean:.1f} {unit}, from {counts.least:,} to {counts.most:,}."

    return [
        Picture(
            "3BV",
            f"The fewest clicks that win without flags. {spread(tally.bbbv, 'clicks')} "
            "Dashes mark the 5th, 50th and 95th percentiles.",
            chart("bbbv", "3BV, in clicks", (5, 50, 95)),
        ),
        Picture(
            "Hard rounds",
            f"How often one clue is not enough. {spread(tally.hard_rounds, 'rounds')}",
            chart("hard_rounds", "hard rounds in a board"),
        ),
        Picture(
            "Openings",
            f"Patches of zeros, which one click reveals. {spread(tally.openings, 'openings')}",
            chart("openings", "openings in a board"),
        ),
    ]


def _techniques(tally: Tally, old: Tally | None) -> Picture:
    counts = technique_counts(tally.techniques.counts)
    before = technique_counts(old.techniques.counts) if old else {}
    others = {OLD: [before.get(name, 0) / old.boards for name in counts]} if old else {}
    on_white = charts.TECHNIQUE_COLOURS | {"single": plot.PALE, "guess": plot.INK}
    colours = [on_white[name] for name in counts]
    chart = charts.bars(counts, tally.boards, colours, others=others)
    return Picture("Techniques", words.TECHNIQUES, chart)


def _mine_map(tally: Tally) -> Picture:
    grid, by_square = tally.metadata.grid, tally.mines / tally.boards
    shares = by_square[grid.cells]
    mean, mined = float(shares.mean()), shares[shares > 0] if shares.any() else shares
    noise = _NOISE * (mean * (1 - mean) / tally.boards) ** 0.5
    reach = max(float(abs(mined - mean).max()), noise, 0.001)
    reach = min(reach, mean) or reach
    values = np.where(by_square > 0, by_square, np.nan)
    chart = charts.heat_map(values, grid, mean - reach, mean + reach, True, charts.BLUE_TO_RED)
    caption = (
        f"How often each square holds a mine: {percent(mean)} on average, and from "
        f"{percent(shares.min())} to {percent(shares.max())}. Fair boards are not flat: logic "
        "copes with some places better than others."
    )
    return Picture("Mines per square", caption + " Grey is never." * (not shares.all()), chart)


def _start_maps(tally: Tally) -> list[Picture]:
    counts, tried = (_by_start(tally, field) for field in ("count", "candidates"))
    grid, fewest, most = tally.metadata.grid, int(np.nanmin(counts)), int(np.nanmax(counts))
    grey = " Grey squares are not starts." * bool(np.isnan(counts[grid.cells]).any())
    span = f"From {fewest:,} to " if fewest < most else "Every start has "
    chart = charts.heat_map(counts, grid, 0, 1.25 * most, False, charts.BLUES)
    pictures = [Picture("Boards per start", f"{span}{counted(most, 'board')}.{grey}", chart)]
    if tally.metadata.candidates:
        shares = counts / np.where(tried > 0, tried, np.nan)
        low, high = float(np.nanmin(shares)), float(np.nanmax(shares))
        what = "chains" if tally.metadata.method == "walk" else "candidates"
        span = f"from {percent(low)} to " * (low < high) + percent(high)
        chart = charts.heat_map(shares, grid, 0, min(1.1 * high, 1) or 1, True, charts.GREENS)
        pictures += [Picture("Acceptance per start", f"The {what} kept: {span}.{grey}", chart)]
    return pictures


def _by_start(tally: Tally, field: str) -> NDArray[np.float64]:
    values = np.full(tally.mines.shape, np.nan)
    for start in tally.metadata.starts:
        values[start.square[::-1]] = getattr(start, field)
    return values


def _funnel(summary: dict[str, Any]) -> list[Picture]:
    if not (total := summary["candidates"]):
        return []
    what = "chains" if summary["method"] == "walk" else "candidates"
    lost = {
        _REASONS.get(why, why.replace("_", " ")): count
        for why, count in summary["rejected"].items()
    }
    lefts = [0, *(total - np.cumsum(list(lost.values()))).tolist(), 0]
    colours = [charts.BLUE, *[plot.PALE] * len(lost), charts.GREEN]
    counts = {what: total, **lost, "kept": summary["boards"]}
    chart = charts.bars(counts, total, colours, lefts, unit=what)
    caption = "Grey bars are those dropped, by the first reason that applies."
    return [Picture(f"From {what} to boards", caption if lost else "None was dropped.", chart)]

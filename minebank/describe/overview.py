"""What a bank or pack holds, as JSON and as text."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.facts import RATED
from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.options import option
from minebank.formats.parsed_board import shorten
from minebank.pipeline.bank.file import GROUP_ROWS, BankFile
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.bank.rows import evenly, rated
from minebank.pipeline.bank.sample import read_rows
from minebank.pipeline.number_text import METHODS, counted
from minebank.pipeline.pace.file import Pace
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.pages.summary import pattern_counts, tier_counts

MOST_MEASURED = 50_000  # boards of a bank; a larger one is judged by an evenly spread sample

_MEASURES = {
    "mine_count": "Mines",
    "bbbv": "3BV",
    "zini": "ZiNi",
    "stalls": "Stalls",
    "par_seconds": "Par, seconds",
    "rating": "Rating",
    "opened": "Opened, %",
}
_COLUMNS = ["id", "mine_count", "bbbv", *(fact.name for fact in RATED)]
_FIGURES: dict[str, Any] = {"min": np.min, "median": np.median, "mean": np.mean, "max": np.max}


def overview(
    boards: BoardSet, pace: Pace, progress: Callable[[int, int], None] | None = None
) -> dict[str, Any]:
    """Return the object that `minebank show --json` prints for a bank or pack."""
    sizes = Counter[str]()
    for bank in boards.banks:
        sizes[str(bank.metadata.grid)] += len(bank)
    about: dict[str, Any] = {
        "source": boards.name,
        "kind": "pack" if boards.is_pack else "bank",
        "boards": len(boards),
        "sizes": dict(sizes),
        "rated": boards.rated,
    }
    if boards.file is not None:
        about |= _origin(boards.file)
    elif chapters := Counter(str(x["chapter"]) for x in boards.labels or () if "chapter" in x):
        about["chapters"] = dict(chapters)
    if not len(boards):
        return about | {"measured": 0}
    parts = [part for bank in boards.banks for part in _measured(bank, pace, progress)]
    facts = {name: np.concatenate([part[name] for part in parts]) for name in _COLUMNS}
    order = np.argsort(facts["rating"], kind="stable")
    examples = {"easiest": order[0], "median": order[len(order) // 2], "hardest": order[-1]}
    return about | {
        "measured": len(order),
        "measures": {
            name: {what: round(of(facts[name]).item(), 2) for what, of in _FIGURES.items()}
            for name in _MEASURES
        },
        "tiers": tier_counts(facts),
        "patterns": pattern_counts(facts),
        "lessons": {str(each): int(np.sum(facts["lessons"] >> int(each) & 1)) for each in Pattern},
        "examples": {name: facts["id"][at].decode() for name, at in examples.items()},
    }


def overview_lines(about: dict[str, Any]) -> Iterator[str]:
    sizes, measured = about["sizes"], about["measured"]
    between = "; " if any("," in size for size in sizes) else ", "
    listed = between.join(
        f"{n:,} at {size}" if len(sizes) > 1 else size for size, n in sizes.items()
    )
    kind = f"{'rated ' * about['rated']}{about['kind']}"
    boards = counted(about["boards"], "board")
    yield f"{shorten(about['source'], 200)}: a {kind} of {boards}, {listed}"
    if "format" in about:
        seed = "" if about["seed"] is None else f", seed {about['seed']}"
        yield f"  {counted(about['starts'], 'start')}, logic {about['logic']}{seed}"
        yield f"  Method: {_method(about)}. Bank format {about['format']}"
    for name, levels in about.get("chapters", {}).items():
        yield f"  {shorten(name)}: {counted(levels, 'level')}"
    if not measured:
        return
    if measured < about["boards"]:
        yield f"  The figures are those of {measured:,} boards, evenly spread."
    yield "\n" + _row("", "least", "median", "mean", "most")
    for name, label in _MEASURES.items():
        yield _row(label, *(f"{round(each, 1):,g}" for each in about["measures"][name].values()))
    yield "\n" + _row("", "boards", "share")
    for tier, count in about["tiers"].items():
        yield _row(f"Tier {tier}", f"{count:,}", f"{count / measured:.1%}")
    yield "\n" + _row("Boards that", "offer", "teach")
    for name, taught in about["lessons"].items():
        offered = about["patterns"].get(name)
        yield _row(name, "" if offered is None else f"{offered:,}", f"{taught:,}")
    yield ""
    for name, board in about["examples"].items():
        yield f"  {name.capitalize():<14}{option('id', board)}"


def _method(about: dict[str, Any]) -> str:
    if not about["origin"]:
        return METHODS[about["method"]]
    return "exported from " + ", ".join(shorten(one["name"]) for one in about["origin"]["sources"])


def _row(label: str, *cells: str) -> str:
    return f"  {label:<14}" + "".join(f"{cell:>9}" for cell in cells)


def _origin(bank: BankFile) -> dict[str, Any]:
    stored = bank.metadata.as_json()
    starts = sum(start.count > 0 for start in bank.metadata.starts)
    about: dict[str, Any] = {"format": bank.format.number, "starts": starts}
    if grid := bank.metadata.grid.as_json():
        about["grid"] = grid
    about["logic"] = str(bank.metadata.logic)
    about["origin"] = bank.metadata.origin
    return about | {key: stored[key] for key in ("method", "seed", "settings")}


def _measured(
    bank: AnyBank, pace: Pace, progress: Callable[[int, int], None] | None
) -> Iterator[dict[str, NDArray[Any]]]:
    numbers = evenly(MOST_MEASURED, len(bank))
    for first in range(0, len(numbers), GROUP_ROWS):
        rows = pace.applied(rated(read_rows(bank, numbers[first : first + GROUP_ROWS])))
        yield {name: rows[name].copy() for name in _COLUMNS}
        if progress:
            progress(first + len(rows), len(numbers))

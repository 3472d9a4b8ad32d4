"""Tuning's results in words: the same table and sentences for the terminal and the page."""

from typing import Any

from minebank.engine.grids.grid import Grid
from minebank.engine.options import option
from minebank.pipeline.number_text import METHODS, counted, duration, figure, percent
from minebank.pipeline.pages.summary import TIERS
from minebank.pipeline.pages.words import EXTRAPOLATED
from minebank.pipeline.settings.filters import Filters
from minebank.pipeline.settings.grids import GRID_KEYS, grid_from
from minebank.pipeline.settings.parse import parse_size
from minebank.pipeline.tune.target import BBBV, PAR, RATING, Aim, target_of

TEXT_COLUMNS = ("logic", "method")  # the others hold figures

_DIFFICULTY_NOTES = (
    "tier: the share of boards whose hardest pattern is of this tier, from 1 (single clues) to 5.",
    "stalls: positions in a board where no single clue settles a square.",
    "par: a skilled player's time. rating: par and stalls as one number, to order boards by.",
    "sd: the spread of rating among the boards, as a standard deviation. A filter can narrow it.",
)


def cells(result: dict[str, Any]) -> list[dict[str, str]]:
    """Return each row's text by column. A technique that no board needs has no column."""
    rows = result["rows"]
    needed = dict.fromkeys(t for row in rows for t in row["techniques"] if _needed(rows, t))
    return [_cells(row, list(needed)) for row in rows]


def _needed(rows: list[dict[str, Any]], technique: str) -> bool:
    return any(row["techniques"].get(technique) for row in rows)


def _cells(row: dict[str, Any], techniques: list[str]) -> dict[str, str]:
    found, low, high = row["boards"], row["acceptance_low"], row["acceptance_high"]
    digits = 3 if row["hits"] >= 1000 else 2
    bound = row["upper_bound"]
    return {
        "logic": row["logic"],
        "mines": str(row["mines"]),
        "acceptance": "< " * bound + percent(row["acceptance"], digits),
        "95% interval": "" if bound else f"{figure(100 * low, digits)}-{percent(high, digits)}",
        "3BV": _mean(row) if found else "-",
        "sd": f"{row['bbbv_sd']:.1f}" if found else "-",
        **{name: _share(row["techniques"].get(name)) for name in techniques},
        "hard": f"{row['hard_rounds_mean']:.1f}" if found else "-",
        "method": row["method"],
        "time": "-" if row["seconds"] is None else duration(row["seconds"]),
    }


def difficulty_cells(result: dict[str, Any]) -> list[dict[str, str]]:
    """Return the second table: each row's tier mix, stalls, par and rating."""
    return [
        {
            "logic": row["logic"],
            "mines": str(row["mines"]),
            **{f"tier {tier}": _share(row["tiers"].get(str(tier))) for tier in TIERS},
            "stalls": f"{row['stalls_mean']:.1f}" if row["boards"] else "-",
            **{aim.name: _mean(row, aim) if row["boards"] else "-" for aim in (PAR, RATING)},
            "sd": f"{row['rating_sd']:.1f}" if row["boards"] else "-",
        }
        for row in result["rows"]
    ]


def difficulty_notes(result: dict[str, Any]) -> list[str]:
    return [*_DIFFICULTY_NOTES, *[EXTRAPOLATED] * (not grid_of(result).plain)]


def grid_of(result: dict[str, Any]) -> Grid:
    settings = result["settings"]
    return grid_from(parse_size(settings["size"]), *map(settings.get, GRID_KEYS))


def _mean(row: dict[str, Any], aim: Aim = BBBV) -> str:
    return f"{row[f'{aim.key}_mean']:.1f} ±{row[f'{aim.key}_error']:.1f}{aim.unit}"


def _share(share: float | None) -> str:
    if not share:
        return "-"
    return "<1%" if share < 0.005 else f"{share:.0%}"


def heading(result: dict[str, Any]) -> str:
    settings = result["settings"]
    starts = settings.get("start", [])
    where = "from {},{}".format(*starts[0]) if len(starts) == 1 else counted(len(starts), "start")
    filters = Filters.from_table(settings).in_words()
    return ", ".join([str(grid_of(result)), where if starts else "every start", *filters])


def time_covers(result: dict[str, Any]) -> str:
    boards, workers = counted(result["bank_boards"], "board"), counted(result["workers"], "worker")
    return f"to find {boards} with {workers}. Starting up and writing the bank are extra."


def notes(result: dict[str, Any]) -> list[str]:
    rows = result["rows"]
    lines = [
        "3BV: the fewest clicks that win, as mean ± standard error. sd: its spread, in clicks.",
        "hard: rounds in a board that need more than one clue.",
        f"time: {time_covers(result)}",
    ]
    if any(row["upper_bound"] for row in rows):
        lines += ["acceptance: < marks an upper bound, where no uniform layout passed."]
    if any(row["method"] == "walk" and row["boards"] for row in rows):
        lines += [f"{METHODS['walk'].replace(',', ':')}; used where few uniform layouts pass."]
    lines += [f"{_name(row)}: {row['note']}." for row in rows if row["note"]]
    if result["cut_short"]:
        lines += ["The time ran out, so some settings were not measured."]
    return lines


def conclusion(result: dict[str, Any]) -> str | None:
    """Say how a search ended."""
    target, closest = target_of(result), result["closest"]
    if target is None:
        return None
    aim, wanted = target.aim, f"a mean {target.aim.name} of {target}"
    if closest is None:
        return f"No mine count gives {wanted}: none that was tried gave a board."
    found = f"{_name(closest)}, with a mean {aim.name} of {_mean(closest, aim)}"
    found += f" (sd {closest['rating_sd']:.1f})" * (aim == RATING)
    if result["best"]:
        return f"Closest to {target}: {found}."
    if result["cut_short"]:
        return f"The time ran out before {wanted} was found. The closest is {found}."
    cure = "larger" if closest[f"{aim.key}_mean"] < target.value else "smaller"
    band = f", or {option(aim.band)} to keep only such boards"
    low, high = result["searched"]
    size = "shape" if "shape" in result["settings"] else "size"
    return (
        f"No mine count from {low} to {high} gives {wanted}. The closest is {found}. "
        f"Try a {cure} {option(size)}{band}."
    )


def _name(row: dict[str, Any]) -> str:
    return f"{counted(row['mines'], 'mine')} and logic {row['logic']}"

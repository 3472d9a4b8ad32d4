"""What changed since an older bank, and whether by more than chance.

No change fails a report. Fresh boards tell whether this bank is fair; if it is, a difference is
the old bank's fault or a new setting's doing, and must not keep a sound bank from replacing it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from minebank.engine.grids.grid import other_grid
from minebank.engine.packing import unpack
from minebank.pipeline.bank.rows import Rows, evenly
from minebank.pipeline.number_text import counted
from minebank.pipeline.report import measures
from minebank.pipeline.report.chance import gap, limit_for
from minebank.pipeline.report.fresh import MOST_ALIKE
from minebank.pipeline.report.tally import Tally, technique_counts
from minebank.pipeline.settings.parse import Span

_FALSE_ALARMS = 0.001
_MOST_STARTS_NAMED = 4


def compare(new: Tally, old: Tally, old_name: str, old_label: str) -> dict[str, Any]:
    grid, same_grid = new.metadata.grid, new.metadata.grid == old.metadata.grid
    mines_vary = any(one.mine_counts.least < one.mine_counts.most for one in (new, old))

    def plain(rows: Rows) -> measures.Measures:
        places = measures.places(unpack(rows["mines"], *grid.size), grid) if same_grid else {}
        mines = {"mines": rows["mine_count"]} if mines_vary else {}
        return mines | measures.grades(rows) | places

    gaps = _gaps(new.sample, old.sample, plain) | _gaps(new.rated, old.rated, measures.ratings)
    limit = limit_for(len(gaps), _FALSE_ALARMS)
    before, after = _means(old), _means(new)
    kinds = measures.grades(new.sample[:1]) | measures.ratings(new.rated[:1])
    shares = {name for name, values in kinds.items() if values.dtype == np.bool_}
    changes = [
        {
            "name": name,
            "old": before[name],
            "new": after[name],
            "is_share": name in shares,
            "unit": measures.unit(name, name in shares),
            "sigma": z,
            "beyond_chance": abs(z) > limit,
        }
        for name, z in gaps.items()
        if before[name] or after[name]
    ]
    # Imported boards have no settings. Their logic, for one, is only what they happen to need.
    has_settings = bool(old.metadata.settings and new.metadata.settings)
    was, now = (_settings(one) if has_settings else _size_and_mines(one) for one in (old, new))
    if grid.as_json() != old.metadata.grid.as_json():
        was["grid"], now["grid"] = old.metadata.grid, other_grid(grid, old.metadata.grid)
    return {
        "name": old_name,
        "label": old_label,
        "boards": old.boards,
        "has_settings": has_settings,
        "settings": [
            {"name": key, "old": _shown(key, was.get(key)), "new": _shown(key, now.get(key))}
            for key in was | now
            if was.get(key) != now.get(key)
        ],
        "changes": changes,
        "threshold": limit,
        "beyond_chance": any(change["beyond_chance"] for change in changes),
    }


def _size_and_mines(tally: Tally) -> dict[str, Any]:
    mines = Span(tally.mine_counts.least, tally.mine_counts.most)
    return {"size": "{}x{}".format(*tally.metadata.size), "mines": mines}


def _settings(tally: Tally) -> dict[str, Any]:
    data = tally.metadata.as_json()
    table: dict[str, Any] = data["settings"]
    return table | {key: data[key] for key in ("method", "proposals", "version")}


def _shown(key: str, value: Any) -> str:
    if key != "start":
        return "none" if value is None else str(value)
    if value and len(value) > _MOST_STARTS_NAMED:
        return counted(len(value), "square")
    return " ".join(f"{x},{y}" for x, y in value or []) or "every square"


def _means(tally: Tally) -> dict[str, float]:
    """Return the measures' means over a whole bank, or over its rated boards."""
    techniques = technique_counts(tally.techniques.counts)
    places = measures.places(tally.mines[None] / tally.boards, tally.metadata.grid)
    return {
        "mines": tally.mine_counts.mean,
        "3BV": tally.bbbv.mean,
        "openings": tally.openings.mean,
        "hard rounds": tally.hard_rounds.mean,
        **{f"{name} boards": count / tally.boards for name, count in techniques.items()},
        **{name: float(mean[0]) for name, mean in places.items()},
        **{name: float(v.mean()) for name, v in measures.ratings(tally.rated).items() if len(v)},
    }


def _gaps(new: Rows, old: Rows, measure: Callable[[Rows], measures.Measures]) -> dict[str, float]:
    """Group each board of the smaller sample with some from as far through the larger one."""
    small, large = sorted((new, old), key=len)
    if not (count := len(small)):
        return {}
    alike = min(len(large) // count, MOST_ALIKE)
    others = large[evenly(alike * count, len(large)).reshape(count, alike).T]
    found = [measure(rows) for rows in (small, others.ravel())]
    sign = 1 if small is new else -1
    return {
        name: sign * gap(np.concatenate([values, found[1][name]]).reshape(-1, count)) + 0.0
        for name, values in found[0].items()
    }

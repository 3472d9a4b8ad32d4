"""Measuring everything that a request asks for."""

import time
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from minebank.engine.board import Logic
from minebank.engine.errors import BadInputError
from minebank.pipeline.generation.workers import workers_for
from minebank.pipeline.settings.parse import shown_seed
from minebank.pipeline.tune.estimates import estimate
from minebank.pipeline.tune.request import Request
from minebank.pipeline.tune.result import Estimate
from minebank.pipeline.tune.search import reaches, search
from minebank.pipeline.tune.target import AIMS, BBBV, Target

_USUAL_SEARCH = 6  # steps, for the progress bar


class _OutOfTimeError(Exception):
    pass


def tune(request: Request, progress: Callable[[int, int], None] | None = None) -> dict[str, Any]:
    """Return the JSON value: `rows`, `best`, and the settings that they share."""
    base, limit, target = request.settings, request.settings.max_seconds, request.target
    seed = shown_seed(base.seed)
    steps = len(request.logics) * (len(request.mines) + _USUAL_SEARCH * bool(target))
    rows: dict[tuple[Logic, int], Estimate] = {}

    def mean_at(logic: Logic, mines: int) -> float | None:
        if (logic, mines) not in rows:
            if rows and limit is not None and time.monotonic() - began > limit:
                raise _OutOfTimeError
            try:
                settings = replace(request.settings_for(mines, logic), seed=seed)
            except BadInputError:  # a search strayed to a count that the settings rule out
                return None
            rows[logic, mines] = estimate(settings, pool, request.pace)
            if progress:
                progress(len(rows), max(steps, len(rows)))
        return _mean(rows[logic, mines], target)

    with workers_for(base) as pool:
        began, cut_short, workers = time.monotonic(), False, pool.count
        try:
            for logic in request.logics:
                for mines in request.mines:
                    mean_at(logic, mines)
                if target and request.bounds:
                    search(partial(mean_at, logic), target.value, request.bounds, base.mines)
        except _OutOfTimeError:
            cut_short = True
    ordered = [rows[key] for key in sorted(rows, key=lambda k: (request.logics.index(k[0]), k[1]))]
    best, closest = _choose(ordered, target)
    return {
        "settings": {k: v for k, v in base.as_table().items() if k not in ("mines", "logic")},
        "bank_boards": base.per_start.high * len(base.start_squares),
        "seed": seed,
        "workers": workers,
        "cut_short": cut_short,
        **{aim.json_key: target.value if target and target.aim == aim else None for aim in AIMS},
        "searched": request.bounds and list(request.bounds),
        "rows": [asdict(row) for row in ordered],
        "best": best and asdict(best),
        "closest": closest and asdict(closest),
    }


def _mean(row: Estimate, target: Target | None) -> float | None:
    mean: float | None = getattr(row, f"{(target.aim if target else BBBV).key}_mean")
    return mean


def _choose(rows: list[Estimate], target: Target | None) -> tuple[Estimate | None, Estimate | None]:
    """Return the best row, and the one closest to the target. A lone row is the best."""
    means = [(mean, row) for row in rows if (mean := _mean(row, target)) is not None]
    if not means or target is None:
        return (rows[0] if means and len(rows) == 1 else None), None
    _, closest = min(means, key=lambda pair: abs(pair[0] - target.value))
    reached = reaches((mean for mean, _ in means), target.value, target.aim.near_share)
    return (closest if reached else None), closest

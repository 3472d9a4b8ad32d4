"""What one setting's trials say of a whole bank."""

import math
import time
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.errors import JobFailedError, TooHardError
from minebank.engine.options import option
from minebank.pipeline.bank.rating import most_rated, rated_sample
from minebank.pipeline.bank.rows import Rows, hard_rounds
from minebank.pipeline.generation.loop import load_kernels
from minebank.pipeline.generation.plan import (
    PILOT_CANDIDATES,
    PILOT_HITS,
    Plan,
    make_plan,
    recipe_for,
)
from minebank.pipeline.generation.workers import Workers
from minebank.pipeline.pace.file import Pace
from minebank.pipeline.pages.summary import tier_counts
from minebank.pipeline.settings.model import Method, Settings
from minebank.pipeline.tune.result import Estimate
from minebank.pipeline.tune.target import BBBV, PAR, RATING, Aim
from minebank.pipeline.tune.trials import Trial, run_trial

_BOARDS = 4000  # gives expert's mean 3BV to about 0.3
_RATED_SHARE = 2  # a setting rates this many times fewer boards than a report does
_UNITS, _WALK_UNITS, _PROBE_UNITS = 10, 12, 2  # the most work for a trial
_LEAST_CHAINS, _LEAST_PROBES = 24, 4
_MAY_WALK_BELOW = 3 * PILOT_HITS / PILOT_CANDIDATES  # the plan's own pilot sees other candidates
_LAYOUTS_PER_BOARD = 2  # with fewer, repeats slow a run down, and may starve a start


def estimate(settings: Settings, pool: Workers, pace: Pace) -> Estimate:
    """Measure settings that have a seed."""
    plan = Plan(settings, recipe_for(settings, settings.seed or 0))
    start = settings.start_squares[0]
    load_kernels(plan.recipe, start)
    exact = run_trial(plan, pool, _BOARDS, _UNITS * plan.work_unit)
    row = _acceptance(settings, exact)
    # Planning a walk that cannot arrive takes long, so a few chains look ahead.
    may_walk = settings.method != Method.UNIFORM
    if may_walk and not row.hits and not _reachable(settings, pool):
        return replace(row, method=str(Method.WALK), note="no board found, even by a walk")
    if settings.method == Method.WALK or (may_walk and row.acceptance < _MAY_WALK_BELOW):
        load_kernels(plan.recipe._replace(mines=1, proposals=0), start)  # the shortest walk
    began = time.perf_counter()
    try:
        plan = make_plan(settings)
    except TooHardError:
        raise
    except JobFailedError:
        return replace(row, method=str(Method.WALK), note="no board found by a walk")
    planning = time.perf_counter() - began

    trial = exact
    if plan.method == Method.WALK:
        trial = run_trial(plan, pool, _BOARDS, max(_WALK_UNITS * plan.work_unit, _LEAST_CHAINS))
    row = replace(row, method=str(plan.method), proposals=plan.recipe.proposals)
    if not len(trial.rows):
        cure = "" if may_walk else f"; try {option('method', 'walk')}"
        return replace(row, note=f"no board found{cure}")
    # Exact boards describe a setting best, if there are as many.
    rows = max(exact.rows, trial.rows, key=len)
    sample = rated_sample(rows, most_rated(*settings.size) // _RATED_SHARE)
    row = _with_boards(row, rows, pace.applied(sample))
    goal = settings.per_start.high * len(settings.start_squares)
    if trial.distinct_layouts(settings.grid) < _LAYOUTS_PER_BOARD * goal:
        note = f"layouts repeat so often that {goal:,} boards may not exist"
        return replace(row, note=f"{note}; lower {option('per_start')}")
    if trial.candidates / len(trial.rows) * settings.per_start.low > plan.budget.per_start:
        return replace(row, note="too rare for a run's budget")
    return replace(row, seconds=planning + trial.seconds * goal / len(trial.rows))


def _acceptance(settings: Settings, trial: Trial) -> Estimate:
    (low, high), hits = trial.interval(), len(trial.rows)
    return Estimate(
        mines=settings.mines,
        logic=str(settings.logic),
        method=str(Method.UNIFORM),
        acceptance=hits / trial.candidates or high,
        upper_bound=not hits,
        acceptance_low=low,
        acceptance_high=high,
        hits=hits,
        candidates=trial.candidates,
    )


def _reachable(settings: Settings, pool: Workers) -> bool:
    """Return whether any of a few chains gets to an allowed board."""
    plan = Plan(settings, recipe_for(settings, settings.seed or 0, proposals=0))
    most = max(_PROBE_UNITS * plan.work_unit, _LEAST_PROBES)
    return bool(len(run_trial(plan, pool, 1, most).rows))


def _with_boards(row: Estimate, rows: Rows, rated: Rows) -> Estimate:
    shares = np.bincount(rows["technique"], minlength=Technique.GUESS) / len(rows)
    return replace(
        row,
        boards=len(rows),
        **_figures(BBBV, rows["bbbv"]),
        techniques={str(Technique(i)): share for i, share in enumerate(shares.tolist())},
        hard_rounds_mean=float(hard_rounds(rows).mean()),
        rated_boards=len(rated),
        tiers={tier: count / len(rated) for tier, count in tier_counts(rated).items()},
        stalls_mean=float(rated["stalls"].mean()),
        **_figures(PAR, rated["par_seconds"]),
        **_figures(RATING, rated["rating"]),
    )


def _figures(aim: Aim, values: NDArray[Any]) -> dict[str, Any]:
    mean, sd = float(values.mean()), float(values.std())
    error = sd / math.sqrt(max(len(values) - 1, 1))
    return {f"{aim.key}_mean": mean, f"{aim.key}_sd": sd, f"{aim.key}_error": error}

"""What one setting's trials say of a whole bank."""

import math
import time
from dataclasses import replace

import numpy as np

from minebank.engine.board import Technique
from minebank.engine.errors import JobFailedError, TooHardError
from minebank.engine.options import option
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
from minebank.pipeline.report.rating import most_rated, rated_sample, tier_counts
from minebank.pipeline.report.tally import Histogram
from minebank.pipeline.settings.model import Method, Settings
from minebank.pipeline.tune.overheads import Overheads
from minebank.pipeline.tune.result import Estimate
from minebank.pipeline.tune.trials import Trial, run_trial

_BOARDS = 4000  # gives expert's mean 3BV to about 0.3
_RATED_SHARE = 2  # a setting rates this many times fewer boards than a report does
_UNITS, _WALK_UNITS, _PROBE_UNITS = 10, 12, 2  # the most work for a trial
_LEAST_CHAINS, _LEAST_PROBES = 24, 4
_MAY_WALK_BELOW = 3 * PILOT_HITS / PILOT_CANDIDATES  # the plan's own pilot sees other candidates
_LAYOUTS_PER_BOARD = 2  # with fewer, repeats slow a run down, and may starve a start


def estimate(settings: Settings, pool: Workers, overheads: Overheads, pace: Pace) -> Estimate:
    """Measure settings that have a seed."""
    plan = Plan(settings, recipe_for(settings, settings.seed or 0))
    exact = run_trial(plan, pool, _BOARDS, _UNITS * plan.work_unit)
    row = _acceptance(settings, exact)
    # Planning a walk that cannot arrive takes long, so a few chains look ahead.
    may_walk = settings.method != Method.UNIFORM
    if may_walk and not row.hits and not _reachable(settings, pool):
        return replace(row, method=str(Method.WALK), note="no board found, even by a walk")
    if settings.method == Method.WALK or (may_walk and row.acceptance < _MAY_WALK_BELOW):
        _load_walk(plan)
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
    row = _with_ratings(_with_boards(row, rows), pace.applied(sample))
    goal = settings.per_start.high * len(settings.start_squares)
    if trial.distinct_layouts(*settings.size) < _LAYOUTS_PER_BOARD * goal:
        note = f"layouts repeat so often that {goal:,} boards may not exist"
        return replace(row, note=f"{note}; lower {option('per_start')}")
    if trial.candidates / len(trial.rows) * settings.per_start.low > plan.budget.per_start:
        return replace(row, note="too rare for a run's budget")
    per_board = trial.seconds / len(trial.rows) + overheads.per_board
    return replace(row, seconds=overheads.start_up + planning + goal * per_board)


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


def _load_walk(plan: Plan) -> None:
    """Load or compile the walk's kernels, so that this is no part of what is timed."""
    start = plan.settings.start_squares[0]
    load_kernels(plan.recipe._replace(mines=1, proposals=0), start)


def _with_ratings(row: Estimate, rows: Rows) -> Estimate:
    par, rating, root = rows["par_seconds"], rows["rating"], math.sqrt(max(len(rows) - 1, 1))
    return replace(
        row,
        rated_boards=len(rows),
        tiers={tier: count / len(rows) for tier, count in tier_counts(rows).items()},
        stalls_mean=float(rows["stalls"].mean()),
        par_mean=float(par.mean()),
        par_sd=float(par.std()),
        par_error=float(par.std()) / root,
        rating_mean=float(rating.mean()),
        rating_sd=float(rating.std()),
        rating_error=float(rating.std()) / root,
    )


def _with_boards(row: Estimate, rows: Rows) -> Estimate:
    bbbv = Histogram.of(rows["bbbv"])
    shares = np.bincount(rows["technique"], minlength=Technique.GUESS) / len(rows)
    return replace(
        row,
        boards=len(rows),
        bbbv_mean=bbbv.mean,
        bbbv_sd=bbbv.sd,
        bbbv_error=bbbv.sd / math.sqrt(max(len(rows) - 1, 1)),
        techniques={str(Technique(i)): share for i, share in enumerate(shares.tolist())},
        hard_rounds_mean=float(hard_rounds(rows).mean()),
    )

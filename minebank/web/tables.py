"""The facts that the JavaScript package shares with Python, so that each is written once."""

from collections.abc import Iterator

from minebank.engine.board import Logic, Technique
from minebank.engine.difficulty.patterns import RUNS, Pattern
from minebank.engine.grids import tiling
from minebank.engine.grids.grid import MAX_GRID_SIDE, Grid
from minebank.engine.grids.squares import DIGITS, MAX_SIDE, MOST_NEIGHBOURS
from minebank.engine.player.proofs import KINDS as STEP_KINDS
from minebank.engine.player.wording import MOST_NAMED, WORDS
from minebank.engine.sampling.recipe import RATING_COST
from minebank.engine.sampling.walk import FAR_FROM_DIFFICULTY, effort_for
from minebank.pipeline.generation import budget, plan
from minebank.pipeline.generation.tasks import table_cost
from minebank.pipeline.settings.filters import FILTERS, KINDS, Filter
from minebank.pipeline.settings.like import REACH
from minebank.pipeline.settings.loading import PRESETS, load_settings
from minebank.pipeline.settings.model import SIDES, Method
from minebank.pipeline.settings.parse import MAX_BBBV, Span
from minebank.pipeline.settings.shape import SHAPE_LIMIT


def tables() -> Iterator[tuple[str, object]]:
    yield "TECHNIQUES", [str(technique) for technique in Technique if technique < Technique.GUESS]
    yield "LOGICS", {str(logic): int(logic.hardest) for logic in Logic}
    yield "PATTERNS", [{"name": str(p), "tier": p.tier, "technique": p.technique} for p in Pattern]
    yield "RUNS", list(map(str, RUNS))
    yield "METHODS", list(Method)
    yield "FILTERS", [_filter(name, each) for name, each in FILTERS.items()]
    yield "REACH", REACH
    yield "KINDS", KINDS
    sides = {"sides": SIDES, "side": MAX_SIDE, "gridSide": MAX_GRID_SIDE}
    yield "LIMITS", sides | {"bbbv": MAX_BBBV, "named": MOST_NAMED, "shape": SHAPE_LIMIT}
    yield "DIGITS", DIGITS
    yield "TILINGS", {kind: tiling.builtin_tiling(kind).as_json() for kind in tiling.KINDS}
    yield (
        "TILING_LIMITS",
        {
            "cells": tiling.MOST_CELLS,
            "corners": tiling.MOST_CORNERS,
            "farthest": tiling.FARTHEST,
            "repeats": tiling.MOST_REPEATS,
            "units": tiling.UNITS,
            "neighbours": MOST_NEIGHBOURS,
        },
    )
    presets = {name: load_settings(name) for name in PRESETS}
    yield (
        "PRESETS",
        {k: {"size": s.size, "mines": s.mines, "logic": s.logic} for k, s in presets.items()},
    )
    yield (
        "PILOT",
        {
            "seed": plan.PILOT_SEED,
            "candidates": plan.PILOT_CANDIDATES,
            "hits": plan.PILOT_HITS,
            "starts": plan.PILOT_STARTS,
            "chains": plan.PILOT_CHAINS,
            "movedShare": plan.MOVED_SHARE,
            "margin": plan.MARGIN,
            "proposalsPerMine": plan.PROPOSALS_PER_MINE,
            "leastProposals": plan.LEAST_PROPOSALS,
            "leastTries": plan.LEAST_TRIES,
            "outOfReach": plan.OUT_OF_REACH,
            "farFromDifficulty": FAR_FROM_DIFFICULTY,
            "effort": [effort_for(0), effort_for(1) - effort_for(0)],
            "affordable": budget.AFFORDABLE,
            "workUnit": budget.WORK_UNIT,
            "leastToGiveUp": budget.LEAST_TO_GIVE_UP,
            "ratingCost": RATING_COST,
            "tableCost": table_cost(Grid(3, 3, wrap=True)),
        },
    )
    yield "STEP_KINDS", STEP_KINDS
    yield "WORDS", WORDS


def _filter(name: str, each: Filter) -> dict[str, object]:
    return {
        "name": name,
        "fact": each.fact,
        "rated": each.rated,
        "limits": each.limits,
        "isWhole": isinstance(each.limits, Span),
    }

"""From settings to a plan: the method, the chains' length and the budget.

All of it is counted in candidates, and pilots use a seed of their own. So a plan depends on the
settings alone: never on the clock, and never on the candidates that the bank will hold.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from minebank.engine.errors import JobFailedError
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.engine.sampling.recipe import DifficultyLimits, Recipe
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.bank.metadata import Budget
from minebank.pipeline.generation.advice import HOPELESS, advice, crowded_advice
from minebank.pipeline.generation.budget import affordable, original_budget, work_unit
from minebank.pipeline.generation.loop import draw
from minebank.pipeline.settings.filters import Filters
from minebank.pipeline.settings.model import Method, Settings
from minebank.pipeline.settings.parse import SEED_LIMIT, Span

PILOT_SEED = SEED_LIMIT  # no user can choose it

# `auto` stays exact where the pilot sees an acceptance of 1 in 10,000.
PILOT_CANDIDATES, PILOT_HITS = 200_000, 20
PILOT_STARTS = 8

# A chain is half as long again as a few pilot chains take, on average, to move this share of
# their mines. docs/performance.md has the evidence.
MOVED_SHARE, MARGIN = 0.95, 1.5
PILOT_CHAINS = 8
PROPOSALS_PER_MINE = Span(8, 400)
LEAST_PROPOSALS = 1000

# On large boards a chain that never arrives takes seconds, but all end about as far away.
LEAST_TRIES = 4
OUT_OF_REACH = 0.05  # a shortfall after which the rest of those tries are not worth making


@dataclass(frozen=True)
class Plan:
    settings: Settings
    recipe: Recipe
    fixed_budget: Budget | None = None  # when making a bank again

    @property
    def method(self) -> Method:
        return Method.UNIFORM if self.recipe.proposals is None else Method.WALK

    @property
    def work_unit(self) -> int:
        return work_unit(self.recipe)

    @property
    def budget(self) -> Budget:
        return self.fixed_budget or original_budget(self.settings, self.recipe)


def make_plan(settings: Settings) -> Plan:
    """Plan a run for settings that have a seed. A walk that cannot begin raises JobFailedError."""
    assert settings.seed is not None
    plain = replace(
        settings, name="", per_start=Span(1, 1), seed=None, max_seconds=None, rated=False
    )
    return Plan(settings, recipe_for(settings, settings.seed, _proposals(plain)))


def recipe_for(settings: Settings, seed: int, proposals: int | None = None) -> Recipe:
    recipe = Recipe(
        settings.grid, settings.mines, *settings.techniques, *settings.band, seed, proposals
    )
    left_out = settings.filters.like.mirror_key if settings.filters.like else None
    limits = _difficulty_limits(settings)
    return recipe._replace(difficulty=limits, rated=settings.rated, left_out=left_out)


def _difficulty_limits(settings: Settings) -> DifficultyLimits | None:
    """Return what only the rater can check. The filter's technique alone settles tier 1, say."""
    filters, tiers = settings.filters, settings.allowed.tiers
    limits = DifficultyLimits(*tiers)
    if filters.stalls and tiers.high > 1:
        limits = limits._replace(least_stalls=filters.stalls.low, most_stalls=filters.stalls.high)
    if filters.rating:
        least, most = filters.rating.hundredths
        limits = limits._replace(least_rating=least, most_rating=most)
    if filters.par:
        least, most = filters.par.hundredths
        limits = limits._replace(least_par=least, most_par=most)
    if filters.opened:
        least, most = filters.opened.tenths
        limits = limits._replace(least_opened=least, most_opened=most)
    if filters.teaches is not None and tiers.high > 1:
        limits = limits._replace(lesson=int(filters.teaches))
    by_technique = DifficultyLimits(*Filters(needs=settings.techniques).tiers)
    return None if limits == by_technique else limits


def spread_starts(settings: Settings, most: int) -> list[Square]:
    """Return up to `most` of the starts, in an order that scatters them over the board."""
    starts = settings.start_squares
    golden = (math.sqrt(5) - 1) / 2
    places = sorted(range(len(starts)), key=lambda place: (place + 0.5) * golden % 1)
    return [starts[place] for place in places[:most]]


@lru_cache(maxsize=64)
def _proposals(settings: Settings) -> int | None:
    """Return the length of each chain, or None for uniform sampling."""
    if settings.method == Method.UNIFORM:
        return None
    rejected: Mapping[Rejection, int] = {}
    may_be_drawn = settings.method == Method.WALK
    if settings.method == Method.AUTO:
        recipe = recipe_for(settings, PILOT_SEED)._replace(rated=False, left_out=None)
        starts = spread_starts(settings, PILOT_STARTS)
        each = -(-PILOT_CANDIDATES // len(starts))
        hits, pilot = draw(recipe, starts, PILOT_HITS, each, total=PILOT_HITS)
        if len(hits) == PILOT_HITS:
            return None
        rejected, may_be_drawn = pilot.rejections(), len(hits) > 0
    return _chain_length(settings, rejected, may_be_drawn)


def _chain_length(settings: Settings, rejected: Mapping[Rejection, int], may_be_drawn: bool) -> int:
    # Most runs never walk, and are spared this import.
    from minebank.engine.sampling.walk import effort_for, scout

    least, most = (max(n * settings.mines, LEAST_PROPOSALS) for n in PROPOSALS_PER_MINE)
    recipe, starts = recipe_for(settings, PILOT_SEED, most), spread_starts(settings, PILOT_STARTS)
    # A chain that never arrives costs its whole effort.
    chains = affordable(recipe._replace(proposals=effort_for(recipe.mines))) // 2
    cure = advice(settings, rejected)
    lengths: list[int] = []
    for tries in range(1, max(chains, LEAST_TRIES) + 1):
        length, shortfall = scout(recipe, starts[(tries - 1) % len(starts)], tries - 1, MOVED_SHARE)
        lengths += [] if length is None else [length]
        out_of_reach = not lengths and tries >= chains and shortfall > OUT_OF_REACH
        decided = len(lengths) == PILOT_CHAINS or lengths.count(most) > PILOT_CHAINS / 2
        if out_of_reach or decided:
            break
    if not lengths:
        raise JobFailedError(f"{HOPELESS}: no walk reached such a board ({tries:,} tried). {cure}")
    if lengths.count(most) > len(lengths) / 2:
        if may_be_drawn and not crowded_advice(settings):
            cure += f" On a small board, {option('method', Method.UNIFORM)} may work."
        raise JobFailedError(
            f"these settings look hopeless: most walks stay stuck for {most:,} proposals, so their "
            f"boards would not be fair. {cure}"
        )
    return max(100 * math.ceil(MARGIN * sum(lengths) / len(lengths) / 100), least)

"""From settings to a plan: the method, the chains' length and the budget.

All of it is counted in candidates, and pilots use a seed of their own. So a plan depends on the
settings alone: never on the clock, and never on the candidates that the bank will hold.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from minebank.engine.board import Square
from minebank.engine.errors import JobFailedError
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import FILTERS, Rejection
from minebank.pipeline.generation.advice import advice
from minebank.pipeline.generation.tasks import make_task, run_task
from minebank.pipeline.settings.model import Method, Settings
from minebank.pipeline.settings.parse import SEED_LIMIT, Span

PILOT_SEED = SEED_LIMIT  # no user can choose it

# `auto` stays exact where the pilot sees an acceptance of 1 in 10,000.
PILOT_CANDIDATES, PILOT_HITS = 200_000, 20
PILOT_STARTS = 8

# A chain is half as long again as a few pilot chains take, on average, to move this share of
# their mines. docs/walk.md has the evidence.
MOVED_SHARE, MARGIN = 0.95, 1.5
PILOT_CHAINS = 8
PROPOSALS_PER_MINE = Span(8, 400)
LEAST_PROPOSALS = 1000

# On large boards a chain that never arrives takes seconds, but all end about as far away.
_LEAST_TRIES = 4
_OUT_OF_REACH = 0.05  # a shortfall after which the rest of those tries are not worth making

# For expert. These two shrink on larger planes, whose candidates cost more.
_TASK_CANDIDATES = 32_000  # about 50 ms
_PATIENCE = 4_000_000  # well under 20 s

_CANDIDATES_PER_BOARD = 100_000
_CHAINS_PER_BOARD = 100

_LEAST_PATIENCE = 32  # however slow the chains, a few that do not arrive prove nothing


@dataclass(frozen=True)
class Plan:
    settings: Settings
    recipe: Recipe

    @property
    def method(self) -> Method:
        return Method.UNIFORM if self.recipe.proposals is None else Method.WALK

    @property
    def task_candidates(self) -> int:
        """The candidates in one task."""
        return max(int(_TASK_CANDIDATES / self._cost), 1)

    @property
    def patience(self) -> int:
        """The candidates after which settings can be called hopeless."""
        return max(self.affordable, _LEAST_PATIENCE)

    @property
    def budget(self) -> int:
        """The most candidates that one start may try."""
        per_board = _CANDIDATES_PER_BOARD if self.method == Method.UNIFORM else _CHAINS_PER_BOARD
        floor = 2 * self.patience // len(self.settings.start_squares)
        return max(per_board * self.settings.per_start.high, floor)

    @property
    def affordable(self) -> int:
        """The candidates that take some seconds."""
        return int(_PATIENCE / self._cost)

    @property
    def _cost(self) -> float:
        """What a candidate may cost, in expert candidates."""
        width, height = self.settings.size
        plane = 1 if width <= 32 and height <= 16 else 2.5 if max(width, height) <= 32 else 20
        if self.recipe.proposals is None:
            return plane
        return plane * (self.recipe.proposals + 10 * self.recipe.mines)


def make_plan(settings: Settings) -> Plan:
    """Plan a run for settings that have a seed. A walk that cannot begin raises JobFailedError."""
    assert settings.seed is not None
    plain = replace(settings, name="", per_start=Span(1, 1), seed=None, max_seconds=None)
    return Plan(settings, recipe_for(settings, settings.seed, _proposals(plain)))


def recipe_for(settings: Settings, seed: int, proposals: int | None = None) -> Recipe:
    return Recipe(
        *settings.size, settings.mines, *settings.techniques, *settings.band, seed, proposals
    )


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
    if settings.method == Method.AUTO:
        hits, rejected = _try_rejection(settings)
        if hits >= PILOT_HITS:
            return None
    return _chain_length(settings, rejected)


def _try_rejection(settings: Settings) -> tuple[int, Mapping[Rejection, int]]:
    """Return how many of the pilot's candidates passed, and why the others did not."""
    recipe, starts = recipe_for(settings, PILOT_SEED), spread_starts(settings, PILOT_STARTS)
    most = max(Plan(settings, recipe).task_candidates // len(starts), 1)
    first = hits = 0
    rejected = np.zeros(FILTERS, np.int64)
    while first * len(starts) < PILOT_CANDIDATES and hits < PILOT_HITS:
        end = min(first + min(max(first, 32), most), -(-PILOT_CANDIDATES // len(starts)))
        chunks = [(i, x, y, first, end, PILOT_HITS) for i, (x, y) in enumerate(starts)]
        tried = run_task(recipe, make_task(chunks))
        hits += len(tried.passed)
        rejected += tried.results["rejected"].sum(axis=0)
        first = end
    return hits, dict(zip(Rejection, rejected.tolist(), strict=False))


def _chain_length(settings: Settings, rejected: Mapping[Rejection, int]) -> int:
    from minebank.engine.sampling.walk import effort_for, scout

    least, most = (max(n * settings.mines, LEAST_PROPOSALS) for n in PROPOSALS_PER_MINE)
    recipe, starts = recipe_for(settings, PILOT_SEED, most), spread_starts(settings, PILOT_STARTS)
    # A chain that never arrives costs its whole effort.
    affordable = Plan(settings, recipe._replace(proposals=effort_for(recipe))).affordable // 2
    cure = advice(settings, Method.WALK, rejected)
    lengths: list[int] = []
    for tries in range(1, max(affordable, _LEAST_TRIES) + 1):
        length, shortfall = scout(recipe, starts[(tries - 1) % len(starts)], tries - 1, MOVED_SHARE)
        lengths += [] if length is None else [length]
        out_of_reach = not lengths and tries >= affordable and shortfall > _OUT_OF_REACH
        decided = len(lengths) == PILOT_CHAINS or lengths.count(most) > PILOT_CHAINS / 2
        if out_of_reach or decided:
            break
    if not lengths:
        raise JobFailedError(
            f"these settings look hopeless: no walk reached such a board ({tries:,} tried). {cure}"
        )
    if lengths.count(most) > len(lengths) / 2:
        if settings.method == Method.WALK:
            cure += " On a small board, --method uniform may do."
        raise JobFailedError(
            f"these settings look hopeless: most walks stay stuck for {most:,} proposals, so their "
            f"boards would not be fair. {cure}"
        )
    return max(100 * math.ceil(MARGIN * sum(lengths) / len(lengths) / 100), least)

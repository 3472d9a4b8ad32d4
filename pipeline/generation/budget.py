"""How many candidates a run may try. They are counted, never timed, so every machine agrees."""

from minebank.engine.sampling.recipe import RATING_COST, Recipe
from minebank.pipeline.bank.metadata import Budget
from minebank.pipeline.generation.tasks import table_cost
from minebank.pipeline.settings.model import Settings

# All of this is frozen. A bank that stores no budget ran under it, and the length of a seed's
# chains follows from `affordable`. A new budget goes beside it, in `Plan.budget`.
AFFORDABLE = 4_000_000  # expert candidates: well under 20 s
WORK_UNIT = 32_000
_CANDIDATES_PER_BOARD = 100_000
_CHAINS_PER_BOARD = 100
LEAST_TO_GIVE_UP = 32  # however slow the chains, a few that do not arrive prove nothing


def original_budget(settings: Settings, recipe: Recipe) -> Budget:
    """Return the budget of a bank that stores none."""
    candidates = affordable(recipe)
    if (slower := _slowness(recipe)) > 1:
        # Uniform draws must still be enough to find a board as rare as the pilot accepts.
        uniform = min(candidates, AFFORDABLE // table_cost(recipe.grid))
        candidates = uniform if recipe.proposals is None else candidates // slower
    give_up_after = max(candidates, LEAST_TO_GIVE_UP)
    per_board = _CANDIDATES_PER_BOARD if recipe.proposals is None else _CHAINS_PER_BOARD
    floor = 2 * give_up_after // (len(set(settings.starts)) or settings.grid.cell_count)
    return Budget(max(per_board * settings.per_start.high, floor), give_up_after)


def affordable(recipe: Recipe) -> int:
    """Return the candidates that take some seconds."""
    return int(AFFORDABLE / _cost(recipe))


def work_unit(recipe: Recipe) -> int:
    """Return the candidates that take a moment. Tuning and reports count their work in these."""
    return max(int(WORK_UNIT / _cost(recipe) / _slowness(recipe)), 1)


def _slowness(recipe: Recipe) -> int:
    """Return what the grid adds to `_cost`. The rater's time is counted there already."""
    return max(table_cost(recipe.grid) // (RATING_COST if recipe.difficulty else 1), 1)


def _cost(recipe: Recipe) -> float:
    """Return what a candidate counts for, in expert candidates."""
    width, height = recipe.width, recipe.height
    plane = 1 if width <= 32 and height <= 16 else 2.5 if max(width, height) <= 32 else 20
    plane *= RATING_COST if recipe.difficulty else 1
    return plane if recipe.proposals is None else plane * (recipe.proposals + 10 * recipe.mines)

"""The one task that workers run: trying some chunks of candidates."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.facts import RATING
from minebank.engine.grids.grid import Grid, is_tabled
from minebank.engine.packing import MirrorKeys
from minebank.engine.sampling.recipe import RATING_COST, Recipe
from minebank.engine.sampling.verdict import CHUNK, PASSED, RESULT, Rejection
from minebank.pipeline.bank.rows import Rows, rated, row_type_on, select

Chunk: TypeAlias = tuple[int, int, int, int, int, int]  # start number, x, y, first, end, wanted

_TASK_CANDIDATES = 32_000  # of expert: about 10 ms


class TaskOutput(NamedTuple):
    """A row and a mirror key for each result. They mean something where it passed."""

    results: NDArray[np.void]
    rows: Rows
    keys: MirrorKeys
    seconds: float  # that the task took

    @property
    def passed(self) -> Rows:
        return select(self.rows, self.results["verdict"] == PASSED)

    @property
    def candidates(self) -> int:
        return len(self.results) + int(self.results["rejected"].sum())


def table_cost(grid: Grid) -> int:
    """Return about how many times as long a candidate takes as on a plain grid of that size."""
    return 16 if is_tabled(grid) else 1


def task_size(recipe: Recipe) -> int:
    """Return the candidates in one task. This is free to tune: no row depends on it."""
    size = recipe.width, recipe.height
    cost = 1 if size[0] <= 32 and size[1] <= 16 else 2.5 if max(size) <= 32 else 20
    rates = recipe.difficulty or (recipe.rated and recipe.proposals is None)
    cost *= max(RATING_COST if rates else 1, table_cost(recipe.grid))
    if recipe.proposals is not None:
        cost *= recipe.proposals + 10 * recipe.mines
    return max(int(_TASK_CANDIDATES / cost), 1)


def run_task(recipe: Recipe, chunks: NDArray[np.void]) -> TaskOutput:
    draw, rows_and_keys = _kernels(walks=recipe.proposals is not None)
    began = time.perf_counter()
    results, layouts = draw(recipe, chunks)
    rows, keys = rows_and_keys(recipe, chunks, results, layouts)
    if recipe.left_out is not None:
        left_out = (keys == recipe.left_out) & (results["verdict"] == PASSED)
        results["verdict"][left_out] = Rejection.OUTSIDE_DIFFICULTY
    if recipe.difficulty:
        rows = rated(rows, results["rating"].view(RATING)) if recipe.rated else rows
        results = results[list(RESULT.names or ())].astype(RESULT)
    elif recipe.rated:
        rows = _with_ratings(rows, results["verdict"] == PASSED, recipe)
    return TaskOutput(results, rows, keys, time.perf_counter() - began)


@cache
def _kernels(walks: bool) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Import kernels only when they are used."""
    from minebank.pipeline.generation.task_rows import rows_and_keys

    if walks:
        from minebank.engine.sampling.walk import draw_by_walk as draw
    else:
        from minebank.engine.sampling.rejection import draw_uniform as draw
    return draw, rows_and_keys


def _with_ratings(rows: Rows, passed: NDArray[np.bool_], recipe: Recipe) -> Rows:
    """Rate the rows that passed. The others hold no board."""
    wider = np.zeros(len(rows), record_for(recipe))
    wider[passed] = rated(select(rows, passed))
    return wider


def record_for(recipe: Recipe) -> np.dtype[np.void]:
    """Return the record of a recipe's rows."""
    return row_type_on(recipe.grid, recipe.rated)


def make_task(chunks: list[Chunk]) -> NDArray[np.void]:
    """Make one task of some chunks, which are in start order."""
    return np.array(chunks, CHUNK)

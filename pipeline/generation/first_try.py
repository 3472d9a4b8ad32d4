"""A deal's first try, on the caller's thread: once settings have dealt a board, most end here."""

from functools import lru_cache

import numpy as np

from minebank.engine.board import Technique
from minebank.engine.errors import TooHardError
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.neighbours import count_around
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED
from minebank.pipeline.generation.budget import work_unit
from minebank.pipeline.generation.tasks import make_task, run_task

# These keep a try to a few milliseconds: a share of a work unit, and steps for each search.
_SHARE, _STEPS = 16, 20_000
# Nothing cuts `count` or the rater short, so they are tried only for a caller who can wait.
_LEAST_WAIT, _LEAST_WAIT_UNBOUNDED = 0.01, 5


class FirstTry:
    """For a uniform recipe whose kernels are loaded. Threads may share it."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe._replace(step_limit=_STEPS)
        self._candidates = max(work_unit(recipe) // _SHARE, 1)
        is_bounded = recipe.hardest < Technique.COUNT and not (recipe.difficulty or recipe.rated)
        self._least_wait = _LEAST_WAIT if is_bounded else _LEAST_WAIT_UNBOUNDED
        self._neighbours = _neighbour_counts(recipe.grid)
        self._allowed: set[int | None] = set()

    def allow(self, start: Square) -> None:
        """Say that the settings were checked for a start, and so for any of as many neighbours."""
        self._allowed.add(self._neighbours.get(start))

    def row(self, start: Square, seed: int, max_wait: float) -> np.void | None:
        """Return the row that `deal` would, or None if that takes more than a first try."""
        if max_wait < self._least_wait or self._neighbours.get(start) not in self._allowed:
            return None
        task = make_task([(0, *start, 0, self._candidates, 1)])
        try:
            tried = run_task(self._recipe._replace(seed=seed), task)
        except TooHardError:
            return None
        return tried.rows[0] if tried.results["verdict"][0] == PASSED else None


@lru_cache(maxsize=16)
def _neighbour_counts(grid: Grid) -> dict[Square, int]:
    counts = count_around(grid.cells, grid)[grid.cells].tolist()
    return dict(zip(squares_of(grid.cells), counts, strict=True))

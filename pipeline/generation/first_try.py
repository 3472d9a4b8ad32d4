"""A deal's first try, on the caller's thread: once settings have dealt a board, most end here."""

import numpy as np

from minebank.engine.board import Technique
from minebank.engine.errors import TooHardError
from minebank.engine.grids.squares import Square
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
        self._allowed: set[int | None] = set()

    def allow(self, start: Square) -> None:
        """Say that the settings were checked for this start, and so for all of its kind."""
        self._allowed.add(self._edges_at(start))

    def row(self, start: Square, seed: int, max_wait: float) -> np.void | None:
        """Return the row that `deal` would, or None if that takes more than a first try."""
        if max_wait < self._least_wait or self._edges_at(start) not in self._allowed:
            return None
        task = make_task([(0, *start, 0, self._candidates, 1)])
        try:
            tried = run_task(self._recipe._replace(seed=seed), task)
        except TooHardError:
            return None
        return tried.rows[0] if tried.results["verdict"][0] == PASSED else None

    def _edges_at(self, start: Square) -> int | None:
        """Tell a corner, an edge and the inside apart. A square off the board is none of them."""
        (x, y), right, bottom = start, self._recipe.width - 1, self._recipe.height - 1
        is_on_board = 0 <= x <= right and 0 <= y <= bottom
        return (x in (0, right)) + (y in (0, bottom)) if is_on_board else None

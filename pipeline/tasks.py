"""The one task that workers run: trying some portions of candidates."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.packing import MirrorKeys, mirror_keys
from minebank.engine.recipe import Recipe
from minebank.engine.verdict import GRADE_FIELDS, PASSED, PORTION
from minebank.pipeline.rows import Rows, make_rows, select


class Tried(NamedTuple):
    """A row and a mirror key for each finding. They mean something where it passed."""

    findings: NDArray[np.void]
    rows: Rows
    keys: MirrorKeys

    @property
    def passed(self) -> Rows:
        return select(self.rows, self.findings["verdict"] == PASSED)

    @property
    def candidates(self) -> int:
        return len(self.findings) + int(self.findings["rejected"].sum())


def try_portions(recipe: Recipe, portions: NDArray[np.void]) -> Tried:
    if recipe.proposals is None:
        from minebank.engine.uniform import draw_uniform as draw
    else:
        from minebank.engine.walk import draw_by_walk as draw

    findings, layouts = draw(recipe, portions)
    portion = np.searchsorted(portions["start"], findings["start"])
    rows = make_rows(
        recipe.width,
        recipe.height,
        layouts,
        start_x=portions["x"][portion],
        start_y=portions["y"][portion],
        mine_count=recipe.mines,
        **{name: findings[name] for name, _ in GRADE_FIELDS},
    )
    return Tried(findings, rows, mirror_keys(layouts, recipe.width, recipe.height))


def make_portions(portions: list[tuple[int, int, int, int, int, int]]) -> NDArray[np.void]:
    """Make a task's portions from (start number, x, y, first, end, wanted), in start order."""
    return np.array(portions, PORTION)

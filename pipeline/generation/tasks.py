"""The one task that workers run: trying some portions of candidates."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.grades import GRADE_FIELDS
from minebank.engine.packing import MirrorKeys, mirror_keys
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED, PORTION
from minebank.pipeline.bank.rows import Rows, make_rows, select

Portion: TypeAlias = tuple[int, int, int, int, int, int]  # start number, x, y, first, end, wanted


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
        from minebank.engine.sampling.rejection import draw_uniform as draw
    else:
        from minebank.engine.sampling.walk import draw_by_walk as draw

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


def make_portions(portions: list[Portion]) -> NDArray[np.void]:
    """Make one task of some portions, which are in start order."""
    return np.array(portions, PORTION)


def into_tasks(portions: list[Portion], size: int) -> Iterator[NDArray[np.void]]:
    """Cut and gather portions into tasks of `size` candidates. Each piece wants as many boards."""
    task, room = [], size
    for start, x, y, first, end, wanted in portions:
        while first < end:
            cut = min(end, first + room)
            task.append((start, x, y, first, cut, wanted))
            room, first = room - (cut - first), cut
            if not room:
                yield make_portions(task)
                task, room = [], size
    if task:
        yield make_portions(task)

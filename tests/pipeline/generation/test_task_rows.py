"""The compiled rows and mirror keys, against the plain ones."""

import numpy as np
import pytest

from minebank.engine.grades import GRADES
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys, pack
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import RESULT
from minebank.pipeline.bank.rows import make_rows
from minebank.pipeline.generation.task_rows import rows_and_keys
from minebank.pipeline.generation.tasks import make_task


@pytest.mark.parametrize("size", [(3, 3), (8, 8), (30, 16), (7, 33), (64, 64)])
def test_the_kernel_gives_the_plain_rows_and_keys(size):
    dice = np.random.default_rng(1)
    packed = pack(dice.random((50, *size[::-1])) < 0.3)
    results = np.frombuffer(bytearray(dice.bytes(50 * RESULT.itemsize)), RESULT)
    results["start"] = np.repeat([2, 7], 25)
    chunks = make_task([(2, 1, 2, 0, 9, 9), (5, 0, 0, 0, 9, 9), (7, 2, 0, 0, 9, 9)])
    rows, keys = rows_and_keys(Recipe(Grid(*size), 300, 0, 2, 0, 9, 1), chunks, results, packed)
    starts = {"start_x": np.repeat([1, 2], 25), "start_y": np.repeat([2, 0], 25)}
    grades = {fact.name: results[fact.name] for fact in GRADES}
    plain = make_rows(Grid(*size), packed, mine_count=300, **starts, **grades)
    assert rows.tobytes() == plain.tobytes()
    assert keys.tolist() == mirror_keys(packed, Grid(*size)).tolist()

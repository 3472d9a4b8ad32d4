"""`search` and `count` on made-up positions, whose sets take several words as few real ones do."""

from itertools import product

import numpy as np
import pytest
from plain import count_around

from minebank.engine.filter.count import by_count
from minebank.engine.filter.search import by_search
from minebank.engine.filter.solver import Solver
from minebank.engine.native.intrinsics import from_index
from minebank.engine.native.jit import kernel
from minebank.engine.native.planes import PlaneShape, from_rows, to_rows

PLACES = 1 << np.arange(32)


@kernel
def settle(solver):
    rows, like = solver.search.repair, solver.board
    seen, mine = from_rows(like, rows), from_rows(like, from_index(rows, 16))
    safe = from_rows(like, from_index(rows, 32))
    searched = by_search(solver.search, solver.table, seen, mine, safe)
    to_rows(by_count(solver.count, solver.table, seen, mine, safe), from_index(rows, 16))
    to_rows(searched, rows)


def tile(rng, density):
    """Return a 4x3 position, and its arrangements found by trying them all."""
    layout, seen = rng.random((4, 3)) < density, np.zeros((4, 3), bool)
    seen[1:3, 1] = True
    seen[rng.integers(4), 1] = True
    layout &= ~seen
    hidden = np.flatnonzero(~seen)
    all_ways = np.zeros((2 ** len(hidden), 12), bool)
    all_ways[:, hidden] = list(product([False, True], repeat=len(hidden)))
    all_ways = all_ways.reshape(-1, 4, 3)
    fits = (count_around(all_ways) == count_around(layout))[:, seen].all(axis=1)
    return seen, all_ways[fits]


@pytest.mark.parametrize("density", [0.25, 0.5, 0.75])
@pytest.mark.parametrize("total", ["least", "any", "most"])
def test_many_small_groups_settle_as_each_does_alone(density, total):
    rng, solver = np.random.default_rng(1), Solver(PlaneShape(32, 16))
    solver.search.whole, solver.search.steps_left = True, 10**9
    for _ in range(5):
        seen, mine, hidden, by_clues, by_total = np.zeros((5, 16, 32), bool)
        for y, x in product(range(0, 15, 5), range(0, 30, 3)):
            place = np.s_[y : y + 4, x : x + 3]
            seen[place], ways = tile(rng, density)
            hidden[place] = ~seen[place]
            by_clues[place] = (ways == ways[0]).all(axis=0)
            # At the least or most mines in all, each group must have its own least or most.
            counts = ways.sum(axis=(1, 2))
            if total != "any":
                ways = ways[counts == (counts.min() if total == "least" else counts.max())]
            mine[place] = ways[rng.integers(len(ways))]
            by_total[place] = (ways == ways[0]).all(axis=0)
        rows = solver.search.repair
        rows[:48] = np.concatenate([seen, mine, hidden & ~mine]) @ PLACES
        settle(solver)
        assert solver.search.squares.count > 256 and not solver.count.too_hard
        assert rows[:16].tolist() == ((by_clues & hidden) @ PLACES).tolist()
        assert rows[16:32].tolist() == ((by_total & hidden) @ PLACES).tolist()
        assert total == "any" or (by_total != by_clues).any()

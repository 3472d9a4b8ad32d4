"""The filter, against the player and the SAT oracle, on the very candidates that it judges."""

from collections import Counter
from itertools import combinations

import numpy as np
import oracle
import pytest
import twins
from plain import score
from played import solve_many
from scipy.stats import chisquare

from minebank.engine.board import Technique
from minebank.engine.errors import TooHardError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import unpack
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED
from minebank.pipeline.generation.tasks import make_task, run_task

SINGLE, PAIR, SEARCH, COUNT, GUESS = Technique
GRADE = ["technique", "pair_rounds", "search_rounds", "count_rounds"]


def passing(width, height, mines, start, candidates, hardest=COUNT, seed=7, **more):
    """Return the indexes and rows of the candidates that the filter solves."""
    recipe = Recipe(Grid(width, height), mines, SINGLE, hardest, 1, 65535, seed, **more)
    tried = run_task(recipe, make_task([(0, *start, 0, candidates, candidates)]))
    assert tried.candidates == candidates
    return tried.results["index"][tried.results["verdict"] == PASSED], tried.passed


# width, height, mines, start, candidates, how many of them the oracle grades too
BOARDS = [
    (3, 3, 2, (0, 0), 60, 60),
    (3, 3, 5, (2, 2), 5, 5),
    (4, 4, 3, (0, 3), 300, 300),
    (4, 5, 9, (0, 0), 300, 300),
    (5, 5, 14, (2, 0), 300, 200),
    (3, 16, 9, (1, 8), 300, 200),
    (6, 6, 9, (2, 2), 600, 400),
    (8, 8, 10, (0, 0), 600, 300),
    (9, 7, 17, (4, 3), 1000, 300),
    (16, 16, 40, (7, 7), 300, 30),
    (30, 16, 99, (15, 8), 1500, 15),
    (31, 4, 22, (30, 0), 500, 80),
    (32, 5, 30, (31, 2), 500, 80),
    (32, 16, 105, (31, 15), 500, 0),
    (5, 17, 16, (2, 16), 500, 80),
    (30, 20, 130, (9, 9), 500, 0),
    (32, 32, 180, (16, 31), 200, 0),
    (33, 5, 28, (32, 2), 500, 80),
    (5, 33, 28, (2, 32), 500, 40),
    (63, 4, 36, (0, 0), 300, 30),
    (64, 4, 36, (63, 3), 500, 60),
    (4, 64, 36, (3, 63), 300, 30),
    (64, 64, 700, (40, 20), 60, 0),
    # Their openings have holes.
    (8, 8, 3, (0, 0), 600, 0),
    (32, 16, 25, (0, 0), 100, 0),
    (40, 9, 12, (0, 0), 100, 0),
]


@pytest.mark.parametrize(("width", "height", "mines", "start", "count", "by_oracle"), BOARDS)
def test_filter_player_and_oracle_agree(width, height, mines, start, count, by_oracle):
    layouts = np.array([twins.candidate(width, height, mines, 7, start, i) for i in range(count)])
    for hardest in SINGLE, PAIR, SEARCH, COUNT:
        indexes, rows = passing(width, height, mines, start, count, hardest)
        played = solve_many(layouts, *(np.full(count, n) for n in start), hardest)
        assert indexes.tolist() == np.flatnonzero(played["technique"] != GUESS).tolist()
        assert rows[GRADE].tolist() == played[GRADE][indexes].tolist()
        assert np.array_equal(unpack(rows["mines"], width, height), layouts[indexes])
    assert len(rows) > 0
    grades = dict(zip(indexes.tolist(), rows[GRADE].tolist(), strict=True))
    for index in range(by_oracle):
        expected = tuple(oracle.grade(layouts[index].tolist(), start))
        assert grades.get(index) == (None if expected[0] == GUESS else expected)
    scores = [score(layout) for layout in layouts[indexes]]
    assert rows[["bbbv", "openings"]].tolist() == [(s.bbbv, s.openings) for s in scores]


@pytest.mark.parametrize("mines", [3, 7])
def test_draws_are_uniform_over_the_solvable_layouts(mines):
    free = [(x, y) for y in range(4) for x in range(4) if x > 1 or y > 1]
    solvable = set()
    for chosen in combinations(free, mines):
        layout = [[(x, y) in chosen for x in range(4)] for y in range(4)]
        if oracle.grade(layout, (0, 0))[0] != GUESS:
            solvable.add(np.packbits(layout).tobytes())
    _, rows = passing(4, 4, mines, (0, 0), 200_000)
    drawn = Counter(mines.tobytes() for mines in rows["mines"])
    assert drawn.keys() == solvable
    assert chisquare(list(drawn.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("size", "mines", "start", "hardest", "acceptance", "mix", "bbbv"),
    [
        ((30, 16), 99, (0, 0), SEARCH, 0.072, (0.007, 0.891, 0.102), 173.7),
        ((30, 16), 99, (15, 8), SEARCH, 0.103, (0.012, 0.904, 0.084), 171.5),
        ((30, 16), 99, (15, 8), SINGLE, 0.0011, (1, 0, 0), 163.6),
        ((30, 16), 120, (15, 8), SEARCH, 0.0016, (0, 0.79, 0.21), 206.0),
        ((16, 16), 40, (7, 7), SEARCH, 0.600, (0.412, 0.575, 0.013), 63.3),
        ((16, 16), 40, (7, 7), SINGLE, 0.246, (1, 0, 0), 61.6),
        ((8, 8), 10, (0, 0), SEARCH, 0.539, (0.386, 0.592, 0.022), 16.3),
    ],
)
def test_acceptance_and_3bv_match_the_reference(size, mines, start, hardest, acceptance, mix, bbbv):
    count = 2_000_000 if acceptance < 0.01 else 200_000
    _, rows = passing(*size, mines, start, count, hardest)
    error = 3 / len(rows) ** 0.5
    rounding = 0.00005
    assert len(rows) / count == pytest.approx(
        acceptance, abs=acceptance * (0.02 + error) + rounding
    )
    shares = np.bincount(rows["technique"], minlength=3) / len(rows)
    assert shares == pytest.approx(mix, abs=0.005 + error / 2)
    assert rows["bbbv"].mean() == pytest.approx(bbbv, abs=0.6 + error * rows["bbbv"].std())


def test_a_candidate_past_the_step_limit_fails_the_run_and_is_named():
    with pytest.raises(TooHardError, match=r"candidate \d+ of start 15,8 with seed 7"):
        passing(30, 16, 99, (15, 8), 1000, step_limit=50)
    # What the search left half-done must not reach the next run.
    layouts = np.array([twins.candidate(30, 16, 99, 7, (15, 8), i) for i in range(300)])
    played = solve_many(layouts, np.full(300, 15), np.full(300, 8))
    expected = np.flatnonzero(played["technique"] != GUESS)
    assert np.array_equal(passing(30, 16, 99, (15, 8), 300)[0], expected)

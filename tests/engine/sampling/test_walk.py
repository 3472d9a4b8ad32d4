import json
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from played import solve_many
from scipy.stats import chisquare

from minebank.engine.board import Technique
from minebank.engine.errors import JobFailedError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import pack
from minebank.engine.sampling import walk
from minebank.engine.sampling.acceptance import room_for
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED, Rejection
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.verify import verify
from minebank.pipeline.generation import budget, plan
from minebank.pipeline.generation.generate import generate, generate_rows
from minebank.pipeline.generation.plan import make_plan
from minebank.pipeline.generation.tasks import make_task, run_task
from minebank.pipeline.settings.loading import load_settings

SINGLE, PAIR, SEARCH, COUNT, GUESS = Technique


def chains(recipe, start, count):
    return run_task(recipe, make_task([(0, *start, 0, count, count)]))


@pytest.mark.parametrize("hardest", [SINGLE, PAIR, SEARCH, COUNT])
@pytest.mark.parametrize(
    ("width", "height", "mines", "count"),
    [(5, 5, 10, 300), (8, 6, 18, 300), (32, 4, 40, 100), (30, 16, 170, 30), (64, 5, 90, 30)],
)
def test_the_trail_never_lets_an_unsolvable_layout_in(width, height, mines, count, hardest):
    tried = chains(
        Recipe(Grid(width, height), mines, SINGLE, hardest, 1, 65535, 1, 600), (2, 2), count
    )
    verdicts = Counter(tried.results["verdict"].tolist())
    assert verdicts.keys() <= {PASSED, Rejection.UNREACHED}
    assert verdicts[PASSED] > count / 2


@pytest.mark.parametrize("hardest", [PAIR, COUNT])
def test_the_walk_is_uniform_on_a_board_that_can_be_enumerated(hardest):
    free = [y * 4 + x for y in range(4) for x in range(4) if x > 1 or y > 1]
    layouts = np.array([np.isin(np.arange(16), mines) for mines in combinations(free, 3)])
    layouts, corner = layouts.reshape(-1, 4, 4), np.zeros(len(layouts), int)
    solvable = layouts[solve_many(layouts, corner, corner, hardest)["technique"] != GUESS]
    settings = load_settings(size="4x4", mines=3, start="0,0", bbbv="1-99", method="walk", seed=1)
    recipe = make_plan(settings).recipe._replace(hardest=hardest)
    drawn = Counter(mines.tobytes() for mines in chains(recipe, (0, 0), 3000).passed["mines"])
    assert drawn.keys() == {mines.tobytes() for mines in pack(solvable)}
    assert chisquare(list(drawn.values())).pvalue > 0.001


@pytest.mark.parametrize(("mines", "bbbv", "by_search"), [(120, 206.0, 0.21), (170, 235.5, 0.45)])
def test_dense_boards_have_the_3bv_of_fair_ones(mines, bbbv, by_search):
    settings = load_settings(mines=mines, start="15,8", method="walk", seed=1)
    rows = chains(make_plan(settings).recipe, (15, 8), 600).passed
    assert rows["bbbv"].mean() == pytest.approx(bbbv, abs=2.5)
    assert np.mean(rows["technique"] == SEARCH) == pytest.approx(by_search, abs=0.07)


@pytest.mark.thorough
@pytest.mark.parametrize(
    "flags",
    [
        {"mines": 200},
        {"bbbv": "260-280"},
        {"bbbv": "80-90"},
        {"mines": 150, "logic": "simple"},
        {"mines": 150, "logic": "count", "needs": "count"},
        {"needs": "search", "method": "walk"},
        {"size": "64x64", "mines": 819, "method": "walk", "per_start": 1},
    ],
)
def test_the_walk_reaches_what_rejection_cannot(flags, tmp_path):
    settings = load_settings(**{"per_start": 5} | flags, start=["0,0", "15,8"], seed=1)
    metadata = generate(settings, tmp_path / "bank")
    assert metadata.method == "walk"
    assert metadata.boards == 2 * settings.per_start.high
    assert verify(tmp_path / "bank").ok


def test_walks_are_named_and_do_not_depend_on_the_workers(run, tmp_path):
    flags = "--size 9x9 --mines 35 --start 4,4 --start 0,0 --per-start 40 --seed 1"
    assert "approximately uniform" in run("generate", *flags.split(), "--out", "a").stdout
    done = run("generate", *flags.split(), "--out", "b", "--workers", 1, "--json")
    assert json.loads(done.stdout)["method"] == BankFile(tmp_path / "b").metadata.method == "walk"
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_auto_stays_exact_while_that_is_affordable():
    assert make_plan(load_settings(mines=120, seed=1)).method == "uniform"
    assert make_plan(load_settings(logic="simple", seed=1)).method == "uniform"
    assert make_plan(load_settings(mines=140, seed=1)).method == "walk"


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--mines 20 --3bv 300-320", "a wider --3bv"),
        ("--mines 400", "fewer mines"),
        ("--size 3x4 --mines 3 --start 1,1", "the first click wins"),
        ("--size 3x3 --mines 4 --start 0,0 --method walk", "--method uniform"),
    ],
)
def test_what_the_walk_cannot_reach_ends_with_advice(flags, advice, run):
    error = run("generate", *flags.split(), "--seed", 1, code=1).stderr
    assert "hopeless" in error and advice in error


@pytest.mark.parametrize("flags", [{"mines": 401}, {"mines": 21, "bbbv": "300-320"}])
def test_where_chains_are_slow_one_that_ends_far_away_is_enough(flags, monkeypatch):
    monkeypatch.setattr(budget, "AFFORDABLE", 1)
    with pytest.raises(JobFailedError, match=r"\(1 tried\)"):
        make_plan(load_settings(**flags, method="walk", seed=1))


def test_where_chains_are_slow_a_few_that_do_not_arrive_are_not_hopeless(monkeypatch):
    monkeypatch.setattr(budget, "AFFORDABLE", 1)
    monkeypatch.setattr(plan, "_proposals", lambda _: 0)
    settings = load_settings(size="9x9", mines=64, start="4,4", per_start=1, seed=39)
    first_few = chains(make_plan(settings).recipe, (4, 4), 4)
    assert not len(first_few.passed)
    assert len(generate_rows(settings)) == 1


def test_a_chain_far_from_the_allowed_set_is_not_looked_at_after_each_stride():
    recipe = make_plan(load_settings(seed=1)).recipe._replace(mines=1, easiest=SEARCH, proposals=9)
    result, layouts = room_for(1, recipe)
    assert len(list(walk.walk(recipe, (0, 0), 0, result, layouts[0], stride=1))) == 1
    assert result["verdict"] == Rejection.UNREACHED


def test_the_length_of_a_chain_stays_as_it_is():
    """It decides a walk's rows."""
    assert make_plan(load_settings(mines=215, seed=1)).recipe.proposals == 9100

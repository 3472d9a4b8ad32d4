import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from processes import contents
from scipy.stats import chisquare

import minebank
from minebank.engine.difficulty.rater import rate_many
from minebank.engine.errors import JobFailedError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import pack
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.bank.rows import rated, unrated
from minebank.pipeline.generation import budget
from minebank.pipeline.generation.generate import generate_rows
from minebank.pipeline.generation.loop import draw
from minebank.pipeline.generation.plan import make_plan, recipe_for
from minebank.pipeline.settings.filters import Filters
from minebank.pipeline.settings.loading import load_settings

SMALL = {"size": "9x9", "mines": 14, "logic": "count"}
PATTERNS = "single 1-1 1-2 1-2-1 1-2-2-1 1-1r 1-2r hole triangle three chain count"
CANDIDATES = 6000


def first_candidates(settings):
    return draw(recipe_for(settings, 7), [(4, 4)], CANDIDATES, CANDIDATES)


@cache
def unfiltered():
    return rated(first_candidates(load_settings(**SMALL))[0])


@pytest.mark.parametrize(
    "filters",
    [
        *({"tier": tier} for tier in (1, 2, 3, 4, 5, "1-2", "2-4", "4-5")),
        *({"stalls": stalls} for stalls in (0, 1, "0-2", "4-99")),
        *({"teaches": pattern} for pattern in PATTERNS.split()),
        *({"opened": share} for share in ("0-30", "50.7-50.7", "60-100")),
        *({"par": seconds} for seconds in ("0-7", "8.01-8.2")),
        {"opened": "20-40", "par": "8-9", "rating": "35-42"},
        {"tier": "3-4", "stalls": "2-3", "bbbv": "20-30", "needs": "pair-pair"},
    ],
    ids=str,
)
def test_rejection_keeps_just_the_candidates_that_pass(filters):
    settings = load_settings(**SMALL, **filters)
    expected = unfiltered()[settings.filters.matches(unfiltered())]
    assert 0 < len(expected) < len(unfiltered())
    assert first_candidates(settings)[0].tobytes() == expected.tobytes()


def test_both_ends_of_a_range_of_ratings_pass():
    ratings = np.sort(unfiltered()["rating"])
    low, high = ratings[[500, 900]].tolist()
    rows, loop = first_candidates(load_settings(**SMALL, rating=(low, high)))
    assert np.array_equal(np.sort(rows["rating"]), ratings[(low <= ratings) & (ratings <= high)])
    assert loop.rejections()[Rejection.OUTSIDE_DIFFICULTY] == len(ratings) - len(rows)


@pytest.mark.parametrize("method", ["uniform", "walk"])
def test_rating_a_bank_changes_no_board(method):
    options = {**SMALL, "start": "4,4", "per_start": 20, "seed": 1, "method": method}
    plain, rows = (generate_rows(load_settings(**options, rated=asked)) for asked in (False, True))
    assert unrated(rows).tobytes() == plain.tobytes()
    assert rows.tobytes() == rated(plain).tobytes()


@pytest.mark.parametrize("filters", [{}, {"needs": "search"}, {"rated": True}, {"tier": 1}])
def test_the_kernels_go_without_the_rater_where_it_decides_nothing(filters):
    assert recipe_for(load_settings(**filters), 1).difficulty is None


@pytest.mark.thorough
@pytest.mark.parametrize("filters", [{"tier": "1-2"}, {"stalls": "0-1"}], ids=str)
def test_the_walk_is_uniform_among_the_boards_that_pass(filters):
    free = [y * 4 + x for y in range(4) for x in range(4) if x > 1 or y > 1]
    layouts = np.array([np.isin(np.arange(16), mines) for mines in combinations(free, 3)])
    packed, corner = pack(layouts.reshape(-1, 4, 4)), np.zeros(len(layouts), np.int64)
    options = {"size": "4x4", "mines": 3, "start": "0,0", "bbbv": "1-99", "logic": "count"}
    settings = load_settings(**options, **filters, method="walk", seed=1)
    ratings = rate_many(packed, Grid(4, 4), corner, corner)
    allowed = packed[settings.filters.matches(ratings) & (ratings["tier"] > 0)]
    assert len(allowed) < np.count_nonzero(ratings["tier"])
    rows, _ = draw(make_plan(settings).recipe, [(0, 0)], 1000, 2000)
    drawn = Counter(mines.tobytes() for mines in rows["mines"])
    assert drawn.keys() == {mines.tobytes() for mines in allowed}
    assert chisquare(list(drawn.values())).pvalue > 0.001


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"tier": "4-5", "stalls": "20-40"}, marks=pytest.mark.thorough),
        pytest.param({"mines": 130, "tier": 2}, marks=pytest.mark.thorough),
        {"size": (9, 9), "mines": 14, "teaches": "hole", "stalls": (4, 9), "starts": [(4, 4)]},
        {"size": (9, 9), "mines": 14, "opened": (60, 70), "par": (8, 8.5), "starts": [(4, 4)]},
    ],
    ids=str,
)
def test_the_walk_steers_to_rare_boards_and_remakes_them(options, tmp_path):
    options = {"starts": [(15, 8)], "per_start": 3, "method": "walk", "seed": 1} | options
    with minebank.generate(out=tmp_path / "bank.parquet", **options) as bank:
        assert len(bank) == 3
    assert minebank.verify(bank.path).ok
    with minebank.remake(bank.path, out=tmp_path / "again.parquet") as again:
        assert contents(again.path) == contents(bank.path)


@pytest.mark.parametrize("options", [{"teaches": "hole"}, {"stalls": 4, "rating": (1, 99)}])
def test_a_dealt_board_passes_the_filters(options):
    dealt = minebank.deal((4, 4), "easy", **options, bank=None, max_wait=600, seed=1)
    ratings = rate_many(pack(dealt.board.layout[None]), Grid(8, 8), np.array([4]), np.array([4]))
    assert Filters.parse(**options).matches(ratings).all()


def test_plain_sampling_does_not_import_the_player():
    code = "import sys, minebank.engine.sampling.walk, minebank.engine.sampling.rejection"
    code += "; sys.exit('minebank.engine.player' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_advice_names_the_filters(monkeypatch):
    monkeypatch.setattr(budget, "AFFORDABLE", 20_000)
    options = {"stalls": "30-40", "teaches": "hole", "start": "4,4", "method": "uniform"}
    with pytest.raises(JobFailedError, match=r"wider stalls.* teaches"):
        generate_rows(load_settings(**SMALL, **options))

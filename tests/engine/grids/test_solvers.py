"""On every grid: the filter, the player, the rater and their plain twins, on the same layouts."""

from collections import Counter
from itertools import combinations

import numpy as np
import oracle
import pytest
import tier_twin
import twins
from scipy.stats import chisquare
from tilings import OCTAGONS, RING, SQUARES, Drawn, cells, random_shape

import minebank
from minebank.engine.board import Board, Technique
from minebank.engine.difficulty.facts import difficulty_of, lessons_of
from minebank.engine.difficulty.opened import opened_of
from minebank.engine.game import Game
from minebank.engine.grading import grade_packed
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import layout_ids, mirror_keys, pack, unpack
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED
from minebank.pipeline.generation.tasks import make_task, run_task

SINGLE, PAIR, SEARCH, COUNT, GUESS = Technique
GRADE = ["technique", "pair_rounds", "search_rounds", "count_rounds"]
SCORES = ["bbbv", "openings"]

GRIDS = [
    (Grid(10, 10, "hex"), 24),
    (Grid(6, 6, "hex", True), 12),
    (Grid(9, 9, wrap=True), 20),
    (Grid(4, 12, wrap=True), 7),
    (Grid(12, 6, "triangle"), 13),
    (Grid(10, 6, "triangle", True), 12),
    (Grid(12, 6, OCTAGONS), 14),
    (RING, 24),
    *((random_shape(seed, 10, 9), 11) for seed in range(4)),
    (random_shape(4, 9, 8, wrap=True), 11),
    (random_shape(5, 10, 9, "hex"), 10),
    (random_shape(6, 14, 8, "triangle", True), 15),
]
LARGE = [
    (Grid(32, 16, "hex", True), 130),
    (Grid(30, 16, "triangle"), 99),
    (Grid(6, 32, "triangle", True), 36),
    (Grid(64, 4, wrap=True), 50),
    (random_shape(7, 40, 34, "hex"), 90),
    (random_shape(8, 34, 8), 25),
]


def name(value):
    return str(value).replace(" ", "_")


def middle(grid):
    return sorted(cells(grid))[grid.cell_count // 2 + grid.height // 2]


def passing(grid, mines, start, count, hardest=COUNT, proposals=None):
    recipe = Recipe(grid, mines, SINGLE, hardest, 1, 65535, 7, proposals)
    tried = run_task(recipe, make_task([(0, *start, 0, count, count)]))
    return tried.results["index"][tried.results["verdict"] == PASSED], tried.passed


def graded(grid, packed, start, **options):
    x, y = (np.full(len(packed), n) for n in start)
    facts, unplayed = grade_packed(packed, grid, x, y, **options)
    assert not unplayed
    return facts


def candidates(grid, mines, start, count):
    clear = {start, *Drawn(grid).near[start], *grid.gaps}
    return np.array([twins.candidate(*grid.size, mines, 7, start, i, clear) for i in range(count)])


def agree(grid, mines, count, by_oracle):
    start, drawn = middle(grid), Drawn(grid)
    layouts = candidates(grid, mines, start, count)
    for hardest in SINGLE, PAIR, SEARCH, COUNT:
        indexes, rows = passing(grid, mines, start, count, hardest)
        played = graded(grid, pack(layouts), start, hardest=hardest)
        assert indexes.tolist() == np.flatnonzero(played["technique"] != GUESS).tolist()
        assert rows[GRADE + SCORES].tolist() == played[GRADE + SCORES][indexes].tolist()
        assert np.array_equal(unpack(rows["mines"], *grid.size), layouts[indexes])
    assert len(rows) > 0
    assert rows["id"].tolist() == layout_ids(rows["mines"], grid).tolist()
    for layout, facts in zip(layouts[:by_oracle], played[GRADE].tolist(), strict=False):
        assert facts == oracle.grade(layout.tolist(), start, around=drawn)


@pytest.mark.parametrize(("grid", "mines"), GRIDS, ids=name)
def test_filter_player_and_oracle_agree(grid, mines):
    agree(grid, mines, 1000, 60)


@pytest.mark.thorough
@pytest.mark.parametrize(("grid", "mines"), LARGE, ids=name)
def test_they_agree_on_each_size_of_plane(grid, mines):
    agree(grid, mines, 300, 3)


@pytest.mark.thorough
@pytest.mark.parametrize(("grid", "mines"), GRIDS, ids=name)
def test_they_agree_on_thousands(grid, mines):
    agree(grid, mines + 1, 2000, 2000)


@pytest.mark.parametrize(("grid", "mines"), GRIDS, ids=name)
def test_ratings_follow_the_definitions(grid, mines):
    start, drawn = middle(grid), Drawn(grid)
    packed = passing(grid, mines, start, 1000)[1]["mines"][: 8 if grid.kind == "triangle" else 40]
    rated = graded(grid, packed, start, rated=True)
    for layout, row in zip(unpack(packed, *grid.size), rated, strict=True):
        found = difficulty_of(row)
        lessons = set(map(str, lessons_of(row)))
        expected = tier_twin.rate(layout.tolist(), start, drawn)
        assert (found.tier, found.stalls, found.patterns, lessons) == expected
        assert 0 < row["zini"] <= row["bbbv"]
    x, y = (np.full(len(packed), n) for n in start)
    assert opened_of(packed, grid, x, y).tolist() == rated["opened"].tolist()


@pytest.mark.parametrize(("grid", "mines"), GRIDS, ids=name)
def test_hints_win_a_game(grid, mines):
    start = middle(grid)
    rows = passing(grid, mines, start, 1000)[1]
    for layout in unpack(rows[np.argsort(-rows["technique"].astype(int))[:6]]["mines"], *grid.size):
        game = Game(Board(layout, start, grid=grid), logic="count")
        while game.state == "playing":
            odds, (x, y) = game.odds(), game.hint().square
            hint = game.hint()
            assert hint.mine == layout[y, x] == odds[y][x]
            assert "()" not in hint.reason and "  " not in hint.reason
        assert game.state == "won"
        assert Game.restore(game.save()).rows == game.rows
        assert [
            (x, y) for y, row in enumerate(game.rows) for x, at in enumerate(row) if at == " "
        ] == list(grid.gaps)


def test_a_drawing_of_squares_gives_the_plain_boards():
    drawn, plain = (
        passing(Grid(30, 16, kind), 99, (3, 4), 3000)[1] for kind in (SQUARES, "square")
    )
    assert np.array_equal(drawn["mines"], plain["mines"])
    assert drawn[GRADE + SCORES].tolist() == plain[GRADE + SCORES].tolist()
    drawn, plain = (
        passing(Grid(9, 9, kind), 30, (3, 4), 20, SEARCH, 900)[1] for kind in (SQUARES, "square")
    )
    assert len(plain) == 20 and np.array_equal(drawn["mines"], plain["mines"])


def test_an_opening_that_circles_the_board_is_one():
    board = Board.from_mines(6, 6, [(x, 0) for x in range(6)], (0, 3), grid=Grid(6, 6, wrap=True))
    facts = graded(board.grid, pack(board.layout[None]), board.start)
    assert facts[SCORES].tolist() == [(1, 1)]


@pytest.mark.parametrize("proposals", [None, 400], ids=["uniform", "walk"])
@pytest.mark.parametrize(
    ("grid", "mines"),
    [
        (Grid(4, 4, "hex"), 2),
        (Grid(5, 4, wrap=True), 2),
        (Grid(8, 3, "triangle"), 2),
        (Grid(5, 4, gaps=[(4, 0), (2, 2), (0, 3)]), 2),
    ],
    ids=name,
)
def test_every_solvable_layout_comes_up_evenly(grid, mines, proposals):
    drawn, solvable = Drawn(grid), set()
    for chosen in combinations(sorted(cells(grid) - drawn.near[0, 0] - {(0, 0)}), mines):
        layout = Board.from_mines(*grid.size, chosen).layout
        if oracle.grade(layout.tolist(), (0, 0), around=drawn)[0] != GUESS:
            solvable.add(np.packbits(layout).tobytes())
    _, rows = passing(grid, mines, (0, 0), 3000 if proposals else 100_000, COUNT, proposals)
    counts = Counter(mines.tobytes() for mines in rows["mines"])
    assert counts.keys() == solvable
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("grid", "mines", "start", "passes", "bbbv", "tiers"),
    [  # From a separate, plain solver, with the standard errors of its figures.
        (Grid(10, 10, "hex"), 20, (5, 5), (29.1, 0.3), (23.88, 0.07), (99.1, 0.2, 0.7, 0, 0)),
        (Grid(10, 10, "hex", True), 20, (5, 5), (88.4, 0.3), (23.88, 0.07), (99, 0.2, 0.8, 0, 0)),
        (Grid(9, 9, wrap=True), 20, (4, 4), (45.0, 0.5), (30.08, 0.11), (26, 30, 38, 6, 1)),
        (RING, 24, (1, 1), (12.2, 0.3), (39.06, 0.23), (3, 12, 65, 19, 1)),
        (Grid(16, 10, "triangle"), 32, (8, 5), (45.0, 0.9), (71.39, 0.33), (0, 0, 4, 93, 3)),
    ],
    ids=name,
)
def test_the_figures_match_the_reference(grid, mines, start, passes, bbbv, tiers):
    _, rows = passing(grid, mines, start, 100_000, SEARCH)
    assert len(rows) / 1000 == pytest.approx(passes[0], abs=3 * passes[1])
    assert rows["bbbv"].mean() == pytest.approx(bbbv[0], abs=3 * bbbv[1])
    rated = graded(grid, rows["mines"][:4000], start, rated=True)
    assert np.bincount(rated["tier"], minlength=6)[1:] / 40 == pytest.approx(tiers, abs=3)


def test_a_task_gives_the_keys_of_its_grid():
    grid = Grid(10, 10, "hex")
    recipe = Recipe(grid, 20, SINGLE, SEARCH, 1, 65535, 7)
    tried = run_task(recipe, make_task([(0, 5, 5, 0, 100, 100)]))
    passed = tried.results["verdict"] == PASSED
    assert tried.keys[passed].tolist() == mirror_keys(tried.passed["mines"], grid).tolist()


def test_a_rated_deal_needs_no_cell_in_the_corner():
    dealt = minebank.deal((5, 5), grid=Grid(8, 8, gaps=[(0, 0)]), mines=6, tier=1, max_wait=280)
    assert dealt.fresh and dealt.board.tier == 1

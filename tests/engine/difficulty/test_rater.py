import math
from collections import Counter

import numpy as np
import oracle
import pytest
import tier_twin
from plain import count_around

import minebank
from minebank.engine.board import Board
from minebank.engine.difficulty.facts import difficulty_of, lessons_of
from minebank.engine.difficulty.patterns import PATTERNS, Pattern
from minebank.engine.difficulty.rater import rate_many
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import pack
from minebank.engine.player.deductions import solution_rounds
from minebank.pipeline.generation.loop import draw
from minebank.pipeline.generation.plan import recipe_for
from minebank.pipeline.settings.loading import load_settings

LESSONS = [
    ("9x9:2,2,ue88000200d88c00008000", "single", 0, {}),
    ("9x9:8,1,u044818004206900110040", "1-1", 1, {"1-1": 1}),
    ("9x9:4,2,u404010403100318004208", "1-2", 1, {"1-2": 1}),
    ("9x9:3,5,ua06240408008210810010", "1-2-1", 1, {"1-2": 1, "1-2-1": 1}),
    ("9x9:3,4,ud21404104008066000000", "1-2-2-1", 1, {"1-2": 1, "1-2-2-1": 1}),
    ("9x9:7,5,u830050084b01000101400", "1-1r", 1, {"1-1r": 1}),
    ("9x9:0,0,u010006ca00030d0004010", "1-2r", 1, {"1-2r": 1}),
    ("9x9:2,4,u01101000481401001a058", "hole", 2, {"1-1r": 1, "hole": 1}),
    ("9x9:8,3,u00808808824404402c800", "triangle", 2, {"1-1": 1, "triangle": 1}),
    ("9x9:3,6,u040401141700200100130", "three", 1, {"three": 1}),
    (
        "9x9:7,2,u42040a0400c009000cc00",
        "chain",
        4,
        dict.fromkeys(["1-1", "1-2", "1-2r", "hole", "chain"], 1),
    ),
    ("9x9:3,5,u101014084860000501440", "count", 1, {"count": 1}),
]


def rate(boards, **options):
    layouts, starts = map(np.array, zip(*boards, strict=True))
    return rate_many(pack(layouts), Grid(*layouts.shape[:0:-1]), *starts.T, **options)


def facts(rating):
    if not rating["tier"]:
        return None
    found = difficulty_of(rating)
    return found.tier, found.stalls, found.patterns, set(map(str, lessons_of(rating)))


@pytest.mark.parametrize(("text", "lesson", "stalls", "patterns"), LESSONS)
def test_each_pattern_has_its_board(text, lesson, stalls, patterns):
    [board] = minebank.read_boards(text)
    [rating] = rate([(board.layout, board.start)])
    assert facts(rating)[:3] == (PATTERNS[lesson].tier, stalls, patterns)
    assert lesson in facts(rating)[3]
    steps = [{str(each.pattern) for each in found} for _, _, found in solution_rounds(board)]
    assert sum(step != {"single"} for step in steps) == stalls
    assert any(lesson in step for step in steps)


@pytest.mark.parametrize(
    ("width", "height", "mines", "count"),
    [
        (1, 9, range(4), 50),
        (9, 2, range(8), 200),
        (5, 5, range(3, 9), 600),
        (70, 4, range(25, 40), 10),
        pytest.param(9, 9, range(10, 18), 2500, marks=pytest.mark.thorough),
        pytest.param(30, 16, range(80, 100), 60, marks=pytest.mark.thorough),
    ],
)
def test_the_rater_agrees_with_its_twin(width, height, mines, count):
    boards = [
        *oracle.random_boards(1, count, width, height, mines),
        *oracle.random_boards(2, count // 10, width, height, mines, zero_start=False),
    ]
    expected = [tier_twin.rate(*board) for board in boards]
    assert list(map(facts, rate(boards))) == expected
    if count > 2000:
        assert {name for each in expected if each for name in each[3]} == set(PATTERNS)


def test_mirroring_or_turning_changes_no_pattern():
    boards = list(oracle.random_boards(3, 1500, 11, 8, range(10, 20)))
    expected = list(map(facts, rate(boards)))
    assert {each[0] for each in expected if each} == {1, 2, 3, 4, 5}
    mirrored = [(layout[:, ::-1], (10 - x, y)) for layout, (x, y) in boards]
    turned = [(np.rot90(layout), (y, 10 - x)) for layout, (x, y) in boards]
    assert list(map(facts, rate(mirrored))) == list(map(facts, rate(turned))) == expected


def test_a_lower_top_tier_leaves_out_just_the_harder_boards():
    boards = list(oracle.random_boards(4, 500, 9, 9, 14))
    tiers = rate(boards)["tier"]
    for top in range(1, 5):
        assert np.array_equal(rate(boards, top_tier=top)["tier"], tiers * (tiers <= top))


@pytest.mark.parametrize(
    ("preset", "mines", "boards", "shares", "stalls", "slack"),
    [
        ("easy", 10, 12_800, [46, 25, 23, 5, 0.2], 0.96, 1.5),
        ("normal", 40, 12_800, [38, 22, 37, 4, 0.1], 1.23, 1.5),
        ("expert", 99, 9_600, [0.7, 4, 75, 18, 2], 5.1, 1.5),
        pytest.param("expert", 170, 480, [0, 0, 27, 66, 7], 14.6, 5, marks=pytest.mark.thorough),
    ],
)
def test_the_shares_of_the_tiers(preset, mines, boards, shares, stalls, slack):
    settings = load_settings(preset, mines=mines)
    starts = settings.start_squares
    recipe = recipe_for(settings, 1, 3000 if mines == 170 else None)
    rows, _ = draw(recipe, starts, boards // len(starts), 10**6)
    ratings = rate_many(rows["mines"], settings.grid, rows["start_x"], rows["start_y"])
    found = 100 * np.bincount(ratings["tier"], minlength=6) / len(rows)
    assert found == pytest.approx([0, *shares], abs=slack)
    assert ratings["stalls"].mean() == pytest.approx(stalls, rel=0.04)


def test_the_rating_follows_its_formula():
    weights, checked = {2: 2, 3: 4, 4: 10, 5: 25}, Counter()
    boards = list(oracle.random_boards(5, 60, 9, 9, 14))
    for (layout, start), rating in zip(boards, rate(boards), strict=True):
        rounds = list(solution_rounds(Board(layout, start)))
        if not (rating["tier"] and rounds):
            continue
        effort, revealed = 1 + rating["par_seconds"], []
        for shown, known, found in rounds:
            if found[0].pattern != Pattern.SINGLE:
                live = ((shown >= 0) & (count_around((shown < 0) & ~known) > 0)).sum()
                effort += weights[found[0].pattern.tier] * (1 + math.sqrt(live / len(found)) / 2)
                revealed.append((shown >= 0).sum())
        assert rating["rating"] == pytest.approx(10 * math.log2(effort), abs=0.03)
        assert rating["first_click"] == (rounds[0][0] >= 0).sum()
        assert rating["first_stall"] == [*revealed, 81 - 14][0]
        checked[rating["tier"]] += 1
    assert len(checked) >= 4


def test_the_largest_board_is_rated():
    [rating] = rate(oracle.random_boards(6, 1, 255, 255, 1500))
    assert rating["tier"] > 0
    assert 0 < rating["zini"] <= rating["bbbv"]
    assert rating["par_seconds"] > 0

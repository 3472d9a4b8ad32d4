import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from oracle import random_boards
from plain import forced, odds, tier_of_proof

from minebank import BadInputError, Board, Game, open_bank
from minebank.engine.grids.squares import BLANK, squares_of
from minebank.engine.player import diagram


def by_listing(shown, mine_count):
    """Return the number of layouts that fit, and in how many each square is a mine."""
    hidden = np.argwhere(shown < 0)
    layouts = np.arange(2 ** len(hidden))[:, None] >> np.arange(len(hidden)) & 1
    layouts = layouts[layouts.sum(axis=1) == mine_count]
    for clue in np.argwhere(shown >= 0):
        layouts = layouts[layouts @ (abs(hidden - clue).max(axis=1) == 1) == shown[tuple(clue)]]
    mined = np.zeros(shown.shape, int)
    mined[shown < 0] = layouts.sum(axis=0)
    return len(layouts), mined


def scattered(layout, seed, share):
    """Reveal a share of the safe squares, anywhere."""
    chosen = np.random.default_rng(seed).random(layout.shape) < share
    return np.where(chosen, Board(layout).numbers, -1).astype(np.int8)


@pytest.mark.parametrize("size", [(4, 3), (7, 2), (13, 1), (5, 3)])
def test_odds_and_proofs_agree_with_a_list_of_all_layouts(size):
    in_doubt = refused = 0
    for seed, (layout, _) in enumerate(random_boards(1, 600, *size, range(8), zero_start=False)):
        shown = scattered(layout, seed, 0.4)
        total = int(layout.sum()) + (seed % 10 == 0)
        count, mined = by_listing(shown, total)
        if not count:
            refused += 1
            with pytest.raises(BadInputError, match="no layout fits"):
                odds(shown, total)
            continue
        found = odds(shown, total)
        assert abs(found - mined / count).max() < 1e-12
        assert ((found == 0) == (mined == 0)).all() and ((found == 1) == (mined == count)).all()
        for y, x in np.argwhere(shown < 0).tolist()[:3]:
            assert (tier_of_proof(shown, total, (x, y)) is None) == (mined[y, x] > 0)
        in_doubt += (mined % count).any()
    assert in_doubt > 300 and refused


def test_odds_agree_with_ms_toollib_on_expert_games():
    toollib = pytest.importorskip("ms_toollib")
    with open_bank() as bank:
        for seed in range(30):
            game = Game(bank.pick((15, 8), seed=seed), logic=bank.logic)
            for _ in range(10 + 8 * seed):
                game.hint(direct=True)
            rows = [[int(mark) if mark.isdigit() else 10 for mark in row] for row in game.rows]
            theirs = np.array(toollib.cal_probability_onboard(rows, 99)[0])
            ours = np.array(game.odds(), float)
            assert (np.isnan(ours) == (np.array(rows) < 10)).all()
            assert np.nanmax(abs(ours - theirs)) < 1e-9


@pytest.mark.parametrize(("side", "mines"), [(64, 1500), (255, 30_000), (255, 700)])
def test_odds_are_exact_where_counts_pass_what_a_float_holds(side, mines):
    # Each pair of 1s has a mine among its 4 shared squares, or one in each of its two 3s.
    pairs = [(x, y) for x in range(1, side - 3, 5) for y in range(1, side - 2, 4)][:300]
    shown = np.full((side, side), -1, np.int8)
    for x, y in pairs:
        shown[y, x : x + 2] = 1
    count, far = len(pairs), side * side - 12 * len(pairs)
    ways, weights = math.comb(far, mines - count), []
    for doubles in range(count + 1):
        weights.append(math.comb(count, doubles) * 9**doubles * 4 ** (count - doubles) * ways)
        left = mines - count - doubles
        ways = ways * left // (far - left + 1)
    doubled = Fraction(sum(n * weight for n, weight in enumerate(weights)), count * sum(weights))
    assert sum(weights) > 10**400
    found = odds(shown, mines)
    assert found[0, 0] == pytest.approx(doubled / 3, abs=1e-11)
    assert found[0, 1] == pytest.approx((1 - doubled) / 4, abs=1e-11)
    assert found[-1, -1] == pytest.approx((mines - count * (1 + doubled)) / far, abs=1e-11)


def test_a_doubt_too_small_for_a_float_is_still_a_doubt():
    # 1s tie 256 squares into one choice, and one way leaves 128 mines more for the far squares.
    shown = np.full((255, 255), -1, np.int8)
    shown[:5] = BLANK
    shown[2, ::2] = shown[0, ::4] = shown[4, ::4] = -1
    shown[2, 1::2] = shown[1, ::4] = shown[3, ::4] = 1
    assert math.comb(250 * 255, 128) > 10**390
    found = odds(shown, 64 + 128)
    assert 0 < found[0, 0] < 1e-200 and 1 - 1e-15 < found[2, 0] < 1
    assert tier_of_proof(shown, 64 + 128, (0, 0)) is None


def test_tangled_odds_meet_each_clue_whatever_the_room(monkeypatch):
    for seed, (layout, _) in enumerate(random_boards(2, 12, 22, 14, 80)):
        shown = scattered(layout, seed, 0.35)
        found = odds(shown, 80)
        around = sliding_window_view(np.pad(found, 1), (3, 3)).sum(axis=(2, 3))
        assert abs(around - shown)[shown >= 0].max() < 1e-11
        assert found.sum() == pytest.approx(80, abs=1e-10)
        sure = squares_of((shown < 0) & np.isin(found, (0, 1)))
        assert {(x, y): found[y, x] == 1 for x, y in sure} == forced(shown, 80)
        with monkeypatch.context() as patch:
            patch.setattr(diagram, "FIRST_ROOM", 1 << 21)
            assert abs(odds(shown, 80) - found).max() < 1e-12

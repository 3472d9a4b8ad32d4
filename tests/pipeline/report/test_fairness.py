"""The statistics behind a report: sound banks pass, and skewed ones fail."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from false_alarms import KINDS, fairness, rewrite, rows_by_start, sound_bank

from minebank.engine.board import Technique
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import unpack
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.rows import hard_rounds, rated
from minebank.pipeline.bank.verify import verify
from minebank.pipeline.generation.generate import generate
from minebank.pipeline.report import fresh, measures, tally
from minebank.pipeline.report.chance import gap, limit_for
from minebank.pipeline.report.checks import Skipped
from minebank.pipeline.report.fairness import AGAINST_FRESH, FALSE_ALARMS, fairness_checks
from minebank.pipeline.settings.loading import load_settings


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("fairness") / "source.parquet"
    generate(load_settings("easy", size="9x8", mines=12, per_start=60, seed=5), path)
    return rows_by_start(path)


def layouts(rows):
    return unpack(rows["mines"], 9, 8)


def all_but_least(score, dropped=6):
    return lambda rows: rows[np.sort(np.argsort(score(rows), kind="stable")[dropped:])]


def left_less_right(rows):
    return layouts(rows)[:, :, :4].sum(axis=(1, 2)) - layouts(rows)[:, :, 5:].sum(axis=(1, 2))


def stripes(rows):
    return (layouts(rows)[:, 1:] & layouts(rows)[:, :-1]).sum(axis=(1, 2))


FAULTS = {
    "lean": (all_but_least(left_less_right), "symmetry", "to the left"),
    "edges": (
        all_but_least(lambda rows: -layouts(rows)[:, 1:-1, 1:-1].sum(axis=(1, 2))),
        "patterns",
        "mines on the edge",
    ),
    "stripes": (all_but_least(stripes), "patterns", "one above another"),
    "a dead square": (lambda rows: rows[~layouts(rows)[:, 2, 6]], "squares", "square 6,2"),
    "no search": (lambda rows: rows[rows["technique"] < Technique.SEARCH], "difficulty", "search"),
    "no high 3BV": (
        all_but_least(lambda rows: -1 * rows["bbbv"].astype(int), 3),
        "difficulty",
        "3BV",
    ),
    "few hard rounds": (lambda rows: rows[hard_rounds(rows) < 4], "difficulty", "hard rounds"),
    "no holes": (lambda rows: rows[rated(rows)["stalls_hole"] == 0], "difficulty", "hole offered"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_skewed_bank_that_keeps_its_promises_fails(source, tmp_path, fault):
    keep, name, words = FAULTS[fault]
    path = rewrite(tmp_path / "bank.parquet", source[0], [keep(rows) for rows in source[1]])
    assert verify(path).ok
    check = {check.name: check for check in fairness(path)}[f"fairness_{name}"]
    assert not check.ok
    assert words in check.detail


def test_dropping_boards_blindly_is_no_fault(source, tmp_path):
    path = rewrite(tmp_path / "bank.parquet", source[0], [rows[6:] for rows in source[1]])
    assert [check.ok for check in fairness(path)] == [True] * 4


@pytest.mark.parametrize("kind", KINDS)
def test_sound_banks_pass(tmp_path, kind):
    for seed in range(6):
        checks = fairness(sound_bank(tmp_path / "bank.parquet", kind, seed))
        assert len(checks) >= 3
        assert all(check.ok for check in checks), checks


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ({"per_start": 2, "start": ["0,0", "7,0"]}, "too few boards"),
        ({"size": "5x5", "mines": 4, "per_start": 15}, "so few layouts"),
    ],
)
def test_a_check_that_could_not_fail_is_not_counted(tmp_path, flags, why):
    generate(load_settings("easy", **flags, seed=1), tmp_path / "bank.parquet")
    with BankFile(tmp_path / "bank.parquet") as bank:
        checks, _ = fairness_checks(tally.Tally(bank), 1)
    assert all(isinstance(check, Skipped) and why in check.detail for check in checks)


@pytest.mark.parametrize(("most_fresh", "shape"), [(20_000, (1, 4)), (1000, (5, 1))])
def test_groups_share_a_start_and_no_board(source, tmp_path, monkeypatch, most_fresh, shape):
    monkeypatch.setattr(fresh, "_MOST_BOARDS", most_fresh)
    with BankFile(rewrite(tmp_path / "bank.parquet", *source)) as bank:
        counts = tally.Tally(bank)
    groups, again = (fresh.fresh_groups(counts, source[0].settings, n) for n in (1, 2))
    assert (len(groups.bank), len(groups.fresh)) == shape
    rows = np.concatenate([groups.bank, groups.fresh])
    assert (rows[["start_x", "start_y"]] == rows[["start_x", "start_y"]][0]).all()
    assert len(np.unique(rows["id"])) == rows.size
    assert (groups.fresh == again.fresh).all()


def test_drawing_ends_when_a_bank_overstates_its_acceptance(source, tmp_path):
    metadata = replace(source[0], settings=replace(source[0].settings, mines=40))
    with BankFile(rewrite(tmp_path / "bank.parquet", metadata, source[1])) as bank:
        checks, _ = fairness_checks(tally.Tally(bank), 1)
    assert not any(getattr(check, "ok", False) for check in checks[1:])


def test_a_large_bank_is_sampled_evenly_and_counted_whole(source, tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "_SAMPLE_BOARDS", 720)
    with BankFile(rewrite(tmp_path / "bank.parquet", *source)) as bank:
        counts = tally.Tally(bank)
    assert np.bincount(counts.sample_starts).tolist() == [10] * 72
    assert (counts.sample_starts == counts.sample["start_y"] * 9 + counts.sample["start_x"]).all()
    assert counts.mines.sum() == 72 * 60 * 12


def test_the_difficulty_limit_allows_for_the_rated_measures_too(source, tmp_path):
    rows = rated(source[1][0])
    among = len(measures.difficulty(rows)) + len(measures.ratings(rows))
    check = fairness(rewrite(tmp_path / "bank.parquet", *source))[-1]
    assert among == 29 and check.threshold == limit_for(among, FALSE_ALARMS)


def test_the_checks_share_a_budget_of_one_in_a_thousand():
    assert FALSE_ALARMS * (1 + len(AGAINST_FRESH)) < 0.001
    assert 2 * 500 * math.exp(-(limit_for(500, 0.0002) ** 2) / 2) == pytest.approx(0.0002)


@pytest.mark.parametrize("members", [2, 3])
def test_the_bound_holds_over_every_way_to_pick_the_first_board(members):
    values = np.random.default_rng(1).exponential(size=(members, 6)) ** 3  # far from normal
    picks = product(range(members), repeat=6)
    rolled = (np.stack([np.roll(v, n) for v, n in zip(values.T, p, strict=True)], 1) for p in picks)
    gaps = np.array([gap(one) for one in rolled])
    assert gaps.max() > 1.5
    for z in gaps[gaps > 0]:
        assert np.mean(gaps >= z) <= math.exp(-z * z / 2) + 1e-9


def test_a_gap_is_the_usual_z_score_for_many_boards():
    ttest = pytest.importorskip("scipy.stats").ttest_ind
    values = np.random.default_rng(2).normal(size=(4, 5000))
    values[0] -= 0.06
    assert gap(values) == pytest.approx(ttest(values[0], values[1:].ravel()).statistic, rel=0.03)
    assert gap(values) < gap(values, replaced=10) < gap(values, replaced=100) == 0


def test_patterns_count_what_their_names_say():
    layout = np.array([[1, 1, 0, 0, 0], [0, 1, 0, 0, 1], [0, 1, 0, 0, 0]], bool)
    row = np.array([(0, 2)], [("start_x", "u1"), ("start_y", "u1")])
    found = measures.patterns(layout[None], row, Grid(5, 3))
    assert {name: values.item() for name, values in found.items()} == {
        "lean to the right": -3,
        "lean to the bottom": -1,
        "mines on the edge": 4,
        "mines in the corners": 1,
        "mines side by side": 1,
        "mines one above another": 2,
        "mines corner to corner": 1,
        "mines near the start": 4,
    }

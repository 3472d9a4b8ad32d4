import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from false_alarms import rows_by_start
from pages import opened, out_of_sight

import minebank
from minebank.cli import cli
from minebank.engine.errors import BadInputError
from minebank.pipeline.generation.generate import generate
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.parse import Span
from minebank.pipeline.tune import estimates, table
from minebank.pipeline.tune.page import write_page
from minebank.pipeline.tune.request import make_request, parse_sweep, parse_target
from minebank.pipeline.tune.saving import save_best
from minebank.pipeline.tune.search import reaches, search
from minebank.pipeline.tune.sweep import tune
from minebank.pipeline.tune.trials import Trial


def request_for(source=None, target=None, mines=None, logic=None, **options):
    mines, logic = mines and parse_sweep(mines), logic and logic.split(",")
    return make_request(source, mines, logic, parse_target(bbbv=target), **options)


def printed(flags, *more):
    done = CliRunner().invoke(
        cli, ["tune", *flags.split(), *map(str, more)], catch_exceptions=False
    )
    assert done.exit_code == 0, done.output
    return done.stdout


def tuned(source=None, target=None, **options):
    return tune(request_for(source, target, **{"seed": 1} | options))


@pytest.mark.parametrize(
    ("preset", "start", "logic", "acceptance", "bbbv", "search_share"),
    [
        ("expert", "15,8", "both", 0.103, 171.5, 0.084),
        ("normal", "7,7", "simple", 0.246, 61.6, 0),
        ("easy", "0,0", "both", 0.539, 16.3, 0.022),
    ],
)
def test_rows_agree_with_known_figures(preset, start, logic, acceptance, bbbv, search_share):
    result = tuned(preset, starts=[start], logic=logic)
    (row,) = result["rows"]
    assert row == result["best"]
    assert row["acceptance"] == pytest.approx(acceptance, rel=0.05)
    assert row["acceptance_low"] < row["acceptance"] < row["acceptance_high"]
    assert row["bbbv_mean"] == pytest.approx(bbbv, abs=1.2)
    assert row["techniques"]["search"] == pytest.approx(search_share, abs=0.015)


def test_the_interval_is_wilsons():
    binomtest = pytest.importorskip("scipy.stats").binomtest
    for hits, tried in [(0, 1000), (3, 70), (50, 50)]:
        wanted = binomtest(hits, tried).proportion_ci(method="wilson")
        assert Trial(np.zeros(hits), tried, 0).interval() == pytest.approx(tuple(wanted))


def test_a_seed_fixes_all_but_the_times():
    one, two = (tuned("easy", mines="12-14:2", workers=n)["rows"] for n in ("1", "2"))
    assert [row | {"seconds": 0} for row in one] == [row | {"seconds": 0} for row in two]


def test_the_projection_is_the_trials_time_for_each_board(monkeypatch):
    def timed(*args):
        rows = real(*args).rows
        return Trial(rows, 2 * len(rows), seconds=3.0 * len(rows))

    real = estimates.run_trial
    monkeypatch.setattr(estimates, "run_trial", timed)
    result = tuned("easy")
    assert result["best"]["seconds"] == pytest.approx(5120 * 3, rel=0.01)
    assert any("5,120 boards" in note and "writing" in note for note in table.notes(result))


@pytest.fixture(scope="module")
def dense():
    return tuned(size="16x16", mines="40-200:40", starts=["7,7"], logic="simple")


def test_no_hits_is_an_upper_bound_and_a_walk_describes_the_boards(dense):
    sparse, walked, *_, hopeless = dense["rows"]
    assert (sparse["method"], sparse["upper_bound"]) == ("uniform", False)
    assert (walked["method"], walked["upper_bound"], walked["hits"]) == ("walk", True, 0)
    assert 0 < walked["acceptance"] == walked["acceptance_high"] < 1e-4
    assert walked["bbbv_mean"] > sparse["bbbv_mean"] and walked["seconds"] > 0
    assert hopeless["bbbv_mean"] is None and hopeless["seconds"] is None
    assert table.cells(dense)[1]["acceptance"].startswith("< 0.00")
    assert "approximately uniform" in " ".join(table.notes(dense))
    assert dense["best"] is None


@pytest.mark.parametrize("size", [(390, 720), (844, 390), (1280, 800)])
def test_the_page_shows_every_column_with_units_and_gridlines(dense, tmp_path, size):
    write_page(tmp_path, dense)
    assert json.loads((tmp_path / "tune.json").read_text()) == dense
    with opened(tmp_path / "tune.html", size) as page:
        wanted = table.cells(dense) + table.difficulty_cells(dense)
        assert page.locator("td").all_inner_texts() == [t for row in wanted for t in row.values()]
        assert out_of_sight(page, "td, svg.chart") == []
        label = "cell => getComputedStyle(cell, '::before').content"
        labelled = page.locator("td").last.evaluate(label) == '"sd"'
        assert labelled != page.locator("thead").last.is_visible()
        assert page.locator("svg.chart").count() == 7
        assert page.locator("svg.chart").first.bounding_box()["y"] < size[1]
        spread = page.locator("table").last.locator("td[data-label=sd]").first.inner_text()
        assert float(spread) == pytest.approx(dense["rows"][0]["rating_sd"], abs=0.05)
        for title, unit in [("3BV", "clicks"), ("par", "seconds"), ("rating", "points")]:
            assert unit in page.get_by_label(f"Mean {title}").locator("text").all_text_contents()

        # The first point, read off between the gridlines, is the table's mean.
        curve = page.get_by_label("Mean 3BV")
        assert curve.locator(".grid.across").count() >= 3
        heights, values = curve.locator(".grid.up").evaluate_all(
            "all => [all.map(n => n.y1.baseVal.value), all.map(n => +n.nextSibling.textContent)]"
        )
        point = curve.locator("polyline").first.evaluate("line => line.points[0].y")
        read = np.interp(point, heights[::-1], values[::-1])
        assert len(values) >= 4 and read == pytest.approx(dense["rows"][0]["bbbv_mean"], abs=0.2)


def test_uniform_never_walks_and_a_page_needs_no_boards(tmp_path):
    result = tuned("easy", mines="45", method="uniform")
    assert result["rows"][0]["note"].endswith("method='walk'")
    write_page(tmp_path, result)
    assert "upper bound" in (tmp_path / "tune.html").read_text()


def test_too_few_layouts_are_noted():
    assert "lower per_start" in tuned(size="4x4", mines="2")["rows"][0]["note"]


def test_a_time_limit_ends_a_sweep():
    result = tuned("easy", mines="8-12", max_seconds="0")
    assert result["cut_short"] and len(result["rows"]) == 1


@pytest.mark.parametrize("first", [1, 30, 100, 200])
def test_the_search_encloses_any_target_below_a_peak(first):
    def curve(mines):
        return None if mines > 180 else 250 - (mines - 150) ** 2 / 90

    for target in range(4, 260, 7):
        seen = {}
        search(lambda n, seen=seen: seen.setdefault(n, curve(n)), target, Span(1, 200), first)
        means = [mean for mean in seen.values() if mean is not None]
        assert len(seen) <= 20
        assert reaches(means, target) == (target < 255)
        nearest = min(abs(curve(mines) - target) for mines in range(1, 151))
        assert min(abs(mean - target) for mean in means) <= nearest + (target > 245)


def test_a_saved_setting_gives_a_bank_with_the_target_3bv(run, tmp_path):
    flags = ["--size", "9x9", "--per-start", 20, "--needs", "pair", "--seed", 3]
    done = run("tune", *flags, "--target-3bv", 20, "--save", "level.toml", "--out", "page")
    assert "Closest to 20" in done.stdout and (tmp_path / "page/tune.html").exists()
    settings = load_settings(tmp_path / "level.toml")
    assert (str(settings.filters.needs), settings.seed) == ("pair", 3)
    generate(settings, tmp_path / "bank.parquet")
    bbbv = np.concatenate(rows_by_start(tmp_path / "bank.parquet")[1])["bbbv"]
    assert bbbv.mean() == pytest.approx(20, abs=1.2)


@pytest.mark.parametrize(("flag", "column"), [("par", "par_seconds"), ("rating", "rating")])
def test_a_saved_setting_gives_a_bank_with_the_target_and_the_filters(tmp_path, flag, column):
    flags = "--size 9x9 --start 4,4 --per-start 500 --tier 2-3 --seed 3"
    known = json.loads(printed(f"{flags} --mines 14 --json"))["best"]
    target = round(known[f"{flag}_mean"], 1)
    said = printed(f"{flags} --mines 12-16 --target-{flag} {target} --save", tmp_path / "a.toml")
    assert "14 mines" in said and f"mean {flag}" in said
    assert "tier 2-3" in said.splitlines()[0]
    generate(replace(load_settings(tmp_path / "a.toml"), seed=9), tmp_path / "bank.parquet")
    (rows,) = rows_by_start(tmp_path / "bank.parquet")[1]
    assert set(rows["tier"]) == {2, 3}
    assert np.mean(rows["tier"] == 2) == pytest.approx(known["tiers"]["2"], abs=0.07)
    assert rows[column].mean() == pytest.approx(target, rel=0.05)


def test_the_tier_mix_is_the_known_one():
    row = tuned("easy")["best"]
    assert list(row["tiers"].values()) == pytest.approx([0.46, 0.25, 0.23, 0.05, 0], abs=0.03)
    assert row["stalls_mean"] == pytest.approx(0.96, abs=0.08)


def test_a_pace_changes_par_and_not_the_rating(tmp_path):
    (tmp_path / "pace.toml").write_text("base=1000\nbbbv=2000\nzini=0\nopenings=0\nspan=0")
    usual, paced = (
        json.loads(printed("easy --seed 1 --json", *more))["best"]
        for more in ([], ["--pace", tmp_path / "pace.toml"])
    )
    assert paced["par_mean"] == pytest.approx(1 + 2 * paced["bbbv_mean"], rel=0.02)
    assert paced["rating_mean"] == usual["rating_mean"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"target_par": 0}, "target_par .* above 0"),
        ({"target_rating": float("nan")}, "target_rating .* above 0"),
        ({"target_rating": "hard"}, "not 'hard'"),
        ({"target_bbbv": 9, "target_par": 9}, "target_bbbv and target_par"),
        ({"logic": ["both", "simple"], "tier": 4}, "logic simple stops"),
    ],
)
def test_bad_targets_and_filters_are_refused(options, words):
    with pytest.raises(BadInputError, match=words):
        minebank.tune(**options)


def test_every_setting_survives_saving(tmp_path):
    filters = {
        "bbbv": (10, 20),
        "tier": 2,
        "stalls": (1, 3),
        "rating": (0.5, 900),
        "teaches": "1-2",
    }
    request = request_for("easy", starts=[(0, 0), (3, 4)], logic="pair", **filters)
    save_best(tmp_path / "easy.toml", request, tune(request))
    assert load_settings(tmp_path / "easy.toml") == request.settings


def test_a_target_out_of_reach_exits_1_and_saves_nothing(run, tmp_path):
    flags = ["easy", "--mines", "5-12", "--target-3bv", 60, "--save", "no.toml", "--json"]
    result = json.loads(run("tune", *flags, code=1).stdout)
    assert result["best"] is None and result["closest"]["mines"] == 12
    assert result["searched"] == [5, 12] and "5 to 12" in table.conclusion(result)
    assert not (tmp_path / "no.toml").exists()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"mines": "12-8"}, "runs backwards"),
        ({"mines": "8-12:0"}, "step of mines"),
        ({"mines": "8-12:"}, "80-120:10"),
        ({"mines": "10-60:10"}, "too many mines"),
        ({"logic": "simple,bth"}, "did you mean both"),
        ({"logic": "both,simple", "needs": "pair"}, "logic simple stops"),
    ],
)
def test_bad_requests_name_the_cause(flags, words):
    with pytest.raises(BadInputError, match=words):
        request_for("easy", **flags)


def test_saving_a_sweep_is_refused_before_the_work(run):
    assert "--target-3bv" in run("tune", "--mines", "90-99", "--save", "x.toml", code=2).stderr

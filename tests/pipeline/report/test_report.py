import json
import re
import shlex
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from browser import chromium
from false_alarms import rewrite, rows_by_start
from made_up import made_up_bank

import minebank
from minebank.cli.report_command import for_people
from minebank.engine.board import Technique
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys, unpack
from minebank.engine.player import solve
from minebank.formats.programs.tatham import parse_id
from minebank.pipeline.bank.rows import board_of, hard_rounds
from minebank.pipeline.generation.generate import generate
from minebank.pipeline.report.examine import examine
from minebank.pipeline.report.page import draw
from minebank.pipeline.report.summary import summarise
from minebank.pipeline.report.writing import write_report
from minebank.pipeline.settings.loading import load_settings

MARKUP = '<img src=x onerror="document.title=1">$x$.parquet'


def make(path, avoid=None, **flags):
    flags = {"size": "9x8", "mines": 12, "per_start": 30, "seed": 1} | flags
    generate(load_settings("easy", **flags), path, avoid=avoid)
    return path


def numbers(bank, against=None):
    return summarise(examine(bank, bank.name, against))


def all_rows(path):
    return np.concatenate(rows_by_start(path)[1])


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return make(tmp_path_factory.mktemp("report") / "bank.parquet")


@pytest.fixture(scope="module")
def report(bank):
    old = make(bank.with_name("old.parquet"), mines=10, per_start=10)
    return write_report(bank, bank.parent, old, name=MARKUP)


def test_the_numbers_are_those_of_the_rows(bank, report):
    rows = all_rows(bank)
    assert report == json.loads(bank.with_name("report.json").read_text())
    assert (report["ok"], report["boards"], len(report["checks"])) == (True, 2160, 10)
    assert report["bbbv"]["mean"] == pytest.approx(rows["bbbv"].mean())
    assert report["openings"]["sd"] == pytest.approx(rows["openings"].std())
    for percent, value in report["bbbv"]["percentiles"].items():
        assert value == np.percentile(rows["bbbv"], int(percent), method="inverted_cdf")
    assert Counter(report["techniques"]) == Counter(str(Technique(t)) for t in rows["technique"])
    frequency = unpack(rows["mines"], 9, 8).mean(axis=0)
    assert np.allclose(report["mine_frequency"], frequency, atol=1e-6)
    assert report["candidates"] == 2160 + sum(report["rejected"].values())


def test_the_examples_are_the_easiest_median_and_hardest(bank, report):
    rows = all_rows(bank)
    ranked = sorted(zip(rows["technique"], hard_rounds(rows), rows["bbbv"], strict=True))
    shown = [
        (Technique[one["technique"].upper()], one["hard_rounds"], one["bbbv"])
        for one in report["examples"].values()
    ]
    assert shown == [ranked[0], ranked[1079], ranked[-1]]


def test_a_format_1_bank_gets_the_figures_of_its_rated_twin(bank, report, tmp_path):
    twin = make(tmp_path / "rated.parquet", rated=True)
    rows, found = all_rows(twin), numbers(twin, bank)
    assert found["ok"] and not found["against"]["beyond_chance"]
    for key in ("rated_boards", "tiers", "patterns", "stalls", "par_seconds", "rating", "examples"):
        assert found[key] == report[key]
    assert Counter(report["tiers"]) == Counter(map(str, rows["tier"]))
    assert report["patterns"]["hole"] == np.sum(rows["stalls_hole"] > 0) > 0
    assert report["par_seconds"]["mean"] == pytest.approx(rows["par_seconds"].mean())
    assert report["rating"]["max"] == rows["rating"].max()


def test_a_big_format_1_bank_is_rated_by_a_sample_and_says_so(bank, tmp_path, monkeypatch):
    monkeypatch.setattr("minebank.pipeline.bank.rating._MOST", 300)
    assert "from 300 of" in for_people(minebank.report(bank, out=tmp_path))
    assert "300 of the 2,160" in (tmp_path / "report.html").read_text()


def test_a_bank_with_filters_on_difficulty_is_fit(tmp_path):
    bank = make(tmp_path / "bank.parquet", per_start=3, tier=3, stalls=(1, 2))
    found = write_report(bank, tmp_path)
    assert found["ok"] and found["fresh_boards"] and found["tiers"]["3"] == 216


def test_an_examples_game_id_is_its_board(bank, report):
    rows = all_rows(bank)
    for example in report["examples"].values():
        (board,) = minebank.read_boards(example["game_id"])
        (row,) = rows[rows["id"] == example["id"].encode()]
        assert (
            parse_id(example["game_id"]) == board_of(row) and list(board.start) == example["start"]
        )
        assert f"minebank play {example['game_id']}" in bank.with_name("report.html").read_text()


def test_starts_without_a_board_are_in_the_verdict(tmp_path):
    made = make(
        tmp_path / "made.parquet", size="8x8", per_start=1, start=[f"{x},0" for x in range(7)]
    )
    minebank.import_boards(made, out=tmp_path / "some.parquet")
    said = for_people(minebank.report(tmp_path / "some.parquet", out=tmp_path))
    for text in (said, (tmp_path / "report.html").read_text()):
        assert "7 of 64 starts" in text
        assert "57 other squares" in text
        assert "other 57" in text


def test_a_drawing_colours_each_square_by_its_technique(bank):
    rows = all_rows(bank)
    row = rows[rows["technique"] == Technique.SEARCH][0]
    drawn = np.full((8, 9), -1)
    names = list(map(str, Technique))
    svg = draw(row).svg("A board", dict.fromkeys(names, "red"))
    for name, path in re.findall(f'class="({"|".join(names)})" d="(.*?)"', svg):
        for x, y in re.findall(r"M(\d+) (\d+)", path):
            drawn[int(y) // 10, int(x) // 10] = Technique[name.upper()]
    assert (drawn == solve(board_of(row)).settled_by).all()


def test_a_report_repeats_with_any_workers_and_holds_no_path(bank, report, tmp_path):
    write_report(bank, tmp_path, bank.with_name("old.parquet"), workers=1, name=MARKUP)
    for name in ("report.html", "report.json"):
        assert (tmp_path / name).read_bytes() == bank.with_name(name).read_bytes()
        assert str(bank.parent) not in (tmp_path / name).read_text()


def test_the_page_stands_alone_escapes_and_fits_a_phone(bank, report):
    with chromium() as browser:
        page, asked = browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(bank.with_name("report.html").as_uri())
        assert page.inner_text("h1") == "Fit to ship"
        assert page.inner_text("header b") == MARKUP
        assert page.locator("svg.chart").count() == 13
        assert page.locator("svg.board").count() == 3
        assert page.inner_text("#remake pre").strip() == report["command"]
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert [url for url in asked if not url.startswith("data:")] == [page.url]


def test_changed_settings_are_a_change_and_no_failure(report):
    old = report["against"]
    assert report["ok"] and old["beyond_chance"]
    assert {"name": "mines", "old": "10", "new": "12"} in old["settings"]
    bbbv = next(change for change in old["changes"] if change["name"] == "3BV")
    assert bbbv["new"] > bbbv["old"] and bbbv["sigma"] > old["threshold"]


def test_another_seed_differs_by_chance_and_a_skewed_old_bank_fails_nothing(bank, tmp_path):
    other = make(tmp_path / "other.parquet", seed=2, per_start=70)
    assert not numbers(bank, other)["against"]["beyond_chance"]
    metadata, by_start = rows_by_start(other)
    rewrite(other, metadata, [rows[rows["bbbv"] < 25] for rows in by_start])
    found = numbers(bank, other)
    assert found["ok"] and found["against"]["changes"][0]["sigma"] > found["against"]["threshold"]


def test_banks_of_two_sizes_compare_by_their_grades(bank, tmp_path):
    old = numbers(bank, make(tmp_path / "wide.parquet", size="16x8", per_start=1))["against"]
    assert old["settings"][0] == {"name": "size", "old": "16x8", "new": "9x8"}
    assert not any("mines" in change["name"] for change in old["changes"])


def test_generate_reports_on_a_walk_and_the_command_makes_it_again(run, tmp_path):
    flags = ["easy", "--method", "walk", "--per-start", 30, "--start", "0,0", "--needs", "pair"]
    made = json.loads(run("generate", *flags, "--report", "--json").stdout)
    page = tmp_path / made["report"]
    assert made["ok"] and page.parent.parent.name == "reports"
    assert "walk, approximately uniform" in page.read_text()
    command = json.loads(page.with_suffix(".json").read_text())["command"]
    run(*shlex.split(command)[1:], "--out", "again.parquet")
    assert (all_rows(tmp_path / "again.parquet") == all_rows(tmp_path / made["file"])).all()


def test_a_bank_that_skipped_layouts_is_made_again_from_its_file(bank, tmp_path):
    avoid = mirror_keys(all_rows(bank)["mines"][:5], Grid(9, 8))
    found = numbers(make(tmp_path / "new one.parquet", avoid, per_start=3))
    assert found["command"] == "minebank generate --remake 'new one.parquet'"


def test_a_repeat_fails_with_exit_1_and_still_gets_a_page(run, bank, tmp_path):
    metadata, by_start = rows_by_start(bank)
    by_start[0][1] = by_start[0][0]
    done = run("report", rewrite(tmp_path / "bad.parquet", metadata, by_start), code=1)
    assert re.match(r"bad\.parquet .*NOT fit", done.stdout)
    assert re.findall(r"FAIL (\w+)", done.stdout) == ["repeats"]
    assert "Not fit to ship" in (tmp_path / "reports/bad/report.html").read_text()


@pytest.mark.parametrize("damage", [lambda b: b[:-50], lambda b: b[:900] + bytes(9) + b[909:]])
def test_a_damaged_bank_fails_and_shows_no_path(bank, tmp_path, damage):
    (bad := tmp_path / "bad.parquet").write_bytes(damage(bank.read_bytes()))
    found = write_report(bad, tmp_path)
    assert [(check["name"], check["ok"]) for check in found["checks"]] == [("file", False)]
    assert str(tmp_path) not in (tmp_path / "report.html").read_text() + json.dumps(found)
    with pytest.raises(BadInputError, match=r"bad\.parquet is"):
        write_report(bank, tmp_path / "unused", against=bad)


def test_unplayable_rows_fail_without_a_crash(bank, tmp_path):
    metadata, by_start = rows_by_start(bank)
    for rows in by_start:
        rows["start_x"], rows["width"], rows["technique"] = 200, 250, Technique.GUESS
    assert not write_report(rewrite(tmp_path / "bad.parquet", metadata, by_start), tmp_path)["ok"]


def test_rows_that_start_on_a_mine_fail_and_are_not_rated(bank, tmp_path):
    metadata, by_start = rows_by_start(bank)
    for rows in by_start:
        rows["mines"] = 255
    found = write_report(rewrite(tmp_path / "bad.parquet", metadata, by_start), tmp_path, bank)
    assert (found["ok"], found["rated_boards"], found["rating"]) == (False, 0, None)


def test_an_imported_bank_gets_the_checks_that_apply(tmp_path):
    made_up_bank(tmp_path / "other.parquet", 7, 1, [(0, 0)], 1)
    found = write_report(tmp_path / "other.parquet", tmp_path)
    names = [check["name"] for check in found["checks"]]
    assert names == ["file", "coverage", "solvability", "repeats", "scores"]
    assert found["command"] is None and found["acceptance"] is None
    assert "no seed" in (tmp_path / "report.html").read_text()


def test_bad_input_is_refused_before_anything_is_written(run, bank, tmp_path):
    (tmp_path / "file").write_text("words")
    assert "not a bank" in run("report", "file", code=2).stderr
    assert "cannot write" in run("report", bank, "--out", "file", code=2).stderr
    assert not (tmp_path / "reports").exists()


def test_importing_the_commands_is_cheap():
    code = (
        "import sys, minebank.cli.generate_command, minebank.cli.tune_command;"
        "print(sys.modules.keys() & {'llvmlite', 'jinja2', 'pyarrow'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

"""Each function gives what its command prints with --json."""

import json
from datetime import date
from pathlib import Path

import pytest

import minebank
from minebank.cli import cli

SMALL = {"starts": [(0, 0)], "per_start": 3, "seed": 1}
FLAGS = "--start 0,0 --per-start 3 --seed 1"


@pytest.fixture(autouse=True)
def printed(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("minebank.pipeline.report.page.report_page", lambda *_: "Made by minebank")

    def printed(line):
        cli.main([*line.split(), "--json"], standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    return printed


def without(value, *keys):
    return {key: item for key, item in value.items() if key not in keys}


def test_generate_remake_and_report(printed):
    with minebank.generate("easy", **SMALL) as bank, minebank.remake(bank, out="~/b") as again:
        assert bank.path == Path("datasets/easy-1.parquet")
        assert again.path == Path("home/b").absolute() and list(again) == list(bank)
        summary, report = bank.summary(), minebank.report(bank, against=again)
    assert without(summary, "seconds") == without(printed(f"generate easy {FLAGS}"), "seconds")
    assert report.ok and not report.failed and report.page.is_file()
    assert report.as_json() == printed(f"report {bank.path} --against ~/b")
    shares = {one["name"]: one["is_share"] for one in report.as_json()["against"]["changes"]}
    assert shares == {name: name.endswith((" boards", " offered")) for name in shares}


def test_tune(printed):
    tuning = minebank.tune("easy", mines=range(8, 11, 2), logic=["simple"], **SMALL)
    assert [row.mines for row in tuning.rows] == [8, 10] and tuning.best is None
    ours, theirs = tuning.as_json(), printed(f"tune easy --mines 8-10:2 --logic simple {FLAGS}")
    for row in ours["rows"] + theirs["rows"]:
        del row["seconds"]
    assert ours == theirs


def test_nightly_and_roll_back(printed):
    for day in (1, 2):
        run = minebank.nightly("easy", folder="~/site", date=date(2031, 3, day), **SMALL)
        theirs = printed(f"nightly easy --dir other --date 2031-03-0{day} {FLAGS}")
        assert (run.ok, run.outcome, run.live) == (True, "published", date(2031, 3, day))
        assert without(run.as_json(), "last_run") == without(theirs, "last_run")
    assert minebank.roll_back("home/site").live == date(2031, 3, 1)
    with pytest.raises(minebank.JobFailedError, match="no earlier night"):
        minebank.roll_back("home/site")


def test_a_secret_seed_that_is_too_long_for_a_file_is_not_shown():
    Path("level.toml").write_text(f"seed = {2**60}")
    with pytest.raises(minebank.BadInputError, match="below 2") as refusal:
        minebank.nightly("level.toml", folder="site")
    assert str(2**60) not in str(refusal.value)


def test_print_kit(printed):
    kit = minebank.print_kit(out="kit", hazards=["B2", "D3", "A4"], starts=[(0, 3)])
    theirs = printed("print --out kit --hazards B2,D3,A4 --start A1")
    theirs["maps"][0]["code"] = kit.maps[0].code  # drawn by chance
    assert kit.as_json() == theirs
    board = kit.maps[0].board
    assert board == minebank.Board.from_mines(4, 4, [(1, 2), (3, 1), (0, 0)], (0, 3))
    assert minebank.print_kit(board, out="~/kit").maps[0].board == board
    assert Path("home/kit/players.pdf").is_file()


def test_campaign_daily_and_web(printed):
    Path("plan.toml").write_text('[[chapter]]\nlevels = 2\nsize = "6x6"\nmines = 4')
    Path("week.toml").write_text('size = "8x8"\nmines = 8')
    made = minebank.campaign("plan.toml", out="c:1", seed=1)
    assert made.as_json() == printed("campaign plan.toml --out c:1 --seed 1") | {"changed": None}
    days = minebank.daily("week.toml", first=date(2020, 3, 1), days=2, out="~/d", seed=2**40)
    assert days.as_json() == printed(
        f"daily week.toml --from 2020-03-01 --days 2 --out ~/d --seed {2**40}"
    )
    site = minebank.write_site(out="~/site", packs=["c:1", "~/d"])
    assert site.as_json() == printed("web --out ~/site --pack c:1 --pack ~/d")
    assert len(site.packs) == 2 and Path("home/site/index.html").is_file()


def test_hint_and_puzzles(printed):
    Path("game.txt").write_text("01?\n01?\n01?\n")
    assert minebank.hint("game.txt").as_json() == printed("hint game.txt")
    made = minebank.puzzles(count=1, size=(5, 5), tier=1, seed=1, out="p")
    assert made.as_json() == printed("puzzles --count 1 --size 5x5 --tier 1 --seed 1 --out p")


def test_an_unknown_keyword_is_a_type_error():
    with pytest.raises(TypeError, match="minez"):
        minebank.print_kit(out="kit", minez=3)

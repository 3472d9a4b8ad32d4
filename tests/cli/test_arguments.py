"""Arguments that several commands share mean the same in each."""

import json

import pytest

import minebank
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences
from minebank.print.maps import choose_maps

SETTINGS = 'size = "5x6"\nmines = 4\nper_start = 1\nseed = 1\n'
BOARD = "4x3:0,0,u001"


@pytest.fixture
def small(tmp_path):
    path = tmp_path / "small.parquet"
    minebank.generate("easy", out=path, starts=[(0, 7)], per_start=2, seed=1).close()
    return path


def test_builtin_names_a_bank_in_report_and_remake(run, small, monkeypatch, tmp_path):
    against = json.loads(run("report", small, "--against", "builtin", "--json").stdout)["against"]
    assert against["boards"] == 38_400

    from minebank.cli import cli

    monkeypatch.setattr("minebank.pipeline.bank.file.builtin_path", lambda: small)
    monkeypatch.chdir(tmp_path)
    cli.main(["report", "builtin", "--out", "page"], standalone_mode=False)
    assert json.loads((tmp_path / "page/report.json").read_text())["boards"] == 2
    cli.main(["generate", "--remake", "builtin", "--out", "again.parquet"], standalone_mode=False)
    with minebank.open_bank("again.parquet") as again, minebank.open_bank(small) as first:
        assert list(again) == list(first)


def test_a_preset_given_for_a_bank_points_to_builtin(run):
    assert "write builtin" in run("pick", "expert", code=2).stderr


def test_generate_never_replaces_its_settings_file(run, tmp_path):
    (tmp_path / "level.toml").write_text(SETTINGS)
    assert "would replace" in run("generate", "level.toml", "--out", "./level.toml", code=2).stderr
    assert (tmp_path / "level.toml").read_text() == SETTINGS


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["generate", "easy", "--out", "boards.json"], "--out boards.parquet"),
        (["generate", "easy", "--out", "banks/"], "name a file"),
        (["import", BOARD, "--out", "-"], "cannot be printed"),
        (["export", "builtin", "--format", "csv", "--out", "packs/"], "name a file"),
    ],
)
def test_an_out_that_asks_for_something_else_is_refused(run, tmp_path, args, advice):
    assert advice in run(*args, code=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    minebank.generate("easy", out="~/easy.parquet", starts=[(0, 0)], per_start=1, seed=1).close()
    with minebank.open_bank("~/easy.parquet") as bank:
        assert bank.path == tmp_path / "home/easy.parquet"
    assert not (tmp_path / "~").exists()


def test_export_takes_a_label_where_it_names_one_square(run, small):
    flags = "--start", "A1", "--format", "json", "--out", "-"
    boards = json.loads(run("export", small, *flags).stdout)
    assert [board["start"] for board in boards] == [[0, 7], [0, 7]]
    assert "must be X,Y" in run("export", small, "builtin", *flags, code=2).stderr


def test_play_and_print_take_a_settings_file_of_any_name(tmp_path):
    path = tmp_path / "level.txt"
    path.write_text(SETTINGS)
    assert make_menu(Preferences(), str(path)).levels["custom"].size == (5, 6)
    [board] = choose_maps(path).boards
    assert (board.width, board.height, board.mine_count) == (5, 6, 4)

"""Tuning on other grids."""

import json

import pytest
from click.testing import CliRunner
from tilings import OCTAGONS, RING

import minebank
from minebank.cli.tune_command import command
from minebank.pipeline.pages.words import EXTRAPOLATED
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.tune import estimates

SHAPE = "..######\n" + "########\n" * 5


@pytest.fixture(autouse=True)
def short_trials(monkeypatch, tmp_path):
    monkeypatch.setattr(estimates, "_BOARDS", 400)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("grid", "mines", "start", "acceptance", "bbbv"),
    [(minebank.Grid(10, 10, "hex"), 20, (5, 5), 0.291, 23.88), (RING, 24, (1, 1), 0.122, 39.06)],
)
def test_figures_match_those_of_a_separate_solver(grid, mines, start, acceptance, bbbv):
    row = minebank.tune(grid=grid, mines=mines, starts=[start], seed=1, workers=1).best
    assert row.acceptance == pytest.approx(acceptance, rel=0.15)
    assert row.bbbv_mean == pytest.approx(bbbv, abs=4 * row.bbbv_error)


def test_a_search_saves_settings_that_need_no_other_file(tmp_path):
    (tmp_path / "shape.txt").write_text(SHAPE)
    (tmp_path / "own.toml").write_text("".join(f"{k} = {v}\n" for k, v in OCTAGONS.items()))
    flags = "--grid own.toml --wrap --shape shape.txt --target-3bv 12 --per-start 1 --seed 1"
    ran = CliRunner().invoke(command, f"{flags} --workers 1 --save level.toml --out page")
    assert ran.exit_code == 0, ran.output
    (tmp_path / "shape.txt").unlink(), (tmp_path / "own.toml").unlink()
    saved, found = (
        load_settings("level.toml"),
        json.loads((tmp_path / "page/tune.json").read_text()),
    )
    assert saved.grid == minebank.Grid(8, 6, OCTAGONS, True, [(0, 0), (1, 0)])
    assert (saved.mines, found["bank_boards"]) == (found["best"]["mines"], 46)
    assert found["searched"] == [1, 19] and SHAPE in (tmp_path / "level.toml").read_text()
    for text in ran.stdout, (tmp_path / "page/tune.html").read_text():
        assert str(saved.grid) in text and EXTRAPOLATED in text


@pytest.mark.parametrize("asked", [{"mines": 5}, {"target_bbbv": 9}])
def test_saving_never_replaces_the_shape(tmp_path, asked):
    (tmp_path / "shape.txt").write_text(SHAPE)
    with pytest.raises(minebank.BadInputError, match=r"shape\.txt"):
        minebank.tune(shape="shape.txt", save="shape.txt", **asked)
    assert (tmp_path / "shape.txt").read_text() == SHAPE

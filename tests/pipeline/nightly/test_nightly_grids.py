"""Nights on other grids, and a change of grid between nights."""

import json
import re

import numpy as np
import pytest

import minebank
from minebank import Grid
from minebank.engine.packing import mirror_keys, pack
from minebank.pipeline.pages.words import EXTRAPOLATED
from minebank.pipeline.report import fresh

HEX = Grid(6, 6, "hex", gaps=[(0, 0), (5, 5)])
PLAIN = {"kind": "square", "wrap": False, "gaps": []}


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr(fresh, "_MOST_BOARDS", 50)
    return tmp_path / "site"


@pytest.fixture
def night(site):
    def run(day, grid=None, settings="easy", **options):
        asked = {"mines": 5, "starts": [(3, 3)], "per_start": 4, "seed": 2**100, "workers": 1}
        date = f"2031-03-0{day}"
        return minebank.nightly(settings, folder=site, date=date, grid=grid, **asked | options)

    return run


def read(path):
    return json.loads(path.read_text())


def test_all_that_a_night_publishes_has_its_grid(night, site):
    assert night(1, HEX, exports=["json", "csv", "sqlite"], starter=2).ok
    manifest = read(site / "manifest.json")
    assert (manifest["size"], manifest["grid"]) == ("6x6", HEX.as_json())
    examples = read(site / "2031-03-01/report.json")["examples"]
    files = [site / name for name in (manifest["starter"], *manifest["exports"].values())]
    for source in *files, examples["median"]["game_id"]:
        assert {board.grid for board in minebank.read_boards(source)} == {HEX}
    page = (site / "index.html").read_text()
    assert str(HEX) in page and EXTRAPOLATED in page


def test_a_format_that_has_no_grids_is_refused_before_any_work(night, site):
    with pytest.raises(minebank.BadInputError, match=r"mbf.*hex"):
        night(1, HEX, exports=["mbf"])
    assert not site.exists()


def test_a_change_of_grid_alone_is_loud_and_outlasts_a_repair(night, site, caplog):
    def grids():
        manifest = read(site / "manifest.json")
        assert manifest["previous_size"] is None
        return {key: value for key, value in manifest.items() if "grid" in key}

    night(1, Grid(6, 6))
    assert grids() == {}
    assert "grid is 6x6, not 6x6 hex" in night(1, HEX).reason
    assert re.search("GRID.*6x6 to 6x6 hex", night(2, HEX).reason)
    assert re.search("Warning.*GRID", caplog.text)
    assert "from 6x6 to 6x6 hex" in (site / "index.html").read_text()
    (site / "current.parquet").unlink()
    assert night(2, HEX).outcome == "repaired"
    assert grids() == {"grid": HEX.as_json(), "previous_grid": PLAIN}
    (site / "manifest.json").write_text(json.dumps(read(site / "manifest.json") | {"grid": 7}))
    assert night(2, HEX).outcome == "repaired" and grids()["grid"] == HEX.as_json()
    assert f"{HEX} to 6x6" in minebank.roll_back(site).reason
    assert grids() == {"previous_grid": HEX.as_json()}


def test_no_remembered_layout_comes_back_even_turned(night, site):
    tiny, keys = {"mines": 3, "per_start": 40, "keep": 1, "remember": 5}, []
    for day in 1, 2, 3:
        assert night(day, HEX, starts=[(2, 2), (3, 3)], **tiny).ok
        layouts = [board.layout for board in minebank.read_boards(site / "current.parquet")]
        keys += mirror_keys(pack(np.array(layouts)), HEX).tolist()
    assert len(set(keys)) == 240
    assert read(site / "2031-03-03/report.json")["rejected"]["excluded"] > 0


def test_each_level_of_an_index_has_its_own_grid(night, site, tmp_path):
    (tmp_path / "shape.txt").write_text(".#####\n" + "######\n" * 4 + "#####.\n")
    (tmp_path / "comb.toml").write_text('grid = "hex"\nshape = "shape.txt"\n')
    assert night(1, settings=["easy", tmp_path / "comb.toml"]).ok
    levels = read(site / "index.json")["levels"]
    assert [level.get("grid") for level in levels] == [None, HEX.as_json()]

"""What a site must forget, what it must remember, and what it must say aloud."""

import json
import re
import shutil

import numpy as np
import pytest

import minebank
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys
from minebank.pipeline.nightly.site import Site


@pytest.fixture
def night(tmp_path):
    def run(day, **options):
        asked = {"size": (8, 8), "mines": 10, "starts": [(0, 0)], "per_start": 10, "seed": 2**100}
        return minebank.nightly(folder=tmp_path / "site", date=f"2031-03-0{day}", **asked | options)

    return run


def test_a_lower_keep_frees_the_layouts_of_a_small_board(night):
    tiny = {"size": (4, 4), "mines": 2, "per_start": 12, "bbbv": (1, 9)}
    assert night(1, **tiny).ok
    stuck = night(2, **tiny)
    assert not stuck.ok
    assert "1 earlier night" in stuck.reason and "lower keep" in stuck.reason
    assert night(2, **tiny, keep=1).outcome == "published"


@pytest.mark.parametrize("by_the_first_release", [False, True])
def test_a_withdrawn_night_stays_so_without_the_manifest(night, tmp_path, by_the_first_release):
    night(1), night(2), minebank.roll_back(tmp_path / "site")
    if by_the_first_release:
        (tmp_path / ".site.minebank/withdrawn.json").unlink()
        assert night(2).outcome == "unchanged"
    for lost in "manifest.json", "current.parquet":
        (tmp_path / "site" / lost).unlink()
    assert night(2).live.day == 1
    night(3)
    (tmp_path / "site/manifest.json").unlink()
    assert minebank.roll_back(tmp_path / "site").live.day == 1
    shutil.rmtree(tmp_path / "site/2031-03-02")
    assert [night(2).outcome, night(2).outcome] == ["published", "unchanged"]


def test_a_withdrawn_night_that_could_not_be_pruned_stays_withdrawn(night, tmp_path, monkeypatch):
    night(1), night(2), minebank.roll_back(tmp_path / "site")
    monkeypatch.setattr(Site, "prune", lambda site, keep: None)
    assert [night(3, keep=1).outcome, night(3, keep=1).outcome] == ["published", "unchanged"]
    assert minebank.roll_back(tmp_path / "site").live.day == 1


def test_another_levels_settings_are_loud(night, tmp_path, caplog):
    def sizes():
        manifest = json.loads((tmp_path / "site/manifest.json").read_text())
        assert manifest["bytes"] == (tmp_path / "site/current.parquet").stat().st_size
        return manifest["previous_size"], manifest["size"]

    larger = {"size": (16, 16), "mines": 40}
    night(1)
    assert "csv" in night(1, exports=["csv"]).reason
    assert re.search("size .*8x8.*16x16.*mines .*10.*40", night(1, **larger).reason)
    assert sizes() == (None, "8x8")
    assert re.search("SIZE.*8x8 to 16x16", night(2, **larger).as_json()["last_run"]["reason"])
    assert re.search("Warning.*SIZE.*8x8 to 16x16", caplog.text)
    (tmp_path / "site/current.parquet").unlink()
    assert night(2, **larger).outcome == "repaired"
    assert sizes() == ("8x8", "16x16")
    assert "from 16x16 to 8x8" in minebank.roll_back(tmp_path / "site").reason
    assert "SIZE" not in night(3).reason
    assert sizes() == (None, "8x8")


def test_a_report_calls_each_night_by_its_own_date(night, tmp_path):
    night(1), night(2), minebank.roll_back(tmp_path / "site"), night(3)
    report = json.loads((tmp_path / "site/2031-03-03/report.json").read_text())
    assert report["label"] == "2031-03-03/bank.parquet"
    assert report["against"]["label"] == report["against"]["name"] == "2031-03-01/bank.parquet"
    assert "since 2031-03-01/" in (tmp_path / "site/2031-03-03/report.html").read_text()


CROWDED = {"size": (5, 5), "mines": 3, "per_start": 30, "keep": 1, "workers": 1}


def layouts(site):
    """Return the live bank's layouts, each as the least of its turns and mirrors."""
    return {
        min(np.rot90(side, turns).tobytes() for side in (grid, grid.T) for turns in range(4))
        for board in minebank.read_boards(site / "current.parquet")
        for grid in [board.layout]
    }


def remembered(tmp_path):
    return sorted(path.name[9] for path in (tmp_path / ".site.minebank/layouts").iterdir())


def test_layouts_are_kept_out_for_just_the_nights_remembered(night, tmp_path):
    seen = []
    for day in range(1, 6):  # the first night is as an earlier release left it
        assert night(day, **CROWDED, remember=3 if day > 1 else None).ok
        seen.append(layouts(tmp_path / "site"))
    assert len(set.union(*seen[:4])) == len(set.union(*seen[1:])) == 120
    assert seen[0] & seen[4]
    assert remembered(tmp_path) == list("2345")
    bank = (tmp_path / "site/current.parquet").read_bytes()
    shutil.rmtree(tmp_path / "site")
    night(5, **CROWDED, remember=3)
    assert (tmp_path / "site/current.parquet").read_bytes() == bank


def test_the_memory_holds_a_withdrawn_night_and_outlasts_damage(night, tmp_path, caplog):
    asked = CROWDED | {"keep": 2, "remember": 9}
    night(1, **asked), night(2, **asked)
    withdrawn = layouts(tmp_path / "site")
    minebank.roll_back(tmp_path / "site")
    shutil.rmtree(tmp_path / "site/2031-03-02")
    [first] = tmp_path.rglob("2031-03-01.*.keys")
    whole = first.read_bytes()
    assert len(whole) == 30 * 8 + 32
    first.write_bytes(whole[8:])
    night(3, **asked | {"keep": 1})
    assert not withdrawn & layouts(tmp_path / "site")
    assert first.read_bytes() == whole
    first.write_bytes(b"")  # and now its bank is gone
    assert "lower remember" in night(4, **asked | {"per_start": 400}).reason
    assert f"{first} was damaged" in caplog.text
    assert remembered(tmp_path) == list("23")


def test_the_keys_that_a_memory_stores_never_change():
    assert mirror_keys(np.arange(8, dtype=np.uint8)[None], Grid(8, 8)).tolist() == [
        485401996330463655
    ]
    assert mirror_keys(np.arange(60, dtype=np.uint8)[None], Grid(30, 16)).tolist() == [
        7477633833663011128
    ]


def test_a_starter_comes_and_goes_with_its_night(night, tmp_path):
    site, starts = tmp_path / "site", [(0, 0), (3, 3)]
    assert night(1).as_json()["starter"] is None
    assert "no starter" in night(1, starter=2).reason
    starter = site / night(2, starter=2, starts=starts).as_json()["starter"]
    bank = [board.id for board in minebank.read_boards(site / "current.parquet")]
    assert [board.id for board in minebank.read_boards(starter)] == bank[:2] + bank[10:12]
    assert minebank.verify(starter).ok
    assert minebank.roll_back(site).as_json()["starter"] is None
    night(3, keep=1)
    assert not starter.parent.exists()

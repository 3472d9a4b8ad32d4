"""Several levels in one nightly, and the shapes of its exports."""

import hashlib
import json
import shutil
from contextlib import suppress
from itertools import count

import pytest
from click.testing import CliRunner
from disks import before_each_change, full_after
from sites import page_of

import minebank
from minebank.cli import cli

FIRST, SECOND = "2031-03-01", "2031-03-02"
LEVEL = 'size = "8x8"\nmines = 10\nper_start = 3\nstart = [[0, 0], [4, 3]]\n'


@pytest.fixture
def levels(tmp_path):
    for name in "calm", "brisk":
        (tmp_path / f"{name}.toml").write_text(LEVEL)
    return [tmp_path / "calm.toml", tmp_path / "brisk.toml"]


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


def night(levels, site, day=FIRST, **options):
    return minebank.nightly(levels, folder=site, date=day, workers=1, **{"seed": 2**70} | options)


def live(site):
    """Return each level's date in the index, once its bank is found to be as listed."""
    entries = json.loads((site / "index.json").read_text())["levels"]
    for entry in (entry for entry in entries if entry["date"]):
        assert json.loads((site / entry["manifest"]).read_text())["date"] == entry["date"]
        for bank in site / entry["bank"], site / entry["name"] / "current.parquet":
            assert hashlib.sha256(bank.read_bytes()).hexdigest() == entry["sha256"]
    return [(entry["name"], entry["date"]) for entry in entries]


def test_each_level_has_a_folder_and_no_secret_is_published(levels, site):
    run = night(levels, site, seed=None)
    assert (run.outcome, list(run.levels), str(run.live)) == ("published", ["calm", "brisk"], FIRST)
    assert live(site) == [("calm", FIRST), ("brisk", FIRST)]
    assert sorted(path.name for path in site.iterdir()) == [
        "brisk",
        "calm",
        "index.html",
        "index.json",
    ]
    assert (site.with_name(".site.minebank") / "levels/calm/seed").is_file()
    before = (site / "index.json").stat()
    assert night(levels, site, seed=None).outcome == "unchanged"
    assert (site / "index.json").stat().st_ino == before.st_ino


def test_levels_with_one_seed_share_no_layout(levels, site):
    night(levels, site)
    banks = [site / name / "current.parquet" for name in ("calm", "brisk")]
    assert len({board.id for board in minebank.read_boards(banks)}) == 12


def test_a_level_that_fails_keeps_its_bank_and_the_others_go_on(levels, site, caplog, monkeypatch):
    night(levels, site)
    levels[0].write_text('size = "4x4"\nmines = 1\nper_start = 50\nstart = [0, 0]\n')
    monkeypatch.setattr("signal.signal", lambda *_: None)
    words = ["nightly", *map(str, levels), "--dir", str(site), "--date", SECOND, "--json"]
    done = CliRunner().invoke(cli, words)
    assert done.exit_code == 1
    assert [one["outcome"] for one in json.loads(done.stdout)["levels"]] == ["failed", "published"]
    assert "Error: calm: " in caplog.text
    assert live(site) == [("calm", FIRST), ("brisk", SECOND)]
    assert [page_of(site / name)[0] for name in ("", "calm", "brisk")] == ["bad", "bad", "good"]
    # Only the level that has the newest night goes back.
    assert list(minebank.roll_back(site).levels) == ["brisk"]
    assert live(site) == [("calm", FIRST), ("brisk", FIRST)]


def test_a_level_whose_folder_is_unusable_stops_no_other(levels, site):
    site.mkdir()
    (site / "calm").write_text("mine")
    assert not night(levels, site).ok
    assert live(site) == [("calm", None), ("brisk", FIRST)]
    assert (site / "calm").read_text() == "mine"
    assert f"calm: {FIRST} failed Cause: calm is a file" in page_of(site)[1]
    (site / "calm").unlink()
    night(levels, site)
    assert page_of(site)[0] == "good"


def test_one_level_of_a_game_runs_alone_and_the_index_follows(levels, site):
    night(levels, site)
    with pytest.raises(minebank.BadInputError, match=r"calm, brisk.*site/brisk"):
        night(levels[1], site, SECOND)
    shutil.rmtree(site.with_name(".site.minebank"))
    assert not night(levels[1], site / "brisk", SECOND, seed=None).levels
    assert live(site) == [("calm", FIRST), ("brisk", SECOND)]
    assert not list(site.glob(".*"))
    assert minebank.roll_back(site, "brisk").outcome == "rolled_back"
    assert live(site) == [("calm", FIRST), ("brisk", FIRST)]


def test_a_level_that_is_not_named_stays_until_it_is_deleted(levels, site, tmp_path):
    night(levels, site)
    others = [levels[1], shutil.copy(levels[0], tmp_path / "new.toml")]
    night(others, site)
    assert [name for name, _ in live(site)] == ["calm", "brisk", "new"]
    shutil.rmtree(site / "calm")
    night(others, site)
    assert [name for name, _ in live(site)] == ["brisk", "new"]
    (site / "index.json").write_text("{torn")
    night(others, site)
    assert [name for name, _ in live(site)] == ["brisk", "new"]


def test_bad_input_changes_nothing(levels, site):
    for sources, options, message in [
        ([*levels, levels[0]], {}, "calm.toml and .*calm.toml"),
        ([*levels, "eazy"], {}, "did you mean easy"),
        (levels, {"compact": True}, "compact .*exports"),
        (levels, {"compact": True, "exports": ["mbf"]}, "not for mbf"),
        (levels, {"split": "size", "exports": ["json"]}, "split .size"),
    ]:
        with pytest.raises(minebank.BadInputError, match=message):
            night(sources, site, **options)
    assert not site.exists()
    site.mkdir()
    (site / "index.json").write_text('{"pages": []}')
    with pytest.raises(minebank.BadInputError, match=r"index\.json was not"):
        night(levels, site)
    assert [path.name for path in site.iterdir()] == ["index.json"]


def test_exports_can_be_compact_and_split_and_are_pruned(levels, site, tmp_path):
    shape = {"compact": True, "split": "start"}
    run = night(levels[:1], site, exports=["json", "tatham"], keep=1, **shape)
    assert run.as_json()["exports"] == {"json": f"{FIRST}/json", "tatham": f"{FIRST}/tatham"}
    assert not (site / "index.json").exists()
    minebank.export(site / "current.parquet", format="json", out=tmp_path / "same", **shape)
    for name in "0-0.json", "4-3.json":
        assert (site / FIRST / "json" / name).read_text() == (tmp_path / "same" / name).read_text()
    night(levels[0], site, SECOND, keep=1)
    assert not (site / FIRST).exists()


def check_named_banks(site):
    """Each bank that the index or a manifest names is there, and whole."""
    for page in site.rglob("index.html"):
        if ".minebank-outbox" not in page.parts:
            page_of(page.parent)
    named = [(site, entry) for entry in json.loads((site / "index.json").read_text())["levels"]]
    named += [(path.parent, json.loads(path.read_text())) for path in site.glob("*/manifest.json")]
    for folder, entry in named:
        assert hashlib.sha256((folder / entry["bank"]).read_bytes()).hexdigest() == entry["sha256"]


@pytest.mark.parametrize("alone", [False, True])
def test_with_one_night_kept_a_kill_leaves_no_name_of_a_deleted_bank(levels, site, alone):
    night(levels, site)
    with before_each_change(lambda _: check_named_banks(site)):
        night(*((levels[0], site / "calm") if alone else (levels, site)), SECOND, keep=1)
    assert live(site) == [("calm", SECOND), ("brisk", FIRST if alone else SECOND)]
    assert not (site / "calm" / FIRST).exists()


@pytest.mark.thorough
def test_a_disk_that_fills_at_any_write(levels, tmp_path, monkeypatch):
    monkeypatch.setattr("minebank.pipeline.report.page.report_page", lambda *_: "<p>No charts")
    night(levels, tmp_path / "first/site")
    for writes in count():
        site = shutil.copytree(tmp_path / "first", tmp_path / str(writes)) / "site"
        with suppress(OSError, minebank.JobFailedError), full_after(writes) as failed:
            night(levels[0], site / "calm", SECOND, keep=1, remember=2, starter=1)
        check_named_banks(site)
        if not failed:
            break
        night(levels[0], site / "calm", SECOND, keep=1, remember=2, starter=1)
        assert page_of(site)[0] == page_of(site / "calm")[0] == "good"
        assert len(list(site.parent.rglob("*.keys"))) == 2
        assert live(site) == [("calm", SECOND), ("brisk", FIRST)]
        assert not [*site.rglob(".*"), *site.glob(f"calm/{FIRST}")]
    assert writes > 20

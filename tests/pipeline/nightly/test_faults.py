"""Whatever goes wrong, the game meets a whole bank, and the next run puts the rest right."""

import errno
import json
import os
import re
import shutil
import signal
import socket
import threading
from contextlib import contextmanager

import pytest
from processes import names
from sites import FIRST, SECOND, STAMPED, THIRD, Site, page_of

pytest_plugins = ["sites"]

TONIGHT = THIRD, "--keep", 2, "--export", "csv", "--starter", 1, "--remember", 3
CHECKPOINTS = {"MINEBANK_CHECKPOINT_SECONDS": "0"}


@pytest.fixture(scope="module")
def story(fork, tmp_path_factory):
    """A site with two nights, one with the third too, and the third run's changes to the disk."""
    before, after = (Site(fork, tmp_path_factory.mktemp("story") / "site") for _ in range(2))
    before.nights(FIRST, SECOND)
    reset(after, before)
    log = after.night(*TONIGHT, env=CHECKPOINTS, list_changes=True).stderr
    return before, after, [line for line in log.splitlines() if line.startswith("change:")]


@pytest.fixture
def site(site, story):
    reset(site, story[0])
    return site


def reset(site, model):
    """Make a site like another, with a whole current.parquet at every moment."""
    site.private.mkdir(exist_ok=True)
    shutil.rmtree(site.private)
    for day in FIRST, SECOND, THIRD:
        shutil.rmtree(site / day, ignore_errors=True)
    shutil.copytree(model.folder, site.folder, dirs_exist_ok=True, copy_function=copy_whole)


def copy_whole(source, target):
    os.replace(shutil.copy(source, f"{target}.new"), target)  # noqa: PTH105


def without_last_run(site):
    return site.files() | {"manifest.json": site.manifest | {"last_run": None}, "index.html": None}


@contextmanager
def reading(site):
    """Read current.parquet and the manifest over and over. Yield all that was ever found."""
    banks, dates, stop = set(), set(), threading.Event()

    def read():
        while not stop.wait(0.0005):
            try:
                banks.add((site / "current.parquet").read_bytes())
                dates.add(site.manifest["date"])
            except (OSError, ValueError) as error:
                banks.add(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield banks, dates
    finally:
        stop.set()
        reader.join()


def moments(changes):
    """Return the moments on both sides of each rename, and a spread of the others."""
    renames = [i for i, change in enumerate(changes) if "os.rename" in change]
    return sorted({*renames, *(i + 1 for i in renames), *range(0, len(changes), 5)})


@pytest.mark.thorough
def test_kill_9_at_any_moment(site, story):
    before, after, changes = story
    whole = {(model / "current.parquet").read_bytes() for model in (before, after)}
    finished = before.files().items() | after.files().items()
    assert len(moments(changes)) >= 20
    states, logs = set(), ""
    with reading(site) as (banks, dates):
        for moment in moments(changes):
            reset(site, before)
            site.night(*TONIGHT, env=CHECKPOINTS, at=moment, signal=signal.SIGKILL, code=-9)
            left = {name: data for name, data in site.files().items() if name[0] != "."}
            assert {name for name, _ in left.items() - finished} <= {"manifest.json", "index.html"}
            colour, text = page_of(site.folder)
            assert colour != "good" or text.startswith(f"{site.manifest['date']} is live")
            for day in set(names(site.folder)) & {FIRST, THIRD}:
                assert names(site / day) == names((after if day == THIRD else before) / day)
            is_new = left["current.parquet"] == (after / "current.parquet").read_bytes()
            states.add((THIRD in left, is_new, site.manifest["date"], FIRST in left))

            logs += site.night(*TONIGHT).stderr
            assert without_last_run(site) == without_last_run(after), changes[moment]
            assert set(names(site.private)) == {"spare", "journal.json", "layouts"}
            assert names(site.private / "layouts") == names(after.private / "layouts")
            assert page_of(site.folder)[0] == "good"
    assert (banks, dates) == (whole, {SECOND, THIRD})
    assert states == {
        (False, False, SECOND, True),
        (True, False, SECOND, True),
        (True, True, SECOND, True),
        (True, True, THIRD, True),
        (True, True, THIRD, False),
    }
    assert "Carrying on from a checkpoint" in logs
    assert "Carrying on with the bank" in logs


@pytest.mark.parametrize("at", ["site/current.parquet", "site/manifest.json"])
def test_a_killed_first_night_is_finished(site, at):
    shutil.rmtree(site.folder)
    site.night(FIRST, at=at, signal=signal.SIGKILL, code=-9)
    site.night(FIRST)
    assert site.live == FIRST


def test_a_killed_rollback_goes_back_one_night_only(site):
    site.night(THIRD)
    site.run("--rollback", at="site/manifest.json", signal=signal.SIGKILL, code=-9)
    assert page_of(site.folder)[1].startswith(f"{THIRD} is unfinished Cause: the rollback")
    site.run("--rollback")
    assert site.live == SECOND


def test_a_rollback_withdraws_the_served_night_though_a_killed_run_left_a_later_one(site):
    site.night(THIRD, at="site/current.parquet", signal=signal.SIGKILL, code=-9)
    site.run("--rollback")
    assert (site.live, site.manifest["withdrawn"]) == (FIRST, [SECOND, THIRD])


def test_without_dask_the_manifest_names_no_path(site, story):
    patch = "import sys; sys.modules['distributed'] = None"
    done = site.night(THIRD, "--scheduler", "unused", patch=patch, code=1)
    check_failed(site, story, done, "needs Dask")
    assert "/" not in site.manifest["last_run"]["reason"]


def test_the_outbox_is_closed_and_cleared_away(site):
    site.night(THIRD, at="night.json", signal=signal.SIGKILL, code=-9)
    assert page_of(site.folder)[1].startswith(f"{THIRD} is unfinished")
    assert not (site / ".minebank-outbox").stat().st_mode & 0o077
    site.night(SECOND)
    assert names(site.folder) == [FIRST, SECOND, "current.parquet", "index.html", "manifest.json"]


def test_a_second_run_leaves_and_a_dead_run_blocks_nobody(site):
    first = site.night(THIRD, at="night.json", signal=signal.SIGSTOP, code=None)
    try:
        before = site.stamps(), sorted(site.private.rglob("*"))
        assert "another run" in site.night(THIRD, code=1).stderr
        assert "another run" in site.run("--rollback", code=1).stderr
        assert (site.stamps(), sorted(site.private.rglob("*"))) == before
    finally:
        os.kill(first.pid, signal.SIGKILL)
    site.night(THIRD, reap=first.pid)
    assert site.live == THIRD


def check_failed(site, story, done, why):
    assert site.live == SECOND
    assert without_last_run(site) == without_last_run(story[0])
    last = site.manifest["last_run"]
    assert (last["outcome"], last["date"]) == ("failed", THIRD)
    assert why in last["reason"]
    assert str(site.folder.parent) not in last["reason"]
    if why == "file too large":  # so is the page, and the old one would be green
        assert not (site / "index.html").exists()
    else:
        colour, text = page_of(site.folder)
        assert colour == "bad" and why in text and f"{SECOND} is live" in text
    if done:
        assert why in done.stderr
        assert all(map(STAMPED.fullmatch, done.stderr.splitlines()))
        assert re.search(f"{SECOND} .*live", done.stderr.splitlines()[-1])


@pytest.mark.parametrize("largest_file", [900, 3000, 6000])
def test_a_full_disk(site, story, largest_file):
    flags = THIRD, "--export", "json"
    done = site.night(*flags, largest_file=largest_file, code=1)
    check_failed(site, story, done, "file too large")
    site.night(*flags)
    assert site.live == THIRD


@pytest.mark.parametrize("at", ["night.json", "new/current.parquet", "new/manifest.json"])
def test_a_disk_that_fills_at_the_last_moment(site, story, at):
    done = site.night(*TONIGHT, at=at, errno=errno.ENOSPC, code=1)
    check_failed(site, story, done, "no space left on device")


def test_no_room_even_for_the_manifest(site):
    before = site.stamps()
    assert "manifest: file too large" in site.night(THIRD, largest_file=0, code=1).stderr
    assert site.stamps() == before


def test_a_bank_that_fails_a_check_never_goes_live(site, story):
    patch = """
from minebank.pipeline.generation import generate
write_bank = generate.write_bank
def write_wrongly(path, metadata, batches):
    batches = [rows.copy() for rows in batches]
    batches[0]["bbbv"][0] += 1
    write_bank(path, metadata, batches)
generate.write_bank = write_wrongly
"""
    check_failed(site, story, site.night(THIRD, patch=patch, code=1), "failed its checks: scores")
    site.night(THIRD)
    assert site.live == THIRD


def test_a_shortfall_is_reported(site, story):
    done = site.night(THIRD, "--max-seconds", 0, "--json", code=1)
    check_failed(site, story, done, "the time ran out")
    assert json.loads(done.stdout).items() >= {"outcome": "failed", "date": SECOND}.items()


def test_a_failed_first_night_has_a_manifest_and_no_bank(site):
    shutil.rmtree(site.folder)
    assert "No night is live" in site.night(FIRST, "--max-seconds", 0, code=1).stderr
    assert (names(site.folder), site.manifest["date"]) == (["index.html", "manifest.json"], None)
    site.night(FIRST)
    assert site.live == FIRST


def test_an_unreachable_scheduler_fails_the_night_without_publishing_its_address(site, story):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        flags = "--scheduler", "{}:{}".format(*closed.getsockname())
        done = site.night(THIRD, *flags, env={"MINEBANK_CLUSTER_SECONDS": "0.2"}, code=1)
    check_failed(site, story, done, "Dask scheduler")
    assert "127.0.0.1" not in site.manifest["last_run"]["reason"]


def test_a_timers_stop_reaches_the_manifest(site, story):
    done = site.night(THIRD, at="night.json", signal=signal.SIGTERM, code=130)
    assert all(map(STAMPED.fullmatch, done.stderr.splitlines()))
    check_failed(site, story, None, "the run was stopped")


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 0x80
    path.write_bytes(data)


DAMAGE = {"flipped": flip, "deleted": os.unlink, "emptied": lambda path: path.write_text("{}")}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["current.parquet", "manifest.json", f"{SECOND}/bank.parquet"])
def test_damage_to_one_file_is_mended(site, story, name, damage):
    DAMAGE[damage](site / name)
    site.night(SECOND)
    assert without_last_run(site) == without_last_run(story[0])
    assert site.manifest["last_run"]["outcome"] == "repaired"


def test_with_both_copies_damaged_the_night_before_serves_until_it_is_remade(site, story):
    for name in "current.parquet", f"{SECOND}/bank.parquet":
        flip(site / name)
    site.night(THIRD, "--max-seconds", 0, code=1)
    assert site.live == FIRST
    site.night(SECOND)
    assert without_last_run(site) == without_last_run(story[0])


def test_a_lost_manifest_does_not_undo_a_rollback(site):
    site.run("--rollback")
    (site / "manifest.json").unlink()
    site.night(SECOND)
    assert (site.live, site.manifest["withdrawn"]) == (FIRST, [SECOND])

import logging
import re
import resource
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from processes import contents, names

from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.generation import budget, checkpoint, waves
from minebank.pipeline.generation import generate as generating
from minebank.pipeline.generation.checkpoint import Checkpoint
from minebank.pipeline.generation.generate import generate
from minebank.pipeline.settings.flags import settings_flags
from minebank.pipeline.settings.loading import load_settings

PLAIN = load_settings("easy", per_start=8, seed=5, workers=1)
# So few layouts exist that many candidates repeat one from before the break.
CROWDED = load_settings(size="5x4", mines=4, per_start=8, method="uniform", seed=5, workers=1)


class KilledError(Exception):
    pass


@pytest.fixture(autouse=True)
def small_waves(monkeypatch, caplog):
    """Cut a small bank into many waves, with a checkpoint after each."""
    monkeypatch.setenv("MINEBANK_CHECKPOINT_SECONDS", "0")
    monkeypatch.setattr(waves, "_TASK_BYTES", 150)
    monkeypatch.setattr(waves, "_WAVE_TASKS", 32)  # enough for a candidate of every start
    caplog.set_level(logging.INFO, "minebank")


def break_off(settings, out, count, **options):
    """Run for `count` waves. Return the checkpoint, and the boards after each wave."""
    save, boards = Checkpoint.save_if_due, []

    def save_and_stop(self, builder):
        save(self, builder)
        boards.append(builder.loop.boards)
        if len(boards) == count:
            raise KilledError(self.path)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KilledError) as killed:
        patch.setattr(Checkpoint, "save_if_due", save_and_stop)
        generate(settings, out, **options)
    return killed.value.args[0], boards


@pytest.fixture
def unbroken(tmp_path_factory):
    def make(settings, **options):
        out = tmp_path_factory.mktemp("unbroken") / "bank.parquet"
        generate(settings, out, **options)
        return out

    return make


@pytest.mark.parametrize(
    "settings",
    [
        PLAIN,
        CROWDED,
        load_settings("easy", per_start="3-8", seed=5, workers=1, max_seconds=9999),
        replace(CROWDED, per_start=CROWDED.per_start._replace(low=3), max_seconds=9999),
        load_settings(
            "easy", per_start=200, start=["0,0", "3,3"], method="walk", seed=5, workers=1
        ),
        load_settings("easy", per_start=8, tier=2, stalls="1-3", seed=5, workers=1),
    ],
    ids=["plain", "crowded", "timed", "timed and crowded", "walk", "rated"],
)
@pytest.mark.parametrize("breaks", [[2], [1, 1]], ids=str)
def test_a_resumed_run_ends_as_an_unbroken_one(settings, breaks, tmp_path, unbroken, caplog):
    out = tmp_path / "bank.parquet"
    for count in breaks:
        _, boards = break_off(settings, out, count)
    generate(replace(settings, workers=2), out)
    assert f"from a checkpoint with {boards[-1]:,} boards" in caplog.text
    assert contents(out) == contents(unbroken(settings))
    assert names(tmp_path) == [out.name]


def test_a_resumed_run_does_not_try_old_candidates_again(tmp_path, monkeypatch):
    break_off(PLAIN, tmp_path / "bank.parquet", 3)
    firsts, run_task = [], waves.run_task
    monkeypatch.setattr(waves, "run_task", lambda r, p: firsts.extend(p["first"]) or run_task(r, p))
    generate(PLAIN, tmp_path / "bank.parquet")
    assert min(firsts) >= 3


def test_skipped_candidates_outlast_a_break(tmp_path, unbroken):
    with BankFile(unbroken(load_settings(size="5x4", mines=4, per_start=2, seed=1))) as earlier:
        avoid = mirror_keys(earlier.read(0, len(earlier))["mines"], Grid(5, 4))
    out = tmp_path / "bank.parquet"
    break_off(CROWDED, out, 3, avoid=avoid)
    assert generate(CROWDED, out, avoid=avoid).skipped
    assert contents(out) == contents(unbroken(CROWDED, avoid=avoid))


def test_a_drawn_seed_is_taken_up_again(tmp_path, unbroken, monkeypatch):
    seeds = iter(range(2**53 - 9, 2**53))
    monkeypatch.setattr("secrets.randbelow", lambda limit: next(seeds))
    out = tmp_path / "bank.parquet"
    break_off(replace(PLAIN, seed=None), out, 2)
    generate(replace(PLAIN, seed=None), out)
    assert contents(out) == contents(unbroken(replace(PLAIN, seed=2**53 - 9)))


def boards_kept(message):
    return int(re.search(r"checkpoint .*?(\d+) boards", message)[1])


def test_damage_anywhere_costs_only_what_follows_it(tmp_path, unbroken, caplog):
    out, expected = tmp_path / "bank.parquet", contents(unbroken(PLAIN))
    path, boards = break_off(PLAIN, out, 3)
    sound, resumed = path.read_bytes(), set()
    places = [0, 7, 8, 40, len(sound) // 2, len(sound) - 1]  # a length, a checksum, each entry
    flipped = [sound[:i] + bytes([sound[i] ^ 0x80]) + sound[i + 1 :] for i in places]
    for damaged in [*flipped, *(sound[:i] for i in places), sound + b"more", sound + sound]:
        path.write_bytes(damaged)
        caplog.clear()
        generate(PLAIN, out)
        assert contents(out) == expected
        assert names(tmp_path) == [out.name]
        resumed.update(caplog.messages)
    [afresh] = [message for message in resumed if "damaged" in message]
    assert set(map(boards_kept, resumed - {afresh})) == set(boards)


def test_new_entries_replace_a_torn_one(tmp_path, caplog):
    out = tmp_path / "bank.parquet"
    path, _ = break_off(PLAIN, out, 2)
    path.write_bytes(path.read_bytes()[:-10])
    _, boards = break_off(PLAIN, out, 2)
    generate(PLAIN, out)
    assert boards_kept(caplog.messages[-1]) == boards[-1]


@pytest.mark.parametrize(
    ("change", "options"),
    [({"seed": 6}, {}), ({"mines": 11}, {}), ({}, {"avoid": np.array([1], np.uint64)})],
)
def test_another_runs_checkpoint_is_not_mixed_in(change, options, tmp_path, unbroken, caplog):
    out, other = tmp_path / "bank.parquet", replace(PLAIN, **change)
    theirs, _ = break_off(PLAIN, out, 3)
    ours, _ = break_off(other, out, 1, **options)
    ours.write_bytes(theirs.read_bytes())
    generate(other, out, **options)
    assert "Carrying on" not in caplog.text
    assert contents(out) == contents(unbroken(other, **options))
    assert theirs.exists()


def test_another_versions_checkpoint_is_cleared_away(tmp_path, monkeypatch, caplog):
    break_off(PLAIN, tmp_path / "bank.parquet", 2)
    monkeypatch.setattr(checkpoint, "checkpoint_fingerprint", lambda: "minebank 9")
    generate(PLAIN, tmp_path / "bank.parquet")
    assert "Starting afresh" in caplog.text
    assert names(tmp_path) == ["bank.parquet"]


def test_a_checkpoint_of_another_plan_is_not_read(tmp_path, monkeypatch, caplog):
    break_off(PLAIN, tmp_path / "bank.parquet", 3)
    monkeypatch.setattr(budget, "AFFORDABLE", 3_000_000)
    generate(PLAIN, tmp_path / "bank.parquet")
    assert "Starting afresh" in caplog.text and "Carrying on" not in caplog.text


def test_a_checkpoint_that_appears_during_the_pilot_is_not_read(tmp_path, unbroken, monkeypatch):
    """Two runs with no seed share a checkpoint's name, but not a seed."""
    unseeded, make_plan = replace(PLAIN, seed=None), generating.make_plan

    def plan_slowly(settings):
        monkeypatch.setattr(generating, "make_plan", make_plan)
        break_off(unseeded, tmp_path / "other.parquet", 2)
        return make_plan(settings)

    monkeypatch.setattr(generating, "make_plan", plan_slowly)
    made = generate(unseeded, tmp_path / "bank.parquet")
    assert contents(tmp_path / "bank.parquet") == contents(unbroken(made.settings))


def test_a_living_run_keeps_its_checkpoint_to_itself(tmp_path, caplog):
    seen = []

    def run_another(boards, goal):
        if not seen and (paths := list(tmp_path.glob("*.checkpoint"))):
            seen.append(paths[0].read_bytes())
            generate(PLAIN, tmp_path / "second.parquet")
            seen.append(paths[0].read_bytes())

    generate(PLAIN, tmp_path / "first.parquet", run_another)
    assert seen[0] == seen[1]
    assert "Carrying on" not in caplog.text
    assert contents(tmp_path / "first.parquet") == contents(tmp_path / "second.parquet")


@pytest.mark.parametrize("suffix", [".checkpoint", ".lock"])
def test_a_checkpoint_that_cannot_be_opened_does_not_stop_a_run(suffix, tmp_path, unbroken, caplog):
    out = tmp_path / "bank.parquet"
    blocked = break_off(PLAIN, out, 1)[0].with_suffix(suffix)
    blocked.unlink(missing_ok=True)
    blocked.mkdir()
    generate(PLAIN, out)
    assert "Going on without checkpoints" in caplog.text
    assert contents(out) == contents(unbroken(PLAIN))


def test_a_short_run_writes_no_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setenv("MINEBANK_CHECKPOINT_SECONDS", "9999")
    path, _ = break_off(PLAIN, tmp_path / "bank.parquet", 3)
    assert not any(path.parent.iterdir())


def test_a_bad_interval_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("MINEBANK_CHECKPOINT_SECONDS", "soon")
    with pytest.raises(BadInputError, match="MINEBANK_CHECKPOINT_SECONDS must be a number"):
        generate(PLAIN, tmp_path / "bank.parquet")


def test_no_room_for_a_checkpoint_costs_only_the_checkpoint(run_apart, tmp_path):
    def limit():  # the counters of 480 starts are larger than this bank
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    flags = "--mines", 40, "--per-start", 1, "--out", "bank.parquet"
    assert "Going on without checkpoints" in run_apart("generate", *flags, preexec_fn=limit).stderr
    assert names(tmp_path) == ["bank.parquet"]


KILLED_AFTER_A_CHECKPOINT = """
import os
from minebank.cli import main
from minebank.pipeline.generation.checkpoint import Checkpoint
save = Checkpoint.save_if_due
Checkpoint.save_if_due = lambda *given: (save(*given), os.kill(os.getpid(), 9))
main()
"""


def test_generate_carries_on_after_kill_9(run, tmp_path, unbroken):
    flags = ["generate", *settings_flags(PLAIN), "--out", "bank.parquet"]
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER_A_CHECKPOINT, *flags], cwd=tmp_path)
    assert killed.returncode == -9
    assert not (tmp_path / "bank.parquet").exists()
    assert "Carrying on from a checkpoint" in run(*flags).stderr
    assert names(tmp_path) == ["bank.parquet"]
    assert contents(tmp_path / "bank.parquet") == contents(unbroken(replace(PLAIN, name="8x8-10")))

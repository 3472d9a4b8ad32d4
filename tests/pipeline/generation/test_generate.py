import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest
import twins
from plain import score
from programs import MINEBANK

from minebank.engine.board import Board, Technique
from minebank.engine.errors import JobFailedError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys
from minebank.engine.player import solve
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.bank.file import BankFile, builtin_path
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.bank.verify import verify
from minebank.pipeline.generation import budget, builder, tasks
from minebank.pipeline.generation import generate as generating
from minebank.pipeline.generation.generate import generate, generate_rows, remake
from minebank.pipeline.settings.loading import PRESETS, load_settings

TINY = {"size": "5x4", "mines": 4, "per_start": 4, "seed": 3}


def rows_of(path):
    with BankFile(path) as bank:
        return bank.read(0, len(bank))


def by_the_rules(settings, cutoffs=None):
    """Follow the promises one candidate at a time. Return each start's boards and rejections."""
    starts, taken = settings.start_squares, set()
    kept = {start: [] for start in starts}
    rejected, since = ({start: Counter() for start in starts} for _ in range(2))
    for index in count():
        hungry = [
            start
            for start, cutoff in zip(starts, cutoffs or [None] * len(starts), strict=True)
            if len(kept[start]) < settings.per_start.high and (cutoff is None or index < cutoff)
        ]
        if not hungry:
            return [board for start in starts for board in kept[start]], list(rejected.values())
        for start in hungry:
            layout = twins.candidate(*settings.size, settings.mines, settings.seed, start, index)
            technique = solve(Board(layout, start), settings.techniques.high).technique
            if technique == Technique.GUESS:
                since[start][Rejection.UNSOLVED] += 1
            elif technique < settings.techniques.low:
                since[start][Rejection.TOO_EASY] += 1
            elif not settings.band.low <= score(layout).bbbv <= settings.band.high:
                since[start][Rejection.OUTSIDE_3BV] += 1
            elif layout.tobytes() in taken:
                since[start][Rejection.REPEAT] += 1
            else:
                taken |= twins.copies(layout)
                kept[start].append(Board(layout, start))
                rejected[start] += since[start]
                since[start].clear()


@pytest.mark.parametrize("workers", [1, 2, 5])
@pytest.mark.parametrize(
    "flags",
    [
        TINY,
        {"size": "4x4", "mines": 3, "per_start": 6, "start": ["0,0", "3,3", "0,3"], "seed": 1},
        {
            "size": "7x6",
            "mines": 8,
            "per_start": 3,
            "needs": "pair-pair",
            "bbbv": "9-14",
            "seed": 5,
        },
    ],
)
def test_the_rows_are_those_that_the_promises_give(flags, workers, tmp_path):
    settings = load_settings(**flags, workers=workers)
    metadata = generate(settings, tmp_path / "bank.parquet")
    boards, rejected = by_the_rules(settings)
    assert list(map(board_of, rows_of(tmp_path / "bank.parquet"))) == boards
    assert [start.rejected for start in metadata.starts] == rejected
    assert metadata.candidates == len(boards) + sum(counts.total() for counts in rejected)
    if settings.width < 7:
        assert sum(counts[Rejection.REPEAT] for counts in rejected) > 3


@pytest.mark.parametrize("flags", [TINY, {"per_start": 9, "seed": 2}])
def test_the_file_does_not_depend_on_how_the_work_is_cut(flags, tmp_path, monkeypatch):
    generate(load_settings(**flags, workers=1), tmp_path / "one.parquet")
    generate(load_settings(**flags, workers=2), tmp_path / "two.parquet")
    monkeypatch.setattr(tasks, "_TASK_CANDIDATES", 7 if flags is TINY else 500)
    generate(load_settings(**flags, workers=2), tmp_path / "cut.parquet")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


def test_the_built_in_bank_opens_and_its_seed_still_gives_its_rows(run, tmp_path):
    summary = json.loads(run("generate", "Expert", "--seed", 1, "--json").stdout)
    assert summary | {"boards": 38_400, "seed": 1, "method": "uniform"} == summary
    made = tmp_path / "datasets" / "expert-1.parquet"
    with BankFile(builtin_path()) as built_in, BankFile(made) as again:
        built_in.check_digest()
        assert built_in.metadata.starts == again.metadata.starts
        assert summary["candidates"] == built_in.metadata.candidates
    assert np.array_equal(rows_of(builtin_path()), rows_of(made))
    query = (
        "select count(*), count(distinct (start_x, start_y)), min(mine_count) from read_parquet(?)"
    )
    assert duckdb.execute(query, [str(made)]).fetchall() == [(38_400, 480, 99)]
    group = pq.read_metadata(made).row_group(0)
    columns = [group.column(i) for i in range(group.num_columns)]
    assert [c.path_in_schema for c in columns if c.is_stats_set] == ["start_x", "start_y"]
    assert {c.compression for c in columns} == {"SNAPPY"}
    assert [path.name for path in made.parent.iterdir()] == [made.name]


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_is_exact_and_verifies(preset, tmp_path):
    metadata = generate(load_settings(preset, per_start=2, seed=4), tmp_path / "bank.parquet")
    assert metadata.method == "uniform"
    assert verify(tmp_path / "bank.parquet").ok


def test_a_drawn_seed_is_shown_and_repeats_the_bank(run, tmp_path):
    shown = run("generate", "easy", "--per-start", 2).stdout
    lines = dict(line.split(maxsplit=1) for line in shown.splitlines())
    assert lines["Boards"] == "128 (2 for each of 64 starts)"
    run("generate", "easy", "--per-start", 2, "--seed", lines["Seed"], "--out", "again.parquet")
    assert (tmp_path / lines["File"]).read_bytes() == (tmp_path / "again.parquet").read_bytes()


def test_a_board_that_the_first_click_wins_must_be_asked_for():
    flags = {"size": "6x6", "mines": 2, "start": "0,0", "per_start": 40, "seed": 1}
    assert generate_rows(load_settings(**flags))["bbbv"].min() == 2
    assert generate_rows(load_settings(**flags, bbbv="1-9"))["bbbv"].min() == 1


def tick_per_look(monkeypatch):
    """Make each look at the clock take a second, so that a time limit cuts at a known place."""
    clock = SimpleNamespace(monotonic=count().__next__)
    monkeypatch.setattr(builder, "time", clock)
    monkeypatch.setattr(generating, "time", clock)


@pytest.mark.parametrize(
    "flags",
    [
        {"size": "5x4", "mines": 4, "per_start": "2-6"},
        {"size": "9x9", "mines": 12, "per_start": "2-9", "start": ["0,0", "4,4", "8,2"]},
    ],
)
def test_a_bank_cut_short_has_its_minimum_and_can_be_made_again(flags, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "_TASK_CANDIDATES", 6)
    settings, outcomes = load_settings(**flags, seed=3, workers=1), Counter()
    cut, again, whole = (tmp_path / name for name in ("cut", "again", "whole"))
    generate(settings, whole)
    for seconds in (0, 2, 5, 7, 9, 12, 20, 30, 45, 60, 90, 10_000):
        tick_per_look(monkeypatch)
        try:
            metadata = generate(replace(settings, max_seconds=seconds), cut)
        except JobFailedError as error:
            assert "time ran out" in str(error) and not cut.exists()
            outcomes["failed"] += 1
            continue
        outcomes[metadata.cut_short] += 1
        assert verify(cut).ok
        cutoffs = [start.cutoff for start in metadata.starts]
        assert list(map(board_of, rows_of(cut))) == by_the_rules(settings, cutoffs)[0]
        remake(BankFile(cut).metadata, again)
        assert again.read_bytes() == cut.read_bytes()
        assert metadata.cut_short or cut.read_bytes() == whole.read_bytes()
    assert outcomes.keys() == {"failed", True, False}


def test_avoided_layouts_are_skipped_and_the_bank_can_be_made_without_them(run, tmp_path):
    earlier = generate_rows(load_settings(**TINY | {"seed": 9, "per_start": 2}))
    avoid = mirror_keys(earlier["mines"], Grid(5, 4))
    metadata = generate(load_settings(**TINY), tmp_path / "bank", avoid=avoid)
    assert metadata.skipped
    assert not np.isin(mirror_keys(rows_of(tmp_path / "bank")["mines"], Grid(5, 4)), avoid).any()
    run("generate", "--remake", "bank", "--out", "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "bank").read_bytes()


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--method uniform --3bv 330-350", "wider --3bv"),
        ("--size 4x4 --mines 3 --per-start 80", "lower --per-start"),
        ("--method uniform --mines 200", "--method walk"),
    ],
)
def test_hopeless_settings_end_with_advice_and_write_nothing(flags, advice, run, tmp_path):
    (tmp_path / "bank").write_text("old")
    error = run("generate", *flags.split(), "--seed", 1, "--out", "bank", code=1).stderr
    assert "hopeless" in error and "candidates" in error and advice in error
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_starts_that_still_wait_for_their_one_board_are_not_hopeless(monkeypatch):
    monkeypatch.setattr(budget, "AFFORDABLE", 1000)
    assert len(generate_rows(load_settings(per_start=1, seed=1))) == 480


@pytest.mark.thorough
def test_a_start_that_runs_dry_above_its_minimum_will_do(run):
    flags = "--size 4x4 --mines 3 --start 0,0 --logic count --per-start 50-80 --seed 1"
    shown = run("generate", *flags.split()).stdout
    assert all(fact in shown for fact in ("63 (all from 0,0)", "below 80", "at least 50"))


@pytest.mark.parametrize("cache", ["warm", "cold"])
def test_ctrl_c_stops_the_run_and_leaves_nothing(cache, run, tmp_path):
    run("generate", "--per-start", 1, "--out", "bank")
    before = (tmp_path / "bank").read_bytes()
    env = {"MINEBANK_CACHE_DIR": f"{tmp_path}-cache"} if cache == "cold" else {}
    process = subprocess.Popen(
        [MINEBANK, "generate", "--per-start", "100000", "--out", "bank"],
        cwd=tmp_path,
        env=os.environ | env,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        if cache == "cold":
            assert "Compiling" in process.stderr.readline()
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1].strip() == "Stopped."
    finally:
        process.kill()
    assert process.returncode == 130
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_a_second_process_compiles_nothing_and_does_without_numba(run, tmp_path):
    run("generate", "--per-start", 1, "--out", "bank")
    run("verify", "bank")
    script = """if True:
        import sys
        from minebank.cli import cli
        cli.main(["generate", "--per-start", "2", "--out", "bank"], standalone_mode=False)
        cli.main(["verify", "bank"], standalone_mode=False)
        assert "llvmlite" in sys.modules and "numba" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)


def test_help_loads_no_kernel(run_apart):
    for words in [], ["generate"]:
        done = run_apart(*words, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert "click" in done.stderr and "llvmlite" not in done.stderr

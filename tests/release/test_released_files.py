"""Files that a release wrote still open, verify, remake and carry on."""

import csv
import json
import re
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import minebank

from .driving import (
    RATED,
    digest_of,
    holds,
    metadata_of,
    playing,
    read_json,
    releases_with,
    rows_of,
    run,
    run_json,
)
from .record import EXPORTS, FOLDERS, GRID_BANKS, GRID_EXPORTS, RATED_BANKS, RATED_EXPORTS
from .seeds import LEVELS

NIGHTS = ["2031-03-01", "2031-03-02"]
MADE = ["uniform.parquet", "walk.parquet", "cut-short.parquet"]
MADE += [f"site/{night}/bank.parquet" for night in NIGHTS]  # the second has skipped candidates
MADE += [*(f"{name}.parquet" for name in RATED_BANKS), "levels/rated/current.parquet"]
MADE += [*(f"{name}.parquet" for name in GRID_BANKS), "hexes/current.parquet"]
IMPORTED = {"imported.parquet": "", "imported-rated.parquet": "--rated"}
BANKS = [*MADE, *IMPORTED, "exported.parquet"]
EXPORTED = EXPORTS | RATED_EXPORTS | GRID_EXPORTS
NIGHTLY = "nightly nightly.toml --dir site --export csv --date"


def each_released(paths, within=""):
    """Run a test on each of these paths, in every release that wrote it."""
    cases = [
        pytest.param(release, path, id=f"{release.name} {path}")
        for path in paths
        for release in releases_with(Path("files", within, path))
    ]
    assert {case.values[1] for case in cases} == set(paths)
    return pytest.mark.parametrize(("release", "path"), cases)


@each_released(BANKS)
def test_a_bank_opens(path):
    facts = ["id", "mine_count", "technique", "bbbv", "openings", "pair_rounds", "search_rounds"]
    with minebank.open_bank(path) as bank:
        assert bank.seed == metadata_of(path)["seed"]
        for board, row in zip(bank, rows_of(path), strict=True):
            assert board.start == (row["start_x"], row["start_y"])
            assert [getattr(board, fact) for fact in facts] == [row[fact] for fact in facts]
        assert bank.pick(board.start).start == board.start


@each_released(["rated.parquet", "imported-rated.parquet", "hex-rated.parquet"])
def test_a_rated_bank_keeps_its_ratings(path):
    facts = [fact for fact in RATED if fact != "patterns"]
    with minebank.open_bank(path) as bank:
        for board, row in zip(bank, all_of(path), strict=True):
            stored = [row[fact] for fact in facts]
            assert [getattr(board, fact) for fact in facts] == pytest.approx(stored)


@each_released(BANKS)
def test_a_bank_verifies(path):
    found = run_json(f"verify {path}")
    assert found["ok"] and found["checked"] == len(rows_of(path))


@each_released(MADE)
def test_a_bank_remakes(path):
    run(f"generate --remake {path} --out again.parquet")
    assert holds(all_of("again.parquet"), all_of(path))
    old, new = metadata_of(path), metadata_of("again.parquet")
    for key in old.keys() - {"digest", "version"}:
        assert holds(new[key], old[key]), key


@each_released(IMPORTED)
def test_an_imported_bank_imports_again(path):
    run(f"import {path} {IMPORTED[path]} --out again.parquet")
    assert holds(all_of("again.parquet"), all_of(path))


def test_a_finished_night_is_left_alone():
    before = bytes_in("site")
    assert run_json(f"{NIGHTLY} {NIGHTS[1]}")["outcome"] == "unchanged"
    assert bytes_in("site") == before


def test_a_third_night_follows_and_prunes_the_first(release):
    second = bytes_in(f"site/{NIGHTS[1]}")
    assert run_json(f"{NIGHTLY} 2031-03-03 --keep 2")["outcome"] == "published"
    assert read_json("site/manifest.json")["date"] == "2031-03-03"
    assert read_json("site/2031-03-03/report.json")["against"]
    seeds = read_json(release / "seeds.json")
    assert digest_of("site/current.parquet") == seeds["nightly, a third night"]
    assert bytes_in(f"site/{NIGHTS[1]}") == second
    assert not Path("site", NIGHTS[0]).exists()


def test_a_night_rolls_back():
    assert run_json("nightly --dir site --rollback")["outcome"] == "rolled_back"
    manifest = read_json("site/manifest.json")
    assert (manifest["date"], manifest["withdrawn"]) == (NIGHTS[0], [NIGHTS[1]])
    assert rows_of("site/current.parquet") == rows_of(f"site/{NIGHTS[0]}/bank.parquet")


def test_a_damaged_live_bank_is_restored():
    before = bytes_in("site/current.parquet")
    Path("site/current.parquet").write_bytes(b"damaged")
    assert run_json(f"{NIGHTLY} {NIGHTS[1]}")["outcome"] == "repaired"
    assert bytes_in("site/current.parquet") == before


@each_released(["levels"])
def test_levels_carry_on_under_their_index(path):
    def index():
        found = read_json(f"{path}/index.json")
        return found | {"levels": [one | {"last_run": None} for one in found["levels"]]}

    before = index()
    run(f"{LEVELS} --date {NIGHTS[0]}")
    assert holds(index(), before)
    run(f"{LEVELS} --date {NIGHTS[1]}")
    assert [one["date"] for one in index()["levels"]] == [NIGHTS[1]] * 2
    run(f"nightly --dir {path} --rollback")
    before["levels"] = [one | {"withdrawn": [NIGHTS[1]]} for one in before["levels"]]
    assert holds(index(), before)


@each_released(["campaign", "paced", "calendar", "mended"])
def test_a_pack_verifies_at_its_own_pace(path):
    paced = path == "paced"
    assert run_json(f"verify {path} --pace pace.toml", expect=int(not paced))["ok"] == paced
    assert run_json(f"verify {path}", expect=int(paced))["ok"] != paced


@each_released(FOLDERS)
def test_a_folder_is_made_again_over_the_released_one(path):
    before = {file: read_json(file) for file in Path(path).glob("*.json")}
    run(f"{FOLDERS[path]} --out {path}")
    assert before and holds({file: read_json(file) for file in before}, before)


@each_released(["pace.toml"])
def test_the_same_times_give_the_same_pace(path):
    before = tomllib.loads(Path(path).read_text())
    run(f"calibrate times.csv --bank uniform.parquet --out {path}")
    assert holds(tomllib.loads(Path(path).read_text()), before)


@each_released(EXPORTED, "exports")
def test_an_export_reads_back(path):
    rows = {row["id"]: row for row in rows_of(EXPORTED[path].split()[0])}
    boards = run_json(f"audit exports/{path}")
    assert len(boards) == (6 if path == "split" else 3)
    assert all(board["bbbv"] == rows[board["id"]]["bbbv"] for board in boards)


@each_released(EXPORTED, "exports")
def test_an_export_runs_again_over_the_released_one(path):
    out = Path("exports", path)
    before = contents_of(out)
    run(f"export {EXPORTED[path]} --out {out}")
    after = contents_of(out)
    assert after.keys() == before.keys() and holds(after, before)


@each_released(["game.json"])
def test_a_saved_game_is_restored_and_reviewed(path):
    game = minebank.Game.restore(saved := read_json(path))
    assert game.state == "lost" and holds(game.save(), saved)
    assert run_json(f"review {path}")["result"] == "lost"


def test_the_game_starts_with_the_saved_settings_and_saves_again():
    saved = read_json("play.json")
    with playing(".") as ask:
        assert holds(ask("GET", "/api/settings")[1]["settings"], saved)
        assert ask("PUT", "/api/settings", {"level": "easy"})[0] == 200
    assert holds(read_json("play.json"), saved | {"level": "easy"})


def all_of(bank):
    return pq.read_table(bank).to_pylist()


def files_in(path):
    return [file for file in [Path(path), *Path(path).rglob("*")] if file.is_file()]


def bytes_in(path):
    return {file: file.read_bytes() for file in files_in(path)}


def contents_of(path):
    return {file: _content_of(file) for file in files_in(path)}


def _content_of(file):
    """Return records where a format may gain keys, and otherwise the bytes."""
    match file.suffix:
        case ".json":
            return read_json(file)
        case ".jsonl":
            return [json.loads(line) for line in file.read_text().splitlines()]
        case ".csv":
            return list(csv.DictReader(file.read_text().splitlines()))
        case ".sqlite":
            with closing(sqlite3.connect(file)) as database:
                database.row_factory = sqlite3.Row
                return [dict(row) for row in database.execute("SELECT * FROM boards")]
    # A link's start has left its query, where it made JSMinesweeper play. These boards are 8x8.
    return re.sub(
        rb"&start=(\d+)",
        lambda start: b"#start-%d-%d" % divmod(int(start[1]), 8)[::-1],
        file.read_bytes(),
    )

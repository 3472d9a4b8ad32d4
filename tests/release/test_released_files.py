"""Files that a release wrote still open, verify, remake and carry on."""

import csv
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import minebank

from .driving import digest_of, metadata_of, playing, read_json, rows_of, run, run_json
from .record import EXPORTS

NIGHTS = ["2031-03-01", "2031-03-02"]
MADE = ["uniform.parquet", "walk.parquet", "cut-short.parquet"]
MADE += [f"site/{night}/bank.parquet" for night in NIGHTS]  # the second has skipped candidates
BANKS = [*MADE, "imported.parquet"]
NIGHTLY = "nightly nightly.toml --dir site --export csv --date"


@pytest.mark.parametrize("path", BANKS)
def test_a_bank_opens(path):
    facts = ["id", "mine_count", "technique", "bbbv", "openings", "pair_rounds", "search_rounds"]
    with minebank.open_bank(path) as bank:
        assert bank.seed == metadata_of(path)["seed"]
        for board, row in zip(bank, rows_of(path), strict=True):
            assert board.start == (row["start_x"], row["start_y"])
            assert [getattr(board, fact) for fact in facts] == [row[fact] for fact in facts]
        assert bank.pick(board.start).start == board.start


@pytest.mark.parametrize("path", BANKS)
def test_a_bank_verifies(path):
    found = run_json(f"verify {path}")
    assert found["ok"] and found["checked"] == len(rows_of(path))


@pytest.mark.parametrize("path", MADE)
def test_a_bank_remakes(path):
    run(f"generate --remake {path} --out again.parquet")
    assert rows_of("again.parquet") == rows_of(path)
    old, new = metadata_of(path), metadata_of("again.parquet")
    for key in old.keys() - {"digest", "version"}:
        assert holds(new[key], old[key]), key


def test_an_imported_bank_imports_again():
    run("import imported.parquet --out again.parquet")
    assert rows_of("again.parquet") == rows_of("imported.parquet")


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


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_reads_back(name):
    rows = {row["id"]: row for row in rows_of("uniform.parquet")}
    boards = run_json(f"audit exports/{name}")
    assert len(boards) == (6 if name == "split" else 3)
    assert all(board["bbbv"] == rows[board["id"]]["bbbv"] for board in boards)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_runs_again_over_the_released_one(name):
    out = Path("exports", name)
    before = contents_of(out)
    run(f"export {EXPORTS[name]} --out {out}")
    after = contents_of(out)
    assert after.keys() == before.keys() and holds(after, before)


def test_the_game_starts_with_the_saved_settings_and_saves_again():
    saved = read_json("play.json")
    with playing(".") as ask:
        assert holds(ask("GET", "/api/settings")[1]["settings"], saved)
        assert ask("PUT", "/api/settings", {"level": "easy"})[0] == 200
    assert holds(read_json("play.json"), saved | {"level": "easy"})


def holds(new, old):
    """Whether two values are equal, but for keys that were added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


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

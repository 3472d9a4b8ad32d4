"""Rated banks: the file, other programs that read it, and what `verify` proves of it.

data/format-2.parquet stands for the banks that users have stored. Never make it again: if it stops
opening or verifying, a stored rating or the format has changed.
"""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from programs import NODE_MODULES, hyparquet, program

import minebank
from minebank.engine.difficulty.facts import RATED
from minebank.pipeline.bank.file import BankFile, DamagedBankError, write_bank
from minebank.pipeline.bank.rows import rated, row_type, unrated
from minebank.pipeline.settings.filters import FILTERS, Filters

PINNED = Path(__file__).with_name("data") / "format-2.parquet"


@pytest.fixture(scope="module")
def pinned():
    with BankFile(PINNED) as bank:
        return bank.metadata, bank.read(0, len(bank))


def rewritten(path, change):
    """Copy the pinned bank with another table, as a later minebank might write it."""
    table = change(pq.read_table(PINNED)).replace_schema_metadata()
    with pq.ParquetWriter(path, table.schema, store_schema=False) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(pq.read_metadata(PINNED).metadata)
    return path


def test_the_pinned_bank_opens_whole_and_verifies():
    stored = json.loads(PINNED.with_suffix(".json").read_text())
    with minebank.open_bank(PINNED) as bank:
        assert bank.rated
        boards = [board.as_json() for board in bank]
    assert len(boards) == len(stored) == 12
    assert all(was.items() <= now.items() for was, now in zip(stored, boards, strict=True))
    assert minebank.verify(PINNED).problems == []


def test_the_pinned_rows_give_the_pinned_columns_again(pinned, tmp_path):
    metadata, rows = pinned
    write_bank(tmp_path / "again.parquet", metadata, [rated(unrated(rows))])
    again = pq.read_table(tmp_path / "again.parquet")
    assert again.drop_columns("opened").equals(pq.read_table(PINNED))


def test_a_bank_without_opened_is_picked_from_and_exported_by_it(pinned, tmp_path):
    true = rated(unrated(pinned[1]))
    assert pinned[1].tobytes() == true.tobytes()
    low, high = np.sort(true["opened"])[[3, 8]].tolist()
    wanted = true["id"][(low <= true["opened"]) & (true["opened"] <= high)].astype(str).tolist()
    with minebank.open_bank(PINNED) as bank:
        assert [board.id for board in bank.boards(opened=(low, high))] == wanted
    minebank.export(PINNED, out=tmp_path / "some.parquet", opened=(low, high))
    assert pq.read_table(tmp_path / "some.parquet")["id"].to_pylist() == wanted
    assert minebank.verify(tmp_path / "some.parquet").ok


def test_the_rows_choose_the_format(pinned, tmp_path):
    metadata, rows = pinned
    assert rows.dtype == row_type(*metadata.size, rated=True)
    for number, batch in {1: unrated(rows), 2: rows}.items():
        write_bank(path := tmp_path / f"{number}.parquet", metadata, [batch[:0], batch])
        assert json.loads(pq.read_metadata(path).metadata[b"minebank"])["format"] == number
    plain, wide = (pq.read_schema(tmp_path / f"{number}.parquet") for number in (1, 2))
    assert wide.names == plain.names + [fact.name for fact in RATED]
    assert {field.type for field in wide if pa.types.is_integer(field.type)} == {pa.int32()}


def test_a_later_version_may_add_columns(tmp_path):
    def grow(table):
        return table.add_column(3, "charm", pa.array(range(len(table)), pa.int32()))

    grown = rewritten(tmp_path / "grown.parquet", grow)
    assert minebank.verify(grown).ok


@pytest.mark.parametrize(("column", "more"), [("width", 256), ("bbbv", -(2**16))])
def test_a_number_that_would_wrap_is_damage(tmp_path, column, more):
    def change(table):
        values = pa.array(table[column].to_numpy() + more, pa.int32())
        return table.set_column(table.schema.names.index(column), column, values)

    with (
        pytest.raises(DamagedBankError, match=f"impossible {column}"),
        BankFile(rewritten(tmp_path / "bad.parquet", change)) as bank,
    ):
        bank.read(0, 1)


@pytest.mark.parametrize("column", [fact.name for fact in RATED])
def test_verify_proves_each_rated_fact(pinned, tmp_path, column):
    metadata, rows = pinned
    rows = rows.copy()
    rows[column][5] += 0.01 if rows.dtype[column].kind == "f" else 1
    write_bank(tmp_path / "bad.parquet", metadata, [rows])
    [problem] = minebank.verify(tmp_path / "bad.parquet").problems
    assert (problem.promise, problem.row) == ("scores", 5)
    assert f"its {column} is" in problem.message


@pytest.mark.parametrize("stored", [unrated, rated])
@pytest.mark.parametrize(
    "asked",
    [{"tier": 2}, {"stalls": 1}, {"teaches": "1-1"}, "rating", "par", "opened"],
    ids=str,
)
def test_verify_proves_the_rated_filters(pinned, tmp_path, asked, stored):
    metadata, rows = pinned
    if isinstance(asked, str):
        asked = {asked: tuple(np.sort(rows[FILTERS[asked].fact])[[3, 8]])}
    filters = Filters.parse(**asked)
    origin = {"sources": [], "filters": filters.as_table()}
    claimed = replace(metadata, settings=None, method="imported", origin=origin)
    write_bank(tmp_path / "bad.parquet", claimed, [stored(rows)])
    problems = minebank.verify(tmp_path / "bad.parquet").problems
    failing = np.flatnonzero(~filters.matches(rows)).tolist()
    assert 0 < len(failing) < len(rows)
    assert [(one.promise, one.row) for one in problems] == [("filters", row) for row in failing]


def test_duckdb_reads_it(pinned, tmp_path, monkeypatch):
    metadata, rows = pinned
    write_bank(tmp_path / "rated.parquet", metadata, [rows])
    monkeypatch.chdir(tmp_path)
    names = [fact.name for fact in RATED]
    sql = f"SELECT width * height, {', '.join(names)} FROM 'rated.parquet'"
    assert duckdb.connect().sql(sql).fetchall() == [(320, *row) for row in rows[names].tolist()]


def test_hyparquet_reads_it(pinned, tmp_path):
    hyparquet()
    _, rows = pinned
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    (tmp_path / "read.mjs").write_text("""
        import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
        const rows = await parquetReadObjects({ file: await asyncBufferFromFile(process.argv[2]) });
        console.log(JSON.stringify(rows.map((row) => ({ ...row, mines: [...row.mines] }))));
    """)
    read = json.loads(subprocess.check_output([program("node"), "read.mjs", PINNED], cwd=tmp_path))
    assert [board["id"] for board in read] == rows["id"].astype(str).tolist()
    for name in set(rows.dtype.names) - {"id", "technique", "opened"}:
        assert [board[name] for board in read] == rows[name].tolist()

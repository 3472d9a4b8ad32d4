"""Banks that went through a dataframe."""

import base64
import json
import shutil

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import minebank
from minebank.engine.errors import BadInputError
from minebank.formats.choices import Choices
from minebank.formats.tables.fields import board_from_fields
from minebank.formats.tables.parquet import read_parquet
from minebank.pipeline.bank.file import BankFile, write_bank


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    path = tmp_path_factory.mktemp("dataframes") / "easy.parquet"
    minebank.generate("easy", per_start=2, seed=1, out=path).close()
    return path


def boards(path):
    found = read_parquet(path, "it", Choices())
    return sorted((one.board.id, one.board.start) for one in found)


def arrow(change):
    return lambda bank, out: pq.write_table(change(pq.read_table(bank)), out)


REWRITES = {
    "sorted": arrow(lambda table: table.sort_by("bbbv")),
    "fewer columns": arrow(lambda table: table.drop_columns(["id", "bbbv"])),
    "pandas": lambda bank, out: pd.read_parquet(bank).sort_values("bbbv").to_parquet(out),
    "widened": lambda bank, out: (
        pd.read_parquet(bank).astype({"width": int, "height": float}).to_parquet(out)
    ),
    "polars": lambda bank, out: pl.read_parquet(bank).sort("bbbv").write_parquet(out),
    "duckdb": lambda bank, out: duckdb.read_parquet(str(bank)).order("id").to_parquet(str(out)),
}


@pytest.mark.parametrize("how", REWRITES)
def test_a_rewritten_bank_is_refused_as_a_bank_and_read_as_boards(bank, tmp_path, how):
    REWRITES[how](bank, out := tmp_path / "rewritten.parquet")
    with pytest.raises(BadInputError, match="minebank import "):
        minebank.open_bank(out)
    assert boards(out) == boards(bank)


def test_a_filtered_bank_gives_the_rows_that_are_left(bank, tmp_path):
    pq.write_table(pq.read_table(bank).slice(3, 5), out := tmp_path / "few.parquet")
    with pytest.raises(BadInputError, match=r"but has 5; minebank import"):
        minebank.open_bank(out)
    assert [id for id, _ in boards(out)] == sorted(pq.read_table(out)["id"].to_pylist())


def test_verify_says_what_to_do_with_a_sorted_bank(bank, tmp_path):
    REWRITES["sorted"](bank, out := tmp_path / "sorted.parquet")
    assert "makes it a bank again" in minebank.verify(out).problems[0].message


def test_the_index_is_not_trusted_in_a_file_that_looks_like_our_own(bank, tmp_path):
    with BankFile(bank) as file:
        write_bank(out := tmp_path / "b", file.metadata, [file.read(0, len(file))[::-1].copy()])
    with BankFile(out) as file, pytest.raises(BadInputError, match="row 0 is not where"):
        file.read(*file.metadata.span_of((3, 3)))


@pytest.mark.parametrize("name", ["bank-03:17.parquet", "file:bank.parquet", "a%20b#c?.parquet"])
def test_a_name_is_never_a_uri(bank, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(bank, name)
    assert minebank.verify(name).ok
    REWRITES["sorted"](bank, tmp_path / "sorted")
    shutil.copy("sorted", name)
    assert boards(tmp_path.joinpath(name).relative_to(tmp_path)) == boards(bank)


def pandas_json(orient, spell):
    def write(bank, out):
        frame = pd.read_parquet(bank).sort_values("bbbv")
        frame.assign(mines=frame.mines.map(spell)).to_json(out, orient=orient)

    return write


def encoded(bank, how):
    return pl.read_parquet(bank).with_columns(pl.col("mines").bin.encode(how))


def duckdb_copy(options):
    return lambda bank, out: duckdb.sql(f"COPY (FROM '{bank}') TO '{out}' ({options})")


TEXTS = {
    "pandas csv": lambda bank, out: pd.read_parquet(bank).to_csv(out),
    "pandas columns": pandas_json("columns", bytes.hex),
    "pandas index": pandas_json("index", repr),
    "pandas split": pandas_json("split", lambda data: base64.b64encode(data).decode()),
    "pandas table": pandas_json("table", bytes.hex),
    "pandas records": pandas_json("records", list),
    "polars csv": lambda bank, out: encoded(bank, "base64").write_csv(out),
    "polars json": lambda bank, out: encoded(bank, "hex").write_json(out),
    "polars columns": lambda bank, out: out.write_text(
        json.dumps(encoded(bank, "hex").to_dict(as_series=False))
    ),
    "duckdb csv": duckdb_copy("FORMAT csv"),
    "duckdb lines": duckdb_copy("FORMAT json"),
    "duckdb array": duckdb_copy("FORMAT json, ARRAY true"),
}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Rows with each byte first and last, so with spaces, quotes, commas and backslashes."""
    layouts = [bytes([byte, 0, byte]) for byte in range(256)] + [b"b''", b"1,2", b"abc"]
    rows = [{"width": 8, "height": 3, "mines": data} for data in layouts]
    ids = [board_from_fields(row | {"mines": row["mines"].hex()}).id for row in rows]
    path = tmp_path_factory.mktemp("awkward") / "rows.parquet"
    counts = [int.from_bytes(data).bit_count() for data in layouts]
    pd.DataFrame(rows).assign(id=ids, mine_count=counts, bbbv=1).to_parquet(path)
    return path


@pytest.mark.parametrize("how", TEXTS)
def test_the_text_that_a_dataframe_writes_is_read(bank, awkward, tmp_path, how):
    for rows in bank, awkward:
        TEXTS[how](rows, out := tmp_path / "rows")
        assert sorted((one.id, one.start) for one in minebank.read_boards(out)) == boards(rows)


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ({"width": 8, "height": 3, "mines": r"b'\x00\x01'"}, "line 1"),
        ({"width": [8], "height": [3, 3], "mines": ["000001"]}, "line 1"),
        ({"columns": ["width", "height", "mines"], "data": [[8, 3]]}, "line 1"),
    ],
)
def test_a_broken_table_is_refused(table, fault):
    with pytest.raises(BadInputError, match=fault):
        list(minebank.read_boards(json.dumps(table)))


def test_import_makes_it_a_bank_again(bank, tmp_path):
    REWRITES["sorted"](bank, out := tmp_path / "sorted.parquet")
    minebank.import_boards(out, out=tmp_path / "again.parquet")
    assert minebank.verify(tmp_path / "again.parquet").ok
    assert boards(tmp_path / "again.parquet") == boards(bank)

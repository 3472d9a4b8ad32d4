"""CSV and JSON that pandas, Polars and DuckDB write from a bank's rows, and a bank's ids."""

import base64

import duckdb
import pandas as pd
import polars as pl
import pytest
from made_up import made_up_bank

import minebank
from minebank.pipeline.bank.rows import board_of

ENCODINGS = {
    "repr": repr,
    "hex": bytes.hex,
    "base64": lambda packed: base64.b64encode(packed).decode(),
    "list": list,
}


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    path = tmp_path_factory.mktemp("frames") / "bank.parquet"
    rows = made_up_bank(path, 9, 9, [(0, 0), (4, 4)], 40)
    return path, [board_of(row) for row in rows]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("orient", ["csv", "columns", "index", "split", "table", "values"])
def test_pandas(bank, tmp_path, encoding, orient):
    frame, out = pd.read_parquet(bank[0]), tmp_path / "out"
    frame["mines"] = frame["mines"].map(ENCODINGS[encoding])
    frame.to_csv(out) if orient == "csv" else frame.to_json(out, orient=orient)
    assert list(minebank.read_boards(out)) == bank[1]


@pytest.mark.parametrize("write", ["write_csv", "write_json", "write_ndjson"])
def test_polars(bank, tmp_path, write):
    frame = pl.read_parquet(bank[0]).with_columns(pl.col("mines").bin.encode("base64"))
    getattr(frame, write)(tmp_path / "out")
    assert list(minebank.read_boards(tmp_path / "out")) == bank[1]


@pytest.mark.parametrize("form", ["csv", "json", "json, array true"])
def test_duckdb(bank, tmp_path, form):
    duckdb.sql(f"copy (from '{bank[0]}') to '{tmp_path / 'out'}' (format {form})")
    assert list(minebank.read_boards(tmp_path / "out")) == bank[1]


def test_an_id_is_looked_up(bank, tmp_path):
    path, (first, *_, last) = bank
    builtin = next(minebank.read_boards("builtin"))
    assert list(minebank.read_boards(builtin.id)) == [builtin]
    for text in (f"id\n{last.id}\nx{builtin.id}\n", f'["{last.id}", {{"id": "{builtin.id}"}}]'):
        (tmp_path / "ids").write_text(text)
        assert list(minebank.read_boards(tmp_path / "ids", bank=path)) == [last, builtin]
    with pytest.raises(minebank.BadInputError, match=r"a bank's id.*name its bank with bank="):
        list(minebank.read_boards(first.id))

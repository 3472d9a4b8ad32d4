"""Banks that went through a dataframe."""

import shutil

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import minebank
from minebank.engine.errors import BadInputError
from minebank.formats.parquet import read_parquet
from minebank.pipeline.bank.file import BankFile, write_bank


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    path = tmp_path_factory.mktemp("dataframes") / "easy.parquet"
    minebank.generate("easy", per_start=2, seed=1, out=path).close()
    return path


def boards(path):
    return sorted((found.board.id, found.board.start) for found in read_parquet(path, "it"))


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
    with pytest.raises(BadInputError, match=r"minebank import .* makes it a bank again"):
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
        file.rows_for((3, 3))


@pytest.mark.parametrize("name", ["bank-03:17.parquet", "file:bank.parquet", "a%20b#c?.parquet"])
def test_a_name_is_never_a_uri(bank, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(bank, name)
    assert minebank.verify(name).ok
    REWRITES["sorted"](bank, tmp_path / "sorted")
    shutil.copy("sorted", name)
    assert boards(tmp_path.joinpath(name).relative_to(tmp_path)) == boards(bank)

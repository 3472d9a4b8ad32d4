"""verify, export, import_boards, read_boards and audit, beside their commands."""

import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from made_up import made_up_bank

import minebank
from minebank import BadInputError, Board
from minebank.cli import cli

SOLVABLE = "9x9:8,1,u044818004206900110040"
COIN_TOSS = Board.from_mines(3, 2, [(2, 0)], (0, 0))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("home", "work"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "work")
    made_up_bank(tmp_path / "home/bank.parquet", 30, 16, [(0, 0), (5, 3)], 10)
    return tmp_path / "home"


def printed(line):
    return json.loads(CliRunner().invoke(cli, [*line.split(), "--json"]).stdout)


def test_each_result_is_what_json_prints(home):
    (home / "toss.txt").write_text(str(COIN_TOSS))
    (home / "free.txt").write_text(str(Board.from_mines(4, 3, [(3, 2)])))
    named = [SOLVABLE, "~/toss.txt", "~/free.txt"]
    audits = minebank.audit(named)
    assert [one.as_json() for one in audits] == printed(f"audit {' '.join(named)}")
    assert [one.stuck for one in audits] == [None, [".1?", ".1?"], None]

    made = minebank.import_boards(named, out="~/new.parquet", size=(9, 9))
    assert made.as_json() == printed(f"import {' '.join(named)} --out ~/new.parquet --size 9x9")
    assert (made.boards, made.logic, len(made.left_out)) == (1, "pair", 2)

    for bank, sound in (("~/new.parquet", True), ("~/bank.parquet", False)):
        found = minebank.verify(bank)
        assert found.ok is sound and found.as_json() == printed(f"verify {bank}")

    pack = minebank.export("~/bank.parquet", out="~/p.json", starts=[(5, 3)], limit=4, seed=1)
    written = (home / "p.json").read_bytes()
    line = "export ~/bank.parquet --out ~/p.json --start 5,3 --limit 4 --seed 1"
    assert pack.as_json() == printed(line) and (home / "p.json").read_bytes() == written
    assert [board.start for board in minebank.read_boards(Path("~/p.json"))] == [(5, 3)] * 4

    with minebank.open_bank("~/bank.parquet") as bank:
        assert bank.pick(seed=3).as_json() == printed("pick ~/bank.parquet --seed 3")
        assert {bank.pick(seed=seed).start for seed in range(20)} == {(0, 0), (5, 3)}
    assert not list(Path().iterdir())


def test_export_takes_open_banks_boards_and_files_and_leaves_them_open():
    with minebank.open_bank("~/bank.parquet") as bank:
        first, *rest = bank
        file = io.BytesIO()
        done = minebank.export(bank, out=file, format="tatham", exclude=first)
        assert (done.boards, done.excluded, done.out) == (19, 1, None)
        assert list(minebank.read_boards(file.getvalue().decode())) == rest == list(bank)[1:]


def test_an_import_that_keeps_nothing_writes_nothing():
    done = minebank.import_boards([COIN_TOSS], out="none.parquet")
    assert (done.out, done.left_out[0].origin, done.left_out[0].reason) == (
        None,
        "board 1",
        "guess",
    )
    assert not Path("none.parquet").exists()


def test_csv_quotes_the_pairs_even_with_no_mine():
    minebank.import_boards(Board.from_mines(3, 3, [], (0, 0)), out="empty.parquet")
    minebank.export("empty.parquet", out="empty.csv")
    assert Path("empty.csv").read_bytes().endswith(b',3,3,0,0,0,"[]",single,1,1,0,0,0\n')


def test_a_bank_finds_an_id_and_widens_its_numbers(home):
    with minebank.open_bank("~/bank.parquet") as bank:
        *_, last = bank
        assert bank.find(last.id).as_json() == last.as_json()
        assert bank.find(f"x{last.id.upper()}") == last
        with pytest.raises(minebank.NoMatchError):
            bank.find("0" * 16)
        with pytest.raises(BadInputError, match="16 hex digits"):
            bank.find(7)
        table = bank.to_arrow()
    assert table.to_pylist() == pq.read_table(home / "bank.parquet").to_pylist()
    assert {kind for kind in table.schema.types if pa.types.is_integer(kind)} == {pa.int32()}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: minebank.export([], out="p.json"), "no bank"),
        (lambda: minebank.export("builtin", out="p.txt", compact=True), "^compact is for"),
        (lambda: minebank.export("builtin", out=io.StringIO(), format="csv"), "open for bytes"),
        (lambda: minebank.export("builtin", out=io.BytesIO(), format="mbf"), "a folder"),
        (lambda: minebank.export("~/bank.parquet", out="~", format="mbf"), "would replace"),
        (lambda: minebank.import_boards("~/bank.parquet", out="~/bank.parquet"), "would replace"),
        (lambda: minebank.import_boards([], out="b.parquet"), "no board"),
        (lambda: minebank.import_boards([SOLVABLE, COIN_TOSS], out="b.parquet"), "size='9x9'"),
        (lambda: minebank.audit(COIN_TOSS, start="C2"), "board 1: .*2,0.*mine"),
        (lambda: minebank.audit(Path("builtin")), "cannot read builtin"),
        (lambda: minebank.verify(None), "text or a Path"),
    ],
)
def test_bad_input_is_named_in_the_callers_words(call, message):
    with pytest.raises(BadInputError, match=message):
        call()

"""Making, reading, dealing and checking boards on other grids."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from tilings import OCTAGONS

import minebank
from minebank import BadInputError, Board, Grid
from minebank.engine.packing import layout_ids
from minebank.pipeline.bank.file import BankFile, write_bank
from minebank.pipeline.bank.rows import board_of, join, rated, unrated
from minebank.pipeline.generation.checkpoint import Checkpoint
from minebank.pipeline.settings.loading import load_settings

SHAPED = Grid(8, 7, gaps=[(0, 0), (1, 0), (4, 3), (7, 6)])
HEX = Grid(8, 8, "hex", wrap=True)
GRIDS = [SHAPED, HEX, Grid(10, 6, "triangle"), Grid(8, 8, OCTAGONS)]
FORMAT_PAGE = Path(__file__).parents[3] / "docs" / "bank-format.md"


def make(path, grid, **options):
    options = {"mines": 9, "per_start": 2, "seed": 1, "workers": 1} | options
    return minebank.generate(grid=grid, out=path, **options)


def contents(path):
    with BankFile(path) as file:
        return file.metadata, join(list(file.batches()))


@pytest.mark.parametrize("is_rated", [False, True])
@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_a_bank_holds_its_grid_as_the_manual_says(tmp_path, grid, is_rated):
    with make(path := tmp_path / "a.parquet", grid, rated=is_rated) as bank:
        board = bank.pick((3, 3), seed=1)
        assert (bank.grid, board.grid, bank.rated) == (grid, grid, is_rated)
        assert len(bank.starts) == grid.cell_count
        assert board.as_json()["grid"] == json.loads(bank.to_arrow()["grid"][0].as_py())
        graded = minebank.grade(board)
        assert (graded.bbbv, graded.rating) == (board.bbbv, board.rating)
        assert board in bank.boards(rating=(board.rating, board.rating))
    assert minebank.verify(path, workers=1).ok
    about = json.loads(pq.read_metadata(path).metadata[b"minebank"])
    assert (about["format"], about["grid"]) == (3, grid.as_json())
    assert ("tier" in pq.read_schema(path).names) == is_rated
    manual = {}
    for code in re.findall(r"```python\n(.*?)```", FORMAT_PAGE.read_text("utf-8"), re.DOTALL):
        exec(code, manual)
    assert manual["digest_matches"](path)
    packed = np.packbits(board.layout).tobytes()
    assert manual["board_id"](*grid.size, packed, about["grid"]) == board.id
    minebank.remake(path, out=tmp_path / "b.parquet", workers=1).close()
    assert (tmp_path / "b.parquet").read_bytes() == path.read_bytes()


def test_a_row_keeps_its_grid(tmp_path):
    make(path := tmp_path / "a.parquet", HEX).close()
    rows = contents(path)[1]
    for some in rows[[3, 1]], np.array([rows[0]]), unrated(rated(rows[:2])), join([rows, rows]):
        assert board_of(some[0]).grid == HEX


@pytest.mark.parametrize("method", ["uniform", "walk"])
def test_filters_hold_by_both_methods(tmp_path, method):
    options = {"tier": (2, 3), "bbbv": (12, 25), "mines": 12, "starts": [(3, 3)], "method": method}
    with make(tmp_path / "a.parquet", HEX, **options) as bank:
        grades = [minebank.grade(board) for board in bank]
        assert grades and all(2 <= one.tier <= 3 and 12 <= one.bbbv <= 25 for one in grades)
        assert minebank.verify(bank, workers=1).ok


def test_like_gives_its_grid(tmp_path):
    board = minebank.deal((3, 3), grid=HEX, mines=9, seed=1).board
    with make(path := tmp_path / "a.parquet", None, like=board, starts=[(3, 3)]) as bank:
        assert bank.grid == HEX and bank.pick(like=board).tier == board.tier
    assert contents(path)[0].filters.like.board == board and minebank.verify(path, workers=1).ok
    with make(tmp_path / "b.parquet", Grid(8, 8)) as plain, pytest.raises(LookupError, match="hex"):
        plain.pick(like=board)
    with pytest.raises(BadInputError, match="wrap contradicts"):
        minebank.deal((3, 3), like=board, wrap=False)


def test_verify_finds_a_mine_or_a_start_in_a_gap(tmp_path):
    make(path := tmp_path / "a.parquet", SHAPED).close()
    metadata, rows = contents(path)
    rows["mines"][1, 0] |= 0x40
    rows["id"] = layout_ids(rows["mines"], SHAPED)
    rows["start_x"][2] = 0
    write_bank(path, metadata, [rows])
    problems = minebank.verify(path, workers=1).problems
    in_gaps = {(one.row, one.promise) for one in problems if "gap" in one.message}
    assert in_gaps == {(1, "file"), (2, "solvability")}


def test_an_altered_grid_is_found(tmp_path):
    make(path := tmp_path / "a.parquet", HEX).close()
    (edited := tmp_path / "b.parquet").write_bytes(
        path.read_bytes().replace(b'"kind":"hex","wrap":true,', b'"kind":"hex",            ')
    )
    metadata, rows = contents(path)
    write_bank(path, replace(metadata, grid=Grid(8, 8, wrap=True)), [rows])  # with a new digest
    for altered in edited, path:
        assert minebank.verify(altered, workers=1).counts["file"] >= len(rows)
        with minebank.open_bank(altered) as bank, pytest.raises(BadInputError, match="damaged"):
            bank.pick()


@pytest.mark.filterwarnings("error")
def test_a_run_carries_on_from_its_checkpoint(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("MINEBANK_CHECKPOINT_SECONDS", "0")
    save = Checkpoint.save_if_due

    def save_and_stop(checkpoint, builder):
        save(checkpoint, builder)
        if checkpoint.path.exists():
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "save_if_due", save_and_stop)
        make(tmp_path / "a.parquet", HEX, per_start=40)
    with caplog.at_level("INFO", "minebank"):
        for name in "ab":
            make(tmp_path / f"{name}.parquet", HEX, per_start=40).close()
    assert caplog.text.count("Carrying on") == 1
    assert (tmp_path / "a.parquet").read_bytes() == (tmp_path / "b.parquet").read_bytes()


def test_a_warm_deal_follows_its_grid(tmp_path):
    shape = tmp_path / "shape.txt"
    (level := tmp_path / "level.toml").write_text('shape = "shape.txt"')
    for gap in 0, 1:  # both grids have the same name
        grid = Grid(6, 6, gaps=[(gap, 0)])
        shape.write_text(("#" * gap + ".").ljust(6, "#") + "\n######" * 5)
        for options in [{"grid": grid}, {"shape": shape}, {"settings": level}]:
            cold, warm = (minebank.deal((3, 3), mines=5, seed=1, **options) for _ in "ab")
            assert cold == warm and warm.board.grid == grid
            with pytest.raises(BadInputError, match="gap"):
                minebank.deal((gap, 0), mines=5, seed=1, **options)


def test_a_deal_takes_no_board_from_a_bank_of_another_grid(tmp_path):
    with make(tmp_path / "a.parquet", HEX) as bank:
        assert minebank.deal((3, 3), grid=HEX, mines=9, max_wait=0, bank=bank).board.grid == HEX
        with pytest.raises(minebank.JobFailedError):
            minebank.deal((3, 3), size=HEX.size, mines=9, max_wait=0, bank=bank)


def test_an_import_takes_one_grid(tmp_path):
    dealt = [minebank.deal((3, 3), grid=HEX, mines=9, seed=seed).board for seed in (1, 2)]
    boards = [dealt[0], Board(dealt[1].layout, grid=HEX)]
    assert minebank.grade(boards[1]).bbbv == dealt[1].bbbv
    assert minebank.import_boards(boards, out=(path := tmp_path / "a.parquet")).boards == 2
    assert contents(path)[0].grid == HEX and minebank.verify(path, workers=1).ok
    with pytest.raises(BadInputError, match=r"8x8 hex wrapped.*8x8"):
        minebank.import_boards([*boards, Board(dealt[0].layout)], out=tmp_path / "b.parquet")


@pytest.mark.parametrize("grid", [*GRIDS, Grid(3, 16, "triangle"), Grid(6, 6, wrap=True)], ids=str)
def test_no_board_that_exists_is_called_impossible(grid):
    for mines in 1, grid.cell_count // 6:
        for seed in range(8):
            asked = {"grid": grid, "mines": mines, "bbbv": (1, 999)}
            board = minebank.deal((2, 2), seed=seed, **asked).board
            facts = {"bbbv": board.bbbv, "stalls": board.stalls, "par": board.par_seconds}
            load_settings(**asked | facts, opened=board.opened, start="2,2")

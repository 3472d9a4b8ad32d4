import itertools
import json
import random
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import minebank
from minebank.cli.hint_command import command
from minebank.engine.board import count_around, squares_of

DATA = Path(__file__).parents[1] / "formats" / "data"
GRID = (DATA / "position-x.txt").read_text()
SAFE, MINES = ((4, 2), (3, 3), (2, 4)), ((3, 2),)


@pytest.mark.parametrize("name", ["position-x.txt", "position.mine"])
def test_the_command(name):
    found = json.loads(CliRunner().invoke(command, [str(DATA / name), "--json"]).stdout)
    assert set(SAFE) <= set(map(tuple, found["safe"])) and [3, 2] in found["mines"]
    step = found["next"]
    assert (step["square"], step["mine"], step["pattern"]) == ([3, 2], True, "single")
    assert step["reason"] in CliRunner().invoke(command, [str(DATA / name)]).stdout


@pytest.mark.parametrize(
    "text",
    [
        *(GRID.replace("x", mark) for mark in "?#.H"),
        GRID.replace("x", "?").replace("0", "."),
        GRID.replace("x", "?").replace("0", " "),
        "\n".join(",".join(row) for row in GRID.replace("x", "#").split()).replace("0", ""),
        "# MINESWEEPER-BOARD v0.1\nrows: 5\n[view]\n" + GRID.replace("x", "U"),
    ],
)
def test_every_mark_for_a_hidden_square(text):
    assert minebank.hint(text) == minebank.hint(GRID)
    with pytest.raises(minebank.BadInputError, match="half-played position"):
        list(minebank.read_boards(text))


@pytest.mark.parametrize("row", ["{} ", "  {}", " {} "])
def test_spaces_beside_hidden_squares_are_no_zeros(row):
    rows = ["?1 1?", "?212?", "?????"]
    typed = "".join(row.format(each) + "\n" for each in rows)
    assert minebank.hint(typed) == minebank.hint("\n".join(rows))


def test_a_row_of_empty_cells_below_hidden_squares_is_no_zeros(caplog):
    table = "\n".join(",".join(row) for row in GRID.replace("x", "?").split()).replace("0", "")
    assert minebank.hint(table + "\n,,,,,,\n") == minebank.hint(GRID)
    assert "taken as padding" in caplog.text


def test_a_flag_is_no_proof():
    found = minebank.hint(GRID.replace("112x", "112F").replace("001xxxx\n1", "001Fxxx\n1"))
    assert (found.safe, found.mines) == (minebank.hint(GRID).safe, minebank.hint(GRID).mines)
    assert found.wrong_flags == ((3, 3),) and found.next.square != (3, 2)
    coin_toss = minebank.hint("F?\n11\n00\n", mines=1)
    assert coin_toss.is_guess and coin_toss.next is None and not coin_toss.mines


def test_the_lists_are_what_all_layouts_agree_on():
    rng = random.Random(1)
    for total in [None, 3] * 15:
        board = minebank.Board.from_mines(4, 3, rng.sample([*np.ndindex(4, 3)], 3))
        hidden = board.layout | (np.array([rng.random() for _ in range(12)]) < 0.5).reshape(3, 4)
        layouts = np.zeros((2 ** hidden.sum(), 3, 4), bool)
        layouts[:, hidden] = list(itertools.product((False, True), repeat=hidden.sum()))
        fits = (count_around(layouts) == board.numbers)[:, ~hidden].all(axis=1)
        layouts = layouts[fits & ((layouts.sum(axis=(1, 2)) == total) | (total is None))]
        rows = np.where(hidden, "?", board.numbers.astype(str))
        found = minebank.hint("\n".join(map("".join, rows)), mines=total)
        assert list(found.mines) == squares_of(layouts.all(axis=0))
        assert list(found.safe) == squares_of(hidden & ~layouts.any(axis=0))
        assert found.next.square in found.safe + found.mines if found.next else not found.safe


@pytest.mark.parametrize(
    ("text", "mines", "message"),
    [
        ("??\n12\n00\n", None, r"1 at \(0,1\).* 2 at \(1,1\)"),
        ("??\n11\n00\n", 2, "the total of 2 mines clash"),
        ("??\n11\n00\n", 3, "3 mines .* 2 hidden"),
        ("2x3x1\nHH\n11\n00\n", 2, "states 1 mine, which mines=2 contradicts"),
        ("S...\n...*\n", None, "mines marked"),
        ("1?.\n???\n", None, "2,0 .*zero.* hidden"),
        (GRID.replace("112x", "112q"), None, "line 4: 'Q'"),
        ("Dear diary,\nnothing.\n", None, "holds no position"),
    ],
)
def test_a_fault_is_named(text, mines, message):
    with pytest.raises(minebank.BadInputError, match=message):
        minebank.hint(text, mines=mines)

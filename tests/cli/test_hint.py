import itertools
import json
import random
from pathlib import Path

import numpy as np
import oracle
import pytest
from click.testing import CliRunner
from plain import count_around

import minebank
from minebank.cli.hint_command import command
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import squares_of

DATA = Path(__file__).parents[1] / "formats" / "data"
GRID = (DATA / "position-x.txt").read_text()
SAFE, MINES = ((4, 2), (3, 3), (2, 4)), ((3, 2),)


@pytest.mark.parametrize("name", ["position-x.txt", "position.mine"])
def test_the_command(name):
    found = json.loads(CliRunner().invoke(command, [str(DATA / name), "--json"]).stdout)
    assert set(SAFE) <= set(map(tuple, found["safe"])) and [3, 2] in found["mines"]
    step = found["next"]
    assert (step["square"], step["mine"], step["pattern"]) == ([3, 2], True, "single")
    said = CliRunner().invoke(command, [str(DATA / name)]).stdout
    assert step["reason"] in " ".join(said.split())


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


TANGLED = (DATA / "position-tangled.txt").read_text().split()


def grid(rows):
    return "\n".join(rows) + "\n"


def by_single_clues(rows):
    """Return whether each square that single clues settle is a mine."""
    marks = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    settled, before = {}, None
    while before != (before := len(settled)):
        for clue in (square for square, mark in marks.items() if mark != "?"):
            hidden = [s for s in Grid(len(rows[0]), len(rows)).neighbours(clue) if marks[s] == "?"]
            left = [square for square in hidden if square not in settled]
            need = int(marks[clue]) - sum(settled.get(square, 0) for square in hidden)
            if need in (0, len(left)):
                settled |= dict.fromkeys(left, need > 0)
    return settled


def verdicts(found):
    return dict.fromkeys(found.safe, False) | dict.fromkeys(found.mines, True)


def lattice(side):
    """Return rows with a clue on every fourth square, of which no few settle anything."""
    layout = np.random.default_rng(7).random((side, side)) < 0.5
    layout[1::2, 1::2] = False
    numbers, marks = count_around(layout), np.full(layout.shape, "?")
    marks[1::2, 1::2] = np.where(abs(numbers - 4) <= 1, numbers.astype("U1"), "?")[1::2, 1::2]
    return ["".join(row) for row in marks]


def test_a_few_clues_at_a_time_untangle_a_position():
    found, singles = minebank.hint(grid(TANGLED)), by_single_clues(TANGLED)
    assert len(singles) >= 262 and singles.items() <= verdicts(found).items()
    assert verdicts(found)[found.next.square] == found.next.mine and not found.may_be_more
    numbers = {(x, y): m for y, row in enumerate(TANGLED) for x, m in enumerate(row)}
    hidden = {square for square, mark in numbers.items() if mark == "?"}
    rules = oracle.rules_of({s: int(m) for s, m in numbers.items() if m != "?"}, hidden, set())
    assert verdicts(found) == oracle.agreed(rules)


def test_a_group_too_tangled_to_search_is_no_guess(tmp_path):
    (tmp_path / "a.txt").write_text(grid(lattice(41)))
    found = json.loads(CliRunner().invoke(command, [str(tmp_path / "a.txt"), "--json"]).stdout)
    assert found["may_be_more"] and not (found["safe"] or found["is_guess"] or found["next"])
    said = CliRunner().invoke(command, [str(tmp_path / "a.txt")]).stdout
    assert "not known whether" in said and "too tangled" in said


def test_a_total_that_a_tangled_position_rules_out_is_refused():
    with pytest.raises(minebank.BadInputError, match="no fewer than 8 mines"):
        minebank.hint(
            grid([*lattice(41), *(row.ljust(41, "?") for row in ("", "?8", ""))]), mines=7
        )


def test_the_groups_after_a_tangled_one_are_still_searched():
    chain = ["???????", "???221?", "?54????", "???3?5?", "???????"]
    alone = minebank.hint(grid(chain))
    assert alone.next.pattern == "chain" and not alone.may_be_more
    above = [*lattice(41), "?" * 41]
    found = minebank.hint(grid(above + [row.ljust(41, "?") for row in chain]), mines=800)
    assert verdicts(found) == {(x, y + 42): mine for (x, y), mine in verdicts(alone).items()}
    assert found.may_be_more and found.next.pattern == "chain"
    with pytest.raises(minebank.BadInputError, match=r"the 1 at \(1,43\) and the 8 at \(3,43\)"):
        minebank.hint(grid([*above, *(row.ljust(41, "?") for row in ("", "?1?8", ""))]))


GUESS = ["01##", "01##", "12##", "####"]


def test_odds_are_told_drawn_and_the_same_as_a_games(run, tmp_path):
    game = minebank.Game(minebank.Board.from_mines(4, 4, [(2, 1), (1, 3), (3, 3)], (0, 0)))
    assert game.rows == GUESS
    asked, text = ("hint", "-", "--mines", 3, "--odds"), "\n".join(GUESS)
    found = json.loads(run(*asked, "--json", "--out", "odds.svg", input=text).stdout)
    assert found["odds"] == game.odds() == minebank.hint(GUESS, mines=3, odds=True).odds
    assert found["odds"][0][:3] == [None, None, 0.2] and found["safest"] == [2, 2]
    told, drawn = run(*asked, input=text).stdout, (tmp_path / "odds.svg").read_text()
    assert "Safest: 2,2" in told and told.count("20%") == drawn.count(">20%<") == 6


def test_the_safest_square_of_a_guess_is_the_first_with_the_lowest_odds():
    found = minebank.hint(["1###", "####"], mines=2, odds=True)
    assert (found.is_guess, found.safest, found.odds[0][2]) == (True, (2, 0), 0.25)
    assert minebank.hint(["1#"], mines=1, odds=True).safest is None


def test_odds_need_the_total_and_a_drawing_is_svg(run):
    assert "--mines" in run("hint", "-", "--odds", input=GRID, code=2).stderr
    assert ".svg" in run("hint", "-", "--out", "odds.png", input=GRID, code=2).stderr


def test_each_item_of_a_list_is_a_row():
    assert minebank.hint(["####", "####", "1F21"]).height == 3
    for rows, named in ([], "rows"), ([[1, 2]], "rows"), (["1##", "1#", "###"], "row 2"):
        with pytest.raises(minebank.BadInputError, match=named):
            minebank.hint(rows)

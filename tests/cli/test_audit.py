"""`audit`, `import` and ZiNi."""

import json
import re
import subprocess

import numpy as np
import pytest
from plain import opening_labels, solvable_openings, zini
from programs import sgt_mines

from minebank.engine.board import Board, Technique
from minebank.engine.grids.squares import squares_of
from minebank.engine.player import solve
from minebank.formats.programs.tatham import parse_id, tatham_id
from minebank.formats.reading import read_boards
from minebank.pipeline.bank.file import BankFile

SINGLE = "9x9:0,3,m60377baf7cf46316c7e40"
PAIR = "9x9:4,4,m00b7d48a3e0231c419200"
# Its mine at 0,0 may as well be at 0,1.
GUESS = tatham_id(Board.from_mines(9, 9, [(0, 0), (0, 2), (1, 2), (2, 2)], (8, 8)))


def audit(run, *args, **options):
    return json.loads(run("audit", "--json", *args, **options).stdout)


def test_zini_of_small_layouts():
    assert zini(Board.from_mines(4, 3, [(3, 2)]).layout) == 1
    assert zini(np.ones((2, 2), bool)) == 0
    # Open an edge square, flag the middle, and chord three times. Without flags it takes 8.
    assert zini(Board.from_mines(3, 3, [(1, 1)]).layout) == 5


def test_every_recorded_score_matches(run, shared_boards):
    path = shared_boards / "recorded.jsonl"
    recorded = [json.loads(line) for line in path.read_text().splitlines()]
    assert sum("zini" in board for board in recorded) == 300
    for board, result in zip(recorded, audit(run, path), strict=True):
        result["3bv"] = result["bbbv"]
        del board["recorded_by"]
        assert {key: result[key] for key in board} == board


def test_arbiter_files_give_the_3bv_in_their_names(run, shared_boards):
    results = audit(run, shared_boards / "files")
    assert len(results) == 8
    for result in results:
        assert result["origin"].endswith(f"3bv{result['bbbv']}.abf")
        assert result["start"] is result["technique"] is None


def test_the_games_own_boards_need_no_guess(run):
    made = [
        subprocess.run(
            [sgt_mines(), "--generate", "20", game], capture_output=True, text=True
        ).stdout
        for game in ("9x9n35#1", "30x16n99#2")
    ]
    results = audit(run, SINGLE, PAIR, "-", input="".join(made))
    known = [(one["technique"], one["bbbv"], one["openings"]) for one in results[:2]]
    assert known == [("single", 11, 2), ("pair", 22, 3)]
    assert len(results) == 42
    assert {one["technique"] for one in results} <= {"single", "pair", "search", "count"}


def test_a_guess_is_drawn_where_logic_ends(run):
    text = run("audit", "--size", "4x4", "--hazards", "B2,D3,A4", "--start", "A1").stdout
    assert text.startswith("the map: 4x4, 3 hazards, start A1\n")
    assert "Needs a guess" in text
    assert text.endswith(
        "A B C D\n     +--------\n"
        + "".join(f"   {row} | ? ? ? ?\n" for row in (4, 3, 2))
        + "   1 | 1 ? ? ?\n"
    )
    [result] = audit(run, GUESS)
    assert result["stuck"][:4] == ["?1.......", "?421.....", "FFF1.....", "2321....."]


def test_a_start_on_a_mine_names_the_board(run):
    assert re.search(
        f"{SINGLE}: .*2,0.* mine", run("audit", SINGLE, "--start", "2,0", code=2).stderr
    )


def test_solvable_openings_match_trying_each_one():
    rng, solvable, openings = np.random.default_rng(4), 0, 0
    for layout in rng.random((150, 9, 12)) < 0.18:
        labels = opening_labels(layout)
        firsts = [squares_of(labels == label)[0] for label in range(1, labels.max() + 1)]
        expected = [at for at in firsts if solve(Board(layout, at)).technique < Technique.GUESS]
        assert [at for at, _ in solvable_openings(layout)] == expected
        solvable, openings = solvable + len(expected), openings + len(firsts)
    assert 50 < solvable < openings - 50


def test_import_keeps_what_needs_no_guess_and_says_why_not(run, tmp_path):
    single = parse_id(SINGLE)
    turned = tatham_id(Board(single.layout.T, single.start[::-1]))
    bare = Board.from_mines(9, 9, [(4, 4), (0, 1)])
    lines = [PAIR, GUESS, SINGLE, turned, "4x3:0,0,u001", tatham_id(bare)]
    (tmp_path / "ids.txt").write_text("\n".join(lines))
    mixed = run("import", "ids.txt", "--out", "bank.parquet", code=2).stderr
    assert all(fact in mixed for fact in ("5 of 9x9", "1 of 4x3", "--size 9x9"))
    result = json.loads(
        run("import", "ids.txt", "--size=9x9", "--out=bank.parquet", "--json").stdout
    )
    assert (result["boards"], result["logic"], result["starts_chosen"]) == (3, "pair", 1)
    assert [(one["origin"], one["reason"]) for one in result["left_out"]] == [
        ("ids.txt, line 2", "guess"),
        ("ids.txt, line 4", "repeat"),
        ("ids.txt, line 5", "size"),
    ]
    kept = [found.board for found in read_boards([str(tmp_path / "bank.parquet")])]
    assert kept == [Board(bare.layout, (2, 0)), single, parse_id(PAIR)]
    run("verify", "bank.parquet")
    with BankFile(tmp_path / "bank.parquet") as bank:
        assert bank.metadata.method == "imported"
        assert bank.read(*bank.metadata.span_of((4, 4)))[
            ["technique", "bbbv", "mine_count"]
        ].item() == (1, 22, 35)


def test_import_writes_nothing_when_nothing_is_kept(run, tmp_path):
    done = run("import", GUESS, PAIR, "--logic", "simple", "--out", "bank.parquet", code=1)
    assert re.search("guess .*8,8", done.stdout)
    assert re.search("pair.* simple", done.stdout)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", [["import"], ["export", "--format", "json"]], ids=str)
def test_an_output_never_replaces_its_input(run, tmp_path, command):
    (tmp_path / "boards").write_text(SINGLE)
    assert "would replace" in run(*command, "boards", "--out", "boards", code=2).stderr
    assert (tmp_path / "boards").read_text() == SINGLE

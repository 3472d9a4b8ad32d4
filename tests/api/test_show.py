"""`show`: a bank or pack described, and one board drawn with its solution."""

import json
import re
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

import minebank
from minebank import BadInputError, Board, NoMatchError
from minebank.cli import cli
from minebank.describe import overview
from minebank.describe.solution import Solution
from minebank.engine.difficulty.par import PAR_MILLISECONDS, Weights
from minebank.formats.programs.tatham import parse_id, tatham_id
from minebank.pipeline.pace.file import Pace

ONE_TWO_ONE = "9x9:3,5,ua06240408008210810010"
CHAIN = "9x9:7,2,u42040a0400c009000cc00"
GUESS = Board.from_mines(9, 9, [(0, 0), (0, 2), (1, 2), (2, 2)], (8, 8))


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    path = tmp_path_factory.mktemp("show") / "pack.json"
    minebank.export("builtin", out=path, limit=30, seed=1)
    return path


@pytest.fixture(scope="module")
def bank(pack):
    minebank.import_boards(pack, out=pack.with_suffix(".parquet"))
    return pack.with_suffix(".parquet")


@pytest.fixture
def slow(tmp_path):
    """A pace at which everything takes three times as long."""
    weights = Weights(*(3 * each for each in PAR_MILLISECONDS[:-1]), PAR_MILLISECONDS.span)
    (tmp_path / "pace.toml").write_text(Pace(weights).as_toml([]))
    return tmp_path / "pace.toml"


def command(*words, **options):
    return CliRunner().invoke(cli, ["show", *map(str, words)], catch_exceptions=False, **options)


def test_a_bank_and_its_pack_are_described_as_audit_finds_them(pack, bank):
    audits = minebank.audit(pack)
    grades = [each.grade for each in audits]
    piped = json.loads(command("-", "--json", input=pack.read_text()).stdout)
    for about in minebank.show(pack).as_json(), minebank.show(bank).as_json(), piped:
        assert (about["boards"], about["sizes"]) == (30, {"30x16": 30})
        assert +Counter(about["tiers"]) == Counter(str(grade.tier) for grade in grades)
        assert +Counter(about["patterns"]) == Counter(p for each in grades for p in each.patterns)
        par = np.mean([grade.par_seconds for grade in grades])
        assert about["measures"]["par_seconds"]["mean"] == pytest.approx(par, abs=0.006)
        assert about["examples"]["hardest"] == max(audits, key=lambda x: x.grade.rating).board.id
    assert command(bank).stdout.startswith("pack.parquet: a bank of 30 boards, 30x16\n")


def test_a_large_bank_says_that_it_was_sampled(monkeypatch, bank):
    monkeypatch.setattr(overview, "MOST_MEASURED", 10)
    shown = minebank.show(bank)
    assert sum(shown.as_json()["tiers"].values()) == 10 and "those of 10 boards" in str(shown)


def test_a_campaign_lists_its_chapters_and_sizes(tmp_path, pack):
    small = minebank.audit(CHAIN)[0].as_json()
    levels = [{key: small[key] for key in ("width", "height", "start", "mines")}]
    levels += json.loads(pack.read_text())[:2]
    for level, chapter in zip(levels, ["Walls", "End", "End"], strict=True):
        level["chapter"] = chapter
    (tmp_path / "levels.json").write_text(json.dumps(levels))
    text = command(tmp_path).stdout
    assert all(fact in text for fact in ("1 at 9x9", "2 at 30x16"))
    assert re.findall(r"(\w+): (\d+) level", text)[-2:] == [("Walls", "1"), ("End", "2")]


def test_a_board_is_found_by_its_id(pack, bank):
    board = list(minebank.read_boards(pack))[7]
    for source in pack, bank:
        assert minebank.show(source, id=f"x{board.id.upper()}").board == board
        with pytest.raises(NoMatchError, match="no board with the id"):
            minebank.show(source, id="0" * 16)
        with pytest.raises(BadInputError, match="16 hex digits"):
            minebank.show(source, id="7")
        with pytest.raises(BadInputError, match=r"30 boards.*steps.*id="):
            minebank.show(source, steps=True)
    assert command(bank, "--id", board.id).stdout.endswith(f"ID: {tatham_id(board)}\n")


def test_the_steps_win_the_game_and_agree_with_the_grade(pack):
    for board in [parse_id(CHAIN), parse_id(ONE_TWO_ONE), *list(minebank.read_boards(pack))[:3]]:
        shown, game = minebank.show(board, steps=True), minebank.Game(board)
        about = shown.as_json()
        game.reveal(board.start)
        for step in shown.steps:
            assert step.mine == board.layout[step.square[::-1]]
            if not step.mine and game.state == "playing":
                game.reveal(step.square)
        assert game.state == "won"
        assert about == json.loads(json.dumps(about))
        assert max(step["stall"] or 0 for step in about["steps"]) == about["stalls"]
        assert max(step.tier for step in shown.steps) == about["tier"]
        headings = [line for line in str(shown).splitlines() if line.startswith("Stall ")]
        used = Counter(name for line in headings for name in line.split(": ")[1].split(", "))
        assert len(headings) == about["stalls"]
        assert used <= Counter(about["patterns"])  # a square that two patterns settle names one


def test_the_solution_of_a_guess_ends_where_logic_does():
    text = str(minebank.show(GUESS, steps=True))
    assert "a guess" in text and "Logic ends" in text and "won" not in text


def test_a_board_with_no_start_gets_one_for_its_steps():
    board = Board(parse_id(ONE_TWO_ONE).layout)
    assert "no start" in str(minebank.show(board))
    assert "the board is won" in str(minebank.show(board, steps=True))
    with pytest.raises(BadInputError, match="no opening from which"):
        minebank.show(Board(GUESS.layout), steps=True)


def test_the_svg_has_the_board_and_each_stall(tmp_path):
    command(CHAIN, "--steps", "--out", tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    (mines,) = root.iterfind(".//*[@class='mines']")
    assert mines.get("d").count("M") == parse_id(CHAIN).mine_count
    assert len(root.findall(".//*[@class='highlighted']")) == 4
    with pytest.raises(BadInputError, match="SVG"):
        minebank.show(CHAIN, out=tmp_path / "a.png")


def test_a_wide_board_keeps_its_numbers():
    svg = minebank.show(Board.from_mines(80, 3, [(79, 0)], (0, 0)))._repr_svg_()
    assert '<text x="785 795" y="17.4">11</text>' in svg


def test_a_pace_changes_par_and_not_the_rating(bank, slow):
    before, after = (minebank.show(CHAIN, pace=pace).as_json() for pace in (None, slow))
    assert after.pop("par_seconds") == pytest.approx(3 * before.pop("par_seconds"), abs=0.02)
    assert after == before
    before, after = (minebank.show(bank, pace=pace).as_json()["measures"] for pace in (None, slow))
    assert after["par_seconds"]["max"] == pytest.approx(3 * before["par_seconds"]["max"], abs=0.02)
    assert after["rating"] == before["rating"]


def test_a_square_that_a_proof_only_supposes_still_gets_its_verdict():
    board = minebank.open_bank().pick((16, 2), seed=1426)
    text = " ".join(part for panel in Solution(board).panels() for part in panel.caption)
    assert text.index("(7,13) is a mine") < text.index("(7,13) is safe")

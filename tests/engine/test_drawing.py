import re
from xml.etree import ElementTree

import numpy as np

import minebank
from minebank.engine.drawing import COVERED, PAPER, Drawing
from minebank.engine.native import source_hash

BOARD = minebank.Board.from_mines(4, 3, [(3, 2), (3, 0)], (0, 1))


def parts(svg):
    return {part.get("class"): part for part in ElementTree.fromstring(svg).iter()}


def test_a_board_prints_as_a_grid_that_reads_back():
    assert str(BOARD) == ". . 1 *\nS . 2 2\n. . 1 *"
    assert list(minebank.read_boards(str(BOARD))) == [BOARD]


def test_a_board_draws_itself_in_a_notebook():
    svg = BOARD._repr_svg_()
    assert parts(svg)["mines"].get("d") == "M30 0m5 5h0M30 20m5 5h0"
    assert parts(svg)["start"].get("d").startswith("M0 10m")
    assert list(ElementTree.fromstring(svg).itertext()) == ["1", "22", "1"]


def test_a_position_shows_flags_and_covered_squares():
    numbers = np.array([[0, 1, -1], [0, 1, -1]], np.int8)
    position = Drawing.of_position(numbers, np.array([[0, 0, 1], [0, 0, 0]], bool))
    assert position.rows() == [".1F", ".1?"]
    assert position.text_with_rulers(["8", "9", "10"], ["2", "1"]).splitlines() == [
        "           1",
        "       8 9 0",
        "     +------",
        "   2 | . 1 F",
        "   1 | . 1 ?",
    ]
    drawn = parts(position.svg("A position"))
    assert drawn["covered"].get("d").count("M") == 2 and "mines" not in drawn
    assert drawn["flags"].get("d").startswith("M20 0m")


def test_marks_are_drawn_and_text_stays_text():
    words = '"><script>'
    drawing = Drawing(BOARD.numbers, highlighted=[(2, 1)], classes={words: BOARD.layout})
    assert drawing.text().splitlines()[1] == ". . 2<2"
    drawn = parts(drawing.svg(words, {words: "gold"}))
    assert drawn["board"].get("aria-label") == words
    assert drawn[words].get("fill") == "gold"
    assert drawn["highlighted"].get("d").startswith("M20 10m")


def test_for_paper_it_is_black_and_white_and_a_zero_is_written():
    svg = Drawing(np.array([[0, COVERED, 2]], np.int8), (0, 0)).svg("A puzzle", look=PAPER)
    assert set(re.findall(r"#\w+", svg)) == {"#000000", "#ffffff"}
    assert list(ElementTree.fromstring(svg).itertext()) == ["02"]


def test_an_edit_to_the_drawing_recompiles_no_kernel(monkeypatch):
    before, read = source_hash.hash_of_sources("engine.board"), source_hash._read
    monkeypatch.setattr(
        source_hash, "_read", lambda name: (b"new", []) if "drawing" in name else read(name)
    )
    assert source_hash.hash_of_sources("engine.board") == before

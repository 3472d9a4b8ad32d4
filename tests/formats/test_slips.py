"""One slip or one remark in a file never gives another board, position or puzzle in silence."""

import json
import random

import numpy as np
import pytest
from typed import cells, offers, read, read_shown

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.programs import jsminesweeper, links, mbf, tatham
from minebank.formats.text.boards import grid_text

EMOJI = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "bomb"]


def grid(between, *marks, **more):
    return lambda board: "".join(between.join(row) + "\n" for row in cells(board, *marks, **more))


def saved_game(board):
    params, description = tatham.tatham_id(board, masked=True).split(":")
    records = {"SAVEFILE": "Puzzles", "GAME": "Mines", "PARAMS": params, "DESC": description}
    return "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in records.items())


SHAPES = {
    "text": grid_text,
    "dots": grid("", "*", safe="."),
    "x and m": grid("", "M", safe="X"),
    "zero-one": grid("", "1", safe="0"),
    "zero-one csv": grid(",", "1", safe="0"),
    "numbers": grid("", "*"),
    "nines": grid("", "9"),
    "minus ones": grid(" ", "-1"),
    "dots csv": grid(",", "*", safe="."),
    "blank cells": grid(",", "M", zero=""),
    "spaces": grid("", "*", safe=" "),
    "spaces and numbers": grid("", "*", zero=" "),
    "sizes above": lambda b: f"{b.height} {b.width}\n{grid('', '*', safe='.')(b)}0 0\n",
    "spoilers": lambda b: "".join(
        "".join(f"||:{EMOJI[number]}:||" for number in row) + "\n" for row in b.numbers
    ),
    "matrix": lambda b: json.dumps({"field": b.layout.astype(int).tolist()}),
    "bare matrix": lambda b: json.dumps(b.numbers.tolist()).replace("], ", "],\n "),
    "rows in json": lambda b: json.dumps({"map": grid_text(b).split()}, indent=1),
    "json": lambda b: json.dumps({"Width": b.width, "Height": b.height, "mines": b.mines}),
    "csv": lambda b: f'width,height,mines\n{b.width},{b.height},"{json.dumps(b.mines)}"\n',
    "mine": jsminesweeper.mine_text,
    "hex": lambda b: mbf.mbf_bytes(b).hex(" ") + "\n",
    "id in csv": lambda b: f'"{tatham.tatham_id(b)}",easy\n',
    "link": links.link,
    "save": saved_game,
    "rawvf": lambda b: f"RawVF_Version: Rev6\nBoard:\n{grid('', '*', safe='0')(b)}Events:\n",
    "board": lambda b: f"# MINESWEEPER-BOARD v0.1\nrows: {b.height}\n[real]\n{grid('', '*')(b)}",
}
# Here one character may stand for several squares, or for the size itself.
ENCODED = ("json", "csv", "hex", "id in csv", "link", "save")
BLANKS = ("blank cells", "spaces", "spaces and numbers")
REMARKS = ["  <- start here", " # nice", " note", "nice one\n", "# tricky\n", " (hard)"]


def random_board(rng, thin=False):
    width, height = rng.randint(5, 12), rng.randint(4, 9)
    if thin:
        width, height = rng.sample([rng.randint(1, 2), rng.randint(5, 9)], 2)
    squares = [(x, y) for x in range(width) for y in range(height)]
    start, *mines = rng.sample(squares, rng.randint(3, max(len(squares) // 5 + 1, 3)))
    return Board.from_mines(width, height, mines, start)


def changes(text, rng, count=40):
    """Yield the text with one change, where that is, and whether it is a slip or a remark."""
    for _ in range(count):
        at = rng.randrange(len(text))
        if rng.random() < 0.7:
            yield text[:at] + rng.choice(".*xXMSo#?0129-,; \n:qe") + text[at + 1 :], at, True
        else:
            ends = [text.find("\n", at) % (len(text) + 1), text.rfind("\n", 0, at) + 1]
            at = rng.choice([at, *ends])
            yield text[:at] + rng.choice(REMARKS) + text[at:], at, False


def reading(reader, text, caplog):
    """Return what is read without a word of doubt. All that a refusal offers must work."""
    caplog.clear()
    try:
        found = reader(text)
    except BadInputError as error:
        for words in offers(error):
            assert reader(text, *words), (text, words)
        return None
    return None if "Warning" in caplog.text and "may be" in caplog.text else found


@pytest.mark.parametrize("shape", SHAPES)
def test_a_changed_board(shape, caplog):
    rng = random.Random(shape)
    for _ in range(8):
        board = random_board(rng)
        text = SHAPES[shape](board)
        blanks = ["safe=blank"] * (board.width == board.height + 1 and shape in BLANKS)
        assert [each.mines for each in read(text, *blanks)] == [board.mines], text
        for changed, at, is_slip in changes(text, rng):
            if not (found := reading(read, changed, caplog)):
                continue
            assert len(found) == 1, changed
            if is_slip and shape in ENCODED:
                if found[0].layout.shape != board.layout.shape:  # then the file must say so
                    assert changed[at] in "0129e -\n", changed
                continue
            assert found[0].layout.shape == board.layout.shape, changed
            assert (found[0].layout != board.layout).sum() <= is_slip, changed


@pytest.mark.parametrize("shape", SHAPES)
def test_a_board_with_a_side_of_one_or_two(shape, caplog):
    rng, count = random.Random(shape), 0
    for _ in range(30):
        board = random_board(rng, thin=True)
        text = SHAPES[shape](board)
        if found := reading(read, text, caplog):
            assert [each.layout.tolist() for each in found] == [board.layout.tolist()], text
            count += 1
    assert count >= 10


def random_shown(rng, is_puzzle, thin=False):
    board = random_board(rng, thin)
    if is_puzzle:
        given = np.array([[rng.random() < 0.4 for _ in row] for row in board.layout])
        given[board.start[::-1]] = True
        return np.where(given & ~board.layout, board.numbers, -1)
    mine_file = jsminesweeper.mine_text(board).split()[1:]
    return np.array([[int(mark) if mark.isdigit() else -1 for mark in row] for row in mine_file])


def drawn(shown, hidden, between, zero="0"):
    marks = {-1: hidden, 0: zero}
    return "".join(between.join(marks.get(n, str(n)) for n in row) + "\n" for row in shown.tolist())


DRAWINGS = [(mark, "") for mark in "?#x.H-_"] + [("-", " "), ("#", " "), (".", ","), ("?", "\t")]


@pytest.mark.parametrize("is_puzzle", [False, True])
@pytest.mark.parametrize(("hidden", "between"), DRAWINGS)
def test_a_changed_position_or_puzzle(hidden, between, is_puzzle, caplog):
    rng = random.Random(f"{hidden}{between}{is_puzzle}")
    for _ in range(8):
        text = drawn(shown := random_shown(rng, is_puzzle), hidden, between)
        assert read_shown(text).shown.tolist() == shown.tolist(), text
        for changed, _, is_slip in changes(text, rng, 20):
            if found := reading(read_shown, changed, caplog):
                assert found.shown.shape == shown.shape, changed
                assert (found.shown != shown).sum() <= is_slip, changed


@pytest.mark.parametrize("is_puzzle", [False, True])
@pytest.mark.parametrize(("hidden", "between"), DRAWINGS)
def test_a_position_or_puzzle_with_a_side_of_one_or_two(hidden, between, is_puzzle, caplog):
    rng, count = random.Random(f"{hidden}{between}{is_puzzle}"), 0
    for _ in range(30):
        text = drawn(shown := random_shown(rng, is_puzzle, thin=True), hidden, between)
        if found := reading(read_shown, text, caplog):
            assert found.shown.tolist() == shown.tolist(), text
            count += 1
    assert count >= 25

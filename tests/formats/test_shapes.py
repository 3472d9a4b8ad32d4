"""The shapes that people keep boards in, and what one slip or one remark does to each."""

import json
import random
import re
from pathlib import Path

import pytest

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.choices import parse_choices
from minebank.formats.programs import jsminesweeper, links, mbf, tatham
from minebank.formats.reading import read_boards, read_data
from minebank.formats.text.boards import grid_text

DATA = Path(__file__).parent / "data"
A = Board.from_mines(7, 5, [(4, 0), (6, 1), (3, 2), (1, 4), (5, 4)])
STARTED_A = Board(A.layout, (0, 0))
SMALL = Board.from_mines(4, 3, [(3, 2)])
STARTED = Board(SMALL.layout, (0, 0))
EMOJI = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "bomb"]


def read(text, *read_as):
    found = read_data(text.encode(), "file", choices=parse_choices(read_as))
    return [each.board for each in found]


@pytest.mark.parametrize(
    ("name", "boards"),
    {
        "x-hidden-m-mine.txt": [A],
        "blank-zeros.csv": [Board.from_mines(5, 5, [(1, 2), (0, 3), (1, 4)])],
        "blank-border.csv": [Board.from_mines(6, 5, [(2, 2), (3, 2)])],
        "spaces-for-safe.txt": [Board.from_mines(5, 4, [(0, 0), (3, 1), (1, 2), (4, 3)])],
        "other-case.json": [Board(SMALL.layout, (1, 1))],
        "zero-one.txt": [A],
        "sizes-above.txt": [A, Board.from_mines(5, 5, [(1, 1), (2, 3)])],
        "matrix.json": [A],
        "bare-matrix.json": [A],
        "spoilers.txt": [A],
        "replay.rawvf": [STARTED_A],
        "saved-game.sav": [STARTED_A],
        "real-and-view.board": [A],
        "quoted-ids.csv": [STARTED, Board.from_mines(4, 3, [(2, 2)], (0, 0))],
        "upright-link.txt": [Board.from_mines(8, 12, [(1, 0), (7, 3), (2, 9), (6, 11)])],
    }.items(),
)
def test_files_that_people_keep(name, boards):
    assert [each.board for each in read_boards([DATA / name])] == boards


@pytest.mark.parametrize(
    ("name", "message"),
    {
        "slip-in-one-cell.csv": r"line 2: '\*\.' is not a square",
        "slip-in-last-row.txt": "line 4: 'O' is not a square",
        "remark-on-a-row.txt": "line 1: .* is nearly a row",
        "two-formats.txt": "line 1: .* looks like an ID",
        "position-x.txt": "half-played position.* minebank hint",
        "position.mine": "half-played position.* minebank hint",
    }.items(),
)
def test_files_that_are_refused(name, message):
    with pytest.raises(BadInputError, match=message):
        list(read_boards([DATA / name]))


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("----\n----\n---#\n", SMALL),
        ("....\n....\n...#\n", SMALL),
        ("####\n####\n###*\n", SMALL),
        ("My maps...\n....\n....\n...*\n", SMALL),
        ("1,1,\n1,*,\n", Board.from_mines(2, 2, [(1, 1)])),
        ("OOOO\nOOOO\nOOOX\n", SMALL),
        ("EEEE\nEEEE\nEEEM\n", SMALL),
        ("Level 1\n-------\n....\n....\n...*\n", SMALL),
        ("[[ 0  0  0  0]\n [ 0  0  1  1]\n [ 0  0  1 -1]]\n", SMALL),
        ("['.', '.', '.', '.']\n['.', '.', '.', '.']\n['.', '.', '.', '*']\n", SMALL),
        (",0,1,2,3\n0,0,0,0,0\n1,0,0,0,0\n2,0,0,0,1\n", SMALL),
        ("  A B C D\n3 . . . .\n2 . . . .\n1 . . . *\n", SMALL),
        ("+----+\n|    |\n|    |\n|   *|\n+----+\n", SMALL),
        ("| . | . | . | . |\n|---|---|---|---|\n| . | . | . | . |\n| . | . | . | * |\n", SMALL),
        ("⬜⬜⬜⬜\n⬜⬜1️⃣1️⃣\n⬜⬜1️⃣💣\n", SMALL),
        ("\t\t\t\n\t\t\t\n\t\t\tx\n", SMALL),
        ("Pack,,,,,\n,,,,,\n,.,.,.,.,\n,.,.,.,.,\n,.,.,.,*,\n", SMALL),
        ("width: 4\nheight = 3\nmines: 1\nstart: 0,0\n....\n....\n...*\n", STARTED),
        ("....\n....\n...*\nStart: A3\n", STARTED),
        ("4x3x1\n0000\n0000\n0001\n", SMALL),
        ("4x3n1X0Y0:0,0,u001", STARTED),
        ("3n1X0Y0:0,0,u008", Board.from_mines(3, 3, [(2, 2)], (0, 0))),
        ("3:u008", Board.from_mines(3, 3, [(2, 2)])),
        ('id,start\n4x3:u001,"0,0"\n', STARTED),
        ('level,width,height,mines,game\n1,4,3,1,"4x3:0,0,u001"\n', STARTED),
        ('["4x3:0,0,u001"]', STARTED),
        ('{"levels": [{"name": "One", "game": "4x3:0,0,u001", "mines": 1}]}', STARTED),
        ('{"grid": ["S...", "....", "...*"], "stars": 3}', STARTED),
        (
            '{"width": 4, "height": 3, "levels": [{"bombs": [[3, 2]], "firstClick": [0, 0]}]}',
            STARTED,
        ),
        ('{"rows": 3, "cols": 4, "mines": [[2, 3]]}', SMALL),
        ('{"width": 4.0, "height": 3.0, "mines": [[3.0, 2.0]], "start": [0.0, 0.0]}', STARTED),
        ('{"width": "4", "height": "3", "mines": [["3", "2"]]}', SMALL),
        ('{"grid": ["....", "....", "...*"], "date": "01/01/2030"}', SMALL),
        ('{"rows": 3, "cols": 4, "mines": [{"row": 2, "col": 3}]}', SMALL),
        ('{"view": ["????", "????", "??1?"], "field": ["....", "....", "...*"]}', SMALL),
        (
            '{"seen": [[1,0,0,0],[0,0,0,0],[0,0,0,0]], "mines": [[0,0,0,0],[0,0,0,0],[0,0,0,1]]}',
            SMALL,
        ),
        (json.dumps([[{"isMine": bool(one)} for one in row] for row in SMALL.layout]), SMALL),
        ("https://llamasweeper.com/#/game/board-editor?b=43&m=008#start-0-0", STARTED),
    ],
)
def test_near_relatives(text, board):
    assert read(text) == [board]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Level 1: 4x3, 2 mines\n....\n....\n...*\n", "line 1: the mine count is given as 2"),
        ("4 4\n....\n....\n...*\n", "line 1: the size is given as 4x4"),
        ("start: 1,1\nS...\n....\n...*\n", "line 1: the start is given as 1,1"),
        ("strat: 1,1\n....\n....\n...*\n", "line 1: unknown key 'strat'"),
        ("Begin with the start at 1,1\n....\n....\n...*\n", "line 1: this names a start"),
        ("4x3:u001\nstart: 1,1\n", "line 2: .* gives a start"),
        ("4x3:u001\n\n....\n...*\n", "line 4: .* looks like a row"),
        ("000\n0011\n001*\n", "line 1: this row has 3 squares"),
        ("*\n   *\n *\n", "line 1: this row has 1 square"),
        ('{"width": 4, "height": 3, "strat": [0, 0], "mines": []}', "did you mean start"),
        ('{"rows": 2, "grid": ["....", "....", "...*"]}', "the size is given as 4x2"),
        ('{"count": 2, "boards": ["4x3:u001"]}', "count is 2, but the boards number 1"),
        ('{"grid": [[0, 0, 0], [0, 1], [0, 0, 0]]}', "line 1: row 2: this row has 2 squares"),
        (",,\n1,1,\nM,1,\n,,\n", "line 4: .* remove the empty cells"),
        ("?b=43&m=008#start-0", "is not a start"),
        ("0123456789abcdef", "this is a bank's id.* built-in bank"),
    ],
)
def test_a_file_is_held_to_what_it_says(text, message):
    with pytest.raises(BadInputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("..X\n.M.\n", {"mine=X": [[(2, 0), (1, 1)]], "safe=X": [[(1, 1)]]}),
        ("11\n10\n", {"mine=1": [[(0, 0), (1, 0), (0, 1)]], "mine=0": [[(1, 1)]]}),
        (
            "*...\n....\nNote\n.*..\n....\n",
            {"one-board": [[(0, 0), (1, 2)]], "several-boards": [[(0, 0)], [(1, 0)]]},
        ),
        (
            '{"rows": 3, "cols": 3, "mines": [[2, 0]]}',
            {"x-y": [[(2, 0)]], "row-column": [[(0, 2)]]},
        ),
        (
            "*,,,\n,,*,\n,,,\n",
            {"safe=blank": [[(0, 0), (2, 1)]], "row-ends": [[(0, 0), (2, 1)]]},
        ),
        (
            " 1*1\n 222\n 1*1\n",
            {"safe=blank": [[(2, 0), (2, 2)]], "padding": [[(1, 0), (1, 2)]]},
        ),
        ('{"a": ["*.", ".."], "b": [".*", ".."]}', {"key=a": [[(0, 0)]], "key=b": [[(1, 0)]]}),
    ],
)
def test_two_readings_are_refused_until_one_is_chosen(text, readings):
    with pytest.raises(BadInputError) as refusal:
        read(text)
    assert re.findall("read_as='(.*?)'", str(refusal.value)) == list(readings)
    for choice, mines in readings.items():
        assert [board.mines for board in read(text, choice)] == mines


@pytest.mark.parametrize("end", ", ;\t")
def test_a_separator_that_ends_every_row_never_widens_a_board_in_silence(end, caplog):
    def typed(board, last):
        rows = cells(board, "*", safe=" " * (end == " ") or None, zero="")
        return "".join(end.strip(" ").join(row) + last + "\n" for row in rows)

    square = Board.from_mines(5, 5, [(0, 0), (2, 3)])
    with pytest.raises(BadInputError, match="may be 6x5 or 5x5"):
        read(typed(square, end))
    assert read(typed(square, end), "row-ends") == [square]
    assert not caplog.text
    assert read(typed(Board.from_mines(6, 4, [(0, 0), (2, 3)]), end))[0].width == 7
    assert "may be 7x4 or 6x4" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "    2    \n  * \n    \n",
        "    \n  * 1    \n",
        "\n   \n 122\n 1**\n",
        " 1*1\n 222\n 1*1\n 11S\n",
        "  S1*\n  133\n  1**\n",
        "1**1  :\n2331   \n1*11121\n1111*2*\n",
        ",,1,1,\n\n,1,3,M,2\n,1,M,M,2\n,1,2,2,1\n",
    ],
)
def test_a_slip_among_blanks_gives_no_other_size(text):
    with pytest.raises(BadInputError, match="line"):
        read(text)


@pytest.mark.parametrize("suffix", ["avf", "rmv", "mvf", "evf"])
def test_a_binary_replay_is_named(tmp_path, suffix):
    (path := tmp_path / f"game.{suffix}").write_bytes(bytes(range(200)))
    with pytest.raises(BadInputError, match="is a binary replay"):
        list(read_boards([path]))


def cells(board, mine, zero="0", safe=None):
    return [
        [mine if number < 0 else safe or (str(number) if number else zero) for number in row]
        for row in board.numbers.tolist()
    ]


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


def random_board(rng):
    width, height = rng.randint(5, 12), rng.randint(4, 9)
    squares = [(x, y) for x in range(width) for y in range(height)]
    start, *mines = rng.sample(squares, rng.randint(3, len(squares) // 5 + 1))
    return Board.from_mines(width, height, mines, start)


@pytest.mark.parametrize("shape", SHAPES)
def test_one_slip_or_remark_never_gives_another_board(shape, rounds=8):
    rng = random.Random(shape)
    for _ in range(rounds):
        board = random_board(rng)
        text = SHAPES[shape](board)
        blanks = ["safe=blank"] * (board.width == board.height + 1 and shape in BLANKS)
        assert [each.mines for each in read(text, *blanks)] == [board.mines], text
        for _ in range(40):
            at = rng.randrange(len(text))
            if is_slip := rng.random() < 0.7:
                changed = text[:at] + rng.choice(".*xXMSo#?0129-,; \n:qe") + text[at + 1 :]
            else:
                ends = [text.find("\n", at) % (len(text) + 1), text.rfind("\n", 0, at) + 1]
                at = rng.choice([at, *ends])
                changed = text[:at] + rng.choice(REMARKS) + text[at:]
            try:
                found = read(changed)
            except BadInputError:
                continue
            if not found:  # `read_boards` refuses a file with no board
                continue
            assert len(found) == 1, changed
            if is_slip and shape in ENCODED:
                if found[0].layout.shape != board.layout.shape:  # then the file must say so
                    assert changed[at] in "0129e -\n", changed
                continue
            assert found[0].layout.shape == board.layout.shape, changed
            assert (found[0].layout != board.layout).sum() <= is_slip, changed

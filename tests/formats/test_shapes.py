"""The shapes that people keep boards in."""

import hashlib
import json
import re
from pathlib import Path

import pytest
from typed import cells, read

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.reading import read_boards

DATA = Path(__file__).parent / "data"
A = Board.from_mines(7, 5, [(4, 0), (6, 1), (3, 2), (1, 4), (5, 4)])
STARTED_A = Board(A.layout, (0, 0))
SMALL = Board.from_mines(4, 3, [(3, 2)])
STARTED = Board(SMALL.layout, (0, 0))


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
    ("title", "rows"),
    [
        ("# a\n", "#..\n..#\n...\n"),
        ("第1关\n", "S..\n...\n..*\n"),
        ("(4)\n", "#.#\n...\n"),
        ("1)\n", "__\n*_\n__\n"),
        ("2.\n", "*\n.\n.\n"),
        ("Level 1\n", "*1\n11\n"),
        ("No. 2\n", "*2*\n121\n"),
        ("*** Hard ***\n\n", "2*\n*2\n"),
        ("1)\n5 4\n", "*23*2\n2*4*3\n224*3\n*12*2\n"),
        ("--- 1 ---\n", ";;x;x;;;;\nx;;;;;;;x\n"),
        ("Easy\n\n", "M\n1\n1\nM\n"),
        ("1 3\n\n", "1\n*\n1\n"),
    ],
)
def test_a_title_above_a_small_grid_is_a_title(title, rows):
    assert read(title + rows) == read(rows)


def test_spaces_before_one_grid_of_several_are_its_zeros():
    found = read("1**3*\n1223*\n\nNext\n 2*4*\n 2**2\n 1221\n")
    assert [board.width for board in found] == [5, 5]


@pytest.mark.parametrize("at", range(3))
def test_framed_dashes_beside_rows_that_hold_dashes_are_a_row_or_a_border_as_told(at):
    rows = ["|-*--|", "|---*|"]
    text = "\n".join([*rows[:at], "|----|", *rows[at:]])
    for marks in ([], ["safe=-"]):
        with pytest.raises(BadInputError, match=f"line {at + 1}.*dash-rows.*dash-borders"):
            read(text, *marks)
    words = ("dash-rows", "dash-borders", f"skip={at + 1}")
    assert [read(text, said)[0].height for said in words] == [3, 2, 2]
    assert read("|----|\n|.*..|\n|...*|\n|----|") == read("\n".join(rows))


def test_giving_dashes_a_meaning_does_not_make_rows_of_a_frame():
    assert read("|-----|\n| . - |\n| . . |\n|-----|", "mine=-") == read(".*\n..")


def test_a_line_of_a_grids_own_marks_is_never_dropped():
    with pytest.raises(BadInputError, match="line 1"):
        read("OOOOX\n\nOX\nOO\nOX\nOO\n")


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


def test_a_static_games_link_is_held_to_its_check():
    check = hashlib.sha1(b"4x3:0,0,u001").hexdigest()[:6]
    link = f"https://example.org/game/#{check}/4x3:0,0,u001"
    assert read(f"Try this ({link}).") == [STARTED]
    for damaged in link.replace("u001", "u002"), link.replace("0,0", "0,1"):
        with pytest.raises(BadInputError, match="link is damaged"):
            read(damaged)

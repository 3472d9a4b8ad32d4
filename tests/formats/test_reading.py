"""Files as people save them, and what is said of faulty ones."""

import io
import subprocess
import sys

import pytest
from made_up import made_up_bank

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats import reading
from minebank.formats.reading import read_boards
from minebank.pipeline.bank.rows import board_of

STARTED = Board.from_mines(4, 3, [(3, 2)], (0, 0))
BARE = Board(STARTED.layout)
HEADER = "width,height,start_x,start_y,mines"
SAMPLES = {
    "json": '[\n{"width": 4, "height": 3,\n"start": [0, 0], "mines": [[3, 2]]}\n]\n',
    "jsonl": '{"width":4,"height":3,"start":[0,0],"mines":"0010"}\n',
    "csv": f'{HEADER}\n4,3,0,0,"[[3,2]]"\n',
    "text": "S...\n....\n...*\n",
    "mine": "4x3x1\n0000\n0011\n001M\n",
    "tatham": "4x3:0,0,u001\n",
    "url": "https://llamasweeper.com/#/game/board-editor?b=43&m=008&start=0\n",
    "hex": "04 03 00 01\n03 02\n",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "a blank line after each": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "indented": lambda text: ("  " + text.replace("\n", " \n  ")).encode(),
    "title": lambda text: f"Mia's boards, März 2024 (4x3)\n{text}".encode("cp1252"),
    "title apart": lambda text: f"[Level 1]\n=========\n\n{text}".encode(),
    "capitals": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="board.dat"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [found.board for found in read_boards([str(tmp_path / name)])]

    return read


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_each_text_format_as_people_save_it(read, name, saved):
    expected = BARE if name == "hex" else STARTED
    assert read(SAVED[saved](SAMPLES[name])) == [expected]
    assert read(SAVED[saved](f"{SAMPLES[name]}\n{SAMPLES[name]}")) == [expected] * 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S . . .\n. . . .\n. . . x\n", STARTED),
        ("S;.;.;.\n.;.;.;.\n.;.;.;M;;\n;;;\n", STARTED),
        ("S\t.\t.\t.\n.\t.\t.\t.\n.\t.\t.\t*\n", STARTED),
        ("S…\n….\n…*\n", STARTED),
        ("0000\n0011\n001*\n", BARE),
        ("0000\n0000\n000X\n", BARE),
        ("11211\n1x2x1\n11211\n", Board.from_mines(5, 3, [(1, 1), (3, 1)])),
        ("4x3\n04 03 00 01 03 02", BARE),
        ("***\n\nS...\n....\n...*\n", STARTED),
        ("4x3\nS...\n....\n...*\n", STARTED),
        ("4x3x1\nS...\n....\n...*\n", STARTED),
        ("12\nS...\n....\n...*\nby Max\n", STARTED),
        ("*** Mix ***\nS...\n....\n...*\n", STARTED),
        ("4x3x1\nHHHH\nHHHH\nHHH?\nMade with a solver\n", BARE),
        ("4x3x1\nHHHH\nHH1H\nHHHF\n", Board(BARE.layout, (2, 1))),
        ("4x3x1\n0HHH\nHH1H\nHHHF\n", BARE),
        ("0x04, 0x03, 0x00, 0x01, 0x03, 0x02", BARE),
        ("2024-03-01\n040300010302", BARE),
        ("4x3:001", BARE),
        ('"4x3:0";"0";"u001";', STARTED),
        ('```json\n{"width": "4E+00", "height": 3, "mines": [[3, 2]], "3bv": NaN}\n```\n', BARE),
        ("Try this: <4x3n1:0, 0, u001>.", STARTED),
        (
            "https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/mines.html#4x3:0,0,u001",
            STARTED,
        ),
        ("mines.html#4x3%3A0%2C0%2Cu001", STARTED),
        ("https://pttacgfans.github.io/Minesweeper-ZiNi-Calculator/?m=008&amp;b=43", BARE),
        ('{"boards": [{"width": 4.0, "height": 3, "mines": [{"x": 3, "y": 2}]}]}', BARE),
        ('{"width": 4, "height": 3, "start": null, "mines": [[3, 2]], "by": "x"}', BARE),
        (
            "sep=;\nPack;;\n;;\nWidth;Height;Start X;Start Y;Mines;\n4,00;3;0;0;[[3,2]];\n;;\n",
            STARTED,
        ),
        ('"mines"\t"height"\t"width"\t"start"\n"(3,2)"\t"3"\t"4.0"\t"0,0"\n', STARTED),
        (f"{HEADER},note\n4, 3, , , x0010\n", BARE),
    ],
)
def test_other_spellings(read, text, expected):
    assert read(text) == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n....\n...\n...*\n", "line 3: this row has 3 squares, but the board is 4 wide"),
        ("...\n....\n...*\n", "line 1: this row has 3 squares"),
        ("..#.\n....\n...*\n", "line 1: '#' is not a square"),
        ("....\n....\n..o*\n", "line 3: 'O' is not a square"),
        ("..oo....\n.......*\n", "line 1: 'O' is not a square"),
        ("S...\n...S\n...*\n", "line 2: this is a second start"),
        ("....\n..2.\n...*\n", "line 2: the square 2,1 shows 2, but touches 1 mine"),
        ("S.....\n......\n\n.....*\n", "line 4: the blank line above may end a board"),
        ("5x3\n....\n....\n...*\n", "line 1: the size is given as 5x3, but the grid is 4x3"),
        ("4x3x2\n....\n....\n...*\n", "line 1: the mine count is given as 2, but the layout has 1"),
        ("." * 255 + "*", "line 1: the size is 256x1, but sides go from 1 to 255"),
        pytest.param("..*\n" * 999, "line 1: this grid is past the limit of 255 rows", id="tall"),
        pytest.param("\n" + ".*" * 2**20, "line 2: this is past the limit", id="wide"),
        ("4x3x1\n0000\n0011\n001H\n", "line 1: this holds no full layout"),
        ("4x3x1\nMHHH\nHHHH\nHHHM\n", "line 1: the mine count is given as 1"),
        ("4x3x1\nHHHH\nHHHM\n", "line 1: the header gives 3 rows, but 2 follow"),
        ("4x2x1\nHHHH\nHHHM\nHHHH\n", "line 4: the header gives only 2 rows"),
        ("4x3x1\nHHHH\nHHH\nHHHM\n", "line 3: this row has 3 squares"),
        ("04 03 00 02 03 02", "line 1: this MBF board's count is 2 mines"),
        (bytes([4, 3, 0, 2, 3, 2]), ": this MBF board's count is 2 mines"),
        (bytes([4, 3, 0, 2, 3, 2, 3, 2]), ": the mine 3,2 is listed twice"),
        (bytes([4, 3, 0, 1, 4, 2]), ": the mine 4,2 is off the 4x3 board"),
        ("4x3:0,0,u001\n4x3:3,2,u001\n", "line 2: the start 3,2 is on a mine"),
        ("4x3:0,0,u001\n4y3:0,0,u001\n", "line 2: .* is not a whole ID"),
        ("4x3:0,0,u00", "line 1: a 4x3 layout takes 3 digits, but this has 2"),
        ("3x3:u00f", "line 1: a mine lies past the last square"),
        ("4x3n2:u001", "line 1: the mine count is given as 2"),
        ("9x9:r10,u,4f2a", "line 1: .*holds no layout"),
        ("9x9n10#12345", "line 1: .*holds no layout"),
        ("999999x999999:u0", "line 1: the size is 999999x999999"),
        ("b=43&m=00z", "line 1: the layout has 'z'"),
        ("b=43&m=008&start=12", "line 1: the start 0,3 is off"),
        ("b=4&m=008", "line 1: b= must be"),
        (
            '[{"width":4,"height":3,"mines":[]},\n{"width":4,"mines":[]}]',
            "line 2: height is missing",
        ),
        ('{"width":4,"height":3,"mines":10}', "line 1: mines must say where the mines are"),
        ('{"width":4,"height":3,"mines":[[-1,0]]}', "line 1: the mine -1,0 is off"),
        ('{"width":4,"height":3,"mines":[[1.5,0]]}', "line 1: a mine's x must be a whole number"),
        ('{"width":4,"width":5,"height":3,"mines":[]}', "line 1: .*width is given twice"),
        ('{"width":4,"height":3,"mines":[],"mine_count":1}', "line 1: the mine count is given as"),
        ('[{"width":4,"height":3,"mines":[]}\n', "line 2: .*the list is cut off"),
        ('\n{"width":4,\n"height" 3}', "line 3: this is not valid JSON"),
        (f"{HEADER}\n4,3,0,0,[[3,2]]\n", "line 2: .*double quotes"),
        (f"{HEADER}\n\n4,3,0\n", "line 3: this row has 3 cells, but the header has 5"),
        (f"{HEADER}\n4,3,0,,x0010\n", "line 2: only start_x is given"),
        (
            f"{HEADER}\n4,3,0,0,1.2E+30\n",
            "line 2: .*a spreadsheet has turned the hex into a number",
        ),
        ("width,height\n4,3\n", "line 1: the header needs exactly one mines column"),
        ("", " holds no board"),
        ("Dear diary,\nnothing today.\n", " holds no board"),
        (b"\x89PNG\r\n\x1a\n\0\0" + bytes(30_000), " holds no board"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, text, message):
    with pytest.raises(BadInputError, match=rf"board\.dat(, )?{message}"):
        read(text)


def test_titles_or_blank_lines_part_grids(read):
    wide = Board.from_mines(6, 1, [(0, 0)])
    assert read("One\nS...\n....\n...*\nTwo\n....\n....\n...*\n\n*.....") == [STARTED, BARE, wide]


def test_a_files_name_gives_mbf_its_start(read):
    assert read(bytes([4, 3, 0, 1, 3, 2]), "Level_START_1_2.abf") == [Board(BARE.layout, (1, 2))]
    with pytest.raises(BadInputError, match="by its name: the start 3,2 is on a mine"):
        read(bytes([4, 3, 0, 1, 3, 2]), "start-3-2.mbf")


def test_every_kind_of_source(tmp_path, monkeypatch, caplog):
    (tmp_path / "deep").mkdir()
    rows = made_up_bank(tmp_path / "deep" / "bank", 9, 9, [(4, 4)], 1)
    (tmp_path / "a.txt").write_text("Title\n" + SAMPLES["text"])
    (tmp_path / "readme").write_text("Our boards")
    (tmp_path / ".hidden").write_text(SAMPLES["text"])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"4x3:001")))
    long_id = "64x64:u" + "0" * 1024  # longer than a file's name may be
    found = list(read_boards([str(tmp_path), "-", "04 03 00 01 03 02", long_id]))
    empty = Board.from_mines(64, 64, [])
    assert [one.board for one in found] == [STARTED, board_of(rows[0]), BARE, BARE, empty]
    assert [one.origin.removeprefix(str(tmp_path)) for one in found[:3]] == [
        "/a.txt, line 2",
        "/deep/bank, row 0",
        "standard input, line 1",
    ]
    assert "readme, which holds no board" in caplog.text


def test_what_is_not_there_or_too_large(tmp_path):
    with pytest.raises(BadInputError, match="no such file"):
        list(read_boards([str(tmp_path / "missing.json")]))
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(reading.FILE_LIMIT + 1)
    with pytest.raises(BadInputError, match="larger than the limit"):
        list(read_boards([str(tmp_path / "huge")]))


def test_reading_imports_no_llvm():
    code = (
        "import sys; from minebank.formats.reading import read_boards; "
        "assert list(read_boards(['S.\\n.*\\n'])); sys.exit('llvmlite' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

"""What each format writes, and that it reads back."""

import csv
import json
import random
import re
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import pytest
from made_up import made_up_bank, made_up_rows
from programs import sgt_mines

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import pack
from minebank.formats import labels
from minebank.formats.programs.links import link
from minebank.formats.programs.tatham import parse_id, tatham_id
from minebank.formats.reading import read_boards, read_data
from minebank.formats.writing import FORMATS, export_bank, write_pack
from minebank.pipeline.bank.rows import board_of, make_rows

EXAMPLE = Board.from_mines(4, 3, [(3, 2)], (0, 0))
VARIANTS = [(name, False) for name in FORMATS]
VARIANTS += [(name, True) for name, form in FORMATS.items() if form.has_compact]


def read(*sources):
    return [found.board for found in read_boards(map(str, sources))]


def example_rows():
    grade = {"technique": 0, "bbbv": 1, "openings": 1}
    grade |= {"pair_rounds": 0, "search_rounds": 0, "count_rounds": 0}
    return make_rows(
        Grid(4, 3), pack(EXAMPLE.layout[None]), start_x=0, start_y=0, mine_count=1, **grade
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("text", b"S...\n....\n...*\n"),
        ("mbf", bytes.fromhex("04 03 00 01 03 02")),
        ("mine", b"4x3x1\n0000\n0011\n001M\n"),
        ("tatham", b"4x3:0,0,u001\n"),
        ("url", b"https://davidnhill.github.io/JSMinesweeper/index.html?b=43&m=008#start-0-0\n"),
    ],
)
def test_the_example_is_written_as_other_programs_expect(tmp_path, name, expected):
    out = tmp_path / "out"
    write_pack([example_rows()], FORMATS[name], out)
    if FORMATS[name].folder:
        out /= f"000001-{EXAMPLE.id}-start-0-0.{name}"
    assert out.read_bytes() == expected


@pytest.mark.parametrize(("name", "compact"), VARIANTS)
def test_every_format_round_trips(tmp_path, name, compact):
    dice, most = random.Random(name), FORMATS[name].longest_side
    sizes = [(1, 1), (1, 9), (9, 1), (9, 9), (16, 16), (30, 16), (16, 30), (most, 3), (4, most)]
    sizes += [(dice.randint(2, 40), dice.randint(2, 40)) for _ in range(25)]
    sizes += [(most, most - 1), (most - 1, most)]  # 255 and 254 look like a byte-order mark
    batches = [
        made_up_rows(w, h, [(dice.randrange(w), dice.randrange(h))], 2, seed, dice.random())
        for seed, (w, h) in enumerate(sizes)
    ]
    write_pack(batches, FORMATS[name], tmp_path / "out", compact=compact)
    assert read(tmp_path / "out") == [board_of(row) for rows in batches for row in rows]


@pytest.mark.parametrize(("name", "compact"), VARIANTS)
def test_mangled_bytes_give_boards_or_a_short_error(tmp_path, name, compact):
    out = tmp_path / "out"
    write_pack([made_up_rows(7, 5, [(1, 1)], 2)], FORMATS[name], out, compact=compact)
    whole = (min(out.iterdir()) if out.is_dir() else out).read_bytes()
    dice, refused = random.Random(name), 0
    for _ in range(400):
        data = bytearray(whole)
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(data) + 1)
            junk = [b"", dice.randbytes(2), bytes([dice.choice(whole)]), b"9" * 5000, b"[" * 3000]
            junk += [b"\n", b'"', b"-", b"null", b"1e999", "٣²".encode(), data[at:][:20]]
            data[at : at + dice.choice([0, 1, 1, 1, 7, len(data)])] = dice.choice(junk)
        try:
            list(read_data(bytes(data), "sample", f"sample.{name}"))
        except BadInputError as error:
            refused += 1
            assert str(error).startswith("sample")
            assert str(error).isprintable() and len(str(error)) < 400
    assert refused > (30 if name == "svg" else 100)  # most of which is the picture


def test_json_holds_the_row(tmp_path):
    write_pack([example_rows()], FORMATS["json"], tmp_path / "out")
    head = {"width": 4, "height": 3, "start": [0, 0], "mines": [[3, 2]], "id": EXAMPLE.id}
    grade = {"mine_count": 1, "technique": "single", "bbbv": 1, "openings": 1}
    grade |= {"pair_rounds": 0, "search_rounds": 0, "count_rounds": 0}
    assert json.loads((tmp_path / "out").read_text()) == [head | grade]


@pytest.mark.parametrize("compact", [False, True])
def test_a_spreadsheet_would_leave_csv_text_alone(tmp_path, compact):
    rows = example_rows()  # its mines are 0010 in hex
    rows["id"] = b"12e4567890123456"
    write_pack([rows], FORMATS["csv"], tmp_path / "out", compact=compact)
    [row] = csv.DictReader((tmp_path / "out").read_text().splitlines())
    assert (row["id"], row["mines"]) == ("x12e4567890123456", "x0010" if compact else "[[3,2]]")


def test_sqlite_finds_a_start_by_its_index(tmp_path):
    rows = made_up_bank(tmp_path / "bank", 9, 7, [(0, 0), (3, 4)], 5)
    export_bank(tmp_path / "bank", "sqlite", tmp_path / "out")
    query = "SELECT position, id, mines FROM boards WHERE start_x = 3 AND start_y = 4"
    with closing(sqlite3.connect(tmp_path / "out")) as database:
        assert "USING INDEX" in database.execute(f"EXPLAIN QUERY PLAN {query}").fetchone()[-1]
        position, name, mines = database.execute(query).fetchone()
    board = board_of(rows[5])
    assert (position, name, json.loads(mines)) == (6, board.id, [list(m) for m in board.mines])


def test_a_format_refuses_a_size_before_writing(tmp_path):
    made_up_bank(tmp_path / "bank", 101, 3, [(0, 0)], 1)
    with pytest.raises(BadInputError, match="cannot hold a 101x3 board"):
        export_bank(tmp_path / "bank", "url", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["bank"]


@pytest.mark.parametrize("name", ["json", "sqlite", "mbf"])
def test_a_failed_export_leaves_the_earlier_one(tmp_path, name):
    def failing():
        yield made_up_rows(5, 5, [(0, 0)], 3)
        raise OSError("the disk is full")

    write_pack([example_rows()], FORMATS[name], tmp_path / "out")
    with pytest.raises(OSError, match="full"):
        write_pack(failing(), FORMATS[name], tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert read(tmp_path / "out") == [EXAMPLE]


def test_a_folder_replaces_an_earlier_export_but_nothing_else(tmp_path):
    write_pack([made_up_rows(5, 5, [(0, 0)], 3)], FORMATS["mine"], tmp_path / "out")
    write_pack([example_rows()], FORMATS["mbf"], tmp_path / "out")
    assert read(tmp_path / "out") == [EXAMPLE]
    (tmp_path / "out" / "notes.txt").write_text("mine")
    with pytest.raises(BadInputError, match=r"holds notes\.txt"):
        write_pack([example_rows()], FORMATS["mbf"], tmp_path / "out")


def test_the_games_own_masked_ids():
    masked = "9x9:0,3,m60377baf7cf46316c7e40"
    mines = [(2, 0), (6, 0), (0, 1), (5, 1), (6, 2), (6, 3), (3, 4), (2, 6), (2, 7), (8, 8)]
    assert parse_id(masked) == Board.from_mines(9, 9, mines, (0, 3))
    assert tatham_id(parse_id(masked), masked=True) == masked
    dense = parse_id("9x9:4,4,m00b7d48a3e0231c419200")
    assert np.packbits(dense.layout).tobytes().hex() == "fcfa08b4483c12b0703c00"


def test_masked_ids_round_trip_at_every_spare_bit_count():
    for width in range(1, 34):
        board = board_of(made_up_rows(width, 11, [(0, 0)], 1, density=0.5)[0])
        assert parse_id(tatham_id(board, masked=True)) == board


def test_sgt_mines_accepts_exported_ids(tmp_path):
    program = sgt_mines()
    sizes = [(3, 3), (9, 9), (7, 5), (30, 16), (64, 64)]
    write_pack(
        [made_up_rows(*size, [(0, 0)], 1) for size in sizes], FORMATS["tatham"], tmp_path / "a"
    )
    ids = (tmp_path / "a").read_text().split()

    def accepts(game):
        return not subprocess.run(
            [program, "--generate", "1", game], capture_output=True
        ).returncode

    assert [accepts(game) for game in ids] == [True] * len(sizes)
    assert not accepts(ids[1][:-1])


@pytest.mark.parametrize(
    ("size", "code"), [((9, 9), "1"), ((16, 16), "2"), ((30, 16), "3"), ((100, 5), "100005")]
)
def test_a_links_size(size, code):
    assert re.search(r"b=(\d+)", link(Board.from_mines(*size, [])))[1] == code


def test_labels_count_rows_from_the_bottom():
    names = {(0, 3): "A1", (1, 2): "B2", (25, 0): "Z4", (26, 0): "AA4", (52, 3): "BA1"}
    for square, name in names.items():
        assert labels.label(square, 4) == name
        assert labels.parse_label(name.lower(), 60, 4) == square
    assert labels.parse_start("3,2", 4, 4) == labels.parse_start("D2", 4, 4) == (3, 2)
    board = labels.board_from_hazards("4x4", "B2, d3,A4", "A1")
    assert board == Board.from_mines(4, 4, [(1, 2), (3, 1), (0, 0)], (0, 3))


@pytest.mark.parametrize(
    ("hazards", "start", "message"),
    [
        ("E1", None, "E1 is off the 4x4 board, whose squares go from A1 to D4"),
        ("A0", None, "A0 is off"),
        ("B2,b2", None, "B2 is listed twice"),
        ("2B", None, "not a square"),
        ("", None, "no hazard"),
        ("B2", "B2", "start B2 is on a hazard"),
        ("B2", "4,0", "start 4,0 is off"),
    ],
)
def test_a_faulty_map(hazards, start, message):
    with pytest.raises(BadInputError, match=message):
        labels.board_from_hazards("4x4", hazards, start)

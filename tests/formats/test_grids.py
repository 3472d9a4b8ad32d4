"""Boards, positions and puzzles on other grids, in every format."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from command import run_here
from tilings import OCTAGONS, cells, random_shape

import minebank
from minebank import BadInputError, Board, Game, Grid
from minebank.formats.choices import parse_choices
from minebank.formats.programs.own_links import shared_id, with_check
from minebank.formats.reading import read_boards
from minebank.formats.text.boards import grid_text
from minebank.formats.text.positions import read_position
from minebank.formats.writing import FORMATS

DATA = Path(__file__).parent / "data"
BORDERED = Grid(7, 6, gaps=[(x, y) for x in range(7) for y in range(6) if x == 6 or y in (0, 5)])
GRIDS = [
    Grid(6, 6, "hex"),
    Grid(6, 6, wrap=True),
    Grid(8, 6, "triangle", wrap=True),
    Grid(6, 6, OCTAGONS),
    random_shape(1, 8, 6, "hex"),
    random_shape(2, 8, 7),
    BORDERED,
]
SMALL = {"width": 4, "height": 4, "mines": [[3, 2]]}
NOTCHED = "###.\n####\n.###\n"


def laid(grid, seed, mines):
    start, *rest = random.Random(seed).sample(sorted(cells(grid)), mines + 1)
    return Board.from_mines(*grid.size, rest, start, grid=grid)


def solvable(grid):
    boards = (laid(grid, seed, 3) for seed in range(200))
    return next(board for board in boards if minebank.grade(board).technique != "guess")


def read(text, *read_as, **grid):
    return [found.board for found in read_boards([text], parse_choices(read_as, **grid))]


def run(*words):
    return run_here(list(map(str, words)))


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    """A bank of one board for each grid, and a plain one first."""
    folder, made = tmp_path_factory.mktemp("banks"), {}
    for number, grid in enumerate([Grid(6, 6), *GRIDS]):
        made[path := folder / f"{number}.parquet"] = board = solvable(grid)
        assert minebank.import_boards(board, out=path).boards == 1
    return made


@pytest.mark.parametrize(
    ("name", "compact"),
    [(name, False) for name, form in FORMATS.items() if not form.only_plain]
    + [(name, True) for name, form in FORMATS.items() if form.has_compact],
)
def test_an_export_of_mixed_grids_reads_back(banks, tmp_path, name, compact):
    for order in (1, -1):  # the second also replaces the first
        minebank.export(list(banks)[::order], out=tmp_path / "out", format=name, compact=compact)
        assert list(minebank.read_boards(tmp_path / "out")) == list(banks.values())[::order]
    assert minebank.verify(tmp_path / "out").ok


def test_an_export_to_a_bank_keeps_the_grid_and_exclude_knows_it(banks, tmp_path):
    for number, (path, board) in enumerate(banks.items()):
        minebank.export(path, out=(out := tmp_path / f"{number}.parquet"))
        assert [one.id for one in minebank.read_boards(out)] == [board.id]
    done = minebank.export(list(banks), out=tmp_path / "rest.json", exclude=list(banks)[1:])
    assert (done.boards, done.excluded) == (1, len(GRIDS))


def test_a_database_is_updated_from_one_grid_to_another(banks, tmp_path):
    plain, hexagons, *_ = banks
    with closing(sqlite3.connect(out := tmp_path / "app.sqlite")) as database:
        database.execute("CREATE TABLE scores (seconds)")
    for source in (plain, hexagons, plain):
        minebank.export(source, out=out)
        assert list(minebank.read_boards(out)) == [banks[source]]


@pytest.mark.parametrize("name", [name for name, form in FORMATS.items() if form.only_plain])
def test_other_programs_formats_refuse_before_they_write(banks, tmp_path, name):
    with pytest.raises(BadInputError, match=f"{name}.*6x6 hex"):
        minebank.export(list(banks)[:2], out=tmp_path / "out", format=name)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_dataframe_keeps_the_grid(banks, tmp_path):
    minebank.export(list(banks), out=tmp_path / "pack.json")
    frame = pd.DataFrame(json.loads((tmp_path / "pack.json").read_text()))
    frame.to_csv(tmp_path / "a")
    frame.to_json(tmp_path / "b")
    frame.to_parquet(tmp_path / "c")
    for name in "abc":
        assert list(minebank.read_boards(tmp_path / name)) == list(banks.values())


def test_a_banks_rows_without_its_metadata_are_not_taken_for_plain(banks, tmp_path):
    path, board = list(banks.items())[1]
    pd.read_parquet(path).to_parquet(out := tmp_path / "rows.parquet")
    with pytest.raises(BadInputError, match="6x6 hex"):
        read(out)
    assert read(out, grid="hex") == [board]


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_our_ids_links_and_numbers_are_read(grid):
    board = laid(grid, 3, grid.cell_count * 3 // 4)
    link = f"https://example.com/play/#{with_check(shared_id(board))}"
    for text in (shared_id(board), link, f"Try {link}.\n", json.dumps([link])):
        assert read(text) == [board]
    fields = {"grid": grid.as_json(), "numbers": board.numbers.tolist(), "start": board.start}
    assert read(json.dumps(fields)) == [board]
    trimmed = "\n".join(line.rstrip() for line in grid_text(board).splitlines())
    assert read(trimmed) == read(str(board), grid=grid) == [board]


def test_an_id_that_lost_part_of_its_grid_is_refused():
    whole = shared_id(laid(GRIDS[2], 1, 5))
    for text in (whole.removeprefix("triangle-"), f"#{with_check(whole)}".replace("ian", "")):
        with pytest.raises(BadInputError):
            read(text)


@pytest.mark.parametrize(
    ("key", "value", "grid"),
    [
        ("geometry", "hex", Grid(4, 4, "hex")),
        ("grid", "triangle", Grid(4, 4, "triangle")),
        ("wrap", True, Grid(4, 4, wrap=True)),
        ("Topology", "torus", Grid(4, 4, wrap=True)),
    ],
)
def test_a_key_that_names_one_of_our_grids_is_honoured(key, value, grid):
    matrix = {"grid": [[0] * 4, [0] * 4, [0, 0, 0, 1], [0] * 4]}
    rows = "S...\n....\n...*\n....\n"
    for text in [
        json.dumps(SMALL | {key: value}),
        json.dumps({key: value, "levels": [SMALL, matrix]}),
        json.dumps(SMALL | {"settings": {key: value}}),
        f'width,height,mines,{key}\n4,4,"[[3,2]]",{value}\n',
        f"{key}: {value}\n{rows}\n{rows}",
    ]:
        assert {(board.grid, *board.mines) for board in read(text)} == {(grid, (3, 2))}
    for text in (f"{key} = {value}\n4x3:u001\n", f"{rows}\n{key}: {value}\n{rows}"):
        with pytest.raises(BadInputError, match="grid"):
            read(text)


def test_each_board_of_an_object_has_its_own_grid():
    text = json.dumps(
        {"a": SMALL | {"grid": {"kind": "hex"}}, "b": SMALL, "c": SMALL | {"gaps": [[0, 1]]}}
    )
    grids = [Grid(4, 4, "hex"), Grid(4, 4), Grid(4, 4, gaps=[(0, 1)])]
    assert [board.grid for board in read(text)] == grids
    assert read(json.dumps(SMALL | {"grid": {"rows": 4, "cols": 4}}))[0].grid.plain


@pytest.mark.parametrize(
    "keys",
    [
        {"grid": {"kind": "pentagon"}},
        {"grid": {"kind": "hex", "wrpa": True}},
        {"grid": {"kind": "hex", "wrap": "yes"}},
        {"grid": {"gaps": [[3, 2]]}},
        {"grid": {"gaps": [[4, 0]]}},
        {"grid": '{"kind": "hex"'},
        {"grid": {"kind": "hex"}, "geometry": "square"},
        {"geometry": "hex", "layout": "even-q"},
        {"wrap": True, "wrapY": False},
        {"wrapX": True},
    ],
    ids=str,
)
def test_keys_that_name_no_one_grid_are_refused(keys):
    with pytest.raises(BadInputError):
        read(json.dumps(SMALL | keys))


def test_the_advice_for_a_strange_key_works():
    text = json.dumps(SMALL | {"tiling": "honeycomb"})
    assert all(word in run("audit", text).stderr for word in ("--grid", "ignore=tiling"))
    assert read(text, "ignore=tiling", grid="hex")[0].grid.kind == "hex"


@pytest.mark.parametrize(
    "text",
    [
        "S..\n...*\n ...\n",
        "S...\n...*\n....\n",
        "Level 1\n4x3\nS . .\n . . . *\n  . . .\nmines: 1\n",
        "S,.,.,\n.,.,.,*\n,.,.,.\n",
        '{"map": ["S.. ", "...*", " ..."]}',
        '{"width": 4, "height": 3, "mines": [[3, 1]], "start": [0, 0]}',
    ],
)
def test_options_give_the_grid_of_a_typed_board(text):
    grid = Grid(4, 3, "hex", gaps=[(3, 0), (0, 2)])
    assert read(text, grid="hex", shape=NOTCHED) == [
        Board.from_mines(4, 3, [(3, 1)], (0, 0), grid=grid)
    ]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("4x3:0,0,u001", {"grid": "hex"}),
        ("04 03 00 01 03 02", {"wrap": True}),
        ("4x3x1\nHHHH\nHHHH\nHHHM\n", {"grid": "hex"}),
        ('["4x3:0,0,u001"]', {"shape": NOTCHED}),
        (json.dumps(SMALL | {"geometry": "square"}), {"grid": "hex"}),
        (json.dumps(SMALL | {"grid": {"kind": "hex"}}), {"wrap": True}),
        (grid_text(laid(GRIDS[0], 1, 5)), {"grid": "triangle"}),
        (json.dumps(SMALL), {"shape": NOTCHED}),
        ("S..*\n....\n ...\n", {"shape": NOTCHED}),
        (" S..\n...*\n ...\n", {"shape": NOTCHED}),
        ("S..\n...*\n", {"shape": NOTCHED}),
        ("S..\n...*\n ...\n...\n", {"shape": NOTCHED}),
    ],
)
def test_a_file_on_another_grid_than_is_given_is_refused(text, given):
    for job in (read, minebank.audit):
        with pytest.raises(BadInputError):
            job(text, **given)


@pytest.mark.parametrize("grid", [*GRIDS, Grid(12, 8, "triangle")], ids=str)
def test_hint_reads_the_rows_of_a_game(grid):
    for seed in range(12):
        board = laid(grid, seed, grid.cell_count * (1 + seed % 6) // 7)
        game = Game(board, rules="classic")
        for square in sorted(cells(grid) - set(board.mines))[seed % 2 :: 2]:
            game.reveal(square)
        rows, numbers = game.rows, board.numbers
        by_words = (
            {"grid": grid.kind, "wrap": grid.wrap} if grid.kind != "drawn" else {"grid": grid}
        )
        for source, choices in [
            (rows, parse_choices((), grid=grid)),
            ("\n".join(row.rstrip() for row in rows), parse_choices((), grid=grid)),
            ("\n".join(rows), parse_choices(["gap=blank"] * bool(grid.gaps), **by_words)),
        ]:
            if grid is BORDERED and not choices.grid.size:
                continue  # blank lines around a grid are no part of it
            found = read_position(source, choices)
            assert found.grid == grid
            for x, y in cells(grid):
                assert found.shown[y, x] == (-1 if rows[y][x] in "#F" else numbers[y, x])
    hints = minebank.hint(rows, grid=grid, mines=board.mine_count, odds=True)
    assert set(hints.mines) <= set(board.mines)
    assert set(hints.safe) <= cells(grid) - set(board.mines)


def test_numbers_above_nine_are_letters():
    rows = ["#####", "##c##", "#####"]
    assert list(
        minebank.hint(["#######"] * 2 + ["###c###"] + ["#######"], grid="triangle").mines
    ) == [*Grid(7, 4, "triangle").neighbours((3, 2))]
    with pytest.raises(BadInputError, match="'C'"):
        minebank.hint(rows, grid="hex")


def test_a_puzzle_with_gaps():
    path = DATA / "puzzle-with-holes.txt"
    assert "gap=#" in run("audit", path).stderr
    (puzzle,) = minebank.audit(path, read_as="gap=#")
    assert (puzzle.mines, puzzle.grid.gaps) == (
        ((3, 0), (2, 1), (2, 2), (3, 3)),
        ((0, 0), (4, 0), (0, 3), (4, 3)),
    )
    (again,) = minebank.audit(json.dumps([puzzle.as_json()]), mines=4)
    assert (again.mines, again.grid) == (puzzle.mines, puzzle.grid)
    assert not set(minebank.hint(path, read_as="gap=#").safe) & set(puzzle.grid.gaps)
    for given, name in [({"grid": "hex"}, "5x4 hex"), ({"wrap": True}, "wrapped")]:
        for source, words in [(path, "gap=#"), (puzzle.url, None)]:
            with pytest.raises(BadInputError, match=name):
                minebank.audit(source, read_as=words, **given)


def test_the_commands_take_a_grid(tmp_path):
    (typed := tmp_path / "typed.txt").write_text("S..\n...*\n ...\n")
    (shape := tmp_path / "shape.txt").write_text(NOTCHED)
    flags, (board,) = ["--grid", "hex", "--shape", shape], read(typed, grid="hex", shape=shape)
    audited = run("audit", typed, *flags, "--start", "1,0", "--json").stdout
    assert [one.id for one in read(audited)] == [board.id] == [json.loads(audited)[0]["id"]]
    done = run("import", typed, *flags, "--out", tmp_path / "bank.parquet", "--json")
    assert json.loads(done.stdout)["grid"] == board.grid.as_json()
    assert read(tmp_path / "bank.parquet") == [board]
    assert "gap" in run("audit", typed, *flags, "--start", "3,0").stderr
    hinted = run("hint", "000\n001#\n 0##\n", *flags, "--json")
    assert json.loads(hinted.stdout)["safe"] == [[2, 2]]
    mixed = run("import", typed, "4x3:0,0,u001", *flags, "--out", tmp_path / "mixed.parquet")
    assert mixed.returncode == 2


@pytest.mark.parametrize("name", ["tri", "cairo.toml", "Penrose rhombs", "drawn"])
def test_a_grid_of_an_unknown_name_is_refused(name):
    with pytest.raises(BadInputError, match="cannot honour"):
        read(json.dumps(SMALL | {"grid": name}))
    assert read(json.dumps(SMALL | {"grid": "4x4"}))[0].grid.plain


@pytest.mark.parametrize("word", ["hexa", "Hexagon", "triangles", "torus", "wrapped"])
def test_a_grids_other_name_before_an_id_is_no_label(word):
    with pytest.raises(BadInputError, match="grid"):
        read(f"{word}-4x4:0,0,u0010")
    assert read("tricky-4x4:0,0,u0010") == read("4x4:0,0,u0010")


CUT = [[1, 1, 1, 0], [1] * 4, [1] * 4, [0, 1, 1, 1]]
CUT_ROWS = ["###.", "####", "####", ".###"]


@pytest.mark.parametrize(
    ("key", "mask"),
    [
        ("mask", CUT),
        ("mask", CUT_ROWS),
        ("shape", CUT),
        ("isActive", [[bool(cell) for cell in row] for row in CUT]),
        ("cell_mask", [1 - cell for row in CUT for cell in row]),
    ],
)
def test_a_mask_that_cuts_out_a_shape_is_not_passed_over(key, mask, tmp_path, caplog):
    record = SMALL | {"start": [0, 0], key: mask}
    pd.DataFrame([record]).to_parquet(stored := tmp_path / "boards.parquet")
    for source in (json.dumps(record), pd.DataFrame([record]).to_csv(index=False), stored):
        with pytest.raises(BadInputError, match=f"gaps.*ignore={key.lower()}"):
            read(source)
        assert read(source, f"ignore={key}")[0].grid.plain
    (shape := tmp_path / "shape.txt").write_text("\n".join(CUT_ROWS))
    assert read(json.dumps(record), shape=shape)[0].grid == Grid(4, 4, gaps=[(3, 0), (0, 3)])
    assert not caplog.text
    assert read(json.dumps(SMALL | {key: mask}))[0].grid.plain
    assert "gaps" in caplog.text


@pytest.mark.parametrize("shown", [[(0, 0), (1, 0)], [(3, 2)], []])
def test_a_mask_of_open_squares_or_of_mines_is_no_shape(shown, caplog):
    mask = [[int((x, y) in shown) for x in range(4)] for y in range(4)]
    assert read(json.dumps(SMALL | {"start": [0, 0], "mask": mask}))[0].grid.plain
    assert not caplog.text


def test_a_board_with_no_grid_line_after_one_that_has_is_refused():
    first, second = laid(GRIDS[0], 1, 5), laid(Grid(6, 6), 2, 5)
    with pytest.raises(BadInputError, match=r"line 9.*line 1"):
        read(f"{grid_text(first)}\n{grid_text(second)}")
    assert read(f"{grid_text(first)}\n{grid_text(second, with_grid=True)}") == [first, second]


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_what_show_prints_is_read_back(grid):
    board = laid(grid, 1, 5)
    assert read(str(minebank.show(board))) == [board]

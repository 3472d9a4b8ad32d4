import json
from xml.etree import ElementTree

import numpy as np
import pytest
from browser import chromium
from tilings import OCTAGONS, RING

import minebank
from minebank import BadInputError, Board, Game, Grid
from minebank.engine.drawing import Drawing
from minebank.engine.grids.squares import squares_of
from minebank.pipeline.review.pictures import close_up

GRIDS = [RING, Grid(8, 6, "hex", wrap=True), Grid(12, 6, "triangle"), Grid(12, 6, OCTAGONS)]


def fair_board(grid):
    draw = np.random.default_rng(1)
    while True:
        layout = (draw.random(grid.cells.shape) < 0.15) & grid.cells
        board = Board(layout, grid=grid)
        for start in squares_of(board.numbers == 0)[:1]:
            board = Board(layout, start, grid=grid)
            if next(iter(minebank.audit(board))).as_json()["tier"] and hidden(Game(board)):
                return board


def hidden(game):
    return [(x, y) for y, row in enumerate(game.rows) for x, at in enumerate(row) if at == "#"]


def lost_game(board):
    game = Game(board, rules="classic")
    game.toggle_flag(board.mines[0])
    game.reveal(board.mines[-1])
    return game


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_the_steps_that_show_gives_win_and_review_finds_them_sure(grid, tmp_path):
    board = fair_board(grid)
    shown = minebank.show(board, steps=True, out=tmp_path / "board.svg")
    assert shown.board == board and str(grid) in str(shown) and "is won" in str(shown)
    assert ElementTree.parse(tmp_path / "board.svg").find(".//*[@class='lines']") is not None
    game = Game(board, rules="classic")
    for step in shown.steps:
        if not step.mine and step.square in hidden(game):
            game.reveal(step.square)
    reviewed = minebank.review(game)
    assert reviewed.result == "won" and {move.verdict for move in reviewed.moves} == {"sure"}


def test_flags_give_the_grid_of_a_file_that_states_none(run, tmp_path):
    board = fair_board(Grid(8, 6, "hex", wrap=True))
    stated = {"width": 8, "height": 6, "start": board.start, "mines": board.mines}
    (tmp_path / "board.json").write_text(json.dumps(stated))
    (tmp_path / "moves.csv").write_text("action,x,y\nreveal,{},{}\n".format(*board.mines[-1]))
    game = Game(board, rules="classic")
    game.reveal(board.mines[-1])
    (tmp_path / "game.json").write_text(json.dumps(game.save() | {"board": stated}))
    flags, expected = ("--grid", "hex", "--wrap", "--json"), minebank.review(game).as_json()
    assert json.loads(run("show", "board.json", *flags).stdout)["id"] == board.id
    assert (
        json.loads(run("review", "board.json", "--moves", "moves.csv", *flags).stdout) == expected
    )
    assert json.loads(run("review", "game.json", *flags).stdout) == expected
    for call, source in (minebank.show, board), (minebank.show, "builtin"), (minebank.review, game):
        with pytest.raises(BadInputError, match="triangle"):
            call(source, grid="triangle")


def test_a_players_own_start_keeps_the_grid(tmp_path):
    board, moves = fair_board(RING), tmp_path / "moves.csv"
    moves.write_text("action,x,y\nreveal,{},{}\n".format(*board.mines[0]))
    reviewed = minebank.review(board, moves=moves, own_start=True, out=tmp_path / "review.html")
    assert reviewed.moves[0].risk == pytest.approx(board.mine_count / RING.cell_count, abs=1e-3)


def test_a_close_up_takes_the_short_way_across_an_edge():
    drawing = Drawing(np.zeros((20, 30), np.int8), grid=Grid(30, 20, wrap=True))
    columns, rows = close_up(drawing, [(29, 10), (1, 10)], 7).places.rulers()
    assert list(columns) == [27, 28, 29, 0, 1, 2, 3] and list(rows) == list(range(7, 14))


def test_the_page_covers_each_hidden_cell_where_it_is_drawn(tmp_path):
    boxes = "all => all.map(u => u.getBBox()).map(b => [b.x, b.y, b.x + b.width, b.y + b.height])"
    with chromium() as browser:
        page = browser.new_page()
        for number, grid in enumerate(GRIDS):
            board, out = fair_board(grid), tmp_path / f"{number}.html"
            minebank.review(lost_game(board), out=out)
            page.goto(out.as_uri())
            places = Drawing.of_board(board).places
            outlines = map(places.outline, places.of(hidden(Game(board))))
            expected = [[*np.min(corners, 0), *np.max(corners, 0)] for corners in outlines]
            assert np.allclose(page.locator("#covers use").evaluate_all(boxes), expected, atol=0.3)


def test_paper_refuses_other_grids_from_every_source_and_writes_nothing(run, tmp_path):
    (tmp_path / "hex.toml").write_text('grid = "hex"\nsize = "6x6"\nmines = 5\n')
    minebank.generate(
        tmp_path / "hex.toml",
        starts=[(2, 2)],
        per_start=2,
        seed=1,
        workers=1,
        out=tmp_path / "bank.parquet",
    )
    run("export", "bank.parquet", "--out", "pack.json")
    assert json.loads(run("show", "bank.parquet", "--json").stdout)["grid"]["kind"] == "hex"
    assert json.loads(run("show", "pack.json", "--json").stdout)["sizes"] == {"6x6 hex": 2}
    before = set(tmp_path.iterdir())
    for words in (
        "print hex.toml",
        "print bank.parquet",
        "print pack.json",
        "print pack.json --seed 1",
        "print --grid hex",
        "puzzles hex.toml",
        "puzzles --grid hex",
    ):
        assert "hex, but" in run(*words.split(), "--out", "paper", code=2).stderr
    for options in {"source": fair_board(GRIDS[1])}, {"like": fair_board(GRIDS[1])}, {"wrap": True}:
        with pytest.raises(BadInputError, match="wrapped, but"):
            minebank.print_kit(out=tmp_path / "paper", **options)
    assert set(tmp_path.iterdir()) == before

"""Other grids in the served game: its levels and IDs, and the page by mouse, finger and keys."""

import random
import shutil
from itertools import chain
from pathlib import Path

import pytest
from browser import chromium
from game_page import Player, game_server, middle, new_context
from node import in_node
from tilings import OCTAGONS, RING, cells, random_shape

import minebank
from minebank import BadInputError, Board, Grid
from minebank.formats.programs.own_links import parse_shared, shared_id, with_check
from minebank.formats.programs.tatham import parse_id
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences
from minebank.play.server import make_app

# Two hooks that fill a rectangle. The mean of a hook's corners lies outside it.
HOOKS = {
    "unit": [0.75, 1.25],
    "repeat": [5, 4],
    "rows": [
        [
            [[0, 0], [4, 0], [4, 1], [1, 1], [1, 3], [1, 4], [0, 4], [0, 3], [0, 1]],
            [[4, 0], [5, 0], [5, 1], [5, 3], [5, 4], [1, 4], [1, 3], [1, 1], [4, 1]],
        ]
    ],
}
GRIDS = [RING, random_shape(2, 8, 6, "hex", True), Grid(8, 4, OCTAGONS, True), Grid(6, 3, HOOKS)]

# Sends a right click to each point, and says which cell took the cursor.
CELLS_HIT = """(points) => points.map(([x, y]) => {
  const board = document.getElementById("board");
  const box = board.getBoundingClientRect();
  const at = {clientX: box.x + x * box.width, clientY: box.y + y * box.height};
  board.dispatchEvent(new MouseEvent("mousedown", {button: 2, ...at}));
  return ["x", "y"].map((axis) => Number(document.activeElement.dataset[axis]));
})"""

# Says of each letter whether it lies inside its cell, and clear of the cell's number.
LETTERS = """async () => {
  const {cellUnder} = await import("/static/board.js");
  return [...document.querySelectorAll("[role=gridcell][data-letter]")].map((cell) => {
    const [box, badge] = [cell.getBoundingClientRect(), getComputedStyle(cell, "::after")];
    const [right = 0, down = 0] = badge.translate.split(" ").map((n) => parseFloat(n) || 0);
    const radius = parseFloat(badge.width) / 2;
    const rim = [...Array(12).keys()].map((turn) => cellUnder({
      clientX: box.x + box.width / 2 + right + radius * Math.cos(turn * Math.PI / 6),
      clientY: box.y + box.height / 2 + down + radius * Math.sin(turn * Math.PI / 6),
    }));
    const clear = !cell.textContent || Math.hypot(right, down) >= 2 * radius;
    return rim.every((under) => under === cell) && clear;
  });
}"""
# Pans as for a hint that names these squares, and says of each whether it or a copy is in sight.
SHOWN = """async (squares) => {
  const {cellAt, withCopies} = await import("/static/board.js");
  const {bringIntoSight, frame, makeRoomFor} = await import("/static/frame.js");
  const cells = squares.map(cellAt);
  makeRoomFor(cells);
  bringIntoSight(cells);
  const sight = frame.getBoundingClientRect();
  const seen = ({left, right, top, bottom}) =>
    left >= sight.left && right <= sight.right && top >= sight.top && bottom <= sight.bottom;
  return cells.map((cell) => withCopies(cell).some((each) => seen(each.getBoundingClientRect())));
}"""


@pytest.fixture(scope="module")
def opened():
    with game_server() as server, chromium() as browser:
        server.run()
        with new_context(browser, 360, 740, touch=True) as context:
            yield server, context


@pytest.fixture
def play(opened):
    (server, context), faults = opened, []

    def play(source=None, **options):
        server.run(source, **options)
        page.goto(server.address)
        player = Player(page, touch=True)
        player.settle()
        return player

    with context.new_page() as page:
        page.on("pageerror", faults.append)
        yield play
    assert not faults


def ringed(player, ring):
    return player.page.locator(f".{ring}").get_attribute("d").count("M")


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_a_link_carries_its_grid_under_its_check(grid):
    start, *mines = random.Random(1).sample(sorted(cells(grid)), 6)
    board = Board.from_mines(*grid.size, mines, start, grid=grid)
    link = with_check(shared_id(board))
    assert parse_shared(f"(https://games.test/#{link}).") == board
    assert parse_shared(shared_id(board, masked=False).upper()) == board
    for at in range(link.index(":")):
        with pytest.raises(BadInputError):
            parse_shared(f"https://games.test/#{link[:at]}{link[at + 1 :]}")
    with pytest.raises(BadInputError):
        parse_id(shared_id(board))


@pytest.mark.parametrize("grid", GRIDS[1:3], ids=str)
def test_a_link_that_is_cut_inside_its_grid_is_called_damaged(grid):
    link = with_check(shared_id(Board.from_mines(*grid.size, [], min(cells(grid)), grid=grid)))
    for end in range(link.index("/") + 2, link.index(":") + 2):
        for read in (lambda text: [parse_shared(text)], minebank.read_boards):
            with pytest.raises(BadInputError, match="link is damaged"):
                list(read(f"https://games.test/#{link[:end]}"))


def test_an_unknown_grid_in_an_id_is_named():
    with pytest.raises(BadInputError, match="unknown grid 'hexa'"):
        list(minebank.read_boards("hexa-wrap-6x6:0,0,m4718c8603"))


def test_a_grid_makes_a_level_of_its_own_that_no_plain_bank_backs():
    menu = make_menu(Preferences(max_wait=0), "expert", wrap=True, mines=99)
    client = make_app(menu).test_client()
    view = client.post("/api/games", json={}).json
    assert view["settings"]["level"] == "custom"
    address = f"/api/games/{view['id']}"
    view = client.post(f"{address}/moves", json={"move": "reveal", "square": [0, 0]}).json
    while view["state"] == "dealing":
        view = client.get(address).json
    assert (view["source"], view["grid"]["wrap"]) == ("fresh", True)
    assert view["rows"][-1][-1].isdigit()


def test_a_bank_brings_its_grid_and_backs_no_other(tmp_path):
    settings = {"size": (6, 6), "mines": 5}
    bank = tmp_path / "hex.parquet"
    minebank.generate(out=bank, grid="hex", starts=[(2, 2)], per_start=2, workers=1, **settings)
    assert make_menu(Preferences(), bank=str(bank)).levels["custom"].grid == Grid(6, 6, "hex")
    with pytest.raises(BadInputError, match="6x6 hex"):
        make_menu(Preferences(), bank=str(bank), **settings)


def test_arrow_keys_reach_every_cell_of_any_shape(tmp_path):
    draw = random.Random(3)
    shapes = [["".join(draw.choices("#  ", k=6)) for _ in range(6)] for _ in range(300)]
    static = Path(minebank.__file__).parent / "play" / "static"
    shutil.copytree(static, tmp_path, dirs_exist_ok=True)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    body = """
        const {step} = await import(data.script);
        return data.shapes.flatMap((rows) => [false, true].map((wrap) => {
          const y = rows.findIndex((row) => row.trim());
          const reached = new Set([`${rows[y].indexOf("#")},${y}`]);
          for (const at of reached) for (const way of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
            reached.add(String(step(rows, wrap, at.split(",").map(Number), ...way)));
          }
          return reached.size;
        }));
    """
    reached = in_node(body, {"script": (tmp_path / "steps.js").as_uri(), "shapes": shapes})
    assert reached == ["".join(rows).count("#") for rows in shapes for _ in range(2)]


@pytest.mark.parametrize("grid", [Grid(6, 4, "triangle"), Grid(4, 3, HOOKS)], ids=str)
def test_a_click_lands_in_the_outline_that_holds_it(play, grid):
    player = play(shared_id(Board.from_mines(*grid.size, [(1, 0)], (0, 0), grid=grid)))
    player.button("Show solution").press("Enter")  # then a click only moves the cursor
    player.settle()
    outlines = {cell: grid.outline(cell) for cell in sorted(cells(grid))}
    across, down = map(max, zip(*chain(*outlines.values()), strict=True))
    points, wanted = [], []
    for cell, corners in outlines.items():
        edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
        inwards = 0.12 if sum(ax * by - bx * ay for (ax, ay), (bx, by) in edges) > 0 else -0.12
        for (ax, ay), (bx, by) in edges:
            share = inwards / abs(complex(bx - ax, by - ay))
            x, y = (ax + bx) / 2 - share * (by - ay), (ay + by) / 2 + share * (bx - ax)
            points.append([x / across, y / down])
            wanted.append(list(cell))
    assert player.page.evaluate(CELLS_HIT, points) == wanted
    # What a cell shows stands inside it too.
    (x, y), box = middle(player.cell(2, 1)), player.box("#board")
    point = [(x - box["x"]) / box["width"], (y - box["y"]) / box["height"]]
    assert player.page.evaluate(CELLS_HIT, [point]) == [[2, 1]]


def test_a_wrapped_shape_is_played_across_its_edges(play):
    grid = Grid(6, 5, wrap=True, gaps=[(3, 2)])
    board = Board.from_mines(6, 5, [(5, 0), (4, 3)], (0, 0), grid=grid)
    player = play(shared_id(board), rules="classic")
    assert player.cell(3, 2).count() == 0
    player.type("ArrowLeft", "ArrowLeft")
    assert player.cell(5, 0).evaluate("cell => cell === document.activeElement")
    assert "1 in row 1 column 1" in player.cell(5, 0).get_attribute("aria-description")
    player.type("ArrowLeft", "ArrowLeft", "ArrowDown", "ArrowDown")
    assert player.cell(3, 3).evaluate("cell => cell === document.activeElement")

    (x, y), (right, _) = middle(player.cell(0, 0)), middle(player.cell(1, 0))
    player.fingers("touchStart", (2 * x - right, y))  # the copy of 5,0
    assert ringed(player, "pointer-near") > 8  # with their copies
    player.wait(400)
    player.fingers("touchEnd")
    player.settle()
    assert player.label(5, 0) == "flag"
    assert player.page.locator(".face[data-mark=F]").count() == 4
    player.hit(x, y)
    assert "hidden" not in [player.label(*at) for at in grid.neighbours((0, 0))]
    for x, y in sorted(cells(grid), key=lambda at: at[::-1]):
        if not board.layout[y, x] and player.label(x, y).startswith("hidden"):
            player.hit(*middle(player.cell(x, y)))
    assert player.status.startswith("You won")
    assert parse_shared(player.page.get_by_label("Board ID").input_value()) == board


def test_a_number_above_9_is_shown_and_chords(play):
    grid = Grid(8, 5, "triangle")
    mines = grid.neighbours((3, 2))
    board = Board.from_mines(8, 5, [*mines[1:], (7, 4)], (3, 2), grid=grid)
    player = play(shared_id(board), rules="classic")
    assert player.label(3, 2) == player.cell(3, 2).text_content() == "11"
    player.flag(*mines[1:])
    assert ringed(player, "cursor-near") == len(grid.neighbours(mines[-1]))
    player.hit(*middle(player.cell(3, 2)))
    assert player.label(*mines[0]).isdigit()
    player.press("Hint")
    assert player.page.locator(".face[data-look~=clue]").count()
    player.press("Rules")
    assert "12" in player.text("#rule-grid")
    assert player.page.locator("#rule-count").is_hidden()


def test_a_finger_held_on_a_number_only_shows_what_it_counts(play):
    grid = Grid(8, 5, "triangle")
    mine, wrong, *_ = grid.neighbours((3, 2))
    player = play(shared_id(Board.from_mines(8, 5, [mine, (7, 4)], (3, 2), grid=grid)))
    player.flag(wrong)
    before = player.rows
    player.fingers("touchStart", middle(player.cell(3, 2)))
    player.wait(400)
    assert ringed(player, "pointer-near") == 12
    assert not player.page.locator(".face[data-look~=pressed]").count()
    player.fingers("touchEnd")
    player.settle()
    assert (player.rows, ringed(player, "pointer-near")) == (before, 0)


@pytest.mark.parametrize("grid", [Grid(14, 8, "triangle"), Grid(12, 6, OCTAGONS)], ids=str)
def test_a_letter_lies_inside_its_cell_and_off_its_number(play, grid):
    player = play(shared_id(minebank.deal((3, 3), grid=grid, mines=14, seed=1).board))
    letters = []
    while len(letters) < 8:
        player.press("Hint")
        letters += player.page.evaluate(LETTERS)
    assert all(letters)


def test_a_reason_too_long_for_its_box_is_cut_into_pages(play):
    player = play("square-wrap-9x9:7,5,ma1225475f4ef0422c8368")
    for _ in range(8):
        player.press("Hint")
    assert "1-2-1" in player.status
    while "is safe" not in player.status:
        assert player.sees(player.page.locator("#status"), "#message")
        assert player.button("Next step").is_enabled()
        player.press("Next step")
    assert player.sees(player.page.locator("#status"), "#message")


def test_a_hint_across_a_wrapped_edge_is_all_in_sight(play):
    grid = Grid(16, 16, "hex", True)
    player = play(shared_id(Board.from_mines(16, 16, [(8, 9)], (8, 8), grid=grid)))
    width = player.box("#board")["width"]
    for squares, zooms in [
        ([(0, 5), (15, 5), (14, 5)], False),
        ([(1, 5), (0, 5), (15, 5), (14, 5)], True),
        ([(5, 0), (5, 15), (5, 14)], False),
    ]:
        assert all(player.page.evaluate(SHOWN, squares))
        assert (player.box("#board")["width"] < width) == zooms


def test_a_shape_that_can_be_tapped_opens_whole_and_the_menu_names_no_code(play):
    player = play(grid=Grid(16, 9, gaps=[(0, 0)]), mines=10)
    assert player.sees(player.page.locator("#board"), "#frame")
    player = play(grid=Grid(8, 4, OCTAGONS), mines=4)
    player.press("Menu")
    assert "8×4" in player.text("#levels") and "drawn" not in player.text("#levels")

"""A grid's neighbours, symmetries and JSON, and the grids that are refused."""

import pickle

import numpy as np
import pytest
from tilings import OCTAGONS, RING, SQUARES, Drawn, cells, random_shape

from minebank import BadInputError, Board, Grid
from minebank.engine.grids.grid import tiling_of
from minebank.engine.grids.neighbours import parts_of, table_of
from minebank.engine.grids.symmetries import symmetries
from minebank.engine.grids.tiling import KINDS, builtin_tiling, drawn_tiling
from minebank.engine.packing import mirror_keys, pack

GRIDS = [
    *(Grid(6, 4, kind, wrap) for kind in (*KINDS, OCTAGONS) for wrap in (False, True)),
    *(random_shape(1, 8, 8, kind, True) for kind in KINDS),
]
# Hexagons within two steps of 2,2.
FLOWER = Grid(5, 5, "hex", gaps=[(0, 0), (4, 0), (4, 1), (4, 3), (0, 4), (4, 4)])


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_neighbours_share_a_corner_and_side_by_side_ones_an_edge(grid):
    drawn, (beside, side_by_side) = Drawn(grid), table_of(grid)
    for x, y in cells(grid):
        assert grid.neighbours((x, y)) == sorted(drawn.near[x, y], key=lambda at: at[::-1])
        row = y * grid.width + x
        listed = {
            divmod(n, grid.width)[::-1]: s
            for n, s in zip(beside[row].tolist(), side_by_side[row], strict=True)
            if n != row
        }
        assert listed == {at: drawn.side_by_side((x, y), at) for at in drawn.near[x, y]}


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_a_grid_comes_back_from_json_and_from_a_pickle(grid):
    assert Grid.from_json(*grid.size, grid.as_json()) == grid == pickle.loads(pickle.dumps(grid))


def test_json_and_ids_are_as_documented():
    grid = Grid(3, 2, "hex", gaps=[(0, 0)])
    assert grid.as_json() == {"kind": "hex", "wrap": False, "gaps": [[0, 0]]}
    assert Grid(3, 2).as_json() is None
    assert Grid(4, 2, OCTAGONS).as_json() == {"kind": "drawn", "wrap": False, "gaps": []} | OCTAGONS
    fnv = 0xCBF29CE484222325
    for byte in b'\3\2["hex",false,[[0,0]]]\x04':
        fnv = (fnv ^ byte) * 0x100000001B3 % 2**64
    board = Board.from_mines(3, 2, [(2, 1)], grid=grid)
    assert board.id == f"{fnv:016x}"
    assert board.numbers.tolist() == [[-2, 0, 1], [0, 1, -1]]
    assert board != Board(board.layout)


@pytest.mark.parametrize("kind", KINDS)
def test_the_built_in_tilings_pass_a_users_checks(kind):
    assert drawn_tiling(builtin_tiling(kind).as_json()).rows == builtin_tiling(kind).rows


def test_a_triangle_points_up_where_x_plus_y_is_even():
    for x, y in np.ndindex(4, 4):
        heights = sorted(down for _, down in tiling_of(Grid(4, 4, "triangle")).corners((x, y)))
        assert heights == [y, y + ((x + y) % 2 == 0), y + 1]


@pytest.mark.parametrize(
    ("grid", "count"),
    [
        (Grid(9, 9, wrap=True), 8),
        (Grid(9, 8, SQUARES), 4),
        (Grid(9, 9, SQUARES | {"unit": [1, 2]}), 4),
        (RING, 8),
        (Grid(5, 5, gaps=[(0, 0)]), 2),
        (Grid(5, 5, gaps=[(1, 0)]), 1),
        (Grid(64, 64, "hex"), 2),
        (Grid(10, 9, "hex"), 2),
        (Grid(15, 10, "triangle"), 4),
        (FLOWER, 12),
        # Across the wrapped edge, one side of this drawing meets the other. Its ends do not.
        (Grid(4, 6, wrap=True, gaps=[(x, y) for x in range(4) for y in (4, 5)]), 4),
    ],
    ids=str,
)
def test_mirrored_and_turned_layouts_share_a_key(grid, count):
    moves = symmetries(grid)
    assert len(moves) == count
    layouts = (np.random.default_rng(1).random((2, *grid.cells.shape)) < 0.4) & grid.cells
    copies = layouts.reshape(2, -1)[:, moves].reshape(-1, *grid.cells.shape)
    keys = mirror_keys(pack(copies), grid).reshape(2, count)
    assert len(set(keys[0])) == len(set(keys[1])) == 1 and keys[0, 0] != keys[1, 0]


def test_parts_are_found_through_corners_and_across_a_wrapped_edge():
    wall = [(2, y) for y in range(4)]
    assert parts_of(Grid(5, 4, gaps=wall)) == [(0, 0), (3, 0)]
    assert parts_of(Grid(5, 4, wrap=True, gaps=wall)) == [(0, 0)]
    islands = {"repeat": [3, 3], "rows": [[[[0, 0], [1, 0], [0, 1]]]]}
    assert len(parts_of(Grid(3, 3, islands, True))) == 9
    assert parts_of(Grid(2, 2, gaps=[(0, 0), (1, 1)])) == [(1, 0)]


def tiling(*block, repeat=(2, 2)):
    return {"repeat": repeat, "rows": [block]}


BOX = [[0, 0], [2, 0], [2, 2], [0, 2]]
FAN = [[(1, 1), a, b] for a, b in zip(BOX, BOX[1:] + BOX[:1], strict=True)]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Grid(4, 4, tiling(BOX, repeat=(1, 2))), "0,0 and 1,0 overlap"),
        (lambda: Grid(4, 4, tiling(BOX, BOX)), "0,0 and 1,0 overlap"),
        (lambda: Grid(4, 4, tiling(BOX, [[0, 0], [1, 1], [0, 1]])), "overlap"),
        (lambda: Grid(4, 4, tiling([[0, 0], [2, 0], [2, 2]], [[1, 0], [2, 2], [0, 2]])), "overlap"),
        (lambda: Grid(4, 4, tiling([[0, 0], [2, 2], [2, 0], [0, 2]])), "crosses itself"),
        (lambda: Grid(4, 4, tiling([[0, 0], [2, 2], [2, 0], [0, 1]])), "crosses itself"),
        (lambda: Grid(4, 4, tiling(*FAN)), "shares a corner with 14 others"),
        (lambda: Grid(4, 4, tiling([[0, 0], [1, 0], [0.5, 1]])), r"corner \[0.5, 1\]"),
        (lambda: Grid(4, 4, tiling([[0, 0], [9, 0], [0, 1]])), "span 9 across"),
        (lambda: Grid(4, 4, tiling(*[BOX] * 65)), "limit of 64"),
        (lambda: Grid(4, 4, SQUARES | {"wrap": True}), "no key 'wrap'"),
        (lambda: Grid(4, 4, SQUARES | {"unit": [float("nan"), 1]}), "unit"),
        (lambda: Grid(4, 4, {"rows": SQUARES["rows"]}), "needs repeat"),
        (lambda: Grid(4, 4, "penrose"), "unknown grid 'penrose'"),
        (lambda: Grid(10, 9, "hex", True), "cannot wrap.*10x10"),
        (lambda: Grid(2, 8, wrap=True), "too small to wrap"),
        (lambda: Grid(4, 8, "triangle", True), "too small to wrap"),
        (lambda: Grid(65, 8, "hex"), "above 64"),
        (lambda: Grid(1, 1, gaps=[(0, 0)]), "no cell"),
        (lambda: Grid(4, 4, gaps=[(4, 0)]), "gap 4,0 is off"),
        (lambda: Grid.from_json(4, 4, {"kind": "hex", "twist": 1}), "no key 'twist'"),
        (lambda: Grid.from_json(4, 4, {"wrap": "yes"}), "true or false"),
        (lambda: Board.from_mines(12, 12, [], (5, 5), grid=RING), "start 5,5 is in a gap"),
        (lambda: Board(np.ones((12, 12), bool), grid=RING), "mine 4,4 is in a gap"),
        (lambda: Board(np.ones((3, 3), bool), grid=RING), "Grid of 3x3"),
    ],
)
def test_a_bad_grid_is_refused_with_its_cause(make, cause):
    with pytest.raises(BadInputError, match=cause):
        make()

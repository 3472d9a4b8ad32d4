import re
from xml.etree import ElementTree

import numpy as np
import pytest
from tilings import OCTAGONS, RING, random_shape

from minebank import Board, Grid
from minebank.engine.drawing import COVERED, FLAG, Drawing
from minebank.engine.grids.squares import squares_of
from minebank.engine.places import places_of
from minebank.engine.polygons import edges_of

# A U, whose corners' mean lies outside it, and its plug, whose corners go the other way round.
CUPS = {
    "repeat": [5, 4],
    "rows": [
        [
            [[0, 0], [1, 0], [1, 3], [4, 3], [4, 0], [5, 0], [5, 4], [0, 4]],
            [[1, 0], [1, 3], [4, 3], [4, 0]],
        ]
    ],
}
GRIDS = [
    RING,
    Grid(7, 5, "hex"),
    Grid(8, 4, "triangle", wrap=True),
    Grid(8, 4, OCTAGONS),
    Grid(6, 3, CUPS),
    random_shape(1, 8, 6, "hex", wrap=True),
]


def loops(steps):
    found = []
    for kind, text in re.findall(r"([Mlhv])([^A-Za-z]*)", steps):
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", text)]
        if kind == "M":
            found.append([complex(*numbers)])
        else:
            found[-1].append(found[-1][-1] + complex(*numbers) * (1j if kind == "v" else 1))
    return found


def is_filled(steps, x, y):
    at = complex(x, y)
    turns = (np.angle((b - at) / (a - at)) for loop in loops(steps) for a, b in edges_of(loop))
    return abs(sum(turns)) > 1


def paths(svg):
    return {part.get("class"): part.get("d") for part in ElementTree.fromstring(svg).iter()}


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_a_colour_fills_its_cells_and_no_gap(grid):
    marked = np.random.default_rng(1).random(grid.cells.shape) < 0.5
    drawing = Drawing(np.full(marked.shape, COVERED, np.int8), classes={"hot": marked}, grid=grid)
    drawn = paths(drawing.svg("", {"hot": "red"}))
    for x, y in np.ndindex(grid.size):
        middle = drawing.places.spot((x, y))[:2]
        assert is_filled(drawn["hot"], *middle) == (marked & grid.cells)[y, x]
        assert is_filled(drawn["covered"], *middle) == grid.cells[y, x]


@pytest.mark.parametrize("grid", GRIDS, ids=str)
def test_marks_have_room_inside_their_cell(grid):
    places = places_of(grid)
    for cell in squares_of(grid.cells)[:20]:
        (x, y, room), steps = places.spot(cell), places.area([cell])
        for turn in np.arange(0.1, 6.3, 0.7):
            assert is_filled(steps, x + 4.6 * room * np.cos(turn), y + 4.6 * room * np.sin(turn))
        assert all(is_filled(steps, at.real, at.imag) for at in loops(places.frames([cell]))[0])


@pytest.mark.parametrize("kind", ["square", "hex", "triangle", OCTAGONS], ids=str)
def test_a_wrapped_board_shows_each_cell_with_all_its_neighbours(kind):
    grid = Grid(8, 6, kind, wrap=True)
    places, cells = places_of(grid, beyond=True), squares_of(grid.cells)
    corners = [(one, set(places.outline(place))) for one in cells for place in places.of([one])]
    for cell in cells:
        touching = {other for other, at in corners if at & set(places.outline(cell))}
        assert touching == {cell, *grid.neighbours(cell)}
        assert not is_filled(places.across_edges, *places.spot(cell)[:2])
        assert all(
            is_filled(places.across_edges, *places.spot(p)[:2]) for p in places.of([cell])[1:]
        )


def test_twelve_is_a_letter_in_text_and_a_gap_is_nothing():
    grid = Grid(7, 3, "triangle", gaps=[(6, 1)])
    board = Board.from_mines(7, 3, grid.neighbours((3, 1)), grid=grid)
    rows = Drawing.of_board(board).rows()
    assert (rows[1][3], rows[1][6]) == ("c", " ")
    assert "12" in ElementTree.fromstring(board._repr_svg_()).itertext()
    flags = Drawing(np.full((3, 7), FLAG, np.int8), grid=grid)
    assert paths(flags.svg(""))["flags"].count("M") == grid.cell_count


def test_text_indents_rows_as_they_are_drawn_even_below_a_row_of_gaps():
    grid = Grid(3, 3, "hex", gaps=[(0, 0), (0, 2), (1, 2), (2, 2)])
    text = Drawing.of_board(Board.from_mines(3, 3, [(2, 0)], grid=grid)).text_with_rulers()
    assert text.splitlines()[2:5] == ["   0 |   1 *", "   1 |  . 1 1", "   2 |"]

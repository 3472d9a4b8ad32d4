"""The settings grid, wrap and shape."""

import json
import shlex

import pytest
from tilings import OCTAGONS

from minebank import BadInputError, Grid
from minebank.pipeline.settings.flags import remake_command
from minebank.pipeline.settings.grids import grid_from
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.shape import SHAPE_LIMIT

DRAWING = ".####\n#####\n#####\n###..\n"
GAPS = [(0, 0), (3, 3), (4, 3)]


@pytest.mark.parametrize(
    "data",
    [
        DRAWING.encode(),
        b"\n \n XXXX  \r\nXXXXX\t\r\nXXXXX\r\nXXX\r\n\r\n",
        DRAWING.replace("#", "█").encode("utf-16"),
        DRAWING.replace("#", "❤\ufe0f").strip().encode("utf-8-sig"),
    ],
)
def test_a_drawing_gives_the_size_and_the_gaps(tmp_path, data):
    (tmp_path / "shape.txt").write_bytes(data)
    assert grid_from(None, shape="shape.txt", folder=tmp_path) == Grid(5, 4, gaps=GAPS)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shape": "###\n#\t#\n###"}, "line 2, column 2: a tab"),
        ({"shape": "\n###\n###\n##o"}, "line 4, column 3: 'o'"),
        ({"shape": "...\n"}, "no cell"),
        ({"shape": "#" * 65 + "\n#\n#"}, "65x3"),
        ({"shape": "\n" * (SHAPE_LIMIT + 1)}, "limit"),
        ({"shape": "missing.txt"}, "missing.txt"),
        ({"shape": 3}, "shape"),
        ({"shape": DRAWING, "size": "5x5"}, "5x4.*5x5"),
        ({"shape": DRAWING, "start": "0,0"}, "0,0 is in a gap"),
        ({"shape": DRAWING, "mines": 9}, "room for 8"),
        ({"shape": "###\n###\n\n###"}, "2 parts.*0,0 to 0,3"),
        ({"grid": "hexagon"}, "hexagon"),
        ({"grid": "{no"}, "unknown grid"),
        ({"grid": "hex", "wrap": True, "size": "8x7"}, "8x8"),
        ({"grid": "triangle", "size": "6x4", "mines": 12}, "room for 11"),
        ({"grid": "hex", "teaches": "1-2-1"}, "1-2-1 is impossible"),
        ({"grid": Grid(8, 8, "hex"), "size": "9x9"}, "size contradicts"),
        ({"grid": Grid(8, 8, "hex"), "wrap": True}, "wrap contradicts"),
        ({"wrap": "yes"}, "true or false"),
    ],
)
def test_bad_settings_name_the_cause(options, cause):
    with pytest.raises(BadInputError, match=cause):
        load_settings(**{"mines": 2} | options)


def test_a_file_names_others_beside_it(tmp_path):
    (tmp_path / "shape.txt").write_text(DRAWING)
    keys = (f"{key} = {json.dumps(value)}\n" for key, value in OCTAGONS.items())
    (tmp_path / "tiles.toml").write_text("".join(keys))
    (level := tmp_path / "level.toml").write_text(
        'grid = "tiles.toml"\nshape = "shape.txt"\nmines = 2\n'
    )
    settings = load_settings(level)
    assert (settings.name, settings.grid) == ("level", Grid(5, 4, OCTAGONS, gaps=GAPS))
    assert set(settings.files) == {tmp_path / "shape.txt", tmp_path / "tiles.toml"}
    assert len(settings.start_squares) == 17 and not set(GAPS) & set(settings.start_squares)
    assert load_settings(level, grid="hex").grid == Grid(5, 4, "hex", gaps=GAPS)

    words = shlex.split(remake_command(settings))[2:]
    flags = {flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)}
    for again in load_settings(**flags), load_settings(**settings.as_table()):
        assert (again.grid, again.files) == (settings.grid, [])


def test_each_grid_has_a_name_of_its_own():
    grids = [{}, {"grid": "hex"}, {"wrap": True}, {"grid": "hex", "wrap": True}, {"grid": OCTAGONS}]
    grids += [{"shape": row + "\n########" * 7} for row in (".#######", "#######.")]
    assert len({load_settings("easy", **grid).name for grid in grids}) == len(grids)
    assert load_settings("easy", grid="square", wrap=False) == load_settings("easy")


def test_a_wrapped_side_of_3_is_refused_since_no_number_tells_its_cells_apart():
    with pytest.raises(BadInputError, match="too small to wrap"):
        load_settings(size=(3, 8), mines=3, wrap=True)
    assert load_settings(size=(4, 8), mines=3, wrap=True).grid.wrap

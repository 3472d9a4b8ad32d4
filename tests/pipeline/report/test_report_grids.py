"""Reports on other grids: sound banks pass, skewed ones fail, and pages keep the grid."""

import json
import re

import numpy as np
import pytest
from click.testing import CliRunner
from false_alarms import fairness, rewrite, rows_by_start
from tilings import OCTAGONS, Drawn, cells, random_shape

import minebank
from minebank import Grid
from minebank.cli.report_command import command
from minebank.engine.packing import unpack
from minebank.engine.places import places_of
from minebank.pipeline.generation.generate import generate
from minebank.pipeline.pages import charts, plot, words
from minebank.pipeline.report import fresh, geometry, measures
from minebank.pipeline.settings.loading import load_settings

# Each with its mines, and whether anything swaps its left and right, and its top and bottom.
GRIDS = {
    "half turn": (Grid(8, 8, "hex"), 10, [True, True]),
    "one mirror": (Grid(8, 7, "hex"), 9, [False, True]),
    "triangles": (Grid(11, 6, "triangle"), 7, [True, True]),
    "wrapped": (Grid(7, 7, wrap=True), 9, [True, True]),
    "lopsided": (Grid(9, 8, gaps=[(x, y) for x in range(5) for y in range(3)]), 8, [False, False]),
    "octagons": (Grid(12, 5, OCTAGONS), 7, [False, False]),
}


@pytest.fixture(autouse=True)
def few_fresh_boards(monkeypatch):
    monkeypatch.setattr(fresh, "_MOST_BOARDS", 3000)


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    paths = {name: tmp_path_factory.mktemp("grids") / "bank.parquet" for name in GRIDS}
    for name, (grid, mines, _) in GRIDS.items():
        settings = load_settings("easy", grid=grid, mines=mines, per_start=40, seed=3, workers=1)
        generate(settings, paths[name])
    return paths


@pytest.mark.parametrize("name", GRIDS)
def test_a_sound_bank_passes_and_only_true_symmetry_is_tested(banks, name):
    grid, _, swaps = GRIDS[name]
    assert [geometry.reversal(grid, axis) is not None for axis in (0, 1)] == swaps
    assert [check.ok for check in fairness(banks[name])] == [True] * (3 + any(swaps))


def high_up(layouts, grid):
    return -layouts.sum(axis=2) @ np.arange(grid.height)


def across_the_seam(layouts, grid):
    return (layouts[:, :, 0] & layouts[:, :, -1]).sum(axis=1)


def beside_the_gaps(layouts, grid):
    return layouts[:, 3, :6].sum(axis=1) + layouts[:, :3, 5].sum(axis=1)


@pytest.mark.parametrize(
    ("name", "score", "check", "found"),
    [
        ("half turn", high_up, "symmetry", "to the bottom"),
        ("one mirror", high_up, "symmetry", "to the bottom"),
        ("triangles", high_up, "symmetry", "to the bottom"),
        ("octagons", high_up, "patterns", "lean to the bottom"),
        ("wrapped", across_the_seam, "patterns", "side by side"),
        ("lopsided", beside_the_gaps, "patterns", "on the edge"),
        ("lopsided", lambda layouts, _: layouts[:, 5, 6], "squares", "square 6,5"),
    ],
)
def test_a_skewed_bank_fails(banks, tmp_path, name, score, check, found):
    grid, (metadata, by_start) = GRIDS[name][0], rows_by_start(banks[name])
    scores = (score(unpack(rows["mines"], *grid.size), grid) for rows in by_start)
    least = (np.sort(np.argsort(each, kind="stable")[:30]) for each in scores)
    kept = [rows[places] for rows, places in zip(by_start, least, strict=True)]
    checks = {each.name: each for each in fairness(rewrite(tmp_path / "b.parquet", metadata, kept))}
    assert not checks[f"fairness_{check}"].ok
    assert found in checks[f"fairness_{check}"].detail


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("kind", ["square", "hex", "triangle", OCTAGONS])
def test_patterns_follow_the_drawing(kind, wrap):
    grid = random_shape(1, 12, 8, kind, wrap)
    drawn, whole = Drawn(grid), Drawn(Grid(12, 8, kind, wrap=True))
    layout = (np.random.default_rng(1).random((8, 12)) < 0.4) & grid.cells
    mines, near = {(x, y) for x, y in cells(grid) if layout[y, x]}, {start := min(cells(grid))}
    for _ in range(3):
        near = near.union(*(drawn.near[cell] for cell in near))
    pairs = [(one, other) for one in mines for other in drawn(one, mines) if one < other]
    in_row = [one[1] == other[1] for one, other in pairs if drawn.side_by_side(one, other)]
    row = np.array([start], [("start_x", "u1"), ("start_y", "u1")])
    found = measures.patterns(layout[None], row, grid)
    for name, count in {
        "side by side": sum(in_row),
        "one above another": len(in_row) - sum(in_row),
        "corner to corner": len(pairs) - len(in_row),
        "near the start": len(near & mines),
        "on the edge": sum(drawn.near[mine] != whole.near[mine] for mine in mines),
    }.items():
        assert found[f"mines {name}"] == count


def test_a_map_has_nothing_in_a_gap():
    grid = Grid(6, 6, "hex", gaps=[(2, 2), (3, 3)])
    values = np.ones((6, 6))
    values[2, 2], values[0, 0] = 0, np.nan
    chart = charts.heat_map(values, grid, 0, 1, True, charts.BLUES)
    every = [(x, y) for y in range(6) for x in range(6) if grid.cells[y, x]]
    assert re.findall('<path d="([^"]+)" fill="(#.{6})"', chart) == [
        (places_of(grid).area(every), plot.FAINT),
        (places_of(grid).area(every[1:]), charts.BLUES[-1]),
    ]


def test_a_report_keeps_the_grid_and_counts_no_gap_as_a_start(banks, tmp_path):
    grid = GRIDS["lopsided"][0]
    report = minebank.report(banks["lopsided"], out=tmp_path, against=banks["wrapped"], workers=1)
    found, page = report.as_json(), report.page.read_text()
    assert report.ok and (found["starts_covered"], found["starts_missing"]) == (57, 0)
    assert found["grid"] == grid.as_json() and "--remake" in found["command"]
    assert {"name": "grid", "old": "7x7 wrapped", "new": str(grid)} in found["against"]["settings"]
    assert words.EXTRAPOLATED in page and "57 cells" in page and "Grey squares" not in page
    for example in found["examples"].values():
        (board,) = minebank.read_boards(example["game_id"])
        assert (board.grid, board.id) == (grid, example["id"])


def test_a_mine_in_a_gap_fails_a_check_and_not_the_report(banks, tmp_path):
    metadata, by_start = rows_by_start(banks["lopsided"])
    by_start = [rows[:1].copy() for rows in by_start]
    for rows in by_start:
        rows["mines"][:, 0] |= 128
    report = minebank.report(
        rewrite(tmp_path / "b.parquet", metadata, by_start), out=tmp_path / "r"
    )
    assert not report.ok and "minebank play" not in report.page.read_text()


def test_two_shapes_of_one_description_are_told_apart(tmp_path):
    new, old = (tmp_path / f"{x}.parquet" for x in (0, 1))
    for x, path in enumerate((new, old)):
        asked = {"grid": Grid(7, 7, "hex", gaps=[(x, 0)]), "mines": 6, "starts": [(3, 3)]}
        minebank.generate(out=path, per_start=5, seed=1, workers=1, **asked)
    flags = [new, "--against", old, "--out", tmp_path / "report", "--workers", 1]
    said = CliRunner().invoke(command, list(map(str, flags))).stdout
    assert "boards of 7x7 hex with 1 gap" in said and "-> another 7x7 hex with 1 gap" in said
    changes = json.loads((tmp_path / "report/report.json").read_text())["against"]["changes"]
    assert not [change for change in changes if "lean" in change["name"]]


def test_a_pack_report_keeps_grids_of_one_size_apart(tmp_path):
    def pack(name, *kinds):
        deals = [minebank.deal(start=(3, 3), size=(7, 7), mines=6, grid=k, seed=1) for k in kinds]
        rows = [each.board.as_json() | {"level": n} for n, each in enumerate(deals, 1)]
        (tmp_path / name).write_text(json.dumps(rows))
        return tmp_path / name

    new, old = pack("new.json", "square", "hex"), pack("old.json", "square", "triangle")
    report = minebank.report(new, against=old, out=tmp_path / "report")
    found, page = report.as_json(), report.page.read_text()
    assert report.ok and found["sizes"] == {"7x7": 1, "7x7 hex": 1} and len(found["parts"]) == 2
    (changed,) = found["against"]["changed"]
    assert [changed[side]["grid"]["kind"] for side in ("old", "new")] == ["triangle", "hex"]
    assert words.EXTRAPOLATED in page and "7x7 triangle" in page

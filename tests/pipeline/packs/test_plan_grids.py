"""Campaigns, calendars and packs on other grids, and what players' results say of them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from small_plans import make
from tilings import OCTAGONS

import minebank
from minebank import BadInputError, Board, Grid, JobFailedError
from minebank.formats.programs.own_links import parse_shared
from minebank.pipeline.pace.fit import features
from minebank.pipeline.packs import daily
from minebank.pipeline.packs.likeness import Taken, canonical

CROSS = ".######.\n" + "########\n" * 6 + ".######.\n"
GRIDS = [
    Grid(8, 8),
    Grid(8, 8, "hex"),
    Grid(8, 8, wrap=True),
    Grid(8, 8, gaps=[(0, 0), (7, 0), (0, 7), (7, 7)]),
    Grid(8, 8, OCTAGONS),
]
TOP = 'size = "8x8"\nmines = 11\nlevels = 4\n'
KEYS = ["", 'grid = "hex"', "wrap = true", 'shape = "cross.txt"', 'grid = "tiles.toml"']
PLAN = TOP + "".join(f"[[chapter]]\n{keys}\n" for keys in KEYS)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_drawings(tmp_path)


def write_drawings(folder):
    (folder / "cross.txt").write_text(CROSS)
    (folder / "tiles.toml").write_text("".join(f"{k} = {v}\n" for k, v in OCTAGONS.items()))


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """Five grids of one size. The plan's files lie beside it, and not in the current folder."""
    write_drawings(folder := tmp_path_factory.mktemp("plans"))
    (folder / "plan.toml").write_text(PLAN)
    return minebank.campaign(folder / "plan.toml", seed=1, out=folder / "season").file.parent


def boards_of(source):
    return list(minebank.read_boards(source))


def levels_of(season):
    return json.loads((season / "levels.json").read_text())


def write_results(levels, slow=()):
    rng = np.random.default_rng(1)
    rows = [
        f"{one['id']},{player},won,"
        f"{2 ** (one['rating'] / 10 + 2 * (one['level'] in slow) + rng.normal(0, 0.2)):.2f}\n"
        for player in range(20)
        for one in levels
    ]
    Path("results.csv").write_text("id,player,result,seconds\n" + "".join(rows))
    return "results.csv"


def test_each_level_is_on_its_chapters_grid_and_needs_no_guess(season, run):
    boards, levels = boards_of(season), levels_of(season)
    assert [board.grid for board in boards] == [grid for grid in GRIDS for _ in range(4)]
    assert ["grid" in level for level in levels] == [False] * 4 + [True] * 16
    assert [board.id for board in boards] == [level["id"] for level in levels]
    run("verify", season)
    assert "8x8 hex" in (season / "report.html").read_text()


def test_a_level_that_has_lost_its_grid_fails_verify(season, run):
    levels = levels_of(season)
    del levels[5]["grid"]
    Path("lost.json").write_text(json.dumps(levels))
    assert "row 5" in run("verify", "lost.json", code=1).stdout


def test_the_tour_is_named_without_a_file(run):
    Path("tour").mkdir()
    run("campaign", "tour", "--out", "tour", "--seed", 1)
    grids = [board.grid for board in boards_of("tour")]
    assert len(grids) == 12 and not any(grid.plain for grid in grids)
    assert {grid.kind for grid in grids} == {"square", "hex", "triangle", "drawn"}
    assert any(grid.wrap for grid in grids) and any(grid.gaps for grid in grids)
    assert "<li>" not in Path("tour/report.html").read_text()  # no warning
    assert "triangle" in run("campaign", "tour", "--print-plan").stdout
    assert "grid" not in run("campaign", "--print-plan").stdout


def test_a_users_file_comes_before_the_example():
    Path("tour").write_text(TOP + "[[chapter]]\n")
    assert minebank.campaign("tour", out="out", seed=1).levels == 4


def test_size_and_shape_are_one_key_to_inherit():
    plan = 'levels = 1\nmines = 9\nshape = "cross.txt"\n[[chapter]]\n[[chapter]]\nsize = "7x7"\n'
    make(plan)
    assert [board.grid for board in boards_of("out")] == [GRIDS[3], Grid(7, 7)]
    tables = '[[replace]]\nlevel = 2\nshape = "cross.txt"\ngrid = "hex"\n[[replace]]\nlevel = 2\n'
    assert make(plan + tables)[0].changed == (2,)
    assert boards_of("out")[1].grid == Grid(8, 8, "hex", gaps=GRIDS[3].gaps)


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ('grid = "hex"\noffers = "1-2-1"', "1-2-1"),
        ('grid = "hex"\nwrap = true\nsize = "7x7"', "7x8"),
        ('shape = "cross.txt"\nsize = "7x7"', "8x8"),
        ('shape = "cross.txt"\nstart = "0,0"', "gap"),
        ('shape = "missing.txt"', "missing.txt"),
    ],
)
def test_a_bad_grid_is_refused_with_its_chapter(keys, named):
    with pytest.raises(BadInputError, match=f"chapter 2.*{named}"):
        make(f"{TOP}[[chapter]]\n[[chapter]]\n{keys}\n")


def test_the_first_click_is_a_share_of_the_cells_and_not_of_the_rectangle():
    shape = "#######\n" * 7 + "#......\n" + "..............\n" * 7
    plan = f'[[chapter]]\nlevels = 8\nmines = 6\nmax_opened = "40%"\nshape = """\n{shape}"""'
    assert max(level["opened"] for level in make(plan)[1]) <= 40


def test_likeness_goes_by_the_grids_own_symmetries():
    layout, hexes, taken = np.zeros((6, 6), bool), Grid(6, 6, "hex"), Taken()
    layout[0, :3] = layout[2, :5] = True
    taken.add(layout, hexes)
    # Odd rows lie to the right, so a half turn fits this drawing, and a mirror does not.
    for copy, same in (layout[::-1, ::-1], True), (layout[:, ::-1], False), (layout[::-1], False):
        assert (canonical(copy, hexes) == canonical(layout, hexes)) == same
    assert taken.has_like(layout[::-1, ::-1], hexes) and not taken.has_like(layout[::-1], hexes)
    assert not taken.has_like(layout) and not taken.has_like(layout, Grid(6, 6, "hex", True))


def test_an_excluded_campaign_is_left_out_on_each_grid(season):
    make(PLAN, exclude=season)
    assert not {one.id for one in boards_of("out")} & {one.id for one in boards_of(season)}


def test_a_mixed_pack_is_exported_and_picked_from_with_its_grids(season, run):
    boards = boards_of(season)
    minebank.export(season, out="all.csv", sort="rating")
    assert set(boards_of("all.csv")) == set(boards)
    minebank.export(season, out="hex.parquet", level="5-8")
    assert set(boards_of("hex.parquet")) == set(boards[4:8])
    run("verify", "hex.parquet")
    with pytest.raises(BadInputError, match=r"one grid.*8x8 hex"):
        minebank.export(season, out="all.parquet")
    assert minebank.export(season, out="rest.json", exclude="hex.parquet").excluded == 4
    for seed in range(5):
        minebank.export(season, out="one.json", limit=1, seed=seed, force=True)
        assert boards_of("one.json")[0] in boards


def test_one_start_on_two_grids_is_two_starts():
    make('start = "3,3"\n' + PLAN)
    minebank.export("out", out="some.json", per_start=2, seed=1)
    assert [board.grid for board in boards_of("some.json")] == [g for g in GRIDS for _ in range(2)]


def test_one_layout_on_two_grids_is_no_repeat(run):
    grids = [Grid(4, 4), Grid(4, 4, "hex"), Grid(4, 4, "hex")]
    boards = [Board.from_mines(4, 4, [(3, 3)], (0, 0), grid=grid) for grid in grids]
    for count, code in (2, 0), (3, 1):
        fields = {"width": 4, "height": 4, "start": [0, 0], "mines": [[3, 3]]}
        pack = [fields | {"grid": board.grid.as_json()} for board in boards[:count]]
        Path("pack.json").write_text(json.dumps(pack))
        run("verify", "pack.json", code=code)


def test_a_calendar_keeps_each_weekdays_grid_when_it_is_extended(run):
    week = 'size = "16x16"\nmines = 40\n[monday]\ngrid = "hex"\n[tuesday]\nwrap = true\n'
    Path("week.toml").write_text(week + '[friday]\nshape = "cross.txt"\nmines = 10\n')
    options = {"out": "days", "seed": 2**40, "workers": 1}
    minebank.daily("week.toml", first="2031-01-06", days=5, **options)
    made = minebank.daily("week.toml", first="2031-01-13", days=1, **options)
    hexes, plain = Grid(16, 16, "hex"), Grid(16, 16)
    grids = [hexes, Grid(16, 16, wrap=True), plain, plain, GRIDS[3], hexes]
    assert [board.grid for board in boards_of("days")] == grids and not made.warnings
    assert all(words in made.report.read_text() for words in ("16x16 wrapped", "extrapolation"))
    run("verify", "days")


def test_a_small_shape_is_dealt_a_deck_however_large_its_rectangle(monkeypatch):
    monkeypatch.setattr(daily, "_DECK_WEEKS", 1)
    shape = "########\n" * 8 + ("." * 24 + "\n") * 16
    Path("week.toml").write_text(f'mines = 99\n[monday]\nmines = 10\nshape = """\n{shape}"""')
    with pytest.raises(JobFailedError, match=r"monday.*2 boards"):
        minebank.daily("week.toml", first="2031-01-06", days=8, out="days", seed=2**40)


def test_feedback_mends_a_level_on_its_own_grid(season):
    boards, results = boards_of(season), write_results(levels_of(season), slow=[7, 14])
    found = minebank.feedback(results, bank=season, out="feedback")
    assert {one.level for one in found.named} == {7, 14}
    ids = re.findall(r"minebank play (\S+?)<", found.report.read_text())
    assert set(map(parse_shared, ids)) == {boards[6], boards[13]}
    make(PLAN + found.repairs.read_text())
    mended = boards_of("out")
    assert [board.grid for board in mended] == [board.grid for board in boards]
    assert [n for n in range(20) if mended[n] != boards[n]] == [6, 13]


def test_feedback_rates_a_banks_boards_on_its_grid(season):
    minebank.export(season, out="hex.parquet", level="5-8", rated=False)
    levels = levels_of(season)[4:8]
    found = minebank.feedback(write_results(levels), bank="hex.parquet")
    assert {one.id: one.rating for one in found.boards} == {o["id"]: o["rating"] for o in levels}


def test_calibrate_counts_clicks_on_each_boards_grid(season, caplog):
    levels = levels_of(season)
    for board, level in zip(boards_of(season), levels, strict=True):
        counts = level["bbbv"], level["zini"], level["openings"]
        assert features(board)[2:] == counts
    rows = "".join(f"{one['id']},{p},{2 * one['par_seconds']}\n" for one in levels for p in "abc")
    Path("times.csv").write_text("id,player,seconds\n" + rows)
    assert minebank.calibrate("times.csv", bank=season).correlation_default > 0.999
    assert "drawn, hex, square" in caplog.text

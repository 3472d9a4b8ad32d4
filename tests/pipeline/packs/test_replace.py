"""Mending a shipped campaign with [[replace]]."""

import json
import re
from itertools import combinations
from pathlib import Path

import pytest
from small_plans import CALM, WALLS, alike, make

import minebank

LESSON = '[[chapter]]\nlevels = 2\nsize = "7x7"\nmines = 8\nteaches = "1-2-1"\n'
PLAN = CALM + LESSON + WALLS + 'rating = "32-38"\n'


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(level, shift=None, keys=""):
    return f"[[replace]]\nlevel = {level}\n" + f"shift = {shift}\n" * (shift is not None) + keys


def test_only_the_named_levels_change_and_more_can_be_added(run):
    first, shipped = make(PLAN)
    lines = first.file.read_text().splitlines()
    plan = PLAN + table(9, -2) + table(7, 1.5)
    made, mended = make(plan)
    assert (first.changed, made.changed, made.warnings) == (None, (7, 9), first.warnings)
    pairs = zip(lines, made.file.read_text().splitlines(), strict=True)
    assert [level for level, (old, new) in enumerate(pairs) if old != new] == [7, 9]
    for place, shift in (8, -2), (6, 1.5):
        old, new = shipped[place], mended[place]
        assert new["replaces"] == [old["id"]]
        assert new["rating"] == pytest.approx(old["rating"] + shift, abs=0.75)
        assert all(new[key] == old[key] for key in ("level", "chapter", "teaches", "tier", "width"))
    assert minebank.verify("out").ok  # which proves the lesson

    Path("plan.toml").write_text(plan := plan + table(9, 3) + table(2))
    said = run("campaign", "plan.toml", "--seed", "1", "--out", "out").stdout
    again = json.loads(made.file.read_text())
    assert re.search(r"Changed +levels 2, 9\n", said)
    assert again[6] == mended[6] and again[8]["replaces"] == [shipped[8]["id"], mended[8]["id"]]
    assert again[8]["rating"] == pytest.approx(mended[8]["rating"] + 3, abs=1)
    assert make(plan, "afresh", workers=2)[1] == again
    assert [again[place]["id"][:4] for place in (1, 6, 8)] == ["de71", "f559", "4b0b"]  # for ever


def test_an_old_plan_undoes_no_repair():
    make(CALM + table(2))
    assert make(CALM + table(2, 1) + table(4))[0].changed[-1] == 4  # a table may be edited
    mended = Path("out/levels.json").read_text()
    for plan, seed, message in (
        (CALM, 1, "levels 2, 4 .*go back"),
        (CALM + table(2, 1), 1, "level 4 .*go back"),
        (CALM, 2, "levels 1 to 6 .*would change"),
    ):
        with pytest.raises(minebank.BadInputError, match=message):
            make(plan, seed=seed)
    assert Path("out/levels.json").read_text() == mended
    assert make(CALM, force=True)[0].changed == (2, 4)


def test_a_table_with_an_id_replaces_only_that_board():
    keys = f'id = "{make(CALM)[1][1]["id"]}"\n'
    assert make(CALM + table(2, keys=keys))[1] == make(CALM + table(2), "other")[1]
    for tables, message in (
        (2 * table(2, keys=keys), "replacement 2 .*earlier table"),
        (table(3, keys=keys), "never had"),
        (table(2, keys="id = 7"), "16 hex digits"),
    ):
        with pytest.raises(minebank.BadInputError, match=message):
            make(CALM + tables)


def test_no_layout_comes_back_or_is_like_another_where_layouts_are_few():
    plan = '[[chapter]]\nlevels = 6\nsize = "5x5"\nmines = 5\n'
    ever = make(plan, "other", seed=2)[1] + make(plan, exclude="other")[1]
    for _ in range(4):
        ever.append(make(plan := plan + table(1), exclude="other")[1][0])
    assert ever[-1]["replaces"] == [ever[place]["id"] for place in (6, 12, 13, 14)]
    assert not any(alike(*pair) for pair in combinations(ever, 2))


def test_keys_lie_over_those_that_the_level_had():
    level = make(PLAN + table(18, keys='size = "8x8"\nmines = 11\n') + table(18, -1))[1][17]
    assert (level["width"], level["mine_count"], level["tier"]) == (8, 11, 2)
    plan = f'taught_only = true\n{LESSON}[[chapter]]\nlevels = 2\nsize = "9x9"\nmines = 14\n'
    assert make(plan + table(4, 2), "taught")[1][3]["patterns"].keys() <= {"1-2", "1-2-1"}


def test_a_shift_that_cannot_be_met_gets_advice_that_works():
    plan = '[[chapter]]\nlevels = 2\nsize = "9x9"\nmines = 12\ntier = 1\n'
    shipped = make(plan)[1]
    with pytest.raises(minebank.JobFailedError, match=r"replacement 1 \(level 1\)") as error:
        make(plan + table(1, -11))
    assert json.loads(Path("out/levels.json").read_text()) == shipped
    shift, mines = re.findall(r"= (-?\d+(?:\.\d+)?)", str(error.value))
    for advised, points in (
        (table(1, shift), float(shift)),
        (table(1, -11, f"mines = {mines}"), -11),
    ):
        rating = make(plan + advised)[1][0]["rating"]
        assert rating == pytest.approx(shipped[0]["rating"] + points, abs=1)


def test_a_forgotten_or_wrong_seed_loses_no_shipped_level():
    shipped = make(CALM)[1]
    for seed, message in (None, "needs the seed"), (2, "levels 1 to 6 .*would change"):
        with pytest.raises(minebank.BadInputError, match=message):
            make(CALM + table(2), seed=seed)
    assert json.loads(Path("out/levels.json").read_text()) == shipped
    assert make(CALM + table(2) + LESSON)[0].changed == (2, 7, 8)
    assert len(make(CALM + table(2), seed=2, force=True)[0].changed) == 8


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (PLAN + "[[replace]]\nshift = 1", "replacement 1: key level is missing"),
        (PLAN + table(1, keys='opened = "70-80"'), 'key opened.*max_opened = "80%"'),
        (PLAN + table(1) + table(19), "replacement 2: level .* 1 to 18, not 19"),
        (PLAN + table("[1, 2]"), "level must be a whole number"),
        *((PLAN + table(3, bad), r"\(level 3\): key shift") for bad in ("'a'", "nan", "true", 101)),
        (PLAN + table(3, keys="shfit = 1"), "did you mean shift"),
        (PLAN + table(3, keys="levels = 2"), "key levels"),
        (PLAN + table(7, keys="teaches = 'hole'"), "keeps its lesson in 1-2-1"),
        (PLAN + table(3, keys="mines = 70"), r"\(level 3\): too many mines"),
        ("replace = 3\n" + PLAN, r"\[\[replace\]\]"),
        pytest.param(PLAN + table(1) * 2001, "2,001 replacements", id="limit"),
    ],
)
def test_a_bad_table_is_named(plan, message):
    with pytest.raises(minebank.BadInputError, match=message):
        make(plan)


@pytest.mark.parametrize("form", ["json", "csv", "sqlite"])
def test_exports_keep_the_earlier_ids(form):
    made, _ = make(CALM + table(2) + table(2))
    minebank.export("out", out=f"pack.{form}")
    minebank.export(f"pack.{form}", out="back.json")
    assert Path("back.json").read_text() == made.file.read_text()
    assert minebank.verify(f"pack.{form}").ok

"""Daily calendars, judged from the files that they write."""

import hashlib
import json
from datetime import date
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import minebank
from minebank.cli import cli

SEED = 2**50 + 12345
TINY = 'size = "5x5"\nmines = 4\n'
ROOMY = 'size = "12x12"\nmines = "20-24"\n'


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(plan, first, days, out="out", **options):
    if plan:
        Path("plan.toml").write_text(plan)
    options = {"seed": SEED, "workers": 1} | options
    made = minebank.daily(plan and "plan.toml", first=first, days=days, out=out, **options)
    return made, {path.stem: json.loads(path.read_text()) for path in sorted(Path(out).glob("2*"))}


def distinct(folder):
    boards = minebank.read_boards(sorted(Path(folder).glob("*.json")))
    sides = ((board.layout, board.layout.T) for board in boards)
    return len({min(np.rot90(s, n).tobytes() for s in both for n in range(4)) for both in sides})


@pytest.mark.parametrize(
    ("days", "pinned"),
    [(21, "8ee89a8c9c6355f2"), pytest.param(365, "2615388761371a1c", marks=pytest.mark.thorough)],
)
def test_by_default_every_week_rises_and_the_seed_is_in_no_file(days, pinned):
    made, boards = make(None, "2031-01-01", days)
    assert (len(boards), distinct("out"), made.warnings) == (days, days, ())
    assert all(board["date"] == day for day, board in boards.items())
    for _, week in groupby(boards, lambda day: date.fromisoformat(day).isocalendar().week):
        assert all(boards[a]["rating"] < boards[b]["rating"] for a, b in pairwise(week))
    assert (boards["2031-01-05"]["tier"], boards["2031-01-06"]["tier"]) == (5, 1)
    assert minebank.verify("out").ok
    assert not any(str(SEED) in path.read_text() for path in Path("out").iterdir())
    assert 'class="board"' not in made.report.read_text()
    text = str([(board["id"], board["start"]) for board in boards.values()])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == pinned


@pytest.mark.parametrize("plan", [TINY, ROOMY])
def test_a_date_depends_on_no_other_and_yet_no_layout_repeats(plan):
    whole = make(plan, "2031-01-01", 140, "whole")[1]
    assert distinct("whole") == 140
    make(plan, date(2031, 3, 12), 70, "parts")
    assert make(plan, "2031/1/1", 75, "parts")[1] == whole


def test_a_plan_with_too_few_layouts_is_refused():
    with pytest.raises(minebank.JobFailedError, match=r"monday .* 52 boards"):
        make('size = "4x4"\nmines = 3\n', "2031-01-06", 364)
    assert not Path("out").exists()


def test_a_published_date_changes_only_by_force():
    before = make(ROOMY, "2031-01-01", 3)[1]
    for seed, message in (None, "out .*its seed"), (SEED + 1, "2031-01-03.json .*force"):
        with pytest.raises(minebank.BadInputError, match=message):
            make(ROOMY, "2031-01-03", 3, seed=seed)
    assert make(ROOMY, "2031-01-01", 1)[1] == before
    made, after = make(ROOMY, "2031-01-03", 1, seed=7, force=True)
    assert [after[day] == before[day] for day in before] == [True, True, False]
    assert "So small a seed" in made.warnings[-1]


def test_a_copy_without_the_marker_is_judged_by_its_content():
    before = make(ROOMY, "2031-01-01", 3)[1]
    Path("out/.minebank-files").unlink()
    with pytest.raises(minebank.BadInputError, match=r"another board.* 2 earlier dates"):
        make(ROOMY, "2031-01-02", 3, seed=SEED + 1)
    made, after = make(ROOMY, "2031-01-02", 3)
    assert (made.replaced, len(after)) == (0, 4)
    assert all(after[day] == before[day] for day in before)
    made = make(ROOMY, "2031-01-03", 3, seed=SEED + 1, force=True)[0]
    assert made.replaced == made.as_json()["replaced"] == 2
    assert "2 earlier dates, from 2031-01-03 to 2031-01-04" in made.warnings[0]


@pytest.mark.parametrize("has_marker", [True, False])
@pytest.mark.parametrize("edit", [lambda was: was | {"title": "Mine"}, lambda was: "a note"])
def test_an_edited_date_needs_force_and_is_counted(edit, has_marker):
    before = make(ROOMY, "2031-01-01", 2)[1]
    Path("out/2031-01-02.json").write_text(json.dumps(edit(before["2031-01-02"])))
    if not has_marker:
        Path("out/.minebank-files").unlink()
    with pytest.raises(minebank.BadInputError, match=r"2031-01-02.json .*changed"):
        make(ROOMY, "2031-01-01", 2)
    made, after = make(ROOMY, "2031-01-01", 2, force=True)
    assert (made.replaced, after) == (1, before)


@pytest.mark.parametrize(("seed", "warned"), [(SEED, False), (SEED + 1, True)])
def test_a_mistyped_seed_is_noticed_when_dates_are_added(seed, warned):
    make(ROOMY, "2031-01-01", 2)
    made, boards = make(ROOMY, "2031-01-03", 1, seed=seed)
    assert (len(boards), ["2031-01-02" in one for one in made.warnings]) == (3, [True] * warned)


def test_a_layout_that_the_folder_has_on_another_date_is_refused():
    make(ROOMY, "2031-01-01", 1)
    Path("out/2031-01-01.json").rename("out/2030-01-01.json")
    with pytest.raises(
        minebank.JobFailedError, match=r"2031-01-01\.json .*repeat.*2030-01-01\.json"
    ):
        make(ROOMY, "2031-01-01", 1)


@pytest.mark.parametrize(
    "table", ["[Sunday]", "[sun]", "[weekday.sunday]", '[[day]]\nname = "Sun"']
)
def test_a_weekday_overrides_the_top_of_the_plan(table):
    boards = make(f"{ROOMY}{table}\nmines = 30", "2031-01-04", 2)[1]
    assert [board["mine_count"] == 30 for board in boards.values()] == [False, True]


@pytest.mark.parametrize(
    ("plan", "first", "days", "message"),
    [
        (ROOMY + "[friday]\ntier = 6", "2031-01-01", 1, "friday: key tier: .* 1 to 5"),
        (ROOMY + "[fryday]\ntier = 2", "2031-01-01", 1, "did you mean friday"),
        ("[monday]\nmines = 90", "2031-01-01", 1, "says nothing of tuesday"),
        (ROOMY, "2031-02-30", 1, "not .2031-02-30"),
        (ROOMY, "9999-12-31", 2, "year 9999"),
        (ROOMY, "2031-01-01", 0, "days must be from 1"),
    ],
)
def test_bad_input_is_named(plan, first, days, message):
    with pytest.raises(minebank.BadInputError, match=message):
        make(plan, first, days)


def test_the_command_prints_a_seed_that_it_drew():
    Path("plan.toml").write_text(ROOMY)
    words = ["daily", "plan.toml", "--from", "2031-01-01", "--days", "2", "--out", "out"]
    seed = json.loads(CliRunner().invoke(cli, [*words, "--json"]).stdout)["seed"]
    again = CliRunner().invoke(cli, [*words, "--seed", str(seed)])
    assert again.exit_code == 0 and str(seed) not in again.stdout

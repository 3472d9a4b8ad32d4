"""A campaign's curve, and what its pages say of it."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from small_plans import CALM, make

import minebank


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def chapter(levels, size, mines, keys=""):
    return f'[[chapter]]\nlevels = {levels}\nsize = "{size}"\nmines = "{mines}"\n{keys}\n'


def check_climb(levels, low, high):
    ratings = [level["rating"] for level in levels]
    assert ratings == pytest.approx(np.linspace(low, high, len(levels)), abs=0.3)
    assert np.diff(ratings).min() > 0


def test_a_climb_passes_over_short_lessons_and_chapters_with_a_rating():
    lesson, boss = (
        chapter(1, "7x7", 8, "teaches = 'single'"),
        chapter(1, "9x9", 12, "rating = '40-41'"),
    )
    plan = chapter(5, "7x7", 8) + lesson + chapter(5, "8x8", 10) + boss + chapter(5, "9x9", 13)
    levels = make(f'climb = "24-38"\n{plan}')[1]
    check_climb(levels[:5] + levels[6:11] + levels[12:], 24, 38)
    assert 40 <= levels[11]["rating"] <= 41
    assert [level["id"][:4] for level in levels[::8]] == ["e240", "e602", "cfb6"]  # for ever


@pytest.mark.thorough
def test_300_levels_saw_without_a_climb_and_rise_with_one():
    worlds = [("6x6", "5-7"), ("9x9", "11-14"), ("12x12", "22-26"), ("16x16", "42-48")]
    worlds += [("22x16", "66-74"), ("30x16", "99-108")]
    plan = "".join(chapter(50, *world) for world in worlds)
    assert sum("dip" in warning for warning in make(plan)[0].warnings) == 3
    made, levels = make(f'climb = "20-77"\n{plan}')
    check_climb(levels, 20, 77)
    assert not made.warnings


def test_a_chapter_that_cannot_keep_to_the_climb_is_named():
    made, _ = make('climb = "22-60"\n' + chapter(2, "7x7", 8) + chapter(2, "8x8", 9, "tier = 1"))
    assert re.search("climb .*chapter 2.*level 4.* not 60.0.*more mines", made.warnings[0])


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ('climb = "77-20"\n' + CALM, "climb.*backwards"),
        ("climb = 20\n" + CALM, "climb.*first rating and the last"),
        ('climb = "20-30"\nrating = "20-30"\n' + CALM, "climb.*states a rating"),
        (CALM + 'climb = "20-30"', "chapter 1.*climb belongs above"),
    ],
)
def test_a_bad_climb_is_refused(plan, message):
    with pytest.raises(minebank.BadInputError, match=message):
        make(plan)


def test_a_short_chapter_hides_no_cliff_from_campaign_or_report(run):
    plan = chapter(8, "8x8", "9-12", "tier = 1") + chapter(2, "16x16", 45) + chapter(8, "16x16", 55)
    made, levels = make(plan, seed=2031)
    (warning,) = made.warnings
    assert re.search("cliff .*levels 8 to 10", warning)
    said = run("report", "out", "--out", "report").stdout
    numbers = json.loads(Path("report/report.json").read_text())
    rise = pytest.approx(levels[8]["rating"] - levels[7]["rating"])
    assert numbers["steepest"] == {"before": 8, "level": 9, "rise": rise}
    assert numbers["ok"] and numbers["warnings"] == [warning]
    for text in said, made.report.read_text(), Path("report/report.html").read_text():
        assert warning in text and re.search("(?i)steepest step.*level 8 to .*level 9", text)
    minebank.export("out", level=(7, 12), out="part.json")
    assert minebank.report("part.json").as_json()["steepest"] == numbers["steepest"]


def test_the_page_lists_the_chapters_and_names_what_was_excluded():
    plain = make(CALM + chapter(2, "9x9", 10), "season-1")[0].report.read_text()
    links = re.findall('href="#(chapter-.)">(.*?)<', plain)
    assert links == [("chapter-1", "Calm"), ("chapter-2", "Chapter 2")]
    assert all(f'id="{anchor}"' in plain for anchor, _ in links) and "exclude" not in plain
    page = make(CALM, exclude=Path("season-1").resolve())[0].report.read_text()
    assert re.search("seed 1.*exclude.*: season-1", page)


def test_show_and_export_take_a_level(run):
    levels = make(CALM)[1]
    shown = json.loads(run("show", "out", "--level", 4, "--steps", "--json").stdout)
    assert (shown["id"], shown["level"], shown["chapter"]) == (levels[3]["id"], 4, "Calm")
    run("export", "out", "--level", "3-5", "--out", "part.json")
    assert json.loads(Path("part.json").read_text()) == levels[2:5]
    assert minebank.show("part.json", level=4).board.id == levels[3]["id"]
    minebank.export("part.json", level=4, out="one.json")
    assert json.loads(Path("one.json").read_text()) == [levels[3]]
    for command in ["show"], ["export", "--out", "no.json"]:
        assert "3 to 5" in run(*command, "part.json", "--level", 6, code=2).stderr
        assert "no levels" in run(*command, "builtin", "--level", 1, code=2).stderr
    run("show", "out", "--level", 1, "--id", levels[0]["id"], code=2)

"""Campaigns, judged from the files that they write."""

import hashlib
import json
import re
from itertools import combinations, groupby, pairwise
from pathlib import Path

import numpy as np
import pytest
import tier_twin
from click.testing import CliRunner
from pages import opened, out_of_sight
from small_plans import CALM, EXPERT, WALLS, alike, layout_of, make

import minebank
from minebank.cli import cli
from minebank.pipeline.packs.likeness import Taken


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def digest(levels):
    return hashlib.sha256(str([(one["id"], one["start"]) for one in levels]).encode()).hexdigest()[
        :16
    ]


def play(level):
    """Win by hints. Return the shares open after the first click, and at the first stall."""
    game = minebank.Game(minebank.Board(layout_of(level), tuple(level["start"])))
    game.reveal(tuple(level["start"]))
    safe, shares = level["width"] * level["height"] - level["mine_count"], []
    while game.state == "playing":
        share = sum(letter.isdigit() for row in game.rows for letter in row) / safe
        shares += [share] * ((not shares) + (game.hint().pattern != "single"))
        game.hint()
    assert game.state == "won"
    return shares[:2]


def check_even(levels):
    for _, chapter in groupby(levels, lambda level: level["chapter"]):
        chapter = list(chapter)
        steps = np.diff([level["rating"] for level in chapter])
        assert all(0.2 * steps.mean() <= step <= 1.8 * steps.mean() and step for step in steps)
        assert all(a["mine_count"] <= b["mine_count"] for a, b in pairwise(chapter))


def check_not_dull(levels):
    for level in levels:
        first_click, *first_stall = play(level)
        assert first_click <= 0.6
        assert first_stall[0] < 0.8 if level["stalls"] else not first_stall


def test_chapters_rise_evenly_and_no_level_is_dull_or_like_another():
    news = []
    made, levels = make(CALM + WALLS, progress=lambda *now: news.append(now))
    assert (made.levels, made.chapters, made.warnings, made.correlation) == (16, 2, (), 1)
    assert [level["level"] for level in levels] == list(range(1, 17))
    assert [level["mine_count"] for level in levels[6:]] == sorted([*range(10, 15)] * 2)
    assert {(level["chapter"], level["tier"], level["teaches"]) for level in levels} == {
        ("Calm", 1, None),
        ("Walls", 2, None),
    }
    assert news == sorted(news) and news[-1] == (16, 16)
    check_even(levels)
    check_not_dull(levels)
    assert not any(alike(*pair) for pair in combinations(levels, 2))
    assert minebank.verify("out").ok


def test_a_chapter_with_more_levels_than_ratings_keeps_to_its_ramp():
    plan = '[[chapter]]\nlevels = 300\nsize = "12x12"\nmines = 20\nrating = "35-36"\n'
    ratings = [level["rating"] for level in make(plan)[1]]
    assert ratings == pytest.approx(np.linspace(35, 36, 300), abs=0.06)


def test_a_plan_and_seed_give_these_levels_for_ever():
    assert digest(make(CALM + WALLS, workers=2)[1]) == "c850926408ec65c4"


def test_editing_a_chapter_leaves_those_before_it():
    _, levels = make(CALM + WALLS)
    assert make(CALM + WALLS + EXPERT)[1][:16] == levels
    for edit in 'teaches = "1-2-1"', "seed = 2":
        edited = make(f"{CALM}{WALLS}{edit}")[1]
        assert edited[:6] == levels[:6] and edited[6:] != levels[6:]


def test_exclude_keeps_out_a_season_even_where_layouts_are_few():
    plan = '[[chapter]]\nlevels = 8\nsize = "5x5"\nmines = 5\n'
    first, second = make(plan, "one")[1], make(plan, "two", exclude="one")[1]
    assert not any(alike(*pair) for pair in combinations(first + second, 2))
    with pytest.raises(minebank.BadInputError, match="which is an input"):
        make(plan, "one", exclude="one")


def test_likeness_is_a_quarter_of_the_mines_mirrored_or_turned():
    layout, taken = np.zeros((6, 9), bool), Taken()
    layout[0, :5] = layout[2, 1:4] = True
    taken.add(layout)
    for moved, expected in (0, True), (2, True), (3, False):
        other = layout.copy()
        other[0, :moved], other[4, :moved] = False, True
        assert taken.has_like(np.rot90(other)) == taken.has_like(other[::-1]) == expected


def test_a_cliff_a_dip_and_an_early_pattern_are_named():
    lesson = '[[chapter]]\nlevels = 1\nsize = "7x7"\nmines = 8\nteaches = "1-1"\n'
    made, _ = make(CALM + EXPERT + WALLS + lesson)
    cliff, dip, early = (warning for warning in made.warnings if "Uneven" not in warning)
    assert re.search('cliff .*1 ."Calm.*2 ."Expert', cliff)
    assert re.search('dip .*2 ."Expert.*3 ."Walls', dip)
    assert re.search("offers 1-1 .*level 20", early)
    assert made.report.read_text().count("<li>") == len(made.warnings)


@pytest.mark.parametrize(
    ("keys", "cure"),
    [
        ('levels = 900\nsize = "4x4"\nmines = 3', "repeat.* larger size"),
        ('levels = 60\nsize = "5x5"\nmines = 4', "Lower levels"),
        ('levels = 2\nsize = "8x8"\nmines = 10\nmax_opened = "1%"', "raise max_opened"),
        ('levels = 2\nsize = "8x8"\nmines = 10\ntier = 2\ntaught_only = true', "its lesson first"),
    ],
)
def test_a_chapter_that_cannot_be_filled_is_named_and_nothing_is_written(keys, cure):
    with pytest.raises(minebank.JobFailedError, match=rf'chapter 2 \("Odd"\) cannot be .*{cure}'):
        make(f'{CALM}[[chapter]]\nname = "Odd"\n{keys}')
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (WALLS + "teachs = 121", r'1 \("Walls"\): .*teachs.* teaches'),
        (CALM + WALLS.replace("10-14", "14-10"), r'2 \("Walls"\): key mines: .*backwards'),
        (WALLS.replace("10-14", "10-80"), r'\("Walls"\): too many mines.* use mines = 72 or'),
        (WALLS + "max_opened = 160", "key max_opened: write a share"),
        (WALLS + 'offers = "hole"', "key offers: hole .*tier 3"),
        (WALLS + "Tier = 2", "tier is given twice"),
        ('[[chapter]]\nsize = "9x9"', "chapter 1: key levels is missing"),
        ("levels 20\n" + WALLS, "line 1: .*levels = 20"),
        ("mines = 10", "it has no chapter"),
    ],
)
def test_a_fault_names_its_chapter_and_key(plan, message):
    Path("plan.toml").write_text(plan)
    done = CliRunner().invoke(cli, ["campaign", "plan.toml", "--out", "out"])
    with pytest.raises(minebank.BadInputError, match=f"plan.toml.*{message}"):
        raise done.exception


def test_a_plan_is_read_as_forgivingly_as_settings():
    plain = make(CALM)[1]
    loose = "My plan\nSIZE = [7, 7]\nmax-opened = 0.6\n[[Chapters]]\nName = 'Calm'\nlevels = '6'\n"
    Path("loose.toml").write_text(loose + "mines = '7–9'\ntier = 1\nper-start = 5", "utf-16")
    made = minebank.campaign("loose.toml", out="loose", seed=1)
    assert json.loads(made.file.read_text()) == plain
    (warning,) = made.warnings
    assert 'chapter 1 ("Calm")' in warning and "per_start" in warning


def test_a_pace_changes_par_alone():
    Path("pace.toml").write_text("base = 1000\nbbbv = 1000\nzini = 0\nopenings = 0\nspan = 0")
    plain, paced = make(CALM)[1], make(CALM, pace="pace.toml")[1]
    assert paced == [level | {"par_seconds": 1 + level["bbbv"]} for level in plain]


def test_a_report_on_a_campaign_finds_the_lessons_and_the_curves_of_its_own_page():
    made, levels = make(CALM + WALLS + 'teaches = "1-2-1"')
    report = minebank.report("out", out="report")
    assert report.as_json()["first_taught"] == {"1-2-1": 7}
    own, other = (
        re.findall('<polyline points="(.*?)"', page.read_text())
        for page in (made.report, report.page)
    )
    assert own == other and max(len(line.split()) for line in own) == len(levels)


def test_the_report_shows_every_level_on_a_phone_and_keeps_names_as_text():
    made, levels = make(CALM.replace("Calm", "<b>Calm") + EXPERT)
    with opened(made.report.resolve(), (360, 700)) as page:
        assert page.locator("svg.board").count() == len(levels)
        assert page.locator("svg.chart").count() == 3
        assert page.locator(".chapter h3").first.inner_text() == "<b>Calm"
        assert not out_of_sight(page, "svg, td, li, figcaption")


@pytest.mark.thorough
def test_the_default_campaign():
    made = minebank.campaign(out="out", seed=1)
    levels = json.loads(made.file.read_text())
    assert (len(levels), made.warnings, digest(levels)) == (200, (), "20ec7a3f5205f1a9")
    ends = [(level["width"], level["height"], level["tier"]) for level in (levels[0], levels[-1])]
    assert ends == [(5, 5, 1), (30, 16, 5)] and levels[-1]["mine_count"] > 115
    taught = set()
    for level in levels:
        if level["teaches"]:
            assert level["width"] <= 9
            assert level["teaches"] in tier_twin.rate(layout_of(level), level["start"])[3]
            taught.add(level["teaches"])
        assert level["patterns"].keys() <= taught
    assert taught == tier_twin.TIERS.keys()
    rest = [level for level in levels if not level["teaches"]]
    ranks = np.argsort(np.argsort([level["rating"] for level in rest]))
    assert np.corrcoef(ranks, range(len(rest)))[0, 1] >= 0.97
    assert all(a[side] <= b[side] for a, b in pairwise(rest) for side in ("width", "height"))
    check_even(levels)
    check_not_dull(levels[:20] + levels[20::15])
    for _, same in groupby(sorted(levels, key=lambda one: one["width"]), lambda one: one["width"]):
        assert not any(alike(*pair) for pair in combinations(same, 2))


NAMES = [
    "第1章\u3000はじめ",
    "\u3000indented",
    "Niveau\xa01\u202f: d\xe9but",
    "\u0645\u06cc\u200c\u0631\u0648\u0645",
    "\u05e9\u05dc\u05d1\u200f \u2066(1)\u2069",
    "\U0001f469\u200d\U0001f680 \U0001faea \U0001faff",
]


def test_names_reach_the_levels_and_the_page_unchanged():
    chapters = (f'[[chapter]]\nname =\xa0"{name}"\n' for name in NAMES)
    top = f'name = "{NAMES[2]}!"\nlevels = 1\nsize = "9x9"\nmines = 10\n'
    Path("plan.toml").write_text(top + "".join(chapters), encoding="utf-8")
    made = minebank.campaign("plan.toml", out="out", seed=1)
    assert [level["chapter"] for level in json.loads(made.file.read_bytes())] == NAMES
    assert all(name in made.report.read_text("utf-8") for name in [*NAMES, f"{NAMES[2]}!"])
    assert list(minebank.show("out").as_json()["chapters"]) == NAMES


@pytest.mark.parametrize(
    "name", [r"a\nb", r"a\tb", r"\u001b[2J", r"a\u0085b", r"a\u2028b", "\u3000"]
)
def test_a_name_with_a_control_character_or_no_letter_is_refused(name):
    Path("plan.toml").write_text(f'[[chapter]]\nname = "{name}"\nlevels = 1', encoding="utf-8")
    with pytest.raises(minebank.BadInputError, match="chapter 1: key name"):
        minebank.campaign("plan.toml", out="out")

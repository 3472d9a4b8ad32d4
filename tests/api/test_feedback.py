"""Feedback on simulated players, and on results that name their boards in each way."""

import json
import tomllib
from datetime import date, timedelta

import numpy as np
import pytest
from pages import opened, out_of_sight
from players import CROWDS, commuters, idlers, racers, season, write_results
from static_site import MARKUP

import minebank

CHAPTERS = [("7x7", 7, 1), ("9x9", 12, 2), ("12x12", 24, 3), ("16x16", 42, 3)]
PLAN = "".join(
    f'[[chapter]]\nlevels = 30\nsize = "{size}"\nmines = {mines}\ntier = {tier}\n'
    for size, mines, tier in CHAPTERS
)


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    folder = tmp_path_factory.mktemp("feedback")
    (folder / "plan.toml").write_text(PLAN)
    minebank.campaign(folder / "plan.toml", seed=1, out=folder / "season")
    return folder / "season"


@pytest.fixture(scope="module")
def levels(campaign):
    return json.loads((campaign / "levels.json").read_text())


@pytest.fixture
def judge(campaign, tmp_path):
    def judge(rows, bank=campaign, key="level", **options):
        results = write_results(tmp_path / "results.csv", rows, key)
        return minebank.feedback(results, bank=bank, **options)

    return judge


def plain_rows(levels, off=lambda level: 0, players=30, key="level"):
    """Everyone wins each level once, in a time that follows its rating and `off`."""
    rng = np.random.default_rng(1)
    return [
        (one[key], p, 2 ** ((one["rating"] + off(one)) / 10 + rng.normal(p / 20, 0.3)), "won", 0)
        for p in range(players)
        for one in levels
    ]


def pack(folder, levels, name="levels.json"):
    (folder / name).write_text(json.dumps(levels))
    return folder / name


def named(found):
    return {board.level: board.verdict for board in found.named}


@pytest.mark.parametrize("crowd", [crowd for crowd in CROWDS if crowd is not idlers])
def test_planted_levels_are_found_and_no_others(crowd, levels, judge):
    rows, _, planted = season(crowd, levels, seed=5000, planted=5)
    found = judge(rows)
    caught = [one for one in found.named if one.level in planted and one.verdict == "harder"]
    assert len(caught) >= 4 and len(found.named) - len(caught) <= 2
    if "times" in caught[0].evidence:  # losses alone give only a rough size
        assert np.mean([one.excess for one in caught]) == pytest.approx(12, abs=2)


def test_with_none_planted_most_runs_name_none(levels, judge):
    runs = [judge(season(crowd, levels, seed)[0]) for seed, crowd in enumerate(CROWDS, 5001)]
    assert sum(len(found.named) for found in runs) <= 1


def test_intervals_hold_the_truth(levels, judge):
    rows, off, _ = season(racers, levels, seed=5002)
    boards = zip(judge(rows).boards, off, strict=True)
    assert 0.88 < np.mean([b.felt_low <= b.rating + true <= b.felt_high for b, true in boards]) < 1


def test_late_levels_do_not_look_easy_once_the_slow_have_left(levels, judge):
    rows = plain_rows(levels, players=60)  # the later a player's number, the slower
    found = judge([row for row in rows if row[0] <= 115 or row[1] < 15])
    assert not found.named
    assert abs(np.mean([board.excess for board in found.boards[115:]])) < 1
    assert (found.boards[114].left, found.boards[115].players) == (45, 15)


def test_one_players_retries_and_replays_name_nothing(levels, judge):
    stuck = [(40, "stuck", 900, "lost", 9)] * 300
    farmed = [(50, 0, 1, "won", 0)] * 300
    found = judge(plain_rows(levels) + stuck + farmed)
    assert not found.named
    assert (found.boards[39].lost, found.boards[49].won, found.replays) == (300, 330, 596)


def test_a_trap_is_named_though_its_wins_take_the_usual_time(levels, judge):
    rows = plain_rows(levels, players=60)
    slips = [(n, p, None, "lost", 0) for n, p, *_ in rows if (n + p) % 20 == 0 or n == 70]
    found = judge(slips + rows)
    assert named(found) == {70: "harder"} and found.named[0].evidence == ("losses",)


def test_a_costly_pattern_is_named(levels, judge):
    found = judge(plain_rows(levels, lambda one: 4 * ("1-2-1" in one["patterns"])))
    assert [name for name, cost in found.patterns.items() if cost.verdict == "harder"] == ["1-2-1"]
    assert found.patterns["1-2-1"].points == pytest.approx(4, abs=0.7)
    assert found.patterns["chain"].verdict == found.tiers["5"].verdict == "too_few"
    assert "1-2-1" in str(found)


def test_a_costly_tier_is_named(levels, judge):
    found = judge(plain_rows(levels, lambda one: 5 * (one["tier"] == 2)))
    assert found.tiers["2"].verdict == "harder"


def test_the_attempts_that_it_asks_for_are_about_enough(levels, judge):
    few = judge(season(commuters, levels, seed=5003, attempts=4)[0])
    assert {(board.verdict, board.felt_rating) for board in few.boards} == {("too_few", None)}
    assert "Too few" in str(few)
    needed = np.median([board.attempts_needed for board in few.boards])
    more = judge(season(commuters, levels, seed=5004, attempts=1.5 * needed)[0])
    assert needed < 40 and sum(board.verdict == "too_few" for board in more.boards) < 30


def test_results_that_tell_nothing_judge_nothing(levels, judge):
    found = judge([(n, p, 60, "won", 0) for n, p, *_ in plain_rows(levels)])
    assert {board.verdict for board in found.boards} == {"too_few"}
    assert found.signals == {"times": 0} and "times were not weighed" in str(found)


def test_the_command_writes_json_a_page_and_repairs(run, tmp_path, campaign, levels):
    rows = plain_rows(levels, lambda one: {57: 12, 90: -12}.get(one["level"], 0))
    write_results(
        tmp_path / "results.csv", [(57, "x", None, "quit", None), (57, "y", 5, "lost", 2), *rows]
    )
    said = json.loads(
        run("feedback", "results.csv", "--bank", campaign, "--out", "out", "--json").stdout
    )
    board = said["boards"][56]
    assert [board[key] for key in ("level", "attempts", "won", "lost", "quit", "hints")] == [
        *(57, 32, 30, 1, 1, 2)
    ]
    assert (board["id"], board["rating"]) == (levels[56]["id"], levels[56]["rating"])
    assert board["felt_rating"] == pytest.approx(board["rating"] + 12, abs=1.5)
    assert (board["verdict"], said["boards"][89]["verdict"]) == ("harder", "easier")
    tables = tomllib.loads((tmp_path / said["repairs"]).read_text())["replace"]
    assert [(one["level"], np.sign(one["shift"])) for one in tables] == [(57, -1), (90, 1)]
    assert "Level 57" in (tmp_path / said["report"]).read_text()


def test_repairs_at_the_ends_of_chapters_can_be_met(tmp_path, levels, judge):
    off = {1: 12, 30: -12, 31: 12, 60: -12, 89: 12}
    found = judge(plain_rows(levels, lambda one: off.get(one["level"], 0)), out=tmp_path / "out")
    (tmp_path / "plan.toml").write_text(PLAN + found.repairs.read_text())
    minebank.campaign(tmp_path / "plan.toml", seed=1, out=tmp_path / "mended")
    pairs = zip(levels, json.loads((tmp_path / "mended" / "levels.json").read_text()), strict=True)
    moves = {old["level"]: new["rating"] - old["rating"] for old, new in pairs if old != new}
    assert moves == pytest.approx({1: -0.5, 30: 0.5, 31: -0.5, 60: 0.5, 89: -4}, abs=0.3)


@pytest.mark.thorough
def test_the_page_fits_a_phone_and_shows_a_chapters_name_as_text(tmp_path, levels, judge):
    bank = pack(tmp_path, [one | {"chapter": MARKUP} for one in levels])
    found = judge(season(racers, levels, seed=1, planted=5)[0], bank, out=tmp_path / "out")
    with opened(found.report, (390, 800)) as page:
        assert not out_of_sight(page, "td, p, pre, svg")
        assert (page.locator(".chart").count(), page.locator(".board").count()) == (
            4,
            len(found.named),
        )
        assert MARKUP in page.inner_text("main")


def test_a_calendar_by_date(tmp_path, levels, judge):
    days = [
        {key: one[key] for key in ("width", "height", "start", "mines", "rating")}
        | {"date": str(date(2031, 1, 1) + timedelta(number))}
        for number, one in enumerate(levels[::4])
    ]
    (folder := tmp_path / "daily").mkdir()
    for day in days:
        pack(folder, day, f"{day['date']}.json")
    rows = plain_rows(days, lambda day: 12 * (day["date"] == "2031-01-09"), key="date")
    found = judge(rows, folder, "date", out=tmp_path / "out")
    assert [board.date for board in found.named] == ["2031-01-09"]
    assert tomllib.loads(found.repairs.read_text()) == {}
    assert "2031-01-09" in found.repairs.read_text()


def test_a_bank_that_is_not_rated_by_id(tmp_path, judge):
    with minebank.generate(
        "easy", starts=[(0, 0)], per_start=40, seed=1, out=tmp_path / "b.parquet"
    ) as bank:
        boards = [{"id": board.id, "rating": board.rating} for board in bank][:30]
        rows = plain_rows(boards, lambda one: 12 * (one is boards[7]), key="id")
        found = judge(rows, bank, "id", out=tmp_path / "out")
    assert [board.id for board in found.named] == [boards[7]["id"]]
    assert len(found.boards) == 30


def test_every_row_is_counted_or_named(run, tmp_path, levels):
    old, new = levels[1], levels[2] | {"level": 2, "replaces": [levels[1]["id"]]}
    pack(tmp_path, [levels[0], new])
    pack(tmp_path, [levels[0], old], "old.json")
    rows = [
        *(f"{new['id']},2,Ann,9,won", ",1,Ann,9,Gave up"),
        *(f"{old['id']},2,Bo,9,won", ",2,Bo,9,won", f"{'a' * 16},1,Bo,9,won"),
        *(",3,Bo,9,won", ",0,Bo,9,won", ",1,,9,won", ",1,Bo,9,"),
    ]
    (tmp_path / "r.csv").write_text("\n".join(["id,level,player,seconds,result", *rows]))
    for more in [], ["--bank", "old.json"]:
        done = run("feedback", "r.csv", *more, "--bank", "levels.json", "--json")
        said = json.loads(done.stdout)
        assert [(one["won"], one["quit"]) for one in said["boards"]] == [(0, 1), (1, 0)]
        why = {line: reason for reason, [line] in said["skipped"].items()}
        words = (
            "replaced",
            "more than one",
            "not in the bank",
            "level",
            "from 1",
            "player",
            "result",
        )
        for line, word in enumerate(words, 4):
            assert word in why[line] and f"(line {line})" in done.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("level,result\n1,won\n1,maybe\n", "line 3"),
        ("level,result,hints\n1,won,-2\n", "hints"),
        ("level,seconds\n1,soon\n", "soon"),
        ("player,seconds\nAnn,3\n", "level"),
        ("level,player\n1,Ann\n", "seconds"),
        ("level,result\n", "no rows"),
        ("level,result\n999,won\n", "line 2"),
    ],
)
def test_bad_results_are_refused(text, cause, run, tmp_path, campaign):
    (tmp_path / "r.csv").write_text(text)
    assert cause in run("feedback", "r.csv", "--bank", campaign, "--out", "out", code=2).stderr
    assert not (tmp_path / "out").exists()


def test_newest_first_brings_a_warning(levels, judge, caplog):
    rows = season(racers, levels, seed=1, attempts=10)[0]
    judge(rows)
    assert not caplog.text
    judge(rows[::-1])
    assert "oldest first" in caplog.text


def test_without_players_none_are_counted(tmp_path, campaign, levels, caplog):
    rows = plain_rows(levels, lambda one: 20 * (one["level"] == 9))
    (tmp_path / "r.csv").write_text("level,seconds\n" + "".join(f"{r[0]},{r[2]}\n" for r in rows))
    found = minebank.feedback(tmp_path / "r.csv", bank=campaign, out=tmp_path / "out")
    assert (named(found), found.players, found.boards[0].left) == ({9: "harder"}, None, None)
    assert "no player column" in caplog.text and "leave" not in found.report.read_text()


def test_calibrate_passes_over_quits_as_it_does_losses(tmp_path, campaign, levels):
    others = [(levels[0]["id"], 0, 5, result, 0) for result in ("quit", "lost")]
    results = write_results(tmp_path / "r.csv", others + plain_rows(levels[:9], key="id"), "id")
    found = minebank.calibrate(results, bank=campaign)
    assert (found.games, list(found.skipped.values())) == (270, [[2, 3]])

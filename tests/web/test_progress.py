"""The static game loses no progress: to another tab, a missing file, a new address or a cache."""

import json
import os
from pathlib import Path

import pytest
from static_site import DAYS, LESSONS, lesson, pick, set_date, win_by_hints

import minebank
from minebank.formats.programs.tatham import parse_id

RELEASE = Path(__file__).parents[1] / "release/data/1.1.0"

pytestmark = pytest.mark.thorough


def flag_mines(player, pattern, first, last):
    for square in parse_id(LESSONS[pattern]).mines[first:last]:
        player.hold(*square)
    assert "".join(player.rows).count("F") == last
    return player.rows


def look_again(player):
    player.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    player.wait(5000)
    player.settle()


def progress(player, pack):
    player.press("Menu")
    player.page.get_by_role("radio", name=pack).check()
    player.page.locator(".month" if pack != "Campaign" else ".picker details").first.wait_for()
    told = player.text(".picker > b")
    player.press("Close")
    return told


def test_an_older_tab_takes_up_the_newer_game(visit):
    older = visit("packs/")
    flag_mines(older, "1-2-1", 0, 2)
    rows = flag_mines(newer := visit("packs/"), "1-2-1", 2, 5)
    newer.page.close()
    look_again(older)
    assert older.rows == rows == visit("packs/").rows


def test_a_tap_on_a_board_that_is_out_of_date_overwrites_nothing(visit, phone):
    phone.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    older = visit("packs/")
    flag_mines(older, "1-2-1", 0, 1)
    rows = flag_mines(visit("packs/"), "1-2-1", 1, 4)
    older.hold(*parse_id(LESSONS["1-2-1"]).mines[1])
    assert older.rows == rows == visit("packs/").rows


def test_a_game_that_ended_in_another_tab_does_not_come_back(visit):
    older = visit("packs/")
    flag_mines(older, "1-2-1", 0, 1)
    win_by_hints(visit("packs/"))
    look_again(older)
    later = visit("packs/")
    assert later.text("#level").startswith("Level 2")
    pick(later, "Campaign", "Level 1,")
    assert "F" not in "".join(later.rows)


def test_each_level_and_day_keeps_its_game(visit):
    one, other = visit("packs/"), visit("packs/")
    level = flag_mines(one, "1-2-1", 0, 2)
    pick(other, "Daily")
    day = flag_mines(other, "hole", 0, 3)
    look_again(one)
    pick(one, "Easy")
    one.click(3, 3)
    dealt = one.rows
    later = visit("packs/")
    for pack, tile, rows in ("Daily", None, day), ("Campaign", "Level 1,", level):
        pick(later, pack, tile)
        assert later.rows == rows
    pick(later, "Easy")
    assert later.rows == dealt
    pick(later, "Campaign")
    later.press("New game")
    later.agree()
    later.reload()
    assert later.text("#level").startswith("Level 1") and "F" not in "".join(later.rows)


def test_a_file_that_fails_to_load_costs_no_game(visit, phone):
    player = visit("packs/")
    level = flag_mines(player, "1-2-1", 0, 2)
    pick(player, "Daily")
    day = flag_mines(player, "hole", 0, 3)
    phone.route("**/boards/**", lambda route: route.abort())
    player = visit("packs/")
    assert player.rows == day
    pick(player, "Campaign")
    assert "pack-1.json" in player.status and player.rows == day

    phone.unroute_all()
    pick(player, "Campaign")
    phone.route("**/boards/**", lambda route: route.abort())
    player = visit("packs/")
    assert "pack-1.json" in player.status
    player.click(3, 3)
    phone.unroute_all()
    for pack, rows in ("Campaign", level), ("Daily", day):
        pick(player, pack)
        assert player.rows == rows


def test_a_name_keeps_progress_at_a_new_address_and_apart_from_other_games(visit, games, packs):
    for path, name in ("html/1", "Ours"), ("elsewhere", "Ours"), ("html/3", "Theirs"):
        minebank.write_site(packs=packs, name=name, out=games / path)
    win_by_hints(player := visit("html/1/"))
    player.press("Next level")
    rows = flag_mines(player, "1-1", 0, 2)
    moved = visit("elsewhere/")
    assert moved.rows == rows and progress(moved, "Campaign").startswith("1 of 3")
    assert progress(visit("html/3/"), "Campaign").startswith("0 of 3")


@pytest.mark.parametrize("stored_at", ["/my%20games/released/", "/an/earlier/upload/"])
def test_a_named_game_finds_what_the_last_release_stored(visit, games, phone, stored_at):
    packs = [RELEASE / "files" / name for name in ("campaign", "calendar")]
    minebank.write_site(packs=packs, name="Ours", out=games / "released")
    before = json.loads((RELEASE / "progress.json").read_text())["packs"]
    stored = {key.replace("/game/", stored_at): text for key, text in before["stored"].items()}
    stored["minebank /another/game/ wins calendar"] = '{"2021-03-06": {"star": true}}'
    visit("plain/").page.evaluate("all => Object.assign(localStorage, all) && 0", stored)
    player = visit("released/")
    assert player.rows == before["found"][0]["rows"]
    assert progress(player, "Campaign").startswith("1 of")
    assert progress(player, "Calendar").startswith("1 of 2")
    win_by_hints(player)
    assert visit("released/").text("#level").startswith("Level 3")


def test_a_calendar_alone_is_carried_over_from_an_earlier_upload(visit, games, packs):
    minebank.write_site(packs=packs[1], out=games / "upload/17")
    minebank.write_site(packs=packs[1], name="Ours", out=games / "upload/204")
    win_by_hints(visit("upload/17/"))
    assert progress(visit("upload/204/"), "Daily").startswith("1 of 3")


def test_a_redeploy_works_whatever_the_cache_holds(visit, games, tmp_path):
    out, level = games / "redeployed", tmp_path / "added.toml"
    minebank.write_site(out=out)
    # The earlier build's scripts differ, on the page and in the worker.
    for name in "static/dom.js", "minebank/worker.js":
        (out / name).write_text((out / name).read_text() + "\nglobalThis.earlier = true;")
    player = visit("redeployed/")
    player.click(3, 3)
    assert all(each.evaluate("globalThis.earlier") for each in [player.page, *player.page.workers])
    stale = (out / "minebank/levels.js").read_bytes()

    level.write_text('size = "7x6"\nmines = 6')
    minebank.write_site(level, out=out, force=True)
    (out / "minebank/levels.js").write_bytes(stale)  # as from a cache that ignores queries
    os.utime(out / "site.json", (2**32, 2**32))  # the server compares whole seconds
    player = visit("redeployed/")
    assert player.page.url.endswith("/redeployed/")
    pick(player, "Added")
    player.click(3, 3)
    assert len(player.rows) == 6 and player.label(3, 3) == "blank"
    [worker] = player.page.workers
    assert not player.page.evaluate("globalThis.earlier") and not worker.evaluate("self.earlier")


def test_a_star_takes_no_undo_and_no_look_at_the_solution(visit, games, tmp_path):
    (tmp_path / "campaign.json").write_text(json.dumps([lesson("1-1", level=1)]))
    minebank.write_site(packs=tmp_path / "campaign.json", rules="classic", out=games / "stars")
    board, player = parse_id(LESSONS["1-1"]), visit("stars/")

    def win():
        clear = """async (mines) => {
            for (const cell of document.querySelectorAll("[role=gridcell]")) {
                const {x, y, mark} = cell.dataset;
                if (mark === "#" && !mines[y][x]) await (cell.click(), settled());
            }
        }"""
        player.page.evaluate(clear, board.layout.tolist())
        player.reload()
        assert player.status.startswith("You won!")
        earned = "★" in player.status
        assert progress(player, "Campaign") == f"1 of 1 won · {'1 star' if earned else '0 stars'}"
        player.press("New game")
        return earned

    player.click(*board.mines[0])
    player.press("Undo")
    assert not win()
    player.press("Show solution")
    assert "no star" in player.text("#ask")
    player.agree()
    player = visit("stars/")
    assert not win()
    assert win()


@pytest.mark.parametrize(("today", "is_out"), [(DAYS[2], True), ("2021-03-03", False)])
def test_a_calendar_says_when_today_is_not_out(visit, phone, today, is_out):
    set_date(phone, today)
    pick(player := visit("packs/"), "Daily")
    assert ("not out yet" in player.status) != is_out
    win_by_hints(player)
    assert DAYS[2] in player.status
    player.press("Menu")
    assert ("not out yet" in player.text(".picker")) != is_out


def test_wins_that_an_older_page_adds_are_still_carried_over(visit, games, packs):
    for path, name in ("late/1", None), ("late/2", "Late"):
        minebank.write_site(packs=packs, name=name, out=games / path)
    win_by_hints(older := visit("late/1/"))
    assert progress(visit("late/2/"), "Campaign").startswith("1 of 3")
    older.press("Next level")
    win_by_hints(older)
    assert progress(visit("late/2/"), "Campaign").startswith("2 of 3")


def test_a_dealt_board_is_carried_over_from_an_earlier_upload(visit, games):
    for path, name in ("dealt/1", None), ("dealt/2", "Dealt"):
        minebank.write_site("easy", name=name, out=games / path)
    (player := visit("dealt/1/")).click(3, 3)
    assert visit("dealt/2/").rows == player.rows


def test_the_rules_and_a_lost_game_outlast_the_tab(visit):
    player = visit("packs/")
    player.press("Menu")
    player.page.get_by_role("radio", name="Classic").check()
    player.press("Play")
    rows = flag_mines(player, "1-2-1", 0, 2)
    player.click(*parse_id(LESSONS["1-2-1"]).mines[2])
    player.page.close()
    pick(later := visit("packs/"), "Campaign", "Level 2,")
    assert "classic" in later.text("#source")
    pick(later, "Campaign", "Level 1,")
    later.press("Undo")
    assert later.rows == rows


def test_a_page_that_no_cache_will_renew_says_so(phone, address, games):
    minebank.write_site(out=(out := games / "stuck"))
    site = json.loads((out / "site.json").read_text())
    (out / "site.json").write_text(json.dumps(site | {"build": "newer"}))
    with phone.new_page() as page:
        page.goto(f"{address}stuck/")
        page.get_by_text("new version").wait_for()

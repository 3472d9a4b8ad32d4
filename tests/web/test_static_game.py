"""The static game, played in Chromium behind a plain file server, under a sub-path."""

import json

import pytest
from debriefs import GUESSED_AT, check_debrief_of_a_loss, check_debrief_of_a_win
from static_site import DAYS, LESSONS, MARKUP, link_of, set_date, win_by_hints

import minebank
from minebank.formats.programs.tatham import parse_id, tatham_id


def board_of(player):
    return parse_id(link_of(player).rpartition("/")[2])


@pytest.mark.thorough
def test_hints_alone_win_an_expert_game_and_its_link_opens_the_board(visit):
    player = visit("plain/")
    player.click(3, 4)
    opened = player.rows
    assert "fresh" in player.text("#source")
    win_by_hints(player)
    board = board_of(player)
    assert (board.width, board.height, board.mine_count, board.start) == (30, 16, 99, (3, 4))
    assert minebank.grade(board).technique != "guess"
    friend = visit(link_of(player))
    assert friend.rows == opened and "shared" in friend.text("#source")


def test_a_loss_shows_the_risk_and_what_was_sure_and_the_game_is_saved(visit):
    check_debrief_of_a_loss(visit(f"plain/#{GUESSED_AT}"))


def test_a_win_counts_the_guesses(visit):
    check_debrief_of_a_win(visit(f"plain/#{GUESSED_AT}"))


def test_a_campaign_level_is_played_and_progress_is_kept(visit):
    player = visit("packs/")
    assert player.status.startswith("Lesson: 1-2-1.")
    assert player.text("#level") == f"Level 1 · {MARKUP}"
    win_by_hints(player)
    assert board_of(player) == parse_id(LESSONS["1-2-1"])
    assert "Par is" in player.status
    player.press("Next level")
    assert player.status.startswith("Lesson: 1-1.")

    later = visit("packs/")
    assert later.text("#level").startswith("Level 2")
    later.press("Menu")
    assert later.text(".picker > b") == "1 of 3 won · 0 stars"
    assert later.text(".picker summary span") == MARKUP
    later.button("Level 3, lesson on hole").click()
    later.settle()
    assert later.status.startswith("Lesson: hole.")


@pytest.mark.thorough
def test_a_star_takes_a_win_within_par(visit):
    board = parse_id(LESSONS["1-2-1"])
    clear = """async ([mines, pause]) => {
        const cells = [...document.querySelectorAll("[role=gridcell]")];
        const near = ({ dataset: a }, { dataset: b }) => Math.hypot(a.x - b.x, a.y - b.y) < 2;
        const isNext = (cell) => cell.dataset.mark === "#" && !mines[cell.dataset.y][cell.dataset.x]
            && cells.some((other) => other.dataset.mark !== "#" && near(cell, other));
        for (let cell; (cell = cells.find(isNext)); letPass(pause)) {
            cell.click();
            await settled();
        }
    }"""
    player = visit("packs/")
    for pause, stars in (60_000, "0 stars"), (100, "1 star"), (60_000, "1 star"):
        player.page.evaluate(clear, [board.layout.tolist(), pause])
        assert player.status.startswith("You won!") and ("★" in player.status) == (pause == 100)
        player.press("Menu")
        assert player.text(".picker > b") == f"1 of 3 won · {stars}"
        # A tap, or the browser would count this turn's tap on Menu and the next as a double one.
        player.page.get_by_role("button", name="Level 1,").tap()
        player.settle()


@pytest.mark.thorough
def test_a_calendar_offers_no_day_before_its_date(visit, phone):
    set_date(phone, DAYS[1])
    player = visit("packs/")
    player.press("Menu")
    player.page.get_by_role("radio", name="Daily").check()
    player.button(DAYS[1]).wait_for()
    assert not player.button(DAYS[2]).count()
    player.press("Play")
    win_by_hints(player)
    player.press("Another day")
    assert player.text("#level") == DAYS[0]
    win_by_hints(player)
    player.press("Menu")
    assert all(fact in player.text(".picker > b") for fact in ("2 of 2", "0 stars", "2 days"))


@pytest.mark.thorough
def test_settings_and_a_game_from_the_backup_bank_outlast_the_tab(visit):
    player = visit("plain/")
    player.choose("Expert", wait=0, then="Save settings")
    player.press("Play")
    player.click(0, 0)
    assert "backup bank" in player.text("#source")
    player.type("h", "h", "h")
    rows, status = player.rows, player.status
    later = visit("plain/")
    assert (later.rows, later.status) == (rows, status)
    later.press("Show solution")
    later.agree()
    last = visit("plain/")
    assert last.status.startswith("Pick any square")
    last.press("Menu")
    assert last.page.get_by_label("Maximum Wait").input_value() == "0"


@pytest.mark.thorough
def test_a_custom_level_is_dealt_past_the_wait(visit):
    player = visit("packs/")
    player.choose("Tiny", wait=0)
    win_by_hints(player)
    board = board_of(player)
    assert (board.width, board.height, minebank.grade(board).tier) == (7, 6, 2)


@pytest.mark.thorough
def test_bad_links_and_damaged_storage_leave_a_game_to_play(visit):
    player = visit("plain/#9x9:0,0,m12")
    assert "copy all of it" in player.status
    damaged = json.dumps({"settings": {"level": "expert"}, "hand": {"board": 3}, "level": "gone"})
    player.page.evaluate(
        """(text) => ["game", "settings"].forEach((key) =>
            localStorage.setItem(`minebank ${location.pathname} ${key}`, text))""",
        damaged,
    )
    assert visit("plain/").status.startswith("Pick any square")
    startless = tatham_id(minebank.Board(parse_id(LESSONS["hole"]).layout), masked=True)
    win_by_hints(visit(f"plain/#{startless}"))

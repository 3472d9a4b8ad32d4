"""The game, played in Chromium with a mouse, keys and fingers."""

import json
import os
import re
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from functools import cache

import numpy as np
import pytest
from browser import chromium
from debriefs import GUESSED_AT, check_debrief_of_a_loss, check_debrief_of_a_win, saved_file
from game_page import Player, game_server, middle, new_context
from programs import MINEBANK
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from minebank import Board, Game, open_bank
from minebank.formats.programs.tatham import parse_id, tatham_id

SMALL = "6x5:0,0,u10012014"  # mines at 3,0  3,2  0,3  3,4  5,4
OPENED = ["001###", "002###", "111###", "######", "######"]
WHITE, RED = "rgb(255, 255, 255)", "rgb(242, 58, 53)"
TOOLBAR = ["Menu", "New game", "Hint", "Check flags", "Show solution"]
SMILEY = "[role=gridcell][aria-label$=' hint']"
SCREENS = {"desktop": (1280, 800), "upright": (390, 720), "sideways": (844, 390)}

DESKTOP, SIDEWAYS = (
    pytest.param(screen, marks=pytest.mark.thorough) for screen in ("desktop", "sideways")
)
on_phones = pytest.mark.parametrize("screen", ["upright", SIDEWAYS])
on_every_screen = pytest.mark.parametrize("screen", [DESKTOP, "upright", SIDEWAYS])


@cache
def expert():
    with open_bank() as bank:
        return bank.pick((27, 13), seed=1)


@cache
def large():
    """Return a 64x64 board whose opening is in a far corner."""
    mines = np.random.default_rng(1).random((64, 64)) < 0.2
    mines[58:63, 58:63] = False
    return Board(mines, (60, 60))


@contextmanager
def serving(config, *args):
    with subprocess.Popen(
        [MINEBANK, "play", *args, "--no-browser"],
        env=os.environ | {"MINEBANK_CONFIG_DIR": str(config)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
            assert server.returncode == 130
        finally:
            server.kill()


@pytest.fixture(scope="module")
def server():
    with game_server() as server:
        yield server


@pytest.fixture(scope="module")
def faults():
    return []


@pytest.fixture(scope="module")
def players(faults):
    """Return a function that gives a screen's player, who keeps one tab: a new one is slow."""

    def note(message):
        # The page shows what a route refuses, and the tests read it there.
        if message.type == "error" and "/api/" not in message.location["url"]:
            faults.append(message.text)

    def note_request(sent):
        if not sent.url.startswith(sent.frame.url) and not sent.is_navigation_request():
            faults.append(sent.url)

    with chromium() as browser:

        @cache
        def player(screen):
            touch = screen != "desktop"
            page = new_context(browser, *SCREENS[screen], touch).new_page()
            page.on("pageerror", faults.append)
            page.on("console", note)
            page.on("request", note_request)
            return Player(page, touch)

        yield player


@pytest.fixture
def visit(players, faults, server, tmp_path, monkeypatch):
    """Run the game on a level or a board, and open it as a new tab would."""
    monkeypatch.setenv("MINEBANK_CONFIG_DIR", str(tmp_path))
    faults.clear()

    def visit(source=None, screen="desktop", address=None, **options):
        if not address:
            server.run(source if isinstance(source, str | None) else tatham_id(source), **options)
        player = players(screen)
        player.page.goto(address or server.address)
        cleanup.callback(player.page.evaluate, "sessionStorage.clear()")
        cleanup.callback(player.page.unroute_all)
        player.settle()
        return player

    with ExitStack() as cleanup:
        yield visit
    assert not faults


# The rules


@pytest.mark.thorough
def test_an_expert_game_is_won_by_hints_alone(visit):
    player = visit("expert", "sideways")
    assert player.page.get_by_role("gridcell").count() == 480
    player.click(15, 8)
    player.hint_until_the_end()
    assert "You won" in player.status
    assert "".join(player.rows).count("F") == 99
    assert re.fullmatch(r"\d+:\d\d\.\d\d", player.text("#clock"))


@pytest.mark.thorough
def test_a_wait_of_0_falls_back_on_the_bank(visit):
    player = visit(SMALL)
    player.choose("Expert", wait=0)
    player.click(3, 12)
    assert player.label(3, 12) == "blank" and "backup bank" in player.text("#source")
    assert player.page.get_by_label("Board ID").is_hidden()
    player.press("Show solution")
    player.agree()
    assert "Game over" in player.status
    assert "#" not in "".join(player.rows)
    with open_bank() as bank:
        boards = [(board, str(board.bbbv)) for board in bank.boards((3, 12))]
    assert (player.board, player.text("#bbbv")) in boards


def test_each_way_of_losing(visit):
    player = visit(SMALL)
    player.flag((3, 0), (1, 3))
    player.click(0, 3)
    assert re.match("You lost.*held a mine", player.status)
    assert player.rows == ["001F##", "002###", "111*##", "!X####", "###*#*"]
    assert [player.colour(*square) for square in [(3, 2), (1, 3), (0, 3)]] == [WHITE, WHITE, RED]
    assert player.label(1, 3) == "wrong flag"
    assert player.board == parse_id(SMALL)

    player.press("New game")
    player.click(5, 0)
    assert re.match("You lost.*wild click", player.status)
    assert player.label(5, 0).startswith("hit mine")

    player.press("New game")
    player.flag((3, 0), (3, 2), (0, 3), (3, 4), (5, 0))
    assert re.match("You lost.*as many flags", player.status)


def test_a_loss_shows_the_risk_and_what_was_sure_and_the_game_is_saved(visit):
    check_debrief_of_a_loss(visit(GUESSED_AT, "upright"))


def test_a_win_counts_the_guesses(visit):
    check_debrief_of_a_win(visit(GUESSED_AT))


def test_a_new_game_does_not_wait_for_the_debrief_and_saving_asks_again(visit):
    player, held = visit(SMALL), []
    player.page.route("**/debrief", lambda route: held.append(route))
    with player.page.expect_request("**/debrief"):
        player.cell(0, 3).click()
    player.button("New game").click()
    player.page.locator("[data-mark='!']").wait_for(state="detached")
    held.pop().continue_()
    player.settle()
    assert player.rows == OPENED and "lost" not in player.status

    player.page.unroute_all()
    player.page.route("**/debrief", lambda route: route.abort(), times=1)
    player.click(0, 3)
    assert "lost" in player.status and player.button("Next step").is_hidden()
    assert json.loads(saved_file(player).read_text())["moves"] == [["reveal", 0, 3, 0]]


def test_the_thumb_and_the_two_steps_of_a_hint(visit):
    player = visit(SMALL)
    calm = player.status
    player.flag((5, 4), (5, 0))
    assert (player.status, player.text("#mines")) == (calm, "3")
    for button in "Check flags", "Hint":
        player.press(button)
        assert "A flag is wrong" in player.status
        assert player.button("Check flags").get_attribute("class") == "down"
        player.press("Check flags")
        assert (player.label(5, 4), player.label(5, 0)) == ("flag", "hidden")
        assert not player.button("Check flags").get_attribute("class")
        player.flag((5, 0))
    player.flag((5, 0))

    player.press("New game")
    player.agree()
    player.press("Hint")
    assert (player.label(3, 0), player.label(2, 1)) == ("hidden, complex hint", "2, clue")
    assert not re.search("mine|safe", player.status)
    player.press("Hint")
    letter = re.search(r"so (\w) is a mine\.$", player.status)[1]
    assert player.label(3, 0) == f"flag, {letter}"
    player.press("Hint")
    assert player.page.get_by_role("gridcell", name="simple hint").count() == 1


def hint_up_to(player, board, pattern):
    """Press for hints until one of a pattern is marked. Return that hint, whole."""
    game = Game(board, logic="count")
    while True:
        player.press("Hint")
        if game.hint(direct=True).pattern == pattern:
            return game.hint(direct=True)


@pytest.mark.thorough
def test_a_proof_is_shown_a_step_at_a_time_on_a_phone(visit):
    board = parse_id("9x9:7,2,u42040a0400c009000cc00")
    player = visit(board, "upright")
    hint = hint_up_to(player, board, "chain")
    player.press("Hint")
    supposed = "safe" if hint.mine else "mine"
    assert player.cell(*hint.square).get_attribute("data-proof") == supposed
    for place, step in enumerate(hint.proof[1:], 2):
        player.press("Next step")
        assert player.status.startswith(f"{place}/{len(hint.proof)}")
        letter = player.cell(*step.clue).get_attribute("data-letter")
        assert f" at {letter} " in player.status and "(" not in player.status
        assert player.sees(player.page.locator("#status"), "#message")
    assert player.cell(*step.clue).get_attribute("data-proof") == "broken"
    player.press("Hint")
    assert player.page.locator("[data-proof]").count() == 0
    assert player.button("Next step").is_hidden()


@pytest.mark.thorough
def test_a_count_leads_from_the_counter_to_the_mines_left(visit):
    board = parse_id("9x9:3,5,u101014084860000501440")
    player = visit(board, "upright")
    hint = hint_up_to(player, board, "count")
    counter, unflagged, left = map(int, re.findall(r"\d+", player.status))
    assert str(counter) == player.text("#mines")
    assert counter - unflagged == left == hint.mines_to_find
    assert player.page.get_by_role("gridcell", name="known mine").count() == len(hint.found_mines)


@pytest.mark.thorough
def test_keys_chords_and_a_reload(visit):
    player = visit(SMALL)
    player.type("ArrowUp", *["ArrowRight"] * 3, "ArrowDown", "ArrowDown", "f")
    player.type("ArrowLeft", "Enter", "End", "PageUp", "f")
    expected = ["001##F", "0022##", "111F##", "#122##", "######"]
    assert player.rows == expected
    player.reload()
    assert player.rows == expected
    player.flag((3, 0))
    player.click(3, 1, button="middle")
    assert player.rows[1].startswith("00222")
    player.type("n", "y")
    assert player.rows[1] == "002###"


def test_the_clock_ticks_every_5_seconds(visit):
    player, seen = visit(SMALL), []
    player.wait(60_000)
    assert player.text("#clock") == "0:00"
    player.flag((3, 0))
    for _ in range(12):
        player.wait(1000)
        seen.append(int(player.text("#clock").split(":")[1]))
    assert len(set(seen)) >= 3
    assert not any(seconds % 5 for seconds in seen)


def test_the_server_is_told_when_the_page_goes_out_of_sight_and_comes_back(visit):
    page = visit(SMALL).page
    turn = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    for hidden in True, False:
        with page.expect_response("**/api/games/*") as answer:
            page.evaluate(turn, hidden)
        assert answer.value.ok and answer.value.url.endswith("?paused") == hidden


@pytest.mark.thorough
def test_saved_settings_open_the_next_run(visit, tmp_path):
    with serving(tmp_path, "3x2:0,0,u20") as address:
        player = visit(address=address)
        assert re.match("The wild-click rule is off.*needs a guess", player.status)
        player.press("Hint")
        assert "Nothing can be deduced" in player.status
        player.choose("Normal", "Simplest Only", wait=2.5, then="Save settings")
        player.page.get_by_text("Saved for next time").wait_for()
    saved = json.loads((tmp_path / "play.json").read_text())
    assert saved == {"level": "normal", "logic": "simple", "max_wait": 2.5, "rules": "strict"}
    with serving(tmp_path) as address:
        player = visit(address=address)
        player.click(0, 0)
        assert (len(player.rows), player.label(0, 0)) == (16, "blank")
        assert "fresh" in player.text("#source")
        assert "Simplest Only" in player.text("#level")
        player.press("Menu")
        assert player.page.get_by_label("Maximum Wait").input_value() == "2.5"


# Only a move that the player meant may end a game


@on_every_screen
def test_a_hint_moves_the_board_and_nothing_else(visit, screen):
    player = visit(large() if screen == "desktop" else expert(), screen)
    parts = ["header", "#frame", "#message", "footer"]
    places, rows = [player.box(part) for part in parts], player.rows
    player.page.locator("#frame").evaluate("frame => frame.scrollTo(0, 0)")
    hint = middle(player.button("Hint"))
    player.hit(*hint)
    assert player.sees(player.page.locator(SMILEY), "#frame")
    player.hit(*hint)
    assert re.match("Revealed|Flagged", player.status) and player.rows != rows
    assert [player.box(part) for part in parts] == places
    assert all(player.sees(player.page.locator(part)) for part in parts)
    assert player.sees(player.page.locator("#status"), "#message")


@on_every_screen
def test_a_double_click_in_a_dialog_does_not_reach_what_lies_under_it(visit, screen):
    player = visit("expert", screen)
    hidden = player.rows
    for button in "Close", "Play":
        player.press("Menu")
        player.hit(*middle(player.button(button)), times=2)
        assert player.rows == hidden and player.page.get_by_role("dialog").is_hidden()
    player.press("Hint")
    opened = player.rows
    player.hit(*middle(player.button("New game")), times=2)
    player.hit(*middle(player.button("Keep playing")), times=2)
    assert player.rows == opened != hidden and not player.is_asked


@on_phones
def test_a_long_press_that_drifts_still_flags(visit, screen):
    player = visit(SMALL, screen)
    x, y = middle(player.cell(3, 0))
    # Lifting the finger from a flag that it has just cleared must not reveal the mine either.
    for drift, mark in [(11, "F"), (14, "#"), (0, "F")]:
        player.fingers("touchStart", (x, y))
        player.fingers("touchMove", (x + drift, y))
        player.wait(400)
        player.settle()
        assert player.rows[0][3] == mark
        player.fingers("touchEnd")
    player.hit(*middle(player.cell(2, 0)))
    assert player.rows[:2] == ["001F##", "0022##"]


@on_phones
def test_a_tap_that_slides_reveals_nothing(visit, screen):
    player = visit(SMALL, screen)
    x, y = middle(player.cell(3, 0))
    player.drag([(x, y)], [(x + 17, y)])
    assert player.rows == OPENED


@on_phones
def test_in_flag_mode_a_tap_flags_and_chords_but_never_reveals(visit, screen):
    player = visit(SMALL, screen)
    player.press("Flag mode")
    assert player.button("Flag mode").get_attribute("aria-pressed") == "true"
    for square in (3, 0), (2, 0), (0, 3), (0, 3):
        player.hit(*middle(player.cell(*square)))
    assert player.rows == ["001F##", "0022##", *OPENED[2:]]
    player.press("Flag mode")
    player.hit(*middle(player.cell(1, 3)))
    assert player.label(1, 3) == "1"


@pytest.mark.thorough
def test_flag_mode_lets_the_first_tap_deal(visit):
    player = visit("expert", "upright")
    player.press("Flag mode")
    player.hit(*middle(player.cell(15, 8)))
    assert player.label(15, 8) == "blank"


@on_every_screen
def test_every_button_is_labelled_and_those_that_end_a_game_ask(visit, screen):
    player = visit(SMALL, screen)
    labels = [player.button(name).inner_text() for name in TOOLBAR]
    assert labels == ["Menu", "New game", "Hint", "Check", "Solution"]
    assert all(player.sees(player.button(name).locator("svg")) for name in TOOLBAR)
    player.flag((3, 0))
    for presses in ["New game"], ["Show solution"], ["Menu", "Play"]:
        for name in presses:
            player.press(name)
        assert player.is_asked
        player.type("Escape")
        assert player.rows == ["001F##", *OPENED[1:]]
    player.press("New game")
    player.press("Start a new game")
    assert player.rows == OPENED


def test_no_key_wipes_a_game(visit):
    player = visit(SMALL)
    player.flag((3, 0))
    player.type("n", "n", "Enter")
    assert player.label(3, 0) == "flag" and not player.is_asked
    player.click(0, 3)
    player.button("New game").focus()
    player.type("Tab", "Shift+Tab", "Enter")
    assert player.page.locator(":focus").get_attribute("aria-label") == "blank"
    player.type(" ")
    assert player.rows == OPENED and not player.is_asked


@pytest.mark.thorough
@on_every_screen
def test_a_large_board_opens_and_reloads_with_its_opening_in_sight(visit, screen):
    player = visit(large(), screen)
    assert not player.sees(player.cell(20, 20), "#frame")
    assert player.sees(player.cell(60, 60), "#frame")
    player.flag((0, 0))
    player.reload()
    assert player.sees(player.cell(60, 60), "#frame")


@pytest.mark.thorough
@on_phones
def test_closing_the_menu_keeps_a_finished_board(visit, screen):
    player = visit(SMALL, screen)
    player.click(0, 3)
    player.choose(wait=7, then="Close")
    player.choose("Easy", wait=7, then="Close")
    assert (player.board, player.rows[3][0]) == (parse_id(SMALL), "!")
    player.press("New game")
    assert player.rows == ["#" * 8] * 8


# Squares that a finger can hit


@pytest.mark.thorough
@on_phones
def test_squares_use_the_screen_and_nothing_covers_them(visit, screen):
    player = visit("easy", screen)
    assert player.side >= 46 and player.sees(player.page.locator("#board"), "#frame")
    player.press("Menu")
    player.page.get_by_text("How to play").tap()
    assert player.sees(player.button("Play")) and player.sees(player.button("Close"))
    player.page.get_by_role("radio", name="Expert").check()
    player.press("Play")
    assert player.side >= 36
    on_top = """cell => {
        cell.scrollIntoView({ block: "nearest", inline: "nearest" });
        const { x, y, width, height } = cell.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === cell;
    }"""
    for corner in (0, 0), (29, 0), (0, 15), (29, 15):
        assert player.cell(*corner).evaluate(on_top)
    board = player.box("#board")
    assert (board["height"] > board["width"]) == (screen == "upright")


@pytest.mark.thorough
@on_phones
def test_a_drag_pans_and_a_pinch_zooms_without_making_a_move(visit, screen):
    player = visit(expert(), screen)
    rows, side, toolbar = player.rows, player.side, player.box("header")
    (x, y), before = middle(player.page.locator("#frame")), player.box("#board")
    player.drag([(x, y)], [(x + 30, y + 30)], [(x + 60, y + 80)])
    after = player.box("#board")
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((60, 80), abs=1)
    player.drag(*([(x - reach, y), (x + reach, y)] for reach in (40, 50, 60)))
    assert player.side == pytest.approx(side * 1.5, abs=1)
    assert (player.rows, player.box("header")) == (rows, toolbar)

    while player.button("Zoom out").is_enabled():
        player.press("Zoom out")
    assert player.sees(player.page.locator("#board"), "#frame") and player.side < 22
    player.hit(*middle(player.cell(10, 8)))  # a wild click, if it counted
    assert (player.rows, player.side) == (rows, side)
    assert player.sees(player.cell(10, 8), "#frame")


@on_every_screen
def test_a_click_in_a_gap_goes_to_the_nearest_square(visit, screen):
    player = visit(SMALL, screen)
    box = player.cell(2, 3).bounding_box()
    gap = [box["x"] - 1, box["y"] + 20]
    assert player.page.evaluate("gap => document.elementFromPoint(...gap).role", gap) == "row"
    player.hit(*gap)
    assert player.rows[3] in ("#1####", "##2###")


@pytest.mark.parametrize("downs", [("left", "right"), ("right", "left")])
def test_two_buttons_chord_in_any_order(visit, downs):
    player = visit(SMALL)
    mouse = player.page.mouse
    for ups, flag, number, opens in [
        (downs, (3, 0), (2, 0), (3, 1)),
        (downs[::-1], (0, 3), (0, 2), (1, 3)),
    ]:
        player.flag(flag)
        mouse.move(*middle(player.cell(*number)))
        for button in downs:
            mouse.down(button=button)
        mouse.up(button=ups[0])
        player.settle()
        assert player.label(*opens).isdigit()
        mouse.move(*middle(player.cell(5, 4)))  # a mine
        mouse.up(button=ups[1])
        player.settle()
        assert player.label(5, 4) == "hidden"


# What the page says and keeps


def test_a_chord_that_hits_a_mine_blames_the_flag(visit):
    player = visit(SMALL)
    player.flag((3, 1))
    player.click(2, 0)
    player.reload()
    assert re.match("You lost.*flag.*wrong.*chord", player.status)


@pytest.mark.thorough
@on_phones
def test_a_hint_skips_the_mines_that_one_number_settles_and_outlines_them(visit, screen):
    player = visit(expert(), screen)
    leaned_on = set()
    while not leaned_on:
        player.press("Hint")
        marked = player.page.locator(SMILEY).get_attribute("aria-label")
        known = player.page.get_by_role("gridcell", name="hidden, known mine")
        squares = known.evaluate_all("cells => cells.map(c => [+c.dataset.x, +c.dataset.y])")
        leaned_on = set(map(tuple, squares))
        player.press("Hint")
        assert player.status.startswith("Revealed") or "complex" in marked
    assert all(expert().layout[y, x] for x, y in leaned_on)


def test_no_smiley_tells_what_it_covers(visit):
    presses = """async (smiley) => {
        const [seen, hint] = [[], document.getElementById("hint")];
        const press = () => (hint.click(), settled());
        while (!hint.disabled) {
            await press();
            const { ariaLabel, textContent, tabIndex } = document.querySelector(smiley);
            const singledOut = document.querySelectorAll(".target").length;
            await press();
            const answer = document.querySelector("#status strong").textContent;
            seen.push([ariaLabel, textContent, tabIndex, singledOut, answer]);
        }
        return seen;
    }"""
    covered = set()
    for board in SMALL, "9x9:8,1,u044818004206900110040":
        player = visit(board)
        for label, text, tab_index, singled_out, answer in player.page.evaluate(presses, SMILEY):
            assert tab_index == 0  # the cursor gives nothing away either
            if "simple" in label:
                assert (label, singled_out) == (f"{int(text)}, clue, simple hint", 0)
            else:
                covered.add((label, answer))
    assert covered == {("hidden, complex hint", answer) for answer in ("Flagged.", "Revealed.")}


@pytest.mark.thorough
def test_settings_saved_in_mid_game_outlive_a_reload(visit, tmp_path):
    player = visit("expert")
    player.click(15, 8)
    rows = player.rows
    player.choose("Easy", "Simplest Only", wait=1, then="Save settings")
    said = player.page.get_by_text("Saved for next time").text_content().replace("\xa0", " ")
    assert re.search(r"Easy.*Simplest Only.* 1 second\b", said)
    player.reload()
    assert player.rows == rows
    (tmp_path / "play.json").unlink()
    player.press("Menu")
    player.press("Save settings")
    player.page.get_by_text("Saved for next time").wait_for()
    saved = json.loads((tmp_path / "play.json").read_text())
    assert saved == {"level": "easy", "logic": "simple", "max_wait": 1, "rules": "strict"}


@pytest.mark.thorough
def test_saving_on_a_custom_level_says_what_was_saved(visit):
    player = visit(size="12x9", mines=20)
    player.choose(wait=3, then="Save settings")
    player.page.get_by_text("Saved for next time").wait_for()
    assert re.search("Both.* 3 seconds.*Custom.*this run.*next.*Expert", player.text("#saved"))


@pytest.mark.thorough
def test_a_wait_out_of_range_is_named(visit):
    player = visit("easy")
    player.press("Menu")
    wait = player.page.get_by_label("Maximum Wait")
    wait.clear()
    wait.press_sequentially("9999")
    assert player.page.get_by_text("must be from 0 to 3,600").is_visible()
    player.press("Close")
    assert re.search("0 to 3,600.*stays.* 0 seconds", player.status)


@pytest.mark.thorough
def test_a_tab_left_open_stops_its_clock_and_takes_the_levels_of_the_next_run(visit, server):
    player = visit(SMALL)
    page = player.page
    player.flag((3, 0))
    page.route("**/api/**", lambda route: route.abort())
    player.wait(5000)
    page.get_by_text("the server does not answer").wait_for()
    player.wait(1000)
    stopped = player.text("#clock")
    player.wait(60_000)
    player.settle()
    assert player.text("#clock") == stopped

    server.run(size="12x9", mines=20)
    page.unroute("**/api/**")
    player.wait(5000)
    page.get_by_text("That game is gone").wait_for()
    assert (player.rows, player.text("#clock")) == (["#" * 12] * 9, "0:00")
    player.press("Menu")
    assert "Shared" not in player.text("#levels") and "Custom" in player.text("#levels")


@pytest.mark.thorough
@on_phones
def test_a_pasted_id_opens_its_board(visit, screen):
    player = visit("easy", screen)
    player.press("Menu")
    paste = player.page.get_by_label("Play a shared board")
    paste.fill("<b>6x5")
    player.button("Open").tap()
    player.page.get_by_text("This is not a Mines ID").wait_for()
    paste.fill(f" {SMALL} ")
    paste.press("Enter")
    player.page.get_by_text("A shared board", exact=True).wait_for()
    assert player.rows == OPENED and player.page.get_by_role("dialog").is_hidden()


def test_how_to_play_explains_every_icon_and_the_clock(visit):
    page = visit(SMALL).page
    icons = "uses => uses.map(use => use.getAttribute('href'))"
    toolbar = page.locator("header use").evaluate_all(icons)
    explained = page.locator("details dt use").evaluate_all(icons)
    assert len(toolbar) == 8 and {*toolbar, "#i-simple", "#i-complex"} <= set(explained)
    assert "ticks every 5 seconds" in page.locator("details").text_content()


def test_the_page_works_under_any_path(visit, server):
    server.run(SMALL)
    server.app = DispatcherMiddleware(NotFound(), {"/some/where": server.app})
    assert visit(address=f"{server.address}some/where/").rows == OPENED

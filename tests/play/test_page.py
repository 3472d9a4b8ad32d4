"""The installed command, played in a real browser."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager

import pytest
from browser import chromium
from programs import MINEBANK

from minebank import open_bank
from minebank.formats.tatham import parse_id

SMALL = "6x5:0,0,u10012014"  # mines at 3,0  3,2  0,3  3,4  5,4
PATIENCE = 280_000  # milliseconds; a first run compiles
WHITE, RED = "rgb(255, 255, 255)", "rgb(242, 58, 53)"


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
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("config"), SMALL, "--seed", "1") as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


class Player:
    """Does what a player does, and waits each time until the page has its answer."""

    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_selector("body[data-busy='0']")

    def cell(self, x, y):
        return self.page.locator(f"[role=gridcell][data-x='{x}'][data-y='{y}']")

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def click(self, x, y, button="left"):
        self.cell(x, y).click(button=button)
        self.settle()

    def flag(self, *squares):
        for square in squares:
            self.click(*square, button="right")

    def press(self, name):
        self.button(name).click()
        self.settle()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def choose(self, *choices, wait, then="Play"):
        self.press("Menu")
        for choice in choices:
            self.page.get_by_role("radio", name=choice).check()
        self.page.get_by_label("Maximum Wait").fill(str(wait))
        self.press(then)

    def text(self, selector):
        return self.page.locator(selector).text_content().strip()

    def label(self, x, y):
        return self.cell(x, y).get_attribute("aria-label")

    def colour(self, x, y):
        return self.cell(x, y).evaluate("cell => getComputedStyle(cell).backgroundColor")

    @property
    def status(self):
        return self.page.get_by_role("status").text_content()

    @property
    def rows(self):
        marks = "rows => rows.map(row => [...row.children].map(c => c.dataset.mark).join(''))"
        return self.page.get_by_role("grid").get_by_role("row").evaluate_all(marks)

    @property
    def board(self):
        return parse_id(self.page.get_by_label("Board ID").input_value())


@pytest.fixture
def visit(browser):
    contexts, faults = [], []

    def visit(address, own_clock=False, **device):
        contexts.append(browser.new_context(reduced_motion="reduce", **device))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        if own_clock:
            page.clock.install()
        page.goto(address)
        player = Player(page)
        player.settle()
        return player

    yield visit
    for context in contexts:
        context.close()
    assert not faults


def test_an_expert_game_is_won_by_hints_alone(visit, address):
    # Painting is most of the cost of a press, so the window is small.
    player = visit(address, viewport={"width": 400, "height": 240})
    player.choose("Expert", wait=0)
    assert player.page.get_by_role("gridcell").count() == 480
    player.click(15, 8)
    # A thousand presses at once, since each waits its turn; those after the win do nothing.
    for _ in range(25):
        player.button("Hint").evaluate("hint => { for (let i = 0; i < 40; i++) hint.click() }")
        player.settle()
        if player.button("Hint").is_disabled():
            break
    assert "You won" in player.status
    assert "".join(player.rows).count("F") == 99
    assert re.fullmatch(r"\d+:\d\d\.\d\d", player.text("#clock"))


def test_a_wait_of_0_falls_back_on_the_bank(visit, address):
    player = visit(address)
    player.choose("Expert", wait=0)
    player.click(3, 12)
    assert (player.label(3, 12), player.text("#source")) == (
        "blank",
        "A board from the backup bank",
    )
    assert player.page.get_by_label("Board ID").is_hidden()
    player.press("Show solution")
    assert "Game over" in player.status
    assert "#" not in "".join(player.rows)
    with open_bank() as bank:
        boards = [(board, str(board.bbbv)) for board in bank.boards((3, 12))]
    assert (player.board, player.text("#bbbv")) in boards


def test_each_way_of_losing(visit, address):
    player = visit(address, color_scheme="dark")
    player.flag((3, 0), (1, 3))
    player.click(0, 3)
    assert player.status == "You lost. That square held a mine."
    assert player.rows == ["001F##", "002###", "111*##", "!X####", "###*#*"]
    assert [player.colour(*square) for square in [(3, 2), (1, 3), (0, 3)]] == [WHITE, WHITE, RED]
    assert player.label(1, 3) == "wrong flag"
    assert player.board == parse_id(SMALL)

    player.press("New game")
    player.click(5, 0)
    assert re.match("You lost.*wild click", player.status)
    assert player.label(5, 0) == "hit mine"

    player.press("New game")
    player.flag((3, 0), (3, 2), (0, 3), (3, 4), (5, 0))
    assert re.match("You lost.*as many flags", player.status)


def test_the_thumb_and_the_two_steps_of_a_hint(visit, address):
    player = visit(address)
    calm = player.status
    player.flag((5, 4), (5, 0))
    assert (player.status, player.text("#mines")) == (calm, "3")
    for button in "Check", "Hint":
        player.press(button)
        assert "A flag is wrong" in player.status
        assert player.button("Check").get_attribute("class") == "down"
        player.press("Check")
        assert (player.label(5, 4), player.label(5, 0)) == ("flag", "hidden")
        assert not player.button("Check").get_attribute("class")
        player.flag((5, 0))
    player.flag((5, 0))

    player.press("New game")
    player.press("Hint")
    assert (player.label(3, 0), player.label(2, 1)) == ("hidden, complex hint", "2, clue")
    assert not re.search("mine|safe", player.status)
    player.press("Hint")
    assert player.label(3, 0) == "flag, E"
    assert player.status.endswith("so E is a mine.")
    player.press("Hint")
    assert player.page.get_by_role("gridcell", name="simple hint").count() == 1


def test_keys_chords_and_a_reload(visit, address):
    player = visit(address)
    player.type("ArrowUp", "f", "ArrowLeft", "Enter", "End", "PageUp", "f")
    expected = ["001##F", "0022##", "111F##", "#122##", "######"]
    assert player.rows == expected
    player.page.reload()
    player.settle()
    assert player.rows == expected
    player.flag((3, 0))
    player.click(3, 1, button="middle")
    assert player.rows[1].startswith("00222")
    player.type("n")
    assert player.rows[1] == "002###"


def test_the_clock_ticks_every_5_seconds(visit, address):
    player, seen = visit(address, own_clock=True), []
    for _ in range(12):
        player.page.clock.fast_forward(1000)
        seen.append(int(player.text("#clock").split(":")[1]))
    assert len(set(seen)) >= 3
    assert not any(seconds % 5 for seconds in seen)


def test_a_phone_flags_by_a_long_press_and_holds_expert_upright(visit, address):
    player = visit(address, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    box, touch = player.cell(3, 0).bounding_box(), player.page.context.new_cdp_session(player.page)
    finger = {"x": box["x"] + 9, "y": box["y"] + 9}
    # Lifting the finger from a flag that it has just cleared must not reveal the mine.
    for mark in "F#F":
        touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
        player.page.wait_for_selector(f"[data-x='3'][data-y='0'][data-mark='{mark}']")
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    player.cell(2, 0).tap()
    player.page.wait_for_selector("[data-x='3'][data-y='1'][data-mark='2']")
    assert player.label(3, 0) == "flag"

    player.choose("Expert", wait=0)
    player.click(29, 0)
    player.press("Show solution")
    assert (len(player.rows), player.rows[29][0], player.board.start) == (30, "0", (29, 0))
    assert player.page.evaluate("document.documentElement.scrollWidth") == 390


def test_saved_settings_open_the_next_run(visit, tmp_path):
    with serving(tmp_path, "3x2:0,0,u20") as address:
        player = visit(address)
        assert re.match("The wild-click rule is off.*needs a guess", player.status)
        player.press("Hint")
        assert "Nothing can be deduced" in player.status
        player.choose("Normal", "Simplest Only", wait=2.5, then="Save settings")
        player.page.get_by_text("Saved for next time").wait_for()
    saved = json.loads((tmp_path / "play.json").read_text())
    assert saved == {"level": "normal", "logic": "simple", "max_wait": 2.5}
    with serving(tmp_path) as address:
        player = visit(address)
        player.click(0, 0)
        assert (len(player.rows), player.label(0, 0)) == (16, "blank")
        assert "fresh" in player.text("#source")
        assert "Simplest Only" in player.text("#level")
        player.press("Menu")
        assert player.page.get_by_label("Maximum Wait").input_value() == "2.5"

"""Static games behind a plain file server, under a sub-path, and a phone that visits them."""

from contextlib import ExitStack

import pytest
from browser import chromium
from game_page import Player, new_context
from static_site import DAYS, file_server, write_calendar, write_campaign

import minebank


@pytest.fixture(scope="session")
def packs(tmp_path_factory):
    inputs = tmp_path_factory.mktemp("inputs")
    return [write_campaign(inputs / "campaign"), write_calendar(inputs / "daily", DAYS)]


@pytest.fixture(scope="session")
def games(tmp_path_factory, packs):
    """The folder that is served. A test may add a game of its own."""
    games, tiny = tmp_path_factory.mktemp("served") / "my games", packs[0].with_name("tiny.toml")
    tiny.write_text('size = "7x6"\nmines = 6\ntier = 2\nmethod = "uniform"\n')
    minebank.write_site(out=games / "plain")
    minebank.write_site(tiny, packs=packs, out=games / "packs")
    return games


@pytest.fixture(scope="module")
def address(games):
    with file_server(games.parent) as served:
        yield f"{served}my%20games/"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser):
    with new_context(browser, 390, 720, touch=True) as context:
        yield context


@pytest.fixture
def visit(phone, address):
    """Open a new tab of one browser."""
    faults = []

    def visit(path):
        page = tabs.enter_context(phone.new_page())
        page.on("pageerror", faults.append)
        page.on("response", lambda answer: answer.status < 400 or faults.append(answer.url))
        page.goto(address + path.removeprefix(address))
        page.wait_for_selector("body[data-busy]")  # it may first go to a newer build
        player = Player(page, touch=True)
        player.settle()
        return player

    with ExitStack() as tabs:
        yield visit
    assert not faults

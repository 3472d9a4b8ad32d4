import socket
import threading
import time

import pytest

from minebank.pipeline.generation import plan
from minebank.play import dealer, open_game, server
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences


@pytest.fixture
def pilot(monkeypatch):
    """Hold every pilot up until the event is set."""
    done, make_plan = threading.Event(), plan.make_plan
    monkeypatch.setattr(plan, "make_plan", lambda *args: done.wait() and make_plan(*args))
    monkeypatch.setattr(dealer.Dealer, "_warm_up", lambda self: None)
    monkeypatch.setattr(open_game, "_LONGEST_POLL", 0)
    yield done
    done.set()


def serve():
    return server.make_app(make_menu(Preferences(), "easy", None, seed=1)).test_client()


def click(client):
    url = f"/api/games/{client.post('/api/games', json={}).json['id']}"
    client.post(f"{url}/moves", json={"move": "reveal", "square": [3, 3]})
    return url


def soon(condition):
    due = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < due
        time.sleep(0.02)


def dealt(client, url):
    soon(lambda: client.get(url).json["state"] != "dealing")
    return client.get(url).json["rows"]


def test_deals_that_nobody_asks_for_stop_and_begin_again_when_asked(pilot, monkeypatch):
    monkeypatch.setattr(open_game, "_ABANDONED_AFTER", 0.2)
    client, before = serve(), set(threading.enumerate())
    urls = [click(client) for _ in range(20)]
    soon(lambda: len(set(threading.enumerate()) - before) <= 1)  # the one pilot
    pilot.set()
    rows, undisturbed = dealt(client, urls[0]), serve()
    assert rows[3][3] != "#" and rows == dealt(undisturbed, click(undisturbed))


def test_a_dropped_game_stops_its_deal_at_once(pilot, monkeypatch):
    monkeypatch.setattr(open_game, "_ABANDONED_AFTER", 1000)
    monkeypatch.setattr(open_game, "MOST_GAMES", 1)
    client, before = serve(), set(threading.enumerate())
    for _ in range(20):
        click(client)
    soon(lambda: len(set(threading.enumerate()) - before) <= 3)  # the pilot, and the last deal


def test_where_ports_can_be_shared_the_server_asks_for_its_own(monkeypatch):
    monkeypatch.setattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_KEEPALIVE, raising=False)
    with server._bound(0) as listener:
        assert listener.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert not listener.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)

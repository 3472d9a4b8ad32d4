import json
import socket
import threading

import pytest

from minebank import generate, open_bank
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.player import solve
from minebank.formats.programs.tatham import parse_id, tatham_id
from minebank.pipeline.bank.file import builtin_path
from minebank.pipeline.generation import deal
from minebank.play import dealer
from minebank.play.levels import make_menu
from minebank.play.open_game import MOST_GAMES
from minebank.play.preferences import Preferences, load_preferences, saved_path
from minebank.play.server import make_app

SMALL = "6x5:0,0,u10012014"


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("MINEBANK_CONFIG_DIR", str(tmp_path / "config"))
    saved_path().parent.mkdir()


@pytest.fixture(scope="module")
def tiny_bank(tmp_path_factory):
    path = tmp_path_factory.mktemp("bank") / "tiny.parquet"
    generate(
        size=(9, 7), mines=9, starts=[(4, 3)], per_start=3, seed=1, workers=1, out=path
    ).close()
    return str(path)


@pytest.fixture
def compiling(monkeypatch):
    """Hold up fresh boards and the warm-up, as a first run does, until the event is set."""
    done, fresh_row = threading.Event(), deal._fresh_row
    monkeypatch.setattr(deal, "_fresh_row", lambda *args: done.wait() and fresh_row(*args))
    yield done
    done.set()


def menu(source=None, bank=None, **flags):
    return make_menu(load_preferences(), source, bank, **flags)


def serve(*args, **flags):
    return make_app(menu(*args, **{"seed": 1} | flags)).test_client()


class Tab:
    """Plays one game through the routes."""

    def __init__(self, client, **settings):
        self.client = client
        self.view = client.post("/api/games", json=settings).json
        self.url = f"/api/games/{self.view['id']}"

    def send(self, move, *square, **more):
        body = {"move": move} | ({"square": square} if square else {}) | more
        answer = self.client.post(f"{self.url}/moves", json=body)
        self.view = answer.json
        return answer.status_code

    def dealt(self):
        while self.view["state"] == "dealing":
            self.view = self.client.get(self.url).json
        return self.view

    def board(self, *start):
        """Click, give up, and return the board that was dealt."""
        self.send("reveal", *start)
        self.dealt()
        self.send("give_up")
        return parse_id(self.view["board_id"])


@pytest.mark.parametrize(
    ("level", "logic", "size", "hardest"),
    [("easy", "simple", (8, 8, 10), 0), ("normal", "both", (16, 16, 40), 2)],
)
def test_the_first_click_deals_a_proved_board_for_its_square(level, logic, size, hardest):
    client, boards = serve(), []
    for _ in range(8):
        tab = Tab(client, level=level, logic=logic, max_wait=0)
        boards.append(board := tab.board(7, 2))
        assert (board.width, board.height, board.mine_count) == size
        assert (board.start, board.numbers[2, 7], tab.view["source"]) == ((7, 2), 0, "fresh")
        assert solve(board).technique <= hardest
    assert len(set(boards)) == 8
    assert Tab(serve(), level=level, logic=logic).board(7, 2) == boards[0]


def test_expert_always_uses_both():
    tab = Tab(serve(), level="expert", logic="simple", max_wait=3600)
    assert 0 < solve(tab.board(0, 0)).technique <= 2
    assert tab.view["source"] == "fresh"


def test_while_compiling_expert_falls_back_and_hints_hold_nothing_up(compiling):
    tab = Tab(serve(), level="expert", max_wait=0.05)
    tab.send("reveal", 29, 15)
    assert (tab.dealt()["state"], tab.view["source"]) == ("playing", "bank")
    assert (tab.send("hint"), tab.view["hint"]) == (202, None)
    bbbv = tab.view["bbbv"]
    with open_bank() as bank:
        assert (tab.board(29, 15), bbbv) in [(board, board.bbbv) for board in bank.boards((29, 15))]


def test_a_level_without_a_bank_keeps_dealing_past_the_wait(compiling):
    tab = Tab(serve(), level="easy", max_wait=0)
    tab.send("reveal", 0, 0)
    tab.send("reveal", 7, 7)
    assert (tab.view["state"], tab.view["overdue"]) == ("dealing", True)
    compiling.set()
    assert (tab.dealt()["state"], tab.view["rows"][0][0]) == ("playing", "0")


def test_a_failed_deal_says_why_and_takes_another_click():
    tab = Tab(serve(size="4x4", mines=8, logic="count", starts=[(0, 0)]))
    tab.send("reveal", 1, 1)
    assert tab.dealt()["state"] == "ready"
    assert "too many mines" in tab.view["problem"]
    tab.send("reveal", 0, 0)
    assert (tab.dealt()["state"], tab.view["problem"]) == ("playing", None)
    assert tab.view["wild_clicks_lose"] is False


def test_a_bank_of_another_size_is_a_level_and_its_backup(tiny_bank):
    client = serve(bank=tiny_bank)
    tab = Tab(client, max_wait=0)
    with open_bank(tiny_bank) as bank:
        assert tab.board(4, 3) in list(bank)
    assert (tab.view["settings"]["level"], tab.view["source"]) == ("custom", "bank")
    uncovered = Tab(client, max_wait=0)
    assert (uncovered.board(0, 0).start, uncovered.view["source"]) == ((0, 0), "fresh")
    with pytest.raises(BadInputError, match="9x7 boards with 9 mines"):
        menu("evil", bank=tiny_bank)


def test_games_that_look_alike_get_the_same_answers():
    def answers(*far_mines):
        board = Board.from_mines(9, 2, [(2, 0), (2, 1), (4, 0), *far_mines], (0, 0))
        tab, views = Tab(serve(tatham_id(board))), []
        tab.dealt()
        for move in ("hint",), ("hint",), ("check",), ("flag", 8, 0), ("hint",), ("check",):
            while tab.send(*move) == 202:
                pass
            views.append(tab.view | dict.fromkeys(["id", "seconds"]))
        return views

    # Mirrored, so that they have the same 3BV, which the toolbar shows.
    one, other = answers((7, 0), (6, 1)), answers((7, 1), (6, 0))
    assert one == other
    assert one[0]["hint"]["mine"] is None
    assert one[1]["hint"]["mine"] is True


@pytest.mark.parametrize("direct", [False, True])
def test_a_hint_is_direct_only_if_asked_and_its_first_step_keeps_the_answer(direct):
    tab, flagged = Tab(serve("9x9:2,2,ue88000200d88c00008000")), 0
    while tab.dealt()["state"] == "playing":
        if tab.send("hint", **({"direct": True} if direct else {})) == 200 and tab.view["hint"]:
            hint = tab.view["hint"]
            assert (hint["mine"] is None) == (hint["pattern"] is None) == (hint["reason"] is None)
            flagged += hint["mine"] is True
    assert (tab.view["state"], tab.view["ended_by"], flagged == 0) == ("won", "hint", direct)


def test_a_view_has_the_last_square_opened_and_the_move_that_ended_the_game():
    tab = Tab(serve(SMALL))
    assert (tab.dealt()["last_square"], tab.view["mine_count"]) == ([0, 0], 5)
    tab.send("reveal", 1, 3)
    tab.send("flag", 3, 1)
    assert (tab.view["last_square"], tab.view["ended_by"]) == ([1, 3], None)
    tab.send("chord", 2, 0)
    tab.send("reveal", 0, 0)
    assert (tab.view["loss"], tab.view["ended_by"]) == ("mine", "chord")


def test_a_pasted_id_is_played_however_long_and_anything_else_is_refused():
    client = serve()
    text = tatham_id(Board.from_mines(70, 70, [(0, 0), (69, 0)], (0, 1)), masked=True)
    answer = client.post("/api/shared-games", json={"board": f" {text[:70]}\n{text[70:]}"})
    assert (answer.status_code, answer.json["settings"]["level"]) == (201, "shared")
    assert (len(answer.json["rows"]), answer.json["mine_count"]) == (70, 2)
    for board in None, 7, "", "builtin", "2x2:uf", "6x5:3,0,u10012014", "999x999:u0", SMALL[:-1]:
        answer = client.post("/api/shared-games", json={"board": board})
        assert (answer.status_code, list(answer.json)) == (400, ["error"]), board
    assert client.post("/api/shared-games", json={"board": "0" * 20_000}).status_code == 413


@pytest.mark.parametrize(
    ("board", "start", "wild_clicks_lose", "needs_guess"),
    [
        (SMALL, (0, 0), True, False),
        ("6x5:u10012014", (0, 0), True, False),
        ("5x3:0,0,u1084", (0, 0), False, False),
        ("3x2:0,0,u20", (0, 0), False, True),
        ("2x2:u8", (1, 0), False, True),
    ],
)
def test_a_shared_board_opens_at_its_start(board, start, wild_clicks_lose, needs_guess):
    tab = Tab(serve(board))
    view = tab.dealt()
    assert (view["state"], view["source"]) == ("playing", "shared")
    assert (view["wild_clicks_lose"], view["needs_guess"]) == (wild_clicks_lose, needs_guess)
    assert tab.board(*start) == Board(parse_id(board).layout, start)


@pytest.mark.parametrize(
    ("source", "flags", "level", "logic"),
    [
        (None, {}, "normal", "simple"),
        (None, {"seed": "3"}, "normal", "simple"),
        ("EASY", {}, "easy", "simple"),
        ("easy", {"logic": "both"}, "easy", "both"),
        ("expert", {}, "expert", "simple"),
        (None, {"bank": "builtin"}, "expert", "simple"),
        ("expert", {"logic": "simple"}, "custom", "simple"),
        ("easy", {"bbbv": "20-30"}, "custom", "simple"),
        ("evil", {}, "custom", "simple"),
        (SMALL, {}, "shared", "simple"),
    ],
)
def test_arguments_choose_the_level_over_the_saved_one(source, flags, level, logic):
    saved_path().write_text('{"level": "normal", "logic": "simple", "max_wait": 2}')
    made = menu(source, **flags)
    assert made.preferences == Preferences(level, logic, 2)
    assert made.levels.keys() == {"easy", "normal", "expert", level}


def test_the_rules_come_from_the_flag_or_else_the_saved_settings():
    saved_path().write_text('{"rules": "classic"}')
    for flags, loss in ({}, None), ({"rules": "strict"}, "wild_click"):
        client = serve("6x5:0,0,u10012014", **flags)
        tab = Tab(client)
        while client.get(tab.url).json["state"] == "dealing":
            pass
        wild = {"move": "reveal", "square": [5, 0]}
        assert client.post(f"{tab.url}/moves", json=wild).json["loss"] == loss
    with pytest.raises(BadInputError, match="lax"):
        menu(rules="lax")


def test_a_tuned_file_is_a_custom_level_that_is_not_saved(tmp_path):
    (tmp_path / "tuned.toml").write_text('size = "12x9"\nmines = 20\nmax_seconds = 60')
    client = serve(str(tmp_path / "tuned.toml"))
    offer = client.get("/api/settings").json
    assert offer["settings"] == {
        "level": "custom",
        "logic": "both",
        "max_wait": 5,
        "rules": "strict",
    }
    assert offer["levels"][-1] == {
        "level": "custom",
        "name": "tuned",
        "width": 12,
        "height": 9,
        "mine_count": 20,
        "logic": "both",
    }
    client.put("/api/settings", json={"level": "easy"})
    client.put("/api/settings", json={"level": "custom", "max_wait": 1.5})
    assert load_preferences() == Preferences("easy", "both", 1.5)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", Preferences()),
        (b"\xff\x00\x01", Preferences()),
        (b"[" * 5000, Preferences()),
        (b'["easy"]', Preferences()),
        (b'{"level": "easy", "max_wait": NaN, "logic": [], "x": 1}', Preferences("easy")),
        ('{"Level": "huge", "max_wait": "2"}'.encode("utf-16"), Preferences(max_wait=2)),
    ],
    ids=range(6),
)
def test_a_damaged_file_costs_only_what_is_damaged(data, expected, caplog):
    saved_path().write_bytes(data)
    assert load_preferences() == expected
    assert "play.json" in caplog.text


def test_settings_that_cannot_be_saved_say_so():
    saved_path().mkdir()
    answer = serve().put("/api/settings", json={})
    assert answer.status_code == 500
    assert "MINEBANK_CONFIG_DIR" in answer.json["error"]


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(dealer.Dealer, "_warm_up", lambda self: None)
    return serve()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "example.test"}, 403),
        ({"Host": "localhost.example.test:8000"}, 403),
        ({"Host": "127.0.0.1:8000", "Origin": "http://example.test"}, 403),
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8001"}, 403),
        ({"Host": "127.0.0.1:8000", "Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.put("/api/settings", json={}, headers=headers).status_code == status
    assert saved_path().exists() == (status == 200)
    with client.get("/", headers=headers) as page:
        assert page.status_code == status


def test_malformed_requests_are_refused_and_change_nothing(client):
    tab = Tab(client, level="easy")
    squares = [None, [8, 0], [-1, 0], [1], [1, 2, 3], [1.0, 2], [True, 0], "12", [10**99, 0]]
    moves = [{}, [], {"move": "win"}, {"move": ["hint"]}, {"move": "hint", "square": [0, 0]}]
    moves += [{"move": "hint", "direct": 1}, {"move": "check", "direct": True}]
    moves += [{"move": "reveal", "square": square} for square in squares]
    settings = [{"level": "custom"}, {"logic": "count"}, {"size": 9}, {"max_wait": -1}]
    settings += [{"max_wait": 1e9}, {"max_wait": None}]
    for url, bodies in (f"{tab.url}/moves", moves), ("/api/games", settings):
        for data in [*map(json.dumps, bodies), "", "{", "[" * 1024, b"\xff"]:
            answer = client.post(url, data=data, content_type="application/json")
            assert (answer.status_code, list(answer.json)) == (400, ["error"]), data
        assert client.post(url, json={"move": "x" * 1024}).status_code == 413
        assert client.post(url, data="{}", content_type="text/plain").status_code == 415
    assert client.get(tab.url).json == tab.view


def test_the_games_least_recently_used_are_dropped(client):
    kept, dropped = Tab(client), Tab(client)
    for _ in range(MOST_GAMES - 1):
        assert client.get(kept.url).status_code == 200
        Tab(client)
    assert (kept.send("check"), dropped.send("check")) == (200, 404)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["exprt"], "did you mean expert?"),
        (["missing.json"], "no such file"),
        ([SMALL, "--mines", "3"], "played as it is"),
        ([SMALL, "--start", "3,0"], "on a mine"),
        (["2x2:uf"], "nothing to play"),
    ],
)
def test_bad_arguments_are_named(run, args, message):
    assert message in run("play", *args, "--no-browser", code=2).stderr


def test_a_damaged_bank_is_refused_before_the_game_opens(run, tmp_path):
    (tmp_path / "cut.parquet").write_bytes(builtin_path().read_bytes()[:1000])
    assert "cut off" in run("play", "--bank", "cut.parquet", "--no-browser", code=2).stderr


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "another --port" in run("play", "--port", port, "--no-browser", code=2).stderr

"""The page's two back ends give the same answers to one transcript of requests."""

import hashlib
import json
import random
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import numpy as np
import pytest
from node import in_node
from static_site import LESSONS, lesson
from tilings import OCTAGONS, RING, random_shape

import minebank
from minebank.engine import game
from minebank.formats.programs.own_links import shared_id, with_check
from minebank.formats.programs.tatham import parse_id, tatham_id
from minebank.play.levels import make_menu
from minebank.play.preferences import Preferences
from minebank.play.server import make_app

SEED = 7
SMALL = "6x5:0,0,u10012014"  # mines at 3,0  3,2  0,3  3,4  5,4
CRAMPED = 'size = "4x4"\nmines = 8\nlogic = "count"\nstart = "0,0"'  # no room from the middle
PACK = [
    lesson("1-1", level=5, chapter="One", teaches="1-1"),
    {"width": 4, "height": 3, "start": [0, 0], "mines": [[3, 2]]},  # won as it opens
    lesson("hole"),
]

# The static game names a level as its file is named, and has words for a pack's progress.
LEVELS = {"custom": "cramped", "shared": "pack"}
PROGRESS = ("note", "verdict", "onwards")
CHECKED = f"{hashlib.sha1(SMALL.encode()).hexdigest()[:6]}/{SMALL}"


def settings(level="easy", logic="both", max_wait=3600, rules="strict"):
    return {"level": level, "logic": logic, "max_wait": max_wait, "rules": rules}


# Each with a word that both refusals must have.
BAD_REQUESTS = [
    (["move", "reveal", [8, 0]], "8,0"),
    (["move", "flag", [0, -1]], "0,-1"),
    (["move", "chord", [1.5, 0]], "square"),
    (["move", "reveal"], "square"),
    (["move", "check", [0, 0]], "check"),
    (["move", "win"], "win"),
    (["new", settings("huge")], "huge"),
    (["new", settings(logic="count")], "count"),
    (["new", settings(max_wait=-1)], "-1"),
    (["save", settings(max_wait=3601)], "wait"),
    (["new", settings(rules="lax")], "lax"),
    (["shared", SMALL, "lax"], "lax"),
    (["shared", f"https://games.test/#{CHECKED[:-2]}04"], "damaged"),
    (["shared", "hello"], "4x3:0,0,u001"),
    (["shared", "9x9#12345"], "ID"),
    (["shared", SMALL[:-1]], "8 digits"),
    (["shared", "6x5:3,0,u10012014"], "on a mine"),
    (["shared", "6x5:6,0,u10012014"], "6,0"),
    (["shared", "6x5:0,0,u10012015"], "last square"),
    (["shared", "6x5n4:0,0,u10012014"], "as 4"),
    (["shared", "2x2:uf"], "nothing to play"),
    (["shared", f"256x1:u{'0' * 64}"], "255"),
    (["shared", f"hex-wrap-{SMALL}"], "cannot wrap"),
    (["shared", f"hex-gaps8-{SMALL}"], "gaps"),
    (["shared", f"hex-gaps80000000-{SMALL}"], "gap"),
    (["shared", f"hex-gaps10000000-{SMALL}"], "gap"),
    (["shared", f"hex-warp-{SMALL}"], "damaged"),
    (["shared", f"drawn-1x1-1x1-737375737375-{SMALL}"], "overlap"),
    (["shared", CHECKED.replace("/", "/hex-")], "damaged"),
    (["shared", "https://games.test/#035a62/drawn-1x1-3x3-747375"], "link is damaged"),
    (["shared", f"hexa-wrap-{SMALL}"], "hexa"),
    (["shared", "square-gaps8-2x2:u7"], "nothing to play"),
    (["view", "another"], "game"),
]
CAUSES = {json.dumps(request): cause for request, cause in BAD_REQUESTS}


def moves(*made):
    return [["move", *move] for move in made]


def random_play(board, draw):
    """Play mostly well, while time passes and the page goes out of sight or is loaded again."""
    luck = draw.choice([0, 0.3, 0.8])
    for _ in range(40):
        x, y = square = [draw.randrange(board.width), draw.randrange(board.height)]
        if not board.grid.cells[y, x]:
            continue
        sensible = "flag" if board.layout[y, x] else "chord"
        if draw.random() >= luck:
            yield ["move", "hint"]
        else:
            yield ["move", draw.choice([sensible] * 12 + ["flag", "reveal"]), square]
        yield ["wait", draw.randrange(12) / 4]
        if draw.random() < 0.2:
            yield draw.choice([["move", "check"], ["hide", True], ["hide", False], ["reload"]])
    yield from [["hide", False], ["move", "give_up"], ["wait", 3], ["view"], ["debrief"]]


def random_board(draw, width, height, density):
    layout = np.array([[draw.random() < density for _ in range(width)] for _ in range(height)])
    layout[0, 1] = False
    return minebank.Board(layout, (1, 0))


def shared_games(draw):
    for ending in (
        moves(["reveal", [0, 3]]),
        moves(["reveal", [5, 0]]),
        moves(["flag", [3, 1]], ["chord", [2, 0]]),
        moves(*(["flag", [x, 4]] for x in range(5))),
        moves(["flag", [3, 0]], ["chord", [2, 0]], ["flag", [5, 0]], ["hint"], ["check"]),
    ):
        yield from [["shared", SMALL], ["wait", 9], ["view"], *ending, ["wait", 2], ["reload"]]
    yield from [["hide", True], ["wait", 60], ["hide", False], ["wait", 1], ["view"]]
    for text in [*LESSONS.values(), "5x3:0,0,u1084", "3x2:0,0,u20", "2x2:u8"]:
        yield ["shared", text]
        yield from random_play(parse_id(text), draw)
    for _ in range(60):
        board = random_board(draw, 9, 7, draw.choice([0.1, 0.15, 0.4]))
        yield from [["shared", tatham_id(minebank.Board(board.layout))], ["move", "give_up"]]
    for width, height in (3, 2), (3, 3), (30, 16), (30, 29), (64, 64):
        board = random_board(draw, width, height, 0.2)
        for masked in True, False:
            yield from [["shared", tatham_id(board, masked)], ["move", "give_up"]]
    link = "https://games.test/mines/#"
    for text in link + SMALL, link + quote(SMALL), " 6X5:0,0,\nU1001 2014", "4n1aX0Y0:0001":
        yield ["shared", text]


def careless_games(draw):
    """Click anywhere, between hints, until the game is most likely lost."""
    for _ in range(40):
        board = random_board(draw, 6, 5, 0.2)
        yield ["shared", tatham_id(board)]
        for _ in range(5):
            yield from moves(*[["hint"]] * 2, ["reveal", [draw.randrange(6), draw.randrange(5)]])
        yield from [["move", "give_up"], ["debrief"]]
    for made in (
        [["flag", [3, 1]], ["chord", [2, 0]]],
        [["flag", [x, 4]] for x in range(5)],
    ):
        yield from [["shared", SMALL], *moves(*made), ["debrief"]]
    yield from [["shared", SMALL], ["wait", 7], ["move", "flag", [3, 0]], ["wait", 1.5]]
    yield from [["hide", True], ["wait", 50], ["hide", False], ["move", "reveal", [3, 2]]]
    yield from [["reload"], ["debrief"]]


def undone_games(draw):
    """Take moves back, after each kind of loss too, and under both rules."""
    losses = (
        [["reveal", [0, 3]]],
        [["reveal", [5, 0]]],
        [["flag", [3, 1]], ["chord", [2, 0]]],
        [["flag", [x, 4]] for x in range(5)],
    )
    for rules in "classic", "strict":
        for made in losses:
            yield from [["shared", SMALL, rules], *moves(["undo"], *made), ["wait", 5]]
            yield from [*moves(["undo"]), ["wait", 1], ["reload"]]
            for request in random_play(parse_id(SMALL), draw):
                yield request
                if request[0] == "wait" and draw.random() < 0.15:
                    yield ["move", "undo"]
    yield from [["new", settings(rules="classic")], *moves(["undo"])]
    for text in CHECKED, f"(https://games.test/#{CHECKED}).", f"https://games.test/#{SMALL}%5D":
        yield ["shared", text]


def dealt_games(draw):
    levels = [("easy", "simple"), ("easy", "both"), ("normal", "simple"), ("expert", "both")]
    for seed, (level, logic) in enumerate(levels * 2, SEED):
        yield from [["new", settings(level, logic)], *moves(["flag", [0, 0]], ["give_up"])]
        yield from [["wait", 5], ["reload"], ["move", "reveal", [7, seed % 8]]]
        board = minebank.deal((7, seed % 8), level, logic=logic, seed=seed, max_wait=280).board
        yield from random_play(board, draw)
    yield from [["new", settings("expert", "simple")], *moves(["hint"], ["hint"], ["give_up"])]
    yield from [["new", settings("custom")], *moves(["reveal", [1, 1]], ["reveal", [0, 0]])]


def grid_games(draw):
    """Play other grids, from a start and from none. Some show numbers above 9."""
    grids = [RING, random_shape(1, 8, 6, "hex", True), minebank.Grid(8, 4, OCTAGONS, True)]
    for grid in [*grids, minebank.Grid(8, 6, "triangle")]:
        for density in 0.12, 0.2, 0.85:
            layout = random_board(draw, *grid.size, density).layout & grid.cells
            x, y = start = next((x, 2) for x in range(3, 8) if grid.cells[2, x])
            layout[y, x] = False
            board = minebank.Board(layout, start, grid=grid)
            yield ["shared", f"https://games.test/#{with_check(shared_id(board))}", "classic"]
            yield from random_play(board, draw)
            yield ["shared", shared_id(minebank.Board(layout, grid=grid), masked=False), "strict"]
            mine = np.argwhere(layout)[0, ::-1].tolist()
            yield from [*moves(["hint"], ["hint"], ["reveal", mine]), ["debrief"]]


def pack_games():
    for made in [["give_up"]], [["hint"]] * 70, [], [["hint"]] * 70, []:
        yield from [["new", settings("shared")], ["wait", 4], *moves(*made)]


def bad_requests():
    for before in [["new", settings()]], moves(["hint"]), moves(["give_up"]):
        yield from [*before, *(request for request, _ in BAD_REQUESTS), ["view"]]


def make_transcript():
    draw = random.Random(SEED)
    return [
        ["offer"],
        *shared_games(draw),
        *careless_games(draw),
        *grid_games(random.Random(SEED)),
        *undone_games(draw),
        *dealt_games(draw),
        *pack_games(),
        *bad_requests(),
        ["save", settings("normal", "simple", 2.5)],
        *[["offer"], ["reload"], ["offer"], ["shared", SMALL]],
    ]


class ServedPage:
    """Sends each request as play/static/back-end.js does."""

    def __init__(self, menu):
        self.client, self.now, self.hidden = make_app(menu).test_client(), 0, False

    def call(self, method, path, body=None):
        address = f"/api/{path}{'?paused' * self.hidden}"
        answer = self.client.open(address, method=method, json=body)
        if answer.status_code == 202:
            return self.call(method, path, body)
        if answer.status_code >= 400:
            return answer.json | {"gone": answer.status_code == 404}
        self.id = answer.json.get("id") or getattr(self, "id", None)
        return self.view() if answer.json.get("state") == "dealing" else answer.json

    def offer(self):
        return self.call("GET", "settings")

    def save(self, settings):
        answer = self.call("PUT", "settings", settings)
        return answer.get("saved", answer)

    def new(self, settings):
        return self.call("POST", "games", settings)

    def shared(self, text, rules=None):
        more = {"rules": rules} if rules else {}
        return self.call("POST", "shared-games", {"board": text} | more)

    def view(self, other=None):
        return self.call("GET", f"games/{other or self.id}")

    reload = view

    def move(self, move, square=None):
        more = {"direct": True} if move == "hint" else {"square": square} if square else {}
        return self.call("POST", f"games/{self.id}/moves", {"move": move} | more)

    def debrief(self):
        return self.call("GET", f"games/{self.id}/debrief")

    def wait(self, seconds):
        self.now += seconds

    def hide(self, hidden):
        self.hidden = hidden
        return self.view()


def served_answers(transcript, level, pack):
    menu, custom = (make_menu(Preferences(), str(source)) for source in (pack, level))
    page = ServedPage(replace(menu, levels=custom.levels | menu.levels, seed=SEED))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MINEBANK_CONFIG_DIR", str(level.parent))
        patch.setattr(game, "time", SimpleNamespace(monotonic=lambda: page.now))
        return [getattr(page, name)(*given) for name, *given in transcript]


def static_answers(transcript, level, pack):
    site = minebank.write_site(level, packs=pack, out=level.with_name("site")).page.parent
    (site / "package.json").write_text('{"type": "module"}')
    script = Path(__file__).with_name("replay.js").as_uri()
    data = {"site": site.as_uri(), "seed": SEED, "transcript": renamed(transcript, LEVELS)}
    answers = in_node(f"return (await import({script!r})).replay(data);", data)
    return renamed(answers, {theirs: ours for ours, theirs in LEVELS.items()})


def renamed(value, levels):
    text = json.dumps(value)
    for old, new in levels.items():
        text = text.replace(f'"level": "{old}"', f'"level": "{new}"')
    return json.loads(text)


def comparable(request, answer):
    """Leave out what the back ends may say in their own ways."""
    match answer:
        case {"error": message}:
            cause = CAUSES[json.dumps(request)]
            assert cause in message, request
            return answer | {"error": cause}
        case {"levels": levels}:
            dealt = [level | {"settings": None} for level in levels if level["level"] != "shared"]
            return answer | {"levels": dealt}
        case {"pack": pack, "problem": problem}:
            place = pack and {key: pack[key] for key in pack.keys() - PROGRESS}
            problem = problem and "too many mines" in problem
            return answer | {"id": None, "pack": place, "problem": problem}
    return answer


@pytest.fixture(scope="module")
def exchanges(tmp_path_factory):
    """Return each request, with the server's answer and the static game's."""
    folder, transcript = tmp_path_factory.mktemp("back_ends"), make_transcript()
    level, pack = folder / "cramped.toml", folder / "pack.json"
    level.write_text(CRAMPED)
    pack.write_text(json.dumps(PACK))
    answers = (replay(transcript, level, pack) for replay in (served_answers, static_answers))
    return list(zip(transcript, *answers, strict=True))


def test_every_answer_is_the_same(exchanges):
    for number, (request, served, static) in enumerate(exchanges):
        assert comparable(request, served) == comparable(request, static), (number, request)
        assert ("error" in (served or {})) == (json.dumps(request) in CAUSES), (number, request)


def test_both_deal_a_level_and_play_a_pack_on_other_grids(tmp_path):
    level, pack = tmp_path / "cramped.toml", tmp_path / "pack.json"
    shape = ".####.\n######\n###.##\n###.##\n######\n######\n"
    level.write_text(f'grid = "hex"\nwrap = true\nmines = 5\nshape = """\n{shape}"""')
    octagons = minebank.Grid(8, 4, OCTAGONS).as_json()
    board = {"width": 8, "height": 4, "start": [0, 0], "mines": [[4, 1], [6, 2], [2, 3]]}
    pack.write_text(json.dumps([board | {"grid": octagons}, lesson("hole")]))
    transcript = [["offer"]]
    for name in "custom", "shared", "shared":
        transcript += [["new", settings(name)], *moves(["hint"]), ["reload"]]
        transcript += moves(*[["hint"]] * 70)
    served, static = (each(transcript, level, pack) for each in (served_answers, static_answers))
    for request, *answers in zip(transcript, served, static, strict=True):
        assert comparable(request, answers[0]) == comparable(request, answers[1]), request
    ends = {view["board_id"]: view for view in served[1:] if view["state"] == "won"}.values()
    assert [view.get("grid", {}).get("kind") for view in ends] == ["hex", "drawn", None]
    assert served[1]["rows"] == shape.replace(".", " ").splitlines()
    assert served[2]["last_square"] == [2, 3]  # the middle is a gap


def test_the_transcript_reaches_every_kind_of_view(exchanges):
    views = [served for _, served, _ in exchanges if served and "rows" in served]
    assert {view["state"] for view in views} == {"ready", "playing", "won", "lost", "given_up"}
    assert {view["loss"] for view in views} == {None, "mine", "wild_click", "flags"}
    assert {view["ended_by"] for view in views} >= {"reveal", "chord", "flag", "hint", "give_up"}
    assert {view["pack"]["level"] for view in views if view["pack"]} == {1, 2, 3}
    assert {view["settings"]["rules"] for view in views if view["undos"]} == {"strict", "classic"}
    assert any(view["hint"] for view in views if view["state"] == "won")
    others = [view for view in views if "grid" in view]
    assert {view["grid"]["kind"] for view in others} == {"square", "hex", "triangle", "drawn"}
    marks = {mark for view in others for row in view["rows"] for mark in row}
    assert marks >= set(" !F") and marks & set("abc")
    for key in "thumb_down", "needs_guess", "wild_clicks_lose", "untouched", "problem", "hint":
        assert {bool(view[key]) for view in views} == {True, False}, key


def test_the_clock_waits_for_the_first_move_and_stands_while_the_page_is_hidden(exchanges):
    requests = [request for request, _, _ in exchanges]
    first, long = requests.index(["wait", 9]), requests.index(["wait", 60])
    # The game with the long wait has run for 2 seconds by then.
    assert [exchanges[at][1]["seconds"] for at in (first + 1, long + 1, long + 3)] == [0, 2, 3]


def test_a_replaced_level_stays_won_with_its_star_but_not_its_time(tmp_path):
    first, second = (parse_id(LESSONS[name]).id for name in ("1-2-1", "hole"))
    levels = [lesson("1-1", level=1, replaces=[first, "0" * 16]), lesson("hole", level=2)]
    (tmp_path / "season.json").write_text(json.dumps(levels))
    minebank.write_site(packs=[tmp_path / "season.json"], out=(site := tmp_path / "site"))
    (site / "package.json").write_text('{"type": "module"}')
    win = {"seconds": 3, "star": True}
    body = """
        globalThis.localStorage = {getItem: () => JSON.stringify(data.wins)};
        const {readFile} = await import("node:fs/promises");
        globalThis.fetch = async (file) => new Response(await readFile(file));
        const {Pack} = await import(`${data.site}/static/pack.js`);
        const pack = await new Pack(data.listed).load();
        return [pack.wins[pack.stages[0].key] ?? null, pack.next.number];
    """
    [listed] = json.loads((site / "site.json").read_text())["packs"]
    for key, found in (f"{first} 3,5", [{"star": True}, 2]), (f"{second} 2,4", [None, 1]):
        data = {"site": site.as_uri(), "listed": listed, "wins": {key: win}}
        assert in_node(body, data, site / "minebank") == found


def test_the_debrief_has_every_verdict_and_saves_the_game_with_the_pages_times(exchanges):
    told = [served for request, served, _ in exchanges if request == ["debrief"]]
    verdicts = {each["lost_by"]["verdict"] for each in told if each["lost_by"]}
    assert verdicts >= {"guess", "forced", "blunder", None}
    assert any("undos" in each["saved"] for each in told)
    assert {each["guesses"] for each in told if not each["lost_by"]} >= {0, 1}
    assert [["flag", 3, 0, 0], ["reveal", 3, 2, 1500]] in [each["saved"]["moves"] for each in told]
    for at, (request, served, _) in enumerate(exchanges):
        if request == ["debrief"]:
            assert minebank.Game.restore(served["saved"]).rows == exchanges[at - 1][1]["rows"]
            verdicts = [move.verdict for move in minebank.review(served["saved"]).moves]
            assert served["guesses"] == sum(each not in ("sure", None) for each in verdicts)
            assert not served["lost_by"] or served["lost_by"]["verdict"] == verdicts[-1]

"""The routes, their guards, and the server that listens on 127.0.0.1."""

import json
import logging
import mimetypes
import re
import socket
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request, send_from_directory
from flask.typing import ResponseReturnValue
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError, MinebankError
from minebank.engine.game import RULES
from minebank.engine.grids.squares import MAX_SIDE, Square
from minebank.engine.options import option
from minebank.formats.programs.own_links import parse_shared
from minebank.pipeline.files import reason
from minebank.pipeline.settings.parse import parse_choice
from minebank.play.dealer import Dealer
from minebank.play.levels import FREE_LOGIC, SHARED, Menu, check_playable, level_as_json
from minebank.play.open_game import BUTTON_MOVES, SQUARE_MOVES, OpenGame, OpenGames
from minebank.play.page import render_page
from minebank.play.preferences import save_preferences

HOST = "127.0.0.1"
BODY_LIMIT = 1024
SHARED_BODY_LIMIT = BODY_LIMIT + MAX_SIDE**2 // 4  # an ID has a digit for every four squares

_PACKAGE = Path(__file__).parents[1] / "web" / "package"  # the page takes its grids from there
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Api:
    def __init__(self, menu: Menu) -> None:
        self.menu, self.preferences = menu, menu.preferences
        self.dealer, self.games = Dealer(menu), OpenGames()
        self._listed: OpenGame | None = None  # the last game on a board of the playlist

    def settings(self) -> dict[str, Any]:
        levels = [level_as_json(key, it, key in FREE_LOGIC) for key, it in self.menu.levels.items()]
        return {"settings": asdict(self.preferences), "levels": levels}

    def save_settings(self) -> ResponseReturnValue:
        preferences = self.preferences.updated(_body(), self.menu.levels)
        saved = save_preferences(preferences)
        self.preferences = preferences
        return self.settings() | {"saved": asdict(saved)}

    def new_game(self) -> ResponseReturnValue:
        preferences = self.preferences.updated(_body(), self.menu.levels)
        if not (preferences.level == SHARED and (playlist := self.menu.playlist)):
            return self._open(OpenGame(self.dealer, self.menu.level_for(preferences), preferences))
        if self._listed and self._listed.won:
            playlist.move_on()
        self._listed = OpenGame(self.dealer, playlist.board, preferences, playlist.as_json())
        return self._open(self._listed)

    def shared_game(self) -> ResponseReturnValue:
        request.max_content_length = SHARED_BODY_LIMIT
        body = _body()
        rules = parse_choice("rules", body.pop("rules", self.preferences.rules), RULES)
        preferences = replace(self.preferences, level=SHARED, rules=rules)
        return self._open(OpenGame(self.dealer, _parse_board(body), preferences))

    def game(self, game_id: str) -> ResponseReturnValue:
        return self._find(game_id).view()

    def move(self, game_id: str) -> ResponseReturnValue:
        game = self._find(game_id)
        made = game.play(*_parse_move(_body()))
        return game.view(), 200 if made else 202

    def debrief(self, game_id: str) -> ResponseReturnValue:
        return self._find(game_id).debrief()

    def _open(self, game: OpenGame) -> ResponseReturnValue:
        self.games.add(game)
        return game.view(), 201

    def _find(self, game_id: str) -> OpenGame:
        game = self.games.find(game_id) or abort(404, "this game is gone; start a new one")
        # Every request says it, so one that is lost or late is soon put right.
        game.pause("paused" in request.args)
        return game


def make_app(menu: Menu) -> Flask:
    """Return the game's WSGI app. The solvers begin to warm up in the background."""
    # Windows may say text/plain, which browsers refuse.
    mimetypes.add_type("text/javascript", ".js")
    app, api = Flask(__name__), _Api(menu)
    app.config["MAX_CONTENT_LENGTH"] = BODY_LIMIT
    app.before_request(_refuse_strangers)
    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(MinebankError, _own_error)
    app.add_url_rule("/", "page", render_page)
    app.get("/minebank/<name>.js")(_package_script)
    app.get("/api/settings")(api.settings)
    app.put("/api/settings")(api.save_settings)
    app.post("/api/games")(api.new_game)
    app.post("/api/shared-games")(api.shared_game)
    app.get("/api/games/<game_id>")(api.game)
    app.post("/api/games/<game_id>/moves")(api.move)
    app.get("/api/games/<game_id>/debrief")(api.debrief)
    return app


def listen(app: Flask, port: int) -> Any:
    """Return a waitress server that is bound to the port, or to a free one for port 0."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
    try:
        # The app refuses smaller bodies too, with a message. This only bounds what is buffered.
        return create_server(app, sockets=[_bound(port)], threads=8, max_request_body_size=2**16)
    except OSError as error:
        raise BadInputError(
            f"cannot listen on port {port}: {reason(error)}; "
            f"choose another {option('port')}, or give none"
        ) from error


def _bound(port: int) -> socket.socket:
    """Bind a free port. Waitress binds with SO_REUSEADDR, which on Windows takes one in use."""
    listener = socket.socket()
    try:
        # Elsewhere SO_REUSEADDR only lets a restarted server have its port back at once.
        mode = getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR)
        listener.setsockopt(socket.SOL_SOCKET, mode, 1)
        listener.bind((HOST, port))
    except OSError:
        listener.close()
        raise
    return listener


def _package_script(name: str) -> Response:
    return send_from_directory(_PACKAGE, f"{name}.js")


def _refuse_strangers() -> None:
    """Keep other sites out, even one whose name has been pointed at this machine."""
    host = request.headers.get("Host", "").lower()
    if not _OWN_HOST.fullmatch(host):
        abort(403, f"this game answers only at {HOST} and localhost")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "this game answers only its own page")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _http_error(error: HTTPException) -> ResponseReturnValue:
    return {"error": error.description}, error.code or 500


def _own_error(error: MinebankError) -> ResponseReturnValue:
    return {"error": str(error)}, 400 if isinstance(error, BadInputError) else 500


def _body() -> dict[str, Any]:
    data = request.get_data()
    if not request.is_json:
        abort(415, "send a JSON object, with Content-Type: application/json")
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise BadInputError("the body must be a JSON object")
    return body


def _parse_board(body: dict[str, Any]) -> Board:
    match body:
        case {"board": str(text)} if len(body) == 1:
            board = parse_shared(text)
            check_playable(board)
            return board
    raise BadInputError('give one ID, as in "board": "4x3:0,0,u001"')


def _parse_move(body: dict[str, Any]) -> tuple[str, Square | None, bool]:
    """Return the move, its square, and whether it is a direct hint."""
    move = parse_choice("move", body.pop("move", ""), [*SQUARE_MOVES, *BUTTON_MOVES])
    direct = body.pop("direct", False) if move == "hint" else False
    if not isinstance(direct, bool):
        raise BadInputError("direct must be true or false")
    if move in BUTTON_MOVES:
        if body:
            raise BadInputError(f"{move} takes nothing else")
        return move, None, direct
    match body:
        case {"square": [x, y]} if len(body) == 1 and type(x) is type(y) is int:
            return move, (x, y), False
    raise BadInputError(f'{move} takes one square, as in "square": [15, 8]')

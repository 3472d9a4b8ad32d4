"""One tab's game, from before the first click to the end, and all that the page may know of it."""

import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from minebank.engine.background import in_background
from minebank.engine.board import Board
from minebank.engine.errors import BadInputError, MinebankError, TooHardError
from minebank.engine.game import Game
from minebank.engine.grids.grid import Grid, check_square, grid_field
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.hints import Hint
from minebank.formats.programs.own_links import shared_id
from minebank.pipeline.settings.model import Settings
from minebank.play.dealer import Deal, Dealer, Hand
from minebank.play.levels import mine_count_of
from minebank.play.preferences import Preferences

MOST_GAMES = 64
SQUARE_MOVES = {"reveal": Game.reveal, "chord": Game.chord, "flag": Game.toggle_flag}
BUTTON_MOVES: dict[str, Callable[[Game], object]] = {
    "hint": Game.hint,
    "check": Game.check,
    "undo": Game.undo,
    "give_up": Game.give_up,
}

_LONGEST_POLL = 0.5  # seconds for which a request waits for work in the background
_ABANDONED_AFTER = 3.0  # seconds without a request. A page that waits for a deal never pauses


class OpenGame:
    def __init__(
        self,
        dealer: Dealer,
        level: Settings | Board,
        preferences: Preferences,
        pack: dict[str, Any] | None = None,
    ) -> None:
        self.id, self._pack = secrets.token_hex(12), pack
        self._dealer, self._level, self._preferences = dealer, level, preferences
        self._lock = threading.Lock()
        self._dealing: Future[Hand] | None = None
        self._due = 0.0
        self._asked_at, self._longest_silence = time.monotonic(), _ABANDONED_AFTER
        self._last_square: Square | None = None
        self._last_move: str | None = None  # of those made before the end
        self._winning_hint: Hint | None = None  # a game that is over has no hint of its own
        self._paused = False
        self._seconds = self._ticked = 0.0  # those that count, and the game's when last read
        self._times: list[int] = []  # of the game's moves, in milliseconds that count
        if isinstance(level, Board):
            self._begin(lambda _: dealer.deal_shared(level, preferences.rules))

    @property
    def won(self) -> bool:
        return (hand := self._hand()) is not None and hand.game.state == "won"

    def pause(self, paused: bool) -> None:
        """Stop the clock, or let it run."""
        with self._lock:
            if hand := self._hand():
                self._tick(hand.game)
            self._paused = paused

    def play(self, move: str, square: Square | None, direct: bool = False) -> bool:
        """Make a move. Return False if it is a hint that must be asked for again."""
        level = self._level
        if square is not None:
            check_square("the square", square, level.grid)
        self._keep_dealing()
        hand = self._hand()
        if hand and move == "hint" and not wait([self._dealer.hints_ready], _LONGEST_POLL).done:
            return False
        with self._lock:
            if hand:
                self._move(hand.game, move, square, direct)
            elif move in ("reveal", "hint") and isinstance(level, Settings) and self._is_ready():
                start = square or _middle(level.grid)
                self._begin(self._dealer.deal_for(level, start, self._preferences))
        return True

    def view(self) -> dict[str, Any]:
        """Return what the page draws. Until the end, nothing in it comes from a hidden square."""
        self._keep_dealing()
        if self._dealing:
            wait([self._dealing], _LONGEST_POLL)
        with self._lock:
            dealing = self._dealing is not None and (not self._dealing.done() or self._stopped())
            view = self._blank_view()
            if dealing:
                return view | {"state": "dealing", "overdue": time.monotonic() > self._due}
            if hand := self._hand():
                self._tick(hand.game)
                return view | self._game_view(hand)
            error = self._dealing.exception() if self._dealing else None
            if error and not isinstance(error, MinebankError):
                raise error
            return view | {"problem": error and str(error)}

    def debrief(self) -> dict[str, Any]:
        """Return the game that has ended, saved with the page's times, and how it was played."""
        from minebank.play.debrief import debrief  # loads the solver

        hand = self._hand()
        with self._lock:
            if hand is None or hand.game.state == "playing":
                raise BadInputError("a game has its debrief only once it is over")
            self._tick(hand.game)
            saved, told = hand.game.save(), {"guesses": None, "lost_by": None}
            for move, when in zip(saved["moves"], self._times, strict=True):
                move[3] = when
            if "given_up" in saved:
                saved["given_up"] = round(1000 * self._seconds)
        with suppress(TooHardError):
            told = debrief(Game.restore(saved))  # a copy, since an undo may come meanwhile
        return told | {"saved": saved}

    def close(self) -> None:
        """Stop any deal."""
        self._longest_silence = -1

    def _move(self, game: Game, move: str, square: Square | None, direct: bool) -> None:
        if not (game.can_undo if move == "undo" else game.state == "playing"):
            return
        self._tick(game)
        self._last_move = move
        if square is not None:
            SQUARE_MOVES[move](game, square)
        elif move == "hint":
            hint = game.hint(direct=direct)
            square = hint.square if hint else None
            self._winning_hint = hint if game.state == "won" else None
        else:
            BUTTON_MOVES[move](game)
        del self._times[game.move_count :]
        self._times += [round(1000 * self._seconds)] * (game.move_count - len(self._times))
        # A flag may stand far from anything revealed, which is no place to come back to.
        if square is not None and game.rows[square[1]][square[0]] not in "#F":
            self._last_square = square

    @property
    def _untouched(self) -> bool:
        """Whether a board that was not dealt for a click still awaits the first move."""
        return isinstance(self._level, Board) and self._last_move is None

    def _tick(self, game: Game) -> None:
        """Bring the seconds up to date, as is due before the clock stops or starts."""
        now = game.seconds
        if not (self._paused or self._untouched):
            self._seconds += now - self._ticked
        self._ticked = now

    def _begin(self, deal: Deal) -> None:
        self._due = time.monotonic() + self._preferences.max_wait
        self._deal = deal
        self._dealing = in_background(lambda: deal(self._abandoned))

    def _abandoned(self) -> bool:
        return time.monotonic() - self._asked_at > self._longest_silence

    def _stopped(self) -> bool:
        dealing = self._dealing
        return bool(dealing and dealing.done() and isinstance(dealing.exception(), CancelledError))

    def _keep_dealing(self) -> None:
        """Note that somebody still waits, and begin again a deal that was taken for abandoned."""
        with self._lock:
            self._asked_at = time.monotonic()
            if self._stopped():
                self._longest_silence *= 2  # so that a client that seldom asks gets its board
                self._dealing = in_background(lambda: self._deal(self._abandoned))

    def _is_ready(self) -> bool:
        """Whether a click would deal: none has yet, or the last deal failed."""
        dealing = self._dealing
        return dealing is None or (dealing.done() and dealing.exception() is not None)

    def _hand(self) -> Hand | None:
        dealing = self._dealing
        return dealing.result() if dealing and dealing.done() and not dealing.exception() else None

    def _blank_view(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "settings": asdict(self._preferences),
            "pack": self._pack,
            "state": "ready",
            "rows": [
                "".join(" #"[cell] for cell in row) for row in self._level.grid.cells.tolist()
            ],
            **grid_field(self._level.grid),
            **dict.fromkeys(["mine_count", "mines_left"], mine_count_of(self._level)),
            "logic": self._level.logic if isinstance(self._level, Settings) else None,
            "seconds": 0,
            "undos": 0,
            "untouched": self._untouched,
            **dict.fromkeys(["overdue", "thumb_down", "needs_guess", "can_undo"], False),
            **dict.fromkeys(["problem", "source", "bbbv", "wild_clicks_lose"]),
            **dict.fromkeys(["hint", "loss", "board_id", "ended_by", "last_square"]),
        }

    def _game_view(self, hand: Hand) -> dict[str, Any]:
        game = hand.game
        hint = game.current_hint or self._winning_hint
        return {
            "state": game.state,
            "rows": game.rows,
            "mines_left": game.mines_left,
            "seconds": round(self._seconds, 2),
            "thumb_down": game.thumb_down,
            "can_undo": game.can_undo,
            "undos": game.undos,
            "needs_guess": hand.needs_guess,
            "source": hand.source,
            "bbbv": hand.bbbv,
            "wild_clicks_lose": game.wild_clicks_lose,
            "hint": hint and _hint_view(hint),
            "loss": game.loss,
            "ended_by": None if game.state == "playing" else self._last_move,
            "last_square": self._last_square or game.board.start,
            "board_id": None if game.state == "playing" else shared_id(game.board),
        }


def _middle(grid: Grid) -> Square:
    """Return the first of the cells that are nearest to the middle."""
    x, y = grid.width // 2, grid.height // 2
    return min(squares_of(grid.cells), key=lambda cell: (cell[0] - x) ** 2 + (cell[1] - y) ** 2)


def _hint_view(hint: Hint) -> dict[str, Any]:
    # A pattern's name can give the answer away: a 1-1 settles only safe squares.
    return asdict(replace(hint, pattern=None) if hint.mine is None else hint)


class OpenGames:
    """The games that were used most recently."""

    def __init__(self) -> None:
        self._games: OrderedDict[str, OpenGame] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, game: OpenGame) -> None:
        with self._lock:
            self._games[game.id] = game
            if len(self._games) > MOST_GAMES:
                self._games.popitem(last=False)[1].close()

    def find(self, game_id: str) -> OpenGame | None:
        with self._lock:
            if game_id in self._games:
                self._games.move_to_end(game_id)
            return self._games.get(game_id)

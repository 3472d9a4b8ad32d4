"""The rules of play. Only hints, odds and grading a board of unknown logic, load the solver."""

import time
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Logic, Technique
from minebank.engine.errors import BadInputError, shown
from minebank.engine.grids.grid import check_square, covered
from minebank.engine.grids.squares import DIGITS, Square, squares_of
from minebank.engine.hints import Hint, find_hint, first_step
from minebank.engine.saves import Helped, Mark, Move, Save, parse_save

State: TypeAlias = Literal["playing", "won", "lost", "given_up"]
Loss: TypeAlias = Literal["mine", "wild_click", "flags"]
RULES = ("strict", "classic")


class Turn(NamedTuple):
    """A move of a saved game, and the position just before it."""

    move: Move
    shown: NDArray[np.int8]  # [y, x]: a number, HIDDEN, or BLANK in a gap
    flags: NDArray[np.bool_]
    opens: list[Square]  # the hidden squares that it clicks or chords, before zeros spread


class _Change(NamedTuple):
    """What `undo` needs of a move that did something."""

    after: int  # moves
    flags: dict[Square, bool]  # the squares that it touched, all hidden then, and their flags


class Game:
    """One game, which begins with the board's start revealed and the clock running.

    `logic` is what the board is known to need at most: simple, pair, both or count. Hints go no
    further. Without it, the game grades the board when it first has to know.
    Under `classic` rules only a mine loses. Under `strict`, wild clicks and wrong flags can too.
    A move that cannot apply, such as any move after the end, does nothing.
    """

    def __init__(self, board: Board, *, logic: str | None = None, rules: str = "strict") -> None:
        if not isinstance(board, Board) or board.start is None:
            raise BadInputError(
                "a game takes a Board with a start, such as "
                "Board.from_mines(4, 3, [(3, 2)], (0, 0))"
            )
        if logic is not None and logic not in list(Logic):
            raise BadInputError(f"unknown logic {shown(logic)}; choose from {', '.join(Logic)}")
        if rules not in RULES:
            raise BadInputError(f"unknown rules {shown(rules)}; choose from {', '.join(RULES)}")
        self._rules, self._logic = rules, logic and str(logic)
        self._board, self._numbers = board, board.numbers
        self._hardest = Logic(logic or Logic.COUNT).hardest
        self._wild_clicks_lose = None if logic is None else self._hardest < Technique.COUNT
        self._revealed, self._flags, self._proved, self._hit = (
            np.zeros_like(board.layout) for _ in range(4)
        )
        self._state: State = "playing"
        self._loss: Loss | None = None
        self._thumb_down = False
        self._hint: Hint | None = None
        self._hint_taken = self._helped = False
        self._mark: Mark | None = None
        self._moves: list[Move] = []
        self._changes: list[_Change] = []
        self._undos = 0
        self._last_square = board.start
        self._began = self._ended = time.monotonic()
        self._open([board.start])

    @property
    def board(self) -> Board:
        """The board, mines and all. Keep it from the player until the end."""
        return self._board

    @property
    def rules(self) -> str:
        return self._rules

    @property
    def state(self) -> State:
        return self._state

    @property
    def loss(self) -> Loss | None:
        """What lost the game, if it is lost."""
        return self._loss

    @property
    def rows(self) -> list[str]:
        """What the player sees, indexed [y][x]: a digit, `#` for hidden, or `F` for a flag.

        A gap is a space, and 10 to 12 are `a` to `c`.
        After the end there are also `*` for an unfound mine, `X` for a wrong flag, and `!` for
        a mine that was hit.
        """
        mines = self._board.layout
        marks = np.where(self._board.grid.cells, "#", " ")
        seen = self._numbers >= 0 if self._state == "given_up" else self._revealed
        marks[seen] = np.array(list(DIGITS))[self._numbers[seen]]
        if self._state != "playing":
            marks[mines] = "F" if self._state == "won" else "*"
        marks[self._flags] = "F"
        if self._state != "playing":
            marks[self._flags & ~mines] = "X"
            marks[self._hit] = "!"
        return ["".join(row) for row in marks.tolist()]

    @property
    def mines_left(self) -> int:
        """The mines less the flags, right or wrong."""
        return 0 if self._state == "won" else self._board.mine_count - int(self._flags.sum())

    @property
    def move_count(self) -> int:
        """How many moves a save would list. A hint or a check that changes a square makes one."""
        return len(self._moves)

    @property
    def can_undo(self) -> bool:
        return self._state in ("playing", "lost") and bool(self._changes)

    @property
    def undos(self) -> int:
        """How many moves were taken back."""
        return self._undos

    @property
    def seconds(self) -> float:
        """The time played."""
        return (time.monotonic() if self._state == "playing" else self._ended) - self._began

    @property
    def wild_clicks_lose(self) -> bool:
        """Whether a click away from the revealed area loses. It is off if the board may need it."""
        if self._rules == "classic":
            return False
        if self._wild_clicks_lose is None:
            from minebank.engine.player import solve

            technique = solve(self._board, Technique.SEARCH).technique
            self._wild_clicks_lose = technique != Technique.GUESS
        return self._wild_clicks_lose

    @property
    def thumb_down(self) -> bool:
        """Whether a check or a hint found a wrong flag, and one is still there."""
        return self._thumb_down

    @property
    def current_hint(self) -> Hint | None:
        """The hint to draw. Before its second step it does not say what the square holds."""
        if self._hint is None or self._hint_taken:
            return self._hint
        return first_step(self._hint)

    def reveal(self, square: Square) -> None:
        """Reveal a hidden square that has no flag. Zeros spread."""
        self._play("reveal", square)

    def chord(self, square: Square) -> None:
        """Reveal a number's unflagged neighbours, if it touches just that many flags."""
        self._play("chord", square)

    def toggle_flag(self, square: Square) -> None:
        """Set or clear a flag. If strict, as many flags as mines lose when one of them is wrong."""
        self._play("flag", square)

    def hint(self, *, direct: bool = False) -> Hint | None:
        """Mark the simplest deduction; or, if one is marked, flag or reveal it and say why.

        Return None if nothing can be deduced, or if a flag is wrong, which turns the thumb down.
        `direct` passes over the mines that one clue settles, for a player who sets no flags.
        """
        if self._state != "playing":
            return None
        self._helped = True
        if self._any_flag_wrong():
            self._thumb_down, self._hint = True, None
        elif (marked := self._hint) and not self._hint_taken:
            (self.toggle_flag if marked.mine else self.reveal)(marked.square)
            self._hint, self._hint_taken = marked if self._state == "playing" else None, True
            return marked
        else:
            self._mark = Mark(len(self._moves), self._last_square, bool(direct))
            self._hint, self._hint_taken = self._find_hint(self._mark), False
        return self.current_hint

    def check(self) -> None:
        """Turn the thumb down if a flag is wrong; or, if it is down, remove the wrong flags."""
        if self._state != "playing":
            return
        self._helped = True
        if self._thumb_down:
            for square in squares_of(self._flags & ~self._board.layout):
                self._changes.append(_Change(len(self._moves), {square: True}))
                self._moves.append(Move("flag", square, self._milliseconds()))
            self._flags &= self._board.layout
        self._thumb_down = self._any_flag_wrong()
        if self._thumb_down or self._hint_taken:
            self._hint = None

    def undo(self) -> None:
        """Take back the last move that did something, even one that lost. The clock goes on."""
        if not self.can_undo:
            return
        after, flags = self._changes.pop()
        del self._moves[after:]
        for (x, y), flag in flags.items():
            self._revealed[y, x], self._flags[y, x] = False, flag
        self._hit[:] = self._proved[:] = False  # a proof may rest on a number that is hidden again
        self._began = time.monotonic() - self.seconds
        self._state, self._loss, self._hint = "playing", None, None
        self._thumb_down &= self._any_flag_wrong()
        self._undos += 1
        last = self._moves[self._changes[-1].after].square if self._changes else self._board.start
        self._last_square = last or self._last_square

    def give_up(self) -> None:
        """End the game unwon, and show the solution."""
        if self._state == "playing":
            self._end("given_up")

    def odds(self) -> list[list[float | None]]:
        """Each square's odds of being a mine, indexed [y][x], with None for a revealed square.

        They go by the numbers and the total. Flags prove nothing. A gap has None too.
        """
        from minebank.engine.player.odds import odds_as_rows

        return odds_as_rows(self._board.grid, self._shown(), self._board.mine_count)

    def save(self) -> dict[str, Any]:
        """Return the game as a JSON value, for `restore` or `review`. It holds the mines."""
        hints = None
        if self._helped and self._state == "playing":
            mark, proved = self._mark if self._hint else None, squares_of(self._proved)
            hints = Helped(self._last_square, proved, self._thumb_down, mark, self._hint_taken)
        given_up = self._milliseconds() if self._state == "given_up" else None
        how = self._rules, self._logic, given_up, hints, self._undos
        return Save(self._board, self._moves, *how).as_json()

    @classmethod
    def restore(cls, saved: dict[str, Any]) -> Self:
        """Return the game that `save` gave. Its clock goes on from the last move."""
        save = parse_save(saved)
        game = cls(save.board, logic=save.logic, rules=save.rules)
        hints, hint, game._undos = save.hints, None, save.undos
        for x, y in hints.proved if hints else ():
            game._proved[y, x] = True
        mark = hints.mark if hints else None
        for made in range(len(save.moves) + 1):
            if mark and mark.after == made:
                hint = game._find_hint(mark)
            if made < len(save.moves):
                game._replay(save.moves[made])
        if game._state != "playing" and (hints or save.given_up is not None):
            key = "hints" if hints else "given_up"
            raise BadInputError(f"this saved game has {key}, but its moves have {game._state} it")
        if hints:
            game._hint, game._hint_taken, game._mark, game._helped = hint, hints.taken, mark, True
            game._last_square, game._thumb_down = hints.near, hints.thumb_down
        if save.given_up is not None:
            game.give_up()
        played = max([save.given_up or 0, *(move.milliseconds or 0 for move in save.moves)])
        game._ended = time.monotonic()
        game._began = game._ended - played / 1000
        return game

    def _turns(self) -> Iterator[Turn]:
        again: Game = Game(self._board, logic=self._logic, rules=self._rules)
        for move in self._moves:
            yield Turn(move, again._shown(), again._flags.copy(), again._opened_by(move))
            again._make(move)

    def _play(self, action: str, square: Square) -> None:
        square = self._checked(square)
        if self._state == "playing":
            self._make(Move(action, square, self._milliseconds()))

    def _replay(self, move: Move) -> None:
        if self._state != "playing":
            raise BadInputError(
                f"move {len(self._moves) + 1} cannot apply: the game was already {self._state}"
            )
        self._make(move)

    def _make(self, move: Move) -> None:
        after = len(self._moves)
        self._moves.append(move)
        x, y = square = move.square
        if move.action == "flag" and not self._revealed[y, x]:
            self._changes.append(_Change(after, {square: bool(self._flags[y, x])}))
            self._toggle_flag(square)
        elif squares := self._opened_by(move):
            self._changes.append(_Change(after, {}))
            self._last_square = square
            near = any(self._revealed[ny, nx] for nx, ny in self._board.grid.neighbours(square))
            if move.action == "reveal" and not near and self.wild_clicks_lose:
                self._hit[y, x] = True
                self._end("lost", "wild_click")
            else:
                self._changes[-1].flags.update(self._open(squares))

    def _opened_by(self, move: Move) -> list[Square]:
        x, y = square = move.square
        if move.action == "reveal":
            return [] if self._revealed[y, x] or self._flags[y, x] else [square]
        if move.action == "flag" or not self._revealed[y, x]:
            return []
        hidden = [
            (nx, ny) for nx, ny in self._board.grid.neighbours(square) if not self._revealed[ny, nx]
        ]
        unflagged = [(nx, ny) for nx, ny in hidden if not self._flags[ny, nx]]
        return unflagged if len(hidden) - len(unflagged) == self._numbers[y, x] else []

    def _toggle_flag(self, square: Square) -> None:
        self._flags[square[::-1]] ^= True
        self._last_square = square
        # A mark stays while the player flags other squares to think it through.
        if self._hint and (self._hint_taken or self._hint.square == square):
            self._hint = None
        self._thumb_down &= self._any_flag_wrong()
        strict = self._rules == "strict"
        if strict and self.mines_left <= 0 and (self._board.layout & ~self._flags).any():
            self._end("lost", "flags")

    def _milliseconds(self) -> int:
        return round(1000 * self.seconds)

    def _shown(self) -> NDArray[np.int8]:
        return np.where(self._revealed, self._numbers, covered(self._board.grid))

    def _find_hint(self, mark: Mark) -> Hint | None:
        position = self._shown(), self._board.mine_count, self._flags, self._proved
        return find_hint(self._board.grid, *position, self._hardest, mark.near, mark.direct)

    def _open(self, squares: list[Square]) -> dict[Square, bool]:
        """Return the squares that opened, and whether each had a flag."""
        self._hint, opened = None, {}
        while squares:
            x, y = square = squares.pop()
            if self._board.layout[y, x]:
                self._hit[y, x] = True
            elif not self._revealed[y, x]:
                opened[square] = bool(self._flags[y, x])
                self._revealed[y, x], self._flags[y, x] = True, False
                if self._numbers[y, x] == 0:
                    squares += self._board.grid.neighbours(square)
        self._thumb_down &= self._any_flag_wrong()
        if self._hit.any():
            self._end("lost", "mine")
        elif (self._revealed | (self._numbers < 0)).all():
            self._end("won")
        return opened

    def _end(self, state: State, loss: Loss | None = None) -> None:
        self._state, self._loss, self._ended = state, loss, time.monotonic()
        self._hint, self._thumb_down = None, False

    def _any_flag_wrong(self) -> bool:
        return bool((self._flags & ~self._board.layout).any())

    def _checked(self, square: Square) -> Square:
        return check_square("the square", square, self._board.grid)


def turns(game: Game) -> Iterator[Turn]:
    """Play a game's moves again."""
    return game._turns()  # noqa: SLF001 (a function, to keep it out of the public class)

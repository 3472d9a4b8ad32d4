"""The rules of play. Only hints, and grading a board of unknown logic, load the solver."""

import time
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from minebank.engine.board import Board, Logic, Square, Technique, check_square, neighbours
from minebank.engine.errors import BadInputError
from minebank.engine.hints import Hint, find_hint

State: TypeAlias = Literal["playing", "won", "lost", "given_up"]
Loss: TypeAlias = Literal["mine", "wild_click", "flags"]


class Game:
    """One game, which begins with the board's start revealed and the clock running.

    `logic` is what the board is known to need at most: simple, pair, both or count. Hints go no
    further. Without it, the game grades the board when it first has to know.
    A move that cannot apply, such as any move after the end, does nothing.
    """

    def __init__(self, board: Board, *, logic: str | None = None) -> None:
        if not isinstance(board, Board) or board.start is None:
            raise BadInputError(
                "a game takes a Board with a start, such as "
                "Board.from_mines(4, 3, [(3, 2)], (0, 0))"
            )
        if logic is not None and logic not in list(Logic):
            raise BadInputError(f"unknown logic {logic!r}; choose from {', '.join(Logic)}")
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
        self._hint_taken = False
        self._last_square = board.start
        self._began = self._ended = time.monotonic()
        self._open([board.start])

    @property
    def board(self) -> Board:
        """The board, mines and all. Keep it from the player until the end."""
        return self._board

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

        After the end there are also `*` for an unfound mine, `X` for a wrong flag, and `!` for
        a mine that was hit.
        """
        mines = self._board.layout
        marks = np.full(mines.shape, "#")
        seen = ~mines if self._state == "given_up" else self._revealed
        marks[seen] = self._numbers[seen].astype(str)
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
    def seconds(self) -> float:
        """The time played."""
        return (time.monotonic() if self._state == "playing" else self._ended) - self._began

    @property
    def wild_clicks_lose(self) -> bool:
        """Whether a click away from the revealed area loses. It is off if the board may need it."""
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
        return replace(self._hint, mine=None, reason=None)

    def reveal(self, square: Square) -> None:
        """Reveal a hidden square that has no flag. Zeros spread."""
        x, y = square = self._checked(square)
        if self._state != "playing" or self._revealed[y, x] or self._flags[y, x]:
            return
        touches = any(self._revealed[ny, nx] for nx, ny in self._around(square))
        self._last_square = square
        if not touches and self.wild_clicks_lose:
            self._hit[y, x] = True
            self._end("lost", "wild_click")
        else:
            self._open([square])

    def chord(self, square: Square) -> None:
        """Reveal a number's unflagged neighbours, if it touches just that many flags."""
        x, y = square = self._checked(square)
        if self._state != "playing" or not self._revealed[y, x]:
            return
        hidden = [(nx, ny) for nx, ny in self._around(square) if not self._revealed[ny, nx]]
        unflagged = [(nx, ny) for nx, ny in hidden if not self._flags[ny, nx]]
        if unflagged and len(hidden) - len(unflagged) == self._numbers[y, x]:
            self._last_square = square
            self._open(unflagged)

    def toggle_flag(self, square: Square) -> None:
        """Set or clear a flag. As many flags as mines, with a mine unflagged, lose the game."""
        x, y = square = self._checked(square)
        if self._state != "playing" or self._revealed[y, x]:
            return
        self._flags[y, x] ^= True
        self._last_square = square
        # A mark stays while the player flags other squares to think it through.
        if self._hint and (self._hint_taken or self._hint.square == square):
            self._hint = None
        self._thumb_down &= self._any_flag_wrong()
        if self.mines_left <= 0 and (self._board.layout & ~self._flags).any():
            self._end("lost", "flags")

    def hint(self, *, direct: bool = False) -> Hint | None:
        """Mark the simplest deduction; or, if one is marked, flag or reveal it and say why.

        Return None if nothing can be deduced, or if a flag is wrong, which turns the thumb down.
        `direct` passes over the mines that one clue settles, for a player who sets no flags.
        """
        if self._state != "playing":
            return None
        if self._any_flag_wrong():
            self._thumb_down, self._hint = True, None
        elif (marked := self._hint) and not self._hint_taken:
            (self.toggle_flag if marked.mine else self.reveal)(marked.square)
            self._hint, self._hint_taken = marked if self._state == "playing" else None, True
            return marked
        else:
            self._hint, self._hint_taken = self._find_hint(direct), False
        return self.current_hint

    def check(self) -> None:
        """Turn the thumb down if a flag is wrong; or, if it is down, remove the wrong flags."""
        if self._state != "playing":
            return
        if self._thumb_down:
            self._flags &= self._board.layout
        self._thumb_down = self._any_flag_wrong()
        if self._thumb_down or self._hint_taken:
            self._hint = None

    def give_up(self) -> None:
        """End the game unwon, and show the solution."""
        if self._state == "playing":
            self._end("given_up")

    def _find_hint(self, direct: bool) -> Hint | None:
        from minebank.engine.player import HIDDEN

        shown = np.where(self._revealed, self._numbers, np.int8(HIDDEN))
        mine_count = self._board.mine_count
        return find_hint(
            shown, mine_count, self._flags, self._proved, self._hardest, self._last_square, direct
        )

    def _open(self, squares: list[Square]) -> None:
        self._hint = None
        while squares:
            x, y = square = squares.pop()
            if self._board.layout[y, x]:
                self._hit[y, x] = True
            elif not self._revealed[y, x]:
                self._revealed[y, x], self._flags[y, x] = True, False
                if self._numbers[y, x] == 0:
                    squares += self._around(square)
        self._thumb_down &= self._any_flag_wrong()
        if self._hit.any():
            self._end("lost", "mine")
        elif (self._revealed | self._board.layout).all():
            self._end("won")

    def _end(self, state: State, loss: Loss | None = None) -> None:
        self._state, self._loss, self._ended = state, loss, time.monotonic()
        self._hint, self._thumb_down = None, False

    def _any_flag_wrong(self) -> bool:
        return bool((self._flags & ~self._board.layout).any())

    def _around(self, square: Square) -> list[Square]:
        return list(neighbours(square, self._board.width, self._board.height))

    def _checked(self, square: Square) -> Square:
        return check_square("the square", square, self._board.width, self._board.height)

"""Playing a game again, and judging each move. Importing this loads LLVM."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Layout, Technique
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.game import Game, Loss, turns
from minebank.engine.grids.grid import covered
from minebank.engine.grids.squares import DIGITS, Square
from minebank.engine.hints import Hint
from minebank.engine.saves import Move, Save
from minebank.engine.verdicts import Judgement, judge, way_to_safety
from minebank.pipeline.review.limit import check_work

Result: TypeAlias = Literal["won", "lost", "unfinished"]


class Step(NamedTuple):
    number: int  # from 1
    move: Move
    opens: list[Square]
    judgement: Judgement | None


class Pause(NamedTuple):
    seconds: float
    step: Step  # which ended it
    offer: tuple[Hint, ...]


@dataclass(frozen=True)
class JudgedGame:
    """A game and its verdicts. The position after the last move has the number `end`."""

    board: Board  # its start is the first click, or None if that was a mine
    steps: list[Step]
    result: Result
    loss: Loss | None
    hidden_until: NDArray[np.int32]  # [y, x]: the last position in which each square is hidden
    meant_start: Square | None = None  # the board's own, where the player chose the first click
    first_click: int = 0  # the number of that move
    given_up: bool = False
    undos: int = 0

    @property
    def end(self) -> int:
        return len(self.steps) + 1

    @property
    def doubts(self) -> list[tuple[Step, Judgement]]:
        """The moves that opened a square which was not sure to be safe."""
        judged = ((step, step.judgement) for step in self.steps if step.judgement)
        return [(step, judgement) for step, judgement in judged if judgement.verdict != "sure"]

    def shown(self, number: int) -> NDArray[np.int8]:
        """Return the numbers that the player saw before a move, with -1 where hidden."""
        board = self.board
        revealed = board.grid.cells & (self.hidden_until < number)
        return np.where(revealed, board.numbers, covered(board.grid))

    def flags(self, number: int) -> Layout:
        flags = np.zeros_like(self.board.layout)
        for step in self.steps[: number - 1]:
            flags[step.move.square[::-1]] ^= step.move.action == "flag"
        return flags & (self.hidden_until >= number)

    def offer(self, number: int) -> tuple[Hint, ...]:
        """Return the simplest way to a safe square before a move, or at the end."""
        step = self.steps[min(number, len(self.steps)) - 1] if self.steps else None
        if step and step.number == number and step.judgement and step.judgement.offer:
            return step.judgement.offer
        near = step.move.square if step else self.board.start or (0, 0)
        with _naming(f"before move {number}"):
            return way_to_safety(self.board.grid, self.shown(number), self.board.mine_count, near)

    def pauses(self, count: int) -> list[Pause]:
        """Return the longest waits between two moves that both have a time."""
        times = [0, *(step.move.milliseconds for step in self.steps)]
        waits = [
            (after - before, step)
            for before, after, step in zip(times, times[1:], self.steps, strict=False)
            if before is not None and after is not None and after > before
            if step.number > self.first_click
        ]
        longest = sorted(waits, key=lambda wait: -wait[0])[:count]
        return [Pause(wait / 1000, step, self.offer(step.number)) for wait, step in longest]

    @cached_property
    def fair_start(self) -> Square | None:
        """A start from which the layout needs no guess: the board's own, if it is one."""
        from minebank.engine.player import solve
        from minebank.engine.player.openings import easiest_start

        meant = self.meant_start and replace(self.board, start=self.meant_start)
        if meant and solve(meant).technique != Technique.GUESS:
            return self.meant_start
        return easiest_start(self.board.layout, self.board.grid)


def judge_game(
    save: Save, meant_start: Square | None, progress: Callable[[int, int], None] | None = None
) -> JudgedGame:
    """Judge each move. On a board with no start, the first reveal is the start."""
    check_work(save.board, len(save.moves))
    first_click = 0
    if save.board.start is None:
        first = next((move for move in save.moves if move.action == "reveal"), None)
        if first is None:
            raise BadInputError("the board has no start, and no move reveals a square")
        first_click = save.moves.index(first) + 1
        if save.board.layout[first.square[::-1]]:
            return _lost_at_once(save, first_click, meant_start)
        save = replace(save, board=replace(save.board, start=first.square))
    game = Game.restore(save.as_json())
    if given_up := game.state == "given_up":  # which shows the whole solution
        game = Game.restore(replace(save, given_up=None).as_json())
    board, steps = game.board, []
    hidden_until, mine_count = np.zeros(board.layout.shape, np.int32), board.mine_count
    for number, turn in enumerate(turns(game), 1):
        hidden_until += turn.shown < 0
        with _naming(f"move {number}"):
            judgement = (
                judge(board.grid, turn.shown, mine_count, turn.opens) if turn.opens else None
            )
        steps.append(Step(number, turn.move, turn.opens, judgement))
        if progress:
            progress(number, len(save.moves))
    hidden_until += board.grid.cells & ~np.isin([list(row) for row in game.rows], list(DIGITS))
    result: Result = "won" if game.state == "won" else "lost" if game.loss else "unfinished"
    return JudgedGame(
        board,
        steps,
        result,
        game.loss,
        hidden_until,
        meant_start,
        first_click,
        given_up,
        game.undos,
    )


def _lost_at_once(save: Save, number: int, meant_start: Square | None) -> JudgedGame:
    """A first click on a mine, which `Game` has no way to make."""
    if number < len(save.moves):
        raise BadInputError(f"move {number + 1} cannot apply: the game was already lost")
    board, last = save.board, save.moves[-1]
    judgement = judge(board.grid, covered(board.grid), board.mine_count, [last.square])
    steps = [Step(at, move, [], None) for at, move in enumerate(save.moves[:-1], 1)]
    steps.append(Step(number, last, [last.square], judgement))
    hidden_until = board.grid.cells * np.int32(number + 1)
    return JudgedGame(board, steps, "lost", "mine", hidden_until, meant_start, number)


@contextmanager
def _naming(move: str) -> Iterator[None]:
    try:
        yield
    except TooHardError as error:
        raise TooHardError(f"{move}: {error}") from error

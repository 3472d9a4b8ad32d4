"""From a replay's mouse buttons to moves, as Windows' Minesweeper and its clones take them.

Letting go of the left button reveals, and pressing the right one flags. Letting go of one of the
two while both are down chords, as does the middle button.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.game import Game, turns
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.saves import Move, Save
from minebank.pipeline.review.limit import check_work

_log = logging.getLogger(__name__)


class Event(NamedTuple):
    """`what` is RAWVF's word: l, r or m for the button, and then c to press or r to let go."""

    milliseconds: int
    what: str
    square: Square  # which may be off the board


@dataclass(frozen=True)
class Replay:
    layout: Board  # with no start
    events: list[Event]
    marks: bool = False  # a right click turns a flag into a question mark
    left_chords: bool = False  # a left click on a number chords

    @property
    def board(self) -> Board:
        """The layout with its start: the first click, unless that lost the game."""
        first = next((move.square for move in self._moves() if move.action == "reveal"), None)
        if first is None or self.layout.layout[first[::-1]]:
            return self.layout
        return Board(self.layout.layout, first)

    def game(self) -> Save:
        """Return the moves that did something. The clock starts at the first click."""
        board, moves = self.board, list(self._moves())
        check_work(board, len(moves))
        at = next((at for at, move in enumerate(moves) if move.action == "reveal"), None)
        if at is None:
            raise BadInputError("no square is opened in this replay")
        if board.start is None:
            return Save(board, [Move("reveal", moves[at].square)])
        began = moves[at].milliseconds or 0
        moves = [move for move in moves[:at] if move.action == "flag"] + moves[at + 1 :]
        times = accumulate((max((move.milliseconds or 0) - began, 0) for move in moves), max)
        moves = [Move(*move[:2], time) for move, time in zip(moves, times, strict=True)]
        return Save(board, list(_effective(board, moves)))

    def _moves(self) -> Iterator[Move]:
        flags, question_marks = set[Square](), set[Square]()
        for at, click, square in self._clicks():
            if click == "reveal":
                if self.left_chords:  # only one of the two can do anything
                    yield Move("chord", square, at)
                if square not in flags:
                    yield Move("reveal", square, at)
            elif click == "chord":
                yield Move("chord", square, at)
            elif square in question_marks:
                question_marks.remove(square)
            else:
                if click == "mark" and square in flags:
                    question_marks.add(square)
                flags ^= {square}
                yield Move("flag", square, at)

    def _clicks(self) -> Iterator[Event]:
        """Yield each reveal, chord and flag on the board. With question marks, a flag is a mark."""
        left = right = middle = chording = spent = begun = False
        marks = self.marks
        for at, what, (x, y) in self.events:
            action = None
            if what in ("l", "r", "m"):  # EVF may not say which way a button went
                what += "r" if {"l": left, "r": right, "m": middle}[what] else "c"
            if what in ("lc", "rc"):
                chording = right if what == "lc" else left
                left, right = left or what == "lc", right or what == "rc"
                if what == "rc" and not chording:
                    action = "mark" if marks else "flag"
                spent &= what == "rc"
            elif what == "cc":
                left = right = chording = True
            elif what == "sc":  # the left button with Shift
                left = chording = True
            elif what in ("lr", "rr", "cr"):
                if chording:
                    action, spent = "chord", True
                elif what == "lr" and not spent and (left or not begun):
                    action = "reveal"  # Viennasweeper's record begins as the button goes up
                left, right = left and what == "rr", right and what == "lr"
                chording, begun = False, begun or what == "lr"
            elif what in ("mc", "mr"):
                middle = what == "mc"
                action = None if middle else "chord"
            elif what == "pf":  # a flag that was set before the record began
                action = "flag"
            marks ^= what == "mt"
            if action and 0 <= x < self.layout.width and 0 <= y < self.layout.height:
                yield Event(at, action, (x, y))


def _effective(board: Board, moves: list[Move]) -> Iterator[Move]:
    game = Game(board, rules="classic")
    play = {"reveal": game.reveal, "flag": game.toggle_flag, "chord": game.chord}
    for move in moves:
        play[move.action](move.square)
    flags, swept = np.zeros((2, *board.layout.shape), np.bool_)
    for move, turn in zip(moves, turns(game), strict=False):  # the game may end first
        flags, swept = turn.flags, swept | flags & (turn.shown >= 0)
        if turn.opens or (move.action == "flag" and turn.shown[move.square[::-1]] < 0):
            yield move
    for x, y in squares_of(swept)[:1]:
        _log.warning(
            "A zero opened a flagged square, such as %s. If the replay's program kept it closed, "
            "the player saw less than this review takes them to have seen.",
            f"{x},{y}",
        )

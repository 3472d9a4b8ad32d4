"""Turns a level and a first click into a game, and warms the solvers up meanwhile."""

import itertools
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from minebank.engine.background import in_background
from minebank.engine.board import Board, Logic, Technique
from minebank.engine.game import Game
from minebank.engine.grids.squares import Square
from minebank.engine.native.ahead import HINTS, compiling_ahead
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.generation.deal import deal, fitting_rows, warm_up
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import SEED_LIMIT
from minebank.play.levels import SHARED, Menu
from minebank.play.preferences import Preferences


class Hand(NamedTuple):
    """A game that has begun, and what the page says about its board."""

    game: Game
    bbbv: int
    source: str  # fresh, bank or shared
    needs_guess: bool = False


# Takes a way to ask whether it is abandoned, and then raises CancelledError. It may be run again.
Deal: TypeAlias = Callable[[Callable[[], bool]], Hand]


class Dealer:
    def __init__(self, menu: Menu) -> None:
        self._menu = menu
        self._deals = itertools.count()
        self.hints_ready: Future[None] = in_background(self._warm_up)

    def deal_for(self, settings: Settings, start: Square, chosen: Preferences) -> Deal:
        """Return a click's deal. With no bank to fall back on, it goes on past the wait."""
        due = time.monotonic() + chosen.max_wait
        seed = self._menu.seed
        # Each game moves the seed on, or a new game would bring the same board back.
        seed = None if seed is None else (seed + next(self._deals)) % SEED_LIMIT
        settings = replace(settings, seed=seed)

        def run(abandoned: Callable[[], bool]) -> Hand:
            backup = self._backup(settings, start)
            wait_left = math.inf if backup is None else due - time.monotonic()
            row, fresh = deal(settings, start, wait_left, lambda: backup, abandoned)
            game = Game(board_of(row), logic=settings.logic, rules=chosen.rules)
            return Hand(game, int(row["bbbv"]), "fresh" if fresh else "bank")

        return run

    def deal_shared(self, board: Board, rules: str) -> Hand:
        self.hints_ready.result()

        from minebank.play.shared_board import graded  # loads LLVM, after the page is served

        board, technique, bbbv = graded(board)
        logic = Logic.BOTH if technique <= Logic.BOTH.hardest else Logic.COUNT
        game = Game(board, logic=logic, rules=rules)
        return Hand(game, bbbv, SHARED, technique == Technique.GUESS)

    def _backup(self, settings: Settings, start: Square) -> AnyBank | None:
        fitting = (bank for bank in self._menu.banks if bank.metadata.grid == settings.grid)
        return next((bank for bank in fitting if len(fitting_rows(bank, settings, start))), None)

    def _warm_up(self) -> None:
        level = self._menu.level_for(self._menu.preferences)
        with compiling_ahead(HINTS):
            # A process compiles one kernel at a time, so the first click's go first.
            if isinstance(level, Settings):
                wait([warm_up(level)])  # if it fails, so will the deal, which says why
            from minebank.engine.player.proofs import compile_prover  # loads LLVM

            compile_prover()
            Game(Board.from_mines(3, 2, [(2, 0)], (0, 0)), logic=Logic.COUNT).hint()

"""Solving puzzles, and making them, through the kernels."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from minebank.engine.difficulty.patterns import OFFERED, Pattern
from minebank.engine.grids.grid import plain_grid
from minebank.engine.grids.squares import BLANK, squares_of
from minebank.engine.links import by_square, links_of
from minebank.engine.player.deductions import Deduction, deduce
from minebank.engine.player.diagram import with_room
from minebank.engine.player.paring import NO_TOTAL
from minebank.engine.player.position import MINE, NO_FIT, UNDECIDED
from minebank.engine.puzzles.givens import EMPTY, Givens, Solved
from minebank.engine.puzzles.kernels import MAKE, SOLVE, Workshop, run


def solve(givens: Givens, total: int | None = None) -> Solved | list[tuple[int, int]] | None:
    """Return the only solution, or the squares on which several differ; None if there is none."""
    cells = np.pad(givens, 1, constant_values=EMPTY).ravel()

    def call(shop: Workshop, room: int) -> int:
        shop.height, shop.width = givens.shape
        shop.links = links_of(plain_grid(shop.width, shop.height))
        shop.givens[: cells.size] = cells
        shop.total = NO_TOTAL if total is None else total
        return run(shop, room, SOLVE)

    shop, tier = with_room(Workshop, call)
    states = by_square(shop.position.state, shop.width, shop.height)
    if tier == NO_FIT or (tier and total not in (None, (states == MINE).sum())):
        return None
    return _solved(shop, tier) if tier else squares_of(states == UNDECIDED)


def candidates(
    size: tuple[int, int], mines: int, tier: int, teaches: Pattern | None, seed: int
) -> Iterator[tuple[Solved | None, int]]:
    """Yield a seed's puzzles of exactly one tier, for ever, each with the work that it took.

    While there is none, yield None now and then, so that the caller can give up.
    """

    def call(index: int, shop: Workshop, room: int) -> int:
        (shop.width, shop.height), shop.mines, shop.seed = size, mines, seed
        shop.links = links_of(plain_grid(*size))
        shop.wanted_tier, shop.wanted_lessons = tier, 0 if teaches is None else 1 << teaches
        shop.index, shop.work = index, 0
        return run(shop, room, MAKE)

    index = 0
    while True:
        shop, found = with_room(Workshop, partial(call, index))
        index, puzzle = shop.index, _solved(shop, found) if found > 0 else None
        if found < 0 or (puzzle and (puzzle.layout != by_square(shop.marks, *size)).any()):
            raise AssertionError("the player made a false deduction: please report this bug")
        yield puzzle, shop.work


def first_hard_step(puzzle: Solved) -> Deduction | None:
    """Return a deduction of the first stall, or None if single clues are enough."""
    shown, known = puzzle.givens.copy(), np.zeros_like(puzzle.layout)
    while puzzle.stalls:
        found = deduce(plain_grid(*shown.shape[::-1]), shown, int(puzzle.layout.sum()), known)
        if found[0].pattern != Pattern.SINGLE:
            return min(found, key=lambda each: len(each.shared) + sum(map(len, each.own)))
        for each in found:
            known[each.square[::-1]] = each.mine
            shown[each.square[::-1]] = EMPTY if each.mine else BLANK
    return None


def _solved(shop: Workshop, tier: int) -> Solved:
    size, offers = (shop.width, shop.height), shop.tally.offers.tolist()
    return Solved(
        givens=by_square(shop.givens, *size),
        layout=by_square(shop.position.state, *size) == MINE,
        tier=tier,
        stalls=shop.tally.stalls,
        patterns={pattern: offers[pattern] for pattern in OFFERED if offers[pattern]},
        thought=shop.tally.thought,
    )

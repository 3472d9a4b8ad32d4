"""Putting a layout through the filters, and writing down what was found."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine import sampling
from minebank.engine.errors import TooHardError
from minebank.engine.filter.any_grid import learn
from minebank.engine.filter.floods import bbbv_and_openings
from minebank.engine.filter.rows import SIDE, bit_rows
from minebank.engine.filter.solver import GUESS, Solver, technique_of
from minebank.engine.grids.grid import Grid, is_tabled
from minebank.engine.grids.squares import Square
from minebank.engine.links import Links, links_of
from minebank.engine.native.intrinsics import reverse_bits, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.per_thread import Work, drop_scratch, own_scratch
from minebank.engine.native.planes import Plane, PlaneShape, from_rows, only, to_rows
from minebank.engine.native.scratch import Scratch, array, link, number, part
from minebank.engine.options import option
from minebank.engine.packing import Packed, packed_size
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED, RATED_RESULT, RESULT, Rejection

if TYPE_CHECKING:
    from minebank.engine.sampling.difficulty import DifficultyFilter

Results: TypeAlias = NDArray[np.void]

_UNSOLVED, _TOO_EASY = int(Rejection.UNSOLVED), int(Rejection.TOO_EASY)
_OUTSIDE_3BV, _OUTSIDE_DIFFICULTY = int(Rejection.OUTSIDE_3BV), int(Rejection.OUTSIDE_DIFFICULTY)


class Acceptor(Scratch):
    links = link(Links)
    easiest = number()
    hardest = number()
    least_bbbv = number()
    most_bbbv = number()
    step_limit = number()
    x = number()  # of the start
    y = number()

    # Of the last layout that passed. Its rounds are the solver's.
    technique = number()
    bbbv = number()
    openings = number()

    packed = array(np.uint8, SIDE * SIDE // 8)  # the last layout that was rated
    rows = bit_rows()
    solver = part(Solver)

    _followed: object = None

    def follow(self, recipe: Recipe) -> None:
        limits = recipe[: Recipe._fields.index("seed")], recipe.step_limit
        if limits == self._followed:  # as from one deal to the next
            return
        self._followed = limits
        self.links, self.step_limit = links_of(recipe.grid), recipe.step_limit
        self.easiest, self.hardest = recipe.easiest, recipe.hardest
        self.least_bbbv, self.most_bbbv = recipe.least_bbbv, recipe.most_bbbv


def scratch_for(kind: type[Work], recipe: Recipe) -> Work:
    """Return this thread's scratch of a kind, with planes that hold the recipe's boards."""
    return own_scratch(kind, 0, _shape_for(recipe.grid))


@lru_cache(maxsize=64)
def _shape_for(grid: Grid) -> PlaneShape:
    return PlaneShape.holding(*grid.size, is_tabled(grid))


def difficulty_filter_for(recipe: Recipe) -> "DifficultyFilter | None":
    """Return this thread's filter. Kernels that are given None are compiled without the rater."""
    if recipe.difficulty is None:
        return None
    # Most runs are spared this import, which brings the whole player.
    from minebank.engine.sampling.difficulty import difficulty_filter

    return difficulty_filter(recipe.difficulty, recipe.rated)


def room_for(count: int, recipe: Recipe, new: Any = np.zeros) -> tuple[Results, Packed]:
    """Return arrays for some results and their layouts."""
    size = packed_size(*recipe.grid.size)
    result = RESULT if recipe.difficulty is None else RATED_RESULT
    return new(count, result), new((count, size), np.uint8)


def give_up(recipe: Recipe, start: Square, index: int) -> NoReturn:
    """Fail the run, since the solver passed its limits on this candidate."""
    drop_scratch()  # the search stopped half-way, and left its scratch dirty
    raise TooHardError(
        f"candidate {index:,} of start {start[0]},{start[1]} with seed {recipe.seed} is past "
        f"the solver's limits ({recipe.step_limit:,} steps, or its memory for count). Skipping "
        f"it would skew the bank; use another {option('seed')} or a weaker {option('logic')}"
    )


@subkernel
def set_start(acceptor: Acceptor, x: int, y: int) -> None:
    links = acceptor.links
    for row in range(SIDE):
        acceptor.rows[row] = ~(-2 << links.width - 1 | links.gaps[row]) if row < links.height else 0
    acceptor.x, acceptor.y = x, y
    solver = acceptor.solver
    solver.board = from_rows(solver.board, acceptor.rows)
    solver.start = only(solver.board, x, y)
    learn(solver.table, links, solver.board)


@inlined
def verdict_on(acceptor: Acceptor, difficulty: "DifficultyFilter | None", mines: Plane) -> int:
    """Return PASSED or a rejection."""
    acceptor.solver.search.steps_left = acceptor.step_limit
    technique = technique_of(acceptor.solver, mines, acceptor.hardest)
    return verdict_given(acceptor, difficulty, mines, technique)


@inlined
def verdict_given(
    acceptor: Acceptor, difficulty: "DifficultyFilter | None", mines: Plane, technique: int
) -> int:
    """Return the verdict on the layout that was solved last. The cheapest tests come first."""
    if technique == GUESS:
        return _UNSOLVED
    if technique < acceptor.easiest:
        return _TOO_EASY
    bbbv, openings = bbbv_and_openings(acceptor.solver.table, acceptor.solver.board, mines)
    if not acceptor.least_bbbv <= bbbv <= acceptor.most_bbbv:
        return _OUTSIDE_3BV
    if difficulty is not None and difficulty_gap(acceptor, difficulty, mines, False):
        return _OUTSIDE_DIFFICULTY
    acceptor.technique, acceptor.bbbv, acceptor.openings = technique, bbbv, openings
    return PASSED


@inlined
def difficulty_gap(
    acceptor: Acceptor, difficulty: "DifficultyFilter", mines: Plane, measured: bool
) -> int:
    """Rate a solvable layout, and return 0 if it passes. If `measured`, more is further off."""
    pack_layout(acceptor, mines, acceptor.packed)
    # Looked up when this is compiled, by which time making the filter has imported it.
    gap = sampling.difficulty.distance_from_limits(
        difficulty, acceptor.links, acceptor.packed, acceptor.x, acceptor.y, measured
    )
    if gap < 0:
        acceptor.solver.search.steps_left = -1  # too hard, which the caller finds out
    return abs(gap)


@inlined
def write_result(
    acceptor: Acceptor,
    difficulty: "DifficultyFilter | None",
    mines: Plane,
    result: Any,
    packed: Packed,
) -> None:
    """Write the grade and the bytes of the layout that has just passed."""
    solver = acceptor.solver
    result.technique = acceptor.technique
    result.bbbv, result.openings = acceptor.bbbv, acceptor.openings
    result.pair_rounds = solver.pair_rounds
    result.search_rounds = solver.search_rounds
    result.count_rounds = solver.count_rounds
    pack_layout(acceptor, mines, packed)
    if difficulty is not None:
        sampling.difficulty.write_passed(difficulty, acceptor.x, acceptor.y, result.rating)


@inlined
def pack_layout(acceptor: Acceptor, mines: Plane, packed: Packed) -> None:
    to_rows(mines, acceptor.rows)
    _pack(acceptor.rows, acceptor.links.width, acceptor.links.height, packed)


@subkernel
def _pack(rows: Any, width: int, height: int, packed: Packed) -> None:
    """Write rows end to end, high bit first."""
    bits = filled = written = 0
    for y in range(height):
        row, left = rows[y], filled + width - 64
        bits |= row << filled
        filled += width
        if left >= 0:
            _write_bytes(reverse_bits(bits), packed, written, wide(8))
            bits, filled, written = row >> (width - left & 63) & ~(-1 << left), left, written + 8
    _write_bytes(reverse_bits(bits), packed, written, (filled + 7) // 8)


@inlined
def _write_bytes(word: int, packed: Packed, first: int, count: int) -> None:
    for byte in range(count):
        packed[np.uint64(first + byte)] = word >> 56 - 8 * byte

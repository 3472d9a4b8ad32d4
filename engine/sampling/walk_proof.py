"""Whether a solvable layout stays solvable when one mine moves, without solving it all again.

The trail is a proof of the layout: the squares that each step settles, and by which technique.
After a move it is played back. Most steps still hold, since knowing more never hurts. At one that
may not, the solver plays on until that step's squares are settled some other way, or it is stuck.
"""

import numpy as np

from minebank.engine.filter.any_grid import around, by_single
from minebank.engine.filter.rows import SQUARES
from minebank.engine.filter.solver import (
    COUNT,
    PAIR,
    SEARCH,
    SINGLE,
    Solver,
    hard_round,
    is_doomed,
    solve,
)
from minebank.engine.native.intrinsics import keep_apart, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, some
from minebank.engine.native.scratch import Scratch, array, number, plane

_HALF = SQUARES + 1
_REACH = 7  # of a window from its middle. This is free to tune: no answer depends on it


class Trail(Scratch):
    """The proof is the steps from `first` to `end`. That of a move is written in the other half."""

    mines = plane()
    first = number()
    end = number()
    new_end = number()
    undecided = plane()  # after the new steps
    at_risk = array(Plane, COUNT + 1)  # by technique: a step that settles none of these still holds
    technique = array(np.uint8, 2 * _HALF)
    settled = array(Plane, 2 * _HALF)


@subkernel
def begin_trail(trail: Trail, solver: Solver) -> None:
    """Prove the empty layout, where each step reveals the neighbours of what is revealed."""
    trail.undecided, trail.new_end = solver.board & ~solver.start, 0
    while some(trail.undecided):
        _add_step(
            trail,
            trail.undecided & around(solver.table, solver.board & ~trail.undecided),
            wide(SINGLE),
        )
    trail.mines, trail.first, trail.end = solver.board ^ solver.board, 0, trail.new_end


@subkernel
def stays_solvable(trail: Trail, solver: Solver, taken: Plane, put: Plane, hardest: int) -> bool:
    """Whether the layout is solvable with a mine `put`, and one `taken` if that is not empty."""
    keep_apart()
    move = taken | put
    mines = trail.mines ^ move
    if is_doomed(solver, mines, hardest):
        return False
    # A clue settles all of its squares, and a pair all that the two do not share. So such a step
    # depends on what an undecided square holds only if it settles that square.
    trail.at_risk[SINGLE] = trail.at_risk[PAIR] = move
    trail.at_risk[SEARCH] = trail.at_risk[COUNT] = solver.board
    trail.undecided, trail.new_end = solver.board & ~solver.start, _HALF - trail.first
    step = trail.first - 1
    while True:
        step = _copy_steps(trail, step + 1)
        if step == trail.end:
            return True
        goal, technique = trail.settled[step] & trail.undecided, wide(trail.technique[step])
        if technique >= SEARCH and not _is_linked(trail, solver, goal, technique, move):
            _add_step(trail, goal, technique)
            continue
        if not _settle_anew(trail, solver, mines, goal, goal & trail.at_risk[technique], hardest):
            return False
        # The new mine was a clue. Later steps may have used it, alone or in a pair.
        its_squares = around(solver.table, put & ~trail.undecided) & trail.undecided
        trail.at_risk[SINGLE] = move | its_squares
        trail.at_risk[PAIR] = move | around(solver.table, around(solver.table, its_squares))


@inlined
def keep_move(trail: Trail, taken: Plane, put: Plane) -> None:
    """Make the move that `stays_solvable` has just proved."""
    trail.mines ^= taken | put
    trail.first, trail.end = _HALF - trail.first, trail.new_end


@inlined
def _add_step(trail: Trail, settled: Plane, technique: int) -> None:
    trail.settled[trail.new_end], trail.technique[trail.new_end] = settled, technique
    trail.undecided ^= settled
    trail.new_end += 1


@inlined
def _copy_steps(trail: Trail, step: int) -> int:
    """Copy the old steps that settle something new, up to the first at risk. Return that one."""
    undecided, end, new_end = trail.undecided, trail.end, trail.new_end
    while step < end:
        old, technique = trail.settled[step], trail.technique[step]
        if some(old & undecided & trail.at_risk[technique]):
            break
        trail.settled[new_end], trail.technique[new_end] = old & undecided, technique
        new_end += some(old & undecided)
        undecided &= ~old
        step += 1
    trail.undecided, trail.new_end = undecided, new_end
    return step


@inlined
def _is_linked(trail: Trail, solver: Solver, settled: Plane, technique: int, move: Plane) -> bool:
    """Whether a chain of clues leads from a step's squares to the move. The total links all."""
    seen = solver.board & ~trail.mines & ~trail.undecided
    linked = trail.undecided if technique == COUNT else settled
    while True:
        clues = around(solver.table, linked) & seen
        more = around(solver.table, clues) & trail.undecided & ~linked
        if not some(more):
            return some((linked | clues) & move)
        linked |= more


@inlined
def _settle_anew(
    trail: Trail, solver: Solver, mines: Plane, goal: Plane, window: Plane, hardest: int
) -> bool:
    """Add steps until the goal is settled. Return whether it was.

    Most moves are decided, one way or the other, in a window that is grown around the change.
    """
    for _ in range(_REACH):
        window = around(solver.table, window)
    if _solve_on(trail, solver, mines, goal, window, min(hardest, PAIR)):
        return True
    # If the solver gets stuck here even with all else revealed, nothing else can help it.
    beside_goal = around(solver.table, goal & trail.undecided) & ~mines
    if not solve(solver, mines, window & trail.undecided, beside_goal, hardest):
        return False
    return _solve_on(trail, solver, mines, goal, solver.board, hardest)


@subkernel
def _solve_on(
    trail: Trail, solver: Solver, mines: Plane, goal: Plane, window: Plane, hardest: int
) -> bool:
    """Add steps while they settle something in the window. Return whether the goal was settled."""
    keep_apart()
    clear, undecided = solver.board & ~mines, trail.undecided
    while some(goal & undecided):
        seen, mine, safe = clear & ~undecided, mines & undecided, clear & undecided
        settled, technique = by_single(solver.table, seen, mine, safe), SINGLE
        if not some(settled & window):
            solver.search_rounds = solver.count_rounds = 0
            settled = hard_round(solver, seen, mine, safe, hardest)
            technique = COUNT if solver.count_rounds else SEARCH if solver.search_rounds else PAIR
            if not some(settled & window):
                if some(safe):
                    return False
                settled = mine  # the board is clear, and these are walled in
        _add_step(trail, settled, technique)
        undecided ^= settled
    return True

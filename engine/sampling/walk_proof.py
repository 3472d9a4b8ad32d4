"""Whether a solvable layout stays solvable when one mine moves, without solving it all again.

The trail is a proof of the layout: its undecided squares, step by step. A move leaves those steps
true that come before a clue first touches it. And once the squares around it are settled again,
the later steps hold too, since knowing more never hurts. Only what lies between is solved anew.
"""

from minebank.engine.filter.rows import SQUARES
from minebank.engine.filter.rules import around
from minebank.engine.filter.solver import COUNT, Solver, is_doomed, solve
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, some
from minebank.engine.native.scratch import Scratch, array, number, plane


class Trail(Scratch):
    mines = plane()
    length = number()
    undecided = array(Plane, SQUARES + 1)
    # The steps of the last move that was proved, which replace the old ones from `kept` on.
    kept = number()
    new_length = number()
    new = array(Plane, SQUARES + 2)
    rejoin = number()  # the old step at which they end


@subkernel
def begin_trail(trail: Trail, solver: Solver) -> None:
    """Prove the empty layout, where each step reveals the neighbours of what is revealed."""
    trail.mines, trail.length = solver.board ^ solver.board, 1
    undecided = trail.undecided[0] = solver.board & ~solver.start
    while some(undecided):
        undecided &= ~around(solver.board & ~undecided)
        trail.undecided[trail.length] = undecided
        trail.length += 1


@inlined
def stays_solvable(trail: Trail, solver: Solver, taken: Plane, put: Plane, hardest: int) -> bool:
    """Whether the layout is solvable with a mine `put`, and one `taken` if that is not empty."""
    mines = trail.mines ^ taken ^ put
    if is_doomed(solver, mines, hardest):
        return False
    # The new mine takes a clue away, so its neighbours must be settled without that clue.
    goal, other_goal = around(put) & solver.board, taken
    step, other_step = _first_touch(trail, solver, put), _first_touch(trail, solver, taken)
    if other_step < step:
        goal, other_goal, step, other_step = other_goal, goal, other_step, step
    if hardest == COUNT:
        # Steps that use the mine total hold only while all of the move, or none, is undecided.
        goal |= other_goal
        step = other_step = step if some(taken) else 0
    trail.kept, trail.rejoin, trail.new_length = step, step, 1
    trail.new[0] = trail.undecided[step]
    if not _solve_on(trail, solver, mines, goal, hardest):
        return False
    _follow_old_steps(trail, other_step)
    return _solve_on(trail, solver, mines, other_goal, hardest)


@subkernel
def keep_move(trail: Trail, taken: Plane, put: Plane) -> None:
    """Make the move that `stays_solvable` has just proved."""
    _follow_old_steps(trail, trail.length - 1)
    for i in range(trail.new_length):
        trail.undecided[trail.kept + i] = trail.new[i]
    trail.mines, trail.length = trail.mines ^ taken ^ put, trail.kept + trail.new_length


@subkernel
def _first_touch(trail: Trail, solver: Solver, square: Plane) -> int:
    """Return the first step with a clue at or beside a square, or else the last step."""
    clues = around(square) & solver.board & ~trail.mines
    step, steps = 0, trail.length
    while steps > 1:
        half = steps >> 1
        step += 0 if some(clues & ~trail.undecided[step + half - 1]) else half
        steps -= half
    return step


@subkernel
def _solve_on(trail: Trail, solver: Solver, mines: Plane, goal: Plane, hardest: int) -> bool:
    if not solve(solver, mines, trail.new[trail.new_length - 1], goal, hardest):
        return False
    for i in range(1, solver.rounds + 1):
        trail.new[trail.new_length] = solver.undecided[i]
        trail.new_length += some(solver.undecided[i] ^ solver.undecided[i - 1])
    if some(goal & solver.undecided[solver.rounds]):
        # The board is clear, but the move has walled in a mine, which old steps must not settle.
        trail.rejoin = trail.length
    return True


@subkernel
def _follow_old_steps(trail: Trail, last: int) -> None:
    """Add what the old steps up to `last` settle, leaving out those that settle nothing new."""
    length = trail.new_length
    undecided = trail.new[length - 1]
    for step in range(trail.rejoin + 1, last + 1):
        trail.new[length] = undecided & trail.undecided[step]
        length += some(undecided & ~trail.undecided[step])
        undecided &= trail.undecided[step]
    trail.new_length, trail.rejoin = length, max(trail.rejoin, last)

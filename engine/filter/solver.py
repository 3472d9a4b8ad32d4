"""Solving a known layout round by round."""

from minebank.engine.board import Technique
from minebank.engine.filter.any_grid import (
    around,
    by_pair,
    by_single,
    needs_a_guess,
    needs_the_total,
)
from minebank.engine.filter.count import Count, by_count
from minebank.engine.filter.search import Search, by_search
from minebank.engine.filter.table import Table
from minebank.engine.native.intrinsics import keep_apart
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, size, some
from minebank.engine.native.scratch import Scratch, array, number, part, plane

SINGLE, PAIR, SEARCH, COUNT, GUESS = map(int, Technique)


class Solver(Scratch):
    board = plane()
    start = plane()

    # What the last solve did.
    pair_rounds = number()
    search_rounds = number()
    count_rounds = number()
    rounds = number()
    undecided = array(Plane, lambda squares: squares + 1)  # before each round, and after the last

    table = part(Table, tabled=True)
    search = part(Search)
    count = part(Count)


@inlined
def is_doomed(solver: Solver, mines: Plane, hardest: int) -> bool:
    """Whether a look at the layout shows that it needs a guess. That spares most failing solves."""
    need_the_total = needs_the_total(solver.table, solver.board, mines)
    return needs_a_guess(solver.table, solver.board, mines) | (need_the_total & (hardest < COUNT))


@inlined
def is_solvable(solver: Solver, mines: Plane, hardest: int) -> bool:
    undecided = solver.board & ~solver.start
    return solve(solver, mines, undecided, undecided & ~mines, hardest)


@inlined
def technique_of(solver: Solver, mines: Plane, hardest: int) -> int:
    """Return the hardest technique that a board needs, or GUESS if `hardest` is not enough."""
    if is_doomed(solver, mines, hardest):
        return GUESS
    # Most boards that reach `search` fail, so its rounds are counted only for those that do not.
    while is_solvable(solver, mines, hardest):
        if solver.search.whole or not (solver.search_rounds or solver.count_rounds):
            solver.search.whole = False
            return _hardest_used(solver)
        solver.search.whole = True
    solver.search.whole = False
    return GUESS


@inlined
def technique_from(
    solver: Solver, mines: Plane, stalled: Plane, pair_rounds: int, hardest: int
) -> int:
    """Do the same, given the squares that `single` and some rounds of `pair` left undecided."""
    solver.pair_rounds = solver.search_rounds = solver.count_rounds = 0
    safe = stalled & ~mines
    if some(safe):
        seen = solver.board & ~mines & ~stalled
        settled = _round_past_pair(solver, seen, stalled & mines, safe, hardest)
        if not (some(settled) and solve(solver, mines, stalled ^ settled, safe, hardest)):
            return GUESS
        solver.search.whole = True
        solved = solve(solver, mines, stalled, safe, hardest)
        solver.search.whole = False
        if not solved:
            return GUESS
    solver.pair_rounds += pair_rounds
    return _hardest_used(solver)


@inlined
def _hardest_used(solver: Solver) -> int:
    if solver.count_rounds:
        return COUNT
    return SEARCH if solver.search_rounds else PAIR if solver.pair_rounds else SINGLE


@subkernel
def solve(solver: Solver, mines: Plane, undecided: Plane, goal: Plane, hardest: int) -> bool:
    """Play on from a position until the goal's squares are settled. Return whether they were.

    The counts of rounds are true only if `search` makes `whole` ones.
    """
    keep_apart()
    clear = solver.board & ~mines
    solver.pair_rounds = solver.search_rounds = solver.count_rounds = 0
    rounds = 0
    while some(undecided & goal):
        solver.undecided[rounds] = undecided
        rounds += 1
        seen, mine, safe = clear & ~undecided, mines & undecided, clear & undecided
        settled = by_single(solver.table, seen, mine, safe)
        if not some(settled):
            settled = hard_round(solver, seen, mine, safe, hardest)
            if not some(settled):
                if some(safe):
                    return False
                goal = settled  # what is left of it is mines that no clue touches
        undecided ^= settled
    solver.undecided[rounds], solver.rounds = undecided, rounds
    return True


@subkernel
def hard_round(solver: Solver, seen: Plane, mine: Plane, safe: Plane, hardest: int) -> Plane:
    """Return what the weakest technique past `single` settles, and count its round."""
    keep_apart()
    if hardest < PAIR:
        return seen ^ seen
    settled = by_pair(solver.table, seen, mine, safe)
    if some(settled):
        solver.pair_rounds += 1
        return settled
    return _round_past_pair(solver, seen, mine, safe, hardest)


@inlined
def _round_past_pair(solver: Solver, seen: Plane, mine: Plane, safe: Plane, hardest: int) -> Plane:
    nothing = seen ^ seen
    if hardest < SEARCH:
        return nothing
    settled = by_search(solver.search, solver.table, seen, mine, safe)
    if solver.search.steps_left < 0:
        return nothing
    if some(settled):
        solver.search_rounds += 1
        return settled
    if hardest < COUNT or _total_is_no_help(solver, seen, mine, safe):
        return nothing
    settled = by_count(solver.count, solver.table, seen, mine, safe)
    if solver.count.too_hard:
        solver.search.steps_left = -1
    solver.count_rounds += 1
    return settled


@subkernel
def _total_is_no_help(solver: Solver, seen: Plane, mine: Plane, safe: Plane) -> bool:
    """Whether the interior is in doubt itself, and can make up for each of search's repairs."""
    search, interior = solver.search, ~around(solver.table, seen)
    spare_mines, spare_room = size(mine & interior), size(safe & interior)
    return spare_mines >= max(search.most_added, 1) and spare_room >= max(search.most_removed, 1)

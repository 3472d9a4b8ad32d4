"""The solver that sees only revealed numbers, and says which clues settle a square and why.

It shares no deduction code with the filter, so each can vouch for the other.

position   what a player knows: the clues, and the mines proved so far
undecided  a square that is neither revealed nor a proved mine
need       a clue's number, less the proved mines around it
group      clues linked by the undecided squares that they share, and those squares
diagram    all of a group's arrangements, as paths through a layered graph
"""

from minebank.engine.player.deductions import Deduction, deduce
from minebank.engine.player.position import HIDDEN
from minebank.engine.player.sentences import explain
from minebank.engine.player.solving import Solution, solve, solve_many

__all__ = ["HIDDEN", "Deduction", "Solution", "deduce", "explain", "solve", "solve_many"]

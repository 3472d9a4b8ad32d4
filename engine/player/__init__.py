"""The solver that sees only revealed numbers, and says which clues settle a square and why.

It shares no deduction code with the filter, so each can vouch for the other. Its kernels take only
numbers and scratch memory, so they also compile to WebAssembly.

live clue  one that touches an undecided square
group      clues linked by the undecided squares that they share, and those squares
diagram    all of a group's arrangements, as paths through a layered graph
"""

from minebank.engine.grids.squares import HIDDEN
from minebank.engine.player.solving import Solution, solve

__all__ = ["HIDDEN", "Solution", "solve"]

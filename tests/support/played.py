"""The player's grades of many layouts, for the tests that hold something else against them."""

from minebank.engine.board import Technique
from minebank.engine.grades import SOLVING
from minebank.engine.grading import grade_packed
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import pack


def solve_many(layouts, start_x, start_y, hardest=Technique.COUNT):
    """Play layouts indexed [board, y, x], each from its start."""
    size = layouts.shape[:0:-1]
    facts, unplayed = grade_packed(pack(layouts), Grid(*size), start_x, start_y, hardest=hardest)
    assert not unplayed
    return facts[[fact.name for fact in SOLVING]]

"""Openings and 3BV, as flood fills on planes."""

from minebank.engine.filter.rules import around
from minebank.engine.native.jit import subkernel
from minebank.engine.native.planes import Plane, any_one, size, some, traced


@traced
def lone_numbers(board: Plane, mines: Plane) -> Plane:
    """Return the safe squares that touch no zero."""
    return board & ~mines & ~around(board & ~around(mines))


@subkernel
def bbbv_and_openings(board: Plane, mines: Plane) -> tuple[int, int]:
    zeros = board & ~around(mines)
    openings = 0
    while some(zeros):
        openings += 1
        edge = any_one(zeros)
        while some(edge):
            zeros ^= edge
            edge = around(edge) & zeros
    return openings + size(lone_numbers(board, mines)), openings

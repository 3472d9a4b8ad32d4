"""Openings and 3BV, on planes."""

from minebank.engine.filter.rules import around, walled_in
from minebank.engine.native.jit import subkernel
from minebank.engine.native.planes import Plane, size, some, traced


@traced
def lone_numbers(board: Plane, mines: Plane) -> Plane:
    """Return the safe squares that touch no zero."""
    return board & ~mines & ~around(board & ~around(mines))


@traced
def _shrunk(zeros: Plane) -> Plane:
    """Wear every opening down towards its top left. None splits, and no two join (Levialdi)."""
    below = zeros.at(0, 1)
    return zeros & (zeros.at(1, 0) | below | below.at(1, 0)) | zeros.at(1, 0) & below


@subkernel
def bbbv_and_openings(board: Plane, mines: Plane) -> tuple[int, int]:
    zeros = board & ~around(mines)
    openings = 0
    while some(zeros):
        openings += size(walled_in(zeros))  # each ends as one square, which then goes
        zeros = _shrunk(zeros)
    return openings + size(lone_numbers(board, mines)), openings

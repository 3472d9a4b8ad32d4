"""Openings and 3BV, on planes."""

from minebank.engine.filter.any_grid import around, count_openings
from minebank.engine.filter.table import Table
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import Plane, size


@inlined
def lone_numbers(table: Table, board: Plane, mines: Plane) -> Plane:
    """Return the safe squares that touch no zero."""
    return board & ~mines & ~around(table, board & ~around(table, mines))


@subkernel
def bbbv_and_openings(table: Table, board: Plane, mines: Plane) -> tuple[int, int]:
    openings = count_openings(table, board & ~around(table, mines))
    return openings + size(lone_numbers(table, board, mines)), openings

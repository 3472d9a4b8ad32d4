"""The rules on squares, which need no counting as the layout is known: shifts, ANDs and ORs.

`seen` is the revealed squares. `mine` and `safe` split the undecided ones. A square's block is
the 3x3 around it. Results may spill past the board's edge, until they meet one of these planes.
"""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from operator import and_, or_
from typing import TypeAlias

from minebank.engine.native.jit import inlined
from minebank.engine.native.planes import Plane, size, some, traced

Offset: TypeAlias = tuple[int, int]

BLOCK = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
# Where a block that overlaps this one can be.
OVERLAPS = [(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3) if dx or dy]
# Two clues that share only a corner settle nothing that one of them does not.
PAIRS = [(dx, dy) for dx, dy in OVERLAPS if (dy, dx) > (0, 0) and abs(dx * dy) < 4]

# Two ways to place as many mines, which few squares can tell apart.
TWINS: list[tuple[list[Offset], list[Offset]]] = [
    ([(0, 0)], [(1, 0)]),
    ([(0, 0)], [(0, 1)]),
    ([(0, 0), (1, 1)], [(1, 0), (0, 1)]),
    ([(0, 0), (3, 0)], [(1, 0), (4, 0)]),
    ([(0, 0), (0, 3)], [(0, 1), (0, 4)]),
]


def _across(plane: Plane) -> Plane:
    return plane | plane.at(1, 0) | plane.at(-1, 0)


def _down(plane: Plane) -> Plane:
    return plane | plane.at(0, 1) | plane.at(0, -1)


@traced
def around(plane: Plane) -> Plane:
    """Return these squares and their neighbours."""
    return _down(_across(plane))


@traced
def by_single(seen: Plane, mine: Plane, safe: Plane) -> Plane:
    """Return the undecided squares that one clue settles."""
    # A clue that touches both a hidden mine and a hidden safe square cannot tell which is which.
    torn = around(mine) & around(safe)
    return around(seen & ~torn) & (mine | safe)


@traced
def by_pair(seen: Plane, mine: Plane, safe: Plane) -> Plane:
    """Return the undecided squares that two clues settle, when no single clue settles any."""
    no_mine, no_safe = _OwnParts(seen, mine), _OwnParts(seen, safe)
    settling: dict[Offset, list[Plane]] = {}
    for dx, dy in PAIRS:
        # What they do not share is settled when one's part is all mines and the other's all safe.
        mines_here = no_safe.facing(dx, dy) & no_mine.facing(-dx, -dy).at(dx, dy)
        mines_there = no_mine.facing(dx, dy) & no_safe.facing(-dx, -dy).at(dx, dy)
        here = mines_here | mines_there
        for clues, offset in ((here, (dx, dy)), (here.at(-dx, -dy), (-dx, -dy))):
            for strip in _strips(*offset):
                settling.setdefault(strip, []).append(clues)
    columns, rows = (
        _any(
            _any(clues).at(-x, -y)
            for strip, clues in settling.items()
            if strip[axis]
            for x, y in _middles(strip)
        )
        for axis in (0, 1)
    )
    return (_down(columns) | _across(rows)) & (mine | safe)


@traced
def swappable(seen: Plane, mine: Plane, safe: Plane) -> Plane:
    """Return the safe squares that could trade places with a mine, and no clue would change."""
    blind_safe, blind_mine = _OwnParts(safe, seen), _OwnParts(mine, seen)
    return _any(
        blind_safe.facing(dx, dy) & blind_mine.facing(-dx, -dy).at(dx, dy) for dx, dy in OVERLAPS
    )


@traced
def copies(seen: Plane, safe: Plane) -> Plane:
    """Return the safe squares with the very clues of an earlier safe one, whose fate they share."""
    blind = _OwnParts(safe, seen)
    return _any(blind.facing(dx, dy) & blind.facing(-dx, -dy).at(dx, dy) for dx, dy in BLOCK[:4])


@traced
def walled_in(safe: Plane) -> Plane:
    """Return the safe squares that touch no other, which only the mine total can settle."""
    return safe & ~(
        _across(safe).at(0, 1) | _across(safe).at(0, -1) | safe.at(1, 0) | safe.at(-1, 0)
    )


@traced
def doomed(mine: Plane, safe: Plane) -> Plane:
    """Return where twins lie that no other safe square tells apart: a sure guess, come what may."""
    found = []
    for these, those in TWINS:
        one_way = _all(mine.at(*s) for s in these) & _all(safe.at(*s) for s in those)
        other_way = _all(safe.at(*s) for s in these) & _all(mine.at(*s) for s in those)
        told = _any(safe.at(*square) for square in _telling(these, those))
        found.append((one_way | other_way) & ~told)
    return _any(found)


@traced
def cornered(board: Plane, mine: Plane) -> Plane:
    """Return where one mine, diagonally in from a corner, could as well be the two beside it.

    With a mine next along the diagonal, only the mine total can tell which it is.
    """
    return _any(
        _in_corner(board, dx, dy)
        & (mine ^ mine.at(-dx, 0))
        & (mine ^ mine.at(0, -dy))
        & mine.at(dx, dy)
        for dx in (-1, 1)
        for dy in (-1, 1)
    )


def _in_corner(board: Plane, dx: int, dy: int) -> Plane:
    """Return where a 2x2 ends that has no square beyond its other two sides. A shape has many."""
    pairs = board & board.at(-dx, 0)
    beyond = _down(board).at(-2 * dx, 0) | (_across(board) | board.at(-2 * dx, 0)).at(0, -2 * dy)
    return pairs & pairs.at(0, -dy) & ~beyond


@inlined
def needs_a_guess(board: Plane, mines: Plane) -> bool:
    return some(doomed(mines, board & ~mines))


@inlined
def needs_the_total(board: Plane, mines: Plane) -> bool:
    return some(walled_in(board & ~mines) | cornered(board, mines))


@inlined
def worth_asking(seen: Plane, mine: Plane, safe: Plane, whole: int) -> Plane:
    asked = safe & ~swappable(seen, mine, safe)
    return asked | mine if whole else asked & ~copies(seen, safe)


@traced
def _shrunk(zeros: Plane) -> Plane:
    """Wear every opening down towards its top left. None splits, and no two join (Levialdi)."""
    below = zeros.at(0, 1)
    return zeros & (zeros.at(1, 0) | below | below.at(1, 0)) | zeros.at(1, 0) & below


@traced
def _notches(zeros: Plane) -> Plane:
    """Return the squares that have a zero to their right and below, but none between those."""
    below = zeros.at(0, 1)
    return zeros.at(1, 0) & below & ~below.at(1, 0)


@traced
def _tips(zeros: Plane) -> Plane:
    """Return the zeros that have none to their right, below, or between those."""
    below = zeros.at(0, 1)
    return zeros & ~(zeros.at(1, 0) | below | below.at(1, 0))


@traced
def _closed_notches(zeros: Plane) -> Plane:
    """Return the notches whose gap has a zero somewhere to its right, and one below."""
    if zeros.shape.height > 16:  # so large a board nearly always has one
        return _notches(zeros)
    right = below = zeros
    for power in range(zeros.shape.width.bit_length() - 1):
        right |= right.at(2**power, 0)
    for power in range(zeros.shape.height.bit_length() - 1):
        below |= below.at(0, 2**power)
    return _notches(zeros) & (right & below).at(1, 1)


@inlined
def count_openings(zeros: Plane) -> int:
    """Tips less notches are openings less holes (Euler), and each hole has a closed notch."""
    openings, may_have_holes = 0, some(_closed_notches(zeros))
    while may_have_holes and some(_notches(zeros)):
        openings += size(walled_in(zeros))  # an opening of one square is about to go
        zeros = _shrunk(zeros)
    return openings + size(_tips(zeros)) - size(_notches(zeros))


def _telling(these: list[Offset], those: list[Offset]) -> list[Offset]:
    """List the other squares whose number depends on whether the mines are these or those."""
    first, second = (
        Counter((x + dx, y + dy) for x, y in mines for dx, dy in BLOCK) for mines in (these, those)
    )
    return sorted({s for s in first | second if first[s] != second[s]} - {*these, *those})


class _OwnParts:
    """The squares of `centres` whose own part has no square of `avoided`.

    Facing another block, a block's own part is what the two do not share: a strip of columns
    and a strip of rows on its far side. Eight strips serve every direction.
    """

    def __init__(self, centres: Plane, avoided: Plane) -> None:
        lines = _down(avoided), _across(avoided)
        self._clear = {
            strip: centres & ~_any(lines[strip[0] == 0].at(*middle) for middle in _middles(strip))
            for strip in OVERLAPS
            if 0 in strip
        }

    def facing(self, dx: int, dy: int) -> Plane:
        return _all(self._clear[strip] for strip in _strips(dx, dy))


def _strips(dx: int, dy: int) -> list[Offset]:
    """Name the strips of an own part, each by the straight offset that gives it alone."""
    return [strip for strip in ((dx, 0), (0, dy)) if strip != (0, 0)]


def _middles(strip: Offset) -> list[Offset]:
    """List the middle square of each line of three in a strip."""
    dx, dy = strip
    reach = abs(dx + dy)
    return [(-dx // reach, -dy // reach), (0, 0)][:reach]


def _any(planes: Iterable[Plane]) -> Plane:
    return reduce(or_, planes)


def _all(planes: Iterable[Plane]) -> Plane:
    return reduce(and_, planes)

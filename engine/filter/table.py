"""The rules that depend on the grid, for one whose neighbours are not plain shifts.

A tiling repeats, so its cells have few different steps to their neighbours. Each is a **move**: a
shift of the whole plane, and a mask of the cells that have a neighbour there. The pair rule goes
clue by clue instead. As in rows.py, a square is y * SIDE + x.
"""

import numpy as np

from minebank.engine.filter.frontier import Numbering
from minebank.engine.filter.rows import SIDE, SQUARES, BitRows, add, bit_rows, has
from minebank.engine.grids.squares import MOST_NEIGHBOURS
from minebank.engine.grids.tiling import MOST_CELLS
from minebank.engine.links import Links, cell_at, steps_of
from minebank.engine.native.intrinsics import (
    from_index,
    keep_apart,
    keep_loops_plain,
    lowest_bit,
    ones,
    wide,
)
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import (
    Plane,
    from_lanes,
    from_rows,
    in_row_order,
    only,
    rotated,
    rows_at,
    some,
    store_rows,
    to_rows,
)
from minebank.engine.native.scratch import Scratch, array, number

MOST_MOVES = 4 * MOST_CELLS * MOST_NEIGHBOURS  # a step may also cross either edge, or both
# Each of a cell's partners takes two of its paths of two steps, and half of them come later.
_PARTNERS = MOST_NEIGHBOURS * (MOST_NEIGHBOURS - 1) // 4
_RUN = 32  # partners looked at together, with a bit each in one word
_MINE = 16  # in a word of directions, the safe squares' bits lie below the mines'
_SAFE, _BOTH = (1 << _MINE) - 1, 1 << _MINE | 1


class Table(Scratch):
    serial = number()  # of the links that it was made from
    width = number()
    height = number()
    degree = number()
    move_count = number()
    beside = array(np.int16, SQUARES * MOST_NEIGHBOURS)  # by direction; else the square itself
    move_of = array(np.int16, 4 * SQUARES)  # by step, from 1
    downs = array(np.int32, MOST_MOVES)
    acrosses = array(np.int32, MOST_MOVES)
    masks = array(Plane, MOST_MOVES)  # with their lanes in row order
    # The later squares that share two neighbours with each, and the directions that they do not.
    first_partner = array(np.int32, SQUARES + 1)
    partner = array(np.int16, SQUARES * _PARTNERS)
    own = array(np.int32, SQUARES * _PARTNERS)
    others = array(np.int32, SQUARES * _PARTNERS)

    moving = array(Plane, 1, margin=1)
    rows = bit_rows()
    mine_rows = bit_rows()
    kinds = array(np.int32, SQUARES)  # a bit for safe, or one for a mine, if undecided
    undecided = array(np.int32, SQUARES)  # a clue's directions; 0 between rounds
    clues = array(np.int16, SQUARES)
    member = array(np.int16, SQUARES)  # a square's number in the search's frontier


@subkernel
def learn(table: Table, links: Links, like: Plane) -> None:
    """Make the table for a grid, unless it is that grid's already."""
    keep_apart()
    if table.serial != links.serial:
        table.serial, table.degree = links.serial, links.degree
        table.width, table.height = links.width, links.height
        _list_neighbours(table.beside, links)
        _list_partners(table)
        _list_moves(table, like)


@subkernel
def _list_neighbours(beside: BitRows, links: Links) -> None:
    keep_apart()
    keep_loops_plain()
    for square in range(SQUARES):
        x, y = square & 63, square >> 6
        for direction in range(MOST_NEIGHBOURS):
            other = square
            if x < links.width and y < links.height and direction < links.degree:
                cell = cell_at(links.width, x, y)
                down, across = divmod(cell + steps_of(links, cell)[direction], links.width + 2)
                other = (down - 1) * SIDE + across - 1
            beside[square * MOST_NEIGHBOURS + direction] = other


@subkernel
def _list_partners(table: Table) -> None:
    keep_apart()
    keep_loops_plain()
    count = wide(0)
    for square in range(SQUARES):
        # `member` marks the partners seen. Clearing it here leaves no mark for the next grid.
        table.first_partner[square], table.member[square] = count, -1
        for direction in range(table.degree):
            between = _beside(table, square)[direction]
            for onward in range(table.degree * (between != square)):
                other = wide(_beside(table, between)[onward])
                if other > square and table.member[other] != square + SQUARES:
                    table.member[other] = square + SQUARES
                    shared = _shared(table, square, other)
                    if ones(shared) > 1:
                        table.partner[count], table.own[count] = other, ~(shared * _BOTH)
                        table.others[count] = ~(_shared(table, other, square) * _BOTH)
                        count += 1
    table.first_partner[SQUARES] = count


@subkernel
def _shared(table: Table, square: int, other: int) -> int:
    """Return the directions from a square to the neighbours that it has in common with another."""
    keep_apart()
    keep_loops_plain()
    bits = 0
    for direction in range(table.degree):
        between = _beside(table, square)[direction]
        for onward in range(table.degree * (between != square and between != other)):
            bits |= (_beside(table, other)[onward] == between) << direction
    return bits


@inlined
def _list_moves(table: Table, like: Plane) -> None:
    table.move_count = 0
    for step in range(4 * SQUARES):
        table.move_of[step] = 0
    for square in range(SQUARES):
        x, y = square & 63, square >> 6
        for direction in range(table.degree):
            other = _beside(table, square)[direction]
            across, down = (other & 63) - x, (other >> 6) - y
            step = (down + SIDE) * 2 * SIDE + across + SIDE
            if other == square:
                continue
            if not table.move_of[step]:
                move = table.move_count
                table.downs[move], table.acrosses[move], table.masks[move] = (
                    down,
                    across,
                    like ^ like,
                )
                table.move_of[step] = table.move_count = move + 1
            table.masks[table.move_of[step] - 1] |= in_row_order(only(like, x, y))


@inlined
def _beside(table: Table, square: int) -> BitRows:
    return from_index(table.beside, square * MOST_NEIGHBOURS)


@inlined
def touching(table: Table, plane: Plane) -> Plane:
    """Return the neighbours of some squares."""
    store_rows(plane, table.moving)
    found = plane ^ plane
    for move in range(table.move_count):
        moved = rotated(rows_at(table.moving, table.downs[move]), table.acrosses[move])
        found |= moved & table.masks[move]
    return from_lanes(found)


@inlined
def around(table: Table, plane: Plane) -> Plane:
    return plane | touching(table, plane)


@inlined
def by_single(table: Table, seen: Plane, mine: Plane, safe: Plane) -> Plane:
    torn = touching(table, mine) & touching(table, safe)
    return touching(table, seen & ~torn) & (mine | safe)


@subkernel
def by_pair(table: Table, seen: Plane, mine: Plane, safe: Plane) -> Plane:
    keep_apart()
    live = seen & touching(table, mine) & touching(table, safe)
    to_rows(safe, table.rows)
    to_rows(mine, table.mine_rows)
    _spread_out(table)
    count = _list_clues(table, to_rows(live, table.rows))
    to_rows(seen ^ seen, table.rows)
    _settle_pairs(table, count)
    return from_rows(seen, table.rows)


@subkernel
def _spread_out(table: Table) -> None:
    """Give each square a word of its own, which is read much faster than its bits."""
    keep_apart()
    for y in range(table.height):
        safe, mine, kinds = table.rows[y], table.mine_rows[y], from_index(table.kinds, y * SIDE)
        for half in range(0, table.width, 32):
            some_safe, some_mine = np.uint32(safe >> half), np.uint32(mine >> half)
            for x in range(32):
                bit = np.uint32(1 << x)
                kinds[half + x] = (some_safe & bit != 0) | (some_mine & bit != 0) << _MINE


@subkernel
def _list_clues(table: Table, filled_rows: int) -> int:
    """Give each clue in `rows` the directions of its undecided squares. Return how many clues."""
    keep_apart()
    keep_loops_plain()
    count = 0
    while filled_rows:
        y = lowest_bit(filled_rows)
        filled_rows &= filled_rows - 1
        row = table.rows[y]
        while row:
            clue = table.clues[count] = y * SIDE + lowest_bit(row)
            beside, bits = _beside(table, clue), 0
            for first in range(0, table.degree, 4):  # past the end, a square is its own neighbour
                low = table.kinds[beside[first]] | table.kinds[beside[first + 1]] << 1
                high = table.kinds[beside[first + 2]] | table.kinds[beside[first + 3]] << 1
                bits |= (low | high << 2) << first
            table.undecided[clue] = bits
            row, count = row & row - 1, count + 1
    return count


@subkernel
def _settle_pairs(table: Table, count: int) -> None:
    """What two clues do not share is settled when one's part is all mines and the other's safe."""
    keep_apart()
    for index in range(count):
        clue = wide(table.clues[index])
        here, table.undecided[clue] = table.undecided[clue], 0
        for first in range(table.first_partner[clue], table.first_partner[clue + 1], _RUN):
            # Few parts are all of one kind, and this loop finds them with no branch.
            pure = np.uint32(0)
            for place in range(_RUN):
                own = np.uint32(here & table.own[first + place])
                pure |= np.uint32(((own & _SAFE == 0) | (own <= _SAFE)) << place)
            left = int(np.int64(pure)) & (1 << min(table.first_partner[clue + 1] - first, _RUN)) - 1
            while left:
                _try_pair(table, clue, wide(here), first + lowest_bit(left))
                left &= left - 1


@inlined
def _try_pair(table: Table, clue: int, here: int, at: int) -> None:
    there = wide(table.undecided[table.partner[at]])
    own, others = here & table.own[at], there & table.others[at]
    if (there != 0) & (min(own & _SAFE | others >> _MINE, own >> _MINE | others & _SAFE) == 0):
        _add_around(table, clue, own)
        _add_around(table, wide(table.partner[at]), others)


@inlined
def _add_around(table: Table, clue: int, directions: int) -> None:
    while directions:
        add(table.rows, wide(_beside(table, clue)[lowest_bit(directions) & _MINE - 1]))
        directions &= directions - 1


@inlined
def needs_the_total(table: Table, board: Plane, mines: Plane) -> bool:
    clear = board & ~mines
    return some(clear & ~touching(table, clear))


@inlined
def needs_a_guess(table: Table, board: Plane, mines: Plane) -> bool:
    return False  # the twins of `rules` are shapes of squares, so here only solving tells


@inlined
def worth_asking(table: Table, seen: Plane, mine: Plane, safe: Plane, whole: int) -> Plane:
    return mine | safe if whole else safe


@subkernel
def count_openings(table: Table, zeros: Plane) -> int:
    """Flood them one by one. An opening may circle a wrapped board, and so have no top left."""
    openings = 0
    while some(zeros):
        y = lowest_bit(to_rows(zeros, table.rows))
        edge = only(zeros, lowest_bit(table.rows[y]), y)
        while some(edge):
            zeros ^= edge
            edge = touching(table, edge) & zeros
        openings += 1
    return openings


@inlined
def window(table: Table, rows: BitRows, square: int) -> int:
    """Return the directions in which a square, which is not in `rows`, has a neighbour that is."""
    beside, bits = _beside(table, square), 0
    for direction in range(table.degree):
        bits |= has(rows, wide(beside[direction])) << direction
    return bits


@inlined
def first_in(table: Table, bits: int, square: int) -> int:
    return wide(_beside(table, square)[lowest_bit(bits)])


@inlined
def note_members(table: Table, numbering: Numbering) -> None:
    keep_loops_plain()
    for member in range(numbering.count):
        table.member[numbering.y[member] * SIDE + numbering.x[member]] = member


@inlined
def beside(table: Table, these: Numbering, word: int, those: Numbering, member: int) -> int:
    keep_loops_plain()
    near, bits = _beside(table, those.y[member] * SIDE + those.x[member]), 0
    for direction in range(table.degree):
        other = wide(near[direction])
        number = wide(table.member[other])
        bits |= (has(these.rows, other) & (number >> 6 == word)) << (number & 63)
    return bits

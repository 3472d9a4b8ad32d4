"""A kernel that finds a short proof of a deduction, from its clues alone.

A **fact** says that at least so many of some squares are of a kind: mines, or safe. Each clue has
a quota of either kind. Facts that use up some of one quota give a fact of the other kind about the
clue's other squares, and facts that pass a quota break the clue. The total of mines is a clue too,
but only ever breaks.

The proof supposes the opposite of the deduction, and takes the cheapest facts first until a clue
breaks. If none does, it splits into the two cases that break soonest. Sets of squares are words.
"""

import numpy as np

from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, ones, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.scratch import Scratch, array, number

# Past these there is no proof, since nobody would read it.
MOST_SQUARES, MOST_CLUES, MOST_STEPS, _DEEPEST = 62, 38, 40, 3
_BUDGET = 3_000_000  # looks at a fact
_FACTS, _LINKS, _WORDS = 1024, 4096, 4096

SUPPOSE, FORCE, TOO_MANY, TOO_FEW = range(4)
NO_CLUE = -1  # a supposition's, or the total

_SAFE, _MINES = 0, 1
_STEP = 8  # its cost; one about a group of squares, or with no premise, costs a little more
_NONE, _OPEN = -1, 1 << 20


class Prover(Scratch):
    # The question. A square is any number that names it, and they go row by row.
    square_count = number()
    squares = array(np.int32, MOST_SQUARES)  # the deduced one, and the clues' undecided ones
    clue_count = number()
    clues = array(np.int32, MOST_CLUES)
    needs = array(np.int32, MOST_CLUES)
    around = array(np.int64, MOST_CLUES)  # the set of each clue's squares
    mines_left = number()
    undecided = number()  # on the whole board; 0 if the total plays no part

    budget = number()

    count = number()
    role = array(np.int8, _FACTS)
    kind = array(np.int8, _FACTS)
    clue = array(np.int8, _FACTS)
    depth = array(np.int8, _FACTS)  # of its case
    among = array(np.int64, _FACTS)
    least = array(np.int32, _FACTS)  # for a break, how far the quota is passed
    own_cost = array(np.int8, _FACTS)
    cost = array(np.int64, _FACTS)  # with all that it rests on
    waiting = array(np.int8, _FACTS)
    needed = array(np.int64, _FACTS)  # its squares that the proof uses
    told = array(np.int32, _FACTS)  # its place in the proof, from 1
    # A fact's premises are the links from its `first` to the next fact's.
    first = array(np.int32, _FACTS + 1)
    premise = array(np.int16, _LINKS)
    piece = array(np.int64, _LINKS)  # the premise's squares that count

    visit = number()
    visited = array(np.int64, _FACTS)
    stack = array(np.int16, _LINKS + MOST_SQUARES)

    taken_count = number()
    taken = array(np.int16, _FACTS)  # the facts that hold in the case in hand
    picks = array(np.int32, MOST_SQUARES + 1)  # places in `taken`, for the fact in the making
    pieces = array(np.int64, MOST_SQUARES + 1)
    best_count = number()
    best_picks = array(np.int32, MOST_SQUARES + 1)
    best_pieces = array(np.int64, MOST_SQUARES + 1)

    # By depth: the second case, while it waits, and the facts that hold before it.
    case_among = array(np.int64, _DEEPEST + 1)
    case_least = array(np.int32, _DEEPEST + 1)
    case_taken = array(np.int32, _DEEPEST + 1)

    length = number()
    words = array(np.int32, _WORDS)


@kernel
def prove(prover: Prover, square: int, mine: int) -> int:
    return write_proof(prover, square, mine)


@subkernel
def write_proof(prover: Prover, square: int, mine: int) -> int:
    """Return the number of steps, or 0 if there is no short proof. `words` then has for each step

    its role, depth, clue and number of premises; a bound for each premise; and its own bound.
    A bound is the least and the most mines, the number of squares, and the squares. A break's
    bound has no squares, and tells how many mines its clue would get.
    """
    keep_apart()
    keep_loops_plain()
    prover.count = prover.taken_count = prover.first[0] = prover.length = 0
    prover.budget, target = _BUDGET, wide(0)
    for place in range(prover.square_count):
        target |= (prover.squares[place] == square) << place
    if not _refute(prover, wide(1 - mine), target):
        return 0
    return _tell(prover)


@inlined
def _refute(prover: Prover, kind: int, target: int) -> bool:
    """Break every case of a supposition, and mark the breaks as needed."""
    among, least, depth = target, wide(1), wide(0)
    while True:
        broken = _suppose(prover, kind, among, least, depth)
        if broken == _NONE:
            if depth == _DEEPEST:
                return False
            depth += 1
            kind, (among, least) = wide(_MINES), _best_split(prover, target, depth)
            if not among:
                return False
            prover.case_among[depth], prover.case_least[depth] = among, ones(among) - least + 1
            prover.case_taken[depth] = prover.taken_count
            continue
        prover.needed[broken] = 1
        while depth and not prover.case_among[depth]:
            depth -= 1
        if not depth:
            return True
        kind, among, least = wide(_SAFE), prover.case_among[depth], wide(prover.case_least[depth])
        prover.case_among[depth], prover.taken_count = 0, prover.case_taken[depth]


@subkernel
def _best_split(prover: Prover, target: int, depth: int) -> tuple[int, int]:
    """Return some squares that touch the same clues, and the least mines of their first case."""
    keep_apart()
    keep_loops_plain()
    count, taken = prover.count, prover.taken_count
    best, best_least, lowest = wide(0), wide(0), 4 * _OPEN
    left = ((1 << prover.square_count) - 1) & ~target
    while left and prover.budget > 0:
        alike, one = left, left & -left
        for clue in range(prover.clue_count):
            alike &= prover.around[clue] if prover.around[clue] & one else ~prover.around[clue]
        left &= ~alike
        for least in range(1, ones(alike) + 1):
            cost = 0
            for kind in range(2):
                some = least if kind == _MINES else ones(alike) - least + 1
                if _is_known(prover, kind, alike, some, wide(_OPEN)):
                    cost += 4 * _OPEN
                broken = _suppose(prover, kind, alike, some, depth)
                # A case that stays open is the better the more squares it settles.
                cost += _OPEN - _STEP * _settled(prover) if broken < 0 else prover.cost[broken]
                prover.count, prover.taken_count = count, taken
            if cost < lowest:
                best, best_least, lowest = alike, least, cost
    return best, best_least


@inlined
def _settled(prover: Prover) -> int:
    squares = 0
    for place in range(prover.taken_count):
        fact = prover.taken[place]
        squares |= prover.among[fact] * (prover.least[fact] == ones(prover.among[fact]))
    return ones(squares)


@subkernel
def _suppose(prover: Prover, kind: int, among: int, least: int, depth: int) -> int:
    """Add a fact and all that follows. Return the cheapest break, or _NONE."""
    keep_apart()
    keep_loops_plain()
    start, none = prover.count, wide(0)
    _add(prover, wide(SUPPOSE), wide(NO_CLUE), kind, among, least, none)
    for quota in range(0 if depth else 2 * prover.clue_count):
        _conclude(prover, quota >> 1, quota & 1, none)
    broken = wide(_NONE)
    while prover.budget > 0:
        fact, lowest = wide(_NONE), _OPEN
        prover.budget -= prover.count - start
        for other in range(start, prover.count):
            if prover.waiting[other] and prover.cost[other] < lowest:
                fact, lowest = other, prover.cost[other]
        if fact == _NONE:
            broken = _break_total(prover)
            break
        if prover.role[fact] > FORCE:
            broken = fact
            break
        prover.waiting[fact] = False
        its_kind, its_least = wide(prover.kind[fact]), wide(prover.least[fact])
        if fact == start or not _is_known(prover, its_kind, prover.among[fact], its_least, lowest):
            prover.taken[prover.taken_count] = fact
            prover.taken_count += 1
            for clue in range(prover.clue_count):
                if clue != prover.clue[fact] and _share(prover, fact, prover.around[clue]) > 0:
                    _combine(prover, clue, its_kind, prover.around[clue])
    for fact in range(start, prover.count):
        prover.depth[fact] = depth
    return broken


@inlined
def _share(prover: Prover, fact: int, squares: int) -> int:
    """Return how many of a fact's kind must lie among some squares."""
    return wide(prover.least[fact] - ones(prover.among[fact] & ~squares))


@subkernel
def _is_known(prover: Prover, kind: int, among: int, least: int, cost: int) -> bool:
    """Whether a fact that costs no more says as much."""
    keep_apart()
    keep_loops_plain()
    prover.budget -= prover.taken_count
    for place in range(prover.taken_count):
        fact = wide(prover.taken[place])
        says_it = prover.kind[fact] == kind and _share(prover, fact, among) >= least
        if says_it and prover.cost[fact] <= cost:
            return True
    return False


@subkernel
def _combine(prover: Prover, clue: int, kind: int, squares: int) -> int:
    """Go through the sets of facts that each add something among some squares.

    For a clue, conclude from each set that has the newest fact. For the total, put the set that
    holds the most after the `best_count` picks that are kept, and return how many it holds.
    """
    keep_apart()
    keep_loops_plain()
    size, place, free, held = wide(0), prover.taken_count, squares, 0
    kept, most, lowest = prover.best_count, 0, _OPEN
    while prover.budget > 0 and (size or place):
        if not place:
            size -= 1
            if not size and clue != NO_CLUE:
                break
            place, free = wide(prover.picks[size]), free | prover.pieces[size]
            held -= _share(prover, wide(prover.taken[place]), prover.pieces[size])
            continue
        place -= 1
        prover.budget -= 1
        fact = wide(prover.taken[place])
        share = _share(prover, fact, free)
        if prover.kind[fact] != kind or share <= 0 or (clue >= 0 and prover.clue[fact] == clue):
            continue
        prover.picks[size], prover.pieces[size] = place, prover.among[fact] & free
        size, free, held = size + 1, free & ~prover.among[fact], held + share
        if clue != NO_CLUE:
            _conclude(prover, clue, kind, size)
        elif held >= most:
            cost = _cost_of_picks(prover, size)
            if held > most or cost < lowest:
                most, lowest, prover.best_count = held, cost, kept + size
                for pick in range(size):
                    prover.best_picks[kept + pick] = prover.picks[pick]
                    prover.best_pieces[kept + pick] = prover.pieces[pick]
    return most


@subkernel
def _conclude(prover: Prover, clue: int, kind: int, size: int) -> None:
    """Add what a clue makes of the first few picks."""
    keep_apart()
    keep_loops_plain()
    rest = prover.around[clue]
    spare = wide(prover.needs[clue] if kind == _MINES else ones(rest) - prover.needs[clue])
    for pick in range(size):
        spare -= _share(prover, wide(prover.taken[prover.picks[pick]]), prover.pieces[pick])
        rest &= ~prover.pieces[pick]
    if spare < 0:
        _add(prover, TOO_FEW - kind, clue, kind, wide(0), -spare, size)
    elif spare < ones(rest):
        _add(prover, wide(FORCE), clue, 1 - kind, rest, ones(rest) - spare, size)


@subkernel
def _break_total(prover: Prover) -> int:
    """Return a break of the total, or _NONE. Facts that do not overlap are weighed apart."""
    keep_apart()
    keep_loops_plain()
    for kind in range(2 if prover.undecided else 0):
        spare = prover.mines_left if kind == _MINES else prover.undecided - prover.mines_left
        left, prover.best_count = (1 << prover.square_count) - 1, 0
        while left:
            linked, before = left & -left, 0
            while linked != before:
                before = linked
                for place in range(prover.taken_count):
                    among = prover.among[prover.taken[place]]
                    linked |= among if among & linked else 0
            spare -= _combine(prover, wide(NO_CLUE), kind, linked)
            left &= ~linked
        size = wide(0)
        for pick in range(prover.best_count if spare < 0 else 0):
            place, piece = prover.best_picks[pick], prover.best_pieces[pick]
            share = _share(prover, wide(prover.taken[place]), piece)
            if spare + share < 0:
                spare += share
            else:
                prover.picks[size], prover.pieces[size] = place, piece
                size += 1
        if size and _add(prover, TOO_FEW - kind, wide(NO_CLUE), kind, wide(0), -spare, size):
            return prover.count - 1
    return _NONE


@subkernel
def _cost_of_picks(prover: Prover, size: int) -> int:
    """Add up the steps that the first few picks rest on. One that they share counts once."""
    keep_apart()
    keep_loops_plain()
    prover.visit += 1
    count, cost = size, 0
    for pick in range(size):
        prover.stack[pick] = prover.taken[prover.picks[pick]]
    while count:
        count -= 1
        fact = prover.stack[count]
        if prover.visited[fact] != prover.visit:
            prover.visited[fact], cost = prover.visit, cost + prover.own_cost[fact]
            prover.budget -= 1
            for link in range(prover.first[fact], prover.first[fact + 1]):
                prover.stack[count] = prover.premise[link]
                count += 1
    return cost


@subkernel
def _add(
    prover: Prover, role: int, clue: int, kind: int, among: int, least: int, size: int
) -> bool:
    """Add a fact whose premises are the first few picks, unless it is known or there is no room."""
    keep_apart()
    keep_loops_plain()
    fact, own_cost = prover.count, _STEP + (least < ones(among)) + (size == 0)
    cost = own_cost + _cost_of_picks(prover, size)
    if role == FORCE and _is_known(prover, kind, among, least, cost):
        return False
    link = prover.first[fact]
    if fact == _FACTS or link + size > _LINKS:
        prover.budget = 0
        return False
    prover.role[fact], prover.clue[fact], prover.kind[fact] = role, clue, kind
    prover.among[fact], prover.least[fact] = among, least
    prover.own_cost[fact], prover.cost[fact], prover.waiting[fact] = own_cost, cost, True
    prover.needed[fact], prover.told[fact] = among if role == SUPPOSE else 0, 0
    for pick in range(size):
        prover.premise[link + pick] = prover.taken[prover.picks[pick]]
        prover.piece[link + pick] = prover.pieces[pick]
    prover.count, prover.first[fact + 1] = fact + 1, link + size
    return True


@inlined
def _tell(prover: Prover) -> int:
    """Write the facts that are needed, case by case. Each follows on from the last if it can."""
    for fact in range(prover.count - 1, -1, -1):
        for link in range(prover.first[fact], prover.first[fact + 1] * (prover.needed[fact] != 0)):
            prover.needed[prover.premise[link]] |= prover.piece[link]
    steps = 0
    while True:
        best, latest = wide(_NONE), -1
        for fact in range(prover.count):
            if prover.told[fact] or not prover.needed[fact]:
                continue
            if prover.role[fact] == SUPPOSE:
                best = fact if best == _NONE else best
                break
            last, ready = 0, True
            for link in range(prover.first[fact], prover.first[fact + 1]):
                told = prover.told[prover.premise[link]]
                last, ready = max(last, told), ready and told > 0
            if ready and last > latest:
                best, latest = fact, last
        if best == _NONE:
            return steps
        steps += 1
        prover.told[best] = steps
        if steps > MOST_STEPS or prover.length > _WORDS - 8 * MOST_SQUARES:
            return 0
        _write_step(prover, best)


@inlined
def _write_step(prover: Prover, fact: int) -> None:
    clue, role, words, at = prover.clue[fact], prover.role[fact], prover.words, prover.length
    words[at], words[at + 1] = role, prover.depth[fact]
    words[at + 2] = NO_CLUE if clue == NO_CLUE else prover.clues[clue]
    words[at + 3], prover.length = prover.first[fact + 1] - prover.first[fact], at + 4
    for earlier in range(prover.told[fact]):
        for link in range(prover.first[fact], prover.first[fact + 1]):
            if prover.told[prover.premise[link]] == earlier:
                _write_bound(prover, wide(prover.premise[link]), prover.piece[link])
    at = prover.length
    _write_bound(prover, fact, prover.needed[fact] if role <= FORCE else wide(0))
    if role > FORCE:
        need = prover.mines_left if clue == NO_CLUE else prover.needs[clue]
        words[at] = words[at + 1] = need + prover.least[fact] * (1 if role == TOO_MANY else -1)


@subkernel
def _write_bound(prover: Prover, fact: int, squares: int) -> None:
    keep_apart()
    keep_loops_plain()
    words, at, size, share = prover.words, prover.length, 0, _share(prover, fact, squares)
    for place in range(prover.square_count):
        words[at + 3 + size] = prover.squares[place]
        size += squares >> place & 1
    mines = prover.kind[fact] == _MINES
    words[at], words[at + 1] = share if mines else 0, size if mines else size - share
    words[at + 2], prover.length = size, at + 3 + size

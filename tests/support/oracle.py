"""A slow, plain twin of both solvers, on a SAT solver. It shares no code with the product.

A layout is indexed [y][x], and a square is (x, y). Techniques are plain numbers.
"""

import random

import numpy as np
from pysat.solvers import Solver

SINGLE, PAIR, SEARCH, COUNT, GUESS = range(5)


class Plain:
    """A plain grid. `tilings.Drawn` stands for any other."""

    cells = None

    def __call__(self, square, squares):
        x, y = square
        return {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy} & squares

    def side_by_side(self, one, other):
        return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1

    def at(self, x, y):
        return x, y


around = Plain()


def rules_of(numbers, undecided, mines, around=around):
    """Turn clues, as {square: number}, into rules: (undecided squares, mines among them)."""
    return [
        (squares, number - len(around(clue, mines)))
        for clue, number in numbers.items()
        if (squares := around(clue, undecided))
    ]


def by_single(rules):
    return {
        square: need > 0
        for squares, need in rules
        if need in (0, len(squares))
        for square in squares
    }


def by_pair(rules):
    found = {}
    for one, one_need in rules:
        for other, other_need in rules:
            if not one.isdisjoint(other) and one_need - other_need == len(one - other):
                found |= dict.fromkeys(one - other, True) | dict.fromkeys(other - one, False)
    return found


def agreed(rules, extra=(), totals=None):
    """Return what all arrangements agree on. With `extra` squares, they hold one of `totals`."""
    squares = sorted({square for group, _ in rules for square in group} | set(extra))
    variable = {square: number for number, square in enumerate(squares, 1)}
    with Solver(name="minicard") as solver:

        def hold(group, fewest, most):
            solver.add_atmost([variable[square] for square in group], most)
            solver.add_atmost([-variable[square] for square in group], len(group) - fewest)

        for group, need in rules:
            hold(group, need, need)
        if totals:
            hold(squares, totals[0], totals[-1])
        found = {}
        for square in squares:
            possible = [mine for mine in (1, -1) if solver.solve([mine * variable[square]])]
            assert possible
            if len(possible) == 1:
                found[square] = possible == [1]
    return found


def by_count(rules, undecided, left):
    # Squares that touch no clue are all alike: one speaks for them, and the rest only give room.
    far = sorted(undecided.difference(*(squares for squares, _ in rules)))
    found = agreed(rules, far[:1], range(max(left - len(far[1:]), 0), left + 1))
    return found | {square: found[far[0]] for square in far if far[0] in found}


def next_round(numbers, undecided, mines, mine_count, hardest=COUNT, around=around):
    """Return the weakest technique that settles anything, and {square: is a mine}."""
    rules = rules_of(numbers, undecided, mines, around)
    left = mine_count - len(mines)
    finders = [by_single, by_pair, agreed, lambda rules: by_count(rules, undecided, left)]
    for technique, finder in enumerate(finders[: hardest + 1]):
        if found := finder(rules):
            return technique, found
    return GUESS, {}


def grade(layout, start, hardest=COUNT, around=around):
    """Return (technique, pair_rounds, search_rounds, count_rounds)."""
    squares = around.cells or {(x, y) for y in range(len(layout)) for x in range(len(layout[0]))}
    truth = {(x, y) for x, y in squares if layout[y][x]}
    undecided, mines, numbers = set(squares), set(), {}
    technique, found = SINGLE, {tuple(start): False}
    used = [technique]
    while found:
        for square, mine in found.items():
            assert mine == (square in truth)
            undecided.remove(square)
            if mine:
                mines.add(square)
            else:
                numbers[square] = len(around(square, truth))
        if undecided <= truth:
            break
        numbers = {clue: number for clue, number in numbers.items() if around(clue, undecided)}
        technique, found = next_round(numbers, undecided, mines, len(truth), hardest, around)
        used.append(technique)
    return max(used), used.count(PAIR), used.count(SEARCH), used.count(COUNT)


def random_boards(seed, count, width, height, mines, zero_start=True):
    """Yield (layout, start). `mines` is a number, or a range to draw it from; it is cut to fit."""
    draw = random.Random(f"{seed} {width} {height}")
    squares = {(x, y) for y in range(height) for x in range(width)}
    for _ in range(count):
        start = draw.randrange(width), draw.randrange(height)
        free = sorted(squares - {start} - (around(start, squares) if zero_start else set()))
        wanted = mines if isinstance(mines, int) else draw.choice(mines)
        layout = np.zeros((height, width), bool)
        for x, y in draw.sample(free, min(wanted, len(free))):
            layout[y, x] = True
        yield layout, start

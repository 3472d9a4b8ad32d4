"""Patterns and tiers, written slowly and plainly from their definitions in the docs.

It shares no code with the product. A layout is indexed [y][x], and a square is (x, y).
"""

from collections import Counter
from itertools import combinations

from oracle import agreed, around, by_count, by_single

TIERS = {
    "single": 1,
    **dict.fromkeys(["1-1", "1-2", "1-2-1", "1-2-2-1"], 2),
    **dict.fromkeys(["1-1r", "1-2r", "hole"], 3),
    **dict.fromkeys(["triangle", "three"], 4),
    **dict.fromkeys(["chain", "count"], 5),
}


def settled_by(rules):
    """List every arrangement of a few clues' squares, and return what all agree on."""
    arrangements, placed = [frozenset()], set()
    for squares, need in rules:
        arrangements = [
            mines | set(more)
            for mines in arrangements
            if len(mines & squares) <= need
            for more in combinations(squares - placed, need - len(mines & squares))
        ]
        placed |= squares
    always, ever = frozenset.intersection(*arrangements), frozenset.union(*arrangements)
    return dict.fromkeys(always, True) | dict.fromkeys(placed - ever, False)


def pair_pattern(shared, reduced, found, around):
    if len(shared) >= 3:
        return "triangle"
    if not around.side_by_side(*shared):
        return "hole"
    return ("1-2" if any(found.values()) else "1-1") + "r" * reduced


def runs(numbers, rules, around):
    """Yield the name of each 1-2-1 and 1-2-2-1."""
    if around.cells and around.grid.kind != "square":
        return
    for (x, y), (dx, dy) in ((clue, way) for clue in rules for way in ((1, 0), (0, 1))):
        for shape in (1, 2, 1), (1, 2, 2, 1):
            line = [around.at(x + i * dx, y + i * dy) for i in range(len(shape))]
            if all(
                c in rules and numbers[c] == rules[c][1] == n
                for c, n in zip(line, shape, strict=True)
            ):
                for side in -1, 1:
                    if all(
                        rules[a, b][0]
                        == {
                            around.at(a + i * dx + side * dy, b + i * dy + side * dx)
                            for i in (-1, 0, 1)
                        }
                        for a, b in line[1:-1]
                    ):
                        yield "-".join(map(str, shape))


def next_step(numbers, undecided, mines, mine_count=None, around=around):
    """Return the lowest tier's patterns, and {square: is a mine}. `count` needs the total."""
    rules = {
        clue: (squares, number - len(around(clue, mines)))
        for clue, number in numbers.items()
        if (squares := around(clue, undecided))
    }
    if found := by_single(rules.values()):
        return {"single"}, found
    offers = []
    for one, other in combinations(rules, 2):
        shared = rules[one][0] & rules[other][0]
        if shared and (found := settled_by([rules[one], rules[other]])):
            reduced = bool(around(one, mines) or around(other, mines))
            offers.append((pair_pattern(shared, reduced, found, around), found))
    offers += [(name, {}) for name in runs(numbers, rules, around)]
    if all(TIERS[name] == 4 for name, _ in offers):
        by_two = {square for _, found in offers for square in found}
        for three in combinations(rules.values(), 3):
            linked = sum(not a[0].isdisjoint(b[0]) for a, b in combinations(three, 2)) >= 2
            if linked and (found := settled_by(three)).keys() - by_two:
                offers.append(("three", found))
    if not offers and (found := agreed(list(rules.values()))):
        offers = [("chain", found)]
    if not offers and mine_count is not None:
        found = by_count(list(rules.values()), undecided, mine_count - len(mines))
        offers = [("count", found)] * bool(found)
    lowest = [o for o in offers if TIERS[o[0]] == min(TIERS[name] for name, _ in offers)]
    return {name for name, _ in lowest}, {s: m for _, found in lowest for s, m in found.items()}


def rate(layout, start, around=around):
    """Return (tier, stalls, patterns, lessons); or None if the board needs a guess."""
    squares = around.cells or {(x, y) for y in range(len(layout)) for x in range(len(layout[0]))}
    truth = {(x, y) for x, y in squares if layout[y][x]}
    undecided, mines, numbers, stalls = set(squares), set(), {}, []
    found = {tuple(start): False}
    while found:
        assert all(mine == (square in truth) for square, mine in found.items())
        undecided -= found.keys()
        mines |= found.keys() & truth
        numbers |= {square: len(around(square, truth)) for square in found.keys() - truth}
        if undecided <= truth:
            tier = max((TIERS[name] for stall in stalls for name in stall), default=1)
            alone = [s - {"1-2"} if s & {"1-2-1", "1-2-2-1"} else s for s in [{"single"}, *stalls]]
            lessons = {name for s in alone if len(s) == 1 for name in s if TIERS[name] == tier}
            return tier, len(stalls), dict(Counter(n for s in stalls for n in s)), lessons
        numbers = {clue: number for clue, number in numbers.items() if around(clue, undecided)}
        offered, found = next_step(numbers, undecided, mines, len(truth), around)
        stalls += [offered] * (offered != {"single"})
    return None

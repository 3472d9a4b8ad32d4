"""The `count` technique: what all the arrangements with the right total agree on.

A set of mine totals is an integer with a bit for each. It can be thousands of bits long, and
`count` rounds are rare, so this part is plain Python over the diagrams that the kernel draws.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from minebank.engine.errors import TooHardError
from minebank.engine.player.diagram import (
    MOST_ROOM,
    NO_NODE,
    Diagram,
    after_failure,
    draw,
    impossible,
)
from minebank.engine.player.position import MINE, UNDECIDED, Position, live_clues

Totals: TypeAlias = int
Verdicts: TypeAlias = dict[int, bool]  # by cell: is it a mine?


@dataclass(frozen=True)
class Group:
    """A copy of a diagram, with the totals that can be placed on the way to each node."""

    squares: list[int]
    layers: list[int]
    if_safe: list[int]
    if_mine: list[int]
    placed: list[Totals]

    @property
    def totals(self) -> Totals:
        return self.placed[self.layers[-1]]


def by_count(position: Position, diagram: Diagram, mine_count: int) -> Verdicts:
    """Return what the total settles, in a position where `search` settles nothing."""
    states = position.cells["state"]
    left = mine_count - int(np.count_nonzero(states == MINE))
    groups = _groups(position, diagram)
    untouched = states == UNDECIDED
    untouched[[square for group in groups for square in group.squares]] = False
    far = np.flatnonzero(untouched).tolist()

    before = [1]  # what the groups before each can hold together
    for group in groups:
        before.append(_sums(before[-1], group.totals))
    # The squares that touch no clue take whatever the groups leave, if they have room for it.
    fewest = max(left - len(far), 0)
    goal = before[-1] & (2 << left) - (1 << fewest) if left >= 0 else 0
    if not goal:
        raise impossible()
    verdicts: Verdicts = {}
    if goal == 1 << left:
        verdicts = dict.fromkeys(far, False)
    elif goal == 1 << fewest and left >= len(far):
        verdicts = dict.fromkeys(far, True)
    for group, earlier in zip(groups[::-1], before[-2::-1], strict=True):
        usable, earlier_goal = 0, 0
        for total in _members(group.totals):
            if fits := goal >> total & earlier:
                usable |= 1 << total
                earlier_goal |= fits
        if usable != group.totals:
            verdicts.update(_agreed(group, usable))
        goal = earlier_goal
    return verdicts


def _groups(position: Position, diagram: Diagram) -> list[Group]:
    groups: list[Group] = []
    nodes = 0
    diagram.visit[0] += 1
    visits, visit = diagram.marks["visit"], diagram.visit[0]
    for clue in live_clues(position):
        if visits[clue] == visit:
            continue
        size = draw(position, diagram, clue)
        if size < 0:
            return _groups(position, after_failure(position, diagram, size))
        nodes += int(diagram.layers[size])
        if nodes > MOST_ROOM:
            raise TooHardError(f"counting this position's mines takes over {MOST_ROOM:,} steps")
        groups.append(_copy_group(diagram, size))
    return groups


def _copy_group(diagram: Diagram, size: int) -> Group:
    layers = diagram.layers[: size + 1].tolist()
    if_safe, if_mine = diagram.edges[: layers[-1]].T.tolist()
    placed = [1] + [0] * (layers[-1] + 1)  # the spare last place is where NO_NODE points
    for totals, safe, mine in zip(placed, if_safe, if_mine, strict=False):
        placed[safe] |= totals
        placed[mine] |= totals << 1
    placed[NO_NODE] = 0
    return Group(diagram.squares[:size].tolist(), layers, if_safe, if_mine, placed)


def _agreed(group: Group, usable: Totals) -> Iterator[tuple[int, bool]]:
    """Yield the squares on which a group's arrangements with a usable total agree."""
    goals = [0] * len(group.placed)  # the totals at each node that lead on to a usable one
    goals[group.layers[-1]] = usable
    for layer in reversed(range(len(group.squares))):
        can_be_safe = can_be_mine = 0
        for node in range(group.layers[layer], group.layers[layer + 1]):
            as_safe = goals[group.if_safe[node]] & group.placed[node]
            as_mine = goals[group.if_mine[node]] >> 1 & group.placed[node]
            goals[node] = as_safe | as_mine
            can_be_safe |= as_safe
            can_be_mine |= as_mine
        if not (can_be_safe and can_be_mine):
            yield group.squares[layer], bool(can_be_mine)


def _sums(many: Totals, few: Totals) -> Totals:
    """Return every sum of one total from each set."""
    sums = 0
    for total in _members(few):
        sums |= many << total
    return sums


def _members(totals: Totals) -> Iterator[int]:
    while totals:
        yield (totals & -totals).bit_length() - 1
        totals &= totals - 1

"""The `count` technique: what all the arrangements with the right total agree on.

A set of mine totals is a run of words with a bit for each. They lie in the diagram's spare words:
three sets to work in, then for each group the totals of those before it and its own, and last the
totals that can be placed on the way to each node of the group in hand.
"""

from typing import Any

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.links import cells_of
from minebank.engine.native.intrinsics import from_index, keep_apart, keep_loops_plain, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.diagram import NO_NODE, Diagram, draw, spare_words
from minebank.engine.player.position import (
    MINE,
    NO_FIT,
    NO_ROOM,
    UNDECIDED,
    Position,
    note,
    squares_of,
)

_COUNT = int(Pattern.COUNT)
_WORKING_SETS = 3


@subkernel
def by_count(position: Position, diagram: Diagram, mine_count: int) -> int:
    """Note what the total settles beyond `search`. Return 0, NO_ROOM or NO_FIT."""
    keep_apart()
    keep_loops_plain()
    most = wide(0)
    for index in range(position.live_count):
        most += ones(squares_of(position, wide(position.live[index])))
    words = most // 64 + 1
    groups = _add_up_groups(position, diagram, words)
    if groups < 0:
        return groups
    if not _leave_the_rest(position, diagram, mine_count, groups, words):
        return NO_FIT
    for group in range(groups - 1, -1, -1):
        if _narrow(diagram, group, words):
            diagram.visit += 1
            size = draw(position, diagram, wide(diagram.groups[group]))
            placed = _before(diagram, group + 1, words)
            _place_totals(diagram, size, placed)
            _note_agreed(position, diagram, size, placed, from_index(spare_words(diagram), words))
    return 0


@inlined
def _before(diagram: Diagram, group: int, words: int) -> Any:
    """Return the totals that the groups before one can hold together. Its own come next."""
    return from_index(spare_words(diagram), (_WORKING_SETS + 2 * group) * words)


@inlined
def _add_up_groups(position: Position, diagram: Diagram, words: int) -> int:
    """Find each group's totals, and their running sums. Return how many groups, or a failure."""
    if (_WORKING_SETS + 1) * words > diagram.room:
        return NO_ROOM
    groups = wide(0)
    diagram.visit += 1
    for word in range(words):
        _before(diagram, groups, words)[word] = word == 0
    for index in range(position.live_count):
        clue = wide(position.live[index])
        if diagram.visited[clue] == diagram.visit:
            continue
        size = draw(position, diagram, clue)
        if size < 0:
            return size
        few, last = size // 64 + 1, diagram.layers[size]
        if (_WORKING_SETS + 2 * groups + 3) * words + (last + 1) * few > diagram.room:
            return NO_ROOM
        before, after = _before(diagram, groups, words), _before(diagram, groups + 1, words)
        own, placed = from_index(before, words), from_index(after, words)
        _place_totals(diagram, size, placed)
        for word in range(words):
            own[word], after[word] = placed[last * few + word] if word < few else 0, 0
        for total in range(size + 1):
            if _has(own, total):
                for word in range(words):
                    after[word] |= _bits_from(before, words, 64 * word - total)
        diagram.groups[groups] = clue
        groups += 1
    return groups


@inlined
def _leave_the_rest(
    position: Position, diagram: Diagram, mine_count: int, groups: int, words: int
) -> bool:
    """Set the goal: the totals that leave the far squares, which touch no clue, what they can hold.

    Note those squares if they are then all alike. Return whether there is any such total.
    """
    left, far, cells = mine_count, 0, cells_of(position.width, position.height)
    for cell in range(cells):
        left -= position.state[cell] == MINE
        far += _is_far(position, diagram, cell)
    goal, possible = spare_words(diagram), _before(diagram, groups, words)
    can_be_mine = can_be_safe = fits = False
    for word in range(words):
        goal[word] = 0
    for total in range(max(left - far, 0), min(left + 1, 64 * words)):
        if _has(possible, total):
            goal[total >> 6] |= 1 << (total & 63)
            fits = True
            can_be_mine |= total < left
            can_be_safe |= total > left - far
    if can_be_mine != can_be_safe:
        for cell in range(cells):
            if _is_far(position, diagram, cell):
                note(position, cell, can_be_mine, wide(_COUNT))
    return fits


@inlined
def _is_far(position: Position, diagram: Diagram, cell: int) -> bool:
    return bool((position.state[cell] == UNDECIDED) & (diagram.visited[cell] != diagram.visit))


@inlined
def _narrow(diagram: Diagram, group: int, words: int) -> bool:
    """Find a group's usable totals, and the goal of those before it. Return if it has others."""
    goal, before = spare_words(diagram), _before(diagram, group, words)
    usable, earlier_goal = from_index(goal, words), from_index(goal, 2 * words)
    narrowed = False
    for word in range(words):
        usable[word] = earlier_goal[word] = 0
    for total in range(64 * words):
        if _has(from_index(before, words), total):
            fits = 0
            for word in range(words):
                bits = _bits_from(goal, words, 64 * word + total) & before[word]
                earlier_goal[word] |= bits
                fits |= bits
            usable[total >> 6] |= (fits != 0) << (total & 63)
            narrowed |= fits == 0
    for word in range(words):
        goal[word] = earlier_goal[word]
    return narrowed


@subkernel
def _place_totals(diagram: Diagram, size: int, placed: Any) -> None:
    keep_apart()
    keep_loops_plain()
    few, last = size // 64 + 1, diagram.layers[size]
    for word in range((last + 1) * few):
        placed[word] = word == 0
    for edge in range(2 * last):
        child = diagram.edges[edge]
        if child != NO_NODE:
            totals = from_index(placed, (edge >> 1) * few)
            for word in range(few):
                placed[child * few + word] |= _bits_from(totals, few, 64 * word - (edge & 1))


@inlined
def _note_agreed(position: Position, diagram: Diagram, size: int, placed: Any, usable: Any) -> None:
    """Keep at each node the totals that lead on to a usable one, and note what then is settled."""
    few = size // 64 + 1
    for word in range(few):
        placed[diagram.layers[size] * few + word] &= usable[word]
    for layer in range(size - 1, -1, -1):
        options = 0
        for node in range(diagram.layers[layer], diagram.layers[layer + 1]):
            for word in range(few):
                kept = 0
                for mine in range(2):
                    child = diagram.edges[2 * node + mine]
                    if child != NO_NODE:
                        ahead = _bits_from(from_index(placed, child * few), few, 64 * word + mine)
                        kept |= ahead & placed[node * few + word]
                        options |= (ahead & placed[node * few + word] != 0) << mine
                placed[node * few + word] = kept
        if options != 3:
            note(position, wide(diagram.squares[layer]), options == 2, wide(_COUNT))


@inlined
def _has(totals: Any, total: int) -> bool:
    return bool(totals[total >> 6] >> (total & 63) & 1)


@subkernel
def _bits_from(totals: Any, words: int, first: int) -> int:
    """Return the 64 bits of a set from any place on. Outside the set they are zeros."""
    word, shift = first >> 6, first & 63
    low = totals[word] if 0 <= word < words else 0
    high = totals[word + 1] if 0 <= word + 1 < words else 0
    return wide(low >> shift & ~(-1 << 64 - shift) | high << 64 - shift if shift else low)

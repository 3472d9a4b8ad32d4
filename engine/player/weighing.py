"""Each square's odds: the share of the layouts that fit in which it is a mine.

counts   for each total of mines, from the least that is possible: how many arrangements have it
weights  for each such total: in how many ways the rest of the board completes one of those

A group's counts come from its diagram's paths. Groups are joined two by two into a tree of sets,
whose root is the whole frontier. The far squares, which touch no clue, give the root's weights.
Those pass down the tree, and then back along each diagram.

The sets' counts and weights lie in the diagram's spare words, and after them two layers' weights.
The nodes' counts lie in a ring, where the keys were.
"""

from typing import Any

import numpy as np

from minebank.engine.links import CELLS, cells_of
from minebank.engine.native.intrinsics import from_index, keep_apart, keep_loops_plain, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.scratch import Scratch, array, number
from minebank.engine.player.big_counts import ONE, plus, scaled, share, times
from minebank.engine.player.diagram import MOST_ROOM, NO_NODE, Diagram, draw, spare_words
from minebank.engine.player.position import MINE, NO_FIT, NO_ROOM, UNDECIDED, Position

# How often the counts may go round the ring. Each turn takes another pass over the diagram, so
# more room is asked for while there is any. `by_count` allows no more than the last.
_FEW_TURNS, _MOST_TURNS = 4, 64


class Weigher(Scratch):
    sets = number()
    widest = number()  # the most counts that a layer of the group in hand has
    ends = array(np.int32, CELLS)  # where each set begins in the spare words, and the last ends
    odds = array(np.float64, CELLS)


@subkernel
def weigh(weigher: Weigher, position: Position, diagram: Diagram, mine_count: int) -> int:
    """Give each hidden cell its odds. Return 0, NO_ROOM or NO_FIT."""
    keep_apart()
    keep_loops_plain()
    least = _count_groups(weigher, position, diagram)
    if least < 0:
        return least
    groups = weigher.sets
    if not _join_sets(weigher, diagram):
        return NO_ROOM
    if not _weigh_far_squares(weigher, position, diagram, mine_count - least):
        return NO_FIT
    for pair in range(groups - 2, -1, -1):
        _hand_down(weigher, diagram, groups + pair, 2 * pair, 2 * pair + 1)
    diagram.visit += 1
    for group in range(1, groups):
        size = _measure(weigher, position, diagram, wide(diagram.groups[group]))
        if size < 0:
            return size
        _weigh_group(weigher, diagram, size, _weights(weigher, diagram, group))
    return 0


@inlined
def _span(weigher: Weigher, index: int) -> int:
    """Return how many totals a set has."""
    return wide(weigher.ends[index + 1] - weigher.ends[index] >> 1)


@inlined
def _counts(weigher: Weigher, diagram: Diagram, index: int) -> Any:
    return from_index(spare_words(diagram), weigher.ends[index])


@inlined
def _weights(weigher: Weigher, diagram: Diagram, index: int) -> Any:
    return from_index(_counts(weigher, diagram, index), _span(weigher, index))


@subkernel
def _add_set(weigher: Weigher, diagram: Diagram, span: int) -> bool:
    """Add a set, with zeros for its counts and weights. Return False if out of room."""
    keep_loops_plain()
    begin = wide(weigher.ends[weigher.sets])
    if begin + 2 * span > diagram.room:
        return False
    for word in range(begin, begin + 2 * span):
        spare_words(diagram)[word] = 0
    weigher.sets += 1
    weigher.ends[weigher.sets] = begin + 2 * span
    return True


@inlined
def _count_groups(weigher: Weigher, position: Position, diagram: Diagram) -> int:
    """Make each group a set. Return the fewest mines that they hold together, or a failure."""
    least = weigher.sets = weigher.ends[0] = wide(0)
    _add_set(weigher, diagram, wide(1))  # an empty one, so that there always is a root
    spare_words(diagram)[0] = ONE
    diagram.visit += 1
    for index in range(position.live_count):
        clue = wide(position.live[index])
        if diagram.visited[clue] == diagram.visit:
            continue
        size = _measure(weigher, position, diagram, clue)
        if size < 0:
            return size
        group, last = weigher.sets, diagram.layers[size]
        first, end = _places(diagram)[last], _places(diagram)[last + 1]
        if not _add_set(weigher, diagram, wide(end - first)):
            return NO_ROOM
        _count_paths(diagram, size)
        for place in range(first, end):
            _counts(weigher, diagram, group)[place - first] = _ring(diagram, place)[0]
        diagram.groups[group] = clue
        least += _fewest(diagram)[last]
    return least


@inlined
def _join_sets(weigher: Weigher, diagram: Diagram) -> bool:
    """Join sets 0 and 1, then 2 and 3, and so on to the root. Return False if out of room."""
    for one in range(0, 2 * weigher.sets - 2, 2):
        span, others_span = _span(weigher, one), _span(weigher, one + 1)
        both = _counts(weigher, diagram, weigher.sets)
        if not _add_set(weigher, diagram, span + others_span - 1):
            return False
        counts, others = _counts(weigher, diagram, one), _counts(weigher, diagram, one + 1)
        for a in range(span):
            for b in range(others_span):
                both[a + b] = plus(both[a + b], times(counts[a], others[b]))
    return True


@inlined
def _weigh_far_squares(weigher: Weigher, position: Position, diagram: Diagram, left: int) -> bool:
    """Give the root its weights, and all but the groups their odds. Return if any layout fits."""
    far, cells, root = wide(0), cells_of(position.width, position.height), weigher.sets - 1
    for cell in range(cells):
        left -= position.state[cell] == MINE
        far += (position.state[cell] == UNDECIDED) & (diagram.visited[cell] != diagram.visit)
    ways, as_mine, as_safe, fits = wide(ONE), wide(0), wide(0), False
    for mines in range(min(far, left) + 1):
        if left - mines < _span(weigher, root):
            _weights(weigher, diagram, root)[left - mines] = ways
            layouts = times(ways, _counts(weigher, diagram, root)[left - mines])
            as_mine = plus(as_mine, scaled(layouts, mines, wide(1)))
            as_safe = plus(as_safe, scaled(layouts, far - mines, wide(1)))
            fits |= layouts != 0
        ways = scaled(ways, far - mines, mines + 1)
    odds = share(as_mine, as_safe)
    for cell in range(cells):
        state = position.state[cell]
        weigher.odds[cell] = odds if state == UNDECIDED else 1.0 if state == MINE else 0.0
    return fits


@inlined
def _hand_down(weigher: Weigher, diagram: Diagram, both: int, one: int, other: int) -> None:
    counts, others_counts = _counts(weigher, diagram, one), _counts(weigher, diagram, other)
    weights, others = _weights(weigher, diagram, one), _weights(weigher, diagram, other)
    joint = _weights(weigher, diagram, both)
    for a in range(_span(weigher, one)):
        for b in range(_span(weigher, other)):
            weights[a] = plus(weights[a], times(joint[a + b], others_counts[b]))
            others[b] = plus(others[b], times(joint[a + b], counts[a]))


@inlined
def _fewest(diagram: Diagram) -> Any:
    """Return the fewest mines on the way to each node. Like `_places`, it lies over the buckets."""
    return from_index(diagram.edges, 2 * diagram.room)


@inlined
def _places(diagram: Diagram) -> Any:
    """Return where each node's counts begin."""
    return from_index(diagram.edges, 3 * diagram.room)


@inlined
def _ring(diagram: Diagram, place: int) -> Any:
    """Return the counts from a place on. The room is a power of two."""
    return from_index(diagram.words, 2 * diagram.room + (place & diagram.room - 1))


@inlined
def _layer_place(diagram: Diagram, layer: int) -> int:
    return wide(_places(diagram)[diagram.layers[layer]])


@subkernel
def _measure(weigher: Weigher, position: Position, diagram: Diagram, clue: int) -> int:
    """Draw a clue's group, and give each node a place for its counts. Return as `draw` does."""
    keep_apart()
    keep_loops_plain()
    size = draw(position, diagram, clue)
    if size < 0:
        return size
    fewest, places, nodes = _fewest(diagram), _places(diagram), diagram.layers[size + 1]
    if nodes >= diagram.room:
        return NO_ROOM
    for node in range(nodes + 1):  # until a node has its place, that holds the most mines
        fewest[node], places[node] = size * (node > 0), -(node > 0)
    end = weigher.widest = wide(0)
    turns = _FEW_TURNS if diagram.room < MOST_ROOM else _MOST_TURNS
    for layer in range(size + 1):
        begin = end
        for node in range(diagram.layers[layer], diagram.layers[layer + 1]):
            most, places[node] = places[node], end
            end += max(most - fewest[node] + 1, 0)
            for mine in range(2 * (layer < size)):
                child = diagram.edges[2 * node + mine]
                if child != NO_NODE:
                    fewest[child] = min(fewest[child], fewest[node] + mine)
                    places[child] = max(places[child], most + mine)
        weigher.widest = max(weigher.widest, end - begin)
        free = diagram.room - weigher.ends[weigher.sets]
        if 2 * weigher.widest > free or end > turns * diagram.room:
            return NO_ROOM
    places[nodes] = end
    return size


@subkernel
def _count_paths(diagram: Diagram, last_layer: int) -> None:
    """Count the paths to each node, as far as a layer. The ring keeps the latest layers' counts."""
    keep_apart()
    keep_loops_plain()
    fewest, places = _fewest(diagram), _places(diagram)
    _ring(diagram, wide(0))[0] = ONE
    for layer in range(last_layer):
        for place in range(_layer_place(diagram, layer + 1), _layer_place(diagram, layer + 2)):
            _ring(diagram, place)[0] = 0
        for edge in range(2 * diagram.layers[layer], 2 * diagram.layers[layer + 1]):
            node, child = edge >> 1, diagram.edges[edge]
            if child != NO_NODE:
                ahead = places[child] - fewest[child] + (edge & 1) + fewest[node] - places[node]
                for place in range(wide(places[node]), wide(places[node + 1])):
                    count = _ring(diagram, place + ahead)
                    count[0] = plus(count[0], _ring(diagram, place)[0])


@inlined
def _layer_weights(weigher: Weigher, diagram: Diagram, layer: int) -> Any:
    """Return a layer's weights, by the places of its counts. Odd and even layers take turns."""
    first = weigher.ends[weigher.sets] + (layer & 1) * weigher.widest
    return from_index(spare_words(diagram), first - _layer_place(diagram, layer))


@inlined
def _weigh_group(weigher: Weigher, diagram: Diagram, size: int, weights: Any) -> None:
    fewest, places = _fewest(diagram), _places(diagram)
    kept_from = _layer_place(diagram, size)
    for place in range(kept_from, _layer_place(diagram, size + 1)):
        _layer_weights(weigher, diagram, size)[place] = weights[place - kept_from]
    for layer in range(size - 1, -1, -1):
        first, end = _layer_place(diagram, layer), _layer_place(diagram, layer + 1)
        if first < kept_from:
            _count_paths(diagram, layer)
            kept_from = end - diagram.room
        own = _layer_weights(weigher, diagram, layer)
        later = _layer_weights(weigher, diagram, layer + 1)
        for place in range(first, end):
            own[place] = 0
        as_mine = as_safe = wide(0)
        for edge in range(2 * diagram.layers[layer], 2 * diagram.layers[layer + 1]):
            node, child, layouts = edge >> 1, diagram.edges[edge], wide(0)
            if child != NO_NODE:
                ahead = places[child] - fewest[child] + (edge & 1) + fewest[node] - places[node]
                for place in range(wide(places[node]), wide(places[node + 1])):
                    own[place] = plus(own[place], later[place + ahead])
                    layouts = plus(layouts, times(_ring(diagram, place)[0], later[place + ahead]))
            if edge & 1:
                as_mine = plus(as_mine, layouts)
            else:
                as_safe = plus(as_safe, layouts)
        weigher.odds[diagram.squares[layer]] = share(as_mine, as_safe)

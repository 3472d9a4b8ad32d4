"""All the arrangements of one group, without listing them.

The group's squares are put in an order, and each is a layer of a graph. A node stands for what
the half-filled clues still need, so arrangements that agree on that share a node. Its two edges
make the layer's square safe or a mine. The paths to the last layer are exactly the arrangements.
A frontier is thin, so few clues are half-filled at once, and layers stay small.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.player.position import CLUE, SIZE_OF_MASK, Position, step

FIRST_ROOM = 1 << 13  # nodes: enough for nearly every group
MOST_ROOM = 1 << 23  # the step limit, which takes about 200 MB
NO_NODE = -1
NO_ROOM, NO_FIT = -1, -2  # what a kernel returns when it fails
CAN_BE_SAFE, CAN_BE_MINE = 1, 2

_SLOTS_A_WORD = 16  # a half-filled clue's need takes four bits of a node's key
_SCATTER = 0x2545F4914F6CDD1D

_MARK = np.dtype([("visit", "i8"), ("slot", "i4"), ("unplaced", "i4")])


class Diagram(NamedTuple):
    squares: NDArray[np.int32]  # each layer's cell
    options: NDArray[np.uint8]  # what each layer's square can be
    layers: NDArray[np.int32]  # each layer's first node
    edges: NDArray[np.int32]  # [node, is a mine]: a node of the next layer, or NO_NODE
    keys: NDArray[np.int64]
    table: NDArray[np.int32]  # finds a node of the newest layer by its key
    slots: NDArray[np.int32]  # the half-filled clues
    marks: NDArray[Any]  # by cell
    visit: NDArray[np.int64]  # one number; cells marked with it are in a group already drawn


def new_diagram(position: Position, room: int = FIRST_ROOM) -> Diagram:
    cells = len(position.cells)
    return Diagram(
        squares=np.empty(cells, np.int32),
        options=np.empty(cells, np.uint8),
        layers=np.empty(cells, np.int32),
        edges=np.empty((room, 2), np.int32),
        keys=np.empty(room, np.int64),
        table=np.empty(room, np.int32),
        slots=np.empty(cells, np.int32),
        marks=np.zeros(cells, _MARK),
        visit=np.zeros(1, np.int64),
    )


def after_failure(position: Position, diagram: Diagram, failure: int) -> Diagram:
    """Return a roomier diagram to try again with, or raise if that cannot help."""
    if failure == NO_FIT:
        raise impossible()
    if len(diagram.edges) >= MOST_ROOM:
        raise TooHardError(
            f"the clues of this position are too tangled to search in {MOST_ROOM:,} steps"
        )
    return new_diagram(position, min(len(diagram.edges) * 4, MOST_ROOM))


def impossible() -> BadInputError:
    return BadInputError("no layout fits this position: check its numbers and its count of mines")


@kernel
def draw(position: Position, diagram: Diagram, clue: int) -> int:
    """Draw the group of a clue, and return how many squares it has, NO_ROOM or NO_FIT."""
    size, slots = _order_squares(position, diagram, clue)
    words = (slots + _SLOTS_A_WORD - 1) // _SLOTS_A_WORD
    diagram.layers[0], diagram.layers[1] = 0, 1
    for word in range(words):
        diagram.keys[word] = 0
    for layer in range(size):
        if not _add_layer(position, diagram, layer, words):
            return NO_ROOM
        if diagram.layers[layer + 2] == diagram.layers[layer + 1]:
            return NO_FIT
    _cut_dead_ends(diagram, size)
    return size


@inlined
def _order_squares(position: Position, diagram: Diagram, first_clue: int) -> tuple[int, int]:
    """Order a group's squares and give its clues slots. Return how many of each there are."""
    cells, marks, visit = position.cells, diagram.marks, diagram.visit[0]
    size, slots, clue = 0, 0, first_clue
    while clue != NO_NODE:
        for direction in range(8):
            square = clue + step(position.stride, direction)
            if cells[clue].undecided >> direction & 1 and marks[square].visit != visit:
                marks[square].visit = visit
                diagram.squares[size] = square
                size += 1
                slots = _place(position, diagram, square, slots)
        clue = _nearest_to_full(diagram, slots)
    return size, slots


@inlined
def _place(position: Position, diagram: Diagram, square: int, slots: int) -> int:
    """Count a square against its clues, and return the number of slots ever used."""
    cells, marks = position.cells, diagram.marks
    for direction in range(8):
        clue = square + step(position.stride, direction)
        if cells[clue].state != CLUE:
            continue
        if marks[clue].visit != diagram.visit[0]:
            slot = 0
            while slot < slots and diagram.slots[slot] != NO_NODE:
                slot += 1
            slots = max(slots, slot + 1)
            diagram.slots[slot] = clue
            marks[clue].visit, marks[clue].slot = diagram.visit[0], slot
            marks[clue].unplaced = SIZE_OF_MASK[cells[clue].undecided]
        marks[clue].unplaced -= 1
    return slots


@inlined
def _nearest_to_full(diagram: Diagram, slots: int) -> int:
    """Free the slots of full clues, and return the clue with the fewest squares to go."""
    best, fewest = NO_NODE, 9
    for slot in range(slots):
        clue = diagram.slots[slot]
        if clue == NO_NODE:
            continue
        if diagram.marks[clue].unplaced == 0:
            diagram.slots[slot] = NO_NODE
        elif diagram.marks[clue].unplaced < fewest:
            best, fewest = clue, diagram.marks[clue].unplaced
    return best


@inlined
def _add_layer(position: Position, diagram: Diagram, layer: int, words: int) -> bool:
    """Give a layer's nodes their edges, which makes the next layer. Return False if out of room."""
    first, end = diagram.layers[layer], diagram.layers[layer + 1]
    buckets = 4
    while buckets < 3 * (end - first):
        buckets *= 2
    if max(buckets, (end + 2 * (end - first)) * words) > len(diagram.keys):
        return False
    for bucket in range(buckets):
        diagram.table[bucket] = NO_NODE
    # Each edge starts with a node of its own, and a copy of its parent's key.
    for node in range(first, end):
        for mine in range(2):
            child = diagram.edges[node, mine] = end + 2 * (node - first) + mine
            for word in range(words):
                diagram.keys[child * words + word] = diagram.keys[node * words + word]
    for direction in range(8):
        clue = diagram.squares[layer] + step(position.stride, direction)
        if position.cells[clue].state == CLUE:
            _charge(position, diagram, clue, first, end, words)
    diagram.layers[layer + 2] = _merge_twins(diagram, first, end, words, buckets)
    return True


@inlined
def _charge(
    position: Position, diagram: Diagram, clue: int, first: int, end: int, words: int
) -> None:
    """Take each edge's mine from a clue's need, and cut the edges that break the clue."""
    mark = diagram.marks[clue]
    opening_need = 0
    if mark.unplaced == 0:  # as ordering left it, so this is the clue's first square
        mark.unplaced = SIZE_OF_MASK[position.cells[clue].undecided]
        opening_need = position.cells[clue].need
    mark.unplaced -= 1
    word, shift = mark.slot // _SLOTS_A_WORD, mark.slot % _SLOTS_A_WORD * 4
    for node in range(first, end):
        for mine in range(2):
            child = diagram.edges[node, mine]
            if child != NO_NODE:
                at = child * words + word
                if 0 <= (diagram.keys[at] >> shift & 15) + opening_need - mine <= mark.unplaced:
                    diagram.keys[at] += (opening_need - mine) << shift
                else:
                    diagram.edges[node, mine] = NO_NODE


@inlined
def _merge_twins(diagram: Diagram, first: int, end: int, words: int, buckets: int) -> int:
    """Keep one new node for each key, and return the end of the new layer."""
    keys, table, kept = diagram.keys, diagram.table, end
    for node in range(first, end):
        for mine in range(2):
            child = diagram.edges[node, mine]
            if child == NO_NODE:
                continue
            hashed = 0
            for word in range(words):
                key = keys[kept * words + word] = keys[child * words + word]
                hashed = (hashed ^ key ^ key >> 32) * _SCATTER
            bucket = hashed >> 40 & buckets - 1
            while table[bucket] != NO_NODE and not _same_key(keys, table[bucket], kept, words):
                bucket = (bucket + 1) & buckets - 1
            if table[bucket] == NO_NODE:
                table[bucket] = kept
                kept += 1
            diagram.edges[node, mine] = table[bucket]
    return kept


@inlined
def _same_key(keys: NDArray[np.int64], one: int, other: int, words: int) -> bool:
    word = 0
    while word < words and keys[one * words + word] == keys[other * words + word]:
        word += 1
    return word == words


@subkernel
def _cut_dead_ends(diagram: Diagram, size: int) -> None:
    """Cut each edge that is on no whole path, and note what each square can still be."""
    edges, last = diagram.edges, diagram.layers[size]
    for layer in range(size - 1, -1, -1):
        options = 0
        for node in range(diagram.layers[layer], diagram.layers[layer + 1]):
            for mine in range(2):
                child = edges[node, mine]
                if child == NO_NODE:
                    continue
                if child == last or max(edges[child, 0], edges[child, 1]) != NO_NODE:
                    options |= CAN_BE_MINE if mine else CAN_BE_SAFE
                else:
                    edges[node, mine] = NO_NODE
        diagram.options[layer] = options

"""All the arrangements of one group, without listing them.

The group's squares are put in an order, and each is a layer of a graph. A node stands for what
the half-filled clues still need, so arrangements that agree on that share a node. Its two edges
make the layer's square safe or a mine. The paths to the last layer are exactly the arrangements.
A frontier is thin, so few clues are half-filled at once, and layers stay small.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.grids.squares import MOST_NEIGHBOURS
from minebank.engine.links import CELLS, cells_of, steps_of
from minebank.engine.native.intrinsics import from_index, keep_apart, keep_loops_plain, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.per_thread import Work, own_scratch
from minebank.engine.native.scratch import Scratch, array, number, tail
from minebank.engine.player.position import (
    CLUE,
    NO_FIT,
    NO_ROOM,
    Position,
    first_square,
    need_of,
    squares_of,
)

FIRST_ROOM = 1 << 15  # nodes: enough for nearly every group
MOST_ROOM = 1 << 23  # the step limit, which takes about 250 MB
BYTES_A_NODE = 32
NO_NODE = -1
CAN_BE_SAFE, CAN_BE_MINE = 1, 2

_SLOTS_A_WORD = 16  # a half-filled clue's need takes four bits of a node's key
_SCATTER = 0x2545F4914F6CDD1D


class Diagram(Scratch):
    room = number()  # for nodes, in the tail
    partly = number()  # whether a search passes over the groups that lack room
    visit = number()  # cells that are `visited` with this are in a group already drawn
    visited = array(np.int32, CELLS)
    slot = array(np.int32, CELLS)  # by clue
    unplaced = array(np.int8, CELLS)  # by clue
    slots = array(np.int32, CELLS)  # the half-filled clues
    squares = array(np.int32, CELLS)  # each layer's cell
    options = array(np.int8, CELLS)  # what each layer's square can be
    layers = array(np.int32, CELLS)  # each layer's first node
    groups = array(np.int32, CELLS)  # a clue of each, while counting

    # For each node of room: two edges and a bucket; then a word of keys and a word of totals.
    edges = tail(np.int32)  # [2 * node + is a mine]: a node of the next layer, or NO_NODE
    words = tail(np.int64)


def with_room(kind: type[Work], call: Callable[[Work, int], int]) -> tuple[Work, int]:
    """Call with a scratch that ends in a diagram, and its room, until the room is enough.

    Return the scratch, and what the call returned.
    """
    room, work = FIRST_ROOM, own_scratch(kind, FIRST_ROOM * BYTES_A_NODE)
    while (result := call(work, room)) == NO_ROOM:
        if room >= MOST_ROOM:
            raise TooHardError(
                f"the clues of this position are too tangled to search in {MOST_ROOM:,} steps"
            )
        room = min(4 * room, MOST_ROOM)
        work = kind(extra=room * BYTES_A_NODE)
    return work, result


def impossible() -> BadInputError:
    return BadInputError("no layout fits this position: check its numbers and its count of mines")


@inlined
def clear_visits(diagram: Diagram, position: Position) -> None:
    diagram.visit = 0
    for cell in range(cells_of(position.width, position.height)):
        diagram.visited[cell] = 0


@inlined
def _table(diagram: Diagram) -> Any:
    """Return the buckets that find a node of the newest layer by its key."""
    return from_index(diagram.edges, 2 * diagram.room)


@inlined
def _keys(diagram: Diagram) -> Any:
    return from_index(diagram.words, 2 * diagram.room)


@inlined
def spare_words(diagram: Diagram) -> Any:
    """Return `room` words that drawing leaves alone."""
    return from_index(diagram.words, 3 * diagram.room)


@subkernel
def draw(position: Position, diagram: Diagram, clue: int) -> int:
    """Draw the group of a clue, and return how many squares it has, NO_ROOM or NO_FIT."""
    keep_apart()
    keep_loops_plain()
    size, slots = _order_squares(position, diagram, clue)
    words = (slots + _SLOTS_A_WORD - 1) // _SLOTS_A_WORD
    diagram.layers[0], diagram.layers[1] = 0, 1
    for word in range(words):
        _keys(diagram)[word] = 0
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
    size, slots, clue = wide(0), wide(0), first_clue
    while clue != NO_NODE:
        squares = squares_of(position, clue)
        while squares:
            square, squares = first_square(position, clue, squares), squares & squares - 1
            if diagram.visited[square] != diagram.visit:
                diagram.visited[square] = diagram.visit
                diagram.squares[size] = square
                size += 1
                slots = _place(position, diagram, square, slots)
        clue = _nearest_to_full(diagram, slots)
    return size, slots


@inlined
def _place(position: Position, diagram: Diagram, square: int, slots: int) -> int:
    """Count a square against its clues, and return the number of slots ever used."""
    steps = steps_of(position.links, square)
    for direction in range(position.links.degree):
        clue = square + steps[direction]
        if position.state[clue] != CLUE:
            continue
        if diagram.visited[clue] != diagram.visit:
            slot = 0
            while slot < slots and diagram.slots[slot] != NO_NODE:
                slot += 1
            slots = max(slots, slot + 1)
            diagram.slots[slot] = clue
            diagram.visited[clue], diagram.slot[clue] = diagram.visit, slot
            diagram.unplaced[clue] = ones(squares_of(position, clue))
        diagram.unplaced[clue] -= 1
    return slots


@inlined
def _nearest_to_full(diagram: Diagram, slots: int) -> int:
    """Free the slots of full clues, and return the clue with the fewest squares to go."""
    best, fewest = NO_NODE, MOST_NEIGHBOURS + 1
    for slot in range(slots):
        clue = diagram.slots[slot]
        if clue == NO_NODE:
            continue
        if diagram.unplaced[clue] == 0:
            diagram.slots[slot] = NO_NODE
        elif diagram.unplaced[clue] < fewest:
            best, fewest = clue, diagram.unplaced[clue]
    return wide(best)


@inlined
def _add_layer(position: Position, diagram: Diagram, layer: int, words: int) -> bool:
    """Give a layer's nodes their edges, which makes the next layer. Return False if out of room."""
    first, end = wide(diagram.layers[layer]), wide(diagram.layers[layer + 1])
    buckets = wide(4)
    while buckets < 3 * (end - first):
        buckets *= 2
    if max(buckets, (end + 2 * (end - first)) * words) > diagram.room:
        return False
    for bucket in range(buckets):
        _table(diagram)[bucket] = NO_NODE
    # Each edge starts with a node of its own, and a copy of its parent's key.
    for node in range(first, end):
        for mine in range(2):
            child = diagram.edges[2 * node + mine] = end + 2 * (node - first) + mine
            for word in range(words):
                _keys(diagram)[child * words + word] = _keys(diagram)[node * words + word]
    square = wide(diagram.squares[layer])
    for direction in range(position.links.degree):
        clue = square + steps_of(position.links, square)[direction]
        if position.state[clue] == CLUE:
            _charge(position, diagram, clue, first, end, words)
    diagram.layers[layer + 2] = _merge_twins(diagram, first, end, words, buckets)
    return True


@inlined
def _charge(
    position: Position, diagram: Diagram, clue: int, first: int, end: int, words: int
) -> None:
    """Take each edge's mine from a clue's need, and cut the edges that break the clue."""
    keys, slot, opening_need = _keys(diagram), diagram.slot[clue], 0
    if diagram.unplaced[clue] == 0:  # as ordering left it, so this is the clue's first square
        diagram.unplaced[clue] = ones(squares_of(position, clue))
        opening_need = need_of(position, clue)
    diagram.unplaced[clue] -= 1
    word, shift = slot // _SLOTS_A_WORD, slot % _SLOTS_A_WORD * 4
    for node in range(first, end):
        for mine in range(2):
            child = diagram.edges[2 * node + mine]
            if child != NO_NODE:
                at = child * words + word
                need = (keys[at] >> shift & 15) + opening_need - mine
                if 0 <= need <= diagram.unplaced[clue]:
                    keys[at] += (opening_need - mine) << shift
                else:
                    diagram.edges[2 * node + mine] = NO_NODE


@inlined
def _merge_twins(diagram: Diagram, first: int, end: int, words: int, buckets: int) -> int:
    """Keep one new node for each key, and return the end of the new layer."""
    keys, table, kept = _keys(diagram), _table(diagram), end
    for node in range(first, end):
        for mine in range(2):
            child = diagram.edges[2 * node + mine]
            if child == NO_NODE:
                continue
            hashed = 0
            for word in range(words):
                key = keys[kept * words + word] = keys[child * words + word]
                hashed = (hashed ^ key ^ key >> 32) * _SCATTER
            bucket = hashed >> 40 & buckets - 1
            while table[bucket] != NO_NODE and not _same_key(
                keys, wide(table[bucket]), kept, words
            ):
                bucket = (bucket + 1) & buckets - 1
            if table[bucket] == NO_NODE:
                table[bucket] = kept
                kept += 1
            diagram.edges[2 * node + mine] = table[bucket]
    return kept


@inlined
def _same_key(keys: Any, one: int, other: int, words: int) -> bool:
    word = 0
    while word < words and keys[one * words + word] == keys[other * words + word]:
        word += 1
    return word == words


@inlined
def _cut_dead_ends(diagram: Diagram, size: int) -> None:
    """Cut each edge that is on no whole path, and note what each square can still be."""
    edges, last = diagram.edges, diagram.layers[size]
    for layer in range(size - 1, -1, -1):
        options = 0
        for node in range(diagram.layers[layer], diagram.layers[layer + 1]):
            for mine in range(2):
                child = edges[2 * node + mine]
                if child == NO_NODE:
                    continue
                if child == last or max(edges[2 * child], edges[2 * child + 1]) != NO_NODE:
                    options |= CAN_BE_MINE if mine else CAN_BE_SAFE
                else:
                    edges[2 * node + mine] = NO_NODE
        diagram.options[layer] = options

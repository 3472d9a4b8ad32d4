"""The deductions of `single` and `search`. Nothing here can see a hidden square."""

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.native.intrinsics import keep_apart, ones, wide
from minebank.engine.native.jit import subkernel
from minebank.engine.player.diagram import CAN_BE_MINE, CAN_BE_SAFE, Diagram, draw
from minebank.engine.player.position import (
    NO_ROOM,
    Position,
    need_of,
    note,
    note_around,
    squares_of,
)

_SINGLE, _CHAIN = int(Pattern.SINGLE), int(Pattern.CHAIN)


@subkernel
def by_single(position: Position) -> None:
    for index in range(position.live_count):
        clue = wide(position.live[index])
        need, squares = need_of(position, clue), squares_of(position, clue)
        if need == 0 or need == ones(squares):
            note_around(position, clue, squares, need > 0, wide(_SINGLE), wide(0))


@subkernel
def by_search(position: Position, diagram: Diagram) -> int:
    """Note what all the arrangements agree on. Return 0, NO_ROOM or NO_FIT."""
    keep_apart()
    diagram.visit += 1
    for index in range(position.live_count):
        clue = wide(position.live[index])
        if diagram.visited[clue] == diagram.visit:
            continue
        size = draw(position, diagram, clue)
        if size == NO_ROOM and diagram.partly:
            continue
        if size < 0:
            return size
        for layer in range(size):
            options = diagram.options[layer]
            if options != CAN_BE_SAFE | CAN_BE_MINE:
                note(position, wide(diagram.squares[layer]), options == CAN_BE_MINE, wide(_CHAIN))
    return 0

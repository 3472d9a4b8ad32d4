"""The WebAssembly module's memory: one block of state, then the player's, then the dealer's.

Only the pages that a call needs are asked for, so an expert game stays small.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from minebank.engine.grids.squares import MAX_SIDE
from minebank.engine.links import CELLS, Links
from minebank.engine.native.extensions import ScratchType
from minebank.engine.native.intrinsics import Llvm, PointerTo, instruction
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.native.planes import SHAPES, PlaneShape
from minebank.engine.native.scratch import Scratch, array, number, part
from minebank.engine.player.analysis import Analysis
from minebank.engine.player.diagram import BYTES_A_NODE, FIRST_ROOM, MOST_ROOM
from minebank.engine.player.proving import Prover
from minebank.engine.sampling.difficulty import DifficultyFilter
from minebank.engine.sampling.walk import Chain

DONE, NOTHING, BAD_ARGUMENT, TOO_HARD, NO_MEMORY, IMPOSSIBLE = 1, 0, -1, -2, -3, -4

PAGE = 1 << 16
SMALL, MIDDLE, LARGE = SHAPES
# To keep the module short, all grids but the plain one go by their table, on the larger planes.
DEALERS = [*SHAPES, MIDDLE._replace(tabled=True), LARGE._replace(tabled=True)]
STATE_AT = 12 * PAGE  # past the stack and the constants


class State(Scratch):
    buffer = array(np.uint8, MAX_SIDE * MAX_SIDE)
    results = array(np.int32, CELLS)
    settings = array(np.int64, 20)  # as `configure` and `narrow` took them
    configured = number()
    begun = number()
    x = number()
    y = number()
    seed = number()
    index = number()  # of the candidate in hand
    walking = number()  # whether its chain has begun
    prepared = number()  # whether the dealer's memory is set for these settings and this start
    cleared = number()  # the shape for which the dealer's memory was zeroed, from 1
    growths = number()  # of the room for the player's diagram
    prover = part(Prover)
    grids = number()  # how many `grid` has taken
    links = part(Links)  # of the last, or of the last plain size
    dealers_links = part(Links)  # as they were at `configure`


PLAYER_AT = STATE_AT + State.size_for()
# The rater and the analysis take turns in one place: each call sets up all that it reads.
_PLAYER_BYTES = max(DifficultyFilter.size_for(), Analysis.size_for())

# By shape. The tables for `count` come last and are most of it, so other logics go without.
_TABLES = "acceptor.solver.count.bucket"
DEALER_BYTES = np.array([(Chain.offset_of(_TABLES, s), Chain.size_for(s)) for s in DEALERS])
assert len(set(DEALER_BYTES[:, 1] - DEALER_BYTES[:, 0])) == 1, "the tables must come last"


def placed(kind: type[Scratch], shape: PlaneShape = SMALL) -> Callable[[int], Any]:
    """Return an instruction that gives the scratch at an address."""
    return instruction(ScratchType(kind, shape), _as_pointer)


def _as_pointer(builder: Llvm, address: Llvm) -> Llvm:
    return builder.inttoptr(address, ir.IntType(8).as_pointer())


def _grow(builder: Llvm, pages: Llvm) -> Llvm:
    word = ir.IntType(32)
    shape = ir.FunctionType(word, [word, word])
    grow = builder.module.declare_intrinsic("llvm.wasm.memory.grow", [word], shape)
    return builder.sext(builder.call(grow, [word(0), builder.trunc(pages, word)]), pages.type)


state_at = placed(State)
words_at: Callable[[int], Any] = instruction(
    PointerTo(int), lambda builder, at: builder.inttoptr(at, at.type.as_pointer())
)
# Add pages, and return how many there were, or -1.
_add_pages: Callable[[int], int] = instruction(int, _grow)


@subkernel
def reach(end: int) -> bool:
    """Make the memory at least this long. Return whether the host allowed it."""
    lacking = (end + PAGE - 1) // PAGE - _add_pages(0)
    return lacking <= 0 or _add_pages(lacking) >= 0


@inlined
def room_of(state: State) -> int:
    return FIRST_ROOM << 2 * state.growths


@inlined
def dealer_at(state: State) -> int:
    """Return where the player's memory ends."""
    return PLAYER_AT + _PLAYER_BYTES + room_of(state) * BYTES_A_NODE


@subkernel
def add_room(state: State) -> bool:
    """Give the player's diagram more room, unless it has the most. That moves the dealer."""
    if room_of(state) >= MOST_ROOM:
        return False
    state.growths += 1
    state.prepared = state.cleared = 0
    return True

"""The walk: approximately uniform boards where rejection finds too few.

A chain grows a solvable layout mine by mine, steers it into the allowed set, and then wanders:
it proposes to move a random mine to a random free square, and does so if the board stays allowed.
The proposal is symmetric, so the chain tends to uniform over the layouts that it can reach.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebank.engine.filter.floods import bbbv_and_openings, lone_numbers
from minebank.engine.filter.solver import SINGLE, is_solvable
from minebank.engine.grids.squares import Square
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.planes import Plane, only, size, some
from minebank.engine.native.scratch import Scratch, number, part, plane
from minebank.engine.packing import Packed
from minebank.engine.sampling.acceptance import (
    Acceptor,
    Results,
    difficulty_filter_for,
    difficulty_gap,
    give_up,
    room_for,
    scratch_for,
    set_start,
    verdict_on,
    write_result,
)
from minebank.engine.sampling.layouts import Sampler, allow_squares, next_below, stream
from minebank.engine.sampling.recipe import A_STALL, RATING_COST, Recipe
from minebank.engine.sampling.verdict import PASSED, Rejection
from minebank.engine.sampling.walk_proof import Trail, begin_trail, keep_move, stays_solvable

if TYPE_CHECKING:
    from minebank.engine.sampling.difficulty import DifficultyFilter

_SLICE = 2_000_000  # proposals times squares in one kernel call
FAR_FROM_DIFFICULTY = 100 * A_STALL
_UNREACHED = int(Rejection.UNREACHED)
WALKING = -1  # in place of a verdict


class Chain(Scratch):
    sampler = part(Sampler)  # the first `grown` of its squares hold the mines
    trail = part(Trail)

    state = number()
    grown = number()
    distance = number()  # from the allowed set; 0 inside it
    effort = number()  # proposals left to get there
    proposals = number()  # proposals left once there
    unmoved = plane()  # the mines that have not moved since
    unmoved_count = number()

    acceptor = part(Acceptor)  # last, so that WebAssembly can leave off its tables for `count`


def effort_for(mines: int) -> int:
    """Return the proposals after which a chain gives up growing and steering."""
    return 2000 + 100 * mines


def draw_by_walk(recipe: Recipe, chunks: NDArray[np.void]) -> tuple[Results, Packed]:
    """Run a chain for each candidate. Return a result and a layout for each."""
    results, layouts = room_for((chunks["end"] - chunks["first"]).sum(), recipe)
    count = 0
    for start, x, y, first, end, wanted in chunks.tolist():
        for index in range(first, end):
            result = results[count : count + 1]
            for _ in walk(recipe, (x, y), index, result, layouts[count]):
                pass
            count += 1
            wanted -= result["verdict"].item() == PASSED
            result["start"], result["index"] = start, index
            if not wanted:
                result["stopped"] = index + 1 < end
                break
    return results[:count], layouts[:count]


class Scouted(NamedTuple):
    """What became of a pilot's chain."""

    length: int | None  # the proposals that it wandered; none if it never reached the allowed set
    shortfall: float = 0  # the share of the mines, or else of the filters, by which it missed


def scout(recipe: Recipe, start: Square, index: int, share: float) -> Scouted:
    """Run one chain until a share of its mines has moved, or until its end."""
    result, layouts = room_for(1, recipe)
    for chain in walk(recipe, start, index, result, layouts[0], stride=recipe.mines // 2 + 1):
        if not chain.distance and chain.unmoved_count <= (1 - share) * recipe.mines:
            break
    if not chain.distance:
        return Scouted((recipe.proposals or 0) - chain.proposals)
    if chain.grown < recipe.mines:
        return Scouted(None, 1 - chain.grown / recipe.mines)
    if recipe.difficulty:
        return Scouted(None, chain.distance // 2 / FAR_FROM_DIFFICULTY)
    most_bbbv = min(recipe.most_bbbv, recipe.grid.cell_count)
    return Scouted(None, chain.distance // 2 / most_bbbv)


def walk(
    recipe: Recipe,
    start: Square,
    index: int,
    result: Results,
    layout: Packed,
    stride: int | None = None,
) -> Iterator[Chain]:
    """Run one chain, and write what it finds. Yield it now and then, and at its end.

    Once it is in the allowed set, that is after every `stride` proposals.
    """
    chain = scratch_for(Chain, recipe)
    acceptor = chain.acceptor
    acceptor.follow(recipe)
    chain.sampler.follow(recipe)
    chain.effort, chain.proposals = effort_for(recipe.mines), recipe.proposals or 0
    difficulty = difficulty_filter_for(recipe)
    most = _SLICE // (chain.shape.width * chain.shape.height * (RATING_COST if difficulty else 1))
    begin_chain(chain, recipe.seed, *start, index)
    while (verdict := _walk_on(chain, difficulty, stride or most, most, result, layout)) == WALKING:
        yield chain
    if acceptor.solver.search.steps_left < 0:
        give_up(recipe, start, index)
    result["verdict"] = verdict
    yield chain


@kernel
def begin_chain(chain: Chain, seed: int, x: int, y: int, index: int) -> None:
    acceptor = chain.acceptor
    set_start(acceptor, x, y)
    allow_squares(chain.sampler, acceptor.links, x, y)
    begin_trail(chain.trail, acceptor.solver)
    acceptor.solver.search.steps_left = acceptor.step_limit
    chain.state = int(np.int64(stream(seed, x, y, index)))
    chain.grown, chain.distance = 0, 1 << 30


@kernel
def _walk_on(
    chain: Chain,
    difficulty: "DifficultyFilter | None",
    stride: int,
    most: int,
    result: Any,
    layout: Packed,
) -> int:
    verdict = advance_chain(chain, difficulty, stride, most)
    if verdict == PASSED:
        write_result(chain.acceptor, difficulty, chain.trail.mines, result[0], layout)
    return verdict


@inlined
def advance_chain(
    chain: Chain, difficulty: "DifficultyFilter | None", stride: int, most: int
) -> int:
    """Make a stride of proposals, or up to `most` in whole strides while outside the allowed set.

    Return the verdict, or WALKING. The layout is `chain.trail.mines`.
    """
    acceptor = chain.acceptor
    for made in range(max(most // stride, 1) * stride):
        if not chain.distance and made >= stride and made % stride == 0:
            break
        if chain.distance:
            if not chain.effort:
                return _UNREACHED
            chain.effort -= 1
        elif chain.proposals:
            chain.proposals -= 1  # kept or not: counting only kept moves would skew the walk
        else:
            # The trail is not trusted: the board is proved from its start, like any other.
            return verdict_on(acceptor, difficulty, chain.trail.mines)
        _propose(chain, difficulty)
        if acceptor.solver.search.steps_left < 0:
            return _UNREACHED  # too hard, which the caller finds out
    return WALKING


@inlined
def _propose(chain: Chain, difficulty: "DifficultyFilter | None") -> None:
    """Propose one more mine, or a move, and keep it if that is no further from the allowed set."""
    acceptor, sampler, trail = chain.acceptor, chain.sampler, chain.trail
    if chain.grown == sampler.room:
        return
    # While growing, every fourth proposal is a move, which loosens a layout with no room left.
    growing = chain.grown < sampler.mines and (chain.effort & 3 != 0 or chain.grown == 0)
    state, free = next_below(np.uint64(chain.state), sampler.room - chain.grown)
    state, mine = next_below(state, max(chain.grown, 1))
    chain.state = int(np.int64(state))
    free += chain.grown
    put = _plane_of(chain, free)
    taken = put ^ put if growing else _plane_of(chain, mine)
    mines, whole = trail.mines ^ taken ^ put, chain.grown + growing == sampler.mines

    distance = _distance_from_band(acceptor, mines) if whole else chain.distance
    if distance > chain.distance:
        return
    if not stays_solvable(trail, acceptor.solver, taken, put, acceptor.hardest):
        return
    if not distance and _too_easy(acceptor, mines):
        if not chain.distance:
            return
        distance = 1
    if difficulty is not None and whole:
        # Inside the allowed set it matters only whether the layout passes, and not how nearly.
        distance += 2 * difficulty_gap(acceptor, difficulty, mines, chain.distance > 0)
        if distance > chain.distance:
            return
    keep_move(trail, taken, put)
    place = chain.grown if growing else mine
    sampler.squares[place], sampler.squares[free] = sampler.squares[free], sampler.squares[place]
    chain.grown += growing
    chain.unmoved = mines if chain.distance else chain.unmoved & mines
    chain.distance, chain.unmoved_count = distance, size(chain.unmoved)


@inlined
def _plane_of(chain: Chain, place: int) -> Plane:
    y, x = divmod(int(chain.sampler.squares[place]), chain.sampler.row_bits)
    return only(chain.acceptor.solver.board, x, y)


@subkernel
def _distance_from_band(acceptor: Acceptor, mines: Plane) -> int:
    """Return twice how far 3BV is outside its band. That leaves 1 for a board that is too easy."""
    table, board = acceptor.solver.table, acceptor.solver.board
    any_but_one = acceptor.least_bbbv <= 2 and acceptor.most_bbbv >= acceptor.links.cell_count
    if any_but_one and some(lone_numbers(table, board, mines)):
        return 0  # that is a second click, so there is no need to count the openings
    bbbv, _ = bbbv_and_openings(table, board, mines)
    return 2 * max(acceptor.least_bbbv - bbbv, bbbv - acceptor.most_bbbv, 0)


@inlined
def _too_easy(acceptor: Acceptor, mines: Plane) -> bool:
    if acceptor.easiest == SINGLE:
        return False
    return is_solvable(acceptor.solver, mines, acceptor.easiest - 1)

"""Exact sampling by rejection: draw uniform layouts, and keep those that pass the filters."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from minebank.engine.filter.batch import BATCH, Batch, solve_in_step
from minebank.engine.filter.solver import GUESS, technique_from
from minebank.engine.native.intrinsics import clear, from_index, items_of, wide
from minebank.engine.native.jit import inlined, kernel
from minebank.engine.packing import Packed
from minebank.engine.sampling.acceptance import (
    Acceptor,
    Results,
    difficulty_filter_for,
    give_up,
    pack_layout,
    room_for,
    scratch_for,
    set_start,
    verdict_given,
    write_result,
)
from minebank.engine.sampling.layouts import Sampler, allow_squares, draw_layouts, layout_at
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED

if TYPE_CHECKING:
    from minebank.engine.sampling.difficulty import DifficultyFilter


def draw_uniform(recipe: Recipe, chunks: NDArray[np.void]) -> tuple[Results, Packed]:
    """Try the chunks' candidates. Return the results, and the layout of each."""
    acceptor, sampler = scratch_for(Acceptor, recipe), scratch_for(Sampler, recipe)
    acceptor.follow(recipe)
    sampler.follow(recipe)
    most = sum(min(wanted, end - first) for *_, first, end, wanted in chunks.tolist())
    # Most of this is never used, so the kernel clears each result only when it comes to it.
    results, layouts = room_for(most + 1, recipe, np.empty)
    difficulty, batch = difficulty_filter_for(recipe), scratch_for(Batch, recipe)
    count = _draw(acceptor, difficulty, sampler, batch, recipe.seed, chunks, results, layouts)
    if acceptor.solver.search.steps_left < 0:
        give_up(recipe, (acceptor.x, acceptor.y), results["index"][count - 1])
    return results[:count], layouts[:count]


@kernel
def _draw(
    acceptor: Acceptor,
    difficulty: "DifficultyFilter | None",
    sampler: Sampler,
    batch: Batch,
    seed: int,
    chunks: NDArray[np.void],
    results: Results,
    layouts: Packed,
) -> int:
    count = wide(0)
    clear(items_of(results))
    for i in range(len(chunks)):
        chunk = chunks[i]
        set_start(acceptor, chunk.x, chunk.y)
        allow_squares(sampler, acceptor.links, chunk.x, chunk.y)
        passed = place = size = wide(0)
        for index in range(chunk.first, chunk.end):
            place, result = place + 1, results[count]
            if place >= size:
                # Where few boards are wanted, batches begin small, so that few are solved in vain.
                place, size = 0, 2 * (chunk.wanted - passed) + (index - chunk.first) // 2
                size = min(size, BATCH, chunk.end - index)
                draw_layouts(sampler, acceptor.solver.board, seed, chunk.x, chunk.y, index, size)
                for ahead in range(size):
                    batch.mines[ahead] = layout_at(sampler, acceptor.solver.board, ahead)
                solve_in_step(batch, acceptor.solver, size, acceptor.hardest)
            verdict = _verdict_at(acceptor, difficulty, batch, place)
            too_hard = acceptor.solver.search.steps_left < 0
            if verdict != PASSED and index + 1 < chunk.end and not too_hard:
                result.rejected[verdict] += 1
                continue
            result.start, result.index, result.verdict = chunk.start, index, verdict
            if verdict == PASSED:
                write_result(acceptor, difficulty, batch.mines[place], result, layouts[count])
            else:
                pack_layout(acceptor, batch.mines[place], layouts[count])
            count += 1
            clear(from_index(items_of(results), count))
            passed += verdict == PASSED
            if too_hard:
                return count
            if passed == chunk.wanted:
                result.stopped = index + 1 < chunk.end
                break
    return count


@inlined
def _verdict_at(
    acceptor: Acceptor, difficulty: "DifficultyFilter | None", batch: Batch, place: int
) -> int:
    """Finish solving one layout of a batch, and return PASSED or a rejection."""
    solver, mines, technique = acceptor.solver, batch.mines[place], GUESS
    solver.search.steps_left = acceptor.step_limit
    if not batch.doomed[place]:
        undecided, pair_rounds = batch.undecided[place], wide(batch.pair_rounds[place])
        technique = technique_from(solver, mines, undecided, pair_rounds, acceptor.hardest)
    return verdict_given(acceptor, difficulty, mines, technique)

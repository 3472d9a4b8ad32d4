"""Exact sampling by rejection: draw uniform layouts, and keep those that pass the filters."""

import numpy as np
from numpy.typing import NDArray

from minebank.engine.native.jit import kernel
from minebank.engine.native.planes import from_words
from minebank.engine.packing import Packed
from minebank.engine.sampling.acceptance import (
    Findings,
    Judge,
    check_not_too_hard,
    room_for,
    scratch_for,
    set_start,
    verdict_on,
)
from minebank.engine.sampling.layouts import Sampler, allow_squares, draw_layout, stream
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.verdict import PASSED


def draw_uniform(recipe: Recipe, portions: NDArray[np.void]) -> tuple[Findings, Packed]:
    """Try the portions' candidates. Return the findings, and a layout for each that passed."""
    judge, sampler = scratch_for(Judge, recipe), scratch_for(Sampler, recipe)
    judge.follow(recipe)
    sampler.follow(recipe)
    most = np.minimum(portions["wanted"], portions["end"] - portions["first"]).sum()
    findings, layouts = room_for(most, recipe)
    count = _draw(judge, sampler, recipe.seed, portions, findings, layouts)
    last = findings[count - 1]
    portion = portions[portions["start"] == last["start"]][0]
    check_not_too_hard(judge, recipe, (portion["x"], portion["y"]), last["index"])
    return findings[:count], layouts[:count]


@kernel
def _draw(
    judge: Judge,
    sampler: Sampler,
    seed: int,
    portions: NDArray[np.void],
    findings: Findings,
    layouts: Packed,
) -> int:
    count = 0
    for i in range(len(portions)):
        portion = portions[i]
        set_start(judge, portion.x, portion.y)
        allow_squares(sampler, judge.width, judge.height, portion.x, portion.y)
        passed = 0
        for index in range(portion.first, portion.end):
            draw_layout(sampler, stream(seed, portion.x, portion.y, index))
            mines, finding = from_words(judge.solver.board, sampler.layout), findings[count]
            verdict = verdict_on(judge, mines, finding, layouts[count])
            too_hard = judge.solver.search.steps_left < 0
            if verdict != PASSED and index + 1 < portion.end and not too_hard:
                finding.rejected[verdict] += 1
                continue
            finding.start, finding.index, finding.verdict = portion.start, index, verdict
            count += 1
            passed += verdict == PASSED
            if too_hard:
                return count
            if passed == portion.wanted:
                finding.stopped = index + 1 < portion.end
                break
    return count

"""The engine's functions of a layout or position, for one that lies on a plain grid."""

from minebank.engine import scores, verdicts
from minebank.engine.difficulty import zini as clicks
from minebank.engine.grids import neighbours
from minebank.engine.grids.grid import Grid
from minebank.engine.player import deductions, openings
from minebank.engine.player import odds as weighing


def grid_of(array):
    return Grid(array.shape[-1], array.shape[-2])


def _grid_first(function):
    return lambda array, *rest, **more: function(grid_of(array), array, *rest, **more)


def _grid_second(function):
    return lambda array, *rest, **more: function(array, grid_of(array), *rest, **more)


deduce, forced = _grid_first(deductions.deduce), _grid_first(deductions.forced)
clashing_clues, judge = _grid_first(deductions.clashing_clues), _grid_first(verdicts.judge)
odds, tier_of_proof = _grid_first(weighing.odds), _grid_first(weighing.tier_of_proof)
score, opening_labels = _grid_second(scores.score), _grid_second(scores.opening_labels)
zini, count_around = _grid_second(clicks.zini), _grid_second(neighbours.count_around)
solvable_openings = _grid_second(openings.solvable_openings)

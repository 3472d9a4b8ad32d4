"""The trail must answer each proposal as the player does, who solves the board from its start."""

import numpy as np
import pytest
from played import solve_many

from minebank.engine.board import Technique
from minebank.engine.grids.grid import Grid
from minebank.engine.sampling.acceptance import room_for
from minebank.engine.sampling.recipe import Recipe
from minebank.engine.sampling.walk import walk
from tests.support.twins import GAMMA, mix

SINGLE, PAIR, SEARCH, COUNT, GUESS = Technique


def next_below(state, limit):
    """The sampler's draw, but for the one word in millions that it draws again."""
    return state + GAMMA, mix(state + GAMMA) % 2**32 * limit >> 32


def proposals(recipe, start, index):
    """Yield each layout that a chain proposes while it wanders, and whether it was kept."""
    result, layouts = room_for(1, recipe)
    proposed = None
    for chain in walk(recipe, start, index, result, layouts[0], stride=1):
        squares = np.array(chain.sampler.squares[: chain.sampler.room])
        if proposed is not None:
            layout = np.zeros((recipe.height, recipe.width), bool)
            layout[divmod(proposed, chain.sampler.row_bits)] = True
            yield layout, np.array_equal(proposed, squares[: recipe.mines])
        if chain.distance or not chain.proposals:
            return
        state, free = next_below(chain.state, len(squares) - recipe.mines)
        _, mine = next_below(state, recipe.mines)
        proposed = squares[: recipe.mines]
        proposed[mine] = squares[recipe.mines + free]


@pytest.mark.parametrize("hardest", [SINGLE, PAIR, SEARCH, COUNT])
@pytest.mark.parametrize(("width", "height", "mines"), [(6, 6, 12), (16, 9, 45), (30, 16, 170)])
def test_a_move_is_kept_just_if_the_player_can_win_after_it(width, height, mines, hardest):
    recipe = Recipe(Grid(width, height), mines, SINGLE, hardest, 1, 65535, 1, 400)
    tried = [proposal for index in range(3) for proposal in proposals(recipe, (2, 2), index)]
    layouts, kept = map(np.array, zip(*tried, strict=True))
    start = np.full(len(layouts), 2)
    won = solve_many(layouts, start, start, hardest)["technique"] != GUESS
    assert kept.tolist() == won.tolist()
    assert min(kept.sum(), (~kept).sum()) > 50

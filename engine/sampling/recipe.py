"""What the engine needs to know to draw boards."""

from typing import NamedTuple

from minebank.engine.board import Technique

STEP_LIMIT = 10**9


class Recipe(NamedTuple):
    width: int
    height: int
    mines: int
    easiest: Technique
    hardest: Technique
    least_bbbv: int
    most_bbbv: int
    seed: int
    proposals: int | None = None  # in each chain of a walk; none for uniform sampling
    step_limit: int = STEP_LIMIT  # for the search of one candidate

"""What the engine needs to know to draw boards."""

from typing import NamedTuple

from minebank.engine.board import Technique
from minebank.engine.difficulty.patterns import TOP_TIER
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import id_basis

STEP_LIMIT = 10**9
# How many times as long a candidate or a proposal takes with the rater. Budgets, and so the length
# of a seed's chains, follow from it: it cannot change.
RATING_COST = 8
# A walk's distance from the difficulty limits is in tenths of a point of rating. On an expert board
# a stall adds about one point. A tenth of a second of par, or of a percent opened, counts the same.
A_STALL = 10
ANY = 2**31  # an upper limit that no board reaches


class DifficultyLimits(NamedTuple):
    """What the rater must find. Each range includes its ends."""

    least_tier: int = 1
    most_tier: int = TOP_TIER
    least_stalls: int = 0
    most_stalls: int = ANY
    least_rating: int = 0  # in hundredths
    most_rating: int = ANY
    lesson: int = -1  # the number of the pattern to teach, if it is not negative
    least_par: int = 0  # in hundredths of a second
    most_par: int = ANY
    least_opened: int = 0  # in tenths of a percent
    most_opened: int = ANY


class Recipe(NamedTuple):
    grid: Grid
    mines: int
    easiest: Technique
    hardest: Technique
    least_bbbv: int
    most_bbbv: int
    seed: int
    proposals: int | None = None  # in each chain of a walk; none for uniform sampling
    step_limit: int = STEP_LIMIT  # for the search of one candidate
    difficulty: DifficultyLimits | None = None  # none where no candidate need be rated to judge it
    rated: bool = False  # whether rows hold the RATED facts
    left_out: int | None = None  # the mirror key of a layout that does not pass

    @property
    def width(self) -> int:
        return self.grid.width

    @property
    def height(self) -> int:
        return self.grid.height

    @property
    def numbers(self) -> list[int]:
        """The fields as whole numbers, with -1 for None. A mirror key is never stored."""
        rest = self._replace(difficulty=None, left_out=None)[1:]
        flat = (id_basis(self.grid) >> 1, *rest, *(self.difficulty or ()))
        return [-1 if number is None else int(number) for number in flat]  # type: ignore[arg-type]

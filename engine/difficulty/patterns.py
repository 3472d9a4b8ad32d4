"""The patterns that players know, and their tiers. docs/difficulty.md draws each one."""

from enum import IntEnum

from minebank.engine.board import Technique

TOP_TIER = 5


class Pattern(IntEnum):
    """`str()` gives a pattern's name. Rated banks store `1 << number`, so the numbers are fixed."""

    SINGLE = 0
    ONE_ONE = 1
    ONE_TWO = 2
    ONE_TWO_ONE = 3
    ONE_TWO_TWO_ONE = 4
    ONE_ONE_REDUCED = 5
    ONE_TWO_REDUCED = 6
    HOLE = 7
    TRIANGLE = 8
    THREE = 9
    CHAIN = 10
    COUNT = 11

    @property
    def tier(self) -> int:
        return _ABOUT[self][1]

    @property
    def technique(self) -> Technique:
        """The weakest technique that finds such a deduction."""
        return _ABOUT[self][2]

    @property
    def column(self) -> str:
        """The column of a rated bank that counts the stalls which offer it."""
        return "stalls_" + str(self).replace("-", "_")

    def __str__(self) -> str:
        return _ABOUT[self][0]

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


_ABOUT = {
    Pattern.SINGLE: ("single", 1, Technique.SINGLE),
    Pattern.ONE_ONE: ("1-1", 2, Technique.PAIR),
    Pattern.ONE_TWO: ("1-2", 2, Technique.PAIR),
    Pattern.ONE_TWO_ONE: ("1-2-1", 2, Technique.PAIR),
    Pattern.ONE_TWO_TWO_ONE: ("1-2-2-1", 2, Technique.PAIR),
    Pattern.ONE_ONE_REDUCED: ("1-1r", 3, Technique.PAIR),
    Pattern.ONE_TWO_REDUCED: ("1-2r", 3, Technique.PAIR),
    Pattern.HOLE: ("hole", 3, Technique.PAIR),
    Pattern.TRIANGLE: ("triangle", 4, Technique.PAIR),
    Pattern.THREE: ("three", 4, Technique.SEARCH),
    Pattern.CHAIN: ("chain", 5, Technique.SEARCH),
    Pattern.COUNT: ("count", 5, Technique.COUNT),
}

PATTERNS = {str(pattern): pattern for pattern in Pattern}
RUNS = Pattern.ONE_TWO_ONE, Pattern.ONE_TWO_TWO_ONE  # which only the square grid has
RUN_BITS = sum(1 << run for run in RUNS)
# One clue ends no stall, so `single` is never offered.
OFFERED = tuple(pattern for pattern in Pattern if pattern != Pattern.SINGLE)

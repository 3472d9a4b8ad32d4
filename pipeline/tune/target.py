"""What a search may aim at: the mean of one figure of the boards."""

from dataclasses import dataclass
from typing import Any

from minebank.pipeline.tune.search import NEAR_SHARE


@dataclass(frozen=True)
class Aim:
    name: str  # for people
    unit: str  # what follows a figure
    key: str  # a row has `<key>_mean`, `<key>_sd` and `<key>_error`
    json_key: str
    band: str  # the filter that keeps only such boards
    near_share: float = NEAR_SHARE

    @property
    def option(self) -> str:
        return f"target_{self.key}"


BBBV = Aim("3BV", "", "bbbv", "target_3bv", "bbbv")
PAR = Aim("par", " s", "par", "target_par", "par")
RATING = Aim("rating", "", "rating", "target_rating", "rating", 0)  # a logarithm already
AIMS = BBBV, PAR, RATING


@dataclass(frozen=True)
class Target:
    aim: Aim
    value: float

    def __str__(self) -> str:
        return f"{self.value:g}{self.aim.unit}"


def target_of(result: dict[str, Any]) -> Target | None:
    """Read the target from tuning's JSON value."""
    return next((Target(aim, result[aim.json_key]) for aim in AIMS if result[aim.json_key]), None)

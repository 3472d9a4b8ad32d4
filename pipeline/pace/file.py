"""A pace: the weights of par for one game's players, and its TOML file. No LLVM is imported.

It changes the par that is shown, exported or aimed at, and never a rating, a filter or what a
bank stores.
"""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.par import LONGEST_SPAN, PAR_MILLISECONDS, Weights, par_hundredths
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.files import user_path
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.filters import Filters
from minebank.pipeline.settings.toml_file import read_toml

# The least keep every par above zero, and the most keep the largest board's within int64.
LEAST = Weights(base=10, bbbv=0, zini=0, openings=0, span=0)
MOST = Weights(base=10**7, bbbv=10**7, zini=10**7, openings=10**7, span=10**4)

_COMMENTS = {
    "base": "milliseconds for each game",
    "bbbv": "for each point of 3BV",
    "zini": "for each click of ZiNi",
    "openings": "for each opening",
    "span": f"thousandths more for each square of width plus height, up to {LONGEST_SPAN}",
}


@dataclass(frozen=True)
class Pace:
    """By default, that of the skilled player to whom par was fitted."""

    weights: Weights = PAR_MILLISECONDS

    def seconds(self, width: Any, height: Any, bbbv: Any, zini: Any, openings: Any) -> float:
        """Return one board's par."""
        return par_hundredths(self.weights, *map(int, (width, height, bbbv, zini, openings))) / 100

    def applied(self, rated: NDArray[Any], size: tuple[int, int] | None = None) -> NDArray[Any]:
        """Return rated rows of one size, or RATING records of that `size`, at this pace."""
        if self.weights == PAR_MILLISECONDS or not len(rated):
            return rated
        width, height = size or (int(rated["width"][0]), int(rated["height"][0]))
        counts: list[Any] = [rated[name].astype(np.int64) for name in ("bbbv", "zini", "openings")]
        paced = rated.copy()
        paced["par_seconds"] = par_hundredths(self.weights, width, height, *counts) / 100
        return paced

    def warn_of(self, filters: Filters) -> None:
        """Say so if the par that will be shown is not the par by which boards are chosen."""
        if filters.par and not filters.like and self.weights != PAR_MILLISECONDS:
            logging.getLogger(__name__).warning(
                "%s goes by the default pace, so at this pace par may lie outside it.",
                option("par"),
            )

    def as_toml(self, remarks: Iterable[str]) -> str:
        lines = [*(f"# {remark}" for remark in remarks), ""]
        for name, weight in self.weights._asdict().items():
            lines.append(f"{f'{name} = {weight}':<18} # {_COMMENTS[name]}")
        return "".join(f"{line}\n" for line in lines)


def load_pace(path: str | os.PathLike[str] | None) -> Pace:
    """Read a pace file. None gives the default pace."""
    if path is None:
        return Pace()
    file, names = user_path(path), Weights._fields
    table = read_toml(file, names, example="bbbv = 250")
    given = {key.lower().replace("3bv", "bbbv"): value for key, value in table.items()}
    try:
        if not given.keys() & set(names):
            raise BadInputError("this is not a pace file; minebank calibrate writes one")
        if len(given) < len(table):
            raise BadInputError("a weight is given twice, in two spellings")
        for key in given:
            parse.parse_choice("weight", key, names)
        if missing := [name for name in names if name not in given]:
            raise BadInputError(f"a pace needs {', '.join(missing)} too")
        limits = zip(names, LEAST, MOST, strict=True)
        return Pace(Weights(*(parse.parse_whole(n, given[n], *ends) for n, *ends in limits)))
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from error

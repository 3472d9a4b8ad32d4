"""The simplest deduction that a player has not acted on. The solver loads at the first call."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, Square, Technique


@dataclass(frozen=True, kw_only=True)
class Hint:
    """A square that can be deduced, and the revealed numbers that force it.

    `mine` and `reason` are None at a hint's first step. `reason` writes each square as (x,y).
    """

    square: Square
    technique: str
    clues: tuple[Square, ...]
    mine: bool | None = None
    reason: str | None = None


def find_hint(
    shown: NDArray[np.int8],
    mine_count: int,
    flags: Layout,
    proved: Layout,
    hardest: Technique,
    near: Square,
) -> Hint | None:
    """Return a whole hint, or None if nothing can be deduced. `proved` gains the flags it proves.

    A flag counts as a mine only once the numbers prove it. Until then it only says that the
    player has no need of that hint.
    """
    from minebank.engine.player import deduce, explain

    while found := deduce(shown, mine_count, proved & flags, hardest):
        flagged = [each.square for each in found if each.mine and flags[each.square[::-1]]]
        if not flagged:
            # Safe squares are not put first, or the mark alone would tell what it covers.
            best = min(found, key=lambda each: (len(each.clues), _distance(each.square, near)))
            return Hint(
                square=best.square,
                technique=str(best.technique),
                clues=best.clues,
                mine=best.mine,
                reason=explain(best, shown, proved & flags, mine_count, _name),
            )
        for x, y in flagged:
            proved[y, x] = True
    return None


def _distance(square: Square, other: Square) -> int:
    return (square[0] - other[0]) ** 2 + (square[1] - other[1]) ** 2


def _name(square: Square) -> str:
    return "({},{})".format(*square)

"""The simplest deduction that a player has not acted on. The solver loads at the first call."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, Square, Technique


@dataclass(frozen=True, kw_only=True)
class Hint:
    """A square that can be deduced, and the revealed numbers that force it.

    `mine` and `reason` are None at a hint's first step. `reason` writes each square as (x,y).
    `shared` holds the undecided squares that two or more of the clues touch, `own` those that each
    clue alone touches, and `known_mines` the proved mines that they touch.
    """

    square: Square
    technique: str
    clues: tuple[Square, ...]
    mine: bool | None = None
    reason: str | None = None
    pattern: str | None = None
    tier: int | None = None
    shared: tuple[Square, ...] = ()
    own: tuple[tuple[Square, ...], ...] = ()
    known_mines: tuple[Square, ...] = ()


def find_hint(
    shown: NDArray[np.int8],
    mine_count: int,
    flags: Layout,
    proved: Layout,
    hardest: Technique,
    near: Square,
    direct: bool = False,
) -> Hint | None:
    """Return a whole hint, or None if there is none. `proved` gains the flags it proves."""
    from minebank.engine.player.deductions import best_deduction
    from minebank.engine.player.sentences import explain

    best = best_deduction(shown, mine_count, flags, proved, hardest, near, direct)
    if best is None:
        return None
    return Hint(
        square=best.square,
        technique=str(best.technique),
        clues=best.clues,
        mine=best.mine,
        reason=explain(best, square_text),
        pattern=str(best.pattern),
        tier=best.pattern.tier,
        shared=best.shared,
        own=best.own,
        known_mines=best.known_mines,
    )


def square_text(square: Square) -> str:
    return "({},{})".format(*square)

"""The simplest deduction that a player has not acted on. The solver loads at the first call."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, Square, Technique

if TYPE_CHECKING:
    from minebank.engine.player.deductions import Deduction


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
    partly: bool = False,
) -> Hint | None:
    """Return a whole hint, or None if there is none. `proved` gains the flags it proves."""
    from minebank.engine.player.deductions import best_deduction

    best = best_deduction(shown, mine_count, flags, proved, hardest, near, direct, partly)
    return None if best is None else hint_of(best)


def hint_of(deduction: "Deduction") -> Hint:
    from minebank.engine.player.sentences import explain

    return Hint(
        square=deduction.square,
        technique=str(deduction.technique),
        clues=deduction.clues,
        mine=deduction.mine,
        reason=explain(deduction, square_text),
        pattern=str(deduction.pattern),
        tier=deduction.pattern.tier,
        shared=deduction.shared,
        own=deduction.own,
        known_mines=deduction.known_mines,
    )


def square_text(square: Square) -> str:
    return "({},{})".format(*square)

"""The simplest deduction that a player has not acted on. The solver loads at the first call."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Layout, Technique
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square

if TYPE_CHECKING:
    from minebank.engine.player.deductions import Deduction

StepKind: TypeAlias = Literal["suppose", "force", "too_many", "too_few"]


@dataclass(frozen=True, kw_only=True)
class Bound:
    """Some undecided squares, and the least and the most mines among them."""

    squares: tuple[Square, ...]
    least: int
    most: int


@dataclass(frozen=True, kw_only=True)
class ProofStep:
    """A step of a proof that begins by supposing the opposite of its hint.

    It supposes its `result`; or its `clue` forces that from what earlier steps have `given`; or
    the clue breaks, with too many or too few mines, and there is no result. A break with no clue
    is of the total. A later supposition opens one of two cases, whose steps have a greater `depth`.
    """

    kind: StepKind
    depth: int
    clue: Square | None
    given: tuple[Bound, ...]
    result: Bound | None
    text: str


@dataclass(frozen=True, kw_only=True)
class Hint:
    """A square that can be deduced, and the revealed numbers that force it.

    `mine` and `reason` are None at a hint's first step. `reason` writes each square as (x,y).
    `shared` holds the undecided squares that two or more of the clues touch, `own` those that each
    clue alone touches, and `known_mines` the proved mines that they touch.

    `proof` is for `three`, `chain` and `count`, from the second step, if a short one is found. A
    `count` also has all the proved mines in `found_mines`, and the rest in `mines_to_find`.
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
    proof: tuple[ProofStep, ...] = ()
    found_mines: tuple[Square, ...] = ()
    mines_to_find: int | None = None


def first_step(hint: Hint) -> Hint:
    """Return a hint without what tells the answer."""
    return replace(hint, mine=None, reason=None, proof=())


def find_hint(
    grid: Grid,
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

    best = best_deduction(grid, shown, mine_count, flags, proved, hardest, near, direct, partly)
    return None if best is None else hint_of(best)


def hint_of(deduction: "Deduction") -> Hint:
    from minebank.engine.player.sentences import Teller

    teller = Teller(deduction, square_text)
    return Hint(
        square=deduction.square,
        technique=str(deduction.technique),
        clues=deduction.clues,
        mine=deduction.mine,
        reason=teller.reason(),
        pattern=str(deduction.pattern),
        tier=deduction.pattern.tier,
        shared=deduction.shared,
        own=deduction.own,
        known_mines=deduction.known_mines,
        proof=teller.proof(),
        found_mines=deduction.found_mines,
        mines_to_find=deduction.mines_left if deduction.technique == Technique.COUNT else None,
    )


def reason_lines(hint: Hint) -> list[str]:
    """Return a hint's reason, with a line for each sentence of a proof."""
    reason = hint.reason or ""
    return reason.replace(". ", ".\n").splitlines() if hint.proof else [reason]


def square_text(square: Square) -> str:
    return "({},{})".format(*square)

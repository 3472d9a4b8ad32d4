"""Whether a move was a guess. Only the numbers and the total count: flags prove nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import Square
from minebank.engine.hints import Hint, find_hint
from minebank.engine.player.odds import odds, tier_of_proof

Verdict: TypeAlias = Literal["sure", "blunder", "guess", "forced"]


@dataclass(frozen=True)
class Judgement:
    """`offer` is the way to a safe square that a move passed over: see `way_to_safety`."""

    square: Square  # the riskiest that the move opens; of sure ones, the hardest to prove
    verdict: Verdict
    risk: float
    tier: int | None = None  # of its simplest proof, if it is sure
    offer: tuple[Hint, ...] = ()


def judge(
    grid: Grid, shown: NDArray[np.int8], mine_count: int, opens: Sequence[Square]
) -> Judgement:
    """Judge a move that opens some hidden squares. `game.turns` gives these for a whole game."""
    tiers = {square: tier_of_proof(grid, shown, mine_count, square) or 0 for square in opens}
    if all(tiers.values()):
        hardest = max(opens, key=tiers.__getitem__)
        return Judgement(hardest, "sure", 0.0, tiers[hardest])
    risks = odds(grid, shown, mine_count)
    x, y = square = max(opens, key=lambda each: risks[each[::-1]])
    risk, any_safe = float(risks[y, x]), not risks[shown < 0].all()
    verdict: Verdict = "blunder" if risk == 1 else "guess" if any_safe else "forced"
    offer = way_to_safety(grid, shown, mine_count, square) if any_safe else ()
    return Judgement(square, verdict, risk, None, offer)


def way_to_safety(
    grid: Grid, shown: NDArray[np.int8], mine_count: int, near: Square
) -> tuple[Hint, ...]:
    """Return the simplest deduction of a safe square, or nothing if there is none.

    Before it come the mines that it rests on and that take more than one clue, so the pattern to
    see is that of the step with the highest tier.
    """
    flags, proved = np.zeros((2, *shown.shape), np.bool_)
    steps: list[Hint] = []
    while step := find_hint(
        grid, shown, mine_count, flags, proved, Technique.COUNT, near, direct=True
    ):
        if not step.mine:
            way = [step]
            for earlier in reversed(steps):
                if any(earlier.square in later.known_mines for later in way):
                    way.insert(0, earlier)
            return tuple(way)
        steps.append(step)
        near, flags[step.square[::-1]] = step.square, True
    return ()

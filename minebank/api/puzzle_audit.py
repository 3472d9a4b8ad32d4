"""Grade a puzzle that was read from a link, from JSON or from a grid."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from minebank.engine.errors import TooHardError
from minebank.engine.grids.grid import Grid, grid_field
from minebank.engine.grids.squares import Square, squares_of
from minebank.engine.puzzles.givens import Solved, clues_of
from minebank.formats.programs.puzz_link import ParsedPuzzle, puzzle_link


@dataclass(frozen=True, kw_only=True)
class PuzzleAudit:
    """How many solutions a puzzle has. `mine_count` is the total that was given, if any.

    With one, it has `mines`, `tier`, `stalls` and `patterns`, and `misstated` names the keys of
    its JSON that say otherwise. With several, `undecided` lists the squares on which they differ.
    `grid` is None unless the puzzle has gaps.
    """

    origin: str
    width: int
    height: int
    clues: tuple[tuple[int, int, int], ...]
    url: str
    solutions: Literal["one", "several", "none"]
    mines: tuple[Square, ...] | None = None
    tier: int | None = None
    stalls: int | None = None
    patterns: Mapping[str, int] | None = field(default=None, hash=False)
    undecided: tuple[Square, ...] = ()
    misstated: tuple[str, ...] = ()
    mine_count: int | None = None
    grid: Grid | None = None

    def as_json(self) -> dict[str, Any]:
        """Return one object of the list that `minebank audit --json` prints."""
        fields = {key: value for key, value in vars(self).items() if key != "grid"}
        grid = grid_field(self.grid)
        return dict(json.loads(json.dumps(fields | grid)))


def audit_puzzle(found: ParsedPuzzle) -> PuzzleAudit:
    from minebank.engine.puzzles.solving import solve  # loads LLVM

    try:
        result = solve(found.givens, found.mine_count)
    except TooHardError as error:
        raise TooHardError(f"{found.origin}: {error}") from error
    about: dict[str, Any] = {
        "origin": found.origin,
        "width": found.givens.shape[1],
        "height": found.givens.shape[0],
        "clues": tuple(clues_of(found.givens)),
        "mine_count": found.mine_count,
        "grid": found.grid,
        "url": puzzle_link(found.givens),
    }
    if result is None:
        return PuzzleAudit(**about, solutions="none")
    if not isinstance(result, Solved):
        return PuzzleAudit(**about, solutions="several", undecided=tuple(result))
    mines = tuple(squares_of(result.layout))
    stated = {"mines": (found.mines, frozenset(mines)), "tier": (found.tier, result.tier)}
    return PuzzleAudit(
        **about,
        solutions="one",
        mines=mines,
        tier=result.tier,
        stalls=result.stalls,
        patterns={str(pattern): stalls for pattern, stalls in result.patterns.items()},
        misstated=tuple(key for key, (said, true) in stated.items() if said not in (None, true)),
    )

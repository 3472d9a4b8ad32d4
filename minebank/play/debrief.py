"""What the page tells once a game is over. web/static/debrief.js is its twin."""

from dataclasses import asdict
from typing import Any

import numpy as np

from minebank.engine.board import Technique
from minebank.engine.game import Game, Turn, turns
from minebank.engine.grids.grid import Grid
from minebank.engine.grids.squares import DIGITS, squares_of
from minebank.engine.hints import find_hint
from minebank.engine.player.odds import odds
from minebank.engine.verdicts import judge, way_to_safety


def debrief(game: Game) -> dict[str, Any]:
    """Count the moves that were not sure, and tell how things stood before one that lost."""
    mine_count, guesses, turn = game.board.mine_count, 0, None
    safe = np.zeros_like(game.board.layout)  # what is sure stays so, which saves most of the work
    for turn in turns(game):
        if not all(safe[y, x] for x, y in turn.opens):
            safe = odds(game.board.grid, turn.shown, mine_count) == 0
            guesses += not all(safe[y, x] for x, y in turn.opens)
    lost_by = (
        _last_turn(game.board.grid, turn, mine_count) if turn and game.state == "lost" else None
    )
    return {"guesses": guesses, "lost_by": lost_by}


def _last_turn(grid: Grid, turn: Turn, mine_count: int) -> dict[str, Any]:
    risks = odds(grid, turn.shown, mine_count)
    judged = judge(grid, turn.shown, mine_count, turn.opens) if turn.opens else None
    square = judged.square if judged else turn.move.square
    steps = list(way_to_safety(grid, turn.shown, mine_count, square))
    if judged and judged.verdict == "blunder":
        # With the other mines flagged, a hint is about this one, unless something else is simpler.
        flags, proved = risks == 1, np.zeros_like(turn.flags)
        flags[square[::-1]] = False
        why = find_hint(grid, turn.shown, mine_count, flags, proved, Technique.COUNT, square)
        if why and why.square == square:
            steps = [why, *(step for step in steps if step.square != square)]
    numbers = np.array([*DIGITS, " "])[turn.shown]  # a gap holds the number after the last
    marks = np.select([turn.flags, turn.shown < 0], ["F", "#"], numbers)
    return {
        "square": square,
        "verdict": judged and judged.verdict,
        "risk": judged and judged.risk,
        "rows": ["".join(row) for row in marks.tolist()],
        "safe": squares_of((risks == 0) & (turn.shown < 0)),
        "steps": list(map(asdict, steps)),
    }

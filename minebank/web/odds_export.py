"""The WebAssembly module's `odds`. As in exports.py, it checks its arguments."""

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.difficulty.stalls import UP_TO_TIER
from minebank.engine.links import cell_at
from minebank.engine.native.intrinsics import keep_loops_plain, wide
from minebank.engine.player.analysis import ODDS, Analysis, answer
from minebank.engine.player.position import NO_FIT, NO_ROOM
from minebank.web.exports import take_view
from minebank.web.grid_export import take_size
from minebank.web.memory import (
    BAD_ARGUMENT,
    DONE,
    IMPOSSIBLE,
    NO_MEMORY,
    PLAYER_AT,
    STATE_AT,
    TOO_HARD,
    add_room,
    dealer_at,
    placed,
    reach,
    room_of,
    state_at,
)

_NEARBY = int(UP_TO_TIER[Pattern.THREE.tier])
_ODDS_AT = PLAYER_AT + Analysis.offset_of("weigher.odds")
_analysis_at = placed(Analysis)


def odds(width: int, height: int, mines: int) -> int:
    keep_loops_plain()
    state, analysis = state_at(STATE_AT), _analysis_at(PLAYER_AT)
    if not (take_size(state.links, width, height) and mines >= 0):
        return BAD_ARGUMENT
    failure = NO_ROOM
    while failure == NO_ROOM:
        if not reach(dealer_at(state)):
            return NO_MEMORY
        analysis.allowed, analysis.diagram.room = _NEARBY, room_of(state)
        analysis.diagram.partly = False
        if not take_view(state, analysis, mines):
            return BAD_ARGUMENT
        failure = answer(analysis, wide(ODDS), wide(0))
        if failure == NO_ROOM and not add_room(state):
            return TOO_HARD
    if failure == NO_FIT:
        return IMPOSSIBLE
    found = analysis.weigher.odds
    for square in range(width * height):  # a square comes before its cell
        found[square] = found[cell_at(width, square % width, square // width)]
    state.results[0] = _ODDS_AT
    return DONE

"""What the WebAssembly module exports: thin shells around the engine's own subkernels.

docs/webassembly.md is the contract. Each checks its arguments, so no host can corrupt the memory.
"""

from typing import Any

from minebank.engine.board import Technique
from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.difficulty.rater import rate as rate_packed
from minebank.engine.difficulty.stalls import UP_TO_TECHNIQUE
from minebank.engine.links import Links, cell_at
from minebank.engine.native.intrinsics import keep_apart, keep_loops_plain, ones, wide
from minebank.engine.native.jit import inlined, subkernel
from minebank.engine.player.analysis import DIRECT_HINT, HINT, PROVED, Analysis, answer
from minebank.engine.player.position import MINE, NO_FIT, NO_ROOM
from minebank.engine.player.solving import play_rounds
from minebank.engine.sampling.acceptance import pack_layout, set_start, verdict_on
from minebank.engine.sampling.difficulty import DifficultyFilter
from minebank.engine.sampling.layouts import allow_squares, draw_layouts, layout_at
from minebank.engine.sampling.recipe import ANY, STEP_LIMIT
from minebank.engine.sampling.verdict import PASSED
from minebank.engine.sampling.walk import WALKING, Chain, advance_chain, begin_chain, effort_for
from minebank.web.grid_export import copy_links, grid, is_cell, is_one_part, take_size
from minebank.web.hint_proof import write_hints_proof
from minebank.web.memory import (
    BAD_ARGUMENT,
    DEALER_BYTES,
    DEALERS,
    DONE,
    IMPOSSIBLE,
    MIDDLE,
    NO_MEMORY,
    NOTHING,
    PLAYER_AT,
    SMALL,
    STATE_AT,
    TOO_HARD,
    State,
    add_room,
    dealer_at,
    placed,
    reach,
    room_of,
    state_at,
    words_at,
)

INTERFACE = 1  # rises only if a host written for this one would break

# The arguments of `configure`, as they lie in `State.settings`.
_WIDTH, _HEIGHT, _MINES, _EASIEST, _HARDEST, _LEAST_BBBV, _MOST_BBBV = range(7)
_LEAST_TIER, _MOST_TIER, _LEAST_STALLS, _MOST_STALLS = range(7, 11)
_LEAST_RATING, _MOST_RATING, _LESSON, _PROPOSALS = range(11, 15)
_LEAST_PAR, _MOST_PAR, _LEAST_OPENED, _MOST_OPENED = range(15, 19)  # those of `narrow`

_COUNT, _PATTERNS = int(Technique.COUNT), len(Pattern)
_BUFFER, _RESULTS = (STATE_AT + State.offset_of(name) for name in ("buffer", "results"))
_small, _middle, _large, _middle_tabled, _large_tabled = (placed(Chain, s) for s in DEALERS)
_difficulty_at, _analysis_at = placed(DifficultyFilter), placed(Analysis)
_effort_for = inlined(effort_for)


def version() -> int:
    return INTERFACE


def buffer() -> int:
    return _BUFFER


def results() -> int:
    return _RESULTS


def configure(
    width: int,
    height: int,
    mines: int,
    easiest: int,
    hardest: int,
    least_bbbv: int,
    most_bbbv: int,
    least_tier: int,
    most_tier: int,
    least_stalls: int,
    most_stalls: int,
    least_rating: int,
    most_rating: int,
    lesson: int,
    proposals: int,
) -> int:
    keep_loops_plain()
    state = state_at(STATE_AT)
    state.configured = state.begun = False
    if not (
        3 <= min(width, height) <= max(width, height) <= 64
        and take_size(state.links, width, height)
        and is_one_part(state.links, state)
        and 1 <= mines < state.links.cell_count
        and 0 <= easiest <= hardest <= _COUNT
        and 0 <= least_tier <= most_tier <= TOP_TIER
        and -1 <= lesson < _PATTERNS
        and min(least_bbbv, most_bbbv, least_stalls, least_rating, proposals) >= 0
    ):
        return BAD_ARGUMENT
    copy_links(state.links, state.dealers_links)
    most_stalls, most_rating = _or_any(most_stalls), _or_any(most_rating)
    board = width, height, mines, easiest, hardest, least_bbbv, most_bbbv
    limits = least_tier, most_tier, least_stalls, most_stalls, least_rating, most_rating, lesson
    for place in range(7):
        state.settings[place], state.settings[_LEAST_TIER + place] = board[place], limits[place]
    state.settings[_PROPOSALS], state.configured = proposals, True
    _set_scores(state, wide(0), wide(-1), wide(0), wide(-1))
    return DONE


def narrow(least_par: int, most_par: int, least_opened: int, most_opened: int) -> int:
    state = state_at(STATE_AT)
    if not (state.configured and state.settings[_MOST_TIER]) or min(least_par, least_opened) < 0:
        return BAD_ARGUMENT
    state.begun = False
    _set_scores(state, least_par, most_par, least_opened, most_opened)
    return DONE


@inlined
def _set_scores(
    state: State, least_par: int, most_par: int, least_opened: int, most_opened: int
) -> None:
    state.settings[_LEAST_PAR], state.settings[_MOST_PAR] = least_par, _or_any(most_par)
    state.settings[_LEAST_OPENED], state.settings[_MOST_OPENED] = least_opened, _or_any(most_opened)


@inlined
def _or_any(most: int) -> int:
    return ANY if most < 0 else most


def begin(x: int, y: int, seed: float, first: int) -> int:
    state = state_at(STATE_AT)
    links = state.dealers_links
    state.begun = (
        state.configured != 0
        and is_cell(links, x, y)
        and state.settings[_MINES] <= links.cell_count - _block_size(links, x, y)
        and 0 <= seed <= 2.0**53
        and seed == int(seed)
        and first >= 0
    )
    if not state.begun:
        return BAD_ARGUMENT
    state.x, state.y, state.seed, state.index, state.prepared = x, y, int(seed), first, False
    return DONE


@inlined
def _block_size(links: Links, x: int, y: int) -> int:
    """Return how many squares a start keeps clear."""
    if links.spacing:
        return 1 + ones(links.around[cell_at(links.width, x, y)])
    return (3 - (x == 0) - (x == links.width - 1)) * (3 - (y == 0) - (y == links.height - 1))


def work(steps: int) -> int:
    state = state_at(STATE_AT)
    if not state.begun or steps < 1:
        return BAD_ARGUMENT
    width, height = state.settings[_WIDTH], state.settings[_HEIGHT]
    shape = wide(2 if max(width, height) > MIDDLE.width else wide(height > SMALL.height))
    if state.dealers_links.spacing:
        shape = 2 + max(shape, 1)
    while True:
        at = dealer_at(state)
        if not reach(at + DEALER_BYTES[shape, wide(state.settings[_HARDEST] == _COUNT)]):
            return NO_MEMORY
        if state.cleared != shape + 1:
            state.cleared = shape + 1
            for word in range(DEALER_BYTES[shape, 0] // 8):
                if words_at(at)[word]:  # a page that is only read takes no memory
                    words_at(at)[word] = 0
        if shape == 4:
            status = _work(state, _large_tabled(at), steps)
        elif shape == 3:
            status = _work(state, _middle_tabled(at), steps)
        elif shape == 2:
            status = _work(state, _large(at), steps)
        elif shape == 1:
            status = _work(state, _middle(at), steps)
        else:
            status = _work(state, _small(at), steps)
        state.results[0] = state.index
        if status != TOO_HARD:
            return status
        # The candidate is tried again from its beginning: it is never skipped.
        state.prepared = state.cleared = 0
        if not (state.settings[_MOST_TIER] and add_room(state)):
            return TOO_HARD


@subkernel
def _work(state: State, chain: Chain, steps: int) -> int:
    keep_apart()
    acceptor, difficulty = chain.acceptor, _set_difficulty(state)
    if not state.prepared:
        _prepare(state, chain)
    for _ in range(1 if state.settings[_PROPOSALS] else steps):
        if state.settings[_PROPOSALS]:
            verdict, mines = _walk(state, chain, difficulty, steps), chain.trail.mines
        else:
            board = acceptor.solver.board
            draw_layouts(chain.sampler, board, state.seed, state.x, state.y, state.index, wide(1))
            mines = layout_at(chain.sampler, board, wide(0))
            verdict = verdict_on(acceptor, difficulty, mines)
        if acceptor.solver.search.steps_left < 0:
            return TOO_HARD
        state.index += verdict != WALKING
        if verdict == PASSED:
            pack_layout(acceptor, mines, state.buffer)
            solver, out = acceptor.solver, state.results
            out[1], out[2], out[3] = acceptor.technique, acceptor.bbbv, acceptor.openings
            out[4], out[5], out[6] = solver.pair_rounds, solver.search_rounds, solver.count_rounds
            return DONE
    return NOTHING


@subkernel
def _set_difficulty(state: State) -> Any:
    difficulty, given = _difficulty_at(PLAYER_AT), state.settings
    difficulty.least_tier, difficulty.most_tier = given[_LEAST_TIER], given[_MOST_TIER]
    difficulty.least_stalls, difficulty.most_stalls = given[_LEAST_STALLS], given[_MOST_STALLS]
    difficulty.least_rating, difficulty.most_rating = given[_LEAST_RATING], given[_MOST_RATING]
    difficulty.least_par, difficulty.most_par = given[_LEAST_PAR], given[_MOST_PAR]
    difficulty.least_opened, difficulty.most_opened = given[_LEAST_OPENED], given[_MOST_OPENED]
    difficulty.lesson, difficulty.rater.play.diagram.room = given[_LESSON], room_of(state)
    return difficulty


@inlined
def _prepare(state: State, chain: Chain) -> None:
    acceptor, sampler, given = chain.acceptor, chain.sampler, state.settings
    acceptor.links = state.dealers_links
    acceptor.easiest, acceptor.hardest = given[_EASIEST], given[_HARDEST]
    acceptor.least_bbbv, acceptor.most_bbbv = given[_LEAST_BBBV], given[_MOST_BBBV]
    acceptor.step_limit, sampler.mines = STEP_LIMIT, given[_MINES]
    sampler.row_bits = 64 if max(given[_WIDTH], given[_HEIGHT]) > 32 else 32
    set_start(acceptor, state.x, state.y)
    allow_squares(sampler, acceptor.links, state.x, state.y)
    state.prepared, state.walking = True, False


@inlined
def _walk(state: State, chain: Chain, difficulty: DifficultyFilter, steps: int) -> int:
    """Make some proposals, and tell how the chain stands, which is what a pilot goes by."""
    if not state.walking:
        chain.effort, chain.proposals = _effort_for(chain.sampler.mines), state.settings[_PROPOSALS]
        begin_chain(chain, state.seed, state.x, state.y, state.index)
    verdict = advance_chain(chain, difficulty, steps, steps)
    state.walking, out = verdict == WALKING, state.results
    out[7], out[8] = chain.grown, chain.distance
    out[9], out[10] = chain.proposals, chain.unmoved_count
    return verdict


def rate(width: int, height: int, x: int, y: int) -> int:
    keep_loops_plain()
    state = state_at(STATE_AT)
    links = state.links
    if not (take_size(links, width, height) and is_cell(links, x, y)) or _is_mine(
        state, y * width + x
    ):
        return BAD_ARGUMENT
    for square in range(width * height if links.spacing else 0):
        if _is_mine(state, square) and not is_cell(links, square % width, square // width):
            return BAD_ARGUMENT
    rater, failure = _difficulty_at(PLAYER_AT).rater, NO_ROOM
    while failure == NO_ROOM:
        if not reach(dealer_at(state)):
            return NO_MEMORY
        rater.play.diagram.room = room_of(state)
        failure = rate_packed(rater, links, state.buffer, x, y, wide(TOP_TIER))
        failure = failure or play_rounds(rater.play, x, y, wide(_COUNT))
        if failure and not (failure == NO_ROOM and add_room(state)):
            return TOO_HARD
    rounds, tally = rater.play.rounds, rater.tally
    grades = rater.play.technique, rater.bbbv, rater.openings, rounds[1], rounds[2], rounds[3]
    facts = tally.tier, tally.stalls, rater.zini, rater.par, rater.rating, tally.lessons
    for place in range(6):
        state.results[1 + place], state.results[7 + place] = grades[place], facts[place]
    for pattern in range(_PATTERNS):
        state.results[13 + pattern] = tally.offers[pattern]
    state.results[13 + _PATTERNS] = rater.opened
    return DONE if tally.tier else NOTHING


def hint(width: int, height: int, mines: int, hardest: int, x: int, y: int, direct: int) -> int:
    keep_loops_plain()
    state, analysis = state_at(STATE_AT), _analysis_at(PLAYER_AT)
    links = state.links
    if not (
        take_size(links, width, height)
        and is_cell(links, x, y)
        and 0 <= hardest <= _COUNT
        and mines >= 0
    ):
        return BAD_ARGUMENT
    cell = NO_ROOM
    while cell == NO_ROOM:
        if not reach(dealer_at(state)):
            return NO_MEMORY
        analysis.allowed, analysis.diagram.room = UP_TO_TECHNIQUE[hardest], room_of(state)
        if not take_view(state, analysis, mines):
            return BAD_ARGUMENT
        cell = answer(analysis, wide(DIRECT_HINT if direct else HINT), cell_at(width, x, y))
        if cell == NO_ROOM and not add_room(state):
            return TOO_HARD
    if cell == NO_FIT:
        return IMPOSSIBLE
    _write_hint(state, analysis, cell)
    return DONE if cell else NOTHING


@subkernel
def take_view(state: State, analysis: Analysis, mines: int) -> bool:
    """Read the position in the buffer. Return whether each square shows something that it can."""
    keep_loops_plain()
    links = analysis.links = state.links
    analysis.mine_count = mines
    for square in range(links.width * links.height):
        analysis.squares[square] = state.buffer[square]
        if not PROVED <= analysis.squares[square] <= links.degree:
            return False
    return True


@inlined
def _write_hint(state: State, analysis: Analysis, cell: int) -> None:
    position, parer, width, out = (
        analysis.position,
        analysis.parer,
        state.links.width,
        state.results,
    )
    for square in range(width * position.height):
        if position.state[cell_at(width, square % width, square // width)] == MINE:
            state.buffer[square] = PROVED & 0xFF
    if cell:
        out[0], out[1] = _square_of(width, cell), position.verdict[cell] == MINE
        out[2], out[3] = position.pattern[cell], parer.count
        for place in range(parer.count):
            out[4 + place] = _square_of(width, wide(parer.clues[place]))
        write_hints_proof(state, analysis, cell)


@inlined
def _square_of(width: int, cell: int) -> int:
    return (cell // (width + 2) - 1) * width + cell % (width + 2) - 1


@inlined
def _is_mine(state: State, square: int) -> bool:
    return bool(state.buffer[square >> 3] >> (~square & 7) & 1)


EXPORTS = version, buffer, results, grid, configure, narrow, begin, work, rate, hint

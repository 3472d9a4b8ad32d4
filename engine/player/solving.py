"""Play whole boards. This is the only part of the player that holds the hidden numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Layout, Technique
from minebank.engine.errors import BadInputError, TooHardError
from minebank.engine.grades import GRADES, SOLVING
from minebank.engine.grids.grid import Grid, covered
from minebank.engine.links import CELLS, Links, by_square, cell_at, links_of
from minebank.engine.minefield import Minefield, batches, load_layout
from minebank.engine.native.intrinsics import keep_apart, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.per_thread import Work
from minebank.engine.native.scratch import Scratch, array, number, part
from minebank.engine.packing import Packed, pack, safe_starts
from minebank.engine.player.counting import by_count
from minebank.engine.player.diagram import Diagram, clear_visits, with_room
from minebank.engine.player.pairs import by_pair
from minebank.engine.player.position import (
    CLUE,
    MINE,
    NO_ROOM,
    UNDECIDED,
    Position,
    clear,
    drop_spent_clues,
    find_ready,
    settle,
)
from minebank.engine.player.rounds import by_search
from minebank.engine.scores import Patches, count_islands, find_patches

OUTCOME = np.dtype([(name, "i4") for name in (*(f.name for f in GRADES), "mine_count", "islands")])
_SOLVING = [fact.name for fact in SOLVING]
SINGLE, PAIR, SEARCH, COUNT, GUESS = map(int, Technique)
WRONG = -3  # a deduction was false
NO_START = -1  # in place of a start's x: the board is not to be played


class Play(Scratch):
    safe_left = number()
    wrong = number()
    technique = number()
    rounds = array(np.int64, GUESS + 1)  # by technique, but for SINGLE
    settled_by = array(np.int8, CELLS)
    field = part(Minefield)
    position = part(Position)
    diagram = part(Diagram)


class Grader(Scratch):
    patches = part(Patches)
    play = part(Play)


@dataclass(frozen=True, eq=False)
class Solution:
    """How far logic gets on a board.

    `settled_by` holds the technique that settled each square, and GUESS where none did. That
    includes mines which touch no clue in a won game. The start and gaps count as SINGLE.
    """

    technique: Technique
    pair_rounds: int
    search_rounds: int
    count_rounds: int
    settled_by: NDArray[np.int8]
    shown: NDArray[np.int8]
    known_mines: Layout


def solve(board: Board, hardest: Technique = Technique.COUNT) -> Solution:
    """Play a board from its start, with techniques up to `hardest`."""
    if board.start is None:
        raise BadInputError("the board has no start square; give it one")
    size, outcomes = (board.width, board.height), np.zeros(1, OUTCOME)
    packed, starts = pack(board.layout[None]), np.array([board.start])
    grader = play_each(Grader, _solve_each, packed, board.grid, starts, outcomes, [hardest, False])
    assert grader
    play, outcome = grader.play, outcomes[0]
    technique, pair_rounds, search_rounds, count_rounds = (int(outcome[name]) for name in _SOLVING)
    states = by_square(play.position.state, *size)
    settled_by = by_square(play.settled_by, *size) * board.grid.cells
    return Solution(
        Technique(technique),
        pair_rounds,
        search_rounds,
        count_rounds,
        settled_by=np.where(states == UNDECIDED, np.int8(GUESS), settled_by),
        shown=np.where(states == CLUE, by_square(play.field.numbers, *size), covered(board.grid)),
        known_mines=states == MINE,
    )


def solve_packed(
    packed: Packed,
    grid: Grid,
    start_x: NDArray[np.integer[Any]],
    start_y: NDArray[np.integer[Any]],
    hardest: Technique,
    islands: bool = False,
    unplayed: dict[int, str] | None = None,
) -> NDArray[Any]:
    """Return an OUTCOME for each board, with islands only on request. See `play_each`."""
    outcomes, starts = np.zeros(len(packed), OUTCOME), np.stack([start_x, start_y], axis=1)
    options = hardest, islands
    play_each(Grader, _solve_each, packed, grid, starts, outcomes, options, unplayed)
    return outcomes


def play_each(
    kind: type[Work],
    each: Callable[..., int],
    packed: Packed,
    grid: Grid,
    starts: NDArray[np.integer[Any]],
    results: NDArray[Any],
    options: Sequence[int],
    unplayed: dict[int, str] | None = None,
) -> Work | None:
    """Run a kernel that plays boards and writes their results. Return the last one's scratch.

    The kernel returns how many boards it finished, or a failure if it could not finish the first.
    A board that is too hard, or has no safe start, is an error. But with `unplayed`, its place and
    the reason go there, and the kernel gets NO_START for each board that is there.
    """
    links, options = links_of(grid), list(map(int, options))
    packed, starts = np.array(packed, order="C"), np.array(starts, np.int64, order="C")

    def call(run: slice, work: Work, room: int) -> int:
        return each(work, room, links, packed[run], starts[run], results[run], *options)

    def leave(board: int, error: Exception) -> None:
        if unplayed is None:
            raise error
        unplayed[board], starts[board] = str(error), NO_START

    for board in (~safe_starts(packed, grid, *starts.T)).nonzero()[0].tolist():
        leave(board, BadInputError("every start must be a safe square of its board"))
    if unplayed:
        starts[list(unplayed)] = NO_START
    work = None
    for run in batches(len(packed), *grid.size):
        first = run.start
        while first < min(run.stop, len(packed)):
            try:
                # Only the board that lacked room is played with more, so that its memory goes soon.
                work, done = with_room(kind, partial(call, slice(first, run.stop)))
            except TooHardError as error:
                leave(first, error)
                continue
            if done < 0:
                raise AssertionError("the player made a false deduction: please report this bug")
            first += done
    return work


@kernel
def _solve_each(
    grader: Grader,
    room: int,
    links: Links,
    packed: Packed,
    starts: NDArray[np.int64],
    outcomes: NDArray[Any],
    hardest: int,
    islands: int,
) -> int:
    play, patches = grader.play, grader.patches
    play.diagram.room = room
    for board in range(len(outcomes)):
        outcome = outcomes[board]
        load_layout(play.field, links, packed[board])
        find_patches(patches, play.field)
        write_scores(patches, play.field, islands, outcome)
        if starts[board, 0] != NO_START:
            failure = play_rounds(play, starts[board, 0], starts[board, 1], hardest)
            if failure:
                return board if board and failure == NO_ROOM else failure
            write_rounds(play, outcome)
    return len(outcomes)


@inlined
def write_scores(patches: Patches, field: Minefield, islands: int, outcome: Any) -> None:
    """Write the OUTCOME of a board that is not played, once its patches are found."""
    outcome.bbbv, outcome.openings = patches.bbbv, patches.openings
    outcome.mine_count, outcome.technique = field.mines, GUESS
    if islands:
        outcome.islands = count_islands(patches, field)


@inlined
def write_rounds(play: Play, outcome: Any) -> None:
    outcome.technique, outcome.pair_rounds = play.technique, play.rounds[PAIR]
    outcome.search_rounds, outcome.count_rounds = play.rounds[SEARCH], play.rounds[COUNT]


@inlined
def play_rounds(play: Play, x: int, y: int, hardest: int) -> int:
    """Play the layout in `field`, and count its rounds. Return 0, or a failure."""
    begin(play, x, y)
    return finish_by_rounds(play, hardest)


@inlined
def finish_by_rounds(play: Play, hardest: int) -> int:
    """Do the same from the first stall."""
    play.technique = SINGLE
    for technique in range(GUESS + 1):
        play.rounds[technique] = 0
    while play.safe_left and play.technique != GUESS:
        technique = _find_round(play, hardest)
        if technique < 0:
            return technique
        play.technique = max(play.technique, technique)
        play.rounds[technique] += 1
        play_on(play, technique)
    return WRONG if play.wrong else 0


@inlined
def _find_round(play: Play, hardest: int) -> int:
    """At a stall, note the deductions of the weakest technique that has any, and return it."""
    position = play.position
    drop_spent_clues(position)
    for technique in range(PAIR, hardest + 1):
        failure = 0
        if technique == PAIR:
            by_pair(position)
        elif technique == SEARCH:
            failure = by_search(position, play.diagram)
        else:
            failure = by_count(position, play.diagram, play.field.mines)
        if failure or position.found_count:
            return failure or technique
    return GUESS


@subkernel
def begin(play: Play, x: int, y: int) -> None:
    """Reveal the start of the layout in `field`, and play on to the first stall."""
    keep_apart()
    field, position = play.field, play.position
    clear(position, field.links)
    clear_visits(play.diagram, position)
    play.safe_left, play.wrong = field.links.cell_count - field.mines, False
    position.found[0], position.found_count = cell_at(field.width, x, y), 1
    play_on(play, wide(SINGLE))


@subkernel
def play_on(play: Play, technique: int) -> None:
    """Apply the deductions that are found, and then single clues for as long as any settles."""
    keep_apart()
    position = play.position
    while position.found_count:
        for index in range(position.found_count):
            cell = wide(position.found[index])
            _reveal(play, cell, position.verdict[cell] == MINE, technique)
        find_ready(position)
        technique = SINGLE


@inlined
def _reveal(play: Play, cell: int, mine: bool, technique: int) -> None:
    shows = wide(play.field.numbers[cell])
    play.wrong |= mine != (shows < 0)
    play.safe_left -= shows >= 0
    play.settled_by[cell] = technique
    settle(play.position, cell, shows)

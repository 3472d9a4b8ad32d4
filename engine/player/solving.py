"""Play whole boards. This is the only part of the player that holds the hidden numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Layout, Technique, count_around
from minebank.engine.errors import BadInputError
from minebank.engine.grades import SOLVING
from minebank.engine.native.jit import kernel
from minebank.engine.player.counting import by_count
from minebank.engine.player.diagram import Diagram, after_failure, new_diagram
from minebank.engine.player.position import (
    CLUE,
    COUNT,
    FOUND,
    GUESS,
    HIDDEN,
    MARGIN,
    MINE,
    SAFE,
    SEARCH,
    SINGLE,
    Position,
    blank_cells,
    empty_queue,
    grid_of,
    new_position,
    settle,
    with_margin,
)
from minebank.engine.player.rounds import find_round

OUTCOME = np.dtype([(fact.name, "i4") for fact in SOLVING])

_CELLS_A_CALL = 250_000  # keeps a kernel call short, since Ctrl-C waits for it
_SEARCHES_A_CALL = 16
_WON, _STUCK, _PAUSED, _WRONG = range(4)  # how play ends; a failure to draw is negative
_SAFE_LEFT = GUESS  # a tally holds the rounds of each technique, and then this


@dataclass(frozen=True, eq=False)
class Solution:
    """How far logic gets on a board.

    `settled_by` holds the technique that settled each square, and GUESS where none did. That
    includes mines which a won game had no need to prove. The start counts as SINGLE.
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
        raise BadInputError("the board has no start square: give one, such as --start 0,0")
    numbers = board.numbers
    position, tally = _play_out(numbers, _cell_of(*board.start, board.width), hardest)
    states = grid_of(position, "state")
    technique, pair_rounds, search_rounds, count_rounds = _outcomes(tally[None])[0].item()
    return Solution(
        Technique(technique),
        pair_rounds,
        search_rounds,
        count_rounds,
        settled_by=grid_of(position, "settled_by").astype(np.int8),
        shown=np.where(states == CLUE, numbers, np.int8(HIDDEN)),
        known_mines=states == MINE,
    )


def solve_many(
    layouts: NDArray[np.bool_],
    start_x: NDArray[np.integer[Any]],
    start_y: NDArray[np.integer[Any]],
    hardest: Technique = Technique.COUNT,
) -> NDArray[Any]:
    """Play layouts indexed [board, y, x], each from its start, and return an OUTCOME for each."""
    count, height, width = layouts.shape
    x, y = start_x.astype(np.int64), start_y.astype(np.int64)
    on_board = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    if not on_board.all() or layouts[np.arange(count), y, x].any():
        raise BadInputError("every start must be a safe square of its board")
    numbers = np.where(layouts, np.int8(-1), count_around(layouts))
    starts = _cell_of(x, y, width)
    position, blank = new_position(width, height), blank_cells(width, height)
    diagram = new_diagram(position)
    tallies, ends = np.zeros((count, _SAFE_LEFT + 1), np.int64), np.empty(count, np.int64)
    tallies[:, _SAFE_LEFT] = width * height - layouts.sum(axis=(1, 2))
    batch = max(_CELLS_A_CALL // len(blank), 1)
    for first in range(0, count, batch):
        part = slice(first, first + batch)
        boards = with_margin(numbers[part]), starts[part]
        _play_each(position, diagram, blank, *boards, int(hardest), tallies[part], ends[part])
    finished = (ends == _WON) | ((ends == _STUCK) & (hardest < COUNT))
    for board in np.flatnonzero(~finished):
        tallies[board] = _play_out(numbers[board], starts[board], hardest)[1]
    return _outcomes(tallies)


def _cell_of(x: Any, y: Any, width: int) -> Any:
    return (y + MARGIN) * (width + 2 * MARGIN) + x + MARGIN


def _outcomes(tallies: NDArray[np.int64]) -> NDArray[Any]:
    outcomes = np.empty(len(tallies), OUTCOME)
    # Safe squares left over stand in the place of GUESS, so the last place in use is the answer.
    outcomes["technique"] = ((tallies > 0) * np.arange(GUESS + 1)).max(axis=1)
    for technique in (Technique.PAIR, Technique.SEARCH, Technique.COUNT):
        outcomes[f"{technique}_rounds"] = tallies[:, technique]
    return outcomes


def _play_out(
    numbers: NDArray[np.int8], start: int, hardest: Technique
) -> tuple[Position, NDArray[np.int64]]:
    """Play one board to the end, doing for the kernel what it cannot: `count`, and allocating."""
    height, width = numbers.shape
    position, hidden = new_position(width, height), with_margin(numbers)
    diagram = new_diagram(position)
    mine_count = int(np.count_nonzero(numbers < 0))
    tally = np.zeros(_SAFE_LEFT + 1, np.int64)
    tally[_SAFE_LEFT] = numbers.size - mine_count
    verdicts, technique = {start: False}, SINGLE
    while True:
        for index, (cell, mine) in enumerate(verdicts.items()):
            position.cells["verdict"][cell] = MINE if mine else SAFE
            position.queues[FOUND, index] = cell
        position.lengths[FOUND] += len(verdicts)
        end = _play(
            position, diagram, hidden, technique if verdicts else GUESS, int(hardest), tally
        )
        verdicts, technique = {}, COUNT
        if end < 0:
            diagram = after_failure(position, diagram, end)
        elif end == _WRONG:
            raise AssertionError("the player made a false deduction, which is a bug in minebank")
        elif end != _PAUSED:
            if end == _STUCK and hardest >= COUNT:
                verdicts = by_count(position, diagram, mine_count)
            if not verdicts:
                return position, tally


@kernel
def _play(
    position: Position,
    diagram: Diagram,
    numbers: NDArray[np.int8],
    technique: int,
    hardest: int,
    tally: NDArray[np.int64],
) -> int:
    """Apply the round that `technique` has queued, if it is not GUESS, and play on from there."""
    pause_at = tally[SEARCH] + _SEARCHES_A_CALL
    while True:
        if technique != GUESS:
            tally[technique] += 1
            for index in range(position.lengths[FOUND]):
                cell = np.int64(position.queues[FOUND, index])
                if (position.cells[cell].verdict == MINE) != (numbers[cell] < 0):
                    return _WRONG
                position.cells[cell].settled_by = technique
                settle(position, int(cell), numbers[cell])
                tally[_SAFE_LEFT] -= numbers[cell] >= 0
            empty_queue(position, np.int64(FOUND).item())
        if tally[_SAFE_LEFT] == 0:
            return _WON
        if tally[SEARCH] == pause_at:
            return _PAUSED
        technique = find_round(position, diagram, hardest)
        if technique == GUESS:
            return _STUCK
        if technique < 0:
            return technique


@kernel
def _play_each(
    position: Position,
    diagram: Diagram,
    blank: NDArray[Any],
    numbers: NDArray[np.int8],
    starts: NDArray[np.int64],
    hardest: int,
    tallies: NDArray[np.int64],
    ends: NDArray[np.int64],
) -> None:
    for board in range(len(starts)):
        for cell in range(len(blank)):
            position.cells[cell] = blank[cell]
        for queue in range(FOUND):
            position.lengths[queue] = 0
        position.cells[starts[board]].verdict = SAFE
        position.queues[FOUND, 0], position.lengths[FOUND] = starts[board], 1
        opening = np.int64(SINGLE).item()  # a constant would compile a second copy of _play
        ends[board] = _play(position, diagram, numbers[board], opening, hardest, tallies[board])

"""Rating a board: the player wins it stall by stall, always by the lowest tier that helps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Technique
from minebank.engine.difficulty.facts import KERNEL_RATING, RATING
from minebank.engine.difficulty.opened import opened_tenths
from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.difficulty.rating import par_of, rating_of
from minebank.engine.difficulty.stalls import UP_TO_TIER, find_stall
from minebank.engine.difficulty.tally import Tally, add_stall, clear_tally
from minebank.engine.difficulty.zini import Clicks, count_clicks
from minebank.engine.grids.grid import Grid
from minebank.engine.links import Links, cell_at, cells_of
from minebank.engine.minefield import load_layout
from minebank.engine.native.intrinsics import keep_apart, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.scratch import Scratch, number, part
from minebank.engine.packing import Packed, pack
from minebank.engine.player.position import NO_ROOM, Position, copy_stall, drop_spent_clues
from minebank.engine.player.solving import (
    NO_START,
    OUTCOME,
    WRONG,
    Play,
    begin,
    finish_by_rounds,
    play_each,
    play_on,
    write_rounds,
    write_scores,
)
from minebank.engine.scores import find_patches, flood

_PATTERNS = len(Pattern)
_NO_GRADE = -1  # in place of the hardest technique
_RECORD, _KERNEL_RECORD = (
    np.dtype([("rating", rating), ("outcome", OUTCOME)]) for rating in (RATING, KERNEL_RATING)
)
_opened_tenths = inlined(opened_tenths)


class Rater(Scratch):
    """Make it with `extra=room * BYTES_A_NODE`, and set `play.diagram.room`."""

    # What `play_stalls` finds. The tier is 0 if the board needs a guess, or a tier too high.
    tally = part(Tally)
    first_stall = number()
    # What `add_scores` adds. Par and the rating are in hundredths, and `opened` in tenths.
    bbbv = number()
    openings = number()
    zini = number()
    first_click = number()
    opened = number()
    par = number()
    rating = number()

    clicks = part(Clicks)
    play = part(Play)


class _Replayer(Scratch):
    """Rating and grading play alike up to the first stall, so that is kept for the second."""

    stalled = part(Position)
    rater = part(Rater)


def rate_many(
    packed: Packed,
    grid: Grid,
    start_x: NDArray[np.integer[Any]],
    start_y: NDArray[np.integer[Any]],
    top_tier: int = TOP_TIER,
    unplayed: dict[int, str] | None = None,
) -> NDArray[np.void]:
    """Return a RATING for each packed layout, played from its start. See `play_each`."""
    ratings, _ = rate_and_solve(packed, grid, start_x, start_y, None, False, unplayed, top_tier)
    return ratings.copy()


def rate_and_solve(
    packed: Packed,
    grid: Grid,
    start_x: NDArray[np.integer[Any]],
    start_y: NDArray[np.integer[Any]],
    hardest: Technique | None,
    islands: bool,
    unplayed: dict[int, str] | None,
    top_tier: int = TOP_TIER,
) -> list[NDArray[np.void]]:
    """Return each board's RATING, and its OUTCOME, which means nothing without `hardest`."""
    records, starts = np.zeros(len(packed), _RECORD), np.stack([start_x, start_y], axis=1)
    options = top_tier, _NO_GRADE if hardest is None else hardest, islands
    results = records.view(_KERNEL_RECORD)
    play_each(_Replayer, _rate_each, packed, grid, starts, results, options, unplayed)
    return [records["rating"], records["outcome"]]


def rate_board(board: Board) -> np.void:
    """Return the RATING of a board that has a start."""
    x, y = np.array([board.start]).T
    rating: np.void = rate_many(pack(board.layout[None]), board.grid, x, y)[0]
    return rating


@kernel
def _rate_each(
    replayer: _Replayer,
    room: int,
    links: Links,
    packed: Packed,
    starts: NDArray[np.int64],
    records: NDArray[Any],
    top_tier: int,
    hardest: int,
    islands: int,
) -> int:
    rater, play = replayer.rater, replayer.rater.play
    play.diagram.room = room
    for board in range(len(records)):
        x, y, record = starts[board, 0], starts[board, 1], records[board]
        load_layout(play.field, links, packed[board])
        if x == NO_START:
            find_patches(rater.clicks.patches, play.field)
            write_scores(rater.clicks.patches, play.field, islands, record.outcome)
            continue
        failure = _play_both_ways(replayer, x, y, top_tier, hardest)
        if failure:
            return board if board and failure == NO_ROOM else failure
        add_scores(rater, x, y)
        write_rating(rater, record.rating)
        write_scores(rater.clicks.patches, play.field, islands, record.outcome)
        write_rounds(play, record.outcome)
    return len(records)


@inlined
def _play_both_ways(replayer: _Replayer, x: int, y: int, top_tier: int, hardest: int) -> int:
    play = replayer.rater.play
    begin(play, x, y)
    cells, safe_left = cells_of(play.field.width, play.field.height), play.safe_left
    copy_stall(play.position, replayer.stalled, cells)
    failure = _finish_by_stalls(replayer.rater, top_tier)
    if failure or hardest == _NO_GRADE:
        return failure
    copy_stall(replayer.stalled, play.position, cells)
    play.safe_left = safe_left
    return finish_by_rounds(play, hardest)


@inlined
def write_rating(rater: Rater, record: Any) -> None:
    tally = rater.tally
    record.bbbv, record.openings, record.zini = rater.bbbv, rater.openings, rater.zini
    record.first_click, record.opened = rater.first_click, rater.opened / 10
    record.par_seconds = rater.par / 100
    if tally.tier:
        record.tier, record.stalls, record.lessons = tally.tier, tally.stalls, tally.lessons
        record.first_stall, record.rating = rater.first_stall, rater.rating / 100
        for pattern in range(1, _PATTERNS):
            record.offers[pattern - 1] = tally.offers[pattern]


@inlined
def rate(rater: Rater, links: Links, packed: Any, x: int, y: int, top_tier: int) -> int:
    """Find out all about a packed layout and its start. Return 0, or a failure such as NO_ROOM."""
    load_layout(rater.play.field, links, packed)
    failure = play_stalls(rater, x, y, top_tier)
    add_scores(rater, x, y)
    return failure


@subkernel
def play_stalls(rater: Rater, x: int, y: int, top_tier: int) -> int:
    """Play the layout in `play.field` with patterns up to a tier. Return 0, or a failure."""
    keep_apart()
    begin(rater.play, x, y)
    return _finish_by_stalls(rater, top_tier)


@inlined
def _finish_by_stalls(rater: Rater, top_tier: int) -> int:
    play, position, field = rater.play, rater.play.position, rater.play.field
    rater.first_stall = field.links.cell_count - field.mines - play.safe_left
    clear_tally(rater.tally)
    while play.safe_left:
        drop_spent_clues(position)
        offered = find_stall(position, play.diagram, field.mines, UP_TO_TIER[top_tier])
        if offered <= 0:
            rater.tally.tier = 0
            return offered
        add_stall(rater.tally, position, offered)
        play_on(play, wide(0))
    return WRONG if play.wrong else 0


@subkernel
def add_scores(rater: Rater, x: int, y: int) -> None:
    keep_apart()
    field, patches = rater.play.field, rater.clicks.patches
    rater.zini = count_clicks(rater.clicks, field)
    rater.bbbv, rater.openings = patches.bbbv, patches.openings
    rater.par = par_of(field.width, field.height, rater.bbbv, rater.zini, rater.openings)
    rater.rating = rating_of(rater.par, rater.tally.thought)
    start, revealed = cell_at(field.width, x, y), 1
    if field.numbers[start] == 0:
        revealed = 0
        for index in range(flood(patches, field, start)):
            revealed += field.numbers[patches.reached[index]] >= 0
    rater.first_click = revealed
    rater.opened = _opened_tenths(revealed, field.links.cell_count - field.mines)

"""Rating a board: the player wins it stall by stall, always by the lowest tier that helps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.facts import RATING
from minebank.engine.difficulty.patterns import OFFERED, TOP_TIER, Pattern
from minebank.engine.difficulty.rating import par_of, rating_of, thought_of
from minebank.engine.difficulty.stalls import TIER_OF, UP_TO_TIER, find_stall
from minebank.engine.difficulty.zini import Clicks, count_clicks
from minebank.engine.grid import cell_at, load_layout
from minebank.engine.native.intrinsics import keep_apart, lowest_bit, ones, wide
from minebank.engine.native.jit import inlined, kernel, subkernel
from minebank.engine.native.scratch import Scratch, array, number, part
from minebank.engine.packing import Packed
from minebank.engine.player.position import NO_ROOM, drop_spent_clues
from minebank.engine.player.solving import WRONG, Play, begin, play_each, play_on
from minebank.engine.scores import flood

_PATTERNS = len(Pattern)
_SINGLE, _ONE_TWO = 1 << Pattern.SINGLE, 1 << Pattern.ONE_TWO
_RUNS = 1 << Pattern.ONE_TWO_ONE | 1 << Pattern.ONE_TWO_TWO_ONE

# RATING, with the stalls that offer each pattern as one array.
_ALL: Any = RATING.fields
_FIELDS: Any = {name: place for name, place in _ALL.items() if not name.startswith("stalls_")}
_FIELDS["offers"] = ("i4", len(OFFERED)), _ALL[OFFERED[0].column][1]
_RECORD = np.dtype(_FIELDS)


class Rater(Scratch):
    """Make it with `extra=room * BYTES_A_NODE`, and set `play.diagram.room`."""

    # What `play_stalls` finds. The tier is 0 if the board needs a guess, or a tier too high.
    tier = number()
    stalls = number()
    offers = array(np.int64, _PATTERNS)  # the stalls that offer each pattern
    lessons = number()
    thought = number()
    first_stall = number()
    # What `add_scores` adds. Par and the rating are in hundredths.
    bbbv = number()
    openings = number()
    zini = number()
    opened = number()
    par = number()
    rating = number()

    clicks = part(Clicks)
    play = part(Play)


def rate_many(
    packed: Packed,
    width: int,
    height: int,
    start_x: NDArray[np.integer[Any]],
    start_y: NDArray[np.integer[Any]],
    top_tier: int = TOP_TIER,
) -> NDArray[np.void]:
    """Return a RATING for each packed layout, played from its start."""
    ratings, starts = np.zeros(len(packed), RATING), np.stack([start_x, start_y], axis=1)
    play_each(Rater, _rate_each, packed, (width, height), starts, top_tier, ratings.view(_RECORD))
    return ratings


@kernel
def _rate_each(
    rater: Rater,
    room: int,
    packed: Packed,
    width: int,
    height: int,
    starts: NDArray[np.int64],
    top_tier: int,
    ratings: NDArray[Any],
) -> int:
    rater.play.diagram.room = room
    for board in range(len(ratings)):
        x, y, record = starts[board, 0], starts[board, 1], ratings[board]
        failure = rate(rater, packed[board], width, height, x, y, top_tier)
        if failure:
            return board if board and failure == NO_ROOM else failure
        record.bbbv, record.openings, record.zini = rater.bbbv, rater.openings, rater.zini
        record.opened, record.par_seconds = rater.opened, rater.par / 100
        if rater.tier:
            record.tier, record.stalls, record.lessons = rater.tier, rater.stalls, rater.lessons
            record.first_stall, record.rating = rater.first_stall, rater.rating / 100
            for pattern in range(1, _PATTERNS):
                record.offers[pattern - 1] = rater.offers[pattern]
    return len(ratings)


@inlined
def rate(rater: Rater, packed: Any, width: int, height: int, x: int, y: int, top_tier: int) -> int:
    """Find out all about a packed layout and its start. Return 0, or a failure such as NO_ROOM."""
    load_layout(rater.play.grid, packed, width, height)
    failure = play_stalls(rater, x, y, top_tier)
    add_scores(rater, x, y)
    return failure


@subkernel
def play_stalls(rater: Rater, x: int, y: int, top_tier: int) -> int:
    """Play the layout in `play.grid` with patterns up to a tier. Return 0, or a failure."""
    keep_apart()
    play, position, grid = rater.play, rater.play.position, rater.play.grid
    begin(play, x, y)
    rater.first_stall = grid.width * grid.height - grid.mines - play.safe_left
    rater.tier = rater.stalls = rater.thought = 0
    for pattern in range(_PATTERNS):
        rater.offers[pattern] = 0
    top, alone = 1, _SINGLE
    while play.safe_left:
        drop_spent_clues(position)
        offered = find_stall(position, play.diagram, grid.mines, UP_TO_TIER[top_tier])
        if offered <= 0:
            return offered
        tier = TIER_OF[lowest_bit(offered)]
        top = max(top, tier)
        rater.stalls += 1
        rater.thought += thought_of(tier, position.live_count, position.found_count)
        for pattern in range(_PATTERNS):
            rater.offers[pattern] += offered >> pattern & 1
        lesson = offered & ~_ONE_TWO if offered & _RUNS else offered
        alone |= lesson if ones(lesson) == 1 else 0
        play_on(play, wide(0))
    rater.tier, rater.lessons = top, alone & ~UP_TO_TIER[top - 1]
    return WRONG if play.wrong else 0


@subkernel
def add_scores(rater: Rater, x: int, y: int) -> None:
    keep_apart()
    grid, patches = rater.play.grid, rater.clicks.patches
    rater.zini = count_clicks(rater.clicks, grid)
    rater.bbbv, rater.openings = patches.bbbv, patches.openings
    rater.par = par_of(grid.width, grid.height, rater.bbbv, rater.zini, rater.openings)
    rater.rating = rating_of(rater.par, rater.thought)
    start, rater.opened = cell_at(grid.width, x, y), 1
    if grid.numbers[start] == 0:
        rater.opened = 0
        for index in range(flood(patches, grid, start)):
            rater.opened += grid.numbers[patches.reached[index]] >= 0

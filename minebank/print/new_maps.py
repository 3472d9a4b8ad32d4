"""Making guess-free maps, each proved by both solvers."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Board, Technique
from minebank.engine.errors import JobFailedError, TooHardError
from minebank.engine.grading import grade_packed
from minebank.engine.grids.grid import plain_grid
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.engine.packing import mirror_keys, pack
from minebank.engine.player import solve
from minebank.formats.labels import label
from minebank.pipeline.bank.rows import board_of, make_rows
from minebank.pipeline.generation.generate import generate_rows
from minebank.pipeline.number_text import counted
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import Span
from minebank.print.unlike import are_unlike, most_unlike
from minebank.print.words import too_few

_MOST_ENUMERATED = 20_000
_SPARES, _FEWEST_SPARES = 10, 100  # for each map, and for each start


def new_maps(settings: Settings, count: int | None, as_drawn: bool) -> list[Board]:
    """Return the first maps that the seed gives, with others in place of those that are alike."""
    assert settings.seed is not None
    existing = _count_existing(settings)
    boards = _generated(settings)[:count]
    if not (as_drawn or are_unlike(boards)):
        boards = most_unlike(boards, _spares(settings, existing), settings.seed)
    for board in boards:
        if solve(board, settings.logic.hardest).technique == Technique.GUESS:
            raise JobFailedError(f"the two solvers disagree on {board!r}; please report this bug")
    return boards


def _generated(settings: Settings) -> list[Board]:
    return [board_of(row) for row in generate_rows(settings)]


def _spares(settings: Settings, existing: int | None) -> list[Board]:
    """Return more maps, and those of their mirror images that have the same start."""
    low, high = settings.per_start
    wanted = max(_SPARES * high, _FEWEST_SPARES)
    boards = _generated(replace(settings, per_start=Span(low, min(wanted, existing or wanted))))
    spares = []
    for x, y in settings.start_squares:
        layouts = np.array([board.layout for board in boards if board.start == (x, y)])
        start = np.zeros_like(layouts[:1])
        start[0, y, x] = True
        pairs = zip(_mirrored(layouts), _mirrored(start), strict=True)
        images = np.concatenate([image for image, moved in pairs if np.array_equal(moved, start)])
        spares += [Board(layout, (x, y)) for layout in images[_fit(images, (x, y), settings)]]
    return spares


def _mirrored(layouts: NDArray[np.bool_]) -> list[NDArray[np.bool_]]:
    sides = layouts, layouts.swapaxes(1, 2)
    return [np.rot90(side, turns, (1, 2)) for side in sides for turns in range(4)]


def _fit(layouts: NDArray[np.bool_], start: Square, settings: Settings) -> NDArray[np.bool_]:
    """Return which layouts need no guess and pass the filters."""
    xs, ys = (np.full(len(layouts), each) for each in start)
    hardest, rated = settings.logic.hardest, settings.filters.rated
    packed = pack(layouts)
    facts, unplayed = grade_packed(packed, settings.grid, xs, ys, hardest=hardest, rated=rated)
    if unplayed:
        raise TooHardError(unplayed[min(unplayed)])
    columns = {name: facts[name] for name in facts.dtype.names or ()}
    rows = make_rows(settings.grid, packed, start_x=xs, start_y=ys, **columns)
    return settings.allowed.matches(rows)


def _count_existing(settings: Settings) -> int | None:
    """Where every layout can be tried, return how many maps there are, or refuse if too few."""
    width, height = settings.size
    start, *other_starts = settings.start_squares
    clear = {start, *plain_grid(width, height).neighbours(start)}
    free = [at for at in range(width * height) if (at % width, at // width) not in clear]
    if other_starts or math.comb(len(free), settings.mines) > _MOST_ENUMERATED:
        return None

    mines = np.array(list(combinations(free, settings.mines)))
    layouts = np.zeros((len(mines), height, width), np.bool_)
    np.put_along_axis(layouts.reshape(len(mines), -1), mines, True, axis=1)
    kept = layouts[_fit(layouts, start, settings)]
    existing = len(np.unique(mirror_keys(pack(kept), plain_grid(width, height))))
    if existing < settings.per_start.low:
        what = (
            f"{settings.size_text} with {counted(settings.mines, 'hazard')}, from "
            f"{label(start, height)} and with these settings, has"
        )
        raise JobFailedError(
            f"{too_few(what, existing, 'guess-free map')}, or use a larger {option('size')}"
        )
    return existing

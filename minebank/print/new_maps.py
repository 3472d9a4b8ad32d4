"""Making guess-free maps, each proved by both solvers."""

import math
from itertools import combinations

import numpy as np

from minebank.engine.board import Board, Technique, neighbours
from minebank.engine.difficulty.facts import RATED
from minebank.engine.difficulty.rater import rate_many
from minebank.engine.errors import JobFailedError
from minebank.engine.options import option
from minebank.engine.packing import mirror_keys, pack
from minebank.engine.player import solve, solve_many
from minebank.engine.scores import score_many
from minebank.formats.labels import label
from minebank.pipeline.bank.rows import board_of
from minebank.pipeline.generation.generate import generate_rows
from minebank.pipeline.number_text import counted
from minebank.pipeline.settings.model import Settings
from minebank.print.words import too_few

_MOST_ENUMERATED = 20_000


def new_maps(settings: Settings) -> list[Board]:
    _check_enough_exist(settings)

    boards = [board_of(row) for row in generate_rows(settings)]
    for board in boards:
        if solve(board, settings.logic.hardest).technique == Technique.GUESS:
            raise JobFailedError(f"the two solvers disagree on {board!r}; please report this bug")
    return boards


def _check_enough_exist(settings: Settings) -> None:
    """Where every layout can be tried, say exactly how many maps there are to be had."""
    width, height = settings.size
    (x, y), *other_starts = settings.start_squares
    clear = {(x, y), *neighbours((x, y), width, height)}
    free = [at for at in range(width * height) if (at % width, at // width) not in clear]
    if other_starts or math.comb(len(free), settings.mines) > _MOST_ENUMERATED:
        return

    mines = np.array(list(combinations(free, settings.mines)))
    layouts = np.zeros((len(mines), height, width), np.bool_)
    np.put_along_axis(layouts.reshape(len(mines), -1), mines, True, axis=1)
    starts = np.full(len(mines), x), np.full(len(mines), y)
    technique = solve_many(layouts, *starts, settings.logic.hardest)["technique"]
    facts = {"bbbv": score_many(layouts)["bbbv"], "technique": technique}
    if settings.filters.rated:
        ratings = rate_many(pack(layouts), width, height, *starts)
        facts |= {fact.name: ratings[fact.name] for fact in RATED}
    kept = settings.allowed.matches(facts)
    existing = len(np.unique(mirror_keys(pack(layouts[kept]), width, height)))
    if existing < settings.per_start.low:
        what = (
            f"{settings.size_text} with {counted(settings.mines, 'hazard')}, from "
            f"{label((x, y), height)} and with these settings, has"
        )
        raise JobFailedError(
            f"{too_few(what, existing, 'guess-free map')}, or use a larger {option('size')}"
        )

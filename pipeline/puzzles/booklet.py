"""Collecting unlike puzzles, from easy to hard, and knowing when to give up."""

import math
import time
from collections.abc import Callable, Iterator

from minebank.engine.errors import JobFailedError, TooHardError
from minebank.engine.options import option
from minebank.engine.puzzles.givens import Solved
from minebank.engine.puzzles.solving import candidates
from minebank.pipeline.number_text import counted
from minebank.pipeline.packs.likeness import Taken
from minebank.pipeline.puzzles.settings import PuzzleSettings, usual_mines

# A search ends after so much work with no new puzzle. It never changes which puzzles come.
_PATIENCE = 30_000_000  # about a second
_PATIENCE_A_SQUARE_PAIR = 200  # so that a large grid gets some tries too
_MOST_PATIENT = 5  # times as long, once puzzles are known to exist
_MOST_ALIKE = 2000  # in a row


def make_booklet(
    settings: PuzzleSettings, progress: Callable[[int, int], None] | None = None
) -> list[Solved]:
    """Return the puzzles by tier, and within a tier by the thought that their stalls take."""
    taken, booklet = Taken(), []
    limit = math.inf if settings.max_seconds is None else settings.max_seconds
    deadline = time.monotonic() + limit
    for tier in settings.counts:
        for puzzle in _of_tier(settings, tier, taken):
            booklet += [puzzle] if puzzle else []
            if progress and puzzle:
                progress(len(booklet), settings.count)
            if len(booklet) < settings.count and time.monotonic() > deadline:
                raise JobFailedError(
                    f"time ran out after {len(booklet)} of {counted(settings.count, 'puzzle')}; "
                    f"raise {option('max_seconds')}, or lower {option('count')} or {option('size')}"
                )
    return sorted(booklet, key=lambda puzzle: (puzzle.tier, puzzle.thought))


def _of_tier(settings: PuzzleSettings, tier: int, taken: Taken) -> Iterator[Solved | None]:
    """Yield a tier's share of the puzzles, and None now and then while it searches."""
    patience = max(_PATIENCE, _PATIENCE_A_SQUARE_PAIR * math.prod(settings.size) ** 2)
    stream = candidates(settings.size, settings.mines, tier, settings.teaches, settings.seed)
    found = wasted = alike = 0
    while found < settings.counts[tier]:
        try:
            puzzle, work = next(stream)
        except TooHardError as error:
            raise TooHardError(
                f"puzzles of tier {tier} are too tangled to prove at this size; "
                f"lower {option('size')} or {option('tier')}"
            ) from error
        if puzzle and not taken.has_like(puzzle.layout):
            taken.add(puzzle.layout)
            found, wasted, alike = found + 1, 0, 0
            yield puzzle
            continue
        wasted, alike = wasted + work, alike + bool(puzzle)
        if alike > _MOST_ALIKE or wasted > patience * (_MOST_PATIENT if found else 1):
            raise JobFailedError(_advice(settings, tier, found, alike > 0))
        yield None


def _advice(settings: PuzzleSettings, tier: int, found: int, some_alike: bool) -> str:
    (width, height), usual = settings.size, usual_mines(settings.size)
    kind = f"of tier {tier}" if settings.teaches is None else f"that teach {settings.teaches}"
    where = f"{kind} on {width}x{height} with {counted(settings.mines, 'mine')}"
    cures = [f"a larger {option('size')}"]
    if not usual / 1.25 <= settings.mines <= usual * 1.25:
        cures.insert(0, option("mines", usual))
    if found or some_alike:
        why = "the others are too like those already made" if some_alike else "they are rare"
        fault = f"found only {found} of the {settings.counts[tier]} puzzles {where}: {why}"
        cures.append(f"a lower {option('count')}")
    else:
        fault = f"found no puzzles {where}"
        cures.append(f"another {option('tier' if settings.teaches is None else 'teaches')}")
    return f"{fault}; try {', or '.join(cures)}"

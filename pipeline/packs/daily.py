"""Choosing a board for each date, from the plan, the seed and the date alone.

No date may look at another, and yet no layout may repeat. Where layouts are so many that none will
ever be drawn twice, each date draws its own. Otherwise the weekdays are dealt decks with no layout
in common, whatever dates are asked for, and a date takes the card of its week.

A plan and a seed give the same boards for ever, so the numbers here cannot change.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from minebank.engine.errors import JobFailedError
from minebank.engine.grids.grid import Grid
from minebank.engine.packing import mirror_keys
from minebank.pipeline.bank.rows import Rows, join
from minebank.pipeline.generation.advice import crowded_advice
from minebank.pipeline.number_text import counted
from minebank.pipeline.packs.candidates import Source, keyed
from minebank.pipeline.packs.rules import Rules, naming
from minebank.pipeline.pool import Workers

_COUNTLESS = 2**64  # layouts
_DECK_WEEKS = 2610  # 50 years
_DECK_BUDGETS = 3
_DECK_BATCH, _WALKED_BATCH, _DATE_BATCH = 512, 16, 4
_SHORT_DECK = 522  # 10 years
_WIDEN = "Use a larger size, more mines or wider filters."


def fill_dates(
    week: Sequence[Rules],
    dates: Sequence[date],
    seed: int,
    workers: Workers,
    progress: Callable[[int, int], None],
    again: Sequence[date] = (),
) -> tuple[list[Rows], list[str]]:
    """Return one rated row for each date, then for each to draw `again`, and any warnings."""
    progress(0, len(dates))
    decks = _deal_decks(week, seed, workers)
    for weekday, deck in decks.items():
        if (asked := sum(day.weekday() == weekday for day in dates)) > len(deck):
            with naming(f"{week[weekday].title} cannot be filled"):
                raise JobFailedError(
                    f"it needs {counted(asked, 'board')}, and only {len(deck):,} turned up that no "
                    f"other weekday has. {crowded_advice(week[weekday].settings) or _WIDEN}"
                )
    rows = []
    for day in (*dates, *again):
        if (weekday := day.weekday()) in decks:
            card = (day.toordinal() - 1) // 7 % len(decks[weekday])
            rows.append(decks[weekday][card : card + 1])
        else:
            rows.append(_draw_one(week[weekday], keyed(seed, day.isoformat()), workers))
        progress(min(len(rows), len(dates)), len(dates))
    warnings = [
        f"Only {counted(len(deck), 'board')} turned up for {week[weekday].title}, so the calendar "
        f"cannot run for more than {counted(len(deck), 'week')}. A larger size, more mines or "
        "wider filters give more."
        for weekday, deck in decks.items()
        if len(deck) < _SHORT_DECK
    ]
    return rows, warnings


def _draw_one(rules: Rules, seed: int, workers: Workers) -> Rows:
    source = Source(rules, seed, workers)
    with naming(f"{rules.title} cannot be filled"):
        most = 1 if source.walks else _DATE_BATCH
        while not len(rows := source.batch(most)):
            if source.exhausted:
                raise JobFailedError(f"no board turned up. {source.advice()}")
            most = min(2 * most, _WALKED_BATCH if source.walks else _DECK_BATCH)
    place = keyed(seed, "choice") % len(rows)
    return rows[place : place + 1]


def _deal_decks(week: Sequence[Rules], seed: int, workers: Workers) -> dict[int, Rows]:
    """Return a deck for each weekday that needs one. They take turns, for fair shares."""
    stocks = {
        weekday: _stock(rules, keyed(seed, "deck", weekday), workers)
        for weekday, rules in enumerate(week)
        if min(math.comb(rules.settings.grid.cell_count, n) for n in rules.mines) < _COUNTLESS
    }
    hands: dict[int, list[int]] = {weekday: [] for weekday in stocks}
    taken: set[int] = set()
    turns = {day: _untaken(stocks[day], week[day].settings.grid, taken) for day in stocks}
    for _ in range(_DECK_WEEKS):
        for weekday, turn in turns.items():
            if (place := next(turn, None)) is not None:
                hands[weekday].append(place)
    return {weekday: stocks[weekday][hand] for weekday, hand in hands.items()}


def _untaken(rows: Rows, grid: Grid, taken: set[int]) -> Iterator[int]:
    for place, key in enumerate(mirror_keys(rows["mines"], grid).tolist()):
        if key not in taken:
            taken.add(key)
            yield place


def _stock(rules: Rules, seed: int, workers: Workers) -> Rows:
    """Return a weekday's boards, shuffled by the seed so that no board points to the next."""
    source, batches, count = Source(rules, seed, workers), [], 0
    with naming(f"{rules.title} cannot be filled"):
        while count < _DECK_WEEKS and source.spent < _DECK_BUDGETS and not source.exhausted:
            batches.append(source.batch(_WALKED_BATCH if source.walks else _DECK_BATCH))
            count += len(batches[-1])
        if not count:
            raise JobFailedError(f"no board turned up. {source.advice()}")
    return join(batches)[sorted(range(count), key=lambda place: keyed(seed, "order", place))]

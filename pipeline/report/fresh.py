"""Fresh boards from a bank's settings, in groups with the bank's own boards from the same start.

How many are drawn is counted in candidates, never by the clock, so a report can be repeated.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from minebank.pipeline.bank.rating import most_rated, rated_or_blank
from minebank.pipeline.bank.rows import Rows, evenly, unrated
from minebank.pipeline.generation.loop import draw
from minebank.pipeline.generation.plan import Plan, recipe_for
from minebank.pipeline.generation.workers import workers_for
from minebank.pipeline.report.tally import Tally
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import SEED_LIMIT, Span

MOST_ALIKE = 8  # boards from one source in a group; more add next to no power

_MOST_BOARDS, _MOST_SQUARES = 20_000, 10_000_000
_WORK_UNITS = Span(16, 400)  # the work to plan for: a quarter of the bank's own, within these
_SPARE_BOARDS = 10
_OVERRUN = 3  # times the planned candidates, after which groups that lack boards are left out


@dataclass(frozen=True)
class Groups:
    """Rows indexed [member, group], from the bank and fresh. One of the two has a single member."""

    bank: Rows
    fresh: Rows
    starts: NDArray[np.int64]  # each group's place in the metadata's starts

    @cached_property
    def rated(self) -> "Groups":
        """These groups, rated. Of too many, evenly spaced pairs stand in, chosen by place alone."""
        bank, fresh, starts = self.bank, self.fresh, self.starts
        most = most_rated(int(fresh["width"][0, 0]), int(fresh["height"][0, 0]))
        if bank.size + fresh.size > most:
            chosen = evenly(most // 2, len(starts))
            alike = max(most // len(chosen) - 1, 1)
            bank, fresh, starts = bank[:alike, chosen], fresh[:alike, chosen], starts[chosen]
        bank, fresh = (rated_or_blank(rows.ravel()).reshape(rows.shape) for rows in (bank, fresh))
        return Groups(bank, fresh, starts)


def fresh_seed(seed: int) -> int:
    """Return a seed that follows from a bank's, and is above any that a bank or a pilot has."""
    digest = hashlib.sha256(f"report {seed}".encode()).digest()
    return 2 * SEED_LIMIT + int.from_bytes(digest[:6])


def fresh_groups(tally: Tally, settings: Settings, workers: int | None) -> Groups:
    metadata, settings = tally.metadata, replace(settings, rated=False)
    recipe = recipe_for(settings, fresh_seed(settings.seed or 0), metadata.proposals)
    plan = Plan(replace(settings, workers=workers), recipe)
    least, most = (units * plan.work_unit for units in _WORK_UNITS)
    candidates = min(max(metadata.candidates // 4, least), most)
    rate = tally.boards / max(metadata.candidates, tally.boards)
    boards = max(min(int(candidates * rate), _MOST_BOARDS, _MOST_SQUARES // tally.mines.size), 1)

    counts = np.bincount(tally.sample_starts, minlength=len(metadata.starts))
    usual = int(np.median(counts[counts > 0]))
    from_bank = min(-(-len(tally.sample) // boards), MOST_ALIKE, usual)
    from_fresh = min(max(boards // len(tally.sample), 1), MOST_ALIKE)
    members = _cut(counts, from_bank)
    members = members[:, evenly(boards // from_fresh, members.shape[1])]
    starts = tally.sample_starts[members[0]]

    wanted = from_fresh * np.bincount(starts, minlength=len(counts))
    squares = [start.square for start in metadata.starts]
    # Starts share the work by what their boards cost the bank, since some are far rarer.
    costs = wanted * [(start.candidates + 1) / (start.count + 1) for start in metadata.starts]
    limits = np.ceil(_OVERRUN * candidates * costs / costs.sum()).astype(np.int64)
    spare = min(int(_SPARE_BOARDS / rate), _OVERRUN * candidates // np.count_nonzero(wanted))
    limits += spare  # for the unlucky among starts that want few boards
    with workers_for(plan.settings) as pool:
        rows, loop = draw(recipe, squares, wanted, limits, pool)
    drawn = loop.counters["count"]
    filled = _ranks(starts) < drawn[starts] // from_fresh
    fresh = unrated(rows)[_cut(drawn, from_fresh)]
    return Groups(tally.sample[members[:, filled]], fresh, starts[filled])


def _cut(counts: NDArray[np.int64], members: int) -> NDArray[np.int64]:
    """Cut runs of these lengths into whole groups. Return the places, as [member, group]."""
    firsts = np.cumsum(counts) - counts
    runs = zip(firsts, counts - counts % members, strict=True)
    return (
        np.concatenate([first + np.arange(count) for first, count in runs]).reshape(-1, members).T
    )


def _ranks(starts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Number the entries of each start from 0. The starts are in order."""
    return np.arange(len(starts)) - np.searchsorted(starts, starts)

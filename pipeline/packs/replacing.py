"""Replacing single levels of a campaign whose chapters are filled.

A replacement looks only at the chapters and at the tables before it, so more can be added. Ratings
are in whole hundredths here. The numbers cannot change: a plan and a seed give the same levels for
ever.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from minebank.engine.difficulty.patterns import OFFERED, Pattern
from minebank.engine.errors import BadInputError, JobFailedError, MinebankError
from minebank.pipeline.bank.rows import Rows, board_of
from minebank.pipeline.packs.campaign import Level, hundredths, taught_by
from minebank.pipeline.packs.candidates import Source, keyed
from minebank.pipeline.packs.likeness import Taken
from minebank.pipeline.packs.plans import CampaignPlan, Replacement
from minebank.pipeline.packs.rules import naming
from minebank.pipeline.pool import Workers
from minebank.pipeline.settings.parse import Span

_BATCH, _WALKED_BATCH = 128, 8
_BATCHES, _WALKED_BATCHES, _BUDGETS = 32, 12, 2  # the most for one number of mines
_NEAR, _FAR = 25, 100  # from the target: the search ends at the first, and fails past the second
_TRIAL = 0.25  # of the full effort, for trying out advice
_OTHER_MINES = 10, 20, 35, 50  # percent more, or fewer, to try out


class _Found(NamedTuple):
    miss: int  # its rating, less the target
    row: Rows


def replace_levels(
    plan: CampaignPlan,
    levels: Sequence[Level],
    seed: int,
    taken: Taken,
    workers: Workers,
    progress: Callable[[int], None],
) -> list[Level]:
    """Apply the plan's replacements in order. `taken` keeps every layout that a level ever had."""
    levels, taught = list(levels), list(taught_by(plan.chapters))
    for done, one in enumerate(plan.replacements, len(levels) + 1):
        old = levels[one.level - 1]
        earlier = [*old.labels.get("replaces", ()), old.row["id"][0].decode()]
        if one.id not in (None, earlier[-1]):
            why = "an earlier table has replaced" if one.id in earlier else "this level never had"
            raise BadInputError(
                f"{one.rules.title} is for the board {one.id}, which {why}; take the table out, or "
                "its id to replace the level anyway"
            )
        own_seed = keyed(seed, "replace", one.level, len(earlier))
        allowed = taught[one.chapter] if one.taught_only else OFFERED
        with naming(f"{one.rules.title} cannot be met"):
            row = _Search(one, old.row, own_seed, taken, workers, allowed).board()
        taken.add(board_of(row[0]).layout, one.rules.settings.grid)
        labels = {"teaches": one.rules.lesson, "replaces": earlier}
        levels[one.level - 1] = Level(row, old.labels | labels)
        progress(done)
    return levels


@dataclass(frozen=True)
class _Search:
    """The boards that it draws do not depend on the shift, so a shift that it advises is met."""

    wanted: Replacement
    old: Rows
    seed: int
    taken: Taken
    workers: Workers
    allowed: Sequence[Pattern]

    def board(self) -> Rows:
        """Keep the level's number of mines if that will do, or else try the ends of the range."""
        low, high = self.wanted.rules.mines
        own = min(max(int(self.old["mine_count"][0]), low), high)
        missed = []
        for mines in dict.fromkeys([own, low, high] if self._way < 0 else [own, high, low]):
            if found := self._nearest(source := self._source(mines)):
                if self._will_do(found):
                    return found.row
                missed.append(found)
        if not missed:
            raise JobFailedError(
                f"no board turned up that is unlike the campaign's others. {source.advice()}"
            )
        nearest = min(missed, key=lambda found: abs(found.miss))
        shift = (self.wanted.shift or 0) + nearest.miss
        other = next(self._mines_that_will_do(1 if nearest.miss < 0 else -1), None)
        raise JobFailedError(
            f"it asks for a rating of {self._target / 100:.2f}, and the nearest board that turned "
            f"up has {nearest.row['rating'][0]:.2f}. Write shift = {shift / 100:g}"
            + (f", or keep the shift and write mines = {other}." if other else ".")
        )

    @property
    def _way(self) -> int:
        return -1 if (self.wanted.shift or 0) < 0 else 1

    @property
    def _target(self) -> int:
        return hundredths(self.old)[0] + (self.wanted.shift or 0)

    def _will_do(self, found: _Found) -> bool:
        shift = self.wanted.shift
        # A small shift must still move the level the right way.
        return shift is None or abs(found.miss) <= min(abs(shift) // 2 or _FAR, _FAR)

    def _source(self, mines: int) -> Source:
        rules = replace(self.wanted.rules, mines=Span(mines, mines))
        return Source(rules, keyed(self.seed, mines), self.workers, self.allowed)

    def _nearest(self, source: Source, effort: float = 1) -> _Found | None:
        best, target, walks = None, self._target, source.walks
        grid = source.rules.settings.grid
        for _ in range(int(effort * (_WALKED_BATCHES if walks else _BATCHES))):
            rows = source.batch(_WALKED_BATCH if walks else _BATCH)
            for place, rating in enumerate(hundredths(rows)):
                nearer = best is None or abs(rating - target) < abs(best.miss)
                if nearer and not self.taken.has_like(board_of(rows[place]).layout, grid):
                    best = _Found(rating - target, rows[place : place + 1])
            if best and abs(best.miss) <= _NEAR and self._will_do(best):
                break
            if source.exhausted or source.spent >= effort * _BUDGETS:
                break
        return best

    def _mines_that_will_do(self, way: int) -> Iterator[int]:
        end = self.wanted.rules.mines[way > 0]
        for mines in dict.fromkeys(end + way * max(end * n // 100, 1) for n in _OTHER_MINES):
            with suppress(MinebankError):  # the size or the filters may rule that number out
                found = self._nearest(self._source(mines), _TRIAL) if mines else None
                if found and self._will_do(found):
                    yield mines

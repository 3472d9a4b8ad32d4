"""Drawing the boards that a campaign or a calendar chooses from.

A plan and a seed give the same boards for ever. So the numbers here cannot change, and all effort
is counted in candidates.
"""

import hmac
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Logic, Technique
from minebank.engine.difficulty.patterns import OFFERED, Pattern
from minebank.engine.errors import JobFailedError
from minebank.engine.packing import mirror_keys
from minebank.engine.sampling.verdict import Rejection
from minebank.pipeline.bank.rows import Rows, rated, ratings_of, select
from minebank.pipeline.generation.advice import advice, crowded_advice
from minebank.pipeline.generation.loop import draw
from minebank.pipeline.generation.plan import Plan, make_plan
from minebank.pipeline.packs.rules import Rules
from minebank.pipeline.pool import THIS_THREAD, Workers
from minebank.pipeline.settings.model import Method, Settings
from minebank.pipeline.settings.parse import SEED_LIMIT, Interval

_STARTS = 8  # in one batch
_BATCHES = 16  # that make up a budget, at the least
_BOARDS, _REPEATS = 50_000, 2000  # rating or repeating so many uses up a budget too

_CURES = {
    "opened": "open too much at the first click: raise max_opened, or use more mines",
    "late": "do all their thinking at the end: raise max_before_stall, or use more mines",
    "untaught": "offer a pattern that no lesson has taught yet: put its lesson first, lower the "
    "tier, or write taught_only = false",
    "offers": "lack the pattern of the key offers: leave it out, or use more mines",
    "repeat": "repeat a layout: use a larger size, or more mines",
}


def keyed(seed: int, *words: object) -> int:
    """Return a seed for one purpose. It tells nothing of `seed`, nor of any other purpose's."""
    digest = hmac.digest(str(seed).encode(), "/".join(map(str, words)).encode(), "sha256")
    return int.from_bytes(digest[:8], "big") % SEED_LIMIT


@lru_cache(maxsize=256)
def _plan_for(settings: Settings) -> Plan:
    try:
        return make_plan(settings)
    except JobFailedError:
        if settings.method != Method.AUTO:
            raise
        # Boards that are too rare for a bank may still be enough for a few levels.
        return make_plan(replace(settings, method=Method.UNIFORM))


def _with_least_logic(rules: Rules, allowed: Collection[Pattern]) -> Rules:
    """Let the filter, which is quick, drop the boards that no allowed pattern can win."""
    hardest = max((pattern.technique for pattern in allowed), default=Technique.SINGLE)
    if not rules.settings.techniques.low <= hardest < rules.settings.logic.hardest:
        return rules
    return replace(rules, settings=replace(rules.settings, logic=Logic.allowing(hardest)))


class Source:
    """Boards that keep some rules, in batches that a seed decides. No layout comes twice."""

    def __init__(
        self,
        rules: Rules,
        seed: int,
        workers: Workers,
        allowed: Collection[Pattern] = OFFERED,
    ) -> None:
        self.rules, self._workers = _with_least_logic(rules, allowed), workers
        self._seed = keyed(seed, rules.settings.seed)
        self._forbidden = [pattern for pattern in OFFERED if pattern not in allowed]
        self._batches = 0
        self._seen: set[int] = set()
        self._dropped: Counter[str] = Counter()
        self._rejected: Counter[Rejection] = Counter()
        self._tried = self._spent_at_last_board = 0.0

    @property
    def spent(self) -> float:
        """The effort so far, in budgets. One takes some seconds."""
        return self._tried + self._dropped["repeat"] / _REPEATS

    @property
    def exhausted(self) -> bool:
        """Whether a whole budget has brought no new board."""
        return self.spent - self._spent_at_last_board >= 1

    @property
    def walks(self) -> bool:
        return self._plan(self.rules.mines.high).recipe.proposals is not None

    def batch(self, most: int) -> Rows:
        """Draw about `most` more boards, and return the rated rows of those that keep the rules."""
        seed, (low, high) = keyed(self._seed, self._batches), self.rules.mines
        self._batches += 1
        plan = self._plan(low + keyed(seed, "mines") % (high - low + 1))
        squares, budget = plan.settings.start_squares, plan.budget.give_up_after
        places = {keyed(seed, "start", n) % len(squares) for n in range(min(most, _STARTS))}
        starts = [squares[place] for place in sorted(places)]
        # Rejection takes too short a time here for threads to pay.
        workers = THIS_THREAD if plan.recipe.proposals is None else self._workers
        recipe = plan.recipe._replace(seed=seed, rated=False)
        limit = max(budget // (_BATCHES * len(starts)), 1)
        rows, loop = draw(recipe, starts, -(-most // len(starts)), limit, workers)
        self._rejected.update(loop.rejections())
        self._tried += int(loop.counters["scanned"].sum()) / budget + len(rows) / _BOARDS
        if len(rows := self._keeping_rules(rows)):
            self._spent_at_last_board = self.spent
        return rows

    def within(self, rating: Interval) -> "Source":
        """Return a new source of these ratings alone. It does not take to the slow walk."""
        settings = self.rules.settings
        method = Method.WALK if self.walks else Method.UNIFORM
        settings = replace(
            settings, filters=replace(settings.filters, rating=rating), method=method
        )
        allowed = [pattern for pattern in OFFERED if pattern not in self._forbidden]
        return Source(replace(self.rules, settings=settings), self._seed, self._workers, allowed)

    def advice(self) -> str:
        """Say why boards are scarce, and what to change."""
        if cure := crowded_advice(self.rules.settings):
            return cure
        if not self._dropped.total():
            return f"Too few boards pass its filters. {advice(self.rules.settings, self._rejected)}"
        # The last rule that stopped any board is the one in the way.
        cause = next(last for last in reversed(_CURES) if self._dropped[last])
        return f"The boards that are left {_CURES[cause]}."

    def _plan(self, mines: int) -> Plan:
        return _plan_for(replace(self.rules.with_mines(mines), seed=0))

    def _keeping_rules(self, rows: Rows) -> Rows:
        if not len(rows):
            return rated(rows)
        ratings, kept = ratings_of(rows), np.ones(len(rows), np.bool_)
        for cause, passed in self._tests(ratings, int(rows["mine_count"][0])).items():
            self._dropped[cause] += int(np.count_nonzero(kept & ~passed))
            kept &= passed
        keys = mirror_keys(np.ascontiguousarray(rows["mines"]), self.rules.settings.grid)
        for place, key in zip(np.flatnonzero(kept).tolist(), keys[kept].tolist(), strict=True):
            kept[place] = key not in self._seen
            self._dropped["repeat"] += key in self._seen
            self._seen.add(key)
        return select(rated(rows, ratings), kept)

    def _tests(self, ratings: NDArray[np.void], mines: int) -> dict[str, NDArray[np.bool_]]:
        rules = self.rules
        safe = rules.settings.grid.cell_count - mines
        # Fractions keep these limits exact.
        most_opened, too_late = rules.max_opened * safe // 1, -(-rules.max_before_stall * safe // 1)
        untaught = sum((ratings[p.column] for p in self._forbidden), np.zeros(len(ratings), int))
        tests = {
            "opened": ratings["first_click"] <= most_opened,
            "late": (ratings["stalls"] == 0) | (ratings["first_stall"] < too_late),
            "untaught": untaught == 0,
        }
        if rules.offers is not None:
            tests["offers"] = ratings[rules.offers.column] > 0
        return tests

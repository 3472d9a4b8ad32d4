"""What a booklet of puzzles is to hold."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.puzzles.plain import check_plain_settings
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.filters import FILTERS
from minebank.pipeline.settings.loading import PRESETS, parse_table, stated_fields
from minebank.pipeline.settings.model import SIDES

MOST_PUZZLES = 1000

_COUNT, _SIZE, _MINES, _TIER = 12, (7, 7), 12, 3  # the defaults
_USED = ("size", "mines", "tier", "teaches", "seed", "max_seconds")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PuzzleSettings:
    size: tuple[int, int]
    mines: int
    counts: Mapping[int, int]  # how many puzzles of each tier, lowest first
    teaches: Pattern | None
    seed: int
    max_seconds: float | None

    @property
    def count(self) -> int:
        return sum(self.counts.values())


def load_puzzle_settings(
    source: str | os.PathLike[str] | None, count: int | None, **overrides: object
) -> PuzzleSettings:
    """Read a preset or a settings file, and apply the overrides that are not None."""
    count = parse.parse_whole("count", _COUNT if count is None else count, 1, MOST_PUZZLES)
    fields = {} if source is None else _stated(os.fspath(source))
    fields |= parse_table({key: value for key, value in overrides.items() if value is not None})
    width, height = size = fields.get("size", _SIZE)
    if not SIDES.low <= min(size) <= max(size) <= SIDES.high:
        raise BadInputError(
            f"the size is {width}x{height}, but sides go from {SIDES.low} to {SIDES.high}"
        )
    mines = fields.get("mines", usual_mines(size))
    if mines >= width * height:
        raise BadInputError(
            f"too many mines: {mines} leave no square for a number on {width}x{height}; "
            f"try {option('mines', usual_mines(size))}"
        )
    teaches = fields.get("teaches")
    return PuzzleSettings(
        size=size,
        mines=mines,
        counts=_spread(count, _tiers(fields.get("tier"), teaches)),
        teaches=teaches,
        seed=parse.shown_seed(fields.get("seed")),
        max_seconds=fields.get("max_seconds"),
    )


def usual_mines(size: tuple[int, int]) -> int:
    """Return the mines that make a size as dense as the default puzzle."""
    return round(size[0] * size[1] * _MINES / (_SIZE[0] * _SIZE[1]))


def _stated(source: str) -> dict[str, Any]:
    fields = stated_fields(source)
    check_plain_settings(fields)
    unused = [name for name in fields if name not in _USED]
    if filters := [FILTERS[name].key for name in unused if name in FILTERS]:
        raise BadInputError(
            f"{source}: a puzzle cannot be chosen by {' or '.join(filters)}; "
            "use only tier and teaches"
        )
    if unused and source.strip().lower() not in PRESETS:
        _log.warning("%s: puzzles have no use for %s.", source, ", ".join(unused))
    return fields


def _tiers(tier: parse.Span | None, teaches: Pattern | None) -> range:
    if teaches is None:
        return range(tier.low, tier.high + 1) if tier else range(_TIER, _TIER + 1)
    if teaches == Pattern.COUNT:
        raise BadInputError(
            "no puzzle needs its number of mines, so none teaches count; "
            f"for tier {teaches.tier}, use {option('teaches', str(Pattern.CHAIN))}"
        )
    if tier and not tier.low <= teaches.tier <= tier.high:
        raise BadInputError(
            f"a puzzle that teaches {teaches} has tier {teaches.tier}, not {tier}; "
            f"leave out {option('tier')}"
        )
    return range(teaches.tier, teaches.tier + 1)


def _spread(count: int, tiers: range) -> dict[int, int]:
    """Share the puzzles evenly. If they are too few for that, reach both ends of the range."""
    if count < len(tiers):
        return {tiers[place * (len(tiers) - 1) // max(count - 1, 1)]: 1 for place in range(count)}
    each, extra = divmod(count, len(tiers))
    return {tier: each + (place < extra) for place, tier in enumerate(tiers)}

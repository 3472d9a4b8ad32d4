"""Filters on a board's facts. Settings, queries, verifying and dealing all use this one class.

A new filter is a field of `Filters`, with its keyword's type in keywords.py. To be generated as
well, it goes into the engine's `Recipe`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.difficulty.facts import RATED, lessons_of
from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.settings import parse as read
from minebank.pipeline.settings.parse import Interval, Needs, Span

_RATED = {fact.name for fact in RATED}

# Each tier and technique that a board can have together. Both rise along the list, and each filter
# allows one unbroken run of it. So where filters leave nothing, two of them clash.
KINDS = (
    (1, Technique.SINGLE),
    (2, Technique.PAIR),
    (3, Technique.PAIR),
    (4, Technique.PAIR),
    (4, Technique.SEARCH),
    (5, Technique.SEARCH),
    (5, Technique.COUNT),
)


def _within(values: NDArray[Any], span: Span | Needs | Interval) -> NDArray[np.bool_]:
    return (values >= float(span.low)) & (values <= float(span.high))


def _teaches(lessons: NDArray[Any], pattern: Pattern) -> NDArray[np.bool_]:
    return np.asarray(lessons & 1 << pattern, np.bool_)


def _describe_lessons(lessons: int) -> str:
    return "it teaches " + (", ".join(map(str, lessons_of({"lessons": lessons}))) or "nothing")


class Filter(NamedTuple):
    """How one filter is written, read and applied."""

    key: str  # in a settings file, and in a bank's metadata
    fact: str  # the column that it looks at
    parse: Callable[[object], Any]
    describe: Callable[[Any], str]  # a board's value, for a message
    test: Callable[[NDArray[Any], Any], NDArray[np.bool_]] = _within


def _about(*about: Any) -> dict[str, Filter]:
    return {"filter": Filter(*about)}


@dataclass(frozen=True)
class Filters:
    """What a board's facts must be. A filter that is None allows any."""

    bbbv: Span | None = field(
        default=None, metadata=_about("3bv", "bbbv", read.parse_bbbv, "its 3BV is {}".format)
    )
    needs: Needs | None = field(
        default=None,
        metadata=_about(
            "needs", "technique", read.parse_needs, lambda n: f"it needs {Technique(n)}"
        ),
    )
    tier: Span | None = field(
        default=None, metadata=_about("tier", "tier", read.parse_tier, "its tier is {}".format)
    )
    stalls: Span | None = field(
        default=None,
        metadata=_about("stalls", "stalls", read.parse_stalls, "its number of stalls is {}".format),
    )
    rating: Interval | None = field(
        default=None,
        metadata=_about("rating", "rating", read.parse_rating, "its rating is {:.2f}".format),
    )
    teaches: Pattern | None = field(  # `single` is 0, so compare it with None
        default=None,
        metadata=_about("teaches", "lessons", read.parse_pattern, _describe_lessons, _teaches),
    )

    def __post_init__(self) -> None:
        for (name, kinds), (other, other_kinds) in combinations(self._kinds().items(), 2):
            if not kinds & other_kinds:
                raise BadInputError(
                    f"no board has both {self.spelt(name)} and {self.spelt(other)}: "
                    f"{_meaning(self.spelt(other), other_kinds)}"
                )

    @property
    def rated(self) -> bool:
        """Whether a filter looks at a fact that only rating a board gives."""
        return any(each.fact in _RATED for each, _ in self)

    @property
    def tiers(self) -> Span:
        """The tiers that all the filters together leave."""
        tiers = [tier for tier, _ in set(KINDS).intersection(*self._kinds().values())]
        return Span(min(tiers), max(tiers))

    @property
    def techniques(self) -> Needs:
        """The techniques that all the filters together leave."""
        left = [technique for _, technique in set(KINDS).intersection(*self._kinds().values())]
        return Needs(min(left), max(left))

    def beyond(self, hardest: Technique) -> str | None:
        """Name a filter that only boards with a harder technique than this can pass."""
        easiest = {name: min(kinds)[1] for name, kinds in self._kinds().items()}
        name = max(easiest, key=easiest.__getitem__, default=None)
        return name if name and easiest[name] > hardest else None

    def spelt(self, name: str) -> str:
        """Return one filter as the caller would write it."""
        return option(name, str(getattr(self, name)))

    def _kinds(self) -> dict[str, set[tuple[int, Technique]]]:
        """Map each filter that limits the tier or the technique to the KINDS that it allows."""
        tier, needs, stalls, lesson = self.tier, self.needs, self.stalls, self.teaches
        kinds = {}
        if tier:
            kinds["tier"] = {kind for kind in KINDS if tier.low <= kind[0] <= tier.high}
        if needs:
            kinds["needs"] = {kind for kind in KINDS if needs.low <= kind[1] <= needs.high}
        if stalls:  # tier 1 has none, and every other tier has some
            kinds["stalls"] = {*KINDS[stalls.low > 0 : None if stalls.high else 1]}
        if lesson is not None:
            kinds["teaches"] = {
                k for k in KINDS if k[0] == lesson.tier and k[1] >= lesson.technique
            }
        return kinds

    @classmethod
    def parse(cls, *values: object, **named: object) -> Self:
        """Read the values that a user gave, in the order of the fields or by their names."""
        given = dict(zip(FILTERS, values, strict=False)) | named
        return cls(**{k: FILTERS[k].parse(v) for k, v in given.items() if v is not None})

    @classmethod
    def from_table(cls, table: Mapping[str, object]) -> Self:
        """Read what `as_table` gave, passing over keys that only a later version knows."""
        return cls.parse(**{name: table.get(each.key) for name, each in FILTERS.items()})

    def __iter__(self) -> Iterator[tuple[Filter, Any]]:
        """Yield each filter that is set, and its value."""
        for name, each in FILTERS.items():
            if (value := getattr(self, name)) is not None:
                yield each, value

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def __str__(self) -> str:
        return " and ".join(f"{key} {value}" for key, value in self.as_table().items())

    def as_table(self) -> dict[str, str]:
        return {each.key: str(value) for each, value in self}

    def matches(self, facts: NDArray[np.void] | Mapping[str, NDArray[Any]]) -> NDArray[np.bool_]:
        """Return which boards pass, given their rows or a column for each fact."""
        kept = np.ones(len(facts["bbbv"]), np.bool_)
        for each, value in self:
            kept &= each.test(facts[each.fact], value)
        return kept


def _meaning(spelt: str, kinds: set[tuple[int, Technique]]) -> str:
    (low, easiest), (high, hardest) = min(kinds), max(kinds)
    needs = easiest if easiest == hardest else f"{easiest} to {hardest}"
    return f"boards with {spelt} are of tier {Span(low, high)}, and need {needs}"


FILTERS: dict[str, Filter] = {each.name: each.metadata["filter"] for each in fields(Filters)}

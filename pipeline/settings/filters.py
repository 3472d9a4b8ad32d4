"""Filters on a board's facts. Settings, queries, verifying and dealing all use this one class.

A filter is declared once, as a field of `Filters`. Its flag, its key in files and JavaScript's
checks follow from that. Its type stands in keywords.py and index.d.ts. To apply it while drawing,
generation/plan.py and settings.js hand it to the engine.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.engine.difficulty.facts import RATED, lessons_of
from minebank.engine.difficulty.patterns import TOP_TIER, Pattern
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, tiling_of
from minebank.engine.options import option
from minebank.pipeline.settings.keywords import given
from minebank.pipeline.settings.like import Like, with_stored_like
from minebank.pipeline.settings.parse import (
    MAX_BBBV,
    Interval,
    Needs,
    Span,
    parse_interval,
    parse_needs,
    parse_pattern,
    parse_span,
)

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


def _has_lesson(lessons: NDArray[Any], pattern: Pattern) -> NDArray[np.bool_]:
    return np.asarray(lessons & 1 << pattern, np.bool_)


def _describe_lessons(lessons: int) -> str:
    return "it teaches " + (", ".join(map(str, lessons_of({"lessons": lessons}))) or "nothing")


@dataclass(frozen=True, kw_only=True)
class Filter:
    """How one filter is written, read and applied. It has either `limits` or `read_words`."""

    key: str  # in a flag, a settings file and a bank's metadata
    fact: str | None  # the column that it looks at; none for whole rows
    keeps: str  # follows "only boards", in --help and in a saved file
    describe: Callable[[Any], str]  # a board's value, for a message
    limits: Span | Interval | None = None  # of a range of whole numbers, or of real ones
    read_words: Callable[[object], Any] | None = None
    metavar: str = "LO-HI"
    unit: str = ""  # which a user may write after a number
    looser: str = "a wider"  # comes before its name, in advice
    test: Callable[[NDArray[Any], Any], NDArray[np.bool_]] = _within

    @property
    def rated(self) -> bool:
        """Whether only rating a board gives its fact."""
        return self.fact in _RATED

    def parse(self, value: object) -> Any:
        if self.unit and isinstance(value, str):
            value = value.replace(self.unit, " ")
        if isinstance(self.limits, Span):
            return parse_span(self.key, value, *self.limits)
        if isinstance(self.limits, Interval):
            return parse_interval(self.key, value, *self.limits)
        assert self.read_words
        return self.read_words(value)


def _filter(**about: Any) -> Any:
    """Declare a `Filter`. Its key and its fact are the field's name, unless they are given."""
    return field(default=None, metadata=about)


@dataclass(frozen=True)
class Filters:
    """What a board's facts must be. A filter that is None allows any."""

    bbbv: Span | None = _filter(
        key="3bv",
        keeps="with this 3BV",
        describe="its 3BV is {}".format,
        limits=Span(0, MAX_BBBV),
    )
    needs: Needs | None = _filter(
        fact="technique",
        keeps="that need at least single, pair, search or count",
        describe=lambda technique: f"it needs {Technique(technique)}",
        read_words=parse_needs,
        metavar="T|T-T",
        looser="a looser",
    )
    tier: Span | None = _filter(
        keeps=f"of this tier of pattern, from 1 to {TOP_TIER}",
        describe="its tier is {}".format,
        limits=Span(1, TOP_TIER),
        metavar="N|LO-HI",
    )
    stalls: Span | None = _filter(
        keeps="where single clues run out this often",
        describe="its number of stalls is {}".format,
        limits=Span(0, 2**31 - 1),
        metavar="N|LO-HI",
    )
    rating: Interval | None = _filter(
        keeps="with this rating",
        describe="its rating is {:.2f}".format,
        limits=Interval(0, 10**6),
    )
    teaches: Pattern | None = _filter(  # `single` is 0, so compare it with None
        fact="lessons",
        keeps="that teach this pattern, such as 1-2-1 or hole",
        describe=_describe_lessons,
        read_words=parse_pattern,
        metavar="PATTERN",
        looser="another pattern for",
        test=_has_lesson,
    )
    opened: Interval | None = _filter(
        keeps="whose first click reveals this percentage of the safe squares",
        describe="its first click opens {:.1f}%".format,
        limits=Interval(0, 100),
        unit="%",
    )
    par: Interval | None = _filter(
        fact="par_seconds",
        keeps="with this par, in seconds at the default pace",
        describe="its par is {:.2f} s".format,
        limits=Interval(0, 10**6),
    )
    like: Like | None = _filter(  # `narrowed` turns its facts into ranges of the filters above
        fact=None,
        keeps="that make a fair race with this one: a file, ID or link",
        describe=lambda row: "it has the layout of like's board, or not its size and mines",
        read_words=Like.read,
        metavar="BOARD",
        looser="another board for",
        test=lambda rows, like: like.rivals(rows),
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
        return any(each.rated for each, _ in self)

    @property
    def unrated(self) -> Self:
        """The filters for which a board need not be rated."""
        return replace(self, **{name: None for name, each in FILTERS.items() if each.rated})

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

    @property
    def files(self) -> list[object]:
        """What the filters were read from, which no output may replace."""
        return [self.like.source] if self.like else []

    def check_shape(self, size: tuple[int, int], mines: int | None = None) -> None:
        """Refuse a size, or a number of mines, that is not that of the board of `like`."""
        if (like := self.like) and (size != like.size or mines not in (None, like.mines)):
            name, value = ("mines", mines) if size == like.size else ("size", "{}x{}".format(*size))
            raise BadInputError(
                f"the board of {option('like')} is {like.shape_text}, which "
                f"{option(name, value)} contradicts; leave out {option(name)}"
            )

    def check_grid(self, grid: Grid, mines: int) -> None:
        """The same, with the whole grid."""
        if (like := self.like) and (own := like.board.grid) != grid:
            agreed = {"grid": tiling_of(own) == tiling_of(grid), "wrap": own.wrap == grid.wrap}
            agreed["shape"] = own.gaps == grid.gaps
            if name := next((name for name, agrees in agreed.items() if not agrees), None):
                raise BadInputError(
                    f"the board of {option('like')} is {like.shape_text}, which "
                    f"{option(name)} contradicts; leave out {option(name)}"
                )
        self.check_shape(grid.size, mines)

    def narrowed(self) -> Self:
        """Return the filters with the ranges that `like` asks for, as far as the others allow."""
        ranges: dict[str, Any] = {}
        for name, near in (self.like.ranges() if self.like else {}).items():
            own: Any = getattr(self, name) or FILTERS[name].limits
            ranges[name] = type(own)(max(own.low, near.low), min(own.high, near.high))
            if ranges[name].low > ranges[name].high:
                raise BadInputError(
                    f"{option('like')} keeps boards with {name} {near}, which "
                    f"{self.spelt(name)} rules out; leave out one of the two"
                )
        try:
            return replace(self, **ranges)
        except BadInputError as error:
            raise BadInputError(f"{option('like')} sets the tier and stalls, and {error}") from None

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
    def parse(cls, **options: object) -> Self:
        """Read the keyword arguments that a user gave."""
        return cls._read(options).narrowed()

    @classmethod
    def _read(cls, options: Mapping[str, object]) -> Self:
        return cls(**{k: FILTERS[k].parse(v) for k, v in given(options, FILTERS).items()})

    @classmethod
    def from_table(cls, table: Mapping[str, object]) -> Self:
        """Read what `as_table` gave, passing over keys that only a later version knows."""
        table = with_stored_like(table)
        return cls._read({name: table.get(each.key) for name, each in FILTERS.items()})

    def __iter__(self) -> Iterator[tuple[Filter, Any]]:
        """Yield each filter that is set, and its value."""
        for name, each in FILTERS.items():
            if (value := getattr(self, name)) is not None:
                yield each, value

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def __str__(self) -> str:
        return " and ".join(self.in_words())

    def in_words(self) -> list[str]:
        """Name each filter that is set, with its value. A board goes by its id, which is short."""
        brief = self.as_table() | ({"like": self.like.board.id} if self.like else {})
        return [f"{key} {value}" for key, value in brief.items()]

    def as_table(self) -> dict[str, str]:
        return {each.key: str(value) for each, value in self}

    def as_options(self) -> dict[str, object]:
        """Return the filters that are set, as `deal` takes them in Python and in JavaScript."""
        return {name: _plain(value) for name, value in vars(self).items() if value is not None}

    def matches(self, facts: Any) -> NDArray[np.bool_]:
        """Return which boards pass, given their rows. But for `like`, their facts will do."""
        kept = np.ones(len(facts["bbbv"]), np.bool_)
        for each, value in self:
            kept &= each.test(facts[each.fact] if each.fact else facts, value)
        return kept


def _plain(value: object) -> object:
    if isinstance(value, Like):
        return value.as_json()
    if isinstance(value, tuple):
        return [_plain(end) for end in value]
    return str(value) if isinstance(value, Enum) else value


def _meaning(spelt: str, kinds: set[tuple[int, Technique]]) -> str:
    (low, easiest), (high, hardest) = min(kinds), max(kinds)
    needs = easiest if easiest == hardest else f"{easiest} to {hardest}"
    return f"boards with {spelt} are of tier {Span(low, high)}, and need {needs}"


FILTERS: dict[str, Filter] = {
    each.name: Filter(**{"key": each.name, "fact": each.name, **each.metadata})
    for each in fields(Filters)
}

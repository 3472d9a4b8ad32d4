"""Filters on a board's facts. Settings, queries, verifying and dealing all use this one class.

A new filter is a field of `Filters`, with its keyword's type in keywords.py. To be generated as
well, it goes into the engine's `Recipe`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from minebank.engine.board import Technique
from minebank.pipeline.settings.parse import Needs, Span, parse_bbbv, parse_needs


def _within(values: NDArray[Any], span: Span | Needs) -> NDArray[np.bool_]:
    return (values >= int(span.low)) & (values <= int(span.high))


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
        default=None, metadata=_about("3bv", "bbbv", parse_bbbv, "its 3BV is {}".format)
    )
    needs: Needs | None = field(
        default=None,
        metadata=_about("needs", "technique", parse_needs, lambda n: f"it needs {Technique(n)}"),
    )

    @classmethod
    def parse(cls, *values: object, **named: object) -> Self:
        """Read the values that a user gave, in the order of the fields or by their names."""
        given = dict(zip(FILTERS, values, strict=False)) | named
        return cls(**{k: FILTERS[k].parse(v) for k, v in given.items() if v is not None})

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


FILTERS: dict[str, Filter] = {each.name: each.metadata["filter"] for each in fields(Filters)}

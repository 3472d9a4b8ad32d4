"""Each fact about a board, declared once: its name, its type and its meaning.

A bank's columns, the rows in memory, the exported fields and the API's classes all follow from it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from minebank.engine.board import Technique

# What a fact is that depends on the start. A board with no start has None for it.
Word = TypeVar("Word", bound=str | None)
Count = TypeVar("Count", bound=int | None)


class Fact(NamedTuple):
    name: str
    dtype: np.dtype[Any]  # in a row; a word is held as its number
    meaning: str
    words: Mapping[int, str] | None
    needs_start: bool

    def plain(self, value: Any) -> Any:
        """Return a row's value as the API and JSON give it."""
        return self.words[int(value)] if self.words else self.dtype.type(value).item()


def fact(
    dtype: str, meaning: str, *, words: Mapping[int, str] | None = None, needs_start: bool = False
) -> Any:
    """Declare a field of a class of facts."""
    about = {
        "dtype": np.dtype(dtype),
        "meaning": meaning,
        "words": words,
        "needs_start": needs_start,
    }
    return field(default=None if needs_start else MISSING, metadata=about)


def facts_of(kind: Any) -> tuple[Fact, ...]:
    return tuple(Fact(each.name, **each.metadata) for each in fields(kind))


def record_fields(facts: Iterable[Fact]) -> list[tuple[str, np.dtype[Any]]]:
    """Return the facts as fields of a numpy record."""
    return [(each.name, each.dtype) for each in facts]


def _rounds(meaning: str) -> Any:
    return fact("<u2", meaning, needs_start=True)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Grades(Generic[Word, Count]):
    """What every bank says of a board. Format 1's digest takes these, in this order."""

    technique: Word = fact(
        "u1",
        "The hardest that the board needs: `single`, `pair`, `search` or `count`",
        words={int(technique): str(technique) for technique in Technique},
        needs_start=True,
    )
    bbbv: int = fact("<u2", "3BV: the openings, plus the safe numbers that touch no zero")
    openings: int = fact("<u2", "Patches of zeros, diagonals included")
    pair_rounds: Count = _rounds("Rounds in which no single clue settled a square, and two did")
    search_rounds: Count = _rounds("Rounds that needed every arrangement that fits the clues")
    count_rounds: Count = _rounds("Rounds that also needed the number of mines left")


GRADES = facts_of(Grades)
# Those that come from solving a board, and not from its layout alone.
SOLVING = tuple(each for each in GRADES if each.needs_start)
GRADE_FIELDS = record_fields(GRADES)


def plain_facts(facts: Iterable[Fact], row: Any) -> dict[str, Any]:
    """Return some facts of a row, or of any mapping, as plain values."""
    return {each.name: each.plain(row[each.name]) for each in facts}

"""The facts that rating a board adds to its grades. Nothing here imports LLVM."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebank.engine.difficulty.patterns import OFFERED, Pattern
from minebank.engine.grades import Fact, record_fields

_WHOLE, _REAL = np.dtype("<i4"), np.dtype("<f8")
_COLUMNS = {str(each): each.column for each in OFFERED}


def _fact(name: str, dtype: np.dtype[Any], meaning: str, needs_start: bool = True) -> Fact:
    return Fact(name, dtype, meaning, None, needs_start)


# This came after format 2 was released. So it is outside the digest, and a file may lack it.
OPENED = _fact("opened", _REAL, "The percentage of the safe squares that the first click reveals")

# Format 2's columns after format 1's. Its digest takes those before OPENED, in this order.
RATED = (
    _fact("tier", _WHOLE, "The highest tier of pattern that the board needs, from 1 to 5"),
    _fact("stalls", _WHOLE, "Positions on the way where no single clue settles a square"),
    *(_fact(each.column, _WHOLE, f"Stalls that offer `{each}`") for each in OFFERED),
    _fact("zini", _WHOLE, "Greedy ZiNi: the clicks that win with flags and chords", False),
    _fact("par_seconds", _REAL, "How long a skilled player takes, to two decimals"),
    _fact("rating", _REAL, "One number that orders boards by how hard they are, to two decimals"),
    _fact("lessons", _WHOLE, "A bit for each pattern that the board teaches; `single` is bit 0"),
    OPENED,
)

# What the rater finds out. A board that needs a guess has tier 0, and only its scores are true.
RATING = np.dtype(
    [
        *record_fields(RATED),
        *((name, _WHOLE) for name in ("bbbv", "openings")),
        ("first_click", _WHOLE),  # the safe squares that it reveals
        ("first_stall", _WHOLE),  # those revealed at the first stall; all, if there is none
    ]
)
# RATING as kernels write it, with the stalls that offer each pattern as one array.
_ALL: Any = RATING.fields
_FIELDS: Any = {name: place for name, place in _ALL.items() if name not in _COLUMNS.values()}
_FIELDS["offers"] = (_WHOLE, len(OFFERED)), _ALL[OFFERED[0].column][1]
KERNEL_RATING = np.dtype(_FIELDS)


@dataclass(frozen=True, kw_only=True)
class Difficulty:
    """How hard a board is for a player. `patterns` counts the stalls that offer each one."""

    tier: int
    stalls: int
    patterns: Mapping[str, int]
    par_seconds: float
    rating: float
    opened: float


def difficulty_of(row: Any) -> Difficulty:
    """Read a rated row, or any mapping of the RATED facts."""
    return Difficulty(
        tier=int(row["tier"]),
        stalls=int(row["stalls"]),
        patterns={name: int(row[column]) for name, column in _COLUMNS.items() if row[column]},
        par_seconds=float(row["par_seconds"]),
        rating=float(row["rating"]),
        opened=float(row["opened"]),
    )


def difficulty_columns(rows: NDArray[np.void]) -> dict[str, list[Any]]:
    """Return what `difficulty_of` gives for many rated rows, as a list for each field."""
    offers = zip(*(rows[column].tolist() for column in _COLUMNS.values()), strict=True)
    patterns = [dict(compress(zip(_COLUMNS, each, strict=True), each)) for each in offers]
    names = (field.name for field in fields(Difficulty))
    return {name: patterns if name == "patterns" else rows[name].tolist() for name in names}


def lessons_of(row: Any) -> list[Pattern]:
    """List the patterns that a rated row's board teaches."""
    return [pattern for pattern in Pattern if int(row["lessons"]) >> pattern & 1]


def rated_json(row: Any) -> dict[str, Any]:
    """Return the RATED facts as a board's JSON has them, with the patterns by name."""
    lessons = [str(pattern) for pattern in lessons_of(row)]
    return vars(difficulty_of(row)) | {"zini": int(row["zini"]), "lessons": lessons}

"""What becomes of a candidate."""

from enum import IntEnum
from typing import Any

import numpy as np

from minebank.engine.difficulty.facts import KERNEL_RATING
from minebank.engine.grades import GRADE_FIELDS


class Rejection(IntEnum):
    """Why a candidate was not kept, in the order in which the reasons are tried."""

    UNREACHED = 0  # a walk that never came to an allowed layout
    UNSOLVED = 1  # needs a guess, or a harder technique than the settings allow
    TOO_EASY = 2  # needs less than the settings ask for
    OUTSIDE_3BV = 3
    OUTSIDE_DIFFICULTY = 4  # fails a filter on a rated fact, or is the layout that is left out
    REPEAT = 5  # the layout came up before
    EXCLUDED = 6  # an earlier night has the layout

    def __str__(self) -> str:
        return self.name.lower()


PASSED = len(Rejection)  # the verdict that is no rejection
FILTERS = int(Rejection.REPEAT)  # the reasons before this one concern a candidate alone

# A run of one start's candidates to try: from `first` to before `end`, or until `wanted` pass.
CHUNK = np.dtype([(name, "i8") for name in ("start", "x", "y", "first", "end", "wanted")])

# A candidate that passed the filters, or that ended its chunk.
_RESULT_FIELDS: list[Any] = [
    ("index", "i8"),
    ("start", "i4"),
    ("rejected", "i4", (FILTERS,)),  # since the chunk's last result
    ("verdict", "u1"),
    ("stopped", "?"),  # the chunk ended early, here
    *GRADE_FIELDS,
]
RESULT = np.dtype(_RESULT_FIELDS, align=True)
# The same under difficulty limits, where judging a candidate rates it.
RATED_RESULT = np.dtype([*_RESULT_FIELDS, ("rating", KERNEL_RATING)], align=True)

"""What becomes of a candidate, and how a board is graded."""

from enum import IntEnum

import numpy as np

GRADE_FIELDS = [
    ("technique", np.dtype("u1")),
    *((name, np.dtype("<u2")) for name in ("bbbv", "openings")),
    *((f"{name}_rounds", np.dtype("<u2")) for name in ("pair", "search", "count")),
]


class Rejection(IntEnum):
    """Why a candidate was not kept, in the order in which the reasons are tried."""

    UNSOLVED = 0  # needs a guess, or a harder technique than the settings allow
    TOO_EASY = 1  # needs less than --needs asks for
    OUTSIDE_3BV = 2
    UNREACHED = 3  # a walk that never came to an allowed layout
    EXCLUDED = 4  # an earlier night has the layout
    REPEAT = 5  # the bank has the layout already

    def __str__(self) -> str:
        return self.name.lower()

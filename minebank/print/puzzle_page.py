"""How puzzles fit on a page. Lengths are in points."""

import math
from dataclasses import dataclass

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.print.page import MM, PAPERS, SMALLEST_SQUARE, Page

MOST_A_PAGE = 12
HEAD = 28 * MM  # the title and the rules
CAPTION = 6 * MM
GAP = 6 * MM

_TIGHTEST_SQUARE = 5 * MM  # a solver marks dots and crosses, which are smaller than digits
_LARGEST_SQUARE = 20 * MM
_USUAL = (6, 4, 2, 1)  # to a page


@dataclass(frozen=True)
class Arrangement:
    page: Page
    per_page: int
    columns: int
    side: float  # of a square

    @property
    def cell(self) -> tuple[float, float]:
        """The room for one puzzle, with its caption and one gap each way."""
        rows = math.ceil(self.per_page / self.columns)
        return (self.page.text_width + GAP) / self.columns, (self.page.text_height - HEAD) / rows


def arrange(size: tuple[int, int], per_page: int | None, paper: str) -> Arrangement:
    """Return the arrangement with the largest squares, or refuse if they are too small."""
    if per_page is None:
        per_page = next((n for n in _USUAL if _best(size, n, paper).side >= SMALLEST_SQUARE), 1)
    best = _best(size, per_page, paper)
    if best.side >= _TIGHTEST_SQUARE:
        return best
    fitting = [n for n in range(1, per_page) if _best(size, n, paper).side >= _TIGHTEST_SQUARE]
    what, where = "{}x{}".format(*size), f"to mark the squares on {paper.capitalize()} paper"
    if fitting:
        raise BadInputError(
            f"{per_page} puzzles of {what} to a page leave no room {where}; "
            f"use {option('per_page', fitting[-1])} or fewer"
        )
    most = "x".join(str(int(room / _TIGHTEST_SQUARE)) for room in _room(Page(*PAPERS[paper]), 1, 1))
    raise BadInputError(f"a {what} puzzle leaves no room {where}; {most} is the most that fits")


def _best(size: tuple[int, int], per_page: int, paper: str) -> Arrangement:
    """The page is turned only where upright squares would be cramped."""
    upright, turned = (_on(Page(*PAPERS[paper][::way]), size, per_page) for way in (1, -1))
    is_cramped = upright.side < SMALLEST_SQUARE and size[0] > size[1]
    return turned if is_cramped and turned.side > upright.side else upright


def _on(page: Page, size: tuple[int, int], per_page: int) -> Arrangement:
    def side(columns: int) -> float:
        across, down = _room(page, columns, math.ceil(per_page / columns))
        return min(across / size[0], down / size[1], _LARGEST_SQUARE)

    columns = max(range(1, per_page + 1), key=side)
    return Arrangement(page, per_page, columns, side(columns))


def _room(page: Page, columns: int, rows: int) -> tuple[float, float]:
    return (page.text_width + GAP) / columns - GAP, (page.text_height - HEAD) / rows - CAPTION - GAP

"""How several maps share a page. Lengths are in points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.print.page import HEADER, MM, PAPERS, SMALLEST_SQUARE, Page

MOST_PER_PAGE = 12


@dataclass(frozen=True)
class TileStyle:
    """What a page of tiles needs besides the squares."""

    top: float  # above all the tiles
    caption: float  # above each grid
    narrowest: float  # so that the caption fits
    labels: float
    gap: float
    smallest_square: float
    largest_square: float


FOR_PLAYERS = TileStyle(HEADER + 36 * MM, 9 * MM, 42 * MM, 5 * MM, 4 * MM, SMALLEST_SQUARE, 18 * MM)
FOR_TEACHER = TileStyle(HEADER, 7 * MM, 19 * MM, 3 * MM, 2.5 * MM, 3 * MM, 12 * MM)


@dataclass(frozen=True)
class Tiling:
    page: Page
    style: TileStyle
    per_page: int
    columns: int
    side: float  # of a square


def players_tiling(boards: Sequence[Board], paper: str, per_page: int) -> Tiling:
    """Lay out this many maps to a page, or refuse if they leave no room to write."""
    tiling = _fullest(boards, paper, FOR_PLAYERS, per_page)
    if tiling.per_page < per_page:
        raise BadInputError(
            f"{per_page} maps of this size to a page leave no room to write in their squares; "
            f"use {option('per_page', tiling.per_page)} or a smaller {option('size')}"
        )
    return tiling


def teacher_tiling(boards: Sequence[Board], paper: str) -> Tiling:
    """Lay out all the maps on one page, or as many as can be read."""
    return _fullest(boards, paper, FOR_TEACHER, len(boards))


def _fullest(boards: Sequence[Board], paper: str, style: TileStyle, most: int) -> Tiling:
    page = Page(*PAPERS[paper])
    width, height = max(board.width for board in boards), max(board.height for board in boards)
    across, down = page.text_width, page.text_height - style.top
    most_columns = int(across / (style.narrowest + style.gap))

    def tiling(count: int, columns: int) -> Tiling:
        wide = across / columns - style.gap - style.labels
        tall = down / math.ceil(count / columns) - style.gap - style.labels - style.caption
        side = min(wide / width, tall / height, style.largest_square)
        return Tiling(page, style, count, columns, side)

    for count in range(most, 1, -1):
        tilings = (tiling(count, columns) for columns in range(min(count, most_columns), 0, -1))
        best = max(tilings, key=lambda each: each.side)
        if best.side >= style.smallest_square:
            return best
    return tiling(1, 1)

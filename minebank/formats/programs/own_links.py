"""A board's ID to share, and a static game's link. web/static/board-id.js is its twin.

A plain board's ID is that of Mines. Any other has its grid first, so that Mines refuses it:
`hex-wrap-gaps<hex>-10x10:5,5,m<hex>`. A user's tiling is `drawn-UNIT-REPEAT-ROWS`.
"""

import hashlib
import re
import string
from typing import Any
from urllib.parse import unquote

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import Grid, tiling_of
from minebank.engine.grids.squares import squares_of
from minebank.engine.grids.tiling import DRAWN, FARTHEST
from minebank.formats.programs.tatham import parse_id, tatham_id

CHECK_DIGITS = 6

_CHECK = f"[0-9a-f]{{{CHECK_DIGITS}}}"
_ADDRESS = re.compile(rf"^[^#]*#(?=.*:|{_CHECK}/)", re.IGNORECASE)  # what comes before the check
_CHECKED = re.compile(rf"(?:{_CHECK}|[^/:]*(?=/.*:))/(.+)")  # a link that was cut may have no colon
_NAMES_GRID = re.compile(r"[a-z]+-[^:]*\dx\d+:")
_LENGTH = r"\d{1,3}(?:\.\d{1,20})?"
# A corner is two numbers of 2 digits in base 36. A dot parts cells, and a comma rows.
_TILING = rf"{DRAWN}-({_LENGTH})x({_LENGTH})-(\d{{1,3}})x(\d{{1,3}})-((?:[0-9a-z]{{4}}[.,]?)+)"
_WITH_GRID = re.compile(
    rf"(?:(?P<kind>(?!{DRAWN})[a-z]+)|{_TILING})(?P<wrap>-wrap)?(?:-gaps(?P<gaps>[0-9a-f]+))?"
    r"-(?P<id>\d+x\d+:.*)",
    re.ASCII,
)


def shared_id(board: Board, masked: bool = True) -> str:
    """Return the ID that opens this board in both games. A masked one hides the mines."""
    grid, plain = board.grid, tatham_id(Board(board.layout, board.start), masked)
    if grid.plain:
        return plain
    gaps = np.packbits(~grid.cells).tobytes().hex()[: (grid.cells.size + 3) // 4]
    parts = [grid.kind, *_tiling_parts(grid), *["wrap"] * grid.wrap]
    return "-".join([*parts, *[f"gaps{gaps}"] * bool(grid.gaps), plain])


def with_check(board_id: str) -> str:
    """Return what a link has after its #."""
    check = hashlib.sha1(board_id.encode(errors="replace")).hexdigest()[:CHECK_DIGITS]
    return f"{check}/{board_id}"


def parse_shared(text: str) -> Board:
    """Return the board of an ID, or of a link that ends in one."""
    bare = unquote("".join(text.split()))  # mail and chat break long lines
    bare = _ADDRESS.sub("", bare).lower().rstrip(string.punctuation + "\u2019\u201d\u2026")
    if checked := _CHECKED.fullmatch(bare):
        if with_check(checked[1]) != bare:
            raise BadInputError("this link is damaged; copy all of it, or ask for it again")
        bare = checked[1]
    if not _NAMES_GRID.match(bare):
        return parse_id(bare)
    if not (match := _WITH_GRID.fullmatch(bare)):
        raise BadInputError("this ID's grid is damaged; copy all of it, or ask for it again")
    plain = parse_id(match["id"])
    gaps = _gaps(match["gaps"], plain.width, plain.height) if match["gaps"] else []
    kind = match["kind"] or _tiling(*match.groups()[1:6])
    grid = Grid(plain.width, plain.height, kind, bool(match["wrap"]), gaps)
    return Board(plain.layout, plain.start, grid=grid)


def _tiling_parts(grid: Grid) -> list[str]:
    if grid.kind != DRAWN:
        return []
    tiling = tiling_of(grid)
    pairs = (tiling.unit, tiling.repeat)
    rows = (
        ".".join("".join(_digits(n) for corner in cell for n in corner) for cell in row)
        for row in tiling.rows
    )
    return [*("x".join(str(n).removesuffix(".0") for n in pair) for pair in pairs), ",".join(rows)]


def _digits(number: int) -> str:
    return np.base_repr(number + FARTHEST, 36).lower().zfill(2)


def _tiling(wide: str, high: str, across: str, down: str, rows: str) -> dict[str, Any]:
    def corners(cell: str) -> list[list[int]]:
        return [[int(n, 36) - FARTHEST for n in pair] for pair in re.findall("(..)(..)", cell)]

    return {
        "unit": [float(wide), float(high)],
        "repeat": [int(across), int(down)],
        "rows": [list(map(corners, row.split("."))) for row in rows.split(",")],
    }


def _gaps(digits: str, width: int, height: int) -> list[tuple[int, int]]:
    places = width * height
    bits = np.unpackbits(np.frombuffer(bytes.fromhex(digits + "0" * (len(digits) % 2)), np.uint8))
    if len(digits) != (places + 3) // 4 or bits[places:].any():
        raise BadInputError(f"this ID's gaps do not fit a {width}x{height} board; copy all of it")
    return squares_of(bits[:places].reshape(height, width) > 0)

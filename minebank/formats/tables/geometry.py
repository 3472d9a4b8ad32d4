"""Keys that change what a board means. Each must name one of our grids, or change nothing."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.engine.grids.grid import MAX_GRID_SIDE, Grid
from minebank.engine.grids.tiling import DRAWN, KINDS, builtin_tiling
from minebank.engine.options import option
from minebank.formats.choices import Choices
from minebank.formats.parsed_board import ReadingError, shorten
from minebank.formats.stated_grid import UNSTATED, StatedGrid

OTHER_GRID = "hex(?!adecimal)|honeycomb|triang|tor(?:us|oid)|wrap|cylind|knight|neumann"

_OF = "(?:board|grid|cell|tile|map|field)?"
_OFF = "false|no|off|none|null|nan|0|0.0|\\[\\]"
_PLAIN = "squares?|rect\\w*|standard|classic|normal|default|regular|flat|plane|planar|moore|2d"
_ODD = rf".*(?:{OTHER_GRID}|\b3d\b).*"
_NAME = r"(?![a-fmosx]+$)[a-z][a-z _-]+|.*\.toml"  # but not a layout's letters
_LEVEL = "easy|beginner|intermediate|medium|hard|expert|evil|small|large|custom"
_MASK = f"{_OF}(?:shape|mask|outline)|(?:is)?(?:active|playable|enabled|valid)(?:cells|mask)?"
_MASK_MARK = re.compile(r"True|False|true|false|[^\s\[\],'\"]")
# Each kind of key, and the values with which it changes nothing.
_HARMLESS = {
    f"{_OF}(?:geometry|topology|tiling|lattice|shape)|(?:grid|cell|tile)(?:type|kind)": (
        rf"{_PLAIN}|{_OFF}|4|\[\[.*|[\[(]?\d+ ?[,x] ?\d+[\])]?"
    ),
    "(?:is|use)?(?:wrap(?:s|ped|ping|around)?(?:x|y|edges|horizontal\\w*|vertical\\w*)?|torus"
    "|toroidal|cylind\\w+|periodic|hexagonal|hexgrid|triangular)": _OFF,
    "(?:is|use)?hex": "(?!(?:true|yes)$).*",  # or the layout's digits
    "(?:gaps|holes|voids?|walls|obstacles"
    "|(?:disabled|blocked|missing|removed)(?:cells|squares|tiles))": (rf"{_OFF}|\d+"),
    "(?:one|1)(?:based|indexed)|indexbase|negativemines": _OFF,
    "neighbou?r(?:s|hood)|adjacency": rf"{_PLAIN}|{_OFF}|8|\[\[.*",  # or each square's number
    "(?:max)?(?:mines)?per(?:cell|square|tile)|depth|layers": rf"{_OFF}|1|1.0",
    f"(?:game)?(?:mode|type|kind|variant)|{_OF}(?:type|kind)": f"(?!{_ODD}).*",
    "grid": rf"{_PLAIN}|{_OFF}|{_LEVEL}|(?!{_ODD}|{_NAME}$).*",  # such as a size or a layout
    _MASK: ".*",  # which only the board can tell
    "origin": "(?!(?:bottom|lower)\\W?(?:left|right)?$|cent(?:re|er)$).*",
}

_KIND_KEY = re.compile(
    f"{_OF}(?:geometry|topology|tiling|lattice)|(?:grid|cell|tile)(?:type|kind)"
    "|(?:cell|tile)shape|grid"
)
_WRAP_KEY = re.compile("(?:is|use)?(?:wrap(?:s|ped|ping|around)?(?:edges)?|torus|toroidal)")
_ON = ("true", "yes", "on", "1", "1.0")
# Other programs lay out or count such cells in other ways than our tilings do.
_LAYOUT_KEY = re.compile(r"\w*(?:layout|offset|orient|coord|system)")
_OTHER_LAYOUT = re.compile(r"even\W?[qr]|odd\W?q|axial|cube|doubled|flat(?:[\W_]?top\w*)?")


def stated_in(fields: Mapping[str, object], depth: int = 2) -> StatedGrid:
    """Return what fields say of the grid. Refuse one that asks for what minebank has not got."""
    stated = UNSTATED
    for key, value in fields.items():
        found = UNSTATED
        if isinstance(value, StatedGrid):  # by an enclosing object
            found = value
        elif key == "grid" and (ours := _our_grid(value)):
            found = ours
        elif isinstance(value, dict) and depth:  # such as "settings"
            found = UNSTATED if key[:1] == "(" else stated_in(value, depth - 1)
        elif value is not None and is_about_geometry(key):
            found = _stated_by(key, value, "width" in fields)
        if found is not UNSTATED:
            stated = found if stated is UNSTATED else stated.joined(found)
    if not stated.has_squares:
        for key, value in fields.items():
            if _LAYOUT_KEY.match(key) and _OTHER_LAYOUT.fullmatch(str(value).lower()):
                raise _refusal(key, str(value))
    return stated


def _stated_by(key: str, value: object, has_x_first: bool) -> StatedGrid:
    is_rows = key == "grid" and isinstance(value, list)
    if not (text := "" if is_rows else str(value).strip().lower()):
        return UNSTATED
    name = _plain_key(key)
    if _KIND_KEY.fullmatch(name) and text in KINDS:
        return StatedGrid(builtin_tiling(text))
    if _KIND_KEY.fullmatch(name) and text in ("torus", "toroidal"):
        return StatedGrid(wrap=True)
    if _WRAP_KEY.fullmatch(name) and text in _ON:
        return StatedGrid(wrap=True)
    if name == "gaps" and has_x_first and text.startswith("[["):
        return StatedGrid(gaps=stated_by_text(f'{{"gaps":{text}}}').gaps)
    if (harmless := _harmless_values(key)) and not harmless.fullmatch(text):
        raise _refusal(key, text)
    return StatedGrid(wrap=False) if re.search("wrap|toro|torus", name) else UNSTATED


def check_no_mask(fields: Mapping[str, object], board: Board, choices: Choices) -> None:
    """Refuse a matrix that cuts out a shape: the mines and the start lie on one of its two marks.

    With no start, it may as well show which squares are hidden.
    """
    for key in filter(_is_mask, fields):
        found = islice(_MASK_MARK.finditer(str(fields[key])), board.layout.size + 1)
        marks = np.array([match[0] for match in found])
        if marks.size != board.layout.size or len(set(marks)) != 2 or not board.mine_count:
            continue
        marks = marks.reshape(board.layout.shape)
        cells = marks == marks[board.layout][0]
        is_known = any(np.array_equal(cells, each) for each in (board.layout, board.grid.cells))
        if is_known or not cells[board.layout].all():
            continue
        problem = f"{shorten(key)} seems to mark gaps, which are given with {option('shape')}"
        if board.start is None:
            choices.warn(f"{problem}; it is passed over, as {option('read_as')} ignore={key} would")
        elif cells[board.start[::-1]]:
            raise ReadingError(problem, f"ignore={key}")


@lru_cache(maxsize=1024)
def _is_mask(key: str) -> bool:
    return bool(re.fullmatch(_MASK, _plain_key(key)))


def _refusal(key: str, text: str) -> ReadingError:
    return ReadingError(
        f"{shorten(key)} is {shorten(text)}, which minebank cannot honour: its grids are "
        f"{', '.join(KINDS)} or drawn, may wrap both ways and have gaps, count from 0,0 at the "
        "top-left, and hold one mine to a cell. Go on only if the key means something else, or if "
        f"{option('grid')}, {option('wrap')} and {option('shape')} can say the same",
        f"ignore={key}",
    )


def is_our_grid(value: object) -> bool:
    return _our_grid(value) is not None


def _our_grid(value: object) -> StatedGrid | None:
    """Read a `grid` as minebank writes it. Others keep a size or a whole board under that key."""
    if isinstance(value, str) and value.lstrip().startswith("{"):  # a table's cell
        return stated_by_text(value) if re.search("kind|wrap|gaps", value, re.I) else None
    if not isinstance(value, dict):
        return None
    # A dataframe gives each row the keys of all, with nulls.
    keys = {key: each for key, each in value.items() if each is not None}
    is_ours = (
        keys.get("kind") in (*KINDS[1:], DRAWN)
        or keys.keys() == {"kind", "wrap", "gaps"}
        or keys.get("wrap") is True
        or (isinstance(keys.get("gaps"), list) and keys["gaps"])
        or (keys.keys() == {"kind"} and not re.fullmatch(_PLAIN, str(keys["kind"]).lower()))
    )
    return stated_by_text(json.dumps(keys, default=str)) if is_ours else None


@lru_cache(maxsize=64)
def stated_by_text(text: str) -> StatedGrid:
    """Read the JSON of a `grid`, which pandas writes in a cell with single quotes and True."""
    try:
        keys: dict[str, Any] = dict(json.loads(text.replace("'", '"').lower()))
    except (ValueError, TypeError, RecursionError):
        raise BadInputError(f"the grid {shorten(text)} is not valid JSON") from None
    keys = {key: each for key, each in keys.items() if each is not None}
    wrap = keys.pop("wrap", False)
    try:
        # The board's own size comes later. Any gap fits this one.
        grid = Grid.from_json(MAX_GRID_SIDE, MAX_GRID_SIDE, keys)
    except BadInputError as error:
        raise ReadingError(str(error), "ignore=grid") from error
    if not isinstance(wrap, bool):
        raise BadInputError(f"a grid's wrap is true or false, not {shorten(str(wrap))}")
    return StatedGrid.of(grid)._replace(wrap=wrap, size=None)


def is_about_geometry(key: str) -> bool:
    return _harmless_values(key) is not None


def _plain_key(key: str) -> str:
    """`grid.wrap` is how a dataframe spreads the object over columns."""
    return re.sub(r"[\s_-]|^grid\.(?=wrap|gaps)|(?<=^grid)\.(?=kind)", "", key.lower())


@lru_cache(maxsize=1024)
def _harmless_values(key: str) -> re.Pattern[str] | None:
    plain = _plain_key(key)
    values = next((each for keys, each in _HARMLESS.items() if re.fullmatch(keys, plain)), None)
    return None if values is None else re.compile(values, re.DOTALL)

"""Keys that change what a board means. minebank knows only a full rectangle of squares."""

import re
from collections.abc import Mapping
from functools import lru_cache

from minebank.formats.parsed_board import ReadingError, shorten

_OF = "(?:board|grid|cell|tile|map|field)?"
_OFF = "false|no|off|none|null|nan|0|0.0|\\[\\]"
_PLAIN = "squares?|rect\\w*|standard|classic|normal|default|regular|flat|plane|planar|moore|2d"
_ODD = ".*(?:hex(?!adecimal)|honeycomb|triang|tor(?:us|oid)|wrap|cylind|knight|neumann|\\b3d\\b).*"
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
    f"(?:game)?(?:mode|type|kind|variant)|{_OF}(?:type|kind)|grid": f"(?!{_ODD}).*",
    "origin": "(?!(?:bottom|lower)\\W?(?:left|right)?$|cent(?:re|er)$).*",
}


def check_geometry(fields: Mapping[str, object], depth: int = 2) -> None:
    """Refuse fields that ask for another grid, or that count squares in another way."""
    for key, value in fields.items():
        if isinstance(value, dict) and depth:  # such as "settings"
            check_geometry(value, depth - 1)
        elif (harmless := _harmless_values(key)) and value is not None:
            is_rows = key == "grid" and isinstance(value, list)
            text = "" if is_rows else str(value).strip().lower()
            if text and not harmless.fullmatch(text):
                raise ReadingError(
                    f"{shorten(key)} is {shorten(text)}, which minebank cannot honour: it knows "
                    "only a full rectangle of squares, counted from 0,0 at the top-left, with "
                    "one mine to a square and edges that do not wrap. Go on only if the key means "
                    "something else",
                    f"ignore={key}",
                )


def is_about_geometry(key: str) -> bool:
    return _harmless_values(key) is not None


@lru_cache(maxsize=1024)
def _harmless_values(key: str) -> re.Pattern[str] | None:
    plain = re.sub(r"[\s_-]", "", key.lower())
    values = next((each for keys, each in _HARMLESS.items() if re.fullmatch(keys, plain)), None)
    return None if values is None else re.compile(values, re.DOTALL)

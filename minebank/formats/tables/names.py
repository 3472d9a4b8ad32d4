"""The names that files give to a board's fields."""

import re
from functools import lru_cache

from minebank.formats.parsed_board import tidy

NEEDED = ("width", "height", "mines")
FIELDS = (*NEEDED, "start", "start_x", "start_y", "mine_count")

_COUNT_OF = "(?:n|num|number|numberof|total)?"
_MINE = "(?:mine|bomb|hazard)"
_START = "(?:start(?:ing)?|safestart|(?:first|initial)(?:click|move))"
_SYNONYMS = {
    "width": f"w|(?:board|grid)?width|{_COUNT_OF}col(?:umn)?s|col(?:umn)?count|sizex",
    "height": f"h|(?:board|grid)?height|{_COUNT_OF}rows|rowcount|sizey",
    "size": "(?:board|grid)?size",
    "mines": f"{_MINE}s|{_MINE}s?(?:positions|locations|coords|coordinates|cells|squares|list)",
    "mine_count": f"{_COUNT_OF}{_MINE}s|{_MINE}s?(?:count|num|number|total)",
    "start": f"{_START}(?:pos|position|square|cell|point|tile)?",
    "start_x": f"{_START}(?:x|col|column)",
    "start_y": f"{_START}(?:y|row)",
}
_OURS = {name.replace("_", ""): name for name in FIELDS}


@lru_cache(maxsize=1024)
def field_name(text: str) -> str:
    """Return a key or heading as minebank spells it: `Start X` and `startX` are `start_x`."""
    name = re.sub(r"[\s_-]+", "_", tidy(text).strip().lower())
    return _OURS.get(name.replace("_", ""), name)


@lru_cache(maxsize=1024)
def meaning_of(key: str) -> str | None:
    """Return the field that a key stands for: `n_cols` is `width`."""
    plain = field_name(key).replace("_", "")
    return next((name for name, words in _SYNONYMS.items() if re.fullmatch(words, plain)), None)

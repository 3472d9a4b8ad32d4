"""The codes that pair a sheet with its key. Nothing here is given a layout."""

import hashlib
import json
from collections.abc import Mapping
from itertools import count

from minebank.pipeline.settings.parse import seed_or_drawn

_SIGNS = "CDFHJKMNPRTVWXY3479"  # no look-alikes, and no vowels to spell a word with
_LENGTH = 5


def codes_for(maps: int, seed: int | None, request: Mapping[str, object]) -> list[str]:
    """Return different codes, the same for the same seed and request; with no seed, by chance.

    A code made from its layout could be worked backwards, since a small map has few layouts. The
    request is mixed in so that a key for other maps of the same seed does not seem to match.
    """
    secret = json.dumps([seed_or_drawn(seed), maps, request], sort_keys=True)
    codes: dict[str, None] = {}
    turns = count()
    while len(codes) < maps:
        number = int.from_bytes(hashlib.sha256(f"{secret}{next(turns)}".encode()).digest())
        places = (number // len(_SIGNS) ** place % len(_SIGNS) for place in range(_LENGTH))
        codes["".join(_SIGNS[place] for place in places)] = None
    return list(codes)

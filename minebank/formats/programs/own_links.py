"""Reading a pasted ID, or a static game's link. web/static/board-id.js is its twin."""

import hashlib
import re
import string
from urllib.parse import unquote

from minebank.engine.board import Board
from minebank.engine.errors import BadInputError
from minebank.formats.programs.tatham import parse_id

_ADDRESS = re.compile(r"^[^#]*#(?=.*:)")  # what a link has before its check and ID
CHECK_DIGITS = 6


def parse_shared(text: str) -> Board:
    bare = unquote("".join(text.split()))  # mail and chat break long lines
    bare = _ADDRESS.sub("", bare).lower().rstrip(string.punctuation + "\u2019\u201d\u2026")
    if checked := re.fullmatch(r"([^/:]*)/(.*:.*)", bare):
        check, bare = checked.groups()
        if check != hashlib.sha1(bare.encode(errors="replace")).hexdigest()[:CHECK_DIGITS]:
            raise BadInputError("this link is damaged; copy all of it, or ask for it again")
    return parse_id(bare)

"""The secret base seed, and each night's seed. No message here may show a base seed."""

import hashlib
import logging
import re
import secrets
from datetime import date

from minebank.engine.errors import BadInputError, JobFailedError
from minebank.pipeline.files import decode, read_bytes
from minebank.pipeline.nightly.workspace import Workspace

_BITS = 128
_FILE_LIMIT = 4096
_WHAT = f"a whole number from 0 to 2^{_BITS} - 1"

_log = logging.getLogger("minebank")


def night_seed(base: int, day: date) -> int:
    """Return 53 bits of the date's keyed hash, which do not give the key away."""
    key = base.to_bytes(_BITS // 8, "big")
    digest = hashlib.blake2b(day.isoformat().encode(), digest_size=8, key=key).digest()
    return int.from_bytes(digest, "big") >> 11


def parse_base_seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,60}", text.strip()) or int(text) >> _BITS:
        raise BadInputError(f"the base seed must be {_WHAT}")
    return int(text)


def level_seed(base: int, name: str) -> int:
    """Return the base seed of one level of a game."""
    key = base.to_bytes(_BITS // 8, "big")
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=16, key=key).digest(), "big")


def warn_if_guessable(base: int) -> None:
    """Trying base seeds against a night's seed, which is public, could find a short one."""
    if not base >> 64:
        _log.info("A base seed this short can be guessed. For a live game, give none.")


def stored_base_seed(workspace: Workspace) -> int:
    """Return the workspace's base seed, which is drawn and written if there is none."""
    if not (path := workspace.seed).exists():
        workspace.write(path, f"{secrets.randbits(_BITS)}\n".encode())
        _log.info(f"Drew a base seed into {path}. Keep it secret.")
    try:
        return parse_base_seed(decode(read_bytes(path, _FILE_LIMIT)) or "")
    except BadInputError as error:
        raise JobFailedError(
            f"cannot read {path} as {_WHAT}; restore it, or delete it to draw a new base seed"
        ) from error

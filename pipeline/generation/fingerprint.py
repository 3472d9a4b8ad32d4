"""Telling whether two processes would make the same rows."""

import hashlib
from functools import cache

from minebank.engine.native.source_hash import hash_of_module, hash_of_sources
from minebank.pipeline.version import VERSION

_LOOP = "minebank.pipeline.generation.loop"


@cache
def fingerprint() -> str:
    """Name the version, and the sources that turn a recipe into rows, and check rows."""
    sources = hash_of_sources(_LOOP, "minebank.pipeline.bank.checks")
    return f"minebank {VERSION} (sources {sources[:12]})"


@cache
def checkpoint_fingerprint() -> str:
    """Name the loop's sources, and the files that decide what a checkpoint holds."""
    digest = hashlib.sha256(f"{VERSION} {hash_of_sources(_LOOP)}".encode())
    for name in "builder", "checkpoint", "row_buffer":
        digest.update(hash_of_module(f"{__package__}.{name}"))
    return digest.hexdigest()

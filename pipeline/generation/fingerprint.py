"""Telling whether two processes would make the same rows."""

from functools import cache

from minebank.engine.native.source_hash import hash_of_sources
from minebank.pipeline.version import VERSION


@cache
def fingerprint() -> str:
    sources = hash_of_sources("minebank.pipeline.generation.generate")
    return f"minebank {VERSION} (sources {sources[:12]})"

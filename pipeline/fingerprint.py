"""Telling whether two processes would make the same rows."""

from functools import cache

from minebank import engine, pipeline
from minebank.engine.sources import hash_of_sources
from minebank.pipeline.version import VERSION


@cache
def fingerprint() -> str:
    return f"minebank {VERSION} (sources {hash_of_sources(engine, pipeline)[:12]})"

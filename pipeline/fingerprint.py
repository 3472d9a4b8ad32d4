"""Telling whether two processes would make the same rows."""

import hashlib
from functools import cache
from pathlib import Path

from minebank import engine, pipeline
from minebank.pipeline.version import VERSION


@cache
def fingerprint() -> str:
    """Return the version and a hash of the sources, since two checkouts can share a version."""
    digest = hashlib.sha256()
    for package in engine, pipeline:
        for source in sorted(Path(package.__path__[0]).rglob("*.py"), key=Path.as_posix):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return f"minebank {VERSION} (sources {digest.hexdigest()[:12]})"

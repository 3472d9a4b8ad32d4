"""A hash of source code, which tells one build from another even where their versions agree."""

import hashlib
from pathlib import Path
from types import ModuleType


def hash_of_sources(*packages: ModuleType) -> str:
    """Return a hex digest of the packages' Python files, the same on every system."""
    digest = hashlib.sha256()
    for package in packages:
        for source in sorted(Path(package.__path__[0]).rglob("*.py"), key=Path.as_posix):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()

"""What every static game has: the scripts of `play`, their second back end, and the package."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

_HERE = Path(__file__).parent
_SUFFIXES = (".js", ".css", ".svg", ".ts", ".json", ".wasm")


def code_files() -> dict[str, bytes]:
    """Return the files by their names in the game's folder."""
    sources = [
        ("minebank", _HERE / "package"),
        ("static", _HERE.parent / "play" / "static"),
        ("static", _HERE / "static"),  # its back-end.js takes the place of play's
    ]
    return {
        f"{folder}/{path.name}": path.read_bytes()
        for folder, source in sources
        for path in sorted(source.iterdir())
        if path.suffix in _SUFFIXES
    }


def build_of(code: Mapping[str, bytes], page: str) -> str:
    """Return a short name that changes whenever the code or its page does."""
    return hashlib.sha256(b"".join([*code.values(), page.encode()])).hexdigest()[:12]

"""A hash of source code, which tells one build from another even where their versions agree."""

import hashlib
import re
from functools import cache
from pathlib import Path

# Not resolved: in a checkout this may be the link minebank/engine, or the folder that it points to.
_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^ *from minebank\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def hash_of_sources(*modules: str) -> str:
    """Return a hex digest of some of minebank's modules, and of all of it that they import.

    It is the same on every system, and an edit to any other file leaves it as it is.
    """
    sources: dict[str, bytes] = {}
    waiting = [module.removeprefix("minebank.") for module in modules]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _read(name)
            waiting += imported
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """Return a module's digest, and the modules that it may import."""
    path = _ROOT.joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    if not path.is_file():
        return b"", []
    source = path.read_bytes().replace(b"\r\n", b"\n")
    imported = []
    for home, names in _IMPORT.findall(source):
        imported.append(home.decode())
        if _ROOT.joinpath(*imported[-1].split(".")).is_dir():
            imported += [f"{home.decode()}.{name}" for name in re.findall(r"\w+", names.decode())]
    return hashlib.sha256(source).digest(), imported

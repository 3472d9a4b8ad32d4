"""A hash of source code, which tells one build from another even where their versions agree."""

import hashlib
import marshal
import re
from collections.abc import Iterator
from functools import cache
from importlib.abc import InspectLoader
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import cast

# Not resolved: in a checkout this may be the link minebank/engine, or the folder that it points to.
_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^ *from minebank\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def hash_of_sources(*modules: str) -> str:
    """Return a hex digest of some of minebank's modules, and of all of it that they import.

    It is the same on every system, and an edit to any other file leaves it as it is. Where an
    install has no sources, it is a hash of the bytecode.
    """
    sources: dict[str, bytes] = {}
    waiting = [module.removeprefix("minebank.") for module in modules]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _read(name)
            waiting += imported
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()


def hash_of_module(module: str) -> bytes:
    """Return a digest of one module, without what it imports."""
    return _read(module.removeprefix("minebank."))[0]


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """Return a module's digest, and the modules that it may import."""
    path = _ROOT.joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    if not path.is_file():
        # Beside sources it is a name that a package defines, and asking would import the package.
        has_sources = path.with_name("__init__.py").is_file()
        return (b"", []) if has_sources else _read_bytecode(module)
    source = path.read_bytes().replace(b"\r\n", b"\n")
    imported = []
    for home, names in _IMPORT.findall(source):
        imported.append(home.decode())
        if _ROOT.joinpath(*imported[-1].split(".")).is_dir():
            imported += [f"{home.decode()}.{name}" for name in re.findall(r"\w+", names.decode())]
    return hashlib.sha256(source).digest(), imported


def _read_bytecode(module: str) -> tuple[bytes, list[str]]:
    """Ask the module's loader, since the code may be in a .pyc file or in an archive."""
    spec = find_spec(f"minebank.{module}")
    if spec is None:  # a name that a package defines
        return b"", []
    code = cast(InspectLoader, spec.loader).get_code(spec.name)
    assert code
    names, imported = set(_names_in(code)), []
    for home in (name for name in names if name.startswith("minebank.")):
        imported.append(short := home.removeprefix("minebank."))
        if _is_package(home):
            imported += [f"{short}.{name}" for name in names if name.isidentifier()]
    # Later versions of marshal depend on reference counts.
    return hashlib.sha256(marshal.dumps(code, 2)).digest(), imported


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


@cache
def _is_package(module: str) -> bool:
    spec = find_spec(module)
    return spec is not None and spec.submodule_search_locations is not None

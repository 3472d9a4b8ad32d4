"""Naming an option in a message, as the caller would write it.

Only the command line knows flags. It installs its own spelling; a program sees keyword arguments.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Spelling: TypeAlias = Callable[[str, object], str]


def _as_keyword(name: str, value: object) -> str:
    if value is None:
        return name
    return f"{name}={value if type(value) in (int, float, bool) else repr(str(value))}"


_spelling: Spelling = _as_keyword
_spelling_here: ContextVar[Spelling] = ContextVar("spelling")


def option(name: str, value: object = None) -> str:
    """Return `per_start=50`, or on the command line `--per-start 50`. `name` is the API's."""
    return _spelling_here.get(_spelling)(name, value)


def spell_options_with(spelling: Spelling) -> Spelling:
    """Install a spelling for the whole process, and return the one that it replaces."""
    global _spelling
    previous, _spelling = _spelling, spelling
    return previous


@contextmanager
def options_spelt(spelling: Spelling) -> Iterator[None]:
    """Use a spelling in this thread for a while, as where options are the keys of a file."""
    token = _spelling_here.set(spelling)
    try:
        yield
    finally:
        _spelling_here.reset(token)

"""Naming an option in a message, as the caller would write it.

Only the command line knows flags. It installs its own spelling; a program sees keyword arguments.
"""

from collections.abc import Callable
from typing import TypeAlias

Spelling: TypeAlias = Callable[[str, object], str]


def _as_keyword(name: str, value: object) -> str:
    if value is None:
        return name
    return f"{name}={value if type(value) in (int, float, bool) else repr(str(value))}"


_spelling: Spelling = _as_keyword


def option(name: str, value: object = None) -> str:
    """Return `per_start=50`, or on the command line `--per-start 50`. `name` is the API's."""
    return _spelling(name, value)


def spell_options_with(spelling: Spelling) -> Spelling:
    """Install a spelling for the whole process, and return the one that it replaces."""
    global _spelling
    previous, _spelling = _spelling, spelling
    return previous

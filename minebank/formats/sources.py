"""What an argument names: a preset, a settings file, a bank or boards."""

import os
from contextlib import suppress
from enum import Enum
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.pipeline.files import user_path
from minebank.pipeline.settings.loading import PRESETS, load_settings

BUILTIN = "builtin"
PARQUET_MAGIC = b"PAR1"

_LONGEST_WORD = 20  # letters; a longer word is more likely a pasted layout than a preset


class SourceKind(Enum):
    PRESET = "preset"
    SETTINGS = "settings"
    BANK = "bank"
    BOARD = "board"  # one or more: a file, a folder, an ID, a link or standard input

    @property
    def is_settings(self) -> bool:
        """Whether `load_settings` reads it."""
        return self in (SourceKind.PRESET, SourceKind.SETTINGS)


def source_kind(source: str | os.PathLike[str]) -> SourceKind:
    """Tell what an argument names. If it is faulty, the reader of that kind says how."""
    path, text = user_path(source), os.fspath(source)
    word = text.strip().lower()
    if word in PRESETS:
        return SourceKind.PRESET
    if source == BUILTIN or is_bank_file(path):
        return SourceKind.BANK
    if word.endswith(".toml") or _holds_settings(path):
        return SourceKind.SETTINGS
    if word.isalpha() and len(word) <= _LONGEST_WORD and not path.exists():
        return SourceKind.PRESET  # misspelt, most likely
    return SourceKind.BOARD


def bank_path(source: str | os.PathLike[str]) -> Path:
    """Return the file that a BANK argument names: the word `builtin`, or a path."""
    from minebank.pipeline.bank.file import builtin_path  # pyarrow is slow to load

    path = user_path(source)
    if source in PRESETS and not path.exists():
        raise BadInputError(
            f"{source} is a preset, not a bank; make one with minebank generate {source}, "
            f"or write {BUILTIN} for the built-in expert bank"
        )
    return builtin_path() if source == BUILTIN else path


def is_bank_file(path: Path) -> bool:
    """Whether a file begins as a bank does. A pipe is left unread: it can be read only once."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(PARQUET_MAGIC)) == PARQUET_MAGIC
    return False


def _holds_settings(path: Path) -> bool:
    with suppress(BadInputError, OSError):
        return path.is_file() and bool(load_settings(path))
    return False

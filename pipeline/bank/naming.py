"""A default name for a bank, which never replaces a different one."""

import os
from itertools import count
from pathlib import Path

from minebank.engine.errors import BadInputError
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.metadata import Metadata
from minebank.pipeline.settings.model import default_path


def default_bank_path(metadata: Metadata) -> Path:
    """Return the first of `easy-1`, `easy-1-2` and so on that is free, or has this very bank."""
    assert metadata.settings
    first = default_path(metadata.settings)
    paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
    return next(path for path in paths if not os.path.lexists(path) or _holds(path, metadata))


def _holds(path: Path, metadata: Metadata) -> bool:
    try:
        with BankFile(path) as bank:
            return not bank.rewritten and _identity(bank.metadata) == _identity(metadata)
    except BadInputError:
        return False


def _identity(metadata: Metadata) -> object:
    """Return all that decides a bank's rows. Which version made them does not."""
    settings = metadata.settings
    asked = settings and (settings.as_table(), settings.seed)
    starts = [(start.square, start.count) for start in metadata.starts]
    return asked, starts, metadata.proposals, metadata.skipped, metadata.unknown_settings

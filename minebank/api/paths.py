"""The file that a function's bank argument names."""

import os
from pathlib import Path

from minebank.api.banks import Bank
from minebank.formats.sources import bank_path


def path_of(bank: Bank | str | os.PathLike[str]) -> Path:
    return bank.path if isinstance(bank, Bank) else bank_path(bank)

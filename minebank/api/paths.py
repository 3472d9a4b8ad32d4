"""The file that a function's bank argument names."""

from pathlib import Path

from minebank.api.arguments import PathLike
from minebank.api.banks import Bank
from minebank.formats.sources import bank_path


def path_of(bank: Bank | PathLike) -> Path:
    return bank.path if isinstance(bank, Bank) else bank_path(bank)

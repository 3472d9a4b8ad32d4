"""Prove a bank's promises again."""

from minebank.api.arguments import PathLike, Progress
from minebank.api.banks import Bank
from minebank.formats.sources import bank_path
from minebank.pipeline.bank import verify as verifying
from minebank.pipeline.bank.verify import Verification
from minebank.pipeline.settings.loading import parse_table


def verify(
    bank: Bank | PathLike, *, workers: int | None = None, progress: Progress | None = None
) -> Verification:
    """Check a bank's file with a second solver, as `minebank verify` does.

    A damaged bank or a bad row is a problem in the result. A file that is no bank is an error.
    """
    threads = None if workers is None else parse_table({"workers": workers})["workers"]
    path = bank.path if isinstance(bank, Bank) else bank_path(bank)
    return verifying.verify(path, threads, progress)

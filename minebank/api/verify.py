"""Prove a bank's promises again."""

from minebank.api.arguments import PathLike, Progress
from minebank.api.banks import Bank
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.packs import check_pack, is_pack
from minebank.formats.sources import bank_path
from minebank.pipeline.bank import verify as verifying
from minebank.pipeline.bank.verify import Verification
from minebank.pipeline.pace.file import load_pace
from minebank.pipeline.settings.parse import parse_workers


def verify(
    bank: Bank | PathLike,
    *,
    workers: int | None = None,
    pace: PathLike | None = None,
    progress: Progress | None = None,
) -> Verification:
    """Check a bank's file, a pack or a campaign with a second solver, as `minebank verify` does.

    A damaged bank or a bad row is a problem in the result. A file that is no bank is an error.
    `pace` is the file at whose pace a pack states its par.
    """
    threads = parse_workers(workers)
    if not isinstance(bank, Bank) and is_pack(bank):
        return check_pack(bank, load_pace(pace), progress)[1]
    check_no_pace(pace)
    path = bank.path if isinstance(bank, Bank) else bank_path(bank)
    return verifying.verify(path, threads, progress)


def check_no_pace(pace: PathLike | None) -> None:
    if pace is not None:
        raise BadInputError(f"a bank holds the usual par, so {option('pace')} is only for a pack")

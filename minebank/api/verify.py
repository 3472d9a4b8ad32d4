"""Prove a bank's promises again."""

from minebank.api.arguments import PathLike, Progress
from minebank.api.banks import Bank
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.formats.packs import check_pack, is_pack
from minebank.formats.sources import bank_path
from minebank.pipeline.bank import verify as verifying
from minebank.pipeline.bank.verify import Verification
from minebank.pipeline.generation.cluster import connect
from minebank.pipeline.pace.file import load_pace
from minebank.pipeline.settings.loading import parse_table
from minebank.pipeline.settings.parse import parse_workers


def verify(
    bank: Bank | PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    pace: PathLike | None = None,
    progress: Progress | None = None,
) -> Verification:
    """Check a bank's file, a pack or a campaign with a second solver, as `minebank verify` does.

    A damaged bank or a bad row is a problem in the result. A file that is no bank is an error.
    `pace` is the file at whose pace a pack states its par. `scheduler` is the address of a Dask
    cluster, whose workers then check a bank's rows.
    """
    threads = parse_workers(workers)
    if not isinstance(bank, Bank) and is_pack(bank):
        if scheduler is not None:
            raise BadInputError(
                f"a pack is proved on this machine; leave out {option('scheduler')}"
            )
        return check_pack(bank, load_pace(pace), progress)[1]
    check_no_pace(pace)
    path = bank.path if isinstance(bank, Bank) else bank_path(bank)
    if scheduler is None:
        return verifying.verify(path, threads, progress)
    with connect(parse_table({"scheduler": scheduler})["scheduler"], threads) as cluster:
        return verifying.verify(path, progress=progress, cluster=cluster)


def check_no_pace(pace: PathLike | None) -> None:
    if pace is not None:
        raise BadInputError(f"a bank holds the usual par, so {option('pace')} is only for a pack")

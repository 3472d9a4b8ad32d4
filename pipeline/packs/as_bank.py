"""Write a level pack as a bank, which says where its boards came from."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.pipeline.bank.file import BankFile, write_bank
from minebank.pipeline.bank.origin import imported_metadata
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.packs.level_pack import Pack, Request

_GRIDS_NAMED = 3


def check_one_size(pack: Pack) -> None:
    """Refuse a pack of several sizes, or of several grids of one size."""
    if len(grids := pack.grids) == 1:
        return
    sizes = ["{}x{}".format(*grid.size) for grid in grids]
    if all(grid.plain for grid in grids):
        fault = f"a bank holds one size, and these boards are {', '.join(sizes)}"
    else:
        named = "; ".join(map(str, grids[:_GRIDS_NAMED])) + "; and more" * bool(
            grids[_GRIDS_NAMED:]
        )
        fault = f"a bank holds one grid, and these boards are on {len(grids):,}: {named}"
    alone = next((size for size in sizes if sizes.count(size) == 1), None)
    cure = f"as in {option('size', alone)}" if alone else f"by its source or by {option('level')}"
    raise BadInputError(f"{fault}; choose one, {cure}")


def write_as_bank(path: Path, request: Request, pack: Pack, batches: Iterable[Rows]) -> None:
    """Write the batches of a pack of one grid. Each start's boards must come together."""
    used = [pack.banks[number] for number in np.unique(pack.index["bank"]).tolist()]
    for bank in used:
        if isinstance(bank, BankFile):  # a pack's boards were proved as they were read
            bank.check_digest()  # or the new digest would vouch for rows that have been changed
    # The sources' logic is kept even if these boards need less: a game deals by it.
    hardest = np.array([bank.metadata.logic.hardest for bank in used])
    metadata = imported_metadata(pack.grids[0], pack.index["start"], hardest)
    write_bank(path, replace(metadata, origin=_origin(request, pack)), batches)


def _origin(request: Request, pack: Pack) -> dict[str, Any]:
    taken = iter(np.bincount(pack.index["bank"], minlength=len(pack.banks)).tolist())
    return {
        "sources": [_source(each, sum(next(taken) for _ in each.banks)) for each in pack.sources],
        "filters": request.wanted.filters.as_table(),
        "starts": [list(start) for start in request.wanted.starts],
        "limit": request.limit and str(request.limit),
        "per_start": request.per_start and str(request.per_start),
        "sort": request.sort,
        "seed": request.seed if request.by_chance else None,
        "excluded": pack.excluded,
        "repeats": pack.repeats,
    }


def _source(source: BoardSet, taken: int) -> dict[str, Any]:
    about: dict[str, Any] = {"name": source.name, "boards": len(source), "taken": taken}
    if (bank := source.file) is None:
        return about
    data = bank.metadata.as_json()
    kept = {key: data[key] for key in ("settings", "seed", "method", "origin") if key in data}
    return about | {"digest": bank.digest} | kept

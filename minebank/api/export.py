"""Write banks, or a level pack chosen from them, in another format."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from io import TextIOBase
from itertools import groupby, islice
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from minebank.api.arguments import (
    PathLike,
    Progress,
    Sources,
    check_names_a_file,
    listed,
    read_boards,
)
from minebank.api.banks import Bank
from minebank.engine.board import Board, Square
from minebank.engine.errors import BadInputError
from minebank.engine.options import option
from minebank.engine.packing import MirrorKeys, mirror_keys, pack
from minebank.formats.labels import parse_start
from minebank.formats.records import records_of
from minebank.formats.sources import bank_path
from minebank.formats.writing import FORMATS, Format, find_format, write_pack
from minebank.pipeline.bank.file import GROUP_ROWS, BankFile, builtin_path
from minebank.pipeline.bank.query import Query
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.files import user_path
from minebank.pipeline.packs.level_pack import SORTS, Pack, Request, choose_pack
from minebank.pipeline.settings import parse

_MOST_BOARDS = 10**12


@dataclass(frozen=True, kw_only=True)
class ExportResult:
    """What `export` wrote, and how many matching boards it left out."""

    boards: int
    format: str
    out: str | None  # None for an open file
    seed: int | None  # None if chance had no part
    excluded: int
    repeats: int

    def as_json(self) -> dict[str, Any]:
        """Return the object that `minebank export --json` prints."""
        return asdict(self)


def export(
    banks: Bank | PathLike | Iterable[Bank | PathLike],
    *,
    out: PathLike | BinaryIO,
    format: str | None = None,
    starts: Sequence[Square | str] | None = None,
    bbbv: int | tuple[int, int] | None = None,
    needs: str | tuple[str, str] | None = None,
    tier: int | tuple[int, int] | None = None,
    stalls: int | tuple[int, int] | None = None,
    rating: tuple[float, float] | None = None,
    teaches: str | None = None,
    limit: int | tuple[int, int] | None = None,
    per_start: int | tuple[int, int] | None = None,
    seed: int | None = None,
    sort: str | None = None,
    exclude: Sources = (),
    split: str | None = None,
    compact: bool = False,
    force: bool = False,
    rated: bool | None = None,
    progress: Progress | None = None,
) -> ExportResult:
    """Write the boards of one bank or several as one pack, as `minebank export` does.

    `out` is a path, or a file that is open for bytes. If too few boards match, nothing is written
    and `NoMatchError` is raised. The boards are `rated` by default if every source is, or if a
    filter or the order uses the rated facts.
    """
    form = find_format(format) if format else _format_of(out)
    form.check_compact(compact)
    form.check_rated(rated)
    by_start = split is not None and bool(parse.parse_choice("split", split, ["start"]))
    earlier = listed(exclude)
    if isinstance(banks, Bank | str) or not isinstance(banks, Iterable):
        banks = [banks]
    banks = list(banks)
    if not banks:
        raise BadInputError("there is no bank to export; name at least one")
    paths = [bank.path if isinstance(bank, Bank) else bank_path(bank) for bank in banks]
    target = _target(out, form, by_start, [*paths, *earlier], force)
    with ExitStack() as stack:
        files = [
            bank._open_file() if isinstance(bank, Bank) else stack.enter_context(BankFile(path))
            for bank, path in zip(banks, paths, strict=True)
        ]
        request = Request(
            Query.parse(_squares(starts, files), bbbv, needs, tier, stalls, rating, teaches),
            limit=_amount("limit", limit),
            per_start=_amount("per-start", per_start),
            sort=None if sort is None else parse.parse_choice("sort", sort, SORTS),
            seed=parse.seed_or_drawn(seed),
            by_start=by_start,
        )
        chosen = choose_pack(files, request, _mirror_keys_of(earlier))
        for size in chosen.sizes:
            form.check_size(*size)
        if rated is None:
            rated = form.has_fields and (request.rated or all(f.format.rated for f in files))
        batches = _batches(chosen, rated, progress)
        if isinstance(target, Path):
            write_pack(batches, form, target, compact=compact, split=by_start)
        else:
            form.write(target, records_of(batches), compact)
            target.flush()
    by_chance = request.limit or request.per_start or request.sort == "random"
    return ExportResult(
        boards=len(chosen),
        format=form.name,
        # As it was spelt, which `Path` would tidy.
        out=os.path.expanduser(out) if isinstance(out, str | os.PathLike) else None,  # noqa: PTH111
        seed=request.seed if by_chance else None,
        excluded=chosen.excluded,
        repeats=chosen.repeats,
    )


def _format_of(out: PathLike | BinaryIO) -> Format:
    """Return the first format with this file's suffix."""
    fault = "there is no file name to tell the format"
    if isinstance(out, str | os.PathLike):
        for form in FORMATS.values():
            if form.suffix == Path(out).suffix.lower() and not form.folder:
                return form
        fault = f"the name {out} does not tell the format"
    raise BadInputError(f"{fault}; add {option('format')}: {', '.join(FORMATS)}")


def _target(
    out: PathLike | BinaryIO,
    form: Format,
    by_start: bool,
    inputs: list[PathLike | Board],
    force: bool,
) -> Path | BinaryIO:
    """Return where the pack goes, or refuse before any work is done."""
    is_folder = form.folder or by_start
    if not isinstance(out, str | os.PathLike):
        if isinstance(out, TextIOBase) or not hasattr(out, "write"):
            raise BadInputError("out must be a path, or a file that is open for bytes")
        if is_folder:
            raise BadInputError(
                f"cannot print a folder, or put it in an open file; give {option('out')} a path"
            )
        return out
    path = user_path(out)
    if not is_folder:
        check_names_a_file(out)
    form.check_out(path, by_start, [*inputs, builtin_path()], force)
    return path


def _squares(starts: Any, files: Sequence[BankFile]) -> list[Square]:
    if starts is None:
        return []
    several = isinstance(starts, Iterable) and not isinstance(starts, str)
    named = list(starts) if several else [starts]
    if any(isinstance(part, Integral) for part in named):
        named = [starts]  # one square
    sizes = [file.metadata.size for file in files]
    if len({height for _, height in sizes}) == 1:
        return [parse_start(start, *max(sizes)) for start in named]
    # Labels count from the bottom, so they need one height.
    return [parse.parse_square(start) for start in named]


def _amount(what: str, value: object) -> parse.Span | None:
    if value is None:
        return None
    span = parse.parse_span(what, value, 0, _MOST_BOARDS)
    if not span.high:
        raise BadInputError(f"{what} must be 1 or more")
    return span


def _mirror_keys_of(packs: Sources) -> MirrorKeys:
    keys = [np.empty(0, np.uint64)]
    layouts = (board.layout for board in read_boards(packs))
    for (height, width), run in groupby(layouts, lambda layout: layout.shape):
        while batch := list(islice(run, GROUP_ROWS)):
            keys.append(mirror_keys(pack(np.stack(batch)), width, height))
    return np.concatenate(keys)


def _batches(chosen: Pack, rated: bool, progress: Progress | None) -> Iterator[Rows]:
    done = 0
    for rows in chosen.batches(rated):
        yield rows
        done += len(rows)
        if progress:
            progress(done, len(chosen))

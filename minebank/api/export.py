"""Write banks, or a level pack chosen from them, in another format."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from io import TextIOBase
from itertools import groupby, islice
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO, Unpack

import numpy as np

from minebank.api.arguments import (
    PathLike,
    Progress,
    Sources,
    bank_out,
    check_names_a_file,
    listed,
    read_boards,
)
from minebank.api.banks import Bank, file_of, path_of
from minebank.engine.errors import BadInputError
from minebank.engine.grids.squares import Square
from minebank.engine.options import option
from minebank.engine.packing import MirrorKeys, mirror_keys, pack
from minebank.formats.labels import parse_starts
from minebank.formats.packs import open_boards
from minebank.formats.parsed_board import shorten
from minebank.formats.tables.records import Record, records_of, with_grid_column
from minebank.formats.writing import FORMATS, Format, write_records
from minebank.pipeline.bank.file import GROUP_ROWS, builtin_path
from minebank.pipeline.bank.protocol import AnyBank
from minebank.pipeline.bank.query import NoMatchError, Query
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.files import user_path
from minebank.pipeline.outputs.rule import Kind, check_file
from minebank.pipeline.pace.file import Pace, load_pace
from minebank.pipeline.packs.as_bank import check_one_size, write_as_bank
from minebank.pipeline.packs.board_set import BoardSet
from minebank.pipeline.packs.level_pack import SORTS, Pack, Request, choose_pack
from minebank.pipeline.packs.stated import MOST_LEVEL
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.keywords import FilterOptions

_MOST_BOARDS = 10**12
_BANK = "parquet"  # the format that is no `Format`: it takes rows, and not records
_NAMES = (*FORMATS, _BANK)

_log = logging.getLogger(__name__)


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
    size: tuple[int, int] | None = None,
    level: int | tuple[int, int] | None = None,
    limit: int | tuple[int, int] | None = None,
    per_start: int | tuple[int, int] | None = None,
    seed: int | None = None,
    sort: str | None = None,
    exclude: Sources = (),
    split: str | None = None,
    compact: bool = False,
    force: bool = False,
    rated: bool | None = None,
    pace: PathLike | None = None,
    progress: Progress | None = None,
    **filters: Unpack[FilterOptions],
) -> ExportResult:
    """Write the boards of banks, packs and campaigns as one pack, as `minebank export` does.

    `out` is a path, or a file that is open for bytes. The format `parquet` makes a bank. If too
    few boards match, nothing is written and `NoMatchError` is raised. The boards are `rated` by
    default if every source is, or if a filter, the order or a `pace` uses the rated facts.
    """
    wanted = Query.parse((), **filters)
    name = parse.parse_choice("format", format, _NAMES) if format else _format_of(out)
    form = None if name == _BANK else FORMATS[name]
    by_start = split is not None and bool(parse.parse_choice("split", split, ["start"]))
    rated = _check_options(form, by_start, compact, rated, pace)
    earlier, par = listed(exclude), load_pace(pace)
    if isinstance(banks, Bank | str) or not isinstance(banks, Iterable):
        banks = [banks]
    banks = list(banks)
    if not banks:
        raise BadInputError("there is no bank to export; name at least one")
    paths = [path_of(bank) for bank in banks]
    target = _target(out, form, by_start, [*paths, *earlier, pace, *wanted.filters.files], force)
    request = Request(
        wanted,
        limit=_amount("limit", limit),
        per_start=_amount("per-start", per_start),
        sort=None if sort is None else parse.parse_choice("sort", sort, SORTS),
        seed=parse.seed_or_drawn(seed),
        by_start=by_start or not form,
        size=None if size is None else parse.parse_size(size),
        levels=None if level is None else parse.parse_span("level", level, 1, MOST_LEVEL),
    )
    if request.size:
        wanted.filters.check_shape(request.size)
    par.warn_of(wanted.filters)
    with ExitStack() as stack:
        sources = [
            BoardSet.of(file_of(bank))
            if isinstance(bank, Bank)
            else stack.enter_context(open_boards(bank, progress, pace=par))
            for bank in banks
        ]
        squares = _squares(starts, [bank for source in sources for bank in source.banks])
        _check_like(wanted, sources)
        request = replace(request, wanted=replace(wanted, starts=Query.parse(squares).starts))
        chosen = choose_pack(sources, request, _mirror_keys_of(earlier))
        if rated is None:
            rated = request.rated or all(source.rated for source in sources)
        _check_sizes(chosen, form)
        _warn_of_lost_fields(chosen, form)
        if request.by_chance:
            parse.show_drawn(request.seed, seed)
        batches = _batches(chosen, rated, par, progress)
        if form:
            _write(chosen, batches, form, target, compact, by_start)
        else:
            assert isinstance(target, Path)
            write_as_bank(target, request, chosen, batches)
    return ExportResult(
        boards=len(chosen),
        format=name,
        # As it was spelt, which `Path` would tidy.
        out=os.path.expanduser(out) if isinstance(out, str | os.PathLike) else None,  # noqa: PTH111
        seed=request.seed if request.by_chance else None,
        excluded=chosen.excluded,
        repeats=chosen.repeats,
    )


def _format_of(out: PathLike | BinaryIO) -> str:
    """Name the first format with this file's suffix."""
    fault = "there is no file name to tell the format"
    if isinstance(out, str | os.PathLike):
        if (suffix := Path(out).suffix.lower()) == f".{_BANK}":
            return _BANK
        for form in FORMATS.values():
            if form.suffix == suffix and not form.folder:
                return form.name
        fault = f"the name {out} does not tell the format"
    raise BadInputError(f"{fault}; add {option('format')}: {', '.join(_NAMES)}")


def _check_options(
    form: Format | None, by_start: bool, compact: bool, rated: bool | None, pace: PathLike | None
) -> bool | None:
    """Refuse what the format cannot do. Return whether to rate, or None to go by the sources."""
    if not form:
        for name, given in {"split": by_start, "compact": compact, "pace": pace}.items():
            if given:
                raise BadInputError(f"{option(name)} does not apply to a bank; leave it out")
        return rated
    if pace is not None:
        if rated is False:
            raise BadInputError(f"{option('pace')} sets par, which only rated boards have")
        rated = True
    form.check_compact(compact)
    form.check_rated(rated)
    return rated if form.has_fields else False


def _check_like(wanted: Query, sources: Sequence[BoardSet]) -> None:
    grids = {bank.metadata.grid for source in sources for bank in source.banks}
    if (like := wanted.filters.like) and like.board.grid not in grids:
        raise NoMatchError(f"no source has a board of {like.shape_text}, as {option('like')} asks")


def _check_sizes(chosen: Pack, form: Format | None) -> None:
    if form is None:
        check_one_size(chosen)
    else:
        for grid in chosen.grids:
            form.check_grid(grid)


def _warn_of_lost_fields(chosen: Pack, form: Format | None) -> None:
    lost = [] if form and form.has_fields else chosen.label_names
    lost += dict.fromkeys(name for source in chosen.sources for name in source.unread)
    if lost:
        _log.warning("This export leaves out these fields: %s.", shorten(", ".join(lost), 200))


def _write(
    chosen: Pack,
    batches: Iterable[Rows],
    form: Format,
    target: Path | BinaryIO,
    compact: bool,
    by_start: bool,
) -> None:
    records = records_of(batches)
    if chosen.label_names:
        records = map(Record.labelled, records, chosen.labels())
    if len(grids := chosen.grids) > 1 and not all(grid.plain for grid in grids):
        records = with_grid_column(records)
    if isinstance(target, Path):
        write_records(records, form, target, compact, by_start)
    else:
        form.write(target, records, compact)
        target.flush()


def _target(
    out: PathLike | BinaryIO,
    form: Format | None,
    by_start: bool,
    inputs: list[object],
    force: bool,
) -> Path | BinaryIO:
    """Return where the pack goes, or refuse before any work is done."""
    if not form:
        if not isinstance(out, str | os.PathLike):
            raise BadInputError(
                f"cannot print a bank, or put it in an open file; give {option('out')} a path"
            )
        check_file(path := bank_out(out), Kind.BANK, inputs=[*inputs, builtin_path()], force=force)
        return path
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


def _squares(starts: Any, files: Sequence[AnyBank]) -> list[Square]:
    if starts is None:
        return []
    several = isinstance(starts, Iterable) and not isinstance(starts, str)
    named = list(starts) if several else [starts]
    if any(isinstance(part, Integral) for part in named):
        named = [starts]  # one square
    return parse_starts(named, [file.metadata.size for file in files])


def _amount(what: str, value: object) -> parse.Span | None:
    if value is None:
        return None
    span = parse.parse_span(what, value, 0, _MOST_BOARDS)
    if not span.high:
        raise BadInputError(f"{what} must be 1 or more")
    return span


def _mirror_keys_of(packs: Sources) -> MirrorKeys:
    keys = [np.empty(0, np.uint64)]
    boards = read_boards(packs) if packs else ()  # which would load every reader
    for grid, run in groupby(boards, lambda board: board.grid):
        while batch := [board.layout for board in islice(run, GROUP_ROWS)]:
            keys.append(mirror_keys(pack(np.stack(batch)), grid))
    return np.concatenate(keys)


def _batches(chosen: Pack, rated: bool, pace: Pace, progress: Progress | None) -> Iterator[Rows]:
    done = 0
    for rows in chosen.batches(rated):
        yield pace.applied(rows) if rated else rows
        done += len(rows)
        if progress:
            progress(done, len(chosen))

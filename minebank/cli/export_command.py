"""`minebank export`: banks, or a level pack chosen from them, in another format."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from minebank.cli.exchange import (
    FORMAT_NAMES,
    check_names_a_file,
    check_not_an_input,
    compact_option,
)
from minebank.cli.options import json_option, settings_options
from minebank.cli.output import echo_json, progress_bar
from minebank.engine.board import Square
from minebank.engine.errors import BadInputError
from minebank.engine.packing import MirrorKeys, mirror_keys, pack
from minebank.formats import FORMATS, Format, find_format, read_boards
from minebank.formats.labels import parse_start
from minebank.formats.reading import bank_path
from minebank.formats.records import entries_of
from minebank.formats.writing import write_pack
from minebank.pipeline.bank.rows import Rows
from minebank.pipeline.number_text import counted
from minebank.pipeline.settings import parse

if TYPE_CHECKING:
    from minebank.pipeline.packs.level_pack import Pack, Request

_STDOUT = "-"
_MOST = 10**12
_BATCH = 2000


@click.command("export", short_help="Write banks, or a level pack, in another format.")
@click.argument("banks", metavar="BANK...", nargs=-1, required=True)
@click.option("--format", "format_name", metavar="F", help=f"One of {FORMAT_NAMES}.")
@click.option(
    "--out", metavar="PATH", required=True, help="A file, or - to print; a folder for mbf and mine."
)
@settings_options("start", "bbbv", "needs")
@click.option("--limit", metavar="N|MIN-MAX", help="A random sample, spread over the starts.")
@settings_options("per_start", "seed", per_start="A random sample of each start's boards.")
@click.option("--sort", metavar="ORDER", help="difficulty, 3bv or random.")
@click.option(
    "--exclude", metavar="PACK", multiple=True, help="Leave out this pack's layouts. Repeatable."
)
@click.option("--split", metavar="start", help="Write a folder with a file for each start.")
@compact_option
@json_option
def command(
    banks: tuple[str, ...],
    format_name: str | None,
    out: str,
    exclude: tuple[str, ...],
    compact: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Write the boards of each BANK, a file or the word builtin, as one pack.

    \b
    minebank export builtin --format json --split start --out web/boards
    minebank export easy.parquet builtin --limit 100 --sort difficulty --out levels.json
    """
    from minebank.pipeline.bank.file import BankFile, builtin_path
    from minebank.pipeline.packs.level_pack import choose_pack

    form = find_format(format_name) if format_name else _format_of(Path(out))
    form.check_compact(compact)
    paths = [bank_path(bank) for bank in banks]
    if out != _STDOUT:
        check_not_an_input(Path(out), [*paths, *exclude, builtin_path()])
    with ExitStack() as stack:
        sources = [stack.enter_context(BankFile(path)) for path in paths]
        request = _request([source.metadata.size for source in sources], **flags)
        is_folder = form.folder or request.by_start
        if out != _STDOUT:
            if not is_folder:
                check_names_a_file(out)
            form.check_out(Path(out), request.by_start)
        elif is_folder or as_json:
            raise BadInputError("--out - cannot print a folder, or go with --json; name a path")
        chosen = choose_pack(sources, request, _keys_of(exclude))
        for size in chosen.sizes:
            form.check_size(*size)
        if out == _STDOUT:
            form.write(sys.stdout.buffer, entries_of(chosen.batches()), compact)
            sys.stdout.buffer.flush()
        else:
            batches = _counted(chosen, stack.enter_context(progress_bar()))
            write_pack(batches, form, Path(out), compact=compact, split=request.by_start)
    _report(chosen, request, form, out, as_json)


def _format_of(out: Path) -> Format:
    """Return the first format with this file's suffix."""
    for form in FORMATS.values():
        if form.suffix == out.suffix.lower() and not form.folder:
            return form
    raise BadInputError(f"the name {out} does not tell the format; add --format: {FORMAT_NAMES}")


def _request(
    sizes: list[tuple[int, int]],
    start: tuple[str, ...],
    bbbv: str | None,
    needs: str | None,
    limit: str | None,
    per_start: str | None,
    seed: str | None,
    sort: str | None,
    split: str | None,
) -> "Request":
    from minebank.pipeline.bank.query import Query
    from minebank.pipeline.packs.level_pack import SORTS, Request

    return Request(
        Query.parse([_start(text, sizes) for text in start], bbbv, needs),
        limit=_amount("limit", limit),
        per_start=_amount("per-start", per_start),
        sort=None if sort is None else parse.parse_choice("sort", sort, SORTS),
        seed=parse.seed_or_drawn(seed),
        by_start=split is not None and bool(parse.parse_choice("split", split, ["start"])),
    )


def _start(text: str, sizes: list[tuple[int, int]]) -> Square:
    if len({height for _, height in sizes}) == 1:
        return parse_start(text, *max(sizes))
    return parse.parse_square(text)  # labels count from the bottom, so they need one height


def _amount(what: str, text: str | None) -> parse.Span | None:
    if text is None:
        return None
    span = parse.parse_span(what, text, 0, _MOST)
    if not span.high:
        raise BadInputError(f"{what} must be 1 or more")
    return span


def _keys_of(packs: Iterable[str]) -> MirrorKeys:
    keys = [np.empty(0, np.uint64)]
    layouts = (found.board.layout for found in read_boards(packs))
    for (height, width), run in groupby(layouts, lambda layout: layout.shape):
        while batch := list(islice(run, _BATCH)):
            keys.append(mirror_keys(pack(np.stack(batch)), width, height))
    return np.concatenate(keys)


def _counted(chosen: "Pack", progress: Callable[[int, int], None]) -> Iterator[Rows]:
    done = 0
    for rows in chosen.batches():
        progress(done, len(chosen))
        yield rows
        done += len(rows)


def _report(chosen: "Pack", request: "Request", form: Format, out: str, as_json: bool) -> None:
    seed = request.seed if request.limit or request.per_start or request.sort == "random" else None
    if as_json:
        left_out = {"excluded": chosen.excluded, "repeats": chosen.repeats}
        echo_json({"boards": len(chosen), "format": form.name, "out": out, "seed": seed} | left_out)
        return
    where = "" if out == _STDOUT else f" to {out}"
    sentences = [f"Wrote {counted(len(chosen), 'board')}{where} as {form.name}."]
    if chosen.excluded:
        sentences.append(f"Left out {chosen.excluded:,} that an earlier pack has.")
    if chosen.repeats:
        sentences.append(f"Left out {counted(chosen.repeats, 'repeated layout')}.")
    if seed is not None:
        sentences.append(f"--seed {seed} makes this pack again.")
    click.echo(" ".join(sentences), err=out == _STDOUT)

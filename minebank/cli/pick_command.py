"""`minebank pick`: one random board."""

import sys
from typing import Any

import click

import minebank
from minebank.api.banks import proved_record
from minebank.cli.exchange import FORMAT_NAMES, compact_option, rated_fields_option
from minebank.cli.options import json_option, settings_options
from minebank.engine.errors import BadInputError
from minebank.formats.labels import parse_start
from minebank.formats.packs import is_pack
from minebank.formats.programs.mbf import mbf_bytes
from minebank.formats.writing import find_format
from minebank.pipeline.settings.filters import FILTERS


@click.command("pick", short_help="Print one random board of a bank.")
@click.argument("bank")
@click.option("--start", metavar="X,Y", help="The clicked square; any start by default.")
@click.option("--format", "format_name", metavar="F", help=f"One of {FORMAT_NAMES}.")
@settings_options(*FILTERS, "seed", seed="The same seed gives the same board.")
@rated_fields_option
@compact_option
@json_option
def command(
    bank: str,
    start: str | None,
    format_name: str | None,
    rated: bool | None,
    compact: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Print one random board of BANK, a file or the word builtin. The default format is json.

    \b
    minebank pick builtin --start 15,8 --format url
    """
    form = find_format(format_name or "json")
    if form.name in ("json", "jsonl"):
        form = find_format("jsonl")  # one object, not a list of one
    elif as_json:
        raise BadInputError(f"--json and --format {form.name} disagree; give one of them")
    form.check_compact(compact)
    form.check_rated(rated)
    if is_pack(bank):
        raise BadInputError(
            f"{bank} is not a bank: it is not a Parquet file. To take one board of a pack, use "
            "minebank export with --limit 1"
        )
    with minebank.open_bank(bank) as source:
        form.check_grid(source.grid)
        square = None if start is None else parse_start(start, source.width, source.height)
        board = source.pick(square, **options)
    if form.name == "sqlite" and sys.stdout.isatty():
        raise BadInputError("a database is not text; add > board.sqlite")
    if form.name == "mbf" and sys.stdout.isatty():
        click.echo(mbf_bytes(board).hex(" "))
    else:
        form.write(sys.stdout.buffer, [proved_record(board, rated)], compact)
        sys.stdout.buffer.flush()
    if form.name == "mbf" and start is None:
        click.echo("MBF holds no start. This board's is {},{}.".format(*board.start), err=True)

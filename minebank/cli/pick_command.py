"""`minebank pick`: one random board."""

import sys

import click

from minebank.cli.exchange import FORMAT_NAMES, compact_option
from minebank.cli.options import json_option, settings_options
from minebank.engine.errors import BadInputError
from minebank.formats import find_format
from minebank.formats.labels import parse_start
from minebank.formats.mbf import mbf_bytes
from minebank.formats.reading import bank_path
from minebank.formats.records import entries_of
from minebank.pipeline.settings.parse import parse_seed


@click.command("pick", short_help="Print one random board of a bank.")
@click.argument("bank")
@click.option("--start", metavar="X,Y", help="The clicked square; any start by default.")
@click.option("--format", "format_name", metavar="F", help=f"One of {FORMAT_NAMES}.")
@settings_options("bbbv", "needs", "seed", seed="The same seed gives the same board.")
@compact_option
@json_option
def command(
    bank: str,
    start: str | None,
    format_name: str | None,
    bbbv: str | None,
    needs: str | None,
    seed: str | None,
    compact: bool,
    as_json: bool,
) -> None:
    """Print one random board of BANK, a file or the word builtin. The default format is json.

    \b
    minebank pick builtin --start 15,8 --format url
    """
    from minebank.pipeline.bank.file import BankFile
    from minebank.pipeline.bank.query import Query, pick_row

    form = find_format(format_name or "json")
    if form.name in ("json", "jsonl"):
        form = find_format("jsonl")  # one object, not a list of one
    elif as_json:
        raise BadInputError(f"--json and --format {form.name} disagree; give one of them")
    form.check_compact(compact)
    with BankFile(bank_path(bank)) as source:
        form.check_size(*source.metadata.size)
        starts = [] if start is None else [parse_start(start, *source.metadata.size)]
        wanted = Query.parse(starts, bbbv, needs)
        [entry] = entries_of([pick_row(source, wanted, None if seed is None else parse_seed(seed))])
    if form.name == "sqlite" and sys.stdout.isatty():
        raise BadInputError("a database is not text; add > board.sqlite")
    if form.name == "mbf" and sys.stdout.isatty():
        click.echo(mbf_bytes(entry.board).hex(" "))
    else:
        form.write(sys.stdout.buffer, [entry], compact)
        sys.stdout.buffer.flush()
    if form.name == "mbf" and start is None:
        note = "MBF holds no start. This board's is {start_x},{start_y}."
        click.echo(note.format_map(entry.columns), err=True)

"""`minebank export`: banks, or a level pack chosen from them, in another format."""

from typing import Any

import click

import minebank
from minebank.cli.exchange import FORMAT_NAMES, compact_option, rated_fields_option
from minebank.cli.options import force_option, json_option, pace_option, settings_options
from minebank.cli.output import echo_json, progress_bar, stdout_for_data
from minebank.engine.errors import BadInputError
from minebank.pipeline.number_text import counted
from minebank.pipeline.settings.filters import FILTERS

_STDOUT = "-"


@click.command("export", short_help="Write banks, or a level pack, in another format.")
@click.argument("banks", metavar="BANK...", nargs=-1, required=True)
@click.option("--format", metavar="F", help=f"One of {FORMAT_NAMES}, or parquet for a bank.")
@click.option(
    "--out",
    metavar="PATH",
    required=True,
    help="A file, or - to print; a folder for mbf, mine and svg.",
)
@settings_options("size", "starts", *FILTERS, size="Only boards of this size.")
@click.option("--level", metavar="N|LO-HI", help="Only these levels of a campaign or pack.")
@click.option("--limit", metavar="N|MIN-MAX", help="A random sample, spread over the starts.")
@settings_options("per_start", "seed", per_start="A random sample of each start's boards.")
@click.option("--sort", metavar="ORDER", help="rating, difficulty, 3bv or random.")
@click.option(
    "--exclude", metavar="PACK", multiple=True, help="Leave out this pack's layouts. Repeatable."
)
@click.option("--split", metavar="start", help="Write a folder with a file for each start.")
@rated_fields_option
@pace_option
@compact_option
@force_option
@json_option
def command(banks: tuple[str, ...], out: str, as_json: bool, **options: Any) -> None:
    """Write the boards of each BANK as one pack, or as a new bank.

    BANK is a bank, the word builtin, a pack or a campaign.

    \b
    minebank export builtin --format json --split start --out web/boards
    minebank export easy.parquet builtin --limit 100 --sort difficulty --out levels.json
    minebank export builtin --tier 4-5 --out hard.parquet
    """
    if out != _STDOUT:
        with progress_bar() as progress:
            done = minebank.export(banks, out=out, progress=progress, **options)
    elif as_json:
        raise BadInputError("--out - cannot go with --json, since both print; name a path")
    else:
        done = minebank.export(banks, out=stdout_for_data(), **options)
    if as_json:
        echo_json(done.as_json())
    else:
        click.echo(_summary(done), err=out == _STDOUT)


def _summary(done: "minebank.ExportResult") -> str:
    where = "" if done.out is None else f" to {done.out}"
    sentences = [f"Wrote {counted(done.boards, 'board')}{where} as {done.format}."]
    if done.excluded:
        sentences.append(f"Left out {done.excluded:,} that an earlier pack has.")
    if done.repeats:
        sentences.append(f"Left out {counted(done.repeats, 'repeated layout')}.")
    if done.seed is not None:
        sentences.append(f"--seed {done.seed} makes this pack again.")
    return " ".join(sentences)

"""`minebank show`: describe a bank or pack, or draw one board and its solution."""

from typing import Any

import click

import minebank
from minebank.cli.options import force_option, grid_options, json_option, pace_option
from minebank.cli.output import echo_json, progress_bar


@click.command("show", short_help="Describe a bank or pack, or draw a board and its solution.")
@click.argument("source")
@click.option("--id", metavar="ID", help="Draw the board with this id.")
@click.option("--level", metavar="N", help="Draw this level of a campaign or pack.")
@click.option("--steps", is_flag=True, help="Walk through its solution, stall by stall.")
@click.option("--out", metavar="FILE.svg", help="Draw it in this file, not in the terminal.")
@pace_option
@grid_options
@force_option
@json_option
def command(source: str, out: str | None, as_json: bool, **options: Any) -> None:
    """Describe SOURCE: a bank, the word builtin, a pack or a campaign.

    With --id or --level, or if SOURCE is one board, such as a Tatham ID or a link, draw that board.

    \b
    minebank show builtin
    minebank show 9x9:3,5,ua06240408008210810010 --steps
    """
    with progress_bar() as progress:
        shown = minebank.show(source, out=out, progress=progress, **options)
    if as_json:
        echo_json(shown.as_json())
    else:
        click.echo(shown if out is None else f"Wrote {out}.")

"""`minebank calibrate`: fit par to the times of a game's own players."""

import click

import minebank
from minebank.cli.options import force_option, json_option
from minebank.cli.output import echo_json


@click.command("calibrate", short_help="Fit par to your own players' times.")
@click.argument("times")
@click.option(
    "--bank",
    metavar="SOURCE",
    multiple=True,
    required=True,
    help="The bank or pack that holds the boards. Repeatable.",
)
@click.option("--out", metavar="PACE.toml", required=True, help="The pace file to write.")
@force_option
@json_option
def command(times: str, bank: tuple[str, ...], out: str, force: bool, as_json: bool) -> None:
    """Fit par to TIMES, a CSV of won games with the columns id, player and seconds.

    Give the result to --pace, wherever par is shown or aimed at. Ratings do not change.

    \b
    minebank calibrate times.csv --bank levels.json --out pace.toml
    minebank export builtin --rated --pace pace.toml --limit 100 --out more.json
    """
    done = minebank.calibrate(times, bank=bank, out=out, force=force)
    if as_json:
        echo_json(done.as_json())
    else:
        click.echo(f"{done}\nWrote {done.out}.")

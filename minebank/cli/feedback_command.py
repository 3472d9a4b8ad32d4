"""`minebank feedback`: say which boards play harder or easier than their rating."""

import click

import minebank
from minebank.cli.options import force_option, json_option
from minebank.cli.output import echo_json, progress_bar


@click.command("feedback", short_help="Find the boards that play harder or easier than rated.")
@click.argument("results")
@click.option(
    "--bank",
    metavar="SOURCE",
    multiple=True,
    required=True,
    help="The campaign, calendar, pack, bank or nightly folder that holds the boards. Repeatable.",
)
@click.option("--out", metavar="DIR", help="The folder for report.html and replace.toml.")
@force_option
@json_option
def command(
    results: str, bank: tuple[str, ...], out: str | None, force: bool, as_json: bool
) -> None:
    """Judge boards by RESULTS, a CSV with a row for each attempt, in the order of play.

    Its columns are id (or level, or date), player, seconds, result (won, lost or quit) and, if you
    have them, hints.

    \b
    minebank feedback results.csv --bank season-1 --out feedback
    """
    with progress_bar() as progress:
        found = minebank.feedback(results, bank=bank, out=out, force=force, progress=progress)
    if as_json:
        echo_json(found.as_json())
        return
    click.echo(found)
    if found.report:
        click.echo(f"Wrote {found.report} and {found.repairs}.")

"""minebank web"""

import shlex
from typing import Any

import click

import minebank
from minebank.cli.options import force_option, json_option, pace_option
from minebank.cli.output import echo_json
from minebank.pipeline.number_text import counted


@click.command("web", short_help="Write the game as static files, with the JavaScript package.")
@click.argument("settings", nargs=-1)
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    help="The folder for index.html, and for the package in minebank/.",
)
@click.option(
    "--pack",
    "packs",
    multiple=True,
    metavar="PATH",
    help="A campaign, a daily calendar or a pack to play. Repeatable.",
)
@click.option("--future", is_flag=True, help="Also publish a calendar's days after today.")
@click.option(
    "--name",
    metavar="TEXT",
    help="Keep players' progress under this name, so that it outlasts a change of address.",
)
@click.option(
    "--rules",
    default="strict",
    metavar="strict|classic",
    help="The rules that the menu opens with. Under classic, only opening a mine loses.",
)
@pace_option
@force_option
@json_option
def command(settings: tuple[str, ...], out: str, as_json: bool, **flags: Any) -> None:
    """Write the game as files that any web server can publish, and the JavaScript package.

    The game has easy, normal and expert. Each SETTINGS, a preset or a TOML file, adds a level,
    which the package deals by name too.

    \b
    minebank web --out site
    minebank web evil level.toml --pack campaign --pack daily --out site
    """
    site = minebank.write_site(settings, out=out, **flags)
    if as_json:
        echo_json(site.as_json())
        return
    click.echo(f"Wrote {site.page}, with {', '.join([*site.packs, *site.levels])}.")
    if site.held_back:
        days = counted(site.held_back, "day")
        click.echo(f"Held back {days} still to come. Run this every day, or add --future.")
    package = site.package if site.package.is_absolute() else f"./{site.package}"
    click.echo(
        f"Try it:       python -m http.server --directory {shlex.quote(str(site.page.parent))}"
    )
    click.echo(f"The package:  npm install {shlex.quote(str(package))}")

"""`minebank review`: was that a guess?"""

from typing import Any

import click

import minebank
from minebank.cli.options import force_option, grid_options, json_option
from minebank.cli.output import echo_json, progress_bar


@click.command("review", short_help="Say which moves of a played game were guesses.")
@click.argument("game")
@click.option("--moves", metavar="FILE.csv", help="The moves that were made, if GAME is a board.")
@click.option("--level", metavar="N", help="The board is this level of a campaign or pack.")
@click.option("--id", metavar="ID", help="The board has this id in a bank or pack.")
@click.option(
    "--own-start", is_flag=True, help="The game began with the first reveal, not the board's start."
)
@click.option("--out", metavar="FILE.html", help="Write a page that steps through the game.")
@grid_options
@force_option
@json_option
def command(game: str, out: str | None, as_json: bool, **options: Any) -> None:
    """Judge each move of GAME, and say in one sentence how it ended.

    GAME is a saved game, a replay, or - for standard input. Or it is a board, whose moves are in a
    CSV with the columns action (reveal, flag or chord), x and y, and perhaps seconds or ms.

    \b
    minebank review game.json --out review.html
    minebank review season-1 --level 57 --moves moves.csv
    """
    with progress_bar("moves") as progress:
        reviewed = minebank.review(game, out=out, progress=progress, **options)
    if as_json:
        echo_json(reviewed.as_json())
    else:
        click.echo(f"{reviewed}\n\nWrote {out}." if out else reviewed)

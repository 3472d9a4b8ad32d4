"""`minebank play`: the game, in a browser."""

import webbrowser
from typing import Any

import click

from minebank.cli.options import as_keywords, grid_options, settings_options
from minebank.engine.background import in_background


@click.command("play", short_help="Play the no-guess game in a browser.")
@click.argument("source", metavar="[SETTINGS | BOARD | PACK]", required=False)
@click.option(
    "--bank",
    metavar="FILE",
    help="The backup bank, or pack. Another grid adds a custom level.",
)
@click.option("--level", type=int, metavar="N", help="The level of a PACK to begin at.")
@click.option(
    "--rules", metavar="strict|classic", help="Under classic rules, only opening a mine loses."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="A free one by default."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@settings_options(
    starts="Where a BOARD starts, from 0,0 at the top-left.",
    seed="The same seed and first clicks give the same games.",
    max_seconds="The maximum wait, in place of the saved one.",
    hidden=("per_start", "workers", "scheduler"),
)
@grid_options
def command(
    source: str | None,
    bank: str | None,
    level: int | None,
    rules: str | None,
    port: int,
    no_browser: bool,
    **flags: Any,
) -> None:
    """Serve the game on 127.0.0.1, and open it in a browser.

    SETTINGS is a preset or a TOML file; other settings than easy, normal and expert become a
    custom level. BOARD is a shared ID, a link or an exported file. A PACK, or a campaign, is played
    in order: after a win, New game brings the next level.

    \b
    minebank play
    minebank play expert
    minebank play --size 20x12 --mines 55
    minebank play --grid hex --wrap --size 12x12 --mines 36
    """
    # These load pyarrow and flask, which --help need not wait for.
    from minebank.play.levels import make_menu
    from minebank.play.preferences import load_preferences
    from minebank.play.server import HOST, listen, make_app

    menu = make_menu(load_preferences(), source, bank, level, rules, **as_keywords(flags))
    server = listen(make_app(menu), port)
    address = f"http://{HOST}:{server.effective_port}/"
    click.echo(f"Play at {address} (Ctrl-C stops the game)")
    if not no_browser:
        in_background(lambda: webbrowser.open(address))  # some browsers return only when closed
    server.run()
    raise click.Abort  # waitress returns only after Ctrl-C, which it swallows

"""minebank print"""

from pathlib import Path
from typing import Any

import click

from minebank.cli.options import given, json_option, settings_options
from minebank.cli.output import echo_json, progress_bar
from minebank.pipeline.files import check_writable
from minebank.print.page import PAPERS


@click.command("print")
@click.argument("source", required=False, metavar="[SETTINGS|BANK|BOARD]")
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder for players.pdf and host-key.pdf.",
)
@click.option("--count", metavar="N", help="How many different maps.")
@click.option("--hazards", metavar="B2,D3", help="Print your own map, with hazards here.")
@click.option(
    "--paper",
    type=click.Choice(list(PAPERS), case_sensitive=False),
    default="a4",
    help="The paper size; a4 by default.",
)
@settings_options(
    size="Across, then down; 4x4 by default.",
    mines="The number of hazards; 3 for every 16 squares by default.",
    start="The square that is opened first, as A1 (the default, bottom-left) or X,Y.",
    per_start="Maps for each start square, in place of --count.",
)
@json_option
def command(source: str | None, out: Path, paper: str, as_json: bool, **flags: Any) -> None:
    """Print a pencil-and-paper kit: players' sheets and a host's key.

    With no source it makes new maps that need no guess: 4x4, with 3 hazards, from A1. A source is
    a preset, a settings file, a bank, or a board's file, ID or link.

    \b
    For a class:  minebank print --count 12 --out kit
    Your own:     minebank print --size 4x4 --hazards B2,D3,A4 --start A1 --out kit
    """
    from minebank.print.maps import choose_maps

    players, host_key = out / "players.pdf", out / "host-key.pdf"
    check_writable(players)
    check_writable(host_key)
    choice = choose_maps(source, given(flags), paper)

    from minebank.print.kit import write_kit

    with progress_bar("maps") as progress:
        keys = write_kit(choice.boards, paper, players, host_key, progress)
    if as_json:
        maps = [{"code": key.sheet.code, "technique": str(key.technique)} for key in keys]
        files = {"players": str(players), "host_key": str(host_key)}
        echo_json(files | {"seed": choice.seed, "maps": maps})
        return
    for key in keys:
        verdict = f"guess-free, needs {key.technique}"
        if key.guesses:
            verdict = f"not guess-free: the guess comes at step {key.guesses[0]}"
        click.echo(f"{key.sheet.name}: {verdict}")
    if choice.seed is not None:
        click.echo(f"For the same maps again, add --seed {choice.seed}")
    click.echo(f"Wrote {players} and {host_key}. Print them at 100%, on separate sheets.")

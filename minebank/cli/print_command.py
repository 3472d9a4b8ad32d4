"""minebank print"""

from pathlib import Path
from typing import Any

import click

import minebank
from minebank.cli.options import (
    as_keywords,
    force_option,
    json_option,
    paper_option,
    settings_options,
)
from minebank.cli.output import echo_json, progress_bar
from minebank.cli.paper import refusing_grids
from minebank.pipeline.number_text import counted
from minebank.print.tiles import MOST_PER_PAGE
from minebank.print.unlike import twins
from minebank.print.words import map_name


@click.command("print")
@click.argument("source", required=False, metavar="[SETTINGS|BANK|BOARD]")
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder for players.pdf, host-key.pdf and teacher-key.pdf.",
)
@click.option("--count", type=int, metavar="N", help="How many different maps.")
@click.option("--hazards", metavar="B2,D3", help="Print your own map, with hazards here.")
@paper_option
@click.option(
    "--per-page",
    type=int,
    metavar="N",
    help=f"Maps on each players' page, up to {MOST_PER_PAGE}; 1 by default.",
)
@click.option("--copies", type=int, metavar="N", help="Copies of each players' sheet.")
@click.option("--all-steps", is_flag=True, help="Spell out the obvious steps of a long map too.")
@click.option(
    "--as-drawn",
    is_flag=True,
    help="Keep the maps and order that the seed draws, as minebank 1.0 did.",
)
@settings_options(
    size="Across, then down; 4x4 by default.",
    mines="The number of hazards; 3 for every 16 squares by default.",
    starts="The square that is opened first, as A1 (the default, bottom-left) or X,Y.",
    per_start="Maps for each start square, in place of --count.",
)
@refusing_grids
@force_option
@json_option
def command(source: str | None, out: Path, as_json: bool, **flags: Any) -> None:
    """Print a pencil-and-paper kit: players' sheets, and keys for hosts and the teacher.

    With no source it makes new maps that need no guess: 4x4, with 3 hazards, from A1, easiest
    first. A source is a preset, a settings file, a bank, or a board's file, ID or link.

    \b
    For a class:  minebank print --count 12 --out kit
    One handout:  minebank print --count 6 --per-page 6 --copies 30 --out kit
    Your own:     minebank print --size 4x4 --hazards B2,D3,A4 --start A1 --out kit
    """
    with progress_bar("maps") as progress:
        kit = minebank.print_kit(source, out=out, progress=progress, **as_keywords(flags))
    if as_json:
        echo_json(kit.as_json())
        return
    for number, one in enumerate(kit.maps, 1):
        verdict = f"guess-free, needs {one.technique}, tier {one.tier}"
        if one.first_guess is not None:
            verdict = f"not guess-free: the guess comes at step {one.first_guess}"
        click.echo(f"{map_name(number, one.code)}: {verdict}")
    if pairs := twins([one.board for one in kit.maps]):
        click.echo(
            f"Maps that differ in only one hazard: {counted(pairs, 'pair')}. "
            "Use larger maps, or fewer maps with --copies."
        )
    if kit.seed is not None:
        click.echo(f"For the same maps and codes again, add --seed {kit.seed}")
    click.echo(
        f"Wrote {kit.players}, {kit.host_key} and {kit.teacher_key}. "
        "Print them at 100%, on separate sheets."
    )

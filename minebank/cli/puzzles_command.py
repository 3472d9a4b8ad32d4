"""minebank puzzles"""

from collections import Counter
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


@click.command("puzzles", short_help="Print puzzles that one solver can do with a pencil.")
@click.argument("settings", required=False, metavar="[SETTINGS]")
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder for puzzles.pdf, answers.pdf and puzzles.json.",
)
@click.option("--count", type=int, metavar="N", help="How many puzzles; 12 by default.")
@click.option("--per-page", type=int, metavar="N", help="From 1 to 12; by default 6, if they fit.")
@paper_option
@click.option("--steps", is_flag=True, help="Add each puzzle's first hard step to the answers.")
@click.option("--svg", is_flag=True, help="Also write each puzzle as an SVG file.")
@settings_options(
    *("size", "mines", "tier", "teaches", "seed", "max_seconds"),
    size="Across, then down; 7x7 by default.",
    mines="The number of mines; 12 for every 49 squares by default.",
    tier="From 1 to 5; 3 by default. A range makes a booklet that gets harder.",
    teaches="Only puzzles that teach this pattern, such as 1-2-1 or hole.",
    seed="The same seed gives the same puzzles.",
    max_seconds="Give up after this long.",
)
@refusing_grids
@force_option
@json_option
def command(settings: str | None, out: Path, as_json: bool, **flags: Any) -> None:
    """Print puzzles: some numbers are given, and the solver marks every mine.

    Each has one solution, needs no guess, and can spare no number. SETTINGS is a preset or a
    settings file.

    \b
    A booklet:  minebank puzzles --count 30 --tier 1-5 --steps --out booklet
    A lesson:   minebank puzzles --teaches 1-2-1 --out lesson
    """
    with progress_bar("puzzles") as progress:
        booklet = minebank.puzzles(settings, out=out, progress=progress, **as_keywords(flags))
    if as_json:
        echo_json(booklet.as_json())
        return
    first, tiers = booklet.puzzles[0], Counter(one.tier for one in booklet.puzzles)
    click.echo(
        f"{counted(len(booklet.puzzles), 'puzzle')}, {first.width}x{first.height} with "
        f"{counted(len(first.mines), 'mine')}: "
        + ", ".join(f"{count:,} of tier {tier}" for tier, count in tiers.items())
    )
    click.echo(f"For the same puzzles again, add --seed {booklet.seed}")
    names = [path.name for path in booklet.files if path.suffix != ".svg"]
    names += [counted(len(booklet.puzzles), "SVG file")] * flags["svg"]
    click.echo(f"Wrote {', '.join(names[:-1])} and {names[-1]} in {out}")

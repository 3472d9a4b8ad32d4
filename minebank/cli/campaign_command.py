"""minebank campaign"""

from typing import Any

import click

import minebank
from minebank.cli.output import echo_json, echo_lines, progress_bar
from minebank.cli.plans import plan_options, spelling_plan_keys
from minebank.pipeline.number_text import counted, level_list
from minebank.pipeline.packs.plans import EXAMPLES


@click.command("campaign", short_help="Write a game's levels, rising evenly, with lessons.")
@click.option(
    "--exclude",
    metavar="SOURCE",
    multiple=True,
    help="Make no level like a board of this campaign, pack or bank. Repeatable.",
)
@plan_options("campaign", "The same plan and seed give the same levels.", EXAMPLES)
def command(plan: str | None, as_json: bool, **options: Any) -> None:
    """Write a campaign's levels.json, and a report.html that shows its curve and every level.

    A plan lists chapters, each with its levels, size, mines and filters. The default one has 200
    levels, from 5x5 to dense expert boards, and a lesson for each pattern. The plan named tour has
    12, on shapes and other grids: minebank campaign tour --out tour

    To mend a shipped campaign, add [[replace]] tables to its plan, and run it again with its seed.
    """
    with spelling_plan_keys(), progress_bar("levels") as progress:
        made = minebank.campaign(plan, progress=progress, **options)
    if as_json:
        echo_json(made.as_json())
        return
    lines: dict[str, object] = {
        "Levels": f"{made.levels:,} in {counted(made.chapters, 'chapter')}, each one proved"
    }
    if made.correlation is not None:
        lines["Curve"] = f"rank correlation {made.correlation:.3f} with the rating, without lessons"
    if made.changed is not None:
        lines["Changed"] = level_list(made.changed) if made.changed else "no level"
    echo_lines(lines | {"Seed": made.seed, "File": made.file, "Report": made.report})

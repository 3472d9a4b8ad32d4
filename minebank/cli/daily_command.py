"""minebank daily"""

from typing import Any

import click

import minebank
from minebank.cli.output import echo_json, echo_lines, progress_bar
from minebank.cli.plans import plan_options, spelling_plan_keys


@click.command("daily", short_help="Write a board for each date, harder through each week.")
@click.option("--from", "first", metavar="DATE", required=True, help="The first date: YYYY-MM-DD.")
@click.option("--days", metavar="N", required=True, help="How many dates.")
@plan_options("daily", "Your secret. With the plan, it decides every date's board.")
def command(plan: str | None, as_json: bool, **options: Any) -> None:
    """Write <date>.json for each date, and report.html.

    A plan gives each weekday its size, mines and filters. In the default one Monday is gentle and
    Sunday is hard. To extend a calendar, run it again with the same plan and seed.
    """
    with spelling_plan_keys(), progress_bar("days") as progress:
        made = minebank.daily(plan, progress=progress, **options)
    if as_json:
        echo_json(made.as_json())
        return
    lines = {
        "Days": f"{made.days:,}, from {made.first} to {made.last}, each one proved",
        "Seed": f"{made.seed} (it is in no file: keep it secret, and keep it to add dates)",
        "Folder": made.folder,
        "Report": made.report,
    }
    if options["seed"] is not None:  # a job's log may be public
        del lines["Seed"]
    echo_lines(lines)

"""minebank generate"""

from typing import TYPE_CHECKING, Any

import click

from minebank.cli import ANSWER_IS_NO
from minebank.cli.options import (
    as_keywords,
    force_option,
    grid_options,
    json_option,
    rated_option,
    settings_options,
)
from minebank.cli.output import echo_json, echo_lines, progress_bar
from minebank.cli.report_command import for_people as report_for_people
from minebank.pipeline.settings.model import Method

if TYPE_CHECKING:
    from minebank.api.generate import GenerationSummary
    from minebank.pipeline.bank.metadata import Metadata


@click.command("generate", short_help="Write a bank of boards that need no guess.")
@click.argument("source", metavar="[PRESET|FILE.toml]", required=False)
@settings_options()
@grid_options
@click.option(
    "--out",
    metavar="FILE",
    help="The bank to write; datasets/<name>-<seed>.parquet by default.",
)
@rated_option
@click.option("--remake", metavar="BANK", help="Make this bank's rows again, from its metadata.")
@click.option(
    "--report", is_flag=True, help="Also check the bank, and write its report in reports/."
)
@force_option
@json_option
def command(source: str | None, as_json: bool, **flags: Any) -> None:
    """Write a bank of boards that need no guess.

    The presets are easy, normal, expert (the default) and evil. Flags override a preset or file.
    """
    from minebank.api.generate_job import run_job  # loads pyarrow

    on_written = (lambda summary, metadata: None) if as_json else _show
    done = run_job(source, stage=progress_bar, on_written=on_written, **as_keywords(flags))
    if as_json:
        echo_json(done.as_json())
    elif done.report:
        click.echo(f"\n{report_for_people(done.report)}")
    if done.report and not done.report.ok:
        raise click.exceptions.Exit(ANSWER_IS_NO)


def _show(summary: "GenerationSummary", metadata: "Metadata") -> None:
    settings = metadata.settings
    assert settings
    fewest, most = (pick(start.count for start in metadata.starts) for pick in (min, max))
    each = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    starts = f"{each} for each of {summary['starts']:,} starts"
    if summary["starts"] == 1:
        starts = "all from {},{}".format(*metadata.starts[0].square)
    walked = metadata.method == Method.WALK
    lines = {
        "Settings": f"{settings.grid}, {settings.mines} mines, logic {settings.logic}",
        "Boards": f"{metadata.boards:,} ({starts})",
        "Method": f"walk, approximately uniform ({metadata.proposals:,} proposals a board)"
        if walked
        else "uniform, exact",
        "Acceptance": f"{100 * summary['acceptance']:.3g}% of {metadata.candidates:,} "
        + ("chains" if walked else "candidates"),
        "Time": f"{summary['seconds']:.1f} s",
        "Seed": summary["seed"],
        "File": summary["file"],
    }
    if summary["short_starts"]:
        lines["Note"] = (
            f"the {'time' if metadata.cut_short else 'budget'} ran out with "
            f"{summary['short_starts']:,} starts below {settings.per_start.high:,} boards; "
            f"each has at least {settings.per_start.low:,}"
        )
    echo_lines(lines)

"""minebank generate"""

from pathlib import Path
from typing import Any

import click

import minebank
from minebank.api.arguments import bank_out
from minebank.cli import ANSWER_IS_NO
from minebank.cli.options import (
    as_keywords,
    force_option,
    json_option,
    rated_option,
    settings_options,
)
from minebank.cli.output import echo_json, progress_bar
from minebank.cli.report_command import for_people as report_for_people
from minebank.engine.errors import BadInputError
from minebank.pipeline.outputs.rule import check_signed_files
from minebank.pipeline.report import SIGNATURES, default_folder
from minebank.pipeline.settings.loading import DEFAULT_PRESET
from minebank.pipeline.settings.model import Method


@click.command("generate", short_help="Write a bank of boards that need no guess.")
@click.argument("source", metavar="[PRESET|FILE.toml]", required=False)
@settings_options()
@click.option(
    "--out",
    "target",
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
def command(
    source: str | None,
    target: str | None,
    remake: str | None,
    report: bool,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Write a bank of boards that need no guess.

    The presets are easy, normal, expert (the default) and evil. Flags override a preset or file.
    """
    options = as_keywords(flags)
    if remake and (source or options.keys() - {"workers", "scheduler"}):
        raise BadInputError("--remake takes its settings from the bank; leave the others out")
    out = None if target is None else bank_out(target)
    if report:  # now, and not after a long run
        check_signed_files(default_folder(out or Path("bank")), SIGNATURES, force=force)
    with progress_bar() as progress:
        if remake:
            bank = minebank.remake(remake, out=out, force=force, progress=progress, **options)
        else:
            settings = source or DEFAULT_PRESET
            bank = minebank.generate(settings, out=out, force=force, progress=progress, **options)
    with bank:
        summary: dict[str, object] = dict(bank.summary())
        if not as_json:
            click.echo(_for_people(bank))
    if report:
        with progress_bar() as progress:
            judged = minebank.report(
                bank.path, workers=flags["workers"], force=force, progress=progress
            )
        summary |= {"ok": judged.ok, "report": str(judged.page)}
        if not as_json:
            click.echo(f"\n{report_for_people(judged)}")
    if as_json:
        echo_json(summary)
    if report and not judged.ok:
        raise click.exceptions.Exit(ANSWER_IS_NO)


def _for_people(bank: "minebank.GeneratedBank") -> str:
    summary, metadata = bank.summary(), bank._open_file().metadata
    settings = metadata.settings
    assert settings
    fewest, most = (pick(start.count for start in metadata.starts) for pick in (min, max))
    each = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    starts = f"{each} for each of {summary['starts']:,} starts"
    if summary["starts"] == 1:
        starts = "all from {},{}".format(*metadata.starts[0].square)
    walked = metadata.method == Method.WALK
    lines = {
        "Settings": f"{settings.size_text}, {settings.mines} mines, logic {settings.logic}",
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
    return "\n".join(f"{name:12}{text}" for name, text in lines.items())

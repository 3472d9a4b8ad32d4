"""minebank report"""

from pathlib import Path
from typing import Any

import click

import minebank
from minebank.cli import ANSWER_IS_NO
from minebank.cli.options import force_option, json_option, settings_options, stated_pace_option
from minebank.cli.output import echo_json, progress_bar
from minebank.pipeline.number_text import METHODS, amount, counted, percent
from minebank.pipeline.report import verdict
from minebank.pipeline.settings.parse import CONTROL, parse_size

_MOST_LISTED = 40


@click.command("report", short_help="Judge a bank, and draw what it is like.")
@click.argument("bank")
@click.option(
    "--against",
    metavar="BANK",
    help="An older bank, campaign or calendar: show what changed.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder to write in; reports/<bank's name> by default.",
)
@settings_options("workers")
@stated_pace_option
@force_option
@json_option
def command(bank: str, as_json: bool, **options: Any) -> None:
    """Judge whether a bank is fit to ship, and write report.html and report.json.

    It verifies every board, and tests fairness against fresh boards from the same settings. If a
    check fails, it still writes the report, and then exits with 1. BANK is a bank, the word
    builtin, a pack or a campaign.
    """
    with progress_bar() as progress:
        report = minebank.report(bank, progress=progress, **options)
    if as_json:
        echo_json(report.as_json())
    else:
        click.echo(for_people(report))
    if not report.ok:
        raise click.exceptions.Exit(ANSWER_IS_NO)


def for_people(written: "minebank.Report") -> str:
    report = written.as_json()
    headline = f"{report['label']} is {verdict.fitness(report).replace('not', 'NOT')}"
    if report["techniques"]:
        headline += f": {counted(report['boards'], 'board')}"
        if "grid" in report:
            size = parse_size(report["settings"]["size"])
            headline += f" of {minebank.Grid.from_json(*size, report['grid'])}"
        headline += f", mean 3BV {report['bbbv']['mean']:.1f}"
        if "settings" in report:  # a pack has none, and no method
            headline += f", method {'exported' if report['origin'] else METHODS[report['method']]}"
    lines = [*filter(None, [f"{headline}.", verdict.missing_starts(report)]), ""]
    if rated := report.get("rated_boards"):
        lines[-1:] = [_difficulty(report, rated), ""]
    for check in report["checks"]:
        figures = f"{check['figure']:.1f} sigma, limit {check['threshold']:.1f}; "
        detail = figures * (check["unit"] == "sigma") + check["detail"]
        lines.append(f"{'ok' if check['ok'] else 'FAIL':<5}{check['name']:<21}{detail}")
    lines += [f"{'n/a':<5}{check['name']:<21}{check['detail']}" for check in report["skipped"]]
    warnings = [f"Warning: {warning}" for warning in report.get("warnings", ())]
    if curve := [*filter(None, [verdict.steepest_step(report)]), *warnings]:
        lines += ["", *curve]
    if report["against"]:
        lines += ["", *_changes(report["against"])]
    return "\n".join([*lines, "", f"Report: {written.page}"])


def _difficulty(report: dict[str, Any], rated: int) -> str:
    tiers = ", ".join(
        f"{tier}: {percent(n / rated, 2)}" for tier, n in report["tiers"].items() if n
    )
    stalls, par, rating = (report[key]["mean"] for key in ("stalls", "par_seconds", "rating"))
    sample = f" (from {rated:,} of the boards)" * (rated < report["boards"])
    sample += "; par on this grid is an extrapolation" * ("grid" in report)
    return (
        f"Tier {tiers}. Means: {stalls:.1f} stalls, par {par:.1f} s, rating {rating:.1f}{sample}."
    )


def _changed_boards(old: dict[str, Any]) -> list[str]:
    lines = [
        f"  {old['by']} {CONTROL.sub('?', str(one[old['by']]))}: "
        f"{verdict.board_words(one['old'])} -> {verdict.board_words(one['new'])}"
        for one in old["changed"][:_MOST_LISTED]
    ]
    if more := len(old["changed"]) - len(lines):
        lines.append(f"  and {more:,} more, which the page lists")
    return [f"{verdict.difference(old)}.", *lines]


def _changes(old: dict[str, Any]) -> list[str]:
    if "changed" in old:
        return _changed_boards(old)
    lines = [f"  setting {one['name']}: {one['old']} -> {one['new']}" for one in old["settings"]]
    for change in old["changes"]:
        if change["beyond_chance"]:
            before, after = (amount(change[key], change["is_share"]) for key in ("old", "new"))
            after = f"{after} {change['unit']}".rstrip()
            lines += [f"  {change['name']}: {before} -> {after} ({abs(change['sigma']):.1f} sigma)"]
    return [verdict.difference(old) + (":" if lines else "."), *lines]

"""`minebank verify`: prove a bank's promises again."""

from typing import Any

import click

import minebank
from minebank.cli import ANSWER_IS_NO
from minebank.cli.options import json_option, settings_options, stated_pace_option
from minebank.cli.output import echo_json, progress_bar
from minebank.pipeline.number_text import counted

_MOST_SHOWN = 100


@click.command("verify")
@click.argument("bank")
@settings_options("workers", "scheduler")
@stated_pace_option
@json_option
def command(bank: str, as_json: bool, **options: Any) -> None:
    """Prove a bank's promises again, with a second solver.

    It plays every board from the revealed numbers alone, and checks the digest, the scores, the
    boards for each start and that no layout repeats. It names each bad row, and then exits with 1.
    BANK is a file, or the word builtin. It may be a pack or a campaign too: then each board is
    proved, and each fact that is stated of it.
    """
    with progress_bar() as progress:
        found = minebank.verify(bank, progress=progress, **options)
    if as_json:
        echo_json(found.as_json())
    else:
        _show(bank, found)
    if not found.ok:
        raise click.exceptions.Exit(ANSWER_IS_NO)


def _show(bank: str, found: "minebank.Verification") -> None:
    from minebank.pipeline.bank.verify import meanings_of  # loads pyarrow

    total = sum(found.counts.values())
    for problem in found.problems[:_MOST_SHOWN]:
        click.echo(problem)
    if total > _MOST_SHOWN:
        click.echo(f"... and {total - _MOST_SHOWN:,} more; add --json to list them")
    if found.checked == found.boards > 0:
        if total:
            click.echo()
        for promise, meaning in meanings_of(found).items():
            click.echo(f"{'FAIL' if found.counts[promise] else 'ok':<5}{promise:<12} {meaning}")
        click.echo()
    boards = counted(found.boards, "board")
    if found.ok:
        click.echo(f"{bank} is sound: {boards}, every promise kept.")
    elif found.checked < found.boards:
        click.echo(f"{bank} failed: only {found.checked:,} of its {boards} could be read.")
    elif found.boards:
        click.echo(f"{bank} failed: {counted(total, 'problem')} in {boards}.")

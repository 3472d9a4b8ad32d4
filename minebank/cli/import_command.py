"""`minebank import`: a bank of the boards from elsewhere that need no guess."""

from collections import Counter
from typing import Any

import click

import minebank
from minebank.cli.exchange import board_sources, id_bank_option, read_as_option
from minebank.cli.options import (
    force_option,
    grid_options,
    json_option,
    rated_option,
    settings_options,
)
from minebank.cli.output import echo_json, progress_bar
from minebank.engine.errors import JobFailedError
from minebank.formats.parsed_board import shorten
from minebank.pipeline.number_text import counted

_LISTED = 20  # boards for each reason; --json has them all


@click.command("import", short_help="Make a bank of boards from elsewhere.")
@click.argument("boards", metavar="[BOARD]...", nargs=-1)
@click.option("--out", metavar="FILE", required=True, help="The bank to write.")
@click.option("--start", metavar="X,Y", help="Start every board here, in place of its own start.")
@settings_options(
    "size",
    "logic",
    size="Keep only this size, since a bank holds one.",
    logic="Keep only what simple, pair, both or count solves; count by default.",
)
@grid_options
@read_as_option
@id_bank_option
@rated_option
@force_option
@json_option
def command(boards: tuple[str, ...], out: str, as_json: bool, **options: Any) -> None:
    """Make a bank of each BOARD that needs no guess, and say why the others were left out.

    BOARD is a file, a folder, a bank, a Tatham ID, a link, or - for standard input. A board with
    no start gets the opening from which it is easiest.
    """
    with progress_bar() as progress:
        done = minebank.import_boards(board_sources(boards), out=out, progress=progress, **options)
    if as_json:
        echo_json(done.as_json())
    else:
        _list_left_out(done)
    if done.out is None:
        raise JobFailedError(f"every board was left out, so {out} was not written")
    if not as_json:
        kept = f"{done.boards:,} of {counted(done.read, 'board')}"
        grid = done.grid or "{}x{}".format(*done.size)
        click.echo(f"Wrote {kept} to {done.out}: {grid}, logic {done.logic}.")
        if done.starts_chosen:
            click.echo(f"{done.starts_chosen:,} had no start, and got the easiest opening.")


def _list_left_out(done: "minebank.ImportResult") -> None:
    counts: Counter[str] = Counter()
    for one in done.left_out:
        counts[one.reason] += 1
        if counts[one.reason] <= _LISTED:
            click.echo(f"Left out {shorten(f'{one.origin}: {one.message}', 400)}")
    for reason, count in counts.items():
        if count > _LISTED:
            click.echo(f"Left out {count - _LISTED:,} more ({reason}); --json lists them all")

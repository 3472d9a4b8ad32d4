"""What the commands that read or write boards share."""

import sys
from collections.abc import Sequence

import click

from minebank.formats.writing import FORMATS

FORMAT_NAMES = ", ".join(FORMATS)

compact_option = click.option(
    "--compact", is_flag=True, help="Give the mines as the hex of the bank's bytes, not as pairs."
)
rated_fields_option = click.option(
    "--rated/--no-rated",
    default=None,
    help="Give each board's tier, patterns, par and rating. By default, if the source has them "
    "or an option uses them.",
)

read_as_option = click.option(
    "--read-as",
    metavar="READING",
    multiple=True,
    help="Say what a file means, as in mine=X, hidden=-, skip=2 or width=KEY; repeatable.",
)
id_bank_option = click.option(
    "--bank", metavar="FILE", help="Look up 16-digit ids here, before the built-in bank."
)


def board_sources(named: Sequence[str]) -> Sequence[str]:
    """Return the BOARD arguments; with none, standard input if something is piped to it."""
    if not named and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Name a file, a folder, an ID or a link.")
    return named or ["-"]

"""What pick, export, audit and import share."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from minebank.engine.errors import BadInputError
from minebank.formats import FORMATS

FORMAT_NAMES = ", ".join(FORMATS)

compact_option = click.option(
    "--compact", is_flag=True, help="Give the mines as the hex of the bank's bytes, not as pairs."
)


def board_sources(named: Sequence[str]) -> Sequence[str]:
    """Return the BOARD arguments; with none, standard input if something is piped to it."""
    if not named and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Name a file, a folder, an ID or a link.")
    return named or ["-"]


def check_not_an_input(out: Path, sources: Iterable[str | Path]) -> None:
    """Refuse an output that would replace what it is made from, or the built-in bank."""
    from minebank.pipeline.bank import builtin_path

    for source in [*sources, builtin_path()]:
        with suppress(OSError):  # an ID or a link is no path
            if out.exists() and Path(source).resolve().is_relative_to(out.resolve()):
                raise BadInputError(f"--out {out} would replace {source}; choose another name")

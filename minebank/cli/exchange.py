"""What the commands that read or write boards share."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from minebank.engine.errors import BadInputError
from minebank.formats import FORMATS
from minebank.formats.reading import home_expanded

FORMAT_NAMES = ", ".join(FORMATS)

compact_option = click.option(
    "--compact", is_flag=True, help="Give the mines as the hex of the bank's bytes, not as pairs."
)


def board_sources(named: Sequence[str]) -> Sequence[str]:
    """Return the BOARD arguments; with none, standard input if something is piped to it."""
    if not named and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Name a file, a folder, an ID or a link.")
    return named or ["-"]


def check_names_a_file(out: str) -> None:
    """Refuse `name/`, which `Path` would turn into a file called `name`."""
    if out.endswith(("/", os.sep)):
        raise BadInputError(f"cannot write {out}: that names a folder; name a file")


def bank_out(out: str, sources: Iterable[str | Path]) -> Path:
    """Return the bank that `--out` names, unless the name asks for something that a bank is not."""
    check_names_a_file(out)
    if out == "-":
        raise BadInputError("a bank cannot be printed; name a file, such as --out bank.parquet")
    path = home_expanded(out)
    check_not_an_input(path, sources)
    if path.suffix.lower() in {form.suffix for form in FORMATS.values()}:
        raise BadInputError(
            f"a bank is a Parquet file, so {out} would mislead; write --out "
            f"{path.with_suffix('.parquet')}, and convert that with minebank export"
        )
    return path


def check_not_an_input(out: Path, sources: Iterable[str | Path]) -> None:
    """Refuse an output that would replace one of these."""
    for source in sources:
        with suppress(OSError):  # an ID or a link is no path
            if out.exists() and Path(source).resolve().is_relative_to(out.resolve()):
                raise BadInputError(f"--out {out} would replace {source}; choose another name")

"""minebank nightly"""

import logging
import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import click

from minebank.cli import ANSWER_IS_NO, BAD_INPUT, INTERRUPTED
from minebank.cli.exchange import FORMAT_NAMES
from minebank.cli.options import json_option, settings_from, settings_options
from minebank.cli.output import echo_json, progress_bar
from minebank.engine.errors import BadInputError, MinebankError
from minebank.formats import Format, export_bank, find_format
from minebank.pipeline.nightly.generate import Export
from minebank.pipeline.nightly.manifest import TIME_FORMAT, Outcome
from minebank.pipeline.nightly.nights import parse_date
from minebank.pipeline.nightly.run import KEEP, Ending, explain, roll_back, run_night
from minebank.pipeline.nightly.seeds import parse_base_seed
from minebank.pipeline.settings.model import Settings
from minebank.pipeline.settings.parse import parse_whole

_MOST_NIGHTS = 100_000

_log = logging.getLogger("minebank")


@click.command("nightly", short_help="Replace a folder's live bank with a new, proved one.")
@click.argument("source", metavar="[PRESET|FILE.toml]", required=False)
@click.option("--dir", "folder", metavar="DIR", required=True, help="The folder to publish.")
@click.option("--date", "day", metavar="YYYY-MM-DD", help="The night to make; today in UTC.")
@click.option("--keep", metavar="N", default=str(KEEP), help=f"Nights to keep; {KEEP} by default.")
@click.option(
    "--export",
    "formats",
    metavar="F",
    multiple=True,
    help=f"Also write {FORMAT_NAMES}. Repeatable.",
)
@click.option("--rollback", is_flag=True, help="Make the previous night live again.")
@settings_options(seed="The secret base seed; by default one is drawn, and kept beside DIR.")
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Generate tonight's bank, prove it, and only then make it DIR/current.parquet.

    Each night keeps its files under its date, and DIR/manifest.json names the live one. If
    anything fails, last night's bank stays live. Running a finished night again changes nothing.
    """
    for handler in _log.handlers:
        handler.setFormatter(_Lines())
    # A timer's time-out sends this. Taken as Ctrl-C, it reaches the manifest.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run, manifest = _work(**options)
    except (MinebankError, OSError) as error:
        code = BAD_INPUT if isinstance(error, BadInputError) else ANSWER_IS_NO
        raise _failure(explain(error), code) from error
    except KeyboardInterrupt:
        _log.error("Stopped.")
        os._exit(INTERRUPTED)  # as the main function does, but with the time in the log
    if as_json:
        stored = manifest.as_json() if manifest else {}
        echo_json(stored | {"outcome": run.outcome, "reason": run.reason})
    if run.outcome == Outcome.FAILED:
        live = (
            f"{manifest.date} is still live" if manifest and manifest.date else "No night is live"
        )
        raise _failure(f"{run.reason.rstrip('.')}. {live}.", ANSWER_IS_NO)
    if not as_json:
        outcome = run.outcome.replace("_", " ").capitalize()
        click.echo(_stamped(f"{outcome}: {run.reason}.", sys.stdout))


def _work(
    source: str | None,
    folder: str,
    day: str | None,
    keep: str,
    formats: tuple[str, ...],
    rollback: bool,
    **flags: Any,
) -> Ending:
    if not folder.strip():
        raise BadInputError("--dir is empty; name a folder, or . for this one")
    if rollback:
        if day is not None:
            raise BadInputError("--rollback goes back one night at a time; leave out --date")
        return roll_back(Path(folder))
    settings = _settings(source, flags)
    forms = dict.fromkeys(map(find_format, formats))
    return run_night(
        settings,
        Path(folder),
        None if day is None else parse_date(day),
        parse_whole("keep", keep, 1, _MOST_NIGHTS),
        [_export(form, settings) for form in forms],
        progress_bar,
    )


def _settings(source: str | None, flags: dict[str, Any]) -> Settings:
    """Return settings whose seed is the base seed, which is longer than others, and secret."""
    try:
        settings = settings_from(source, flags | {"seed": None})
    except BadInputError as error:
        if ": seed must be" not in str(error):
            raise
        raise BadInputError(
            f"{source}: seed must be a whole number below 2^53; give a longer one with --seed"
        ) from None
    if flags["seed"] is None:
        return settings
    return replace(settings, seed=parse_base_seed(flags["seed"]))


def _export(form: Format, settings: Settings) -> Export:
    form.check_size(*settings.size)
    name = f"boards{form.suffix}"
    if form.folder:
        name = form.name
    elif form.suffix != f".{form.name}":  # three formats are .txt
        name = f"boards.{form.name}{form.suffix}"
    return Export(form.name, name, lambda bank, out: export_bank(bank, form.name, out))


def _failure(message: str, code: int) -> click.exceptions.Exit:
    _log.error(f"Error: {message}")
    return click.exceptions.Exit(code)


def _stamped(text: str, stream: TextIO) -> str:
    """Put the time before each line, unless someone is watching."""
    if stream.isatty():
        return text
    now = time.strftime(TIME_FORMAT, time.gmtime())
    return "\n".join(f"{now} {line}" for line in text.splitlines())


class _Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _stamped(record.getMessage(), sys.stderr)

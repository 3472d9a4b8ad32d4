"""minebank nightly"""

import logging
import os
import signal
import sys
import time
from typing import Any, TextIO

import click

import minebank
from minebank.cli import ANSWER_IS_NO, BAD_INPUT, INTERRUPTED
from minebank.cli.exchange import FORMAT_NAMES
from minebank.cli.options import SETTINGS, as_keywords, json_option, rated_option, settings_options
from minebank.cli.output import echo_json, progress_bar
from minebank.engine.errors import BadInputError, MinebankError
from minebank.pipeline.nightly import KEEP
from minebank.pipeline.nightly.failures import explain
from minebank.pipeline.nightly.manifest import TIME_FORMAT
from minebank.pipeline.settings.loading import DEFAULT_PRESET

_log = logging.getLogger("minebank")


@click.command("nightly", short_help="Replace a folder's live bank with a new, proved one.")
@click.argument("source", metavar="[PRESET|FILE.toml]", required=False)
@click.option("--dir", "folder", metavar="DIR", required=True, help="The folder to publish.")
@click.option("--date", "day", metavar="YYYY-MM-DD", help="The night to make; today in UTC.")
@click.option("--keep", metavar="N", default=KEEP, help=f"Nights to keep; {KEEP} by default.")
@click.option(
    "--export",
    "formats",
    metavar="F",
    multiple=True,
    help=f"Also write {FORMAT_NAMES}. Repeatable.",
)
@click.option("--rollback", is_flag=True, help="Make the previous night live again.")
# Read by the API, so that a bad value reaches the log with its time, and a seed is never shown.
@settings_options(
    types=dict.fromkeys(SETTINGS, click.STRING),
    seed="The secret base seed; by default one is drawn, and kept beside DIR.",
)
@rated_option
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
        run = _run(**options)
    except (MinebankError, OSError) as error:
        code = BAD_INPUT if isinstance(error, BadInputError) else ANSWER_IS_NO
        raise _failure(explain(error), code) from error
    except KeyboardInterrupt:
        _log.error("Stopped.")
        os._exit(INTERRUPTED)  # as the main function does, but with the time in the log
    if as_json:
        echo_json(run.as_json())
    if not run.ok:
        live = f"{run.live} is still live" if run.live else "No night is live"
        raise _failure(f"{run.reason.rstrip('.')}. {live}.", ANSWER_IS_NO)
    if not as_json:
        outcome = run.outcome.replace("_", " ").capitalize()
        click.echo(_stamped(f"{outcome}: {run.reason}.", sys.stdout))


def _run(
    source: str | None,
    folder: str,
    day: str | None,
    keep: int,
    formats: tuple[str, ...],
    rollback: bool,
    **flags: Any,
) -> "minebank.NightlyRun":
    if rollback:
        if day is not None:
            raise BadInputError("--rollback goes back one night at a time; leave out --date")
        return minebank.roll_back(folder)
    with progress_bar() as progress:
        return minebank.nightly(
            source or DEFAULT_PRESET,
            folder=folder,
            date=day,
            keep=keep,
            exports=formats,
            progress=progress,
            **as_keywords(flags),
        )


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

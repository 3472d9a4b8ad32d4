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
from minebank.cli.options import (
    SETTINGS,
    as_keywords,
    grid_options,
    json_option,
    rated_option,
    settings_options,
)
from minebank.cli.output import echo_json, progress_bar
from minebank.engine.errors import BadInputError, MinebankError
from minebank.pipeline.nightly import KEEP
from minebank.pipeline.nightly.failures import explain
from minebank.pipeline.nightly.manifest import TIME_FORMAT
from minebank.pipeline.settings.loading import DEFAULT_PRESET

_log = logging.getLogger("minebank")


@click.command("nightly", short_help="Replace a folder's live bank with a new, proved one.")
@click.argument("sources", metavar="[PRESET|FILE.toml]...", nargs=-1)
@click.option("--dir", "folder", metavar="DIR", required=True, help="The folder to publish.")
@click.option("--date", metavar="YYYY-MM-DD", help="The night to make; today in UTC.")
@click.option("--keep", metavar="N", default=KEEP, help=f"Nights to keep; {KEEP} by default.")
@click.option("--remember", metavar="N", type=int, help="Repeat no layout of the last N nights.")
@click.option("--starter", metavar="N", type=int, help="Also write N boards a start, as one file.")
@click.option(
    "--export",
    "exports",
    metavar="F",
    multiple=True,
    help=f"Also write {FORMAT_NAMES}. Repeatable.",
)
@click.option("--compact", is_flag=True, help="In exports, write the mines as hex, not as pairs.")
@click.option("--split", metavar="start", help="Make each export a folder, with a file a start.")
@click.option("--rollback", is_flag=True, help="Make the previous night live again.")
# Read by the API, so that a bad value reaches the log with its time, and a seed is never shown.
@settings_options(
    types=dict.fromkeys(SETTINGS, click.STRING),
    seed="The secret base seed; by default one is drawn, and kept beside DIR.",
)
@grid_options
@rated_option
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Generate tonight's bank, prove it, and only then make it DIR/current.parquet.

    Each night keeps its files under its date, and DIR/manifest.json names the live one. If
    anything fails, last night's bank stays live, and DIR/index.html says why. Running a finished
    night again changes nothing.

    With several levels, as in `nightly easy normal expert`, each has its own folder in DIR, and
    DIR/index.json lists them. If one fails the others go on, and the exit code is 1.
    """
    for handler in _log.handlers:
        handler.setFormatter(_Lines())
    # A timer's time-out sends this. Taken as Ctrl-C, it reaches the manifest.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run = _run(**options)
    except (MinebankError, OSError) as error:
        code = BAD_INPUT if isinstance(error, BadInputError) else ANSWER_IS_NO
        _log.error(f"Error: {explain(error)}")
        raise click.exceptions.Exit(code) from error
    except KeyboardInterrupt:
        _log.error("Stopped.")
        os._exit(INTERRUPTED)  # as the main function does, but with the time in the log
    if as_json:
        echo_json(run.as_json())
    for name, level in (run.levels or {"": run}).items():
        prefix = name and f"{name}: "
        if not level.ok:
            live = f"{level.live} is still live" if level.live else "No night is live"
            _log.error(f"Error: {prefix}{level.reason.rstrip('.')}. {live}.")
        elif not as_json:
            outcome = level.outcome.replace("_", " ").capitalize()
            click.echo(_stamped(f"{prefix}{outcome}: {level.reason}.", sys.stdout))
    if not run.ok:
        raise click.exceptions.Exit(ANSWER_IS_NO)


def _run(sources: tuple[str, ...], rollback: bool, **flags: Any) -> "minebank.NightlyRun":
    if rollback:
        if flags["date"] is not None:
            raise BadInputError("--rollback goes back one night at a time; leave out --date")
        return minebank.roll_back(flags["folder"], sources)
    with progress_bar() as progress:
        return minebank.nightly(sources or DEFAULT_PRESET, progress=progress, **as_keywords(flags))


def _stamped(text: str, stream: TextIO) -> str:
    """Put the time before each line, unless someone is watching."""
    if stream.isatty():
        return text
    now = time.strftime(TIME_FORMAT, time.gmtime())
    return "\n".join(f"{now} {line}" for line in text.splitlines())


class _Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _stamped(record.getMessage(), sys.stderr)

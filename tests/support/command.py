"""Running the installed command in this process, since starting one takes longer than most jobs."""

import gc
import logging
import os
import signal
import sys
from functools import cache
from importlib.metadata import entry_points
from subprocess import CompletedProcess
from unittest import mock

from click.testing import CliRunner


@cache
def _main():
    [script] = entry_points(group="console_scripts", name="minebank")
    return script.load()


def run_here(words, input=None):
    """Return the exit code and the output, and undo what the command sets for its process."""
    log, thresholds = logging.getLogger("minebank"), gc.get_threshold()
    level, on_term, code = log.level, signal.getsignal(signal.SIGTERM), 0
    with (
        CliRunner().isolation(input) as (out, err, _),
        mock.patch.object(sys, "argv", ["minebank", *words]),
        mock.patch.object(log, "handlers", []),
        mock.patch.dict(os.environ),
        mock.patch("minebank.__main__.atexit"),  # or pytest would end with the command's exit code
    ):
        try:
            _main()()
        except SystemExit as stop:
            code = stop.code or 0
        finally:
            log.setLevel(level)
            gc.set_threshold(*thresholds)
            signal.signal(signal.SIGTERM, on_term)
        sys.stdout.flush()
        sys.stderr.flush()
        return CompletedProcess(words, code, out.getvalue().decode(), err.getvalue().decode())
